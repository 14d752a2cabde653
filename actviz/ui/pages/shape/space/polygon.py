"""A wall, a pane or a border across a whole plot."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from actviz.ui.kit.batches import draw_lines
from actviz.ui.kit.shapes import Path, qcolour


class LargePolygon(Path, frozen=True):
    """Without a fill it is one straight line.

    Qt smooths single lines many times as fast as a polygon, and the outline hides the steps of the fill.
    """

    def show(self, painter: QPainter) -> None:
        if self.fill:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(self.fill))
            painter.drawPolygon([QPointF(*point) for point in self.points])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        corners = np.array(self.points if self.fill else (min(self.points), max(self.points)))
        sides = np.hstack([corners, np.roll(corners, 1, axis=0)])
        painter.setPen(QPen(QColor(self.stroke), self.width, c=Qt.PenCapStyle.FlatCap))
        draw_lines(painter, sides if self.fill else sides[:1])
