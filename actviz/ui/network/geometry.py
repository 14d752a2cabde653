"""Where everything in the network diagram goes.

Text is as large as fits. When even the smallest does not, units far from the selection become dots.
A wide column is a grid of all its units, over boxes for a few of them.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import msgspec

from actviz.state.network.arithmetic.working import MAX_WIDE_TERMS, page_range, visible_range
from actviz.state.schema.model import is_wide
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.theme import Look
from actviz.ui.network.grids import UnitGrid, square_grid

_DOT = 1.1  # the width of a column of dots, in em
_OUTPUT_ROW = 1.4  # the height that an output's dot needs for its name and bar
_CAPTION = 1.6  # the height of the line under a grid, and of that under its boxes
_MIN_BOXES = 3  # of a wide column. It has fewer only if even the smallest do not fit
_MAX_WITHOUT_GRID = 6


def has_grid(sizes: tuple[int, ...], column: int) -> bool:
    """A wide column has one, and so has a hidden layer of more than a few units beside it."""
    beside = 0 < column < len(sizes) - 1 and is_wide(max(sizes[column - 1], sizes[column + 1]))
    return is_wide(sizes[column]) or (beside and sizes[column] > _MAX_WITHOUT_GRID)


@lru_cache(maxsize=32)
def is_banded(sizes: tuple[int, ...], layer: int) -> bool:
    """Whether a band stands for a layer's edges."""
    return has_grid(sizes, layer) or has_grid(sizes, layer + 1)


class GeometryRequest(NamedTuple):
    """Columns count from 0, the inputs."""

    look: Look
    width: float
    height: float
    sizes: tuple[int, ...]
    column: int
    unit: int
    source: int
    targets: bool
    backward: bool
    scaled: bool
    predicting: bool
    """Whether the output is a quantity of the data, written under its name."""
    name_widths: tuple[float, float, float]
    """In em: of the longest name of an input and of an output, and of the inputs' names on two lines."""

    def focus(self, column: int) -> int:
        """The unit of a column that must have a box."""
        return {self.column: self.unit, self.column - 1: self.source}.get(column, 0)

    @property
    def is_wide(self) -> bool:
        return is_wide(max(self.sizes))


class Place(NamedTuple):
    """It has no size if the unit is only a cell of a grid."""

    rect: Rect
    detailed: bool


class Geometry(msgspec.Struct, frozen=True, cache_hash=True):
    request: GeometryRequest
    size: float
    """Of the numbers, in em."""
    names_beside: bool
    """Whether the inputs' names stand left of their boxes or above them."""
    columns: tuple[tuple[Place, ...], ...]
    bars: Rect
    heading: float
    """The y of the columns' headings."""
    drawn: tuple[range, ...]
    """Each column's units that have a box or a dot."""
    grids: tuple[UnitGrid | None, ...]
    weight_grid: UnitGrid | None
    """For the weights into the selected unit, if its sources have a grid."""

    def places(self, column: int) -> list[tuple[int, Place]]:
        return [(unit, self.columns[column][unit]) for unit in self.drawn[column]]

    def boxes(self, column: int) -> range:
        units = [unit for unit, place in self.places(column) if place.detailed]
        return range(units[0], units[-1] + 1) if units else range(0)

    def is_banded(self, layer: int) -> bool:
        return is_banded(self.request.sizes, layer)

    def joined(self, layer: int) -> tuple[range, range]:
        """The sources and the units whose faint edges are drawn."""
        if self.is_banded(layer):
            return self.boxes(layer), self.boxes(layer + 1)
        return self.drawn[layer], self.drawn[layer + 1]

    def extent(self, column: int) -> Rect:
        """Around a column's boxes and dots."""
        places, units = self.columns[column], self.drawn[column]
        first, last = (places[units[end]].rect for end in (0, -1))
        width = max(places[unit].rect.w for unit in units)
        return Rect(first.cx - width / 2, first.y, width, last.bottom - first.y)

    def edge(self, layer: int, unit: int, source: int) -> tuple[Point, Point]:
        start, end = self.columns[layer][source].rect, self.columns[layer + 1][unit].rect
        return (start.right, start.cy), (end.x, end.cy)

    def gap(self, layer: int) -> Rect:
        """The room that a layer's edges cross."""
        left = min(place.rect.right for _unit, place in self.places(layer))
        right = max(place.rect.x for _unit, place in self.places(layer + 1))
        return Rect(left, 0, right - left, self.request.height)


class _Density(NamedTuple):
    size: float
    row: float
    gap: float
    names_beside: bool
    tight: bool = False
    """Whether a class's name may take its whole line, which moves the percentages beside the bars."""


_DENSITIES = (
    *(_Density(size, 1.75 * size, 6.4 * size * size, True) for size in (1.6, 1.4, 1.25, 1.1)),
    _Density(1.1, 1.75, 6, False),
    _Density(1, 1.75, 6.5, True),
    _Density(1, 1.75, 4.2, False),
    _Density(1.2, 1.5, 12, True),
    _Density(1, 1.35, 6.5, True),
    _Density(1, 1.3, 4.2, False),
    _Density(1, 1.3, 3.6, False, tight=True),
)
_BACKWARD_DENSITIES = (
    _Density(1, 1.18, 6.5, True),
    _DENSITIES[-1]._replace(row=1.18),
)  # for boxes of three rows


class _Sizes:
    """The sizes at one density, in em."""

    def __init__(self, request: GeometryRequest, density: _Density) -> None:
        size, look = density.size, request.look
        self.density, self.request = density, request
        digits = 0.52 * size * max(0, look.notation.digits - 3)
        indices = 0.7 if look.presenting and density.row >= 1.95 else 0
        indices += 0.6 * (max(request.sizes[1:]) > 99)
        self.unit_box = (5.6 * size + digits + indices, (2 + request.backward) * density.row)
        self.input_box = (
            3.7 * size + (4.6 * size + digits) * request.scaled,
            max(density.row, 1.6 * size) + 0.3 * size,
        )
        name = min(request.name_widths[0], 6.2) + 0.2
        beside = min(request.name_widths[2], 7.5) * max(1, min(0.85 * size, 1.1)) + 0.9
        symbol = 0 if density.tight or look.presenting else 1.6 * size  # left of an input whose name is above
        self.names = beside if density.names_beside else max(symbol, name - self.input_box[0])
        self.between = density.gap + (0 if density.tight else 1.5 * digits)  # longer labels need a wider gap
        self.label = min(density.row, 1.3 * min(size, 1.2))
        self.top = 2.0 if look.presenting else 2.4
        self.height = request.height / look.em - self.top
        self.grid = min(0.34 * self.height, 10)
        # Beside dots the rows are thin, so a name shares its line with the percentage at any density.
        own_line = density.tight and self.fits(len(request.sizes) - 1)
        self.bars = (
            max(
                9.2 if density.names_beside else 7 if density.tight else 7.8,
                min(request.name_widths[1], 6.4) + (0.3 if own_line or request.predicting else 4 + digits),
            )
            * size
        )
        self.width = request.width / look.em - self.names - self.bars - 1.2

    def fits(self, column: int) -> bool:
        """Whether the column has room for its boxes: in a wide network, for a few."""
        count = self.request.sizes[column]
        if has_grid(self.request.sizes, column):
            return _MIN_BOXES * self.slot(column) <= self.height - self.grid - 2 * _CAPTION
        return (min(count, _MIN_BOXES) if self.request.is_wide else count) * self.slot(column) <= self.height

    def box(self, column: int) -> tuple[float, float]:
        return self.unit_box if column else self.input_box

    def slot(self, column: int) -> float:
        """A box with its bias below or its name above."""
        return self.box(column)[1] + (0 if not column and self.density.names_beside else self.label) + 0.25

    def shift(self, column: int, slot: float) -> float:
        """How far a box stands below the middle of its slot, to leave room for that bias or name."""
        if not column and not self.density.names_beside:
            return self.label / 2
        return -self.label / 2 if column or slot >= self.input_box[1] + self.label else 0

    def room(self, column: int) -> float:
        """The last column leaves a line free for the sum of the probabilities, if it can."""
        counts, slot = self.request.sizes, self.slot(column)
        spare = column == len(counts) - 1 and not self.height - 1.5 <= counts[column] * slot <= self.height
        return max(slot, self.height - 1.5 * spare)

    def needs(self, detailed: set[int]) -> float:
        columns = range(len(self.request.sizes))
        widths = sum(self.box(c)[0] if c in detailed else _DOT for c in columns)
        return widths + sum(self.gap(c, detailed) for c in columns[1:])

    def gap(self, column: int, detailed: set[int]) -> float:
        """Before `column`. The selected one has room for its labels."""
        if len(detailed) == len(self.request.sizes):
            return self.between
        return 5 if column == self.request.column else 1.6 if column in detailed else 1


@lru_cache(maxsize=8)
def arrange(request: GeometryRequest) -> Geometry:
    columns = range(len(request.sizes))
    for density in _DENSITIES + _BACKWARD_DENSITIES if request.backward else _DENSITIES:
        sizes, detailed = _Sizes(request, density), set(columns)
        if sizes.needs(detailed) <= sizes.width and all(map(sizes.fits, columns)):
            break
    else:
        if sizes.needs(detailed) > sizes.width:
            detailed = {request.column}
            nearest = sorted(
                columns, key=lambda c: (c != request.column - 1, c != columns[-1], abs(c - request.column))
            )
            for column in nearest:
                if sizes.needs(detailed | {column}) > sizes.width:
                    break
                detailed.add(column)
    em, x, places = request.look.em, sizes.names, []
    gaps = sum(sizes.gap(column, detailed) for column in columns[1:])
    stretch = max(0.2, (sizes.width - sizes.needs(detailed) + gaps) / gaps)
    for column in columns:
        width = sizes.box(column)[0] if column in detailed else _DOT
        x += stretch * sizes.gap(column, detailed) if column else 0
        lay_out = _wide_column if has_grid(request.sizes, column) else _column
        places.append(lay_out(sizes, column, x + width / 2, column in detailed))
        x += width
    bars = Rect(request.width - sizes.bars * em, sizes.top * em, sizes.bars * em, sizes.height * em)
    shown = ([unit for unit, place in enumerate(column) if place.rect.w] for column in places)
    drawn = tuple(range(units[0], units[-1] + 1) for units in shown)
    grids = _grids(sizes, [column[0].rect.cx for column in places])
    return Geometry(
        request, density.size, density.names_beside, tuple(places), bars, 0.85 * em, drawn, *grids
    )


def _grids(sizes: _Sizes, centres: list[float]) -> tuple[tuple[UnitGrid | None, ...], UnitGrid | None]:
    """Over each wide column, and for the selected unit's weights beside its sources' grid."""
    request, em = sizes.request, sizes.request.look.em
    source, top, height = request.column - 1, sizes.top * em, sizes.grid * em
    weighted = source >= 0 and has_grid(request.sizes, source)
    # The room between two columns holds half of a grid for each, and perhaps one for the weights.
    widths = [b - a for a, b in pairwise(centres)]
    widths = [(w - 1.6 * em) / 2 if weighted and k == source else w - 0.6 * em for k, w in enumerate(widths)]
    grids: list[UnitGrid | None] = []
    for column, (count, x) in enumerate(zip(request.sizes, centres, strict=True)):
        width = min(height, *widths[max(0, column - 1) : column + 1])
        room = Rect(max(0.3 * em, x - width / 2), top, width, height)
        grids.append(square_grid(room, count) if has_grid(request.sizes, column) else None)
    if not weighted or not (beside := grids[source]):
        return tuple(grids), None
    after = grids[source + 1]
    end = after.rect.x if after else centres[source + 1] - sizes.unit_box[0] * em / 2
    between = Rect(beside.rect.right, top, end - beside.rect.right, height)
    width = min(beside.rect.w, between.w - 0.8 * em)
    room = Rect.around(between.cx, between.cy, width, height)
    return tuple(grids), square_grid(room, beside.total) if width > 2 * em else None


def _wide_column(sizes: _Sizes, column: int, x: float, detailed: bool) -> tuple[Place, ...]:
    """Under the grid, a few boxes or dots."""
    em, count = sizes.request.look.em, sizes.request.sizes[column]
    top, room = sizes.top + sizes.grid + _CAPTION, sizes.height - sizes.grid - 2 * _CAPTION
    number = max(1, min(MAX_WIDE_TERMS, int(room / sizes.slot(column))))
    start, slot = page_range(count, number, sizes.request.focus(column)).start, room / number
    width, height = sizes.box(column) if detailed else (_DOT, _DOT)
    places = [Place(Rect(x * em, (top + room / 2) * em, 0, 0), False)] * count
    for index in range(number):
        middle = top + (index + 0.5) * slot + sizes.shift(column, slot)
        places[start + index] = Place(Rect.around(x * em, middle * em, width * em, height * em), detailed)
    return tuple(places)


def _column(sizes: _Sizes, column: int, x: float, detailed: bool) -> tuple[Place, ...]:
    """Boxes around the selection, as many as fit, and dots for the other units."""
    em, count, slot = sizes.request.look.em, sizes.request.sizes[column], sizes.slot(column)
    room = sizes.room(column)
    is_output = column == len(sizes.request.sizes) - 1
    dot_pitch = _OUTPUT_ROW if is_output else min(0.8, 0.45 * room / count)
    boxes = _boxes_that_fit(count, slot, room, dot_pitch) if detailed else 0
    if boxes == count:
        slot = min(room / count, 1.25 * sizes.slot(1) + (4 if sizes.request.backward else 1.5))
    pitch = min(2.4, (room - boxes * slot) / max(1, count - boxes))  # of the dots
    used = boxes * slot + (count - boxes) * pitch
    y = sizes.top + min((sizes.height - used) / 2, room - used)  # level with the others, if it can be
    (width, height), dot = sizes.box(column), max(2, min(_DOT, 0.85 * pitch) * em)
    shown, places = visible_range(count, boxes, sizes.request.focus(column)), []
    for unit in range(count):
        if unit in shown:
            middle = y + slot / 2 + sizes.shift(column, slot)
            places.append(Place(Rect.around(x * em, middle * em, width * em, height * em), True))
        else:
            places.append(Place(Rect.around(x * em, (y + pitch / 2) * em, dot, dot), False))
        y += slot if unit in shown else pitch
    return tuple(places)


def _boxes_that_fit(count: int, slot: float, room: float, dot: float) -> int:
    return count if count * slot <= room else max(1, int((room - count * dot) / (slot - dot)))
