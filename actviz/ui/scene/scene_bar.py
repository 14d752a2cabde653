"""The line in the caption's place on another page, and over a scene that has no words yet."""

from collections.abc import Callable
from functools import partial

from actviz.i18n import N_, _
from actviz.state.authoring import is_blank
from actviz.state.clicker import has_words, is_on_other_page
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.layout import GUTTER, Row
from actviz.ui.kit.store import Store
from actviz.ui.scene.caption import BUTTON_HEIGHT, has_caption
from actviz.ui.scene.change_buttons import add_scene


def has_scene_bar(store: Store) -> bool:
    """Present has a bar of its own."""
    adding = store.window.writing and store.scene.page != "lessons" and not has_caption(store)
    return store.look.editing and (adding or _has_left_words(store))


def _has_left_words(store: Store) -> bool:
    return is_on_other_page(store.work) and has_words(store.work.stored)


class SceneBar(Row):
    def __init__(self, store: Store, return_to_scene: Callable[[], None]) -> None:
        def text() -> str:
            if is_blank(store.work):
                return _("Set up a view on any page, then add it as the first scene.")
            name = _("Scene {number}").format(number=store.work.index + 1)
            return f"{name}  {store.scene.title}"

        label = Label(store, text)
        add = Button(store, N_("Add the view as a scene (Ctrl+K)"), partial(add_scene, store))
        back = Button(store, N_("Back to the scene"), return_to_scene, style="primary")
        self._parts = (
            label,
            add.when(lambda: store.window.writing),
            back.when(partial(_has_left_words, store)),
        )
        for part in self._parts:
            part.background = "window"
        super().__init__(store, (label, 1), add, back)

    def restyle(self) -> None:
        super().restyle()
        px = self.store.look.px
        self.box.setContentsMargins(px(GUTTER + 0.4), px(0.4), px(GUTTER), 0)
        for part in self._parts:
            part.setFixedHeight(px(BUTTON_HEIGHT))
