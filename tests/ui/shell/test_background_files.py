"""Saving and opening go on behind the window, and nothing is lost meanwhile."""

import threading

import pytest

from actviz.formats import document, recovery
from actviz.formats.lesson_file import load_work, save_lesson
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import Lesson
from tests.ui.shell.test_documents import hidden, open_file, talk


class SlowDisk:
    def __init__(self, monkeypatch):
        self.ready, self.error, self._save = threading.Event(), None, document.save_work
        monkeypatch.setattr(document, "save_work", self.save)

    def save(self, work, path):
        self.ready.wait(30)
        if self.error:
            raise self.error
        self._save(work, path)

    def finish(self, user):
        self.ready.set()
        user.waits_for_files = True
        user.settle()


@pytest.fixture(params=["talk", "network"])
def path(request, tmp_path):
    lesson = talk("a") if request.param == "talk" else Lesson(scenes=(start_scene(),))
    save_lesson(lesson, path := tmp_path / "a.actviz")
    return path


@pytest.fixture
def disk(user, path, monkeypatch):
    """The user is saving a change to GELU."""
    open_file(user, path)
    user.click("GELU")
    disk, user.waits_for_files = SlowDisk(monkeypatch), False
    user.press("Ctrl+S")
    yield disk
    disk.finish(user)


def test_an_edit_during_a_save_stays_an_unsaved_change(user, path, disk, own_home):
    user.click("Mish")
    user.wait(lambda: user.notice == "Saving a.actviz…")
    disk.finish(user)
    assert user.notice.startswith("Saved a.actviz") and hidden(load_work(path).scene) == "gelu"
    assert hidden(user.scene) == "mish" and user.window.isWindowModified()
    (draft,) = recovery.drafts(own_home / "recovery")
    assert hidden(recovery.read(draft.folder)[1].scene) == "mish"


def test_a_second_save_follows_the_first(user, path, disk):
    user.click("Mish")
    user.press("Ctrl+S")
    disk.finish(user)
    assert hidden(load_work(path).scene) == "mish" and not user.window.isWindowModified()


def test_opening_waits_for_the_save(user, path, disk):
    saving = user.store.work.document
    open_file(user, path)
    disk.finish(user)
    assert user.store.work.document != saving and hidden(user.scene) == "gelu"


def test_quitting_waits_for_the_save(user, path, disk, own_home):
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    disk.finish(user)
    assert not user.window.isVisible() and hidden(load_work(path).scene) == "gelu"
    assert recovery.drafts(own_home / "recovery") == []


@pytest.mark.parametrize("key", ["Ctrl+Q", "Ctrl+N"])
def test_a_failed_save_stays_in_view_whatever_was_to_follow(user, path, disk, key):
    user.press(key)
    disk.error = ValueError("The disk is full")
    disk.finish(user)
    assert user.notice == "The disk is full" and user.window.isVisible() and user.window.isWindowModified()
    assert (hidden(user.scene), hidden(load_work(path).scene)) == ("gelu", "prelu")
