"""The pyqtgraph item that draws a plot's curves of one style."""

from operator import attrgetter

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from actviz.ui.kit.axes import Curve
from actviz.ui.kit.theme import Look

style = attrgetter("colour", "width", "dashed")
_GAP = np.full((2, 1), np.nan)


class CurveItem(pg.PlotCurveItem):  # type: ignore[misc]
    """Claims the whole view, which spares pyqtgraph measuring it: the Plot knows what to repaint."""

    def __init__(self) -> None:
        self._extent = QRectF()
        self._pieces: tuple[Curve, ...] = ()
        super().__init__(skipFiniteCheck=True)

    def boundingRect(self) -> QRectF:
        return self._extent

    def informViewBoundsChanged(self) -> None:
        """The view never fits itself to its curves."""

    def show_pieces(self, pieces: tuple[Curve, ...], look: Look) -> None:
        before, self._pieces = self._pieces, pieces
        if bool(pieces) != bool(before):
            self.setVisible(bool(pieces))
        if not pieces or pieces == before:
            return
        if not before or before[0].frame != pieces[0].frame:
            (left, right), (low, high) = pieces[0].frame.x, pieces[0].frame.y
            self.prepareGeometryChange()
            self._extent = QRectF(left, low, right - left, high - low)
        if not before or style(before[0]) != style(pieces[0]):
            self._take_pen(pieces[0], thin=pieces[0].width <= look.stroke(0.13))
        parts = [part for piece in pieces for part in (_GAP, piece.xy)][1:]
        self.setData(*np.concatenate(parts, axis=1), connect="finite" if len(pieces) > 1 else "all")

    def _take_pen(self, curve: Curve, thin: bool) -> None:
        """A `thin` curve is drawn as loose segments, which is much quicker, and its joints do not show."""
        width = curve.width * self.getViewWidget().devicePixelRatioF()  # a cosmetic pen's is in device pixels
        dashes = Qt.PenStyle.DashLine if curve.dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(curve.colour, width=width, style=dashes)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if curve.dashed or thin else Qt.PenCapStyle.RoundCap)
        self.setSegmentedLineMode("on" if thin and not curve.dashed else "off")
        self.setPen(pen)
