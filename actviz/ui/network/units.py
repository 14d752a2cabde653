"""The diagram's boxes: inputs and units."""

from functools import lru_cache
from typing import NamedTuple

from actviz.state.figure import Figure
from actviz.state.network import stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.notation import EQUALS, math
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.terms import Kind, NetworkTerm
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.text import elide
from actviz.ui.network.geometry import Geometry
from actviz.ui.network.names import as_symbol
from actviz.ui.network.rounding import fit_number


class Slot(NamedTuple):
    """Where one of a unit's values goes."""

    kind: str
    layer: int
    unit: int
    rect: Rect


@part
def draw_frames(
    sheet: Sheet, geometry: Geometry, selection: Cell | None, input_names: tuple[Words, ...]
) -> tuple[Slot, ...]:
    slots, names = [], tuple(str(input_names[unit]) for unit in geometry.drawn[0])
    for name, (unit, (rect, detailed)) in zip(names, geometry.places(0), strict=True):
        if detailed:
            _draw_input_frame(sheet, geometry, rect, name, selection == Cell("input", 0, unit))
        sheet.term(NetworkTerm("z", -1, (unit,)), rect)
        sheet.spot(Cell("input", 0, unit), rect, name, stepper.key("input", 0, unit))
    _draw_input_symbols(sheet, geometry, names)
    for layer in range(len(geometry.columns) - 1):
        for unit, (rect, detailed) in geometry.places(layer + 1):
            sheet.spot(Cell("unit", layer, unit), rect)
            sheet.term(NetworkTerm("unit", layer, (unit,)), rect)
            sheet.term(None if detailed else NetworkTerm("z", layer, (unit,)), rect)
            if detailed:
                slots += _draw_unit_frame(sheet, geometry, rect, layer, unit, selection is not None)
    return tuple(slots)


def _draw_input_frame(sheet: Sheet, geometry: Geometry, rect: Rect, name: str, selected: bool) -> None:
    em, size = sheet.em, min(0.85 * geometry.size, 1.1)
    sheet.box(
        rect, *(("selected", "selected_edge") if selected else ("card", "ink")), 0.15 if selected else 0.09
    )
    if symbol := as_symbol(name):
        if geometry.names_beside:
            size = max(1, min(geometry.size, (rect.x - 0.3 * em) / sheet.measure_runs([symbol])))
            sheet.runs(rect.x - 0.3 * em, rect.cy - 0.15 * em, [symbol], size, "right")
        else:
            sheet.runs(rect.cx, rect.y - em, [symbol], size, "centre")
    elif geometry.names_beside:
        room = rect.x - 0.5 * em
        height = 1.3 * sheet.font_size(size) * min(2, len(sheet.wrap(name, room, size)))
        sheet.paragraph(Rect(0, rect.cy - height / 2, room, height), name, "muted", size, align="right")
    else:
        x = min(rect.cx, rect.right - min(sheet.measure(name, size), rect.right) / 2)
        sheet.text(x, rect.y - 0.7 * em, name, "muted", size, align="centre", fit=rect.right)


def _draw_input_symbols(sheet: Sheet, geometry: Geometry, names: tuple[str, ...]) -> None:
    """What the formulas call each input, under its box or else beside it, if there is room."""
    inputs, size = geometry.columns[0], max(1, min(geometry.size, 1.2))
    height = max(1.7 * size * sheet.em, 2.2 * sheet.look.floor)  # its indices are never below the floor
    name_height = 0 if geometry.names_beside else 1.4 * sheet.em
    floors = [*(place.rect.y - name_height for place in inputs[1:]), geometry.request.height]
    if not all(detailed for _rect, detailed in inputs):
        return
    under = all(place.rect.bottom + height <= y for place, y in zip(inputs, floors, strict=True))
    for unit, (rect, _detailed) in enumerate(inputs):
        runs, left = [sheet.look.notation.z(-1, unit)], rect.x - 0.2 * sheet.em
        if under:
            if (own := as_symbol(names[unit])) and not geometry.request.scaled:
                runs += [EQUALS, math(own.text, own.sub)]
            x = max(0, rect.cx - sheet.measure_runs(runs, size) / 2)
            sheet.runs(x, rect.bottom + 0.5 * height, runs, size)
        elif not geometry.names_beside and sheet.measure_runs(runs, size) <= left:
            sheet.runs(left, rect.cy, runs, size, "right")


def _draw_unit_frame(
    sheet: Sheet, geometry: Geometry, rect: Rect, layer: int, unit: int, selecting: bool
) -> list[Slot]:
    request, notation, pad = geometry.request, sheet.look.notation, 0.35 * geometry.size * sheet.em
    selected = selecting and (layer + 1, unit) == (request.column, request.unit)
    letters: dict[Kind, str] = {"u": notation.sum_letter, "z": notation.output_letter}
    if request.backward:
        letters["delta"] = "δ"
    sheet.box(
        rect,
        "selected" if selected else "card",
        "ink",
        0.16 if selected else 0.09,
        0.7 if geometry.size > 1 else 0.4,
    )
    slots = []
    for index, (kind, letter) in enumerate(letters.items()):
        height = (rect.h - 4) / len(letters)  # inside the outline
        row = Rect(rect.x, rect.y + 2 + index * height, rect.w, height)
        if index:
            sheet.rule((row.x + 3, row.y), (row.right - 3, row.y), "axis" if selected else "line")
        sheet.term(NetworkTerm(kind, layer, (unit,)), row)
        with_indices = row.h + 2 >= 1.95 * sheet.look.floor
        symbol = notation.symbol(letter, layer, unit) if with_indices else math(letter)
        left = (
            row.x
            + pad
            + sheet.runs(row.x + pad, row.cy - 0.06 * row.h * with_indices, [symbol], geometry.size)
        )
        slots.append(Slot(kind, layer, unit, Rect(left + 2, row.y, row.right - pad - left - 2, row.h)))
        sheet.spot(Cell("unit", layer, unit), row, mask=stepper.key(kind, layer, unit))
    return slots


def draw_values(sheet: Sheet, geometry: Geometry, slots: tuple[Slot, ...], figures: Figures) -> None:
    size = geometry.size
    for kind, layer, unit, (x, y, w, h) in slots:
        figure: Figure = getattr(figures, kind)(layer, unit)
        tone = "accent" if kind == "delta" or figure.text == "?" else "ink"
        text = fit_number(sheet, figure, w)
        sheet.figure(x + w, y + h / 2, text, w, tone, size, kind != "u" or text == "?", "right")
    for unit, (rect, detailed) in geometry.places(0):
        if detailed:
            scaled = figures.z(-1, unit) if geometry.request.scaled else None
            _draw_input(
                sheet, rect, size, figures.cell(Cell("input", 0, unit)), scaled, figures.category(unit)
            )
    for layer, unit, rect in _dots(geometry):
        _draw_dot(sheet, rect, figures.z(layer, unit))


@part
def _draw_input(sheet: Sheet, rect: Rect, size: float, raw: Figure, scaled: Figure | None, word: str) -> None:
    room = rect.w - 0.4 * sheet.em
    text = fit_number(sheet, raw, room / 2 if scaled else room)
    if word:
        word = elide(word, "bold", sheet.font_size(1.1 * size), room - 2.6 * size * sheet.em)
        text = f"{word} → {(scaled or raw).exact:.3g}"
    elif scaled:
        text = fit_number(sheet, scaled, room, f"{text} → ")
    sheet.figure(rect.cx, rect.cy, text, room, "ink", 1.1 * size, True, "centre")


@lru_cache(maxsize=8)
def _dots(geometry: Geometry) -> list[tuple[int, int, Rect]]:
    return [
        (column - 1, unit, rect)
        for column in range(len(geometry.columns))
        for unit, (rect, detailed) in geometry.places(column)
        if not detailed
    ]


def _draw_dot(sheet: Sheet, rect: Rect, z: Figure) -> None:
    """Darker for a larger output."""
    size = 0 if z.text in ("?", "—") else min(abs(z.exact), 1e9)
    sheet.disc(
        rect.cx, rect.cy, rect.w / 2, sheet.look.tint("ink", round(6 * size / (size + 1)) / 7), "muted", 0.05
    )
