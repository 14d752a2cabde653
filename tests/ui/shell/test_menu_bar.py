"""The menu bar, the shortcuts and the list of keys, which come from the same actions."""

import pytest
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar

from actviz.state.schema import scene
from actviz.ui.scene.page_table import PAGES
from actviz.ui.shell.overlays import KeyList


def test_the_table_of_pages_lists_the_pages_that_a_scene_can_name():
    assert tuple(PAGES) == scene.PAGES


@pytest.mark.parametrize("present", [False, True])
def test_shortcuts_work_with_and_without_the_bar(launch, present):
    user = launch(present=present)
    assert bool(user.all(QMenuBar)) != present
    user.press("Ctrl+K", "Ctrl+K", "Ctrl+2")
    assert len(user.store.work.lesson.scenes) == 2 and user.scene.page == "softmax"
    user.press("Ctrl+Z")
    assert len(user.store.work.lesson.scenes) == 1


def test_a_command_that_was_greyed_out_answers_its_key_once_it_applies(launch):
    user = launch()
    user.click("Edit")
    undo = next(action for action in QApplication.activePopupWidget().actions() if action.text() == "Undo")
    assert not undo.isEnabled()
    user.press("Esc", "Esc")
    user.click("GELU")
    user.press("Ctrl+Z")
    assert "Hidden · PReLU" in user.texts()


def test_the_list_of_keys_has_every_shortcut_of_the_menus(launch):
    user, in_menus = launch(), set()
    for title in ("File", "Edit", "View"):
        user.click(title)
        actions = QApplication.activePopupWidget().actions()
        in_menus |= {action.text() for action in actions if action.shortcuts()}
        user.press("Esc", "Esc")
    user.press("F1")
    assert {"Save", "Redo", "Train"} <= in_menus <= set(user.texts(user.find(KeyList)))


def test_opening_a_menu_again_leaves_nothing_behind(launch):
    user, counts = launch(), set()
    for _time in range(3):
        user.click("View")
        user.press("Esc", "Esc")
        counts.add(len(user.window.findChildren(QMenu)))
    assert len(counts) == 1
