"""The diagram's edges and their labels. Width shows size; colour and dashes show sign."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from actviz.lesson.explore.state import Cell
from actviz.lesson.model import Row
from actviz.lesson.notation import sign_tone
from actviz.ui.explore.geometry import Geometry
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.shapes import Group, Line, Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look

_DENSE = 64  # edges in a layer: past this, the faint ones are hairlines
# How far along its edge a label may stand, best first.
_SHARES = (0.36, 0.22, 0.5, 0.12, 0.64)
_EVERY_SHARE = (0.2, 0.8, 0.35, 0.65, 0.5, *(k / 20 for k in range(2, 19)))

Ends = tuple[tuple[Point, ...], tuple[Point, ...]]


def width_of(weight: float) -> float:
    """In em. It levels off, so that a huge weight does not hide the others."""
    return 0.06 + 0.42 * abs(weight) / (abs(weight) + 1.3)


def draw_edge(
    sheet: Sheet, start: Point, end: Point, weight: float, strength: float = 1, thin: float = 1
) -> None:
    tone = sheet.look.tint(sign_tone(weight), strength)
    sheet.line(start, end, tone, thin * width_of(weight), dashed=weight < 0)


def faint_edges(geometry: Geometry, layer: int, weights: tuple[Row, ...], skip: int | None) -> Group:
    """All edges of a layer but those into the unit `skip`, whose weights may then change for free."""
    starts = tuple((place.rect.right, place.rect.cy) for place in geometry.columns[layer])
    ends = tuple((place.rect.x, place.rect.cy) for place in geometry.columns[layer + 1])
    rows = tuple(() if unit == skip else row for unit, row in enumerate(weights))
    return _faint_edges(geometry.request.look, geometry.gap(layer), (starts, ends), rows)


@lru_cache(maxsize=32)
def _faint_edges(look: Look, gap: Rect, ends: Ends, rows: tuple[Row, ...]) -> Group:
    sheet, dense = Sheet(look), len(ends[0]) * len(ends[1]) > _DENSE
    edges = [
        (w, start, end)
        for row, end in zip(rows, ends[1], strict=True)
        for w, start in zip(row, ends[0], strict=False)
    ]
    tints = {(sign, k): look.tint(sign_tone(sign), 0.1 + 0.1 * k) for sign in (-1, 1) for k in range(5)}
    for weight, start, end in sorted(edges, key=lambda edge: abs(edge[0])):
        if dense:
            sheet.shapes.append(
                Line(start, end, tints[-1 if weight < 0 else 1, min(4, int(4 * abs(weight)))], 0)
            )
        else:
            draw_edge(sheet, start, end, weight, 0.5 if look.presenting else 0.38)
    return sheet.group(gap.grown(2))


@lru_cache(maxsize=8)
def label_places(geometry: Geometry, everything: bool, gradients: bool) -> dict[Cell, Rect]:
    """A place on its edge for the label of each weight that has room: the selected unit's, or everything.

    With `gradients` a label has two lines. In a narrow gap, only the selected weight's does.
    """
    request, size = geometry.request, label_size(geometry, everything) * geometry.request.look.em
    selected = Cell("weight", request.column - 1, request.unit, request.source)
    short = (
        (3.1 if everything else 3.35) * size,
        (1.55 if geometry.size > 1 and not everything else 1.25) * size,
    )
    shares = _EVERY_SHARE if everything else _SHARES
    places = {}
    for layer in range(len(request.sizes) - 1) if everything else [selected.layer]:
        left = max(place.rect.right for place in geometry.columns[layer]) + 2
        right = min(place.rect.x for place in geometry.columns[layer + 1]) - 2
        placer = Placer(Rect(left, geometry.bars.y, right - left, geometry.bars.h))
        for cell in _labelled(geometry, layer, everything) if right - left > 2.4 * size else ():
            tall = gradients and (cell == selected or right - left > 6 * size)
            width, height = (4.4 * size, 2.5 * size) if tall else short
            width = min(width, right - left)
            (x0, y0), (x1, y1) = geometry.edge(layer, cell.unit, cell.source)
            # Only where the label stays on its edge: the placer would slide it off.
            first, last = (left + width / 2 - x0) / (x1 - x0), (right - width / 2 - x0) / (x1 - x0)
            on_edge = (min(max(share, first), last) for share in shares)
            if rect := placer.place(
                width, height, ((x0 + t * (x1 - x0), y0 + t * (y1 - y0)) for t in on_edge)
            ):
                places[cell] = rect
    if selected not in places:  # it can be typed into, so it needs a place whatever that costs
        (x0, y0), (x1, y1) = geometry.edge(selected.layer, selected.unit, selected.source)
        rect = Rect.around((x0 + x1) / 2, (y0 + y1) / 2, 2.6 * size, short[1])
        places = {cell: other for cell, other in places.items() if not other.overlaps(rect)} | {
            selected: rect
        }
    return places


def label_size(geometry: Geometry, everything: bool) -> float:
    return 1 if everything else max(1, 0.88 * geometry.size)


def _labelled(geometry: Geometry, layer: int, everything: bool) -> Iterable[Cell]:
    request, (sources, units) = geometry.request, geometry.columns[layer : layer + 2]
    selected = layer == request.column - 1
    for unit in sorted(range(len(units)), key=lambda unit: not selected or unit != request.unit):
        own = selected and unit == request.unit
        if own or (everything and units[unit].detailed):
            order = range(len(sources))
            if own and not all(place.detailed for place in sources):
                yield from (
                    Cell("weight", layer, unit, i)
                    for i in sorted(order, key=lambda i: abs(i - request.source))
                )
            else:
                yield from (Cell("weight", layer, unit, i) for i in order if sources[i].detailed)


def edge_near(geometry: Geometry, x: float, y: float) -> Cell | None:
    """The edge under the pointer, if any."""
    for layer in range(len(geometry.columns) - 1):
        if geometry.gap(layer).contains(x, y):
            x0, y0 = np.array([(p.rect.right, p.rect.cy) for p in geometry.columns[layer]]).T
            x1, y1 = np.array([(p.rect.x, p.rect.cy) for p in geometry.columns[layer + 1]]).T[:, :, None]
            distances = np.abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) / np.hypot(x1 - x0, y1 - y0)
            unit, source = np.unravel_index(distances.argmin(), distances.shape)
            if distances[unit, source] < 0.4 * geometry.request.look.em:
                return Cell("weight", layer, int(unit), int(source))
    return None
