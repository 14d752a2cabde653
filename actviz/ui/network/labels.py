"""The weights' labels: where on its edge each stands, and what it says."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from actviz.state.figure import Figure
from actviz.state.network import stepper
from actviz.state.network.arithmetic.working import Figures, WeightFigures
from actviz.state.numbers import MINUS
from actviz.state.schema.cell import Cell
from actviz.state.terms import gradient_term
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.network.edges import Emphasis, emphasised_cells, is_sparse
from actviz.ui.network.geometry import Geometry, Place
from actviz.ui.network.rounding import fit_number

# How far along its edge a label may stand, best first.
_SHARES = (0.36, 0.22, 0.5, 0.12, 0.64)
_OUTGOING_SHARES = tuple(1 - share for share in _SHARES)
_EVERY_SHARE = (0.2, 0.8, 0.35, 0.65, 0.5, *(k / 20 for k in range(2, 19)))
# Characters of a weight, without its sign: room for any that a drag gives, and for a rounded one.
_MIN_CHARACTERS, _ROUNDED_CHARACTERS = len("0.12"), len("0.123")
_MARGIN = 0.3  # em between a label and a column, in which its edge shows


class _Style(NamedTuple):
    characters: int
    gradients: Sequence[Cell]
    """The labels that have a second line, if the gap allows."""
    level: bool = True
    """Whether those stand level with their sources. On a steep edge they would stand beside another."""


@part
def draw_labels(
    sheet: Sheet,
    geometry: Geometry,
    emphasis: Emphasis,
    weights: WeightFigures,
    gradients: Figures | None,
    selection: Cell | None,
    biases: tuple[Rect, ...],
) -> None:
    """They keep off the `biases`."""
    figures = {cell: weights.figure(cell) for cell in _labelled_cells(geometry, emphasis)}
    characters = max([_MIN_CHARACTERS, *(len(each.text.removeprefix(MINUS)) for each in figures.values())])
    places, size = _places(geometry, emphasis, characters, biases), _size(geometry, emphasis)
    lit = emphasised_cells(geometry, emphasis) if selection else ()
    if emphasis.everything:  # other edges pass behind a label too, so it is pinned to its own
        for cell, rect in places.items():
            _draw_pins(sheet, geometry, cell, rect, weights.figure(cell).tone)
    for cell, rect in places.items():
        gradient = gradients.gradient(cell) if gradients and rect.h > 2 * size * sheet.em else None
        weight = figures.get(cell) or weights.figure(cell)
        _draw_label(sheet, cell, rect, size, weight, gradient, cell == selection, cell in lit)


@part
def _draw_pins(sheet: Sheet, geometry: Geometry, cell: Cell, rect: Rect, tone: str) -> None:
    for x, y in _crossings(geometry.edge(cell.layer, cell.unit, cell.source), rect):
        sheet.disc(x, y, 0.27 * sheet.em, tone)


@part
def _draw_label(
    sheet: Sheet,
    cell: Cell,
    rect: Rect,
    size: float,
    weight: Figure,
    gradient: Figure | None,
    chosen: bool,
    lit: bool,
) -> None:
    stroke = "selected_edge" if chosen else sheet.look.tint(weight.tone, 1 if lit else 0.45)
    sheet.box(rect, "selected" if chosen else "card", stroke, 0.14 if chosen else 0.085, 0.35)
    y, room = rect.y + rect.h * (0.28 if gradient else 0.5), rect.w - 0.5 * sheet.em
    tone, max_width = "ink" if chosen else weight.tone, rect.w - 0.3 * sheet.em
    sheet.figure(rect.cx, y, fit_number(sheet, weight, max_width), room, tone, size, True, "centre")
    sheet.spot(cell, rect, mask=stepper.cell_key(cell))
    sheet.term(weight.term, rect)
    if gradient:
        text = fit_number(sheet, gradient, max_width, "∇ ")
        if sheet.measure(text, 0) <= max_width:
            sheet.figure(rect.cx, rect.y + 0.72 * rect.h, text, room, "accent", size, align="centre")
        lower = rect._replace(y=rect.y + 0.55 * rect.h, h=0.45 * rect.h)
        sheet.term(gradient_term(cell), lower)
        sheet.spot(cell, lower, mask=stepper.key("gradient", cell.layer, cell.unit))


def _size(geometry: Geometry, emphasis: Emphasis) -> float:
    return 1 if emphasis.everything and not is_sparse(geometry) else max(1, 0.88 * geometry.size)


def _selected(geometry: Geometry) -> Cell:
    return Cell("weight", geometry.request.column - 1, geometry.request.unit, geometry.request.source)


@lru_cache(maxsize=8)
def _places(
    geometry: Geometry, emphasis: Emphasis, characters: int, biases: tuple[Rect, ...]
) -> dict[Cell, Rect]:
    """A place for each label that has room. To label every weight, it drops gradients, then decimals."""
    selected, labelled = _selected(geometry), _labelled_cells(geometry, emphasis)
    grids = (grid.rect for grid in (*geometry.grids, geometry.weight_grid) if grid)
    em = geometry.request.look.em
    taken = [*biases, *(rect._replace(h=rect.h + em).grow(0.5 * em) for rect in grids)]  # with captions
    places: dict[Cell, Rect] = {}
    lit = [cell for cell in emphasised_cells(geometry, emphasis) if emphasis.backward]
    incoming = [cell for cell in lit if cell.layer == selected.layer]
    styles = [_Style(characters, incoming, level) for level in (True, False)]
    styles.append(_Style(characters, [selected] if lit else []))
    if emphasis.everything:
        own = [cell for cell in lit if (cell.layer, cell.unit) == (selected.layer, selected.unit)]
        choices = (labelled, own, [selected]) if emphasis.backward else ([],)
        rounded = _Style(min(characters, _ROUNDED_CHARACTERS), choices[-1])
        styles = [*(_Style(characters, cells) for cells in choices), rounded]
    for layer in range(len(geometry.columns) - 1):
        cells = [cell for cell in labelled if cell.layer == layer]
        complete = (_all_or_none(_place_layer(geometry, emphasis, cells, style, taken)) for style in styles)
        partial_places = _place_layer(geometry, emphasis, cells, styles[-2], taken)
        places |= next(filter(None, complete), {}) or {cell: rect for cell, rect in partial_places if rect}
    if selected not in places:  # it can be typed into, so it needs a place whatever that costs
        (x0, y0), (x1, y1) = geometry.edge(selected.layer, selected.unit, selected.source)
        width, height = _extent(geometry, emphasis, characters, False)
        rect = Rect.around((x0 + x1) / 2, (y0 + y1) / 2, min(width, x1 - x0), height)
        places = {cell: other for cell, other in places.items() if not other.overlaps(rect)}
        places[selected] = rect
    return places


def _all_or_none(placed: Iterable[tuple[Cell, Rect | None]]) -> dict[Cell, Rect]:
    places = {}
    for cell, rect in placed:
        if not rect:
            return {}
        places[cell] = rect
    return places


def _extent(geometry: Geometry, emphasis: Emphasis, characters: int, tall: bool) -> tuple[float, float]:
    look, crowded = geometry.request.look, emphasis.everything and not is_sparse(geometry)
    size = _size(geometry, emphasis) * look.em
    width = (2.6 if crowded else 2.85) * size + 0.52 * size * (characters - _MIN_CHARACTERS)
    if tall:
        return max(width, 4.8 * size + 0.52 * look.floor * max(0, look.notation.digits - 4)), 2.6 * size
    return width, (1.55 if geometry.size > 1 and not crowded else 1.25) * size


def _place_layer(
    geometry: Geometry, emphasis: Emphasis, cells: Sequence[Cell], style: _Style, taken: Sequence[Rect]
) -> Iterator[tuple[Cell, Rect | None]]:
    """The labels of one layer, each with its place if there is one."""
    if not cells:
        return
    layer, selected, em = cells[0].layer, _selected(geometry), geometry.request.look.em
    size = _size(geometry, emphasis) * em
    columns = [[place for _unit, place in geometry.places(k)] for k in (layer, layer + 1)]
    left, right = max(place.rect.right for place in columns[0]), min(place.rect.x for place in columns[1])
    placer = Placer(
        Rect(left + _MARGIN * em, geometry.bars.y, right - left - 2 * _MARGIN * em, geometry.bars.h)
    )
    placer.taken += taken
    shares: Sequence[float] = _OUTGOING_SHARES if layer > selected.layer else _SHARES
    sparse = emphasis.everything and is_sparse(geometry)
    if emphasis.everything:  # in a sparse layer, well before the edges cross
        shares = (0.28, *_EVERY_SHARE) if sparse else _EVERY_SHARE
    edges = {cell: geometry.edge(layer, cell.unit, cell.source) for cell in cells}
    if sparse:  # the steepest cross others, and so have the fewest places
        edges = dict(sorted(edges.items(), key=lambda item: -abs(item[1][0][1] - item[1][1][1])))
    gradients = set(style.gradients)
    for cell, edge in edges.items() if placer.bounds.w > 2.4 * size else ():
        tall = cell in gradients and right - left > (4.6 if cell == selected else 6.2) * size
        width, height = _extent(geometry, emphasis, style.characters, tall)
        width = min(width, placer.bounds.w)
        centres: Iterable[Point] = _along(edge, shares, placer.bounds, width, 0.8 * size - _MARGIN * em)
        if not emphasis.everything:
            centres = sorted(centres, key=partial(_count_covered, edges.values(), width, height))
        if tall and style.level and not sparse:
            centres = list(centres)
            centres[:0] = _level_with_source(edge, centres, width, height, columns[0])
        others = [other for other in edges.values() if sparse and other != edge]
        plain = (
            (x, y) for x, y in centres if all(abs(_height(other, x) - y) > height / 2 for other in others)
        )
        yield cell, placer.place(width, height, plain)


def _height(edge: tuple[Point, Point], x: float) -> float:
    (x0, y0), (x1, y1) = edge
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _count_covered(edges: Iterable[tuple[Point, Point]], width: float, height: float, centre: Point) -> int:
    x, y = centre
    ends = ((_height(edge, x - width / 2), _height(edge, x + width / 2)) for edge in edges)
    return sum(min(ys) < y + height / 2 and max(ys) > y - height / 2 for ys in ends)


def _along(
    edge: tuple[Point, Point], shares: Sequence[float], gap: Rect, width: float, margin: float
) -> Iterator[Point]:
    """Centres that keep a label on its edge and inside the gap: first those a margin away from the boxes."""
    (x0, _y0), (x1, _y1) = edge
    for inset in (min(width / 2 + margin, gap.w / 2), width / 2):
        for share in shares:
            x = min(max(x0 + share * (x1 - x0), gap.x + inset), gap.right - inset)
            yield x, _height(edge, x)


def _level_with_source(
    edge: tuple[Point, Point], centres: Sequence[Point], width: float, height: float, sources: Sequence[Place]
) -> Iterator[Point]:
    """`centres` moved towards the height of the edge's source, as long as the edge still enters the label."""
    start = edge[0][1]
    reach = 0.3 * min(
        (abs(each.rect.cy - start) for each in sources if each.rect.cy != start), default=height
    )
    for x, y in centres:
        level = min(max(y, start - reach), start + reach)
        if level == y or abs(_height(edge, x - width / 2) - level) < 0.4 * height:
            yield x, level


def _crossings(edge: tuple[Point, Point], rect: Rect) -> list[Point]:
    """Where an edge enters and leaves a label that is centred on it."""
    rise = abs(_height(edge, rect.right) - _height(edge, rect.x))
    reach = rect.w / 2 * rect.h / max(rise, rect.h)
    return [(x, _height(edge, x)) for x in (rect.cx - reach, rect.cx + reach)]


@lru_cache(maxsize=8)
def _labelled_cells(geometry: Geometry, emphasis: Emphasis) -> list[Cell]:
    layers = range(len(geometry.columns) - 1)
    return [cell for layer in layers for cell in _labelled_in(geometry, layer, emphasis)]


def _labelled_in(geometry: Geometry, layer: int, emphasis: Emphasis) -> Iterable[Cell]:
    request, (sources, units) = geometry.request, geometry.columns[layer : layer + 2]
    if not emphasis.everything and (emphasis.tracing or layer != request.column - 1):
        yield from (cell for cell in emphasised_cells(geometry, emphasis) if cell.layer == layer)
        return
    selected = layer == request.column - 1
    for unit in sorted(geometry.drawn[layer + 1], key=lambda unit: not selected or unit != request.unit):
        own = selected and unit == request.unit
        if own or (emphasis.everything and units[unit].detailed):
            order = geometry.drawn[layer]
            if own and not all(sources[i].detailed for i in order):
                yield from (
                    Cell("weight", layer, unit, i)
                    for i in sorted(order, key=lambda i: abs(i - request.source))
                )
            else:
                yield from (Cell("weight", layer, unit, i) for i in order if sources[i].detailed)
