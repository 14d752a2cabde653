"""Nothing is clipped, overlaps or is too small, in many states and at every size."""

import pytest
from msgspec.structs import replace

from actviz.core.catalogue import CATALOGUE
from actviz.formats.lesson_file import built_in
from actviz.lesson.base import Function, Words
from actviz.lesson.explore import focus, samples, stepper
from actviz.lesson.explore.state import Cell, Spread
from actviz.lesson.notation import Notation
from actviz.lesson.presets import start_scene
from actviz.ui.explore.arithmetic import Arithmetic
from actviz.ui.explore.diagram import Diagram
from actviz.ui.explore.matrices import Matrices
from actviz.ui.kit.controls import Button
from actviz.ui.kit.shapes import Box
from tests.benchmarks.harness import largest_scene
from tests.ui.audit import layout_faults
from tests.ui.user import text_shapes

START = start_scene()
WORKED = samples.with_preset(START, "worked")
PINS = tuple(map(Function.named, ("relu", "leaky_relu", "gelu", "swish", "mish", "elu")))
STATES = {
    "start": START,
    "output": focus.select(START, Cell("unit", 1, 2)),
    "all weights": WORKED.amend("explore", all_weights=True),
    "matrices": START.amend("explore", matrices=True),
    "xor": samples.with_preset(START, "xor").amend("explore", backward=True),
    "neuron": samples.with_preset(START, "neuron"),
    "backward": START.amend("explore", backward=True),
    "stepping": stepper.go_to(WORKED, 23),
    "pins": START.amend("explore", pins=PINS, probe=0.0, shade=True),
    "squash": focus.picked(START, Function.named("sigmoid")).amend("explore", spread=Spread(), shade=True),
    "about": START.amend("explore", about=True),
    "function alone": START.amend("explore", panels="function", about=True, pins=PINS),
    "network alone": WORKED.amend("explore", panels="network"),
    "tiny values": replace(START, model=replace(START.model, inputs=(50, 0, 0, 30))),
    "largest": largest_scene(),
    "largest matrices": largest_scene().amend("explore", matrices=True, backward=True),
}
SCREENS = [((1024, 768), False), ((1366, 700), False), ((1920, 1080), False)]
SCREENS += [(size, True) for size in ((1024, 768), (1280, 720), (1920, 1080), (3840, 2160))]


def faults_in(user, scenes):
    found = {}
    for name, scene in scenes.items():
        user.store.view(scene)
        user.settle()
        found[name] = layout_faults(user.window, allow_elision="largest" in name)
    return {name: faults for name, faults in found.items() if faults}


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("size", "present"), SCREENS)
def test_every_state(launch, size, present, language):
    assert faults_in(launch(size=size, present=present, language=language), STATES) == {}


@pytest.mark.parametrize("present", [False, True])
def test_every_function_on_a_small_screen(launch, present):
    scenes = {name: focus.picked(START, Function.named(name)) for name in CATALOGUE}
    assert faults_in(launch(size=(1024, 768), present=present), scenes) == {}


@pytest.mark.parametrize("present", [False, True])
def test_the_other_notation_with_six_digits(launch, present):
    assert faults_in(launch(size=(1024, 768), present=present, notation=Notation("za", 6)), STATES) == {}


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("size", "present"), SCREENS)
def test_the_start_network_shows_every_value_under_a_caption(launch, size, present, language):
    user = launch(replace(START, caption=Words("Two\nlines")), size, present, language=language)
    for backward in (False, size[1] > 700):
        user.store.amend("explore", backward=backward)
        user.settle()
        assert {"1.160", "−0.800", "−2.360", "0.217", "b = 2.8", "b = 1.5", "68.1%"} <= set(user.texts())
        assert layout_faults(user.window) == []


@pytest.mark.parametrize(("size", "present"), SCREENS)
def test_the_backpropagation_lesson_always_shows_the_update(launch, size, present):
    user = launch(built_in("backpropagation"), size, present)
    for index in range(5):
        user.store.view(user.store.work.turned_to(index))
        user.settle()
        assert "←" in user.reads(user.find(Arithmetic))


def at_scene(launch, lesson, number, *view, **settings):
    user = launch(built_in(lesson), *view, **settings)
    user.store.view(user.store.work.turned_to(number - 1))
    user.settle()
    return user


def drawn(user, kind):
    return {text.text: text for text in text_shapes(user.find(kind).shapes)}


def test_backward_arithmetic_takes_two_columns_to_be_larger(launch):
    user = at_scene(launch, "backpropagation", 4, (1024, 768), True)
    texts = drawn(user, Arithmetic)
    assert texts["0.385"].baseline == texts["−0.891"].baseline < texts["−0.191"].baseline
    assert texts["0.385"].size > user.store.look.floor


def test_the_stepper_shares_a_row_with_the_backward_controls(launch):
    user = at_scene(launch, "backpropagation", 2, (1024, 768))
    buttons = (user.find(Button, name) for name in ("Take one step", "Next step"))
    assert len({button.mapTo(user.window, button.rect().center()).y() for button in buttons}) == 1


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("backward", [False, True])
def test_the_percentages_of_a_column_stand_alike(launch, language, backward):
    user = launch(START.amend("explore", backward=backward), (1024, 768), True, language=language)
    texts, names = drawn(user, Diagram), map(str, START.model.output_names)
    shares = [texts[share] for share in ("10.3%", "68.1%", "21.7%")]
    drops = [share.baseline - texts[name].baseline for share, name in zip(shares, names, strict=True)]
    assert len({share.x for share in shares}) == 1 and max(drops) - min(drops) <= 1


def test_the_last_heading_stands_over_its_values_and_apart_from_its_neighbour(launch):
    texts = drawn(at_scene(launch, "no-activation", 2), Diagram)
    value, heading = texts[" = 13.000"], texts["Value"]
    assert texts["y"].x <= heading.x and heading.x + heading.width <= value.x + value.width
    texts = drawn(launch(START, (1024, 768), True, language="ja"), Diagram)
    output = texts["出力層 · ソフトマックス"]
    assert texts["確率"].x - output.x - output.width > 2 * output.size


def test_a_gradient_keeps_clear_of_its_frame(launch):
    user = at_scene(launch, "backpropagation", 4, (1024, 768), True)
    text = drawn(user, Diagram)["∇ −0.891"]
    frame = next(spot.rect for spot in user.find(Diagram).spots if spot.key == Cell("weight", 1, 1, 2))
    assert frame.w - text.width > 0.6 * text.size


def test_a_small_network_has_large_labels_on_every_weight_and_subscripts(launch):
    user = at_scene(launch, "no-activation", 1)
    texts = drawn(user, Diagram)
    assert texts["−1.0"].size > 1.3 * user.store.look.em
    assert "x1" not in texts and "x1" in user.reads(user.find(Diagram))


def test_a_selected_unit_highlights_its_row_of_the_matrix(launch):
    user = at_scene(launch, "forward-pass", 6)
    matrices, yellow = user.find(Matrices), user.store.look.colour("selected")
    marks = [shape.rect for shape in matrices.shapes if isinstance(shape, Box) and shape.fill == yellow]
    lit = {spot.key for spot in matrices.spots if any(m.contains(spot.rect.cx, spot.rect.cy) for m in marks)}
    assert lit == {Cell("unit"), Cell("bias"), *(Cell("weight", 0, 0, source) for source in range(4))}


def test_columns_of_equal_size_stand_level(launch):
    user = launch(samples.with_preset(START, "textbook"))
    diagram = user.find(Diagram)
    hidden, output = ([user.spot(diagram, Cell("unit", k, j)).y() for j in (0, 1)] for k in (0, 1))
    assert hidden == output
