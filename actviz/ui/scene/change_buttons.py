"""Add, Keep and Restore, which the caption strip, the menus and the Lessons page share."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from actviz.i18n import N_, _
from actviz.state import authoring
from actviz.state.changes import keep_changes, restore_scenes
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.store import Store

KEEP, RESTORE = N_("Keep the changes in this scene"), N_("Restore this scene")


def commit_typing() -> None:
    """A number that is being typed counts once its box loses the focus."""
    if isinstance(box := QApplication.focusWidget(), NumberBox):
        box.window().setFocus()


def add_scene(store: Store) -> None:
    commit_typing()
    with store.report_errors():
        store.edit(authoring.add_scene(authoring.with_planned_run(store.work)))
        store.amend_window(writing=True)
        if store.scene.page != "lessons":
            message = _("Added as scene {number}. Give it a caption on the Lessons page.")
            store.notify(message.format(number=store.work.index + 1))


def keep(store: Store, index: int) -> None:
    commit_typing()
    store.edit(keep_changes(store.work, index))
    store.notify(_("Scene {number} now holds this view").format(number=index + 1))


def restore(store: Store, *indices: int) -> None:
    commit_typing()
    store.edit(restore_scenes(store.work, *indices))
    store.notify(_("Restored. Undo brings the changes back."))


def change_buttons(store: Store, index: Callable[[], int]) -> tuple[Button, Button]:
    """Keep and Restore, for the scene that `index` gives."""

    def button(text: str, act: Callable[[Store, int], None], tip: str) -> Button:
        return Button(
            store, text, lambda: act(store, index()), enabled=lambda: differs(store, index()), tip=tip
        )

    return button(N_("Keep"), keep, KEEP), button(N_("Restore"), restore, RESTORE)


def differs(store: Store, index: int) -> bool:
    """Whether there is anything to keep. A different page or step counts, though it is no unsaved change."""
    return store.work.shown(index) != store.work.lesson.scenes[index]
