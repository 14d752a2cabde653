"""The controls that choose the data."""

from functools import partial

from PySide6.QtWidgets import QWidget

from actviz.core.datasets import SHAPES
from actviz.i18n import N_, _
from actviz.state.schema.train import MAX_SIZE, PEN_CLASSES, DataName
from actviz.state.training.data import (
    DATA_TITLES,
    LETTERS,
    data_name,
    data_of,
    data_title,
    mismatch,
    row_of,
    table_of,
)
from actviz.state.training.edits import spiral_solver, with_data, with_points
from actviz.state.training.map import plane_of
from actviz.ui.kit.controls import Button, MenuButton, add_axis_choices
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Bar, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.pages.train.decision_map import is_placing, open_explore, pen_of


def data_bar(store: Store) -> Bar:
    def can_follow() -> bool:
        marked = row_of(data_of(store.work), store.scene.model.inputs)
        return marked is not None and pen_of(store.work) is None

    pens = [(k, f"+ {LETTERS[k]}") for k in range(PEN_CLASSES)]
    return Bar(
        store,
        data_button(store),
        MenuButton(store, N_("Axes"), partial(_fill_axes, store)).when(
            lambda: len(data_of(store.work).features) > 2 and not data_of(store.work).full_ink
        ),
        *(_pen_button(store, pen, text).when(lambda: is_placing(store.work)) for pen, text in pens),
        None,
        Button(
            store,
            N_("Follow on Explore"),
            partial(open_explore, store),
            icon="next",
            tip=N_("See the network work out the marked point"),
        ).when(can_follow),
    )


def _pen_button(store: Store, pen: int, text: str) -> Button:
    return Button(
        store,
        lambda: text,
        lambda: store.amend_view("train", pen=None if store.scene.train.pen == pen else pen),
        checked=lambda: store.scene.train.pen == pen,
        tip=N_("Click or drag on the map to place points of this class. A right click removes one."),
    )


def data_button(store: Store) -> MenuButton:
    def title() -> str:
        return _("Data: {name}").format(name=data_title(store.work))

    def choose(name: DataName) -> None:
        if (
            table_of(store.work)
            or name != data_name(store.scene)
            or mismatch(store.scene.model, data_of(store.work))
        ):
            store.edit(with_data(store.work, name))
            store.notify(_("New data, so new weights. Undo brings back the old ones."))

    def fill(menu: Menu) -> None:
        current = None if table_of(store.work) else data_name(store.scene)
        for name, text in DATA_TITLES.items():
            menu.add(_(text), partial(choose, name), checked=name == current)
        if is_placing(store.work) and store.scene.train.points:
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
    from actviz.ui.tables import importing

    importing.choose_table(store, widget.window())


def paste_table(store: Store, widget: QWidget) -> None:
    from actviz.ui.tables import importing

    importing.paste_table(store, widget.window())


def _fill_axes(store: Store, menu: Menu) -> None:
    plane = plane_of(store.work)
    shown, names = (plane.along, plane.up or 0), map(str, data_of(store.work).features)
    add_axis_choices(menu, names, shown, lambda features: store.amend_view("train", features=features))


class DataSliders(Row):
    """Side by side, except in a tall window, where they would be short and the map leaves room."""

    def __init__(self, store: Store) -> None:
        noise = Field(store, "train", "noise").slider(N_("Noise"), 0.01, 0, 1, (0, 0.6))
        size = Field(store, "train", "size").slider(N_("Points"), 10, 10, MAX_SIZE)
        super().__init__(store, (noise, 1), (size, 1), gap=1.1)
        self.hide_in_figures().when(lambda: data_name(store.scene) in SHAPES and not table_of(store.work))
        self.when(lambda: store.shows("noise"))

    def sync(self) -> None:
        self.box.setDirection((Row if has_wide_window(self.store) else Column).direction)


def has_wide_window(store: Store) -> bool:
    return store.size.width() > 1.5 * store.size.height()
