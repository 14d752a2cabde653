"""The Explore page: the function panel, the network, and the arithmetic or matrices under it."""

from actviz.i18n import N_
from actviz.state.network import stepper
from actviz.state.schema.model import is_wide
from actviz.ui.kit.layout import GUTTER, Card, Column, Page, Row
from actviz.ui.kit.store import Store
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.colour_key import ColourKey
from actviz.ui.pages.explore.function_panel import FunctionPanel
from actviz.ui.pages.explore.matrices import Matrices
from actviz.ui.pages.explore.network_bars import network_bar, pass_bar


def _is_busy(store: Store) -> bool:
    """The loss, the backward pass and the matrices need all the height that there is."""
    return store.scene.explore.shows_loss or store.scene.explore.matrices


class ExplorePage(Page):
    def __init__(self, store: Store) -> None:
        network = Card(
            store,
            N_("Network"),
            network_bar(store).editor_only(),
            pass_bar(store, self.advance),
            (Diagram(store), 1),
            ColourKey(store).editor_only().when(lambda: not _is_busy(store)),
        )
        self._working = Card(
            store,
            N_("Arithmetic"),
            Arithmetic(store).when(lambda: not store.scene.explore.matrices),
            Matrices(store).when(lambda: store.scene.explore.matrices),
        )
        network.companion = self._working
        right = Column(store, (network, 1), self._working, gap=GUTTER)
        self._panels = Row(store, (FunctionPanel(store), 355), (right, 645), gap=GUTTER)
        super().__init__(store, self._panels)

    def restyle(self) -> None:
        super().restyle()
        self._panels.box.setStretch(0, 300 if self.store.look.presenting else 355)

    def sync(self) -> None:
        """The lower card grows with the widest layer, never with the selection or the numbers."""
        scene, look = self.store.scene, self.store.look
        widest, tall = max(scene.model.sizes), self.store.size.height() / look.em
        broad = scene.filling_card("explore") == "network" and self.store.size.width() > look.px(70)
        if scene.explore.matrices:
            height = min(4.4 + 1.85 * widest, 0.42 * tall)
        elif is_wide(widest):  # its sums are cut short
            height = 9.2 if look.presenting else 11
        elif widest <= 2:  # the diagram needs little room
            height = max(9.2, min(17.5, tall - (31 if scene.caption else 28) - 3 * (not look.presenting)))
        elif scene.explore.backward and broad and widest <= 4:
            height = 9.2  # the lines stand in two columns, and the diagram's taller boxes need the room
        elif look.presenting:
            diagram = (26.8 if scene.explore.backward else 23.5) + (5 if scene.caption else 0)
            height = max(9.2, min(12.4, tall - diagram))
        else:
            height = min(12 + 0.3 * max(0, widest - 6), 0.23 * tall + 0.2 * max(0, widest - 6), 16)
        self._working.setFixedHeight(look.px(height))

    def advance(self, direction: int) -> bool:
        scene = stepper.move(self.store.scene, direction)
        if scene:
            self.store.view(scene)
        return scene is not None

    def finish(self) -> None:
        scene = self.store.scene
        if scene.explore.step is not None:
            self.store.view(stepper.go_to(scene, len(stepper.stages(scene)) - 1))
