"""On every page, each symbol and dot says what it is, to the pointer and to the keyboard."""

from unittest.mock import patch

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSlider

from actviz.state.network import edits
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.explore import Spread
from actviz.state.terms import NetworkTerm, RowTerm
from actviz.state.training.data import task_of
from actviz.state.training.descent import go_to_step
from actviz.state.training.edits import with_rivals, with_row
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.markers import Scatter
from actviz.ui.kit.shapes import Box, Group, Rect, Text
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.depth.distributions import Distributions
from actviz.ui.pages.depth.layer_figures import LayerFigures
from actviz.ui.pages.explore.colour_key import ColourKey
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.practice.diagram import ExerciseDiagram
from actviz.ui.pages.shape.curve.formula import CurveFormula
from actviz.ui.pages.shape.curve.sum_plot import SumPlot
from actviz.ui.pages.shape.curve.unit_plots import BendPlot
from actviz.ui.pages.shape.space.stage_slider import StageSlider
from actviz.ui.pages.softmax.flow import Flow
from actviz.ui.pages.softmax.working import Working
from actviz.ui.pages.train.activation_plot import ActivationPlot
from actviz.ui.pages.train.confusion import Confusion
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.scene.temporary_page import open_practice
from tests.softmax_scenes import scene_of
from tests.state.training.test_descent import deep, work
from tests.ui.pointing import lit_widgets, point
from tests.ui.test_masks import views

LAPTOP = (1366, 768)
TRAIN = replace(start_scene(), page="train")


def scenes():
    adam = go_to_step(work(deep(optimiser="adam")), 3)
    race = with_rivals(TRAIN, [Function.named("tanh")])
    tempered = scene_of(2, 1, temperature=2.0)
    wide = replace(start_scene(), model=edits.resize(start_scene().model, 1, 40))
    return views() | {"others": [wide, adam, race, tempered, replace(start_scene(), page="digits")]}


def flatten(shapes):
    for shape in shapes:
        yield from flatten(shape.shapes) if isinstance(shape, Group) else [shape]


def symbols_and_dots(widget):
    """What each is, and its middle. A legend's key has its words beside it."""
    shapes = list(flatten(widget.shapes))
    for shape, following in zip(shapes, [*shapes[1:], None], strict=False):
        match shape:
            case Text(face="math") if any(map(str.isalpha, shape.text)):
                yield shape.text, (shape.x + shape.width / 2, shape.baseline - shape.size / 3)
            case Scatter() if len(shape._xy) > 1 or not isinstance(following, Text):
                yield from ((shape.marker, at) for at in shape._xy.tolist())
            case Box(rect) if rect.w == rect.h <= 2 * shape.radius + 1:
                yield (shape.fill, rect.w), (rect.cx, rect.cy)


def unexplained(user, tried):
    """Each has a term, and the pointer rests on one of each kind."""
    for widget in user.all(Drawn, user.window.scene_view.page):
        for kind, at in () if isinstance(widget, QAbstractSlider | StageSlider) else symbols_and_dots(widget):
            name = type(widget).__name__, kind
            if not widget.term_at(*at) or (name not in tried and not point(user, widget, at)):
                yield name
            tried.add(name)


@pytest.mark.parametrize("name", scenes())
def test_every_symbol_and_dot_explains_itself(launch, name):
    user, tried = launch(size=LAPTOP), set()
    user.window.setUpdatesEnabled(False)
    for scene in scenes()[name]:
        user.store.view(scene)
        user.wait()
        assert not set(unexplained(user, tried))
    assert tried


@pytest.mark.parametrize("backward", [False, True])
def test_practice_explains_its_symbols_and_edges(launch, backward):
    user = launch(start_scene().amend("explore", backward=backward), LAPTOP)
    open_practice(user.store)
    user.settle()
    assert not set(unexplained(user, set()))
    diagram = user.find(ExerciseDiagram)
    [(x0, y0), (x1, y1)] = diagram.places_of(NetworkTerm("w", 1, (0, 0)))[0]
    assert "A weight" in point(user, diagram, ((x0 + x1) / 2, (y0 + y1) / 2))


def test_a_point_tells_each_racers_own_answer_and_is_lit_on_every_map(launch):
    user = launch(with_rivals(TRAIN, [Function.named("sigmoid")]), LAPTOP)
    task, maps = task_of(user.store.work), user.all(DecisionMap)
    row = int(task.data.x[:, 2].argmax())  # the longest petal, which stands alone
    words = [point(user, each, each.places_of(RowTerm(row))[0]) for each in maps]
    z = user.scene.model.network.forward(task.inputs(task.data.x[[row]])).z[-1][0, 2]
    assert f"point {row + 1}: class “virginica”" in words[0]
    assert user.store.look.notation.percent(z) in words[0]
    assert words[0] != words[1] and lit_widgets(user) == set(maps)


def test_the_followed_point_does_not_tell_a_hidden_output(launch):
    user = launch(TRAIN, LAPTOP)
    row = int(task_of(user.store.work).data.x[:, 2].argmax())
    user.store.view(replace(with_row(user.store.work, row), masked=("z:1:2",)))
    user.settle()
    decision_map = user.find(DecisionMap)
    words = point(user, decision_map, decision_map.places_of(RowTerm(row))[0])
    assert "virginica" in words and "%" not in words


def test_the_words_of_training_and_practice_explain_themselves(launch):
    def explain(label):
        widget, shape = next(
            (widget, shape)
            for widget in user.all(Drawn)
            for shape in flatten(widget.shapes)
            if isinstance(shape, Text) and shape.text == label
        )
        return point(user, widget, shape.bounds())

    user = launch(TRAIN, LAPTOP)
    user.wait()
    assert "one round" in explain("Epoch") and "optimiser" in explain("Adam · Learning rate 0.01")
    assert "right answer" in explain("Loss by epoch") and "share" in explain("Accuracy")
    assert "learns from" in explain("training") and "bars" in explain("sums u")
    open_practice(user.store)
    user.settle()
    assert "other numbers" in explain("Seed")


def test_one_logit_is_lit_alone(launch):
    user = launch(scene_of(2.5, 1.5, 0.5), LAPTOP)
    flow, working = user.find(Flow), user.find(Working)
    at = user.spot(flow, ("u", 1))
    assert "Class 2" in point(user, flow, (at.x(), at.y())) and lit_widgets(user) == {flow, working}
    lit = flow.places_of(user.window.explainer.term)
    assert {flow.spot_at(rect.cx, rect.cy).key for rect in lit} == {("u", 1)}


def test_a_joint_lights_its_unit_in_the_formula_and_the_small_plots(launch):
    user = launch(views()["curve"][0], LAPTOP)
    plot, term = user.find(SumPlot), NetworkTerm("unit", 0, (1,))
    assert "Hidden unit 2 Its joint" in point(user, plot, plot.places_of(term)[0])
    assert lit_widgets(user) == {plot, user.find(CurveFormula)}
    bend = user.find(BendPlot)
    assert "Hidden unit 2" in point(user, bend, bend.places_of(term)[-1][0])


def test_a_mean_on_depth_is_lit_in_both_charts_and_the_table(launch):
    user = launch(views()["layers"][0].amend("depth", measure="mean"), LAPTOP)
    user.wait()
    chart = user.find(Chart)
    assert "The mean of this layer" in point(user, chart, chart.places_of(chart.current_term())[0])
    assert lit_widgets(user) == {chart, user.find(Distributions), user.find(LayerFigures)}


def press_and_pause(user, key):
    explainer = user.window.explainer
    explainer.key_timer.setInterval(0)
    QTest.keyClick(user.window.windowHandle(), key)
    user.settle()
    return user.text(explainer) if explainer.isVisible() else ""


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("forward", Diagram, "A weight"),
        ("train", DecisionMap, "point"),
        ("curve", SumPlot, "Its joint"),
        ("layers", Chart, "hidden layer"),
    ],
)
def test_the_keyboards_cursor_is_explained_where_it_moves_to(launch, name, kind, words):
    user = launch(TRAIN if name == "train" else views()[name][0], LAPTOP)
    user.wait()
    user.find(kind).setFocus()
    assert words in press_and_pause(user, Qt.Key.Key_Right) and user.window.explainer.places


def test_changing_a_number_or_presenting_brings_up_no_words(launch):
    user = launch(size=LAPTOP)
    user.find(Diagram).setFocus()
    assert press_and_pause(user, Qt.Key.Key_Right)
    before = user.scene.model
    assert not press_and_pause(user, Qt.Key.Key_Up) and user.scene.model != before
    user.press("F5")
    user.find(Diagram).setFocus()
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Right):
        press_and_pause(user, key)
        assert not user.window.explainer.isVisible()


def test_a_moving_pointer_looks_nothing_up_and_one_term_is_drawn_once(launch):
    user = launch(size=LAPTOP)
    diagram, explainer = user.find(Diagram), user.window.explainer
    rect = next(each for each in diagram.places_of(NetworkTerm("u", 0, (1,))) if isinstance(each, Rect))
    nearby = [QPoint(round(rect.cx) + k, round(rect.cy)) for k in range(1, 5)]
    explainer.pointer_timer.setInterval(60_000)
    with patch.object(diagram, "term_at") as look_up:
        for at in nearby:
            user.move(diagram, at)
            user.settle()
    assert explainer.pointer_timer.isActive() and not look_up.called
    assert point(user, diagram, rect)
    with patch.object(explainer, "redraw") as redraw, patch.object(diagram, "explain") as explain:
        for at in nearby:
            user.move(diagram, at)
            user.settle()
    assert explainer.isVisible() and not (redraw.called or explain.called)


@pytest.mark.parametrize(
    ("scene", "kind", "words"),
    [
        (start_scene(), ColourKey, ["raises the next", "lowers the next", "What you clicked last"]),
        (TRAIN, DecisionMap, ["show its true class"]),
        (TRAIN, ActivationPlot, ["count the units’ sums"]),
        (start_scene().amend("explore", spread=Spread()), FunctionPlot, ["count the inputs", "what f makes"]),
        (
            TRAIN.amend("train", confusion=True),
            Confusion,
            ["setosa taken for virginica: 0 A row is the true"],
        ),
    ],
)
def test_legends_histograms_and_the_confusion_matrix_explain_themselves(launch, scene, kind, words):
    user = launch(scene, LAPTOP)
    widget = user.all(kind)[0]
    said = " ".join(point(user, widget, rect) for _term, rect in widget.terms)
    assert [each for each in words if each not in said] == []
