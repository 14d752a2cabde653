"""The row along the top: the menus, the pages' tabs, and buttons for the most frequent commands."""

from functools import partial

from PySide6.QtWidgets import QMenuBar

from actviz.i18n import N_
from actviz.state.schema.scene import PageName
from actviz.ui.kit.controls import Button
from actviz.ui.kit.layout import Row
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.store import Store
from actviz.ui.scene.caption import has_caption, scene_menu
from actviz.ui.scene.page_table import PAGES
from actviz.ui.shell.actions import Actions
from actviz.ui.shell.language import other_language, switch_language


class Header(Drawn, Row):
    shows_numbers = False

    def __init__(self, store: Store, actions: Actions, menu_bar: QMenuBar) -> None:
        def on_page(name: PageName) -> bool:
            return store.scene.page == name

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
            Button(store, partial(other_language, store), partial(switch_language, store)),
            Button(store, N_("Present F5"), actions.present.trigger, style="primary"),
        )

    def depends(self) -> None:
        return None

    def restyle(self) -> None:
        px = self.store.look.px
        self.update()
        self.box.setSpacing(px(0.4))
        self.box.setContentsMargins(px(0.8), 0, px(0.8), 0)
