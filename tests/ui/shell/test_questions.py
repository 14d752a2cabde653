"""Off the script in Present: other clickers, skipping, detours, and what a scene leaves out."""

import threading
from contextlib import contextmanager

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QInputMethodQueryEvent
from PySide6.QtWidgets import QApplication, QSlider

from actviz.formats.lesson_file import built_in, built_in_names
from actviz.state.network import stepper
from actviz.state.network.presets import PRESET_TITLES, start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.data import data_of, mismatch
from actviz.state.training.edits import with_data
from actviz.state.training.run import epoch_of
from actviz.state.training.samples import with_preset
from actviz.ui.kit.layout import Card
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.network.diagram import Diagram
from actviz.ui.shell.question_bar import QuestionBar
from tests.ui.audit import layout_faults

START = start_scene()
MOONS = with_data(Work.at(Lesson(scenes=(replace(START, page="train"),))), "moons")
TALK = Lesson(
    scenes=(
        replace(stepper.go_to(START, 0), title=Words("Steps"), caption=Words("First caption")),
        replace(START, title=Words("Masks"), caption=Words("Second caption"), masked=("z:1:1", "z:1:0")),
        replace(MOONS.amend("train", planned=2), title=Words("Run"), caption=Words("Third caption")),
        replace(START, title=Words("End"), caption=Words("Last caption")),
    )
)


def stir(user):
    for x in (300, 320):
        user.move(user.window, QPoint(x, 300))
    user.settle()


def pick(user, button, entry):
    stir(user)
    user.click(button)
    user.choose(entry)


@pytest.mark.parametrize("focused", [QSlider, NumberBox, Diagram])
def test_a_full_stop_blanks_and_no_input_method_takes_the_keys(launch, focused):
    def takes_text():
        query = QInputMethodQueryEvent(Qt.InputMethodQuery.ImEnabled)
        QApplication.sendEvent(QApplication.focusWidget(), query)
        return bool(query.value(Qt.InputMethodQuery.ImEnabled))

    user = launch(present=True)
    user.window.activateWindow()
    user.find(focused).setFocus()
    user.settle()
    assert not takes_text()
    user.press(".")
    assert user.window.grab().toImage().pixelColor(500, 500).name() == "#000000" and not user.notice
    user.press(".", "Esc")
    user.find(NumberBox).setFocus()
    assert takes_text() and user.scene == START


def test_the_screen_saver_is_held_off_for_the_talk(launch, monkeypatch):
    held, released = threading.Event(), threading.Event()

    @contextmanager
    def presenting(on_fail):
        held.set()
        yield
        released.set()

    monkeypatch.setattr("wakepy.keep.presenting", presenting)
    user = launch(present=True)
    assert held.wait(20) and not released.is_set()
    user.press("Esc")
    assert released.wait(20)


def test_shift_skips_a_scene_and_going_back_lands_on_its_last_step(launch):
    user = launch(TALK, present=True)
    user.press("Right", "Shift+Right", "Shift+PgDown", "Shift+Right")
    assert "Last caption" in user.texts()
    user.press("Left")
    user.wait()
    assert epoch_of(user.scene) == 2
    user.press("Left", "Left")
    assert "Second caption" in user.texts() and "68.1%" in user.texts()
    user.press("Shift+Left")
    assert user.scene == TALK.scenes[0]
    user.press("Shift+Right", "Left")
    assert "First caption" in user.texts() and "68.1%" in user.texts()
    assert not user.window.isWindowModified()


def test_the_clicker_takes_a_planned_step_and_takes_it_back(launch):
    user = launch(START.amend("explore", backward=True))
    user.click("Edit")
    user.choose("Let the clicker")
    user.press("Ctrl+Shift+K", "F5", "PgDown")
    assert "Loss E: 0.385 → 0.336" in user.texts() and not user.store.work.changes
    user.press("PgDown")
    assert user.notice == "This is the end of the lesson"
    user.press("PgUp")
    assert "Loss E: 0.385" in user.texts() and user.scene == user.store.work.stored


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_bar_comes_with_the_pointer_fits_and_goes_with_a_click(launch, language):
    scene = TALK.scenes[1].amend("explore", backward=True)
    user = launch(replace(TALK, scenes=(scene, START)), size=(1024, 768), present=True, language=language)
    assert not user.all(QuestionBar)
    user.store.amend("explore", learning_rate=0.0001)
    stir(user)
    bar = user.find(QuestionBar)
    assert not [text for text in user.texts(bar) if "…" in text] and bar.height() <= user.store.look.px(2.1)
    user.press("PgDown")
    assert not user.all(QuestionBar)


def test_a_detour_to_another_page_has_no_caption_and_page_up_returns(launch):
    user = launch(TALK, size=(1280, 720), present=True)
    user.press("PgDown", "PgDown")
    left = user.scene
    pick(user, "Explore", "Train")
    assert "First caption" not in user.texts() and "Adam · Learning rate 0.01" in user.texts()
    assert layout_faults(user.window) == []
    user.press("PgUp")
    assert user.scene == left and "First caption" in user.texts()


@pytest.mark.parametrize("way_back", ["key", "button"])
def test_a_visit_to_another_scene_returns_to_the_step_that_was_left_and_loses_nothing(launch, way_back):
    user = launch(TALK, present=True)
    user.press("PgDown", "PgDown")
    left = user.scene
    pick(user, "1 / 4", "3 Run")
    pick(user, "Adam · Learning rate 0.01", "0.3")
    pick(user, "PReLU", "tanh")
    assert "Adam · Learning rate 0.3" in user.texts()
    user.press("PgUp") if way_back == "key" else user.click("Back to the scene")
    assert user.scene == left and user.store.work.lesson == TALK
    changed = user.store.work.changes[2]
    assert (changed.train.rate, changed.model.layers[0].function.name) == (0.3, "tanh")


def test_the_bar_restores_a_scene_that_a_question_changed(launch):
    user = launch(TALK, present=True)
    pick(user, "PReLU", "GELU")
    assert "Hidden · GELU" in user.texts()
    user.click("Restore this scene")
    assert user.scene == TALK.scenes[0]


def test_an_audience_sees_extras_only_in_a_scene_about_them(launch):
    user = launch(TALK.scenes[2], present=True)
    user.press("PgDown")
    user.wait()
    assert "moved" not in user.text() and "Noise" not in user.texts()
    pick(user, "Show", "How far")
    pick(user, "Show", "Noise")
    assert "moved 0." in user.text() and "Noise" in user.texts()
    user.press("Ctrl+2")
    assert not {"Temperature T", "Shift c"} & set(user.texts())
    user.store.amend("softmax", temperature=2.0)
    assert {"Temperature T", "Shift c"} & set(user.texts()) == {"Temperature T"}


def test_another_network_does_not_inherit_the_masks(launch):
    user = launch(Lesson(scenes=(replace(START, masked=("z:0:1", "probe:value")), START)))
    user.store.edit(with_data(user.store.work, "moons"))
    assert user.scene.masked == ("probe:value",)
    user.press("Shift+PgDown", "Shift+PgUp")
    assert user.scene.masked == ("probe:value",)
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.scene.masked == ("z:0:1", "probe:value")


@pytest.mark.parametrize("name", PRESET_TITLES)
def test_a_preset_brings_its_data(name):
    work = Work.at(Lesson(scenes=(with_preset(MOONS.amend("train", data="curve"), name),)))
    assert mismatch(work.scene.model, data_of(work)) == ""


def test_every_built_in_scene_can_go_to_train():
    misfits = [
        (name, index + 1)
        for name in built_in_names()
        for index, scene in enumerate(built_in(name).scenes)
        if mismatch(scene.model, data_of(Work.at(built_in(name), index)))
    ]
    assert misfits == []


def test_a_first_talk_that_starts_on_another_page_has_its_way_back(launch):
    user = launch(TALK, (1024, 768))
    user.press("Ctrl+2")
    user.window.presenter.start()  # before any change of size
    assert "Back to the scene" in user.text(user.find(QuestionBar))


def contents(user):
    """The area inside each card's margins."""
    areas = ((card, card.box.contentsRect()) for card in user.all(Card))
    return [QRect(card.mapTo(user.window, area.topLeft()), area.size()) for card, area in areas]


def test_without_a_caption_the_bar_covers_nothing_and_moves_nothing(launch):
    user = launch(MOONS, (1024, 768), present=True)
    before = contents(user)
    stir(user)
    assert contents(user) == before and not any(map(user.find(QuestionBar).geometry().intersects, before))


def test_the_page_makes_room_for_a_long_notice_while_it_shows(launch):
    user = launch(TALK, (1024, 768), present=True)
    before = contents(user)
    user.store.notify("One line")
    user.settle()
    assert contents(user) == before
    user.store.notify("More than one line. " * 10)
    user.settle()
    assert max(area.bottom() for area in contents(user)) <= user.window.notice.y() + 1
    user.click(user.window.notice)
    assert contents(user) == before


def test_the_learning_rate_on_train_can_be_clicked(launch):
    user = launch(MOONS, (1024, 768), present=True)
    user.click("Adam · Learning rate 0.01")
    user.choose("0.3")
    assert user.scene.train.rate == 0.3 and user.texts().count("Adam · Learning rate 0.3") == 1


def test_entering_and_leaving_each_take_one_new_look(launch):
    user, looks = launch(size=(1300, 700)), []
    before = user.store.look
    user.store.restyled.connect(lambda: looks.append(user.store.look))
    user.press("F5")
    assert set(looks) == {user.store.look} and user.store.size == user.window.size()
    looks.clear()
    user.press("Esc")
    assert set(looks) == {before}
