"""The menu of the hidden layers' activation."""

from collections.abc import Callable

from msgspec.structs import replace

from actviz.i18n import N_
from actviz.state.network.edits import with_activation
from actviz.state.schema.base import Function
from actviz.state.schema.scene import Scene
from actviz.ui.kit.controls import MenuButton
from actviz.ui.kit.store import Store
from actviz.ui.network.function_menu import list_functions
from actviz.ui.training.entrants import entrant_name


def function_button(store: Store, edit: Callable[[Scene], object]) -> MenuButton:
    def choose(function: Function) -> None:
        scene = replace(store.scene, model=with_activation(store.scene.model, function))
        edit(scene.amend("explore", axes=None))

    return MenuButton(
        store,
        lambda: entrant_name(store.scene.model.network),
        lambda menu: list_functions(store, menu, store.scene.model.layers[0].function, choose),
        tip=N_("Activation"),
    ).when(lambda: len(store.scene.model.layers) > 1)
