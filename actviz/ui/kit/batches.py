"""Painting thousands of things in one call. Making a Qt object for each takes longer than painting it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap
from shiboken6 import wrapInstance

from actviz.core.arrays import Array


def draw_lines(painter: QPainter, ends: Array) -> None:
    """Each row is x₁, y₁, x₂, y₂."""
    if len(lines := np.ascontiguousarray(ends, np.float64)):
        painter.drawLines(_first_of(lines, QLineF), len(lines))


def draw_copies(painter: QPainter, pixmap: QPixmap, centres: Array) -> None:
    # Qt's fragment is a centre, a rectangle of the source, two scales, a rotation and an opacity.
    fragments, scale = np.empty((len(centres), 10)), 1 / pixmap.devicePixelRatio()
    fragments[:, :2] = centres
    fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), scale, scale, 0, 1
    painter.drawPixmapFragments(_first_of(fragments, QPainter.PixmapFragment), len(fragments), pixmap)


def _first_of(rows: Array, kind: type) -> Any:
    """The rows as a C++ array of `kind`, as pyqtgraph passes them. The caller keeps them alive."""
    return wrapInstance(rows.ctypes.data, kind)
