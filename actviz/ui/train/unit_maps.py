"""The network as a diagram in which each unit is a small map of its own output."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.lesson import edits
from actviz.lesson.explore import focus
from actviz.lesson.explore.state import Cell
from actviz.lesson.model import MAX_UNITS, Model
from actviz.lesson.train import health
from actviz.lesson.train.data import obstacle, task_of
from actviz.lesson.train.edits import scaled_text
from actviz.lesson.train.health import Health
from actviz.lesson.train.map import magnified, plane_of, sweep
from actviz.lesson.train.run import weight_changes
from actviz.ui.explore.layer_menu import fill_layer_menu
from actviz.ui.explore.names import column_name, unit_name
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.icons import icon
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.shapes import Drawing, Group, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, series
from actviz.ui.train.chips import LINE, Chip, draw_lines, lines_of
from actviz.ui.train.marks import picture, shaded, signed
from actviz.ui.train.wiring import STRONGEST, Columns, arrange, draw_edges, middle

# The icon, tone, label and tooltip of each.
_STATES: dict[Health, tuple[str, str, str, str]] = {
    "dead": ("close", "error", N_("dead"), N_("Dead: f and f′ are 0 for every training point")),
    "saturated": ("minus", "ink", N_("saturated"), N_("Saturated: f′ is nearly 0 for nine points in ten")),
}


class Resize(NamedTuple):
    """A button over a column. With no `change`, it opens the column's menu."""

    column: int
    change: int = 0


class UnitMaps(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Map of each unit"))

    def draw(self, sheet: Sheet) -> None:
        work, em = self.store.work, sheet.em
        model, fits = work.scene.model, not obstacle(work)
        states = health.states(model.network, task_of(work)) if fits else ()
        editing = not (sheet.look.presenting or sheet.look.bare)
        left, right = self._label_widths(sheet)
        top, bottom = 3.2 * em, (0.3 + LINE) * em
        area = Rect(left, top, max(1, sheet.rect.w - left - right), max(1, sheet.rect.h - top - bottom))
        columns = arrange(model.sizes, area, em)
        draw_edges(sheet, model.network, columns, area)
        maps = sweep(model.network, task_of(work), plane_of(work)).z if fits else None
        for column, tiles in enumerate(columns):
            self._draw_heading(sheet, columns, column, editing)
            hidden = 0 < column < len(columns) - 1
            self._draw_tiles(
                sheet,
                column,
                tiles,
                maps[column] if maps else None,
                states[column - 1] if states and hidden else (),
            )
        self._draw_names(sheet, columns, left, right)
        self._draw_changes(sheet, columns)
        self._draw_footer(sheet, states, editing)

    def _label_widths(self, sheet: Sheet) -> tuple[float, float]:
        model, em = self.store.scene.model, sheet.em
        spare = (sheet.rect.w - 3.2 * em * len(model.sizes)) / 2
        inputs = [
            text for unit in range(min(model.sizes[0], MAX_UNITS)) for text in _input_lines(model, unit)
        ]
        left, right = (
            min(max(map(sheet.measure, texts)) + 0.6 * em, 10 * em)
            for texts in (inputs, map(str, model.output_names))
        )
        return (left if left <= spare else 0.2 * em), (right if right <= spare else 0.2 * em)

    def _draw_tiles(
        self,
        sheet: Sheet,
        column: int,
        tiles: tuple[Rect, ...],
        maps: Array | None,
        states: tuple[Health, ...],
    ) -> None:
        scene, look = self.store.scene, sheet.look
        model, last, pixels = scene.model, column == len(scene.model.layers), None
        if maps is not None and maps.shape[1] > 1 and tiles[0].w >= 6:
            every = 1 if tiles[0].w > 3 * sheet.em or maps.shape[1] < 30 else 2
            maps = maps[:, ::every, ::every]
            if last and model.output == "softmax":
                which = np.arange(len(maps))[:, None, None]
                pixels = shaded(look, tuple(map(series, range(len(maps)))), which, np.nan_to_num(maps), 0.75)
            else:
                pixels = signed(look, maps)
        picked, focused = magnified(scene), self.current() if self.hasFocus() else None
        if picked and picked[0] == column - 1:
            sheet.box(tiles[picked[1]].grown(0.3 * sheet.em), "selected", "ink", radius=0.3)
        elif isinstance(focused, Cell) and focused.layer == column - 1 and focused.unit < len(tiles):
            sheet.box(tiles[focused.unit].grown(0.3 * sheet.em), stroke="ink", radius=0.3)
        sheet.shapes.append(_frames(look, tiles))
        held = set(plane_of(self.store.work).held if maps is not None and not column else ())
        for unit, (tile, state) in enumerate(zip_longest(tiles, states)):
            inner, tip = tile.grown(-1), ""
            if unit in held:
                tip = N_("On neither axis of the map, so held at its mean")
                sheet.box(inner, "well", radius=0)
                if sheet.measure(_("held"), 0.85) < inner.w:
                    sheet.text(inner.cx, inner.cy, _("held"), "muted", 0.85, align="centre")
            elif state == "dead":
                sheet.box(inner, "well", radius=0)
            elif pixels is not None:
                sheet.shapes.append(picture(inner, pixels[unit]))
            elif maps is not None and maps.shape[1] == 1:
                _draw_sparkline(sheet, inner.grown(-0.08 * inner.w), maps[unit, 0, ::6])
            if state:
                name, tone, _label, tip = _STATES[state]
                size = min(0.8 * tile.w / sheet.em, 1.7 if state == "dead" else 1.1)
                if state == "saturated":
                    sheet.disc(tile.cx, tile.cy, size * sheet.em / 2, "card", "ink")
                sheet.icon(tile.cx, tile.cy, name, tone, size)
            key = Cell("unit", column - 1, unit) if column and not last else None
            sheet.spot(key, tile, f"{unit_name(model, column - 1, unit)}. {_(tip)}".removesuffix(". "))

    def _draw_heading(self, sheet: Sheet, columns: Columns, column: int, editing: bool) -> None:
        model, em, x = self.store.scene.model, sheet.em, middle(columns[column])
        pitch, hidden = middle(columns[1]) - middle(columns[0]), 0 < column < len(columns) - 1
        name, arrow = column_name(model, column), 1.0 * em * editing
        if hidden:
            title = model.layers[column - 1].function.title
            options = [f"{name} · {title}", title, str(column)]
        else:
            options = [_("Scaled input")] * bool(model.scaling and not column) + [name]
        room = pitch - 0.4 * em - arrow
        if text := next((each for each in options if sheet.measure(each, bold=True) <= room), ""):
            rect = Rect.around(x, 0.75 * em, sheet.measure(text, bold=True) + arrow, 1.5 * em)
            rect = rect.moved_inside(sheet.rect)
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

    def _tone(self, key: Resize) -> str:
        return "accent" if key == self.current() and self.hasFocus() else "muted"

    def _draw_names(self, sheet: Sheet, columns: Columns, left: float, right: float) -> None:
        model, em = self.store.scene.model, sheet.em
        for tiles, room, inputs in ((columns[0], left, True), (columns[-1], right, False)):
            pitch = tiles[1].y - tiles[0].y if len(tiles) > 1 else 9 * em
            for unit, tile in enumerate(tiles if room > em and pitch >= 1.05 * em else ()):
                if not inputs:
                    sheet.text(
                        tile.right + 0.4 * em, tile.cy, str(model.output_names[unit]), fit=room - 0.4 * em
                    )
                    continue
                texts = _input_lines(model, unit)[: 2 if pitch >= 2.4 * em else 1]
                for index, text in enumerate(texts):
                    y, tone = (
                        tile.cy + 1.15 * em * (index - (len(texts) - 1) / 2),
                        "muted" if index else "ink",
                    )
                    sheet.text(tile.x - 0.4 * em, y, text, tone, align="right", fit=room - 0.4 * em)

    def _draw_changes(self, sheet: Sheet, columns: Columns) -> None:
        em, pitch = sheet.em, middle(columns[1]) - middle(columns[0])
        for k, change in enumerate(weight_changes(self.store.scene) if pitch > 7.5 * em else ()):
            x, y, value = middle(columns[k]) + pitch / 2, 2.25 * em, sheet.look.notation.fixed(change)
            text = _("moved {change}").format(change=value)
            text = text if sheet.measure(text) < pitch - 3.2 * em else f"Δ {value}"
            sheet.text(x, y, text, "muted" if change else "ink", bold=not change, align="centre")
            tip = _("The most that one of these weights has moved since epoch 0")
            sheet.spot(None, Rect.around(x, y, pitch - 3.2 * em, 1.3 * em), tip)

    def _draw_footer(self, sheet: Sheet, states: tuple[tuple[Health, ...], ...], editing: bool) -> None:
        scene, em, chips = self.store.scene, sheet.em, []
        for state, (name, tone, label, _tip) in _STATES.items():
            if count := sum(layer.count(state) for layer in states):
                key = Drawing(Rect.around(0, 0, em, em), icon(name), sheet.look.colour(tone))
                chips.append(Chip(_(label), str(count), 1.4, key))
        if any(layer.weights.size > STRONGEST for layer in scene.model.network.layers):
            chips.append(Chip(_("Drawn: each layer’s {count} strongest weights").format(count=STRONGEST)))
        if editing and states:
            back, hint = (
                _("Click the unit again for the decision map"),
                _("Click a hidden unit to enlarge its map"),
            )
            chips.append(Chip(back if magnified(scene) else hint))
        lines = lines_of(sheet, chips, sheet.rect.w, 1)
        draw_lines(sheet, lines, sheet.rect._replace(y=sheet.rect.h - LINE * em))

    def activate(self, key: Hashable) -> None:
        store, scene = self.store, self.store.scene
        if isinstance(key, Cell):
            unit = (key.layer, key.unit)
            store.view(
                focus.select(scene, key).amend("train", unit=None if magnified(scene) == unit else unit)
            )
        elif isinstance(key, Resize) and any(spot.key == key for spot in self.spots):
            if key.change:
                size = scene.model.sizes[key.column] + key.change
                store.edit(replace(scene, model=edits.resized(scene.model, key.column, size)))
            else:
                menu, rect = Menu(store.look, self), next(spot.rect for spot in self.spots if spot.key == key)
                self.fill_menu(menu, key)
                menu.open_at(self.mapToGlobal(QPoint(round(rect.x), round(rect.bottom))))

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        if isinstance(key, Resize | Cell):
            fill_layer_menu(menu, self.store, key.column if isinstance(key, Resize) else key.layer + 1)


def _input_lines(model: Model, unit: int) -> list[str]:
    scaling = model.scaling
    step = [scaled_text("x", scaling.mean[unit], scaling.spread[unit])] if scaling else []
    return [str(model.input_names[unit]), *step]


@lru_cache(maxsize=16)
def _frames(look: Look, tiles: tuple[Rect, ...]) -> Group:
    sheet = Sheet(look)
    for tile in tiles:
        sheet.box(tile, "axis", radius=0)
        sheet.box(tile.grown(-1), "card", radius=0)
    left, right = min(tile.x for tile in tiles), max(tile.right for tile in tiles)
    return sheet.group(Rect(left, tiles[0].y, right - left, tiles[-1].bottom - tiles[0].y))


def _draw_sparkline(sheet: Sheet, rect: Rect, values: Array) -> None:
    if np.isfinite(values).all() and rect.w > 4:
        reach = max(float(np.abs(values).max()), 0.5)
        x, y = np.linspace(rect.x, rect.right, len(values)), rect.cy - values / reach * rect.h / 2
        sheet.rule((rect.x, rect.cy), (rect.right, rect.cy), "grid")
        sheet.path(
            zip(x.tolist(), y.tolist(), strict=True), stroke="accent", width=min(0.11, rect.w / 25 / sheet.em)
        )
