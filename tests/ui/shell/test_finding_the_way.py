"""What tells a newcomer where she is and how to go on, and that it stays out of her way."""

import re
from itertools import count

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from actviz.formats.lesson_file import built_in
from actviz.state.changes import is_changed
from actviz.ui.export.progress import ProgressBar
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.drawn_text import text_shapes
from actviz.ui.kit.jobs import Pause
from actviz.ui.kit.live import Drawn
from actviz.ui.scene.scene_bar import SceneBar
from actviz.ui.shell.overlays import KeyList
from tests.needs import skip_without_japanese_font
from tests.ui.audit import layout_faults

LAPTOP = (1280, 720)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_other_page_leads_back_to_the_scene(launch, language):
    user = launch(built_in("start"), (1024, 768), language=language)
    assert not user.all(SceneBar)
    for number in range(2, 7):
        user.press(f"Ctrl+{number}")
        user.wait()
        assert str(user.scene.title) in user.text(user.find(SceneBar))
        assert layout_faults(user.window) == []
    user.click(*user.all(QAbstractButton, user.find(SceneBar)))
    assert user.shows_wrapped(user.scene.caption) and not user.all(SceneBar)


def test_a_new_lesson_says_how_to_add_scenes_and_the_first_is_not_doubled(launch, tmp_path):
    user = launch(built_in("start"), LAPTOP)
    user.click("Lessons")
    user.click("New lesson")
    assert "add it as the first scene" in user.text()
    user.press("Ctrl+K")
    assert "scene 1." in user.notice and "add it as the first scene" not in user.text()
    user.click("Softmax")
    user.click("Add the view as a scene (Ctrl+K)")
    assert [scene.page for scene in user.store.work.lesson.scenes] == ["explore", "softmax"]

    user.press("Ctrl+S")
    user.name_file(tmp_path / "week 3.actviz")
    user.press("Ctrl+N")
    user.click("Lessons")
    user.click("The course")
    user.click("week 3")
    assert user.window.windowTitle().startswith("week 3.actviz") and len(user.store.work.lesson.scenes) == 2


@pytest.mark.parametrize(("size", "language"), [(LAPTOP, "en"), ((1024, 768), "ja")])
@pytest.mark.parametrize("present", [False, True])
def test_notices_and_an_exports_progress_cover_no_control_and_no_drawing(launch, size, language, present):
    user = launch(built_in("start"), size, present, language=language)
    contents = [
        QRect(each.mapTo(user.window, each.rect().topLeft()), each.size())
        for each in (*user.all(QAbstractButton), *user.all(Canvas))
    ]
    for words in (2, 20):
        user.store.notify("word " * words)
        assert not any(map(user.window.notice.geometry().intersects, contents))
        assert user.text(user.window.notice).count("word") == words
    bar = ProgressBar(user.store, user.window, "a.pdf", (Pause(10) for _ in count()), "")
    assert bar.isVisible() and not any(map(bar.geometry().intersects, contents))
    bar.cancel()


def test_present_lists_only_the_keys_of_a_talk(launch):
    user = launch(size=(1024, 768), present=True)
    user.press("F1")
    keys = user.find(KeyList)
    assert {"Back", "Leave Present", "Go to another page"} <= set(user.texts(keys))
    assert "Save" not in user.texts(keys) and all(map(keys.rect().contains, keys.areas))


@pytest.mark.parametrize("page", ["Explore", "Softmax", "Digits"])
def test_filled_arithmetic_is_much_larger_and_no_change(launch, page):
    user = launch(built_in("start"), LAPTOP)
    user.click(page)
    user.window.scene_view.filler.fill(card := user.window.scene_view.filler.cards()[-1])
    user.settle()
    sizes = [text.size for each in user.all(Drawn, card) for text in text_shapes(each.shapes)]
    assert max(sizes) > 1.8 * user.store.look.em and layout_faults(user.window) == []
    assert not is_changed(user.store.work) and "Changed" not in user.text()


@pytest.mark.parametrize("key", ["Ctrl+O", "Ctrl+S"])
def test_qt_s_own_texts_are_japanese(launch, key):
    user = launch(size=LAPTOP, language="ja")
    user.press(key)
    dialog = QApplication.activeModalWidget()
    menu = dialog.findChild(QLineEdit, "fileNameEdit").createStandardContextMenu()
    texts = [each.text() for kind in (QLabel, QAbstractButton, QAction) for each in dialog.findChildren(kind)]
    texts += [each.toolTip() for each in dialog.findChildren(QAbstractButton)]
    assert menu.actions() and [text for text in texts if text.isascii() and re.search("[a-z]{3}", text)] == []


def test_the_title_controls_fit_their_words_in_a_new_language(launch):
    skip_without_japanese_font()
    user = launch(built_in("start"), (1024, 768))
    user.click("tanh")
    user.click("日本語")
    assert "変更あり" in user.texts()
