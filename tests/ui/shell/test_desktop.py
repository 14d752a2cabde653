"""What the desktop does to actviz: double clicks on files, Quit events and its own rule for Tab."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from actviz.cli import main
from actviz.formats.lesson_file import built_in, load_lesson, save_lesson
from actviz.ui.kit.controls import Button
from actviz.ui.shell.app import application

START = """
import sys
import actviz
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from actviz.ui.shell.app import application

app = application()

def show(action):
    def act():
        (window,) = [each for each in app.topLevelWidgets() if each.isVisible()]
        action(window)
    QTimer.singleShot(0, act)
    actviz.show(actviz.Network([actviz.Layer([[1]], [0], actviz.activation("relu"))]), [1])
    print("left open:", sum(each.isVisible() for each in app.topLevelWidgets()))
"""
QUIT = """
def quit(window):
    print("running")
    app.postEvent(app, QEvent(QEvent.Type.Quit))

for action in (quit, quit, lambda window: window.close(), quit):
    show(action)
"""
OPEN = """
def double_click(window):
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
    while window.documents.busy:
        app.processEvents()
    print(window.windowHandle().title())
    window.close()

show(double_click)
"""


def printed_lines(script, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", START + script, *arguments]
    root = Path(__file__).parents[3]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_show_works_again_after_a_quit_event():
    quitting = ["running", "left open: 0"]
    assert printed_lines(QUIT) == [*quitting, *quitting, "left open: 0", *quitting]


def test_a_file_open_event_opens_the_lesson(tmp_path):
    save_lesson(built_in("start"), path := tmp_path / "授業.actviz")
    assert printed_lines(OPEN, path) == ["授業.actviz — actviz", "left open: 0"]


def test_tab_reaches_buttons_where_the_system_would_skip_them(launch):
    application().styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)
    user, reached = launch(), []
    for _press in range(5):
        user.press("Tab")
        reached.append(user.window.focusWidget())
    assert any(isinstance(widget, Button) for widget in reached)


@pytest.mark.parametrize("stderr", ["none"] if sys.platform == "win32" else ["none", "null device"])
def test_without_a_terminal_a_bad_lesson_is_explained_in_a_window(tmp_path, monkeypatch, stderr):
    (path := tmp_path / "授業.actviz").write_text("{", "utf-8")
    shown = []

    def read_and_close():
        box = QApplication.activeModalWidget()
        shown.append((box.text(), box.textFormat()))
        box.close()

    application()
    QTimer.singleShot(0, read_and_close)
    with Path(os.devnull).open("w", encoding="utf-8") as null:
        monkeypatch.setattr(sys, "stderr", null if stderr == "null device" else None)
        assert main([str(path)]) == 1
    ((text, text_format),) = shown
    assert text.startswith("Could not open 授業.actviz: ") and text_format == Qt.TextFormat.PlainText


@pytest.mark.parametrize(("typed", "saved"), [("a", "a.actviz"), ("a.json", "a.json")])
def test_a_lesson_is_saved_as_actviz_unless_its_name_says_json(user, tmp_path, typed, saved):
    user.press("Ctrl+S")
    user.name_file(tmp_path / typed)
    assert load_lesson(tmp_path / saved).scenes == (user.scene,)


def test_a_damaged_actviz_file_is_not_taken_for_a_table(user, tmp_path):
    (path := tmp_path / "a.actviz").write_text("x,y\n1,2\n", "utf-8")
    user.press("Ctrl+O")
    user.name_file(path)
    assert user.notice.startswith("Could not open a.actviz")
