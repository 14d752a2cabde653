"""The built-in lessons as a course: its units, the next lesson, and the ticks."""

import pytest
from msgspec.structs import replace

from actviz.formats.course import COURSE
from actviz.formats.lesson_file import BUILT_IN_FOLDER, built_in, built_in_names
from actviz.formats.settings import load_settings
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.ui.kit.shapes import Picture
from actviz.ui.pages.lessons.gallery import Gallery


def shortened(name, last_page):
    """With two scenes that have no steps."""
    scene = replace(start_scene(), caption=Words("Look"))
    return replace(built_in(name), scenes=(scene, replace(scene, page=last_page)))


def test_every_built_in_lesson_is_in_one_unit():
    assert sorted(built_in_names()) == sorted(path.stem for path in BUILT_IN_FOLDER.glob("*.json"))


def test_the_gallery_numbers_units_and_lessons_and_arrows_move_between_units(user):
    user.click("Lessons")
    gallery, lesson = user.find(Gallery), built_in(COURSE[1].lessons[1])
    assert all(user.shows_wrapped(f"{number} {unit.title}") for number, unit in enumerate(COURSE, 1))
    assert user.shows_wrapped(f"2.2 {lesson.title}")
    gallery.setFocus()
    user.press("Down", "Right", "Return")
    assert user.store.work.lesson == lesson


@pytest.mark.parametrize(("size", "pictured"), [((1024, 768), False), ((1366, 768), True)])
def test_titles_take_the_place_of_pictures_too_small_to_read(launch, size, pictured):
    user = launch(built_in("start"), size, True)
    user.press("Ctrl+7")
    user.wait()
    assert any(isinstance(shape, Picture) for shape in user.find(Gallery).shapes) == pictured
    assert user.shows_wrapped(f"6.2 {built_in(COURSE[5].lessons[1]).title}")


def test_the_end_offers_the_next_lesson_and_ticks_this_one(launch):
    first, second = built_in_names()[:2]
    user = launch(shortened(first, "text"))
    assert "Next lesson" not in user.text()
    user.click("Next")
    assert f"Next lesson: {built_in(second).title}" in user.text()
    user.click("Next lesson")
    assert user.store.work.lesson == built_in(second) and load_settings().finished == (first,)
    user.click("Lessons")
    assert [spot.key for spot in user.find(Gallery).spots if spot.tip == "Finished"] == [0]


def test_the_last_lesson_leads_back_to_the_course(launch):
    user = launch(shortened(built_in_names()[-1], "softmax"))
    user.press("PgDown", "PgDown")
    user.click("All lessons")
    assert user.all(Gallery)
