"""Small things that mislead a reader: colours, labels, contrast and a small screen."""

import math

import pytest
from msgspec.structs import replace

from actviz.formats.lesson_file import built_in
from actviz.formats.settings import Settings
from actviz.state import numbers
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import PAGES, Work
from actviz.ui.kit.axes import Frame, grid
from actviz.ui.kit.shapes import Group, Line, Rect
from actviz.ui.kit.theme import Look, function_tones
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.scene.render import render_scene
from actviz.ui.training.loss_chart import LossChart
from tests.ui.audit import layout_faults
from tests.ui.user import text_shapes

COMPARED = tuple(map(Function.named, ("tanh", "relu", "sigmoid")))


def test_an_activation_has_one_colour_on_every_page(launch):
    scene = start_scene().amend("explore", pins=COMPARED).amend("train", rivals=COMPARED[::-1])
    seen = set()
    for page, kind in (("explore", FunctionPlot), ("train", LossChart), ("depth", Chart)):
        user = launch(replace(scene, page=page))
        user.wait()
        labels = {each.text: each.colour for each in text_shapes(user.all(kind)[0].shapes)}
        seen.add(tuple(labels[name] for name in ("tanh", "ReLU", "Sigmoid")))
    assert len(seen) == 1 and len(set(seen.pop())) == 3


def test_compared_functions_never_share_a_colour():
    names = ["elu", "relu", "relu", "formula", "tanh", "formula", "sigmoid"]
    assert len(set(function_tones(names))) == len(names)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_identity_is_unlike_the_functions_that_it_races(theme):
    tones = function_tones(["identity", "sigmoid", "relu", "tanh"])
    identity, *others = (bytes.fromhex(Look(theme).colour(tone)[1:]) for tone in tones)
    assert min(math.dist(identity, other) for other in others) > 90


def test_shade_says_so_when_there_is_nothing_to_shade(launch):
    user = launch(start_scene().amend("explore", shade=True))
    assert "Nothing to shade" in user.text()
    user.click("ReLU")
    assert "Nothing to shade" not in user.text() and "inactive" in user.text()


def test_a_tiny_probability_is_neither_zero_nor_a_power_of_ten():
    assert [numbers.percent(share) for share in (0, 2.4e-19, 0.0006)] == ["0%", "<0.1%", "0.1%"]


@pytest.mark.parametrize("unit", range(4))
def test_a_gradient_label_stands_beside_its_own_input(launch, unit):
    scene = start_scene().amend("explore", backward=True, selection=Cell("weight", 0, unit, 0))
    spots = launch(scene, size=(1280, 720)).find(Diagram).spots
    inputs = {s.key.unit: s.rect.cy for s in spots if isinstance(s.key, Cell) and s.key.kind == "input"}
    labels = {
        s.key.source: s.rect.cy
        for s in reversed(spots)
        if isinstance(s.key, Cell) and (s.key.kind, s.key.layer) == ("weight", 0)
    }
    nearest = {source: min(inputs, key=lambda i: abs(inputs[i] - y)) for source, y in labels.items()}
    assert nearest == {source: source for source in range(4)}


def test_unselected_edges_have_a_contrast_of_three_in_present(launch):
    def luminance(colour):
        channels = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour[1:])]
        return sum(share * part for share, part in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    groups = [shape for shape in launch(present=True).find(Diagram).shapes if isinstance(shape, Group)]
    edges = [shape for group in groups for shape in group.shapes if isinstance(shape, Line)]
    assert len(edges) == 24 and min(1.05 / (luminance(edge.colour) + 0.05) for edge in edges) >= 3


def test_a_new_layer_has_the_chosen_function(user):
    user.click("GELU")
    user.click("Train")
    for button in ("Remove a layer", "Add a layer", "Add a layer"):
        user.click(button)
    assert [layer.function.name for layer in user.scene.model.layers] == ["gelu", "gelu", "softmax"]


def test_a_figure_has_no_scene_counter(qapp):
    rendering = render_scene(Work.at(built_in("step"), 1), Settings("en"))
    texts = [each.text for part in rendering.parts for each in text_shapes(part.shapes)]
    assert str(built_in("step").scenes[1].title) in texts and not any(t.startswith("2 / ") for t in texts)


def test_an_axis_in_the_millions_keeps_its_labels(qapp):
    frame = Frame(Rect(48, 10, 400, 300), (0, 10), (0, 6.1e6))
    _lines, labels = grid(Look(), Rect(0, 0, 460, 340), frame, False, False)
    on_y_axis = [each.text for each in labels if each.bounds().right < 48 and each.baseline < 320]
    assert on_y_axis == ["×10⁶", "0", "1", "2", "3", "4", "5"]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("present", [False, True])
def test_every_page_fits_an_800_by_600_projector(launch, language, present):
    for page in PAGES[: -1 if present else None]:
        user = launch(replace(start_scene(), page=page), (800, 600), present, language=language)
        user.wait()
        assert user.window.size().toTuple() == (800, 600) and layout_faults(user.window) == [], page
