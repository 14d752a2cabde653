"""Controls that both views use."""

from collections.abc import Callable
from functools import partial

from actviz.i18n import N_, _
from actviz.lesson import focus, plotting
from actviz.lesson.base import Function
from actviz.ui.explore.picker import add_functions
from actviz.ui.kit.controls import Button
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.store import Store


def option(store: Store, text: str, field: str, value: str, tip: str = "") -> Button:
    """One of several buttons that set what is looked at."""
    return Button(
        store,
        text,
        partial(store.amend_view, "depth", **{field: value}),
        checked=lambda: getattr(store.scene.depth, field) == value,
        tip=tip,
    )


def view_buttons(store: Store) -> tuple[Button, Button]:
    return (
        option(
            store, N_("Many layers"), "view", "layers", N_("Follow a signal and its gradient through depth")
        ),
        option(store, N_("Detector"), "view", "detector", N_("Slide one unit over a picture")),
    )


def quantity(store: Store, name: str, field: str, step: float, least: float, most: float) -> Quantity:
    return Quantity(
        name,
        lambda: getattr(store.scene.depth, field),
        lambda value: store.amend("depth", **{field: value}),
        step,
        least,
        most,
    )


def list_functions(
    store: Store, menu: Menu, current: Function | None, choose: Callable[[Function], object]
) -> None:
    """The built-ins and the typed formulas, then what Explore shows or has pinned, with its settings."""
    add_functions(menu, current, choose, store.scene)
    for each in dict.fromkeys((focus.function(store.scene), *store.scene.explore.pins)):
        if each.name != "softmax" and not each.formula:
            text = _("From Explore: {name}").format(name=plotting.label(each))
            menu.add(text, partial(choose, each), checked=each == current)
