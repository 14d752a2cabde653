"""A finished map under other axes, which stands in while the new one is worked out."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from actviz.ui.kit.axes import Frame
from actviz.ui.kit.shapes import Rect, Shape


class Zoomed(Shape, frozen=True):
    shape: Shape
    drawn_in: Frame
    frame: Frame

    def bounds(self) -> Rect:
        return self.frame.rect

    def paint(self, painter: QPainter) -> None:
        self._stretch(painter, self.shape.paint)

    def show(self, painter: QPainter) -> None:
        self._stretch(painter, self.shape.show)

    def _stretch(self, painter: QPainter, draw: Callable[[QPainter], None]) -> None:
        (rect, x, y), frame = self.drawn_in, self.frame
        left, top = frame.px(x[0]), frame.py(y[1])
        painter.save()
        painter.setClipRect(QRectF(*frame.rect), Qt.ClipOperation.IntersectClip)
        painter.translate(left, top)
        painter.scale((frame.px(x[1]) - left) / rect.w, (frame.py(y[0]) - top) / rect.h)
        painter.translate(-rect.x, -rect.y)
        draw(painter)
        painter.restore()
