"""The right edge of the diagram: a named bar or value for each output."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from actviz.i18n import _
from actviz.state import numbers
from actviz.state.figure import Figure
from actviz.state.names import short_names
from actviz.state.network import stepper
from actviz.state.network.arithmetic.prediction import TargetUnits, amount
from actviz.state.network.arithmetic.working import Figures
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model
from actviz.state.terms import TARGET, NetworkTerm
from actviz.ui.kit.fonts import with_zeros
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.theme import series_tone
from actviz.ui.network.geometry import Geometry
from actviz.ui.network.rounding import fit_number


class _Row(NamedTuple):
    unit: int
    rect: Rect
    bar: Rect | None = None
    place: Rect | None = None
    """Of its number, if there is room."""
    name: Rect | None = None
    """Beside a bar. In a thin row it lies over the bar, so it is drawn after that."""


def gives_probabilities(model: Model) -> bool:
    return model.network.uses_cross_entropy


def middle_of_outputs(geometry: Geometry, probabilities: bool) -> float:
    """The x of their heading. A value such as "y = 1.000" fills only the left of the column."""
    if probabilities:
        return geometry.bars.cx
    width = (geometry.request.name_widths[1] + 3) * _size(geometry) * geometry.request.look.em
    return geometry.bars.x + min(width, geometry.bars.w) / 2


def _size(geometry: Geometry) -> float:
    return max(1, 0.92 * geometry.size)


def draw_outputs(sheet: Sheet, geometry: Geometry, figures: Figures, selection: Cell | None) -> None:
    model, size, last = figures.model, _size(geometry), len(figures.model.layers) - 1
    probabilities, known = gives_probabilities(model), not figures.hidden_values(last)
    outputs, values = [figures.z(last, unit) for unit in geometry.drawn[-1]], figures.trace.z[last].tolist()
    best = values.index(max(values)) if known and model.output == "softmax" else None
    percentages = [z.text if z.text == "?" else sheet.look.notation.percent(z.exact) for z in outputs]
    widths = frozenset(map(with_zeros, percentages)) if probabilities else None
    rows, total_at = _draw_rows(sheet, geometry, model.output_names, widths, best)
    names = short_names(tuple(map(str, model.output_names)))
    for (unit, rect, bar, place, name), z, percentage in zip(rows, outputs, percentages, strict=True):
        if bar:
            sheet.fill_bar(bar, 0 if z.text == "?" else z.exact, series_tone(unit))
        if place and name:
            sheet.text(name.x, name.cy, names[unit], "ink", size, unit == best, fit=name.w)
            sheet.figure(place.right, place.cy, percentage, place.w, "ink", size, True, "right")
        elif place:
            sheet.figure(
                place.x, place.cy, fit_number(sheet, z, place.w, " = "), place.w, size=size, bold=True
            )
        if geometry.request.targets and _is_roomy(geometry):
            row = Rect(rect.x, rect.bottom + 2, rect.w, 1.3 * size * sheet.em)
            _draw_target(sheet, row, figures, unit, selection, size)
    if total_at:
        total = numbers.trimmed(sum(values), sheet.look.notation.digits) if known else "?"
        sheet.text(*total_at, _("sum = {total}").format(total=total), "muted", size, align="right")


def _is_roomy(geometry: Geometry) -> bool:
    return all(place.detailed for _unit, place in geometry.places(-1))


@part
def _draw_rows(
    sheet: Sheet,
    geometry: Geometry,
    full_names: tuple[Words, ...],
    percentages: frozenset[str] | None,
    best: int | None,
) -> tuple[list[_Row], Point | None]:
    """All but the values, with the places for them and for their sum. `percentages` are only measured."""
    area, em, size, last = geometry.bars, sheet.em, _size(geometry), len(geometry.columns) - 2
    boxes, roomy = {unit: place.rect for unit, place in geometry.places(-1)}, _is_roomy(geometry)
    pitch = min([3.4 * em, *(below.cy - above.cy for above, below in pairwise(boxes.values()))])
    names, rows = short_names(tuple(map(str, full_names))), []
    for unit, box in boxes.items():
        height = min(box.h, (3.2 if geometry.size > 1 else 2.8) * size * em) if roomy else pitch - 1
        at_top = roomy and (percentages or geometry.request.targets)
        rect = Rect(area.x, box.y if at_top else box.cy - height / 2, area.w, height)
        if percentages:
            rows.append(_draw_track(sheet, rect, names, unit, percentages, size, unit == best))
        elif rect.h >= sheet.font_size(size):
            x = rect.x + sheet.text(rect.x, rect.cy, names[unit], size=size, fit=0.5 * rect.w)
            rows.append(_Row(unit, rect, None, rect._replace(x=x, w=rect.right - x)))
        else:
            rows.append(_Row(unit, rect))
        sheet.spot(Cell("unit", last, unit), rect, str(full_names[unit]), stepper.key("z", last, unit))
        sheet.term(NetworkTerm("z", last, (unit,)), rect)
    if not percentages or len(boxes) == 1:
        return rows, None
    bottom = box.bottom if roomy else box.cy + pitch / 2
    y = min(area.bottom - 0.65 * em, bottom + 3.3 * em)
    if y - 1.1 * em > bottom + 1.4 * em * geometry.request.targets:
        sheet.rule((area.x, y - em), (area.right, y - em))
    return rows, (area.right, y)


def draw_prediction(
    sheet: Sheet,
    geometry: Geometry,
    figures: Figures,
    selection: Cell | None,
    measure: TargetUnits,
    answer: float | None,
) -> None:
    """A regression's output in the units of the data, over the row's own `answer`. Both hide with z."""
    last, area, size = len(figures.model.layers) - 1, geometry.bars, _size(geometry)
    z, line = figures.z(last, 0), 1.4 * sheet.font_size(size)
    middle, hidden = geometry.columns[-1][0].rect.cy, z.text == "?"
    above = line * min(2, len(sheet.wrap(measure.name, area.w, size)))
    rect = Rect(area.x, middle - 0.6 * line - above, area.w, above + 2.2 * line)
    sheet.paragraph(rect._replace(h=above), measure.name, size=size)
    exact = measure.of(z.exact)
    value = fit_number(sheet, Figure(amount(exact, measure.decimals(figures.notation.digits)), exact), area.w)
    sheet.figure(area.x, middle, "?" if hidden else value, area.w, "ink", 1.3 * size, True)
    if answer is not None:
        wording = _("actual {value}")
        room = area.w - sheet.measure(wording.format(value=""), 0)
        text = wording.format(
            value="?" if hidden else fit_number(sheet, Figure(amount(answer), answer), room)
        )
        sheet.figure(area.x, middle + 1.1 * line, text, area.w, "muted", size)
    sheet.spot(Cell("unit", last, 0), rect, measure.name, stepper.key("z", last, 0))
    if geometry.request.targets:
        _draw_target(sheet, Rect(area.x, rect.bottom + 2, area.w, line), figures, 0, selection, size)


def _draw_track(
    sheet: Sheet,
    rect: Rect,
    names: Sequence[str],
    unit: int,
    percentages: frozenset[str],
    size: float,
    best: bool,
) -> _Row:
    """A bar's track, under a line for its name. In a thin row, only the likeliest class is written out.

    The percentages stand beside the bars, unless each of them fits on the line of any name.
    """
    texts, tall = {sheet.look.notation.percent(0.5), *percentages}, rect.h >= 2.2 * sheet.font_size(size)
    figure = max(sheet.measure(text, size, True) for text in texts) + 0.3 * sheet.em
    beside = tall and max(sheet.measure(name, size, True) for name in names) + figure > rect.w
    line, room = (
        rect._replace(h=(0.53 if tall else 0.8) * rect.h),
        min(figure, (0.75 if beside else 0.6) * rect.w),
    )
    bar = Rect(rect.x, line.bottom, rect.w - room * beside, rect.h - line.h)
    sheet.bar(bar, 0, "")
    if line.h < 0.95 * sheet.font_size(size) and not best:
        return _Row(unit, rect, bar)
    place = (bar if beside else line)._replace(x=line.right - room, w=room)
    return _Row(unit, rect, bar, place, line if beside else line._replace(w=line.w - room))


def _draw_target(
    sheet: Sheet, row: Rect, figures: Figures, unit: int, selection: Cell | None, size: float
) -> None:
    cell = Cell("target", len(figures.model.layers) - 1, unit)
    text = fit_number(sheet, figures.cell(cell), row.w - 0.5 * sheet.em, "t = ")
    rect = row._replace(w=min(row.w, sheet.measure(text, size, True) + sheet.em))
    sheet.box(rect, "selected" if cell == selection else "card", "line", radius=0.3)
    bold = bool(figures.model.target[unit])
    sheet.figure(rect.cx, rect.cy, text, rect.w - 0.5 * sheet.em, "ink", size, bold, "centre")
    sheet.spot(cell, rect, _("Target"))
    sheet.term(TARGET, rect)
