"""The controls that choose the details shown, the network and the rivals."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from actviz.core.initialisation import INITIALISATIONS
from actviz.i18n import N_, _
from actviz.state.network import focus
from actviz.state.schema.model import MAX_HIDDEN_LAYERS
from actviz.state.schema.scene import Scene
from actviz.state.schema.train import MAX_RIVALS, Rival
from actviz.state.training.data import data_of
from actviz.state.training.edits import own_setting, with_new_weights, with_own_setting, with_rivals
from actviz.state.training.health import is_fitted
from actviz.state.training.rivals import RaceKind, race_kind, spare_rivals
from actviz.state.training.run import epoch_of
from actviz.ui.kit.controls import Button, MenuButton
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Bar
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.overflow import Overflow
from actviz.ui.kit.store import Store
from actviz.ui.network.layer_menu import fill_layer_menu
from actviz.ui.network.names import column_name
from actviz.ui.pages.train.data_bar import data_button
from actviz.ui.training.entrants import entrant_names, list_races, list_settings, race_title


def details_menu(store: Store) -> Overflow:
    def has_classes() -> bool:
        return bool(data_of(store.work).classes)

    def switch(text: str, name: str, tip: str, applies: Callable[[], bool]) -> Button:
        field = Field(store, "train", name)
        return Button(
            store,
            text,
            lambda: store.amend_view("train", **{name: not field.get()}),
            checked=lambda: field.get() and applies(),
            enabled=applies,
            tip=tip,
        )

    def is_single() -> bool:
        return not store.scene.train.rivals

    return Overflow(
        store,
        N_("Details"),
        switch(N_("Accuracy"), "accuracy", N_("Chart it in place of the loss"), has_classes),
        switch(
            N_("Confusion"),
            "confusion",
            N_("Which classes are taken for which"),
            lambda: is_single() and has_classes() and has_hidden(store),
        ),
        Button(
            store,
            N_("Moved"),
            lambda: store.edit(store.scene.with_extra_toggled("moved")),
            checked=lambda: is_single() and "moved" in store.scene.extras,
            enabled=is_single,
            tip=N_("How far the weights moved"),
        ),
    )


# The network


def has_hidden(store: Store) -> bool:
    return len(store.scene.model.layers) > 1


def network_bar(store: Store) -> Bar:
    def hidden() -> int:
        return len(store.scene.model.layers) - 1

    def add_layer() -> None:
        store.edit(focus.add_layer(store.scene, hidden()))

    def remove_layer() -> None:
        store.edit(focus.remove_layer(store.scene, hidden() - 1))

    return Bar(
        store,
        _entrant_button(store, 0).when(hidden),
        Button(
            store, N_("Add a layer"), add_layer, enabled=lambda: hidden() < MAX_HIDDEN_LAYERS, icon="plus"
        ),
        Button(store, N_("Remove a layer"), remove_layer, enabled=hidden, icon="minus"),
        None,
        _new_weights(store),
    )


def _new_weights(store: Store) -> Button:
    def tip() -> str:
        return _("Draw new first weights: {scheme}").format(
            scheme=_(INITIALISATIONS[store.scene.train.initialisation])
        )

    return Button(store, N_("New weights"), lambda: store.edit(with_new_weights(store.scene)), tip=tip)


def _entrant_button(store: Store, entrant: int) -> MenuButton:
    """The setting that the race varies: of the model, or of a rival. Without a race, the activation."""

    def title() -> str:
        return entrant_names(store.scene)[min(entrant, len(store.scene.train.rivals))]

    def choose(setting: Rival) -> None:
        scene, rivals = store.scene, list(store.scene.train.rivals)
        if entrant:
            rivals[entrant - 1 : entrant] = [setting]
        else:
            scene = with_own_setting(scene, setting)
        _race(store, rivals, scene) if rivals else store.edit(scene)

    def fill(menu: Menu) -> None:
        rivals = store.scene.train.rivals
        list_settings(store, menu, (_own_setting(store.scene), *rivals)[entrant], choose)
        if entrant:
            menu.addSeparator()
            menu.add(
                _("Leave the race"),
                lambda: _race(store, [*rivals[: entrant - 1], *rivals[entrant:]], store.scene),
            )

    def tip() -> str:
        return _("What this network races with") if store.scene.train.rivals else _("Activation")

    return MenuButton(store, title, fill, tip=tip)


def _own_setting(scene: Scene) -> Rival:
    return own_setting(scene, race_kind(scene.train.rivals) or "activation")


# The race


def is_racing(store: Store, entrant: int) -> bool:
    return entrant <= len(store.scene.train.rivals)


def _race(store: Store, rivals: list[Rival], scene: Scene) -> None:
    race = with_rivals(scene, rivals)
    if rivals and is_fitted(replace(store.work, scene=race)):  # its weights would favour their own activation
        store.edit(with_new_weights(race))
        store.notify(_("All start from the same random weights. Undo brings back the trained ones."))
        return
    store.edit(race)
    if rivals and epoch_of(scene):
        store.notify(_("Rewound, so that all start from the same weights. Undo goes back."))


def _start_race(store: Store, kind: RaceKind) -> None:
    _race(store, spare_rivals(own_setting(store.scene, kind))[:2], store.scene)


def race_button(store: Store) -> Button:
    def toggle() -> None:
        if store.scene.train.rivals:
            _race(store, [], store.scene)
        else:
            _start_race(store, "activation" if has_hidden(store) else "rate")

    return Button(
        store,
        N_("Race"),
        toggle,
        checked=lambda: store.scene.train.rivals,
        tip=N_("Train several activations, learning rates, optimisers or initialisations side by side"),
    )


def race_bar(store: Store) -> Bar:
    def rivals() -> tuple[Rival, ...]:
        return store.scene.train.rivals

    def spare() -> list[Rival]:
        return spare_rivals(_own_setting(store.scene), rivals())[:1]

    def fill_races(menu: Menu) -> None:
        list_races(store, menu, rivals(), partial(_start_race, store))

    def fill_layers(menu: Menu) -> None:
        model = store.scene.model
        for column in range(1, len(model.layers)) or [0]:
            fill_layer_menu(menu.submenu(column_name(model, column)), store, column)

    return Bar(
        store,
        data_button(store),
        MenuButton(
            store, lambda: " → ".join(map(str, store.scene.model.sizes)), fill_layers, tip=N_("Network")
        ),
        _new_weights(store),
        None,
        MenuButton(store, lambda: race_title(rivals()), fill_races, tip=N_("What the race varies")),
        *(_entrant_button(store, k).when(partial(is_racing, store, k)) for k in range(MAX_RIVALS + 1)),
        Button(
            store,
            N_("Add to the race"),
            lambda: _race(store, [*rivals(), *spare()], store.scene),
            icon="plus",
            quiet=True,
        ).when(lambda: len(rivals()) < MAX_RIVALS and spare()),
    )
