"""Every command of the window as one QAction. The menus, the shortcuts and the F1 list all come from here."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from actviz.i18n import N_
from actviz.state.changes import changed_scenes
from actviz.ui.kit.menu import Action
from actviz.ui.kit.store import Store
from actviz.ui.scene.change_buttons import KEEP, RESTORE, add_scene, differs, keep, restore
from actviz.ui.scene.page_table import PAGES
from actviz.ui.scene.scene_view import SceneView, go_to_page
from actviz.ui.shell.documents import Documents
from actviz.ui.shell.presenter import ARROW_KEYS, CLICKER_KEYS, Presenter


class Actions:
    """They belong to the window, so their keys also work in Present, where the menu bar is hidden."""

    def __init__(
        self, store: Store, window: QWidget, documents: Documents, presenter: Presenter, scene_view: SceneView
    ) -> None:
        self.scene_view = scene_view
        action, history = partial(Action, window), store.history

        def in_present(
            text: str, run: Callable[[], object], *keys: str, aliases: Iterable[str] = ()
        ) -> Action:
            """A plain key, which outside Present belongs to the control that has the focus."""
            made = action(text, run, *keys, aliases=aliases)
            made.setEnabled(False)
            presenter.toggled.connect(made.setEnabled)
            return made

        def click(text: str, direction: int, whole_scene: bool = False) -> Action:
            (page_key, other_key), (sideways, upright) = CLICKER_KEYS[direction], ARROW_KEYS[direction]
            run = partial(presenter.click, direction, whole_scene)
            if whole_scene:
                return in_present(text, run, f"Shift+{sideways}", aliases=[f"Shift+{page_key}"])
            return in_present(text, run, page_key, sideways, aliases=[other_key, upright])

        def fill_next() -> None:
            if scene_view.filler:
                scene_view.filler.fill_next()

        def view_differs() -> bool:
            return differs(store, store.work.index)

        self.present = action(N_("Present"), presenter.start, "F5", aliases=["Shift+F5"])
        self.presenting = [
            click(N_("Next step, then next scene"), 1),
            click(N_("Back"), -1),
            click(N_("Next scene"), 1, whole_scene=True),
            click(N_("Previous scene"), -1, whole_scene=True),
            in_present(N_("First scene"), presenter.restart, "Home"),
            in_present(N_("Blank the screen, in Present"), presenter.blank.toggle, "B", "."),
            in_present(N_("Spotlight on the pointer, in Present"), presenter.spotlight.toggle, "S"),
            in_present(N_("Fill the window with the next panel"), fill_next, "F"),
            in_present(N_("Leave Present"), presenter.escape, "Esc"),
        ]
        self.pages = [
            action(page.title, partial(go_to_page, store, name), f"Ctrl+{number}")
            for number, (name, page) in enumerate(PAGES.items(), 1)
        ]
        self.keys = action(N_("Keys"), presenter.key_list.toggle, "F1", aliases=["?"])
        self.new = action(N_("New lesson"), documents.new, "Ctrl+N")
        self.open = action(N_("Open…"), documents.ask_to_open, "Ctrl+O")
        self.save = action(N_("Save"), documents.save, "Ctrl+S")
        self.save_as = action(N_("Save as…"), documents.save_as, "Ctrl+Shift+S")
        self.undo = action(N_("Undo"), store.undo, "Ctrl+Z", applies=lambda: history.past)
        self.redo = action(
            N_("Redo"), store.redo, "Ctrl+Shift+Z", aliases=["Ctrl+Y"], applies=lambda: history.future
        )
        presenter.key_list.talk_actions = [*self.presenting, self.undo]
        self.add_scene = action(N_("Add the view as a scene"), partial(add_scene, store), "Ctrl+K")
        self.changes = [
            action(N_("Back to the scene"), scene_view.return_to_scene, applies=scene_view.is_on_detour),
            action(KEEP, lambda: keep(store, store.work.index), "Ctrl+Shift+K", applies=view_differs),
            action(RESTORE, lambda: restore(store, store.work.index), applies=view_differs),
            action(
                N_("Restore every scene"),
                lambda: restore(store, store.work.index, *changed_scenes(store.work)),
                applies=lambda: changed_scenes(store.work),
            ),
        ]
        self.zoom = [
            # On a Japanese keyboard + shares its key with ;
            action(N_("Larger"), partial(_zoom, store, 1), "Ctrl++", aliases=["Ctrl+=", "Ctrl+;"]),
            action(N_("Smaller"), partial(_zoom, store, -1), "Ctrl+-"),
            action(N_("Normal size"), partial(_zoom, store, 0), "Ctrl+0"),
        ]
        self.quit = action(N_("Quit"), window.close, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)


def _zoom(store: Store, direction: int) -> None:
    """One notch larger or smaller, or with 0 back to normal. It stops where the layout would break."""
    zoom, em = store.settings.zoom, store.look.em
    store.configure(zoom=max(0.5, min(2, round(zoom + 0.1 * direction, 1))) if direction else 1.0)
    if direction * (store.settings.zoom - 1) > 0 and store.look.em == em:
        store.configure(zoom=zoom)
