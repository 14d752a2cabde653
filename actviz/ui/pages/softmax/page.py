"""The Softmax page: the flow, and under it the arithmetic and one detail."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from actviz.i18n import N_
from actviz.state.schema.softmax import Detail
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import GUTTER, Card, Page, Row
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.controls import DETAILS, flow_bar, sliders
from actviz.ui.pages.softmax.details import detail_card
from actviz.ui.pages.softmax.flow import Flow
from actviz.ui.pages.softmax.view import figures_in
from actviz.ui.pages.softmax.working import Working


def _detail(store: Store, detail: Detail) -> Deferred:
    return Deferred(store, partial(detail_card, detail=detail), lambda: store.scene.softmax.detail == detail)


class SoftmaxPage(Page):
    def __init__(self, store: Store) -> None:
        flow = Card(
            store, N_("Softmax"), flow_bar(store).editor_only(), (Flow(store), 1), sliders(store), gap=0.7
        )
        working = Card(store, N_("Arithmetic"), Working(store))
        details = ((_detail(store, detail), 1) for detail in DETAILS)
        self._lower = Row(store, (working, 1), *details, gap=GUTTER)
        super().__init__(store, (flow, 1), (self._lower, 1000))
        working.when(lambda: store.scene.softmax.detail != "bag")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sync()

    def sync(self) -> None:
        """The lower cards take what they need, as far as the rows of the flow can spare it."""
        look, figures = self.store.look, figures_in(self.store)
        tall = self.height() / look.em
        share = 0.37 if figures.state.detail == "bag" else 0.42  # the bag has no arithmetic beside it
        wanted = share * tall if figures.state.detail else 10.6 + 2 * (len(figures.classes) == 2)
        flow = (14.5 if look.editing else 10.5) + 1.65 * len(figures.classes)
        self._lower.setMaximumHeight(look.px(max(7, min(wanted, tall - flow))))
