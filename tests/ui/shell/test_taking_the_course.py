"""A student alone, who wanders off a built-in lesson and comes back."""

import pytest

from actviz.formats.lesson_file import built_in
from actviz.ui.kit.controls import Button
from actviz.ui.pages.lessons.gallery import Gallery
from actviz.ui.scene.scene_words import SceneWords
from tests.ui.audit import layout_faults

LAPTOP = (1366, 768)


def choose_lesson(user, index):
    user.click("Lessons")
    gallery = user.find(Gallery)
    user.click(gallery, user.spot(gallery, index))


def test_back_to_the_scene_brings_the_network_that_the_caption_is_about(launch):
    user = launch(built_in("start"), LAPTOP)
    user.click("Shape")
    user.click("Load an example")
    example = user.scene.model
    user.click("Back to the scene")
    assert user.scene == built_in("start").scenes[0]
    user.press("Ctrl+Z")
    assert user.scene.model == example


@pytest.mark.parametrize("way_back", ["button", "picture"])
def test_a_look_at_the_course_keeps_the_place_in_the_lesson(launch, way_back):
    recent = tuple(f"/lessons/the lecture of week {week}.actviz" for week in range(3))
    user = launch(built_in("start"), (1024, 768), recent=recent)
    user.press("PgDown", "PgDown")
    left = user.scene
    if way_back == "picture":
        choose_lesson(user, 0)
    else:
        user.click("Lessons")
        assert layout_faults(user.window) == []
        user.click("Back to the scene")
    assert user.scene == left


def test_choosing_a_lesson_with_the_mouse_puts_the_focus_on_no_button(launch):
    user = launch(built_in("start"), LAPTOP)
    choose_lesson(user, 1)
    assert "One unit" in user.texts() and not any(button.hasFocus() for button in user.all(Button))


def test_a_long_pass_can_be_skipped(launch):
    user = launch(built_in("forward-pass"), (1024, 768))
    assert "Skip the steps" not in user.texts()
    user.press("Shift+PgDown", "PgDown")
    assert layout_faults(user.window) == []
    user.click("Skip the steps")
    assert "A unit that stays silent" in user.texts() and "Skip the steps" not in user.texts()


def test_an_answer_that_needs_the_next_line_starts_on_it(launch):
    user = launch(built_in("forward-pass"), LAPTOP)
    user.press("PgDown", "PgDown")
    assert str(user.scene.answer) in user.texts(user.find(SceneWords))


@pytest.mark.parametrize("place, title", [(("gone", 1), "A small network"), (("squashing", 99), "Takeaway")])
def test_a_place_that_the_course_no_longer_has_is_no_error(launch, place, title):
    user = launch(built_in("start"), LAPTOP, course_place=place)
    user.window.documents.start(None)
    user.settle()
    assert title in user.texts()
