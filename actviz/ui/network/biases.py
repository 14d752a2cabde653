"""The line under each unit's box: its bias, and going backward the bias's gradient."""

from functools import lru_cache

from actviz.i18n import _
from actviz.state.figure import Figure
from actviz.state.network import stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.notation import Run
from actviz.state.schema.cell import Cell
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.network.geometry import Geometry
from actviz.ui.network.rounding import fit_number

_REACH = 1.2  # em into the gap on either side, for a line with a gradient


def draw_biases(
    sheet: Sheet, geometry: Geometry, figures: Figures, selection: Cell | None
) -> tuple[Rect, ...]:
    """Returns the room that they take."""
    cells = _rects(geometry)
    gradients = tuple(map(figures.gradient, cells)) if geometry.request.backward else ()
    return _draw_lines(sheet, geometry, tuple(map(figures.cell, cells)), gradients, selection)


@lru_cache(maxsize=8)
def _rects(geometry: Geometry) -> dict[Cell, Rect]:
    height = 1.3 * min(geometry.size, 1.2) * geometry.request.look.em
    return {
        Cell("bias", layer, unit): Rect(box.x, box.bottom + 1, box.w, height)
        for layer, column in enumerate(geometry.columns[1:])
        for unit, (box, detailed) in enumerate(column)
        if detailed
    }


@part
def _draw_lines(
    sheet: Sheet,
    geometry: Geometry,
    values: tuple[Figure, ...],
    gradients: tuple[Figure, ...],
    selection: Cell | None,
) -> tuple[Rect, ...]:
    """Each has its gradient if all have room for it. It equals δ, which is always there."""
    size, em, rects = max(1, min(0.85 * geometry.size, 1.2)), sheet.em, _rects(geometry)
    biases = dict(zip(rects, values, strict=True))
    tones = {cell: "ink" if cell == selection else bias.tone for cell, bias in biases.items()}
    wide, both, fitting = {}, {}, []
    if gradients and min(geometry.gap(cell.layer).w for cell in rects) > 6 * em:
        for (cell, rect), gradient in zip(rects.items(), gradients, strict=True):
            wide[cell] = Rect.around(rect.cx, rect.cy, rect.w + 2 * _REACH * em, rect.h)
            bias = Run(f"b = {biases[cell].text}", tones[cell], bold=True)
            both[cell] = bias, Run(f"  ∇ {gradient.text}", "accent")
        fitting = [s for s in (size, 1) if all(sheet.measure_runs(both[c], s) < wide[c].w for c in rects)]
    for cell, rect in (wide if fitting else rects).items():
        if cell == selection:
            sheet.box(rect, "selected", radius=0.3)
        if fitting:
            sheet.runs(rect.cx, rect.cy, both[cell], fitting[0], "centre")
        else:
            text = fit_number(sheet, biases[cell], rect.w, "b = ")
            sheet.figure(rect.cx, rect.cy, text, rect.w, tones[cell], size, True, "centre")
        sheet.term(biases[cell].term, rect)
        sheet.spot(cell, rect, _("Bias"), stepper.cell_key(cell))
    return tuple((wide if fitting else rects).values())
