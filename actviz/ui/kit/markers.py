"""The markers of classes, the keys of curves, and many copies of one as a single shape."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QPainter

from actviz.core.arrays import Array
from actviz.ui.kit.batches import draw_copies
from actviz.ui.kit.shapes import Box, Line, Path, Point, Rect, Shape, cached_pixmap
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look

# Corners, turn and size of each class's marker after the first, which is round.
_POLYGONS = ((4, 0.5, 1.25), (3, 0, 1.4), (4, 0, 1.3))


@lru_cache(maxsize=128)
def marker(look: Look, index: int, tone: str, radius: float, hollow: bool = False) -> Shape:
    """The marker of the index-th class, around the origin. A repeated colour gets another shape."""
    fill, stroke = (look.colour(each) for each in (("card", tone) if hollow else (tone, "card")))
    kind, width = (index + index // 8) % 4, radius * (0.34 if hollow else 0.2)
    if kind == 0:
        return Box(Rect.around(0, 0, 2.2 * radius, 2.2 * radius), fill, stroke, width, 2 * radius)
    corners, turn, size = _POLYGONS[kind - 1]
    angles, extent = (2 * math.pi * (k + turn) / corners for k in range(corners)), size * radius - width / 4
    return Path(tuple((extent * math.sin(a), -extent * math.cos(a)) for a in angles), fill, stroke, width)


def followed_ring(look: Look, size: float = 1) -> Shape:
    """Around the point that is the network's input. It lies around the origin."""
    sheet = Sheet(look)
    sheet.disc(0, 0, look.px(0.72 * size), stroke="selected_edge", width=0.36 * size)
    sheet.disc(0, 0, look.px(0.65 * size), stroke="selected", width=0.22 * size)
    return sheet.group(Rect.around(0, 0, 2 * size * look.em, 2 * size * look.em))


def stroke(look: Look, tone: str, width: float) -> Shape:
    """A piece of a curve, around the origin."""
    return Line((-0.5 * look.em, 0), (0.5 * look.em, 0), look.colour(tone), look.stroke(width))


class Scatter(Shape, frozen=True):
    """One marker at many places: pairs of float64, in pixels."""

    marker: Shape
    places: bytes

    @property
    def _xy(self) -> Array:
        return np.frombuffer(self.places).reshape(-1, 2)

    def bounds(self) -> Rect:
        (left, top), (right, bottom) = self._xy.min(axis=0).tolist(), self._xy.max(axis=0).tolist()
        return Rect(left, top, right - left, bottom - top).grow(self._radius())

    def _radius(self) -> int:
        left, top, _width, _height = self.marker.bounds()
        return math.ceil(max(-left, -top)) + 1

    def paint(self, painter: QPainter) -> None:
        for x, y in self._xy.tolist():
            painter.translate(x, y)
            self.marker.paint(painter)
            painter.translate(-x, -y)

    def show(self, painter: QPainter) -> None:
        extent = self._radius()
        stamp = cached_pixmap(
            painter, Rect.around(0, 0, 2 * extent, 2 * extent), (self.marker, extent), self.marker.paint
        )
        if len(xy := self._xy) == 1:  # a batch takes longer to prepare
            [(x, y)] = xy.tolist()
            painter.drawPixmap(round(x) - extent, round(y) - extent, stamp)
        else:
            draw_copies(painter, stamp, xy.round())


def place_marks(mark: Shape, *places: Point) -> Scatter:
    return Scatter(mark, np.array(places, dtype=np.float64).tobytes())
