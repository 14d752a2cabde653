"""Immutable shapes: what a widget draws. The screen, the exports and the tests all read these."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QByteArray, QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap, QPixmapCache, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from actviz.ui.kit import fonts
from actviz.ui.kit.fonts import Face, font, glyph_runs

Point = tuple[float, float]
_MAX_STAMP = 20_000  # pixels in a box that is kept as a picture


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float) -> "Rect":
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def grow(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.w + 2 * by, self.h + 2 * by)

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.w and self.y <= y <= self.y + self.h

    def overlaps(self, other: "Rect") -> bool:
        x, y, w, h = other
        return x < self.x + self.w and self.x < x + w and y < self.y + self.h and self.y < y + h

    def move_inside(self, outer: "Rect") -> "Rect":
        (x, y, w, h), (left, top, width, height) = self, outer
        if left <= x <= left + width - w and top <= y <= top + height - h:
            return self
        return Rect(max(left, min(x, left + width - w)), max(top, min(y, top + height - h)), w, h)

    def rounded(self) -> "Rect":
        x, y, w, h = self
        return Rect(round(x), round(y), round(w), round(h))

    def pixels(self) -> QRect:
        x, y, w, h = self
        return QRect(math.floor(x), math.floor(y), math.ceil(w) + 1, math.ceil(h) + 1)


class Shape(msgspec.Struct, frozen=True, cache_hash=True):
    def bounds(self) -> Rect:
        """Every pixel that `paint` may touch."""
        raise NotImplementedError

    def area(self) -> QRect:
        """The bounds on whole pixels. It may be shared, so never change it."""
        return self.bounds().pixels()

    def paint(self, painter: QPainter) -> None:
        """Draw as vectors."""
        raise NotImplementedError

    def show(self, painter: QPainter) -> None:
        """Draw on the screen, where a slow shape is a cached picture."""
        self.paint(painter)


class RectShape(Shape, frozen=True):
    """A shape that lies within `rect`."""

    rect: Rect

    def bounds(self) -> Rect:
        return self.rect

    def area(self) -> QRect:
        return self.rect.pixels()


class Text(Shape, frozen=True):
    x: int
    baseline: int
    text: str
    face: Face
    size: int
    colour: str
    width: float

    def bounds(self) -> Rect:
        return _text_bounds(self.x, self.baseline, self.width, self.size)[0]

    def area(self) -> QRect:
        return _text_bounds(self.x, self.baseline, self.width, self.size)[1]

    def paint(self, painter: QPainter) -> None:
        painter.setFont(font(self.face, self.size))
        painter.setPen(_pen(self.colour, 1))
        painter.drawText(self.x, self.baseline, self.text)

    def show(self, painter: QPainter) -> None:
        painter.setPen(_pen(self.colour, 1))
        for run in glyph_runs(self.text, self.face, self.size):
            painter.drawGlyphRun(_point(self.x, self.baseline), run)


@lru_cache(maxsize=256)
def _text_bounds(x: int, baseline: int, width: float, size: int) -> tuple[Rect, QRect]:
    """A changing number keeps its place."""
    rect = Rect(x - 0.2 * size, baseline - size, width + 0.4 * size, 1.35 * size)
    return rect, rect.pixels()


class Box(RectShape, frozen=True):
    """A rectangle on whole pixels, perhaps rounded, with its outline inside it."""

    fill: str = ""
    stroke: str = ""
    width: float = 1
    radius: float = 0

    def covers(self, area: QRect) -> bool:
        """Whether every pixel of `area` gets the fill, and nothing shows through."""
        inside = self.rect.grow(-0.3 * self.radius - self.width - 2)
        is_opaque = bool(self.fill) and qcolour(self.fill).alpha() == 255
        return is_opaque and min(inside.w, inside.h) > 0 and inside.pixels().contains(area)

    def paint(self, painter: QPainter) -> None:
        if not self.radius and not self.stroke:
            painter.fillRect(_qrect(*self.rect), qcolour(self.fill))
            return
        _prepare(painter, self.fill, self.stroke, self.width)
        inner = self.rect.grow(-self.width / 2) if self.stroke else self.rect
        radius = min(self.radius, inner.w / 2, inner.h / 2)
        painter.drawRoundedRect(QRectF(*inner), radius, radius)

    def show(self, painter: QPainter) -> None:
        x, y, w, h = self.rect
        if self.radius and self.stroke and w * h < _MAX_STAMP:
            stamp = _box_stamp(_pixel_ratio(painter), w, h, self.fill, self.stroke, self.width, self.radius)
            painter.drawPixmap(_point(round(x), round(y)), stamp)
        else:
            self.paint(painter)


@lru_cache(maxsize=128)
def _box_stamp(
    ratio: float, w: float, h: float, fill: str, stroke: str, width: float, radius: float
) -> QPixmap:
    box = Box(Rect(0, 0, w, h), fill, stroke, width, radius)
    return _render(ratio, box.rect, box.paint)


class Line(Shape, frozen=True):
    start: Point
    end: Point
    colour: str
    width: float = 1
    dashed: bool = False

    def bounds(self) -> Rect:
        (x0, y0), (x1, y1) = self.start, self.end
        return Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)).grow(self.width)

    def paint(self, painter: QPainter) -> None:
        painter.setPen(_pen(self.colour, self.width, self.dashed))
        painter.drawLine(QLineF(*self.start, *self.end))


class Path(Shape, frozen=True):
    """Straight pieces through `points`: a polygon if it has a fill, else an open line."""

    points: tuple[Point, ...]
    fill: str = ""
    stroke: str = ""
    width: float = 1

    def bounds(self) -> Rect:
        return _bounding_rect(self.points).grow(self.width)

    def paint(self, painter: QPainter) -> None:
        _prepare(painter, self.fill, self.stroke, self.width)
        draw = painter.drawPolygon if self.fill else painter.drawPolyline
        draw(QPolygonF([QPointF(*point) for point in self.points]))


class Picture(RectShape, frozen=True):
    """A grid of pixels, stretched over `rect`. `rgba` holds its rows from the top, four bytes a pixel."""

    rgba: bytes
    columns: int
    smooth: bool = True

    def paint(self, painter: QPainter) -> None:
        rows = len(self.rgba) // (4 * self.columns)
        image = QImage(self.rgba, self.columns, rows, 4 * self.columns, QImage.Format.Format_RGBX8888)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        painter.drawImage(QRectF(*self.rect), image.convertToFormat(QImage.Format.Format_RGB32))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def show(self, painter: QPainter) -> None:
        """Smoothing is slow on a 4K screen. So it is smoothed to four times its size, then stretched."""
        if not self.smooth or self.rect.w * painter.device().devicePixelRatioF() < 10 * self.columns:
            self.paint(painter)
            return
        finer = QImage(4 * self.columns, len(self.rgba) // self.columns, QImage.Format.Format_RGB32)
        with QPainter(finer) as inner:
            Picture(Rect(0, 0, finer.width(), finer.height()), self.rgba, self.columns).paint(inner)
        painter.drawImage(QRectF(*self.rect), finer)


class PictureGrid(RectShape, frozen=True):
    """Square pictures of `side` pixels, for the `rects` inside `rect`. As one shape they are quicker."""

    rects: tuple[Rect, ...]
    rgba: bytes
    side: int

    def paint(self, painter: QPainter) -> None:
        size = 4 * self.side**2
        for index, rect in enumerate(self.rects):
            Picture(rect, self.rgba[index * size : (index + 1) * size], self.side).paint(painter)

    def show(self, painter: QPainter) -> None:
        side = self.side
        strip = QImage(self.rgba, side, side * len(self.rects), QImage.Format.Format_RGBX8888)
        strip = strip.convertToFormat(QImage.Format.Format_RGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for index, rect in enumerate(self.rects):
            painter.drawImage(QRectF(*rect), strip, QRectF(0, index * side, side, side))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


class Drawing(RectShape, frozen=True):
    """An SVG, such as a formula or an icon, with `colour` for its currentColor."""

    svg: str
    colour: str

    def paint(self, painter: QPainter) -> None:
        source = QByteArray(self.svg.replace("currentColor", self.colour).encode())
        QSvgRenderer(source).render(painter, QRectF(*self.rect))

    def show(self, painter: QPainter) -> None:
        _paint_cached(painter, self, (self.svg, self.rect.w, self.rect.h, self.colour))


class Group(RectShape, frozen=True):
    """Many shapes that seldom change. Make it once, in a cached function, and it costs one copy a frame."""

    shapes: tuple[Shape, ...]

    def paint(self, painter: QPainter) -> None:
        for shape in self.shapes:
            shape.paint(painter)

    def show(self, painter: QPainter) -> None:
        _paint_cached(painter, self, self, lambda inner: show_all(inner, self.shapes))


def show_all(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        shape.show(painter)


def _paint_cached(
    painter: QPainter, shape: Shape, appearance: Hashable, draw: Callable[[QPainter], None] | None = None
) -> None:
    rect = shape.bounds()
    painter.drawPixmap(
        round(rect.x), round(rect.y), cached_pixmap(painter, rect, appearance, draw or shape.paint)
    )


def cached_pixmap(
    painter: QPainter, rect: Rect, appearance: Hashable, draw: Callable[[QPainter], None]
) -> QPixmap:
    """What `draw` paints inside `rect`. Shapes with the same `appearance` share one picture."""
    ratio = _pixel_ratio(painter)
    key, picture = str(hash((appearance, ratio))), QPixmap()
    if not QPixmapCache.find(key, picture):
        QPixmapCache.insert(key, picture := _render(ratio, rect, draw))
    return picture


def _render(ratio: float, rect: Rect, draw: Callable[[QPainter], None]) -> QPixmap:
    picture = QPixmap(max(1, math.ceil(rect.w * ratio)), max(1, math.ceil(rect.h * ratio)))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-rect.x, -rect.y)
        draw(painter)
    return picture


@lru_cache(maxsize=1)
def _pixel_ratio(painter: QPainter) -> float:
    return painter.device().devicePixelRatioF()


def _bounding_rect(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


# Making one of Qt's objects from Python takes longer than finding it again.
# `partial` keeps the cache from copying the docstring of a Qt class, which PySide is slow to make.
qcolour = lru_cache(maxsize=256)(partial(QColor))
_point = lru_cache(maxsize=256)(partial(QPointF))
_qrect = lru_cache(maxsize=256)(partial(QRectF))


@lru_cache(maxsize=256)
def _pen(colour: str, width: float, dashed: bool = False) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(
        QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin
    )
    if dashed:
        pen.setDashPattern([2 + 10 / width, 0.3 + 3 / width])  # in widths, so thick dashes do not look blocky
    return pen


@lru_cache(maxsize=256)
def brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


def _prepare(painter: QPainter, fill: str, stroke: str, width: float) -> None:
    painter.setPen(_pen(stroke, width))
    painter.setBrush(brush(fill))


def release() -> None:
    """Drop the Qt objects held here and by the fonts, before the application ends."""
    fonts.release()
    _box_stamp.cache_clear()
    _pixel_ratio.cache_clear()
