"""What the page's drawings share: markers of classes, bundles of lines, and coloured maps."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPoint, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from actviz.core.arrays import Array
from actviz.core.training import Indices
from actviz.ui.kit.shapes import Box, Path, Picture, Rect, Shape
from actviz.ui.kit.theme import Look

_SHADES = 48
# Corners, turn and size of each class's marker after the first, which is round.
_POLYGONS = ((4, 0.5, 1.25), (3, 0, 1.4), (4, 0, 1.3))


def marker(look: Look, index: int, tone: str, radius: float, hollow: bool = False) -> Shape:
    """The marker of the index-th class, around the origin. Colours that return get other shapes."""
    fill, stroke = (look.colour(each) for each in (("card", tone) if hollow else (tone, "card")))
    kind, width = (index + index // 8) % 4, radius * (0.34 if hollow else 0.2)
    if kind == 0:
        return Box(Rect.around(0, 0, 2.2 * radius, 2.2 * radius), fill, stroke, width, 2 * radius)
    corners, turn, size = _POLYGONS[kind - 1]
    angles, reach = (2 * math.pi * (k + turn) / corners for k in range(corners)), size * radius - width / 4
    return Path(tuple((reach * math.sin(a), -reach * math.cos(a)) for a in angles), fill, stroke, width)


class Scatter(Shape, frozen=True):
    """One marker at many places: pairs of float64, in pixels."""

    marker: Shape
    places: bytes

    @property
    def _xy(self) -> Array:
        return np.frombuffer(self.places).reshape(-1, 2)

    def bounds(self) -> Rect:
        (left, top), (right, bottom) = self._xy.min(axis=0).tolist(), self._xy.max(axis=0).tolist()
        return Rect(left, top, right - left, bottom - top).grown(self._reach())

    def _reach(self) -> int:
        return math.ceil(max(-self.marker.bounds().x, -self.marker.bounds().y)) + 1

    def paint(self, painter: QPainter) -> None:
        for x, y in self._xy.tolist():
            painter.translate(x, y)
            self.marker.paint(painter)
            painter.translate(-x, -y)

    def show(self, painter: QPainter) -> None:
        reach, ratio = self._reach(), painter.device().devicePixelRatioF()
        stamp = QPixmap(math.ceil(2 * reach * ratio), math.ceil(2 * reach * ratio))
        stamp.setDevicePixelRatio(ratio)
        stamp.fill(Qt.GlobalColor.transparent)
        with QPainter(stamp) as inner:
            inner.setRenderHint(QPainter.RenderHint.Antialiasing)
            inner.translate(reach, reach)
            self.marker.paint(inner)
        for x, y in (self._xy.round().astype(int) - reach).tolist():
            painter.drawPixmap(QPoint(x, y), stamp)


def placed(mark: Shape, x: float, y: float) -> Scatter:
    return Scatter(mark, np.array([x, y], dtype=np.float64).tobytes())


class Hairlines(Shape, frozen=True):
    """Many thin lines of one colour inside `rect`: rows of four float64."""

    rect: Rect
    ends: bytes
    colour: str
    dashed: bool

    def bounds(self) -> Rect:
        return self.rect

    def paint(self, painter: QPainter) -> None:
        pen = QPen(QColor(self.colour), 1)
        if self.dashed:
            pen.setDashPattern([7, 3])
        painter.setPen(pen)
        painter.drawLines([QLineF(*line) for line in np.frombuffer(self.ends).reshape(-1, 4).tolist()])


def shaded(
    look: Look, tones: tuple[str, ...], which: Indices, strength: Array, most: float
) -> NDArray[np.uint32]:
    """Pixels of `tones[which]`, from the card's colour at strength 0 to `most` of the tone at 1."""
    return _palette(look, tones, most).take(which * _SHADES + (strength * (_SHADES - 1)).astype(np.intp))


def signed(look: Look, maps: Array, most: float = 0.8) -> NDArray[np.uint32]:
    """Pixels for units' outputs, each map scaled by its own largest size, or by ½ if that is larger."""
    finite = np.where(np.isfinite(maps), maps, 0)
    size = np.abs(finite)
    size /= np.maximum(size.max(axis=(-2, -1), keepdims=True), 0.5)
    return shaded(look, ("positive", "negative"), (finite < 0).astype(np.intp), size, most)


def picture(rect: Rect, pixels: NDArray[np.uint32]) -> Picture:
    return Picture(rect, pixels.tobytes(), pixels.shape[1])


@lru_cache(maxsize=64)
def _palette(look: Look, tones: tuple[str, ...], most: float) -> NDArray[np.uint32]:
    ground, *ends = (list(bytes.fromhex(look.colour(tone)[1:] + "ff")) for tone in ("card", *tones))
    shares = np.linspace(0, most, _SHADES)[:, None]
    mixed: Array = ground + shares * (np.array(ends)[:, None] - ground)
    return mixed.round().astype(np.uint8).view(np.uint32).ravel()
