"""The controls that choose the data, the network and the rivals."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from actviz.core.datasets import SHAPES
from actviz.core.initialisation import INITIALISATIONS
from actviz.i18n import N_, _
from actviz.lesson import edits
from actviz.lesson.base import Function
from actviz.lesson.explore import focus
from actviz.lesson.model import MAX_HIDDEN_LAYERS
from actviz.lesson.scene import Scene
from actviz.lesson.train.data import DATA_TITLES, LETTERS, data_name, data_of, misfit, table_of
from actviz.lesson.train.edits import (
    next_rival,
    spiral_solver,
    with_data,
    with_new_weights,
    with_points,
    with_rivals,
)
from actviz.lesson.train.map import plane_of
from actviz.lesson.train.run import epoch_of, networks, with_activation
from actviz.lesson.train.state import MAX_RIVALS, MAX_SIZE, PEN_CLASSES, DataName
from actviz.ui.explore.layer_menu import fill_layer_menu
from actviz.ui.explore.names import column_name
from actviz.ui.kit.controls import Button, MenuButton, add_choices
from actviz.ui.kit.fields import Field, list_functions
from actviz.ui.kit.layout import Bar, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.train.decision_map import open_explore, pen_of, placing
from actviz.ui.train.map_legend import entrant_name

# The data


def data_bar(store: Store) -> Bar:
    pens = [(k, f"+ {LETTERS[k]}") for k in range(PEN_CLASSES)]
    return Bar(
        store,
        _data_button(store),
        MenuButton(store, N_("Axes"), partial(_fill_axes, store)).when(
            lambda: len(data_of(store.work).features) > 2
        ),
        *(_pen_button(store, pen, text).when(lambda: placing(store.work)) for pen, text in pens),
        None,
        Button(
            store,
            N_("Follow on Explore"),
            partial(open_explore, store),
            icon="next",
            tip=N_("Click a point on the map, then see the network work it out"),
        ).when(lambda: pen_of(store.work) is None),
    )


def _pen_button(store: Store, pen: int, text: str) -> Button:
    return Button(
        store,
        lambda: text,
        lambda: store.amend_view("train", pen=None if store.scene.train.pen == pen else pen),
        checked=lambda: store.scene.train.pen == pen,
        tip=N_("Click or drag on the map to place points of this class. A right click removes one."),
    )


def _data_button(store: Store) -> MenuButton:
    def title() -> str:
        table = table_of(store.work)
        return _("Data: {name}").format(name=table.name if table else _(DATA_TITLES[data_name(store.scene)]))

    def choose(name: DataName) -> None:
        if (
            table_of(store.work)
            or name != data_name(store.scene)
            or misfit(store.scene.model, data_of(store.work))
        ):
            store.edit(with_data(store.work, name))
            store.notify(_("New data, so new weights. Undo brings back the old ones."))

    def fill(menu: Menu) -> None:
        current = None if table_of(store.work) else data_name(store.scene)
        for name, text in DATA_TITLES.items():
            menu.add(_(text), partial(choose, name), checked=name == current)
        if placing(store.work) and store.scene.train.points:
            menu.add(_("Remove all points"), lambda: store.edit(with_points(store.work, ())))
        menu.addSeparator()
        menu.add(
            _("Spiral, with a network that solves it"),
            lambda: store.edit(spiral_solver(store.work)),
        )
        menu.addSeparator()
        menu.add(_("Open a table…"), partial(_open_table, store, button))
        menu.add(_("Paste a table"), partial(paste_table, store, button), keys="Ctrl+V")

    button = MenuButton(store, title, fill, tip=N_("Choose other data, or open your own table"))
    return button


def _open_table(store: Store, widget: QWidget) -> None:
    from actviz.ui.train import importing

    importing.choose_table(store, widget.window())


def paste_table(store: Store, widget: QWidget) -> None:
    from actviz.ui.train import importing

    importing.paste_table(store, widget.window())


def _fill_axes(store: Store, menu: Menu) -> None:
    plane = plane_of(store.work)
    shown, names = (plane.along, plane.up or 0), list(enumerate(map(str, data_of(store.work).features)))

    def choose(axis: int, feature: int) -> None:
        other = shown[axis] if feature == shown[1 - axis] else shown[1 - axis]
        store.amend_view("train", features=(other, feature) if axis else (feature, other))

    for axis, title in enumerate((_("Horizontal"), _("Vertical"))):
        add_choices(menu.submenu(title), names, shown[axis], partial(choose, axis))


class DataSliders(Row):
    """Side by side, except in a tall window, where they would be short and the map leaves room."""

    def __init__(self, store: Store) -> None:
        noise = Field(store, "train", "noise").slider(N_("Noise"), 0.01, 0, 1, (0, 0.6))
        size = Field(store, "train", "size").slider(N_("Points"), 10, 10, MAX_SIZE)
        super().__init__(store, (noise, 1), (size, 1), gap=0.6)
        self.control().when(lambda: data_name(store.scene) in SHAPES and not table_of(store.work))

    def sync(self) -> None:
        self.box.setDirection((Row if is_wide(self.store) else Column).direction)


def is_wide(store: Store) -> bool:
    return store.size.width() > 1.5 * store.size.height()


# The network


def has_hidden(store: Store) -> bool:
    return len(store.scene.model.layers) > 1


def network_bar(store: Store) -> Bar:
    def hidden() -> int:
        return len(store.scene.model.layers) - 1

    def add_layer() -> None:
        model = edits.with_layer_after(store.scene.model, hidden(), focus.function(store.scene))
        store.edit(replace(store.scene, model=model))

    def remove_layer() -> None:
        store.edit(replace(store.scene, model=edits.without_layer(store.scene.model, hidden() - 1)))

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
    """The activation of every hidden layer: of the model, or of a rival."""

    def title() -> str:
        entrants = networks(store.scene)
        return entrant_name(entrants[min(entrant, len(entrants) - 1)])

    def choose(function: Function) -> None:
        scene, rivals = store.scene, list(store.scene.train.rivals)
        if entrant:
            rivals[entrant - 1 : entrant] = [function]
        else:
            scene = replace(scene, model=with_activation(scene.model, function))
            scene = scene.amend("explore", axes=None)
        _race(store, rivals, scene) if rivals else store.edit(scene)

    def fill(menu: Menu) -> None:
        rivals = store.scene.train.rivals
        list_functions(store, menu, (store.scene.model.layers[0].function, *rivals)[entrant], choose)
        if entrant:
            menu.addSeparator()
            menu.add(
                _("Leave the race"),
                lambda: _race(store, [*rivals[: entrant - 1], *rivals[entrant:]], store.scene),
            )

    return MenuButton(store, title, fill, tip=N_("Activation"))


# The race


def _race(store: Store, rivals: list[Function], scene: Scene) -> None:
    rewinding = rivals and epoch_of(scene)
    store.edit(with_rivals(scene, rivals))
    if rewinding:
        store.notify(_("Rewound, so that all start from the same weights. Undo goes back."))


def race_button(store: Store) -> Button:
    def toggle() -> None:
        scene = store.scene
        for _rival in range(0 if scene.train.rivals else 2):
            scene = scene.amend("train", rivals=(*scene.train.rivals, next_rival(scene)))
        _race(store, [] if store.scene.train.rivals else list(scene.train.rivals), store.scene)

    return Button(
        store,
        N_("Race"),
        toggle,
        checked=lambda: store.scene.train.rivals,
        enabled=lambda: has_hidden(store) or store.scene.train.rivals,
        tip=N_("Train several activations side by side, from the same weights on the same batches"),
    )


def race_bar(store: Store) -> Bar:
    def rivals() -> tuple[Function, ...]:
        return store.scene.train.rivals

    def fill_layers(menu: Menu) -> None:
        model = store.scene.model
        for column in range(1, len(model.layers)) or [0]:
            fill_layer_menu(menu.submenu(column_name(model, column)), store, column)

    def racing(entrant: int) -> bool:
        return entrant <= len(rivals())

    return Bar(
        store,
        _data_button(store),
        MenuButton(
            store, lambda: " → ".join(map(str, store.scene.model.sizes)), fill_layers, tip=N_("Network")
        ),
        _new_weights(store),
        None,
        *(_entrant_button(store, k).when(partial(racing, k)) for k in range(MAX_RIVALS + 1)),
        Button(
            store,
            N_("Add an activation to the race"),
            lambda: _race(store, [*rivals(), next_rival(store.scene)], store.scene),
            icon="plus",
            quiet=True,
        ).when(lambda: len(rivals()) < MAX_RIVALS),
    )
