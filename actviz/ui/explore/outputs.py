"""The right edge of the diagram: a named bar or value for each output."""

import numpy as np

from actviz.i18n import _
from actviz.lesson import numbers, stepper
from actviz.lesson.explore import Cell
from actviz.lesson.model import Model
from actviz.lesson.working import Figures
from actviz.ui.explore.geometry import Geometry
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import series


def gives_probabilities(model: Model) -> bool:
    return model.output in ("softmax", "sigmoid")


def draw_outputs(sheet: Sheet, geometry: Geometry, figures: Figures, selection: Cell) -> None:
    model, area, em = figures.model, geometry.bars, sheet.em
    last, places = len(model.layers) - 1, geometry.columns[-1]
    outputs = [figures.z(last, unit) for unit in range(len(places))]
    known = all(z.text != "?" for z in outputs)
    best = int(np.argmax(figures.trace.z[last])) if known and model.output == "softmax" else None
    size, roomy = max(1, 0.92 * geometry.size), all(place.detailed for place in places)
    pitch = min((area.h - 1.8 * em) / len(places), 3.4 * em)
    for unit, z in enumerate(outputs):
        top, share = unit == best, 0 if z.text == "?" else z.exact
        text = (
            z.text if z.text == "?" or not gives_probabilities(model) else sheet.look.notation.percent(share)
        )
        if roomy:
            rect = places[unit].rect
            line = Rect(area.x, rect.y, area.w, min(rect.h / 2, 1.6 * size * em))
            bar = Rect(area.x, line.bottom, area.w, line.h if geometry.size > 1 else 0.8 * line.h)
        else:
            line = Rect(area.x, area.y + unit * pitch, area.w, 0.75 * pitch)
            bar = Rect(area.x, line.bottom, area.w, 0.2 * pitch)
        if gives_probabilities(model):
            sheet.bar(bar, share, series(unit))
        if line.h >= 0.95 * sheet.font_size(size) or top:
            name, room = str(model.output_names[unit]), line.w
            crowded = sheet.measure(name, size, top) + sheet.measure(text, size, True) > room - 0.3 * em
            if roomy and crowded:  # the figure moves down, to the empty end of the bar or the full one
                full = share > 0.5 and gives_probabilities(model)
                x = bar.x + 0.2 * em if full else bar.right - 0.2 * em
                sheet.figure(
                    x,
                    bar.cy,
                    text,
                    0.7 * bar.w,
                    "card" if full else "ink",
                    size,
                    True,
                    "left" if full else "right",
                )
            else:
                room -= (
                    sheet.figure(line.right, line.cy, text, 0.6 * room, "ink", size, True, "right") + 0.3 * em
                )
            sheet.text(line.x, line.cy, name, "ink", size, top, fit=room)
        cell = Cell("unit", last, unit)
        sheet.spot(
            cell, line._replace(h=line.h + bar.h), str(model.output_names[unit]), stepper.key("z", last, unit)
        )
        if geometry.request.backward and roomy:
            below = bar.bottom if gives_probabilities(model) else bar.y
            _draw_target(
                sheet, Rect(area.x, below + 2, area.w, 1.3 * size * em), figures, unit, selection, size
            )
    bottom = (places[-1].rect.bottom if roomy else area.y + len(places) * pitch) + 0.1 * em
    if gives_probabilities(model) and len(places) > 1:
        total = (
            numbers.short(float(figures.trace.z[last].sum()), sheet.look.notation.digits, least=0)
            if known
            else "?"
        )
        y = min(area.bottom - 0.65 * em, bottom + 3.2 * em)
        sheet.text(area.right, y, _("sum = {total}").format(total=total), "muted", size, align="right")
        if y - em > bottom:
            sheet.rule((area.x, y - em), (area.right, y - em))


def _draw_target(sheet: Sheet, row: Rect, figures: Figures, unit: int, selection: Cell, size: float) -> None:
    cell = Cell("target", len(figures.model.layers) - 1, unit)
    text = f"t = {figures.cell(cell).text}"
    rect = row._replace(w=min(row.w, sheet.measure(text, size, True) + sheet.em))
    sheet.box(rect, "selected" if cell == selection else "card", "line", radius=0.3)
    sheet.text(rect.cx, rect.cy, text, "ink", size, bool(figures.model.target[unit]), "centre")
    sheet.spot(cell, rect, _("Target"))
