"""The pyqtgraph item that draws a plot's curves of one style."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from actviz.core.arrays import Array
from actviz.ui.kit.axes import Curve, Span
from actviz.ui.kit.theme import Look

_GAP = np.full((2, 1), np.nan)
_JAGGED, _DENSE = 12, 30  # limits of `_travel`. A dense line is all but vertical, and needs no smoothing


class CurveItem(pg.PlotCurveItem):  # type: ignore[misc]
    """It is in no scene. The Plot knows what to repaint, and calls `paint` itself."""

    def __init__(self) -> None:
        self.pieces: tuple[Curve, ...] = ()
        self._pen_for: object = None
        super().__init__(skipFiniteCheck=True)

    def show_pieces(self, pieces: tuple[Curve, ...], look: Look, pixel_ratio: float) -> None:
        self.pieces, first, several = pieces, pieces[0], len(pieces) > 1
        xy = np.hstack([part for piece in pieces for part in (_GAP, piece.xy)][1:]) if several else first.xy
        self.clear()
        self.xData, self.yData = xy  # `setData` would spend longer on checks and signals than painting takes
        travel = _travel(self.yData, first.frame.y)
        self.opts |= {"connect": "finite" if several else "all", "antialias": travel < _DENSE}
        segmented = first.width <= look.stroke(0.13) or travel > _JAGGED
        width = first.width * pixel_ratio  # a cosmetic pen's is in device pixels
        if self._pen_for != (pen_for := (first.colour, width, segmented)):
            self._pen_for = pen_for
            self._set_pen(*pen_for)

    def _set_pen(self, colour: str, width: float, segmented: bool) -> None:
        """Separate segments are much quicker than a path, and on a thin or jagged line no joint shows."""
        pen = pg.mkPen(colour, width=width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if segmented else Qt.PenCapStyle.RoundCap)
        self.setSegmentedLineMode("on" if segmented else "off")
        self.setPen(pen)


def _travel(y: Array, span: Span) -> float:
    """How many times a line climbs or falls the plot's height. A line of few points is not measured."""
    return float(np.nansum(np.abs(np.diff(y.clip(*span)))) / (span[1] - span[0])) if len(y) > 100 else 0
