"""Painting in one call gives the pixels of painting one by one."""

import numpy as np
import pytest
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from actviz.ui.kit.batches import draw_copies, draw_lines


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_batch_looks_like_single_calls(qapp, ratio):
    ends = np.random.default_rng(0).integers(100, size=(4, 30)).astype(float).T
    stamp = QPixmap(6 * ratio, 6 * ratio)
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(Qt.GlobalColor.red)
    together, singly = images = [
        QImage(100 * ratio, 100 * ratio, QImage.Format.Format_RGB32) for _each in "ab"
    ]
    for image in images:
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.white)
    with QPainter(together) as painter:
        draw_lines(painter, ends)
        draw_lines(painter, ends[:0])
        draw_copies(painter, stamp, ends[:, :2])
    with QPainter(singly) as painter:
        painter.drawLines([QLineF(*row) for row in ends])
        for x, y in ends[:, :2]:
            painter.drawPixmap(QPointF(x - 3, y - 3), stamp)
    assert together == singly
