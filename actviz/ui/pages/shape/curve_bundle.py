"""Very many thin lines as one shape, which is much quicker than a curve for each."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from actviz.core.arrays import Array
from actviz.ui.kit.axes import Frame, needed_points
from actviz.ui.kit.batches import draw_lines
from actviz.ui.kit.shapes import RectShape


class CurveBundle(RectShape, frozen=True):
    """Cut off at `rect`. `data` has every x and then every y, in pixels, with a NaN between two lines."""

    data: bytes
    colour: str
    width: float = 0
    """0 is a hairline."""

    def paint(self, painter: QPainter) -> None:
        self._stroke(painter, self.width or 1, segmented=False)

    def show(self, painter: QPainter) -> None:
        """Qt has quick ways for a width of 0, which is one pixel of the device, and for single segments."""
        self._stroke(painter, self.width, segmented=self.width > 0)

    def _stroke(self, painter: QPainter, width: float, segmented: bool) -> None:
        xy = np.frombuffer(self.data).reshape(2, -1)
        painter.save()
        painter.setClipRect(QRectF(*self.rect), Qt.ClipOperation.IntersectClip)
        painter.setPen(QPen(QColor(self.colour), width))
        if segmented:
            ends = np.vstack([xy[:, :-1], xy[:, 1:]]).T
            draw_lines(painter, ends[np.isfinite(ends).all(axis=1)])
        else:
            painter.strokePath(pg.arrayToQPath(*xy, connect="finite"), painter.pen())
        painter.restore()


def curve_bundle(frame: Frame, x: Array, ys: Array, colour: str) -> CurveBundle:
    """A curve for each row of `ys`, against a rising x. Points within a straight stretch are left out."""
    rect, (left, right) = frame.rect, frame.x
    across = rect.x + (x - left) * (rect.w / (right - left))
    with np.errstate(all="ignore"):
        down = frame.pys(ys).clip(-20 * rect.h, 20 * rect.h)
    keep = np.ones((len(ys), len(x) + 1), np.bool_)
    keep[:, :-1] = needed_points(x, down, 1)
    xy = np.full((2, *keep.shape), np.nan)
    xy[0, :, :-1], xy[1, :, :-1] = across, down
    return CurveBundle(rect, xy[:, keep].tobytes(), colour)
