"""The row along the top: the menus, the pages' tabs, and buttons for the most frequent commands."""

import sys
from functools import partial

from PySide6.QtWidgets import QMenuBar

from actviz.i18n import N_, _
from actviz.state.schema.scene import PageName
from actviz.ui.kit.controls import Button
from actviz.ui.kit.fonts import has_japanese
from actviz.ui.kit.layout import Row
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.store import Store
from actviz.ui.scene.caption import has_caption, scene_menu
from actviz.ui.scene.page_table import PAGES
from actviz.ui.shell.actions import Actions


class Header(Drawn, Row):
    def __init__(self, store: Store, actions: Actions, menu_bar: QMenuBar) -> None:
        def on_page(name: PageName) -> bool:
            return store.scene.page == name

        def other_language() -> str:
            return "English" if store.look.language == "ja" else "日本語" if has_japanese() else "Japanese"

        tabs = [
            Button(store, action.label, action.trigger, checked=partial(on_page, name), style="tab")
            for name, action in zip(PAGES, actions.pages, strict=True)
        ]
        undo, redo = (
            Button(store, action.label, action.trigger, enabled=action.applies, icon=icon, quiet=True)
            for action, icon in ((actions.undo, "undo"), (actions.redo, "redo"))
        )
        super().__init__(
            store,
            menu_bar,
            *tabs,
            None,
            scene_menu(store, actions.changes).when(
                lambda: not has_caption(store) and not on_page("lessons")
            ),
            undo,
            redo,
            Button(store, other_language, partial(_switch_language, store)),
            Button(store, N_("Present F5"), actions.present.trigger, style="primary"),
        )

    def depends(self) -> None:
        return None

    def restyle(self) -> None:
        px = self.store.look.px
        self.update()
        self.box.setSpacing(px(0.4))
        self.box.setContentsMargins(px(0.8), 0, px(0.8), 0)


def _switch_language(store: Store) -> None:
    store.configure(language="en" if store.look.language == "ja" else "ja")
    mention_missing_font(store)


def mention_missing_font(store: Store) -> None:
    if store.wanted_language() == "ja" and not has_japanese():
        packages = "fonts-noto-cjk (Debian, Ubuntu) / google-noto-sans-cjk-fonts (Fedora)"
        message = _("Japanese needs a font. Install {font}, then start again.")
        store.notify(message.format(font=packages if sys.platform == "linux" else "Noto Sans JP"))
