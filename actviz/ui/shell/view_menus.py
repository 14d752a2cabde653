"""The menus that choose what a scene shows and does, for the menu bar and for the bar in Present."""

from functools import partial

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state.schema.scene import Extra, Omission, PageName
from actviz.ui.kit.filling import CardFiller
from actviz.ui.kit.live import translate
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store

_EXTRAS: dict[Extra, tuple[PageName, str]] = {
    "temperature": ("softmax", N_("Temperature T")),
    "shift": ("softmax", N_("Shift c")),
    "moved": ("train", N_("How far the weights moved")),
    "noise": ("train", N_("Noise and Points")),
    "weights": ("shape", N_("The sums under the Space view")),
}
_OMISSIONS: dict[Omission, tuple[PageName, str]] = {
    "slope": ("explore", N_("Plot of f′(x)")),
    "gradient": ("softmax", N_("The gradient of the loss")),
    "dead": ("train", N_("Dead units in a race")),
}


def add_extras(menu: Menu, store: Store) -> None:
    scene = store.scene
    for extra, (page, title) in _EXTRAS.items():
        if page == scene.page:
            menu.add(_(title), partial(store.edit, scene.with_extra_toggled(extra)), extra in scene.extras)


def add_omissions(menu: Menu, store: Store) -> None:
    scene = store.scene
    for name, (page, title) in _OMISSIONS.items():
        if page == scene.page:
            toggled = replace(scene, omitted=tuple(sorted({*scene.omitted} ^ {name})))
            menu.add(_(title), partial(store.edit, toggled), name in scene.omitted)


def add_planned_step(menu: Menu, store: Store) -> None:
    explore = store.scene.explore
    toggle = partial(store.amend, "explore", step_planned=not explore.step_planned)
    applies = store.scene.page == "explore" and explore.backward
    menu.add(_("Let the clicker “Take one step”"), toggle, checked=explore.step_planned, enabled=applies)


def add_cards(menu: Menu, filler: CardFiller | None) -> None:
    """The choice of the card that fills the window."""
    if filler:
        for card in (None, *filler.cards()):
            title = translate(card.name) if card else _("All panels")
            menu.add(title, partial(filler.fill, card), checked=card is filler.card)
