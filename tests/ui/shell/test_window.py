import sys

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QSlider

from actviz.formats.settings import load_settings
from actviz.state.network import stepper
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import PAGES, Lesson
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Button
from actviz.ui.kit.file_dialog import stem
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.theme import THEMES
from actviz.ui.network.diagram import Diagram
from actviz.ui.shell import app
from tests.needs import skip_without_japanese_font
from tests.ui.audit import layout_faults, stale_pixels

START = start_scene()
TALK = Lesson(
    scenes=(
        replace(START, title=Words("One"), caption=Words("First"), masked=("z:1:1",)),
        replace(stepper.go_to(START, 20), title=Words("Two"), caption=Words("Second")),
        replace(START, title=Words("Three"), caption=Words("Third")),
    )
)


def contrast(*colours):
    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_enough_contrast(theme):
    on_cards = [
        "ink",
        "muted",
        "accent",
        "positive",
        "negative",
        "error",
        "grey",
        *(r for r in theme if "series" in r),
    ]
    pairs = [(tone, "card") for tone in on_cards] + [("on_accent", "accent")]
    pairs += [(tone, ground) for tone in ("ink", "muted", "accent") for ground in ("window", "well")]
    pairs += [(tone, "selected") for tone in ("ink", "muted", "accent")]
    assert [pair for pair in pairs if contrast(*(theme[role] for role in pair)) < 4.5] == []


def test_the_theme_changes_the_pixels_and_is_remembered(user):
    user.click("View")
    user.choose("Theme", "Dark")
    assert user.window.grab().toImage().pixelColor(5, 500).name() == THEMES["dark"]["window"]
    assert load_settings().theme == "dark"


def test_repainting_only_what_changed_leaves_no_stale_pixels(user):
    diagram, slider = user.find(Diagram), user.find(QSlider)
    user.click("Tools")
    user.choose("Probe")
    user.drag(slider, QPoint(300, 10), QPoint(20, 10))
    start = user.spot(diagram, Cell("weight", 0, 1, 0))
    user.drag(diagram, start, start + QPoint(60, 0))
    assert stale_pixels(user.window) == 0


def test_the_language_switches_live_and_keeps_the_state(user):
    skip_without_japanese_font()
    user.click("GELU")
    before = user.scene
    user.click("日本語")
    assert {"隠れ層 · GELU", "バーシカラー", "隠れユニット 2"} <= set(user.texts())
    assert user.scene == before and QApplication.translate("QPlatformTheme", "Cancel") == "キャンセル"
    user.click("English")
    user.click("Undo")
    assert "Hidden · PReLU" in user.texts()


def test_without_a_japanese_font_it_names_the_package(launch, monkeypatch):
    for module in ("kit.store", "shell.language"):
        monkeypatch.setattr(f"actviz.ui.{module}.has_japanese", lambda: False)
    user = launch()
    user.click("Japanese")
    font = "fonts-noto-cjk" if sys.platform == "linux" else "Noto Sans JP"
    assert font in user.notice and "Explore" in user.texts()


def test_notation_and_digits(user):
    user.click("View")
    user.choose("Notation", "z and a")
    user.click("View")
    user.choose("Decimal places", "0.66667")
    assert "a2 [1] = f(z2 [1]) = 0.25 × (−2.18000) = −0.54500" in user.text()


@pytest.mark.parametrize("page", PAGES)
def test_every_control_has_a_name_and_tab_reaches_it(launch, page):
    user = launch(replace(START, page=page))
    user.wait()
    assert [
        w for w in user.all(QAbstractButton | QSlider | QLineEdit | Canvas | Plot) if not w.accessibleName()
    ] == []
    missing = {w for w in user.all(Button | QSlider | NumberBox) if w.isEnabled()}
    for _press in range(150):
        user.press("Tab")
        missing.discard(user.window.focusWidget())
    assert [w.accessibleName() for w in missing if w.isVisible()] == []


def test_present_hides_the_editing_controls_but_keeps_sliders_and_weights_live(user):
    user.press("F5")
    assert user.window.isFullScreen() and user.store.look.colour("ink") == "#000000"
    assert not {"Randomise", "GELU", "Explore"} & set(user.texts())
    diagram = user.find(Diagram)
    user.wheel(user.find(QSlider), QPoint(5, 5), 5)
    user.wheel(diagram, user.spot(diagram, Cell("weight", 0, 1, 0)), 1)
    assert "0.3 × (−1.570)" in user.text()
    user.press("Esc")
    assert not user.window.isFullScreen() and "Randomise" in user.texts() and user.window.width() == 1920


@pytest.mark.parametrize("focused", [QSlider, NumberBox, Diagram, Plot, Button])
@pytest.mark.parametrize(("on", "back"), [("PgDown", "PgUp"), ("Space", "Backspace")])
def test_a_clicker_goes_through_masks_steps_and_scenes_whatever_has_the_focus(launch, focused, on, back):
    user = launch(TALK, present=True)
    user.find(focused).setFocus()
    seen = []
    for key in (on, on, on, on, on, back, back, back):
        user.press(key)
        seen.append((user.texts()[1], "68.1%" in user.texts()))
    forwards = [("One", True), ("Two", False), ("Two", True), ("Three", True), ("Three", True)]
    assert seen == [*forwards, ("Two", True), ("Two", False), ("One", True)]
    assert user.scene.model == START.model


def test_changes_during_a_talk_leave_the_stored_scene_alone(launch):
    user = launch(TALK, present=True)
    user.wheel(user.find(QSlider), QPoint(5, 5), 5)
    user.press("PgDown", "PgDown")
    assert user.store.work.lesson == TALK and user.find(NumberBox).text() == "0.25"


def test_blank_spotlight_and_keys(launch):
    user = launch(present=True)

    def pixel(x, y):
        return user.window.grab().toImage().pixelColor(x, y).name()

    user.press("B")
    assert pixel(3, 3) == pixel(960, 540) == "#000000"
    user.press("PgDown")
    assert pixel(3, 3) == "#ffffff"
    QCursor.setPos(user.window.mapToGlobal(QPoint(3, 3)))
    user.press("S")
    assert pixel(3, 3) == "#ffffff" and pixel(3, 1000) != "#ffffff"
    user.press("S", "?")
    assert "Blank the screen, in Present" in user.texts()
    user.press("Esc")
    assert user.store.look.presenting and "Blank the screen, in Present" not in user.texts()


@pytest.mark.parametrize("present", [False, True])
def test_zoom_scales_everything_and_stops_before_the_layout_breaks(launch, present):
    user = launch(TALK, present=present)
    normal = user.store.look.em
    user.press(*["Ctrl++"] * 9)
    assert user.store.look.em > normal and layout_faults(user.window) == []
    user.press("Ctrl+-")
    assert user.store.look.em < max(28, normal * 1.3)
    user.press(*["Ctrl+-"] * 9)
    assert (user.store.look.em == normal) if present else (user.store.look.em < normal)
    user.press("Ctrl+0")
    assert user.store.look.em == normal


def test_present_survives_a_resize_and_a_display_that_goes_away(launch):
    user = launch(present=True, display="a projector that is gone")
    user.window.resize(1280, 720)
    user.settle()
    assert user.store.look.em == 16 and layout_faults(user.window) == []
    QApplication.instance().screenRemoved.emit(user.window.screen())
    user.settle()
    assert user.window.isFullScreen() and user.window.geometry() == user.window.screen().geometry()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_a_quiet_notice_that_is_logged_and_keeps_the_work(user, own_home, monkeypatch):
    user.click("GELU")
    monkeypatch.setattr("actviz.state.network.edits.randomise", lambda *_arguments: 1 / 0)
    with app._report_errors(user.store):
        user.click("Randomise")
    assert "your work is kept" in user.notice and "Hidden · GELU" in user.texts()
    assert "ZeroDivisionError" in (own_home / "errors.log").read_text("utf-8")


def test_no_suggested_file_name_is_a_device_on_windows():
    assert [stem(title) for title in ("CON", "com1", "Convex: a/b")] == ["con-1", "com1-1", "convex-a-b"]
