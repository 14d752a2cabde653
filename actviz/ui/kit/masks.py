"""Hiding a value as "?" until it is clicked."""

from functools import partial

from msgspec.structs import replace

from actviz.i18n import _
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


def offer_mask(menu: Menu, store: Store, mask: str) -> None:
    hidden = mask in store.scene.masked
    menu.add(_("Hide as “?”"), partial(_set_masked, store, mask, not hidden), checked=hidden)


def reveal(store: Store, mask: str) -> bool:
    """False if it was not hidden."""
    hidden = mask in store.scene.masked
    if hidden:
        _set_masked(store, mask, False)
    return hidden


def _set_masked(store: Store, mask: str, hidden: bool) -> None:
    others = tuple(key for key in store.scene.masked if key != mask)
    store.edit(replace(store.scene, masked=(*others, mask) if hidden else others))
