"""The network of an exercise. Nothing can be edited or revealed: a click picks the value to find."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from actviz.i18n import N_
from actviz.state.practice.exercise import Blank
from actviz.state.terms import Term
from actviz.ui.kit.sheet import Place, Sheet, Spot
from actviz.ui.kit.store import Store
from actviz.ui.network.drawing import draw_network, edges_of, network_spot
from actviz.ui.pages.practice.panels import AttemptCanvas


class ExerciseDiagram(AttemptCanvas):
    def __init__(self, store: Store, pick: Callable[[Blank], None]) -> None:
        super().__init__(store, N_("Network diagram"))
        self._pick = pick
        self._drawn = Sheet(store.look)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def depends(self) -> object:
        return self.attempt.scene

    def _new_sheet(self) -> Sheet:
        """With the exercise's decimals, and without the arrows of the layers' menus."""
        look = self.store.look
        look = replace(look, bare=True, notation=self.attempt.exercise.with_digits(look.notation))
        return Sheet(look, self.width(), self.height())

    def draw(self, sheet: Sheet) -> None:
        self._drawn = drawn = self._drawn.follow_with(self._new_sheet().look, self.width(), self.height())
        draw_network(drawn, self.attempt.scene)
        sheet.shapes, sheet.spots, sheet.terms = drawn.shapes, drawn.spots, drawn.terms

    def spot_at(self, x: float, y: float) -> Spot | None:
        return network_spot(self._new_sheet(), self.attempt.scene, super().spot_at(x, y), x, y)

    def places_of(self, term: Term) -> list[Place]:
        return [*edges_of(self._new_sheet(), self.attempt.scene, term), *super().places_of(term)]

    def _blank_under(self, event: QMouseEvent) -> Blank | None:
        spot, attempt = self.spot_under(event), self.attempt
        return spot and next(
            (b for b in (*attempt.open, *attempt.exercise.blanks) if b.key == spot.mask), None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if blank := self._blank_under(event):
            self._pick(blank)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if self._blank_under(event) else shape.ArrowCursor)
