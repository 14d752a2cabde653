"""What the view's four plots share: a heading, the x axis, and a colour for each unit."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from actviz.state.notation import math as symbol
from actviz.state.pages.shape.curve import NetworkCurves, Unit, curves_of, followed_unit
from actviz.state.pages.shape.curve_edits import with_followed
from actviz.state.terms import Term
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet, Spot
from actviz.ui.kit.theme import series_tone

MAX_COLOURED = 7
"""A layer of more units has them grey, but for the selected one."""
_SERIES = (0, 2, 4, 5, 6, 7, 3)  # without the sum's colour, and last the one that is like the selection's


def unit_tone(index: int, count: int) -> str:
    """For a unit of a layer of `count`."""
    return series_tone(_SERIES[index if count <= MAX_COLOURED else 1])


class CurvePlot(Plot):
    margins = (2.0, 2.1, 1.3, 1.7)

    @property
    def curves(self) -> NetworkCurves:
        return curves_of(self.store.scene.model.network)

    def depends(self) -> object:
        return self.store.scene.model.layers, followed_unit(self.store.scene), self.store.scene.train.curve

    def draw(self, sheet: Sheet) -> None:
        super().draw(sheet)
        sheet.runs(sheet.rect.right - 0.2 * sheet.em, self.frame.rect.bottom, (symbol("x"),), 1.3, "right")

    def follow(self, unit: Unit | None) -> None:
        self.store.view(with_followed(self.store.scene, unit))

    def draw_knob(self, sheet: Sheet, key: str, at: Point, tone: str, term: Term) -> None:
        """A dot that can be dragged up and down."""
        sheet.disc(*at, 0.42 * sheet.em, "card", tone, 0.16)
        sheet.spot(key, Rect.around(*at, 1.8 * sheet.em, 1.8 * sheet.em))
        sheet.term(term, Rect.around(*at, sheet.em, sheet.em))

    def spot_under(self, event: QMouseEvent) -> Spot | None:
        """The nearest, because joints may crowd."""
        x, y = event.position().x(), event.position().y()
        hit = (spot for spot in reversed(self.spots) if spot.rect.contains(x, y))
        return min(hit, key=lambda spot: math.dist((x, y), (spot.rect.cx, spot.rect.cy)), default=None)

    def idle_cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            over = self.spot_under(event)
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if over else self.idle_cursor())
        super().mouseMoveEvent(event)
