"""The mapping from data to pixels, the ticks and grid, and curves."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from actviz.core.activation import Activation
from actviz.core.arrays import Array, BoolArray
from actviz.state import numbers, plotting
from actviz.ui.kit.shapes import Path, Point, Rect, Shape
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look

Span = tuple[float, float]


class Frame(NamedTuple):
    """The data area of a plot. On a log axis, `y` and all y values are powers of ten."""

    rect: Rect
    x: Span
    y: Span

    def px(self, x: float) -> float:
        return self.rect.x + (x - self.x[0]) * self.rect.w / (self.x[1] - self.x[0])

    def py(self, y: float) -> float:
        return self.rect.y + (self.y[1] - y) * self.rect.h / (self.y[1] - self.y[0])

    def pys(self, ys: Array) -> Array:
        return self.rect.y + (self.y[1] - ys) * (self.rect.h / (self.y[1] - self.y[0]))

    def point(self, x: float, y: float) -> Point:
        """In pixels, held at the edge if it lies beyond."""
        if not self.contains(x, y):
            x, y = max(self.x[0], min(self.x[1], x)), max(self.y[0], min(self.y[1], y))
        return self.px(x), self.py(y)

    def contains(self, x: float, y: float) -> bool:
        return self.x[0] <= x <= self.x[1] and self.y[0] <= y <= self.y[1]

    def data(self, px: float, py: float) -> Point:
        across, down = (px - self.rect.x) / self.rect.w, (py - self.rect.y) / self.rect.h
        return self.x[0] + across * (self.x[1] - self.x[0]), self.y[1] - down * (self.y[1] - self.y[0])


class Curve(Shape, frozen=True):
    """One unbroken line in data coordinates. A Plot hands it to pyqtgraph; an export paints it."""

    frame: Frame
    data: bytes
    colour: str
    width: float

    @property
    def xy(self) -> Array:
        return np.frombuffer(self.data).reshape(2, -1)

    def _path(self) -> Path:
        points = tuple((self.frame.px(x), self.frame.py(y)) for x, y in self.xy.T.tolist())
        return Path(points, "", self.colour, self.width)

    def bounds(self) -> Rect:
        xs, ys = self.xy.tolist()
        (left, top), (right, bottom) = self.frame.point(min(xs), max(ys)), self.frame.point(max(xs), min(ys))
        (x, y, w, h), reach = self.frame.rect, self.width / 2 + 1
        left, top = max(x, left - reach), max(y, top - reach)
        return Rect(left, top, min(x + w, right + reach) - left, min(y + h, bottom + reach) - top)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(QRectF(*self.frame.rect))
        self._path().paint(painter)
        painter.restore()


def curve(sheet: Sheet, frame: Frame, x: ArrayLike, y: ArrayLike, tone: str, width: float = 0.2) -> None:
    """Draw y against x, with a gap wherever y is not finite."""
    xy, (low, high) = np.array([x, y], dtype=np.float64), frame.y
    xy[1] = np.where(
        np.isfinite(xy[1]), xy[1].clip(low - 20 * (high - low), high + 20 * (high - low)), np.nan
    )
    xy, colour = xy[:, needed_points(xy[0], xy[1], frame.rect.h / (high - low))], sheet.look.colour(tone)
    for before, after in pairwise([-1, *np.isnan(xy[1]).nonzero()[0].tolist(), xy.shape[1]]):
        if after - before > 2:
            points = xy[:, before + 1 : after].tobytes()
            sheet.shapes.append(Curve(frame, points, colour, sheet.look.stroke(width)))


@lru_cache(maxsize=32)
def activation_curve(
    look: Look, frame: Frame, f: Activation, tone: str = "accent", width: float = 0.2, slope: bool = False
) -> list[Shape]:
    """The curve of f, or with `slope` of f′."""
    curve(sheet := Sheet(look), frame, *plotting.curve_points(f, frame.x, slope), tone, width)
    return sheet.shapes


def needed_points(x: Array, y: Array, pixels_per_unit: float) -> BoolArray:
    """False where the line is straight: a chord strays by (its length)² × curvature / 8.

    `y` is one curve, or a curve in each row.
    """
    dx, keep = x[1:] - x[:-1], np.ones(y.shape, dtype=np.bool_)
    if len(dx) < 8 or not dx.min() > 0:
        return keep
    slope = (y[..., 1:] - y[..., :-1]) / dx
    turn = np.abs(slope[..., 1:] - slope[..., :-1]) * (pixels_per_unit / 0.8)
    count = np.fmin(np.sqrt(turn * np.maximum(dx[1:], dx[:-1])), 2)  # fmin keeps the points beside a gap
    count = count.cumsum(axis=-1).astype(np.int64)
    keep[..., 2:-1] = count[..., 1:] != count[..., :-1]
    keep[..., 1] = count[..., 0] > 0
    # Even a slight corner counts, because the straight stretch beside it may be long.
    keep[..., 3:-3] |= turn[..., 2:-2] > 4 * np.minimum(turn[..., :-4], turn[..., 4:]) + 1 / (x[-1] - x[0])
    return keep


def round_up(value: float, factors: tuple[float, ...] = (1, 2, 5)) -> float:
    """To one of `factors` times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(decade * factor for factor in (*factors, 10, 20) if decade * factor >= value)


def ticks(span: Span, pixels: float, apart: float, whole: bool = False) -> list[float]:
    """Round values at least `apart` pixels from each other."""
    min_step = max((span[1] - span[0]) * apart / max(pixels, 1), 1 if whole else 1e-300)
    step = round_up(min_step)
    if span[0] <= 0 <= span[1] and (reach := max(-span[0], span[1])) < step:  # 0 alone would give no scale
        decade = 10.0 ** math.floor(math.log10(reach))
        step = max(decade * max(1, math.floor(reach / decade)), 1 if whole else 0)
    return [k * step for k in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


@lru_cache(maxsize=32)
def grid(
    look: Look, size: Rect, frame: Frame, log: bool, whole_x: bool
) -> tuple[tuple[Shape, ...], tuple[Shape, ...]]:
    """The grid lines with the axes over them, and the tick labels that fit inside `size`."""
    lines, axes, labels = Sheet(look), Sheet(look), Sheet(look)
    rect, x_span, y_span = frame
    em, last = look.em, -math.inf
    for x in ticks(x_span, rect.w, min(3.6 * em, rect.w / 4.1), whole_x):
        layer, tone = (lines, "grid") if x else (axes, "axis")
        layer.rule((frame.px(x), rect.y), (frame.px(x), rect.bottom), tone)
        text = numbers.trimmed(x, 6)
        width = labels.measure(text)
        left = min(frame.px(x) - width / 2, size.w - width)
        if left > max(last, 0):
            labels.text(left, rect.bottom + 0.95 * em, text, "muted")
            last = left + width + 0.4 * em
    ys = ticks(y_span, rect.h, max(2 * em, rect.h / 6.5) if rect.h > 7 * em else 1.3 * em, log)
    for y in ys:
        layer, tone = (lines, "grid") if y or log else (axes, "axis")
        layer.rule((rect.x, frame.py(y)), (rect.right, frame.py(y)), tone)
    _draw_y_labels(labels, frame, ys, log)
    return (*lines.shapes, *axes.shapes), tuple(labels.shapes)


def _draw_y_labels(sheet: Sheet, frame: Frame, ys: list[float], log: bool) -> None:
    """Numbers too long for the margin share a power of ten, which stands at its top."""
    room, top = frame.rect.x - 0.3 * sheet.em, frame.rect.y + 0.2 * sheet.em

    def fits(text: str) -> bool:
        return sheet.measure(text, 0.8) <= room

    labels = {frame.py(y): numbers.power_of_ten(round(y)) if log else numbers.trimmed(y, 6) for y in ys}
    if not (log or all(map(fits, labels.values()))) and any(ys):
        exponent = math.floor(math.log10(max(map(abs, ys))))
        if abs(exponent) > 1 and fits(factor := "×" + numbers.power_of_ten(exponent)):
            below = (y for y in ys if frame.py(y) > top + 1.2 * sheet.em)
            labels = {top: factor} | {frame.py(y): numbers.trimmed(y / 10.0**exponent, 6) for y in below}
    for y, text in labels.items():
        if fits(text):
            sheet.figure(room, y, text, room, "muted", align="right")
