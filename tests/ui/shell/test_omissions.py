"""A scene can leave out what its lesson has not come to."""

import pytest
from msgspec.structs import replace

from actviz.formats.lesson_file import built_in, built_in_names
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.training.edits import with_own_setting, with_rivals
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.train.race import EntrantMap


@pytest.mark.parametrize(
    ("lesson", "number", "entry", "shows"),
    [
        ("loss", 4, "The gradient", lambda user: "∂" in user.text()),
        ("off-centre", 2, "Plot of f′", lambda user: len(user.all(FunctionPlot)) == 2),
        ("no-activation", 7, "Dead units", lambda user: "dead" in user.texts()),
    ],
)
def test_the_view_menu_brings_back_what_a_scene_leaves_out(launch, lesson, number, entry, shows):
    user = launch(built_in(lesson).scenes[number - 1], (1024, 768))
    assert not shows(user)
    user.click("View")
    user.choose("Leave out", entry)
    assert shows(user)
    user.press("Ctrl+Z")
    assert not shows(user)


def test_races_count_dead_units_only_in_the_lesson_that_defines_them():
    scenes = ((name, scene) for name in built_in_names() for scene in built_in(name).scenes)
    counting = {
        name for name, s in scenes if s.page == "train" and s.train.rivals and "dead" not in s.omitted
    }
    assert counting == {"dying-relu"}


@pytest.mark.parametrize(("own", "counted"), [("relu", [True, False, False]), ("tanh", [False] * 3)])
def test_a_race_counts_dead_units_only_for_a_function_that_can_die(launch, own, counted):
    scene = with_own_setting(replace(start_scene(), page="train"), Function.named(own))
    user = launch(with_rivals(scene, [Function.named("sigmoid"), Function.named("leaky_relu")]), (1024, 768))
    maps = user.all(EntrantMap)
    assert ["dead" in user.texts(each) for each in maps] == counted
    sides = [each.frame.rect.w for each in maps]
    assert max(sides) - min(sides) <= 1
