"""The parts of the diagram that training does not change: headings, buttons, names and empty tiles."""

from collections.abc import Callable, Container, Hashable
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.names import short_names
from actviz.state.network.arithmetic.prediction import target_units
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import MAX_UNITS, is_wide
from actviz.state.schema.scaling import scaled_text
from actviz.state.schema.scene import Scene
from actviz.state.terms import NetworkTerm
from actviz.ui.kit.chips import LINE
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Align, Sheet
from actviz.ui.network.names import as_symbol, column_name, unit_name
from actviz.ui.pages.train.unit_layout import around, arrange, middle

_MIN_PITCH = 1.05  # from one name to the next, in heights of the text


class Resize(NamedTuple):
    """A button over a column. With no `change`, it opens the column's menu."""

    column: int
    change: int = 0


def outline(scene: Scene) -> Hashable:
    """All that `UnitLabels` reads of a scene."""
    model = scene.model
    names = model.input_names, model.output_names, tuple(layer.function.title for layer in model.layers)
    return model.sizes, names, model.scaling, target_units(scene), scene.extras


class UnitLabels:
    """Lays the diagram out, and draws on `sheet`. The inputs in `held` are on neither axis of the maps."""

    def __init__(self, sheet: Sheet, scene: Scene, held: Container[int], focused: Hashable) -> None:
        model, measure = scene.model, target_units(scene)
        self.sheet, self._model, self._measure, self._focused = sheet, model, measure, focused
        self._editing = sheet.look.editing
        left, right = self._name_widths()
        self._lay_out(left, right, (3.2 if self._editing or "moved" in scene.extras else 2) * sheet.em)
        self._two_lines = self._needs_two_lines()
        if self._two_lines:
            self._lay_out(left, right, 3.9 * sheet.em)
        self.under_headings = (3.2 if self._two_lines else 2.25) * sheet.em
        self._headings_end = 0.0
        for column in range(len(self.columns)):
            self._draw_heading(column)
            if column or not is_wide(model.sizes[0]):
                self._draw_tiles(column, () if column else held)
        self._draw_names(left, right)

    def _lay_out(self, left: float, right: float, top: float) -> None:
        (_x, _y, w, h), em = self.sheet.rect, self.sheet.em
        self.area = Rect(left, top, max(1, w - left - right), max(1, h - top - (0.3 + LINE) * em))
        self.columns = arrange(self._model.sizes, self.area, em)
        self.pitch = min(middle(after) - middle(before) for before, after in pairwise(self.columns))

    def _fits(self, heading: str) -> bool:
        """With its menu's arrow, if it has one."""
        return self.sheet.measure(heading, bold=True) <= self.pitch - (0.4 + self._editing) * self.sheet.em

    def _needs_two_lines(self) -> bool:
        """Where no buttons are in the way, the activation can stand under the layer's name."""
        model = self._model
        parts = [(column_name(model, k), each.function.title) for k, each in enumerate(model.layers[:-1], 1)]
        apart = all(self._fits(name) and self._fits(title) for name, title in parts)
        return apart and not self._editing and not all(self._fits(" · ".join(each)) for each in parts)

    def _name_widths(self) -> tuple[float, float]:
        sheet, model, em = self.sheet, self._model, self.sheet.em
        spare = (sheet.rect.w - 3.2 * em * len(model.sizes)) / 2

        def width(count: int, lines: Callable[[int], list[str]]) -> float:
            if is_wide(count):
                return 0.2 * em
            longest = max(sheet.measure(text) for unit in range(count) for text in lines(unit)) + 0.6 * em
            needed = min(longest * (1 + self._alternates(count)), 10 * em)
            return needed if needed <= spare else 0.2 * em

        return width(model.sizes[0], self._input_lines), width(model.sizes[-1], self._output_lines)

    def _alternates(self, count: int) -> bool:
        """Whether a column is so crowded that every second name stands further out."""
        return self.sheet.rect.h - (4.2 + LINE) * self.sheet.em < count * _MIN_PITCH * self.sheet.look.floor

    def _input_lines(self, unit: int) -> list[str]:
        scaling = self._model.scaling
        step = [scaled_text("x", scaling.mean[unit], scaling.spread[unit])] if scaling else []
        return [str(self._model.input_names[unit]), *step]

    def _output_lines(self, unit: int) -> list[str]:
        if measure := self._measure:
            return [measure.name, scaled_text("y", measure.mean, measure.spread)]
        return [short_names(tuple(map(str, self._model.output_names)))[unit]]

    def _draw_tiles(self, column: int, held: Container[int]) -> None:
        tiles, frames = self.columns[column], Sheet(self.sheet.look)
        for unit, tile in enumerate(tiles):
            frames.box(tile, "axis", radius=0)
            frames.box(tile.grow(-1), "well" if unit in held else "card", radius=0)
            tip = unit_name(self._model, column - 1, unit)
            if unit in held:
                tip += ". " + _("On neither axis of the map, so held at its mean")
                if frames.measure(_("held"), 0.85) < tile.w - 2:
                    frames.text(tile.cx, tile.cy, _("held"), "muted", 0.85, align="centre")
            self.sheet.spot(Cell("unit", column - 1, unit) if self._hidden(column) else None, tile, tip)
        self.sheet.shapes.append(frames.group(around(tiles)))

    def _hidden(self, column: int) -> bool:
        return 0 < column < len(self.columns) - 1

    def _tone(self, key: Resize) -> str:
        return "accent" if key == self._focused else "muted"

    def _draw_heading(self, column: int) -> None:
        sheet, model, em, pitch = self.sheet, self._model, self.sheet.em, self.pitch
        x, hidden = middle(self.columns[column]), self._hidden(column)
        name, editing, arrow = column_name(model, column), self._editing, 1.0 * em * self._editing
        if hidden:
            title = model.layers[column - 1].function.title
            options = [f"{name} · {title}", title, str(column)]
            if self._two_lines:
                options = [name]
                sheet.text(x, 2 * em, title, "muted", bold=True, align="centre")
        else:
            options = [_("Scaled input")] * bool(model.scaling and not column) + [name]
        text = next(filter(self._fits, options), "")
        rect = Rect.around(x, 0.75 * em, sheet.measure(text, bold=True) + arrow, 1.5 * em)
        rect = rect.move_inside(sheet.rect)
        if text and rect.x >= self._headings_end:  # the sheet's edge may push it onto the one before
            self._headings_end = rect.right
            sheet.text(rect.x, rect.cy, text, self._tone(Resize(column)), bold=True)
            if editing:
                sheet.icon(rect.right - 0.4 * em, rect.cy, "down", "muted", 0.8)
                sheet.spot(Resize(column), rect, name)
        for change in (-1, 1) if editing and hidden and pitch > 3.2 * em else ():
            if 1 <= model.sizes[column] + change <= MAX_UNITS:
                key, rect = (
                    Resize(column, change),
                    Rect.around(x + 0.75 * em * change, 2.25 * em, 1.35 * em, 1.35 * em),
                )
                sheet.box(rect, "well", radius=0.3)
                sheet.icon(rect.cx, rect.cy, "plus" if change > 0 else "minus", self._tone(key), 0.95)
                sheet.spot(key, rect, _("Add a unit") if change > 0 else _("Remove a unit"))

    def _draw_names(self, left: float, right: float) -> None:
        sheet, em = self.sheet, self.sheet.em
        for tiles, room, inputs in ((self.columns[0], left, True), (self.columns[-1], right, False)):
            pitch = tiles[1].y - tiles[0].y if len(tiles) > 1 else 9 * em
            alternating, size = self._alternates(len(tiles)), min(1, pitch / _MIN_PITCH / em)
            fitting = room > em and pitch * (1 + alternating) >= 0.95 * sheet.look.floor
            room, outward = room / (1 + alternating), -1 if inputs else 1
            for unit, tile in enumerate(tiles if fitting else ()):
                texts = (self._input_lines if inputs else self._output_lines)(unit)[: 1 + (pitch >= 2.4 * em)]
                x = tile.x - 0.4 * em if inputs else tile.right + 0.4 * em
                if alternating and unit % 2:
                    sheet.rule((x, tile.cy), (x + outward * (room - 0.3 * em), tile.cy), "axis")
                    x += outward * room
                for index, text in enumerate(texts):
                    y, tone = (
                        tile.cy + 1.15 * em * (index - (len(texts) - 1) / 2),
                        "muted" if index else "ink",
                    )
                    align: Align = "right" if inputs else "left"
                    if inputs and (symbol := as_symbol(text)):
                        sheet.runs(x, y, [replace(symbol, term=NetworkTerm("z", -1, (unit,)))], size, align)
                    else:
                        sheet.text(x, y, text, tone, size, align=align, fit=room - 0.4 * em)
