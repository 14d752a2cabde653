"""Nothing is clipped, overlaps or is too small, in many states and at every size."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.core.catalogue import CATALOGUE
from actviz.formats.lesson_file import built_in
from actviz.state.network import edits, focus, stepper
from actviz.state.network.presets import presets, start_scene
from actviz.state.notation import Notation
from actviz.state.schema.base import Function, Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import Spread
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training import samples
from actviz.state.training.edits import build_network, with_table
from actviz.ui.kit.controls import Button
from actviz.ui.kit.shapes import Box, Group, Line, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.matrices import Matrices
from tests.benchmarks.harness import largest_scene
from tests.ui.audit import box_faults, layout_faults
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
    "loss": focus.select(START, Cell("target", 1, 1)).amend("explore", loss=True),
    "stepping": stepper.go_to(WORKED, 23),
    "pins": START.amend("explore", pins=PINS, probe=0.0, shade=True),
    "squash": focus.pick_function(START, Function.named("sigmoid")).amend(
        "explore", spread=Spread(), shade=True
    ),
    "about": START.amend("explore", about=True),
    "function alone": START.amend("explore", about=True, pins=PINS).with_filling_card("explore", "function"),
    "network alone": WORKED.with_filling_card("explore", "network"),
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


@pytest.mark.parametrize("caption", ["", "Two\nlines"])
@pytest.mark.parametrize("present", [False, True])
def test_every_function_on_a_small_screen(launch, present, caption):
    start = replace(START, caption=Words(caption))
    scenes = {name: focus.pick_function(start, Function.named(name)) for name in CATALOGUE}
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
        user.store.view(user.store.work.at_scene(index))
        user.settle()
        assert "←" in user.text(user.find(Arithmetic))


def rents():
    """A lesson with a regression on a table, in yen."""
    x = np.random.default_rng(0).normal((40, 20, 10), (14, 12, 6), (60, 3)).round()
    names = ("面積（㎡）", "築年数（年）", "駅徒歩（分）")
    table = Table.of("Rents", names, "家賃（円）", (), x, x @ (2000, -500, -300) + 30_000)
    work = with_table(Work.at(Lesson(scenes=(START,))), table)
    return replace(work.lesson, scenes=(replace(build_network(work, (2,)), page="explore"),))


def after_a_step(scene, **view):
    """Its weights then have all their digits."""
    return replace(scene, model=edits.take_gradient_step(scene.model, 0.05)).amend("explore", **view)


def test_the_audit_finds_text_that_spills_or_is_covered(user):
    def faults(width, cover):
        sheet = Sheet(user.store.look)
        sheet.box(Rect.around(0, 0, width, 30), "card", "ink")
        sheet.text(0, 0, "−0.123456", align="centre")
        sheet.box(Rect(cover, -15, 50, 30), "card")
        return box_faults(sheet.shapes)

    assert faults(100, 60) == []
    assert faults(70, 60) == ["spills: '−0.123456'"] and faults(100, 30) == ["covered: '−0.123456'"]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("present", [False, True])
@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_no_number_is_covered_or_spills_with_any_digits(launch, size, present, language):
    """The languages share the views between them, so that each meets every network with all digits."""
    user, found = launch(rents(), size, present, language=language), {}
    networks = {name: samples.with_preset(user.scene, name) for name in presets()} | {"rents": user.scene}
    for digits in (1, 2, 3, 4, 6, 9):
        user.store.configure(notation=Notation("uz", digits))
        scenes = {
            f"{name}, {digits} digits, {weights=}, {backward=}": after_a_step(
                scene, all_weights=weights, backward=backward, matrices=weights != backward
            )
            for (name, scene), weights, backward in product(networks.items(), *[(False, True)] * 2)
            if (digits + weights + backward) % 2 == (language == "ja")
        }
        found |= faults_in(user, scenes)
    assert found == {}


@pytest.mark.parametrize("present", [False, True])
def test_huge_and_tiny_numbers_stay_in_their_boxes(launch, present):
    scenes, textbook = {}, samples.with_preset(START, "textbook")
    for value in (-98765.432109, -1.2345e-18):
        model = textbook.model
        for cell in edits.editable_cells(model):
            model = edits.with_value(model, cell, value)
        scene = replace(textbook, model=model)
        scenes[str(value)] = scene.amend("explore", all_weights=True, backward=True, matrices=True)
    assert faults_in(launch(size=(1024, 768), present=present, notation=Notation("uz", 6)), scenes) == {}


def test_every_long_label_of_a_small_network_stands_on_its_own_edge_alone(launch):
    scene = after_a_step(samples.with_preset(START, "textbook"), all_weights=True, backward=True)
    user = launch(scene, (1024, 768), notation=Notation("uz", 6))
    diagram, weights = (
        user.find(Diagram),
        [c for c in edits.editable_cells(scene.model) if c.kind == "weight"],
    )
    assert {user.store.look.notation.short(edits.value_at(scene.model, c)) for c in weights} <= set(
        user.texts()
    )
    edges = [shape for shape in diagram.shapes if isinstance(shape, Line) and shape.width < 7]
    for cell in weights:
        rect = next(spot.rect for spot in diagram.spots if spot.key == cell)
        heights = {
            np.interp(rect.cx, *zip(edge.start, edge.end, strict=True), left=-1, right=-1) for edge in edges
        }
        assert sum(rect.contains(rect.cx, y) for y in heights) == 1


def test_a_prediction_reads_in_the_units_of_the_table_and_hides_with_z(launch):
    user = launch(rents(), (1024, 768))
    diagram, scaling = user.find(Diagram), user.scene.model.target_scaling
    z, (mean,), (spread,) = user.scene.model.trace.z[-1][0], scaling.mean, scaling.spread
    rent = round(z * spread + mean)
    user.click(diagram, user.spot(diagram, Cell("unit", 1, 0)))
    shown = {"家賃（円）", f"{rent:,}", "actual 100,800", "Row 1: 100,800", "Output unit 1: 家賃（円）"}
    assert shown <= set(user.texts()) and layout_faults(user.window) == []
    assert f"= {z:.5f} × {spread:.0f} + {mean:.0f} ≈ {rent}" in user.text(user.find(Arithmetic))
    user.store.edit(replace(user.scene, masked=("z:1:0",)))
    user.settle()
    assert "= ? ×" in user.text() and not any(str(n) in user.text().replace(",", "") for n in (rent, 100800))
    user.store.edit(replace(user.scene, masked=()).amend("model", inputs=(1.0, 2.0, 3.0)))
    user.settle()
    assert "actual" not in user.text()
    user.store.amend("model", inputs=(1e8, 1e8, 1e8))
    user.store.configure(notation=Notation("uz", 6))
    user.settle()
    assert layout_faults(user.window) == []


@pytest.mark.parametrize(("cell", "sides"), [(Cell("weight"), 1), (Cell("weight", 0, 8, 20), 2)])
def test_dots_stand_for_what_a_matrix_leaves_out(launch, cell, sides):
    user = launch(focus.select(largest_scene(), cell).amend("explore", matrices=True), (1024, 768))
    matrices = user.find(Matrices)
    cells, texts = [spot.key for spot in matrices.spots], user.texts(matrices)
    rows, inputs = ({c.unit for c in cells if c.kind == kind} for kind in ("bias", "input"))
    assert {c.source for c in cells if c.kind == "weight"} == inputs
    assert (texts.count("⋯"), texts.count("⋮")) == (sides * len(rows), sides * (len(inputs) + 3))


def at_scene(launch, lesson, number, *view, **settings):
    user = launch(built_in(lesson), *view, **settings)
    user.store.view(user.store.work.at_scene(number - 1))
    user.settle()
    return user


@pytest.mark.parametrize("lesson, number", [("backpropagation", 3), ("start", 1)])
def test_each_edge_is_drawn_once_so_nothing_shows_between_its_dashes(launch, lesson, number):
    shapes = at_scene(launch, lesson, number, (1024, 768), True).find(Diagram).shapes
    shapes = [each for shape in shapes for each in (shape.shapes if type(shape) is Group else [shape])]
    ends = [(shape.start, shape.end) for shape in shapes if type(shape) is Line]
    assert len(ends) == len(set(ends)) == 4 * 4 + 4 * 3


def drawn(user, kind):
    return {text.text: text for text in text_shapes(user.find(kind).shapes)}


@pytest.mark.parametrize("number", range(1, 6))
def test_backward_arithmetic_is_large_on_a_small_projector(launch, number):
    user = at_scene(launch, "backpropagation", number, (1024, 768), True)
    assert drawn(user, Arithmetic)["0.01"].size > 1.25 * user.store.look.floor


@pytest.mark.parametrize("number", range(1, 4))
def test_the_loss_is_taught_without_gradients(launch, number):
    text = at_scene(launch, "loss", number).text()
    assert "t = " in text and "Loss E: ?" in text and "E = " in text
    assert not set("δ∇∂η") & set(text)


def test_the_loss_alone_is_the_last_step(launch):
    user = launch(START)
    for name in ("Loss", "Step through"):
        user.click(name)
    assert "Loss E: ?" in user.text()
    user.store.view(stepper.go_to(user.scene, len(stepper.stages(user.scene)) - 1))
    user.settle()
    assert "Loss E: 0.385" in user.text() and "≈ 0.385" in user.text(user.find(Arithmetic))


@pytest.mark.parametrize("backward", [False, True])
def test_every_weight_into_the_selected_output_has_a_label(launch, backward):
    user = launch(
        replace(START, caption=Words("Two\nlines")).amend("explore", backward=backward), (1024, 768), True
    )
    for filled, unit in product(("", "network"), range(3)):
        user.store.view(focus.select(user.scene, Cell("unit", 1, unit)).with_filling_card("explore", filled))
        user.settle()
        assert {Cell("weight", 1, unit, i) for i in range(4)} <= {s.key for s in user.find(Diagram).spots}


def test_backward_arithmetic_takes_two_columns_to_be_larger(launch):
    user = at_scene(launch, "backpropagation", 4, (1024, 768))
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
    assert "x1" not in texts and "x1" in user.text(user.find(Diagram))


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
