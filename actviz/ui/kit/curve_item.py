"""The pyqtgraph item that draws a plot's curves of one style."""

from operator import attrgetter

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from actviz.core.arrays import Array
from actviz.ui.kit.axes import Curve, Span
from actviz.ui.kit.theme import Look

style = attrgetter("colour", "width")
_GAP = np.full((2, 1), np.nan)
_JAGGED, _DENSE = 12, 30  # limits of `_travel`. A dense line is all but vertical, and needs no smoothing


class CurveItem(pg.PlotCurveItem):  # type: ignore[misc]
    """Claims the whole view, which spares pyqtgraph measuring it: the Plot knows what to repaint."""

    def __init__(self) -> None:
        self._extent = QRectF()
        self.pieces: tuple[Curve, ...] = ()
        self._pen_for: object = None
        super().__init__(skipFiniteCheck=True)

    def boundingRect(self) -> QRectF:
        return self._extent

    def informViewBoundsChanged(self) -> None:
        """The view never fits itself to its curves."""

    def show_pieces(self, pieces: tuple[Curve, ...], look: Look) -> None:
        before, self.pieces = self.pieces, pieces
        if bool(pieces) != bool(before):
            self.setVisible(bool(pieces))
        if not pieces or pieces == before:
            return
        if not before or before[0].frame != pieces[0].frame:
            (left, right), (low, high) = pieces[0].frame.x, pieces[0].frame.y
            self.prepareGeometryChange()
            self._extent = QRectF(left, low, right - left, high - low)
        xy = np.concatenate([part for piece in pieces for part in (_GAP, piece.xy)][1:], axis=1)
        travel = _travel(xy[1], pieces[0].frame.y)
        segmented = pieces[0].width <= look.stroke(0.13) or travel > _JAGGED
        if self._pen_for != (pen_for := (*style(pieces[0]), segmented)):
            self._pen_for = pen_for
            self._set_pen(*pen_for)
        self.setData(*xy, connect="finite" if len(pieces) > 1 else "all", antialias=travel < _DENSE)

    def _set_pen(self, colour: str, width: float, segmented: bool) -> None:
        """Separate segments are much quicker than a path, and on a thin or jagged line no joint shows."""
        width *= self.getViewWidget().devicePixelRatioF()  # a cosmetic pen's is in device pixels
        pen = pg.mkPen(colour, width=width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if segmented else Qt.PenCapStyle.RoundCap)
        self.setSegmentedLineMode("on" if segmented else "off")
        self.setPen(pen)


def _travel(y: Array, span: Span) -> float:
    """How many times a line climbs or falls the plot's height. A line of few points is not measured."""
    return float(np.nansum(np.abs(np.diff(y.clip(*span)))) / (span[1] - span[0])) if len(y) > 100 else 0
