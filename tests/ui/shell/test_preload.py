import gc
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from actviz.state.training.digits import load_digits
from actviz.ui.shell import preload
from actviz.ui.shell.preload import Preloader


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(preload, "_DELAY", 0)
    yield
    gc.unfreeze()


def press_slider(user, action):
    slider = user.find(QSlider, "slider:a")
    action(
        user.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=slider.mapTo(user.window, slider.rect().center()),
    )


def test_everything_is_loaded_in_the_end(user):
    load_digits.cache_clear()
    preloader = Preloader(user.store, user.window)
    user.wait(lambda: not preloader.busy)
    assert load_digits.cache_info().currsize == 1


def test_no_page_is_imported_while_the_mouse_is_held(user, monkeypatch):
    imported = []
    monkeypatch.setattr(preload.pkgutil, "resolve_name", imported.append)
    monkeypatch.setattr(preload, "_SLOW_LOADS", ())
    press_slider(user, QTest.mousePress)
    preloader = Preloader(user.store, user.window)
    QTest.qWait(100)
    assert not imported
    press_slider(user, QTest.mouseRelease)
    user.wait(lambda: not preloader.busy)
    assert imported == list(preload._WIDGET_MODULES)


def test_the_thread_waits_for_a_drag(user, monkeypatch):
    loaded_at = []
    monkeypatch.setattr(preload, "_WIDGET_MODULES", ())
    monkeypatch.setattr(preload, "_SLOW_LOADS", (lambda: loaded_at.append(time.monotonic()),))
    monkeypatch.setattr(preload, "_AFTER_DRAG", 0.5)
    preloader, dragged_at = Preloader(user.store, user.window), time.monotonic()
    press_slider(user, QTest.mousePress)
    press_slider(user, QTest.mouseRelease)
    user.wait(lambda: not preloader.busy)
    assert loaded_at[0] >= dragged_at + 0.5
