"""The Shape page and its Curve view, used as a person would."""

import math
import re

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.core.catalogue import CATALOGUE
from actviz.core.formulas.formula import formula
from actviz.formats.lesson_file import built_in, load_work, save_work
from actviz.state.animation import animate
from actviz.state.changes import is_changed
from actviz.state.network.edits import resize, with_activation
from actviz.state.network.presets import start_scene
from actviz.state.pages.shape.curve_edits import (
    add_layer,
    add_unit,
    curve_model,
    load_curve_preset,
    make_layer,
)
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import MAX_HIDDEN_LAYERS, MAX_UNITS
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.data import data_of
from actviz.state.training.run import epoch_of
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Button, MenuButton
from actviz.ui.kit.shapes import Group, Path, Picture
from actviz.ui.network.formula_box import FormulaBox
from actviz.ui.pages.shape.curve.formula import CurveFormula
from actviz.ui.pages.shape.curve.sum_plot import SumPlot
from actviz.ui.pages.shape.curve.unit_plots import BendPlot, LinePlot, SharePlot
from actviz.ui.pages.shape.curve_bundle import CurveBundle
from actviz.ui.pages.train.decision_map import DecisionMap
from tests.ui.audit import layout_faults, stale_pixels

UNITS = ((-1.2, 3), (2.7, 1.5), (-1.3, -1), (-1.4, -2))  # v and b; every w is 1
FORMULA = "y = −1.20 f(1.0x + 3.00) + 2.70 f(1.0x + 1.50) − 1.30 f(1.0x − 1.00) − 1.40 f(1.0x − 2.00) − 0.30"


def curve_scene(units=4, function="relu"):
    scene = load_curve_preset(Work.at(Lesson(scenes=(replace(start_scene(), page="shape"),))))
    model = with_activation(scene.model, Function.named(function))
    while model.sizes[1] < units:
        model = add_unit(model, 0, "wave")
    return replace(scene, model=model)


@pytest.fixture
def user(launch):
    return launch(curve_scene())


def pixel(plot, x, y):
    return QPoint(*map(round, plot.frame.point(x, y)))


def drawn(user, kind=SumPlot):
    """The plot's last curve, which is the sum or the selected unit's, as a function."""
    xy = [shape for shape in user.find(kind).shapes if isinstance(shape, Curve)][-1].xy
    return lambda x: np.interp(x, *xy)


def dashes(plot):
    """Points of the dashed curve, as rows of x and y."""
    parts = (part for shape in plot.shapes if isinstance(shape, Group) for part in shape.shapes)
    return np.array(
        [plot.frame.data(*at) for part in parts if isinstance(part, Path) for at in part.points]
    ).T


def loss(user):
    return float(re.search(r"(\d+\.\d+) Loss", user.text(user.find(CurveFormula)))[1])


def test_one_click_loads_a_network_that_suits_and_undo_returns(launch):
    user = launch()
    user.click("Shape")
    assert "Your network is 4 → 4 → 3" in user.text() and not user.all(SumPlot)
    user.click("Load an example")
    assert FORMULA in user.text()
    user.press("Ctrl+Z")
    assert user.scene == replace(start_scene(), page="shape") and not user.all(SumPlot)


def test_the_example_is_pictured_and_a_click_on_the_picture_loads_it(launch):
    user = launch(replace(start_scene(), page="shape"))
    canvas = user.find(Canvas, "A picture of the example")
    user.wait(
        lambda: any(isinstance(shape, Picture) and len(set(shape.rgba)) > 99 for shape in canvas.shapes)
    )
    user.click(canvas)
    assert FORMULA in user.text()


def test_scenes_of_other_networks_and_pages_may_follow(launch):
    shape = replace(start_scene(), page="shape")
    user = launch(Lesson(scenes=(curve_scene(), start_scene(), shape, curve_scene(), shape)))
    for suited in (False, False, True, False):
        user.press("PgDown")
        assert bool(user.all(SumPlot)) == suited and not user.notice


def test_the_drawn_curves_and_the_loss_match_plain_arithmetic_for_every_function(user):
    xs = np.linspace(-2.93, 2.93, 37)
    for name in (name for name in CATALOGUE if name != "softmax"):
        user.store.view(curve_scene(function=name))
        f = Function.named(name).activation

        def total(x, f=f):
            return sum(v * float(f(x + b)) for v, b in UNITS) - 0.3

        for kind, wanted in (
            (SumPlot, np.array([total(x) for x in xs])),
            (LinePlot, xs + 1.5),
            (BendPlot, f(xs + 1.5)),
            (SharePlot, 2.7 * f(xs + 1.5)),
        ):
            frame = user.find(kind).frame
            strays = np.abs(frame.pys(drawn(user, kind)(xs)) - frame.pys(wanted))
            assert strays[(frame.y[0] < wanted) & (wanted < frame.y[1])].max() < 1, (name, kind)
        points = data_of(user.store.work).x[:, 0]
        mean = sum((total(x) - 2 * math.sin(x)) ** 2 / 2 for x in points) / len(points)
        assert loss(user) == pytest.approx(mean, abs=5.1e-5), name


def test_dragging_a_joint_moves_only_that_corner_and_is_one_undo_step(user):
    plot, before = user.find(SumPlot), loss(user)
    user.drag(plot, pixel(plot, 1, 1.65), pixel(plot, 0.5, -1))
    assert drawn(user)([-3, -1.5, 0.5, 2, 3]) == pytest.approx([-0.3, -2.1, -1, 1.85, 0.65], abs=0.03)
    assert "f(1.0x − 0.50)" in user.text() and "unit 3 is on" in user.text() and loss(user) > before
    assert not stale_pixels(user.window)
    user.press("Ctrl+Z")
    assert FORMULA in user.text()


def test_the_end_a_height_and_a_slope_can_be_dragged(user):
    total, share, line = map(user.find, (SumPlot, SharePlot, LinePlot))
    user.drag(total, user.spot(total, "end"), pixel(total, 3, -1))
    assert drawn(user)([2, 3]) == pytest.approx([1.85, -1], abs=0.02)
    user.drag(share, user.spot(share, "knob"), pixel(share, -0.5, 2))
    assert drawn(user, SharePlot)(-0.5) == pytest.approx(2, abs=0.05)
    user.drag(line, user.spot(line, "knob"), pixel(line, -0.5, -2))
    assert drawn(user, LinePlot)([-1.5, -0.5]) == pytest.approx([0, -2], abs=0.05)


def test_the_shares_of_a_zigzag_fit_their_plot_whose_axes_hold_still_in_a_drag(launch):
    user = launch(built_in("sum-of-units").scenes[7])
    share = user.find(SharePlot)
    frame = share.frame
    assert frame.y[1] > np.abs(share.curves.shares).max() == pytest.approx(18, abs=0.01)
    user.drag(share, user.spot(share, "knob"), pixel(share, 0, -15))
    assert is_changed(user.store.work) and share.frame == frame


def test_a_click_on_a_line_follows_that_unit_and_is_no_change(user):
    line = user.find(LinePlot)
    user.click(line, pixel(line, 0, -2))
    assert "unit 4 is on" in user.text() and not is_changed(user.store.work)


def test_a_number_in_the_formula_can_be_typed(user):
    written = user.find(CurveFormula)
    user.click(written, user.spot(written, Cell("weight", 1, 0, 3)))
    user.type("1/3")
    user.press("Return")
    assert "y ≈" in user.text(written) and "+ 0.333 f(1.0x − 2.00)" in user.text(written)
    assert drawn(user)(3) == pytest.approx(1.85 + 0.2 + 1 / 3)


def test_a_click_beside_the_formula_or_esc_leaves_the_selection_of_explore(user):
    written, before = user.find(CurveFormula), user.scene.explore
    user.click(written, QPoint(1, written.height() - 1))
    user.press("Esc")
    assert written.hasFocus() and user.scene.explore == before and not before.selection_cleared


def test_the_keyboard_picks_and_moves_a_joint(user):
    user.find(SumPlot).setFocus()
    user.press("Right", "Shift+Right", "Shift+Right", "Up")
    assert drawn(user)(1.1) == pytest.approx(1.7, abs=0.005) and "f(1.0x − 1.10)" in user.text()


def test_units_are_added_up_to_64_and_removed(launch):
    user = launch(curve_scene(63))
    before = loss(user)
    user.click("Add a unit")
    assert "64 units" in user.text() and not user.find(Button, "Add a unit").isEnabled()
    assert loss(user) == before and "unit 64 is on" in user.text()
    (bundle,) = (shape for shape in user.find(BendPlot).shapes if isinstance(shape, CurveBundle))
    assert np.isnan(np.frombuffer(bundle.data)).sum() == 2 * 64
    user.click("Remove the unit")
    assert "63 units" in user.text()


def test_a_second_layer_multiplies_the_joints(user):
    user.click("4 units")
    user.choose("Second layer")
    plot = user.find(SumPlot)
    assert "8 units make 9 joints" in user.text()

    def places():
        return sorted(spot.key.x for spot in plot.spots if spot.key.unit == (1, 1))

    (left, right), start = places(), user.spot(plot, next(s.key for s in plot.spots if s.key.unit == (1, 1)))
    user.drag(plot, start, start + QPoint(40, 0))
    assert left < places()[0] < places()[1] < right
    user.press("Ctrl+Z")
    user.click("4 + 4 units")
    user.choose("Second layer")
    assert FORMULA in user.text()


def test_a_target_can_be_chosen_typed_drawn_and_saved(user, tmp_path):
    plot = user.find(SumPlot)
    user.click("Target: a wave")
    user.choose("A corner")
    x, y = dashes(plot)
    assert y == pytest.approx(abs(x) - 1.5, abs=0.01)
    user.click("Target: a corner")
    user.choose("Type a formula")
    user.type("x^2")
    user.press("Return")
    x, y = dashes(plot)
    assert y == pytest.approx(x**2, abs=0.01) and plot.frame.y[1] > 9
    user.click("Target: your formula")
    user.choose("Draw with")
    user.drag(plot, pixel(plot, -1, 2), pixel(plot, 0, 2))
    x, y = dashes(plot)
    assert y[abs(x + 0.5) < 0.4] == pytest.approx(2, abs=0.02) and FORMULA in user.text()
    save_work(user.store.work, tmp_path / "drawn.json")
    assert load_work(tmp_path / "drawn.json").scene == user.scene


@pytest.mark.parametrize(("text", "cause"), [("log(x)", "for every x"), ("a*x", "no other letter")])
def test_a_bad_target_is_refused_in_place(user, text, cause):
    user.click("Target: a wave")
    user.choose("Type a formula")
    before = user.scene
    user.type(text)
    user.press("Return")
    assert cause in user.text() and user.scene == before and user.find(FormulaBox).text() == text


def test_training_moves_the_joints_and_rewinds(launch):
    user = launch(curve_scene().amend("train", planned=60, speed=0))
    before = loss(user)
    user.click("Run")
    user.wait()
    assert "Epoch 60" in user.text() and loss(user) < before / 2 and "1.50)" not in user.text()
    user.click("Rewind to the first weights")
    assert FORMULA in user.text()
    user.press("PgDown")
    user.wait()
    assert epoch_of(user.scene) == 60
    _count, frames = animate(user.store.work)
    assert [epoch_of(scene) for scene, _time in frames][::59] == [0, 60]


def test_train_draws_the_true_curve_behind_the_points(launch):
    user = launch(replace(curve_scene(), page="train").amend("train", noise=0.3))
    x, y = dashes(user.find(DecisionMap))
    assert y == pytest.approx(2 * np.sin(x), abs=0.01) and "true curve" in user.text()


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("size", "present"), [((1024, 768), False), ((1024, 768), True), ((1920, 1080), True)]
)
def test_nothing_is_clipped_or_overlaps(launch, language, size, present):
    user = launch(replace(start_scene(), page="shape"), size=size, present=present, language=language)
    assert layout_faults(user.window) == []
    deep = replace(curve_scene(), model=add_layer(curve_scene(12).model))
    noisy = curve_scene(7, "hardsigmoid").amend("train", noise=0.3, test_share=0.5, curve=(0.0, 1.0))
    for scene in (curve_scene(), curve_scene(64, "step"), deep, noisy):
        user.store.view(scene)
        user.settle()
        assert layout_faults(user.window) == []


def with_first_layer(model, weights, biases):
    first = make_layer([[weight] for weight in weights], biases, model.layers[0].function)
    return replace(model, layers=(first, *model.layers[1:]))


def awkward_models():
    plain = curve_scene().model
    deepest = plain
    while len(deepest.layers) <= MAX_HIDDEN_LAYERS:
        deepest = add_layer(deepest)
    level = with_first_layer(curve_model(Function.named("relu"), (0, 1), (1, 1), 0), (0, 0), (0, 0))
    huge = curve_model(Function.named("relu_squared"), (0, 0.5), (1e6, -1e6), 1e6)
    huge = with_first_layer(huge, (1e6, 1e6), (0, -5e5))
    yield from (deepest, level, huge, add_layer(huge), resize(plain, 1, MAX_UNITS))
    for text in ("log(x)", "exp(x^6)", "1/x", "2", "sin(200*x)"):
        model = with_activation(plain, Function.of(formula(text)))
        yield from (model, add_layer(model))


def test_awkward_networks_can_be_drawn_and_edited(launch):
    user = launch(curve_scene(), size=(1024, 768))
    for model in awkward_models():
        user.store.edit_model(model)
        for plot in map(user.find, (SumPlot, LinePlot, SharePlot)):
            for spot in plot.spots[:1] + plot.spots[-1:]:
                user.drag(plot, QPoint(round(spot.rect.cx), round(spot.rect.cy)), QPoint(150, 60), steps=1)
        user.click("Remove the unit")
        user.click(next(each for each in user.all(MenuButton) if "unit" in user.text(each)))
        user.choose("Second layer")
        user.click("Add a unit")
        assert user.scene.model != model and "y" in user.text(user.find(CurveFormula)) and not user.notice


def test_a_selected_weight_may_go_with_its_unit(launch):
    user = launch(curve_scene(units=5))
    formula = user.find(CurveFormula)
    user.click(formula, user.spot(formula, Cell("weight", 1, 0, 4)))
    user.store.view(curve_scene())
    assert formula.accessibleDescription().startswith("Weight: Hidden unit 4 → Output")
