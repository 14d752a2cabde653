"""Real processes, which quit, are killed, and start again."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from actviz.formats import recovery
from actviz.formats.settings import load_settings

# Runs `actviz ARGUMENTS`, and in its window each line of Python that it is sent.
DRIVER = """
import json, os, queue, sys, threading
from PySide6.QtCore import QTimer
from actviz import cli
from actviz.ui.shell.app import application
from actviz.ui.shell.window import Window
from tests.ui.user import User

def main():
    app, lines = application(), queue.Queue()
    def obey():
        windows = [each for each in app.topLevelWidgets() if isinstance(each, Window) and each.isVisible()]
        if windows and not lines.empty():
            user = User(windows[0])
            print(json.dumps(eval(lines.get(), {"user": user, "QTimer": QTimer}), default=str), flush=True)
    # On Windows, a library that looks at standard input as it loads would wait for the reading thread.
    pipe = open(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=lambda: [lines.put(line) for line in pipe], daemon=True).start()
    timer = QTimer(interval=20)
    timer.timeout.connect(obey)
    timer.start()
    return cli.main(sys.argv[1:])

sys.exit(main())
"""
FUNCTION = "user.scene.model.layers[0].function.name"


class Program(subprocess.Popen):
    def ask(self, expression):
        print(expression, file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())

    def quit(self):
        self.ask("user.window.close()")
        assert self.wait(30) == 0


@pytest.fixture
def start():
    programs = []

    def run(*arguments):
        command = [sys.executable, "-c", DRIVER, *arguments]
        programs.append(Program(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return programs[-1]

    yield run
    for program in programs:
        program.kill()
        program.communicate()


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_two_killed_windows_both_come_back(start, own_home):
    first, second = start(), start()
    first.ask("user.click('GELU')")
    second.ask("user.click('Mish')")
    eventually(lambda: len(recovery.drafts(own_home / "recovery")) == 2)
    for program in (first, second):
        program.kill()
        program.wait()
    assert {program.ask(FUNCTION) for program in (start(), start())} == {"gelu", "mish"}


def test_work_is_written_while_the_changes_go_on(start, own_home):
    program, root = start(), own_home / "recovery"
    step = "lambda user=user: user.store.amend('explore', seed=user.scene.explore.seed + 1)"
    program.ask(f"[timer := QTimer(user.window), timer.timeout.connect({step}), timer.start(5)]")
    eventually(lambda: recovery.drafts(root))
    reached = program.ask("user.scene.explore.seed")
    eventually(lambda: recovery.read(recovery.drafts(root)[0].folder)[1].scene.explore.seed > reached)
    program.kill()
    program.wait()
    assert start().ask("user.scene.explore.seed") > reached


def test_starting_on_something_else_leaves_the_unsaved_work(start):
    program = start()
    program.ask("user.click('GELU')")
    program.quit()
    program = start("--function", "mish", "--page", "lessons", "--lang", "ja")
    assert program.ask(f"{FUNCTION}, user.scene.page, user.store.wanted_language()") == [
        "mish",
        "lessons",
        "ja",
    ]
    program.ask("user.store.configure(theme='dark')")
    program.quit()
    assert (load_settings().theme, load_settings().language) == ("dark", None)
    program = start("start", "--present")
    assert program.ask(f"{FUNCTION}, user.store.look.presenting") == ["prelu", True]
    program.quit()
    assert start().ask(f"{FUNCTION}, user.notice") == ["gelu", "Your unsaved work is back."]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_window_and_keeps_the_work(start, own_home, number):
    program = start()
    program.ask("user.click('GELU')")
    program.send_signal(number)
    assert program.wait(30) == 0 and len(recovery.drafts(own_home / "recovery")) == 1


def test_damaged_settings_and_drafts_do_not_stop_the_start(start, own_home):
    (own_home / "settings.json").write_bytes(b"\xff{")
    label_only = b"\x82\xa4name\xa1x\xa9set_aside\xc2"
    for name, content in {
        "empty": b"",
        "noise": bytes(range(256)),
        "deep": b"\x91" * 10**5,
        "label": label_only,
    }.items():
        (own_home / "recovery" / name).mkdir(parents=True)
        (own_home / "recovery" / name / "work.msgpack").write_bytes(content)
        (own_home / "recovery" / f"{name}.txt").touch()
    program = start()
    title, notice = program.ask("user.window.windowTitle(), user.notice")
    assert title.startswith("Start here") and "damaged" in notice and "settings.json" in notice
    program.quit()


SHOW = """
import actviz
from PySide6.QtCore import QTimer
from actviz.ui.shell.app import application

def show(x):
    def look():
        (window,) = [each for each in application().topLevelWidgets() if each.isVisible()]
        print(window.store.scene.model.inputs)
        window.close()
    application()
    QTimer.singleShot(0, look)
    actviz.show(actviz.Network([actviz.Layer([[1, 2]], [0], actviz.activation("relu"))]), x)

def cell():
    show([5, 6])
    QTimer.singleShot(50, lambda: (print("the notebook's loop goes on"), application().quit()))

show([1, 2])
show([3, 4])
QTimer.singleShot(0, cell)
application().exec()
"""


def test_show_works_again_and_again_also_inside_a_running_loop():
    done = subprocess.run([sys.executable, "-c", SHOW], capture_output=True, text=True, timeout=60)
    assert done.stdout.splitlines() == [
        "(1.0, 2.0)",
        "(3.0, 4.0)",
        "(5.0, 6.0)",
        "the notebook's loop goes on",
    ]
    assert done.returncode == 0


def test_the_course_goes_on_at_the_scene_that_was_left(start):
    program = start("squashing")
    program.ask("user.press('Shift+PgDown', 'Shift+PgDown')")
    program.quit()
    title, index, notice = start().ask("[user.window.windowTitle(), user.store.work.index, user.notice]")
    assert title.startswith("Squashing") and (index, notice) == (2, "This is where you left off.")


def test_the_lesson_that_was_left_open_comes_back_unless_it_is_gone(start, tmp_path):
    path, title = tmp_path / "mine.actviz", "user.window.windowTitle()"
    program = start()
    program.ask(f"[user.press('Ctrl+N', 'Ctrl+K', 'Ctrl+S'), user.name_file({str(path)!r})]")
    program.quit()
    program = start()
    assert program.ask(title).startswith("mine.actviz") and "Reopened" in program.ask("user.notice")
    program.quit()
    path.unlink()
    assert start().ask(f"[{title}[:10], user.notice]") == ["Start here", ""]


def test_settings_that_are_not_json_are_named_at_the_start_and_survive_the_run(start, own_home):
    own_home.mkdir(exist_ok=True)
    (path := own_home / "settings.json").write_text(text := '{"theme": dark}', "utf-8")
    program = start("squashing")
    assert f"{path}: line 1, column 11: this is not valid JSON" in program.ask("user.notice")
    program.ask("user.press('Shift+PgDown')")
    program.quit()
    assert path.read_text("utf-8") == text
