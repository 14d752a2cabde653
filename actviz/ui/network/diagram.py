"""The network diagram, on which every weight, bias and input can be edited."""

from collections.abc import Hashable

from actviz.i18n import N_
from actviz.state.network import edits
from actviz.state.network.arithmetic.prediction import target_units
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import one_hot
from actviz.state.terms import Term
from actviz.state.training import samples
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.sheet import Place, Sheet, Spot
from actviz.ui.kit.store import Store
from actviz.ui.network.drawing import draw_network, edges_of, network_spot
from actviz.ui.network.headings import Heading
from actviz.ui.network.layer_menu import fill_layer_menu
from actviz.ui.network.network_canvas import NetworkCanvas


class Diagram(NetworkCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Network diagram"))

    def draw(self, sheet: Sheet) -> None:
        scene = self.store.scene
        draw_network(sheet, scene, samples.answer(self.store.work) if target_units(scene) else None)

    def spot_at(self, x: float, y: float) -> Spot | None:
        return network_spot(self._new_sheet(), self.store.scene, super().spot_at(x, y), x, y)

    def places_of(self, term: Term) -> list[Place]:
        return [*edges_of(self._new_sheet(), self.store.scene, term), *super().places_of(term)]

    def _new_sheet(self) -> Sheet:
        return Sheet(self.store.look, self.width(), self.height())

    def keys(self) -> list[Hashable]:
        scene = self.store.scene
        last, targets = len(scene.model.layers) - 1, range(len(scene.model.target) * scene.explore.shows_loss)
        order: list[Hashable] = [
            *edits.editable_cells(scene.model, self.current()),
            *(Cell("target", last, k) for k in targets),
        ]
        if (current := self.current()).kind == "unit":
            order.insert(order.index(Cell("weight", current.layer, current.unit)), current)
        return order

    def activate(self, key: Hashable) -> None:
        if isinstance(key, Heading):
            self.open_under(key, lambda menu: self.fill_menu(menu, key))
        elif isinstance(key, Cell) and key.kind == "target":
            self.store.amend("model", target=one_hot(key.unit, len(self.store.scene.model.target)))
        else:
            super().activate(key)

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        if isinstance(key, Heading):
            fill_layer_menu(menu, self.store, key.column)
        elif isinstance(key, Cell):
            fill_layer_menu(menu, self.store, 0 if key.kind == "input" else key.layer + 1)
