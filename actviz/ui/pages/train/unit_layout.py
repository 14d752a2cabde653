"""Where the units' small maps lie, and the edges between them."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from actviz.core.arrays import Array
from actviz.state.network.arithmetic.working import Weights
from actviz.state.schema.model import is_wide
from actviz.ui.kit.batches import draw_lines
from actviz.ui.kit.shapes import Rect, RectShape
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.network.edges import draw_edge
from actviz.ui.network.geometry import has_grid
from actviz.ui.network.pictures import best_columns

_MAX_THICK_EDGES = 70
"""Past this many edges, they are hairlines."""
MAX_HAIRLINES = 64
"""Of a layer's hairlines, only the strongest are drawn."""

Columns = tuple[tuple[Rect, ...], ...]


def arrange(sizes: tuple[int, ...], area: Rect, em: int) -> Columns:
    """A square for each unit. A crowded hidden layer zigzags, which lets its squares be larger.

    A wide layer's squares form a grid, and wide inputs share one square.
    """
    if is_wide(max(sizes)):
        return _arrange_wide(sizes, area, em)
    room = area.w / len(sizes)
    largest = min(6 * em, 0.5 * room, max(0.86 * area.h / max(sizes), 3 * em))
    columns = []
    for column, count in enumerate(sizes):
        x = area.x + largest / 2 + (area.w - largest) * column / (len(sizes) - 1)
        side, shift = min(largest, 0.86 * area.h / count), 0.0
        staggered = min(largest, 1.76 * area.h / (count + 1), 0.3 * room)
        if 0 < column < len(sizes) - 1 and staggered > 1.2 * side and side < 2 * em and room > 5.5 * em:
            side, shift = staggered, 0.56 * staggered
        pitch, side = min((area.h - side) / max(1, count - 1), 1.5 * side + em), max(3, round(side))
        corners = (
            (x - side / 2 - shift * (-1) ** unit, area.cy - side / 2 + pitch * (unit - (count - 1) / 2))
            for unit in range(count)
        )
        columns.append(tuple(Rect(round(left), round(top), side, side) for left, top in corners))
    return tuple(columns)


def _arrange_wide(sizes: tuple[int, ...], area: Rect, em: int) -> Columns:
    """The grids take the width that the other columns and the gaps leave."""
    gap = min(4.5 * em, 0.3 * area.w / (len(sizes) - 1))
    largest = min(6 * em, 0.5 * area.w / len(sizes))
    counts = dict(enumerate((1 if is_wide(sizes[0]) else sizes[0], *sizes[1:])))
    stacks = {k: _stack(n, area.h, largest) for k, n in counts.items() if not (k and has_grid(sizes, k))}
    spare = area.w - sum(tiles[0].w for tiles in stacks.values()) - gap * (len(sizes) - 1)
    width = spare / max(1, len(sizes) - len(stacks))
    grids = [stacks.get(k) or _grid(count, width, area.h, largest) for k, count in counts.items()]
    gap = (area.w - sum(around(tiles).w for tiles in grids)) / (len(sizes) - 1)
    columns, x = [], area.x
    for tiles in grids:
        rect = around(tiles)
        left, top = round(x), round(area.cy - rect.h / 2)
        columns.append(tuple(tile._replace(x=left + tile.x, y=top + tile.y) for tile in tiles))
        x += rect.w + gap
    return tuple(columns)


def _stack(count: int, height: float, largest: float) -> tuple[Rect, ...]:
    """Squares from the origin down."""
    side = max(3, round(min(largest, 0.86 * height / count)))
    pitch = min(height / count, 1.5 * side)
    return tuple(Rect(0, round(k * pitch), side, side) for k in range(count))


def _grid(count: int, width: float, height: float, largest: float) -> tuple[Rect, ...]:
    """Squares from the origin, row by row."""

    def pitch_with(across: int) -> float:
        return min(width / across, height / math.ceil(count / across))

    across = best_columns(count, pitch_with)
    pitch = max(1, int(min(pitch_with(across), largest)))
    side = max(1, pitch - max(1, pitch // 10))
    return tuple(Rect(k % across * pitch, k // across * pitch, side, side) for k in range(count))


def around(tiles: tuple[Rect, ...]) -> Rect:
    left, right = min(tile.x for tile in tiles[:2]), max(tile.right for tile in tiles)
    return Rect(left, tiles[0].y, right - left, tiles[-1].bottom - tiles[0].y)


def middle(tiles: tuple[Rect, ...]) -> float:
    return around(tiles).cx


@part
def draw_edges(sheet: Sheet, weights: tuple[Weights, ...], columns: Columns, area: Rect) -> None:
    """A layer that has a band is given no `weights`."""
    if not any(weights):
        return
    layers = [
        np.column_stack([_ends(columns[k], columns[k + 1]), np.array(rows, float).ravel()])
        for k, rows in enumerate(weights)
        if rows
    ]
    if (count := sum(map(len, layers))) <= _MAX_THICK_EDGES:
        for x0, y0, x1, y1, weight in np.concatenate(layers).tolist():
            shown = None if math.isnan(weight) else round(weight, 1) or weight
            draw_edge(sheet, (x0, y0), (x1, y1), shown, 0.7, 0.8 if count < 40 else 0.4)
        return
    layers = [each[~np.isnan(each[:, 4])] for each in layers]
    lines = np.concatenate([each[np.abs(each[:, 4]).argsort()[-MAX_HAIRLINES:]] for each in layers])
    levels = np.digitize(np.abs(lines[:, 4]), (0.25, 0.6, 1.2))
    for level in range(4):
        for tone, negative in (("positive", False), ("negative", True)):
            chosen = lines[(levels == level) & ((lines[:, 4] < 0) == negative), :4]
            colour = sheet.look.tint(tone, 0.2 + 0.22 * level)
            sheet.shapes.append(Hairlines(area, chosen.tobytes(), colour, negative))


class Hairlines(RectShape, frozen=True):
    """Many thin lines of one colour inside `rect`: rows of four float64."""

    ends: bytes
    colour: str
    dashed: bool

    def paint(self, painter: QPainter) -> None:
        pen = QPen(QColor(self.colour), 1)
        if self.dashed:
            pen.setDashPattern([7, 3])
        painter.setPen(pen)
        draw_lines(painter, np.frombuffer(self.ends).reshape(-1, 4))


@lru_cache(maxsize=16)
def _ends(sources: tuple[Rect, ...], units: tuple[Rect, ...]) -> Array:
    """In the order of the flattened weights."""
    return np.array([(a.right, a.cy, b.x, b.cy) for b in units for a in sources], dtype=np.float64)
