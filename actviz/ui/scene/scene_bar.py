"""The line in the caption's place on another page, and over a scene that has no words yet."""

from collections.abc import Callable
from functools import partial

from actviz.i18n import N_, _
from actviz.state.authoring import is_blank
from actviz.state.changes import is_changed
from actviz.state.clicker import has_words, is_on_other_page
from actviz.state.schema.scene import Work
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.store import Store
from actviz.ui.scene.caption import Strip, has_caption
from actviz.ui.scene.change_buttons import add_scene, change_buttons


def has_scene_bar(store: Store) -> bool:
    """Present has a bar of its own."""
    adding = store.window.writing and store.scene.page != "lessons" and not has_caption(store)
    return store.look.editing and (adding or has_left_words(store))


def has_left_words(store: Store) -> bool:
    return is_on_other_page(store.work) and has_words(store.work.stored)


def _can_keep(work: Work) -> bool:
    return not (is_blank(work) or is_on_other_page(work)) and is_changed(work)


class SceneBar(Strip):
    def __init__(self, store: Store, return_to_scene: Callable[[], None]) -> None:
        def text() -> str:
            if is_blank(store.work):
                return _(
                    "Set up a view on any page, then add it as the first scene. For a title, see Lessons."
                )
            name = _("Scene {number}").format(number=store.work.index + 1)
            parts = name, str(store.scene.title), _("Changed") if _can_keep(store.work) else ""
            return " · ".join(filter(None, parts))

        add = Button(store, N_("Add the view as a scene (Ctrl+K)"), partial(add_scene, store))
        back = Button(store, N_("Back to the scene"), return_to_scene, style="primary")
        keep, _restore = change_buttons(store, lambda: store.work.index)
        keep.when(lambda: _can_keep(store.work))
        add.when(lambda: store.window.writing)
        back.when(partial(has_left_words, store))
        super().__init__(store, Label(store, text), keep, add, back)
