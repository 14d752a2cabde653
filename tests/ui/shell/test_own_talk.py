"""A lecturer writes a talk from the screen alone, gives it with a clicker, and takes questions."""

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from actviz.formats.lesson_file import built_in
from actviz.state.network.space_stages import position_of
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson
from actviz.state.training.run import epoch_of
from actviz.ui.kit.controls import Button
from actviz.ui.kit.typeset import inline_formula
from actviz.ui.pages.lessons.scene_list import SceneList
from actviz.ui.shell.question_bar import QuestionBar
from tests.needs import skip_without_japanese_font
from tests.ui.audit import layout_faults
from tests.ui.shell.test_questions import MOONS, START, TALK, pick, stir


def write(user):
    user.click("Lessons")
    user.click("Write this lesson")


def test_the_clicker_trains_an_added_scene_whose_network_is_untrained(launch):
    user = launch(MOONS)
    user.press("Ctrl+K")
    write(user)
    assert "The clicker trains to epoch 100." in user.text()
    user.press("F5", "Right")
    user.hurry()
    assert epoch_of(user.scene) == 100


def test_a_trained_network_is_added_as_it_is_and_the_editor_says_how_to_plan_a_run(launch):
    user = launch(replace(START, page="train"))
    user.press("Ctrl+K")
    write(user)
    assert not user.scene.train.planned and "Pause at epoch" in user.text()


@pytest.mark.parametrize(
    ("title", "hint"), [("Find $u$", "A title is plain text"), ("$5 or $10", "right-click it")]
)
def test_the_editor_tells_of_plain_titles_and_hidden_values(launch, title, hint):
    user = launch(replace(START, title=Words(title)))
    write(user)
    assert hint in user.text()


def test_a_changed_scene_can_be_kept_or_added_with_or_without_a_caption(launch):
    user = launch(TALK, (1024, 768))
    user.press("Ctrl+K")
    user.click("tanh")
    assert "Scene 2 · Changed" in user.texts()
    user.click("Keep")
    assert user.store.work.stored.model.layers[0].function.name == "tanh"
    user.press("Shift+PgDown")
    user.click("ReLU")
    assert layout_faults(user.window) == []
    user.click("Add scene")
    scenes = user.store.work.lesson.scenes
    assert scenes[2] == TALK.scenes[1] and scenes[3].model.layers[0].function.name == "relu"


def test_opening_a_scene_rings_no_tab_and_the_clickers_arrows_rehearse(launch):
    user = launch(TALK)
    write(user)
    scenes = user.find(SceneList)
    user.double_click(scenes, user.spot(scenes, 1))
    assert user.store.work.index == 1 and not any(button.hasFocus() for button in user.all(Button))
    user.press("Right")
    assert len(user.scene.masked) == 1
    user.press("Shift+Right")
    assert user.store.work.index == 2


def test_a_menu_at_the_foot_of_the_screen_leaves_its_button_in_view(launch):
    user = launch(TALK, QApplication.primaryScreen().availableSize().toTuple())
    write(user)
    button = user.find(Button, "Copy from")
    user.click(button)
    assert (
        QApplication.activePopupWidget().geometry().bottom()
        <= button.mapToGlobal(button.rect().topLeft()).y()
    )


def test_a_sum_in_a_caption_has_its_limits_beside_it():
    for limits in ("_{j=1}^n", "_j"):
        beside = inline_formula(rf"\sum\nolimits{limits} x")
        assert inline_formula(rf"\sum{limits} x").height == beside.height


def test_home_goes_to_the_first_scene(launch):
    user = launch(TALK, present=True)
    user.press("Shift+Right", "Shift+Right", "Home")
    assert user.scene == TALK.scenes[0]


def test_every_press_back_goes_back_a_stage(launch):
    scene = next(s for s in built_in("bending-space").scenes if str(s.title) == "Layer by layer")
    user = launch(Lesson(scenes=(scene, TALK.scenes[3])), present=True)
    user.press("Shift+Right", "Left")
    last = position_of(user.scene)
    user.press("Left", "Left")
    assert position_of(user.scene) == last - 2


@pytest.mark.parametrize(("button", "entry"), [("Adam · Learning rate 0.01", "0.1"), ("PReLU", "tanh")])
def test_a_question_about_a_run_is_answered_from_the_same_first_weights(launch, button, entry):
    def weights(ask_after_run):
        user = launch(TALK.scenes[2], present=True)
        if ask_after_run:
            user.press("Right")
            user.wait()
        pick(user, button, entry)
        assert epoch_of(user.scene) == 0
        user.press("Right")
        user.wait()
        assert epoch_of(user.scene) == 2
        layers = user.scene.model.layers
        user.quit()
        return layers

    assert weights(ask_after_run=True) == weights(ask_after_run=False)


def test_the_language_changes_without_leaving_present(launch):
    skip_without_japanese_font()
    user = launch(replace(TALK.scenes[3], page="text"), present=True)
    pick(user, "Show", "日本語")
    assert user.store.look.presenting and "表示" in user.texts()


@pytest.mark.parametrize("bar_first", [False, True])
def test_a_notice_stands_clear_of_the_bar(launch, bar_first):
    user = launch(present=True)
    steps = [lambda: user.store.notify("A notice"), lambda: stir(user)]
    for step in reversed(steps) if bar_first else steps:
        step()
    assert user.notice and not user.window.notice.geometry().intersects(user.find(QuestionBar).geometry())


def test_a_disabled_button_is_pale_in_present(launch):
    user = launch(TALK.scenes[2], present=True)
    [rewind] = [button for button in user.all(Button) if not button.isEnabled()]

    def darkest():
        image = rewind.grab().toImage()
        pixels = (image.pixel(x, y) for x in range(image.width()) for y in range(image.height()))
        return min(QColor(pixel).lightnessF() for pixel in pixels)

    assert darkest() > 0.6
    user.press("Right")
    user.wait()
    assert darkest() < 0.1


def test_next_is_off_at_the_end_of_an_own_lesson(launch):
    slides = (replace(START, page="text", title=Words(title), caption=Words("Text")) for title in "AB")
    user = launch(Lesson(scenes=tuple(slides)))
    user.click("Next")
    assert user.store.work.index == 1 and not user.find(Button, "Next").isEnabled()
    user.click("Back")
    assert user.find(Button, "Next").isEnabled()
