"""The diagram's edges. Width shows size; colour and dashes show sign."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.working import WeightFigures, Weights
from actviz.state.network.stepper import Stage
from actviz.state.notation import sign_tone
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene
from actviz.ui.kit.shapes import Group, Line, Point, Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.theme import Look
from actviz.ui.network.geometry import Geometry

_DENSE = 64  # edges in a layer: past this, the faint ones are hairlines
_SPARSE = 6  # up to this many in every layer, all can be bold and have large labels

Ends = tuple[tuple[Point, ...], tuple[Point, ...], frozenset[tuple[Point, Point]]]
"""Where a layer's edges start, where they end, and the pairs that are drawn at full strength."""
Edges = tuple[tuple[int, int, int], ...]
"""Each is a layer, a unit and a source."""


class Emphasis(NamedTuple):
    """Which weights the diagram emphasises."""

    everything: bool
    backward: bool
    """Labels have gradients, and the weights out of the selected unit, which give its δ, count too."""
    tracing: bool
    """A hidden unit's δ is being explained. Of the weights into it, only the selected one is emphasised."""


def emphasis_of(scene: Scene) -> Emphasis:
    cell, now, backward = focus.selection(scene), stepper.stage(scene), stepper.going_backward(scene)
    hidden_unit = cell.kind == "unit" and cell.layer < len(scene.model.layers) - 1
    tracing = backward and hidden_unit and not (now and now.kind == "gradient")
    return Emphasis(scene.explore.all_weights, backward, tracing)


@lru_cache(maxsize=8)
def emphasised_cells(geometry: Geometry, emphasis: Emphasis) -> list[Cell]:
    """The edges that are drawn at full strength."""
    request, layer = geometry.request, geometry.request.column - 1
    if emphasis.everything and is_sparse(geometry):
        return [
            Cell("weight", k, j, i)
            for k, (before, after) in enumerate(pairwise(request.sizes))
            for j in range(after)
            for i in range(before)
        ]
    sources = [request.source] if emphasis.tracing else geometry.drawn[layer]
    cells = [Cell("weight", layer, request.unit, i) for i in sources]
    if emphasis.backward and layer + 2 < len(request.sizes):
        cells += [Cell("weight", layer + 1, k, request.unit) for k in geometry.drawn[layer + 2]]
    return cells


@lru_cache(maxsize=8)
def _emphasised_edges(geometry: Geometry, emphasis: Emphasis) -> Edges:
    return tuple((cell.layer, cell.unit, cell.source) for cell in emphasised_cells(geometry, emphasis))


def is_sparse(geometry: Geometry) -> bool:
    return all(sources * units <= _SPARSE for sources, units in pairwise(geometry.request.sizes))


def width_of(weight: float | None) -> float:
    """In em. It levels off, so that a huge weight does not hide the others."""
    return 0.15 if weight is None else 0.06 + 0.42 * abs(weight) / (abs(weight) + 1.3)


@part
def draw_edges(
    sheet: Sheet,
    geometry: Geometry,
    weights: WeightFigures,
    selection: Cell,
    now: Stage | None,
    emphasis: Emphasis,
) -> None:
    """Those of the selection and of the present step at full strength, over the others."""
    sizes, layer, unit = geometry.request.sizes, geometry.request.column - 1, geometry.request.unit
    lit = _emphasised_edges(geometry, emphasis)
    if now and now.kind == "products" and len(now.units) * sizes[layer] <= _DENSE:
        sources, units = geometry.joined(now.layer)
        lit += tuple((now.layer, j, i) for j in now.units if j in units for i in sources)
    for k in range(len(sizes) - 1):
        skip = unit if k == layer and not emphasis.tracing else None
        draw_faint_edges(sheet, geometry, k, weights, skip, lit)
    if selection.kind == "weight":
        halo = width_of(weights.value(layer, unit, selection.source)) + 0.5
        sheet.line(*geometry.edge(layer, unit, selection.source), "selected", halo)
    thin = 1 if len(geometry.drawn[layer]) <= 8 else 0.5
    for k, j, i in lit:
        _draw_lit_edge(sheet, geometry, k, j, i, weights.value(k, j, i), thin)


@part
def _draw_lit_edge(
    sheet: Sheet, geometry: Geometry, layer: int, unit: int, source: int, weight: float | None, thin: float
) -> None:
    draw_edge(sheet, *geometry.edge(layer, unit, source), weight, thin=thin)


def draw_edge(
    sheet: Sheet, start: Point, end: Point, weight: float | None, strength: float = 1, thin: float = 1
) -> None:
    """A hidden weight is None, and its edge tells neither size nor sign."""
    tone = sheet.look.tint("muted" if weight is None else sign_tone(weight), strength)
    sheet.line(start, end, tone, thin * width_of(weight), dashed=(weight or 0) < 0)


def draw_faint_edges(
    sheet: Sheet, geometry: Geometry, layer: int, weights: WeightFigures, skip: int | None, lit: Edges = ()
) -> None:
    """All edges of a layer but those into the unit `skip`, so that dragging its weights redraws none.

    The `lit` ones are left out too, or they would show between their own dashes.
    """
    sources, units = geometry.joined(layer)
    rows = list(weights.rows(layer, units, sources))
    if skip is not None and skip in units:
        rows[skip - units.start] = ()
    sheet.shapes.append(_faint_edges(geometry.request.look, *_ends(geometry, layer, lit), tuple(rows)))


@lru_cache(maxsize=32)
def _ends(geometry: Geometry, layer: int, lit: Edges) -> tuple[Rect, Ends]:
    """The room that the edges cross, and where they start and end."""
    (sources, units), (before, after) = geometry.joined(layer), geometry.columns[layer : layer + 2]
    return geometry.gap(layer), (
        tuple((before[i].rect.right, before[i].rect.cy) for i in sources),
        tuple((after[j].rect.x, after[j].rect.cy) for j in units),
        frozenset(geometry.edge(k, j, i) for k, j, i in lit if k == layer),
    )


@lru_cache(maxsize=32)
def _faint_edges(look: Look, gap: Rect, ends: Ends, rows: Weights) -> Group:
    sheet, dense = Sheet(look), len(ends[0]) * len(ends[1]) > _DENSE
    edges = [
        (w, start, end)
        for row, end in zip(rows, ends[1], strict=True)
        for w, start in zip(row, ends[0], strict=False)
        if (start, end) not in ends[2]
    ]
    tints = {(sign, k): look.tint(sign_tone(sign), 0.1 + 0.1 * k) for sign in (-1, 1) for k in range(5)}
    for weight, start, end in sorted(edges, key=lambda edge: abs(edge[0] or 0)):
        if dense and weight is not None:
            sheet.shapes.append(
                Line(start, end, tints[-1 if weight < 0 else 1, min(4, int(4 * abs(weight)))], 0)
            )
        elif look.presenting:  # a projector washes pale lines out, so these are thin instead
            draw_edge(sheet, start, end, weight, 0.78, thin=0.35)
        else:
            draw_edge(sheet, start, end, weight, 0.38)
    return sheet.group(gap.grow(2))


def drawn_edge_near(geometry: Geometry, x: float, y: float) -> Cell | None:
    for layer, (before, after) in enumerate(pairwise(geometry.columns)):
        sources, units = geometry.joined(layer)
        boxes = [before[i].rect for i in sources], [after[j].rect for j in units]
        if sources and units and (cell := edge_near(boxes, x, y, geometry.request.look.em)):
            return Cell("weight", layer, units[cell.unit], sources[cell.source])
    return None


def edge_near(columns: Sequence[Sequence[Rect]], x: float, y: float, em: int) -> Cell | None:
    """The edge under the pointer, if any. `columns` holds the units' boxes."""
    for layer, (sources, units) in enumerate(pairwise(columns)):
        if min(rect.right for rect in sources) <= x <= max(rect.x for rect in units):
            starts, ends = [(rect.right, rect.cy) for rect in sources], [(rect.x, rect.cy) for rect in units]
            distance, unit, source = min(
                (abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) / (math.hypot(x1 - x0, y1 - y0) or 1), j, i)
                for j, (x1, y1) in enumerate(ends)
                for i, (x0, y0) in enumerate(starts)
            )
            if distance < 0.4 * em:
                return Cell("weight", layer, unit, source)
    return None
