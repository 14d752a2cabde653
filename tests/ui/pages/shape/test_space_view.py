"""The Space view, used as a person would."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.core.catalogue import CATALOGUE
from actviz.core.formulas.formula import formula
from actviz.formats.lesson_file import load_work, save_work
from actviz.state.animation import animate, animations
from actviz.state.changes import is_changed
from actviz.state.network.edits import resize, with_activation, with_value
from actviz.state.network.presets import start_scene
from actviz.state.network.space_stages import amend_space
from actviz.state.pages.shape.space_edits import load_space_preset, with_hidden_layers, with_plane_data
from actviz.state.schema.base import Function, Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.data import data_of
from actviz.state.training.edits import with_scaling
from actviz.state.training.run import advance, epoch_of
from actviz.ui.kit.markers import Scatter
from actviz.ui.kit.shapes import Path
from actviz.ui.pages.shape.curve_bundle import CurveBundle
from actviz.ui.pages.shape.space.equations import Equations
from actviz.ui.pages.shape.space.main_plot import MainPlot
from actviz.ui.pages.shape.space.plot import SpacePlot
from actviz.ui.pages.shape.space.stage_slider import StageSlider
from actviz.ui.pages.shape.space.truth_table import TruthTable
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.unit_maps import UnitMaps
from actviz.ui.training.run_controls import RunButton
from tests.ui.audit import layout_faults, stale_pixels

# Written out again from their definitions, with the default parameters.
FUNCTIONS = {
    "step": lambda x: float(x >= 0),
    "sigmoid": lambda x: sigmoid(x),
    "tanh": lambda x: 2 * sigmoid(2 * x) - 1,
    "relu": lambda x: max(x, 0),
    "leaky_relu": lambda x: max(x, 0.01 * x),
    "prelu": lambda x: max(x, 0.25 * x),
    "gelu": lambda x: x * (1 + math.erf(x / 2**0.5)) / 2,
    "swish": lambda x: x * sigmoid(x),
    "mish": lambda x: x * math.tanh(-math.log(sigmoid(-x))),
    "elu": lambda x: elu(x),
    "celu": lambda x: elu(x),
    "selu": lambda x: 1.0507009873554805 * elu(x, 1.6732632423543772),
    "softplus": lambda x: -math.log(sigmoid(-x)),
    "gelu_tanh": lambda x: x * (1 + math.tanh((2 / math.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
    "logsigmoid": lambda x: math.log(sigmoid(x)),
    "relu6": lambda x: np.clip(x, 0, 6),
    "hardtanh": lambda x: np.clip(x, -1, 1),
    "hardsigmoid": lambda x: np.clip(x + 3, 0, 6) / 6,
    "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "relu_squared": lambda x: max(x, 0) ** 2,
    "softshrink": lambda x: x - np.clip(x, -0.5, 0.5),
    "hardshrink": lambda x: x * (abs(x) > 0.5),
    "tanhshrink": lambda x: x - math.tanh(x),
    "identity": lambda x: x,
    "softsign": lambda x: x / (1 + abs(x)),
    "gtu": lambda x: math.tanh(x) / 2,
    "sine": lambda x: math.sin(x),
}


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def elu(x, alpha=1):
    return x if x > 0 else alpha * math.expm1(x)


def work(scene):
    return Work.at(Lesson(scenes=(scene,)))


def space_scene(data=None, hidden=None, function="tanh", **space):
    scene = load_space_preset(work(replace(start_scene(), page="shape").amend("shape", view="space")))
    scene = replace(scene, model=with_activation(scene.model, Function.named(function)))
    scene = with_plane_data(work(scene), data) if data else scene
    return amend_space(scene if hidden is None else with_hidden_layers(work(scene), hidden), **space)


@pytest.fixture(autouse=True)
def quick_morph(monkeypatch):
    monkeypatch.setattr("actviz.ui.pages.shape.space.stage_slider.MORPH_SECONDS", 0.1)


@pytest.fixture
def user(launch):
    return launch(space_scene())


def show(user, scene):
    user.store.view(scene)
    user.settle()
    return user.find(MainPlot)


def pixel(plot, x, y):
    return QPoint(*map(round, frame(plot).point(x, y)))


def frame(plot):
    return plot.camera(plot.nearest_stage()).frame


def read(plot, pixels):
    """Off the axes."""
    return np.array([frame(plot).data(*each) for each in pixels])


def drawn_points(plot):
    """Class by class. The last marker is the ring."""
    marks = [shape for shape in plot.shapes if isinstance(shape, Scatter)][:2]
    return np.concatenate([np.frombuffer(each.places).reshape(-1, 2) for each in marks])


def drawn_lines(plot, index):
    """0 is the grid, and −1 the curved border."""
    bundle = [shape for shape in plot.shapes if isinstance(shape, CurveBundle)][index]
    return np.frombuffer(bundle.data).reshape(2, -1).T


def straight_border(plot):
    return next(s.points for s in plot.shapes if isinstance(s, Path) and s.stroke and not s.fill)


def rows(user):
    data = data_of(user.store.work)
    return data.x[data.y.argsort(kind="stable")]


def sums(x, y):
    return 0.8 * x + 0.6 * y + 1.1, 0.6 * x + 0.8 * y - 1.1


def stage(user):
    user.wait()
    return user.scene.shape.space.stage


def test_one_click_loads_an_example_and_undo_returns(launch):
    user = launch(replace(start_scene(), page="shape"))
    user.click("Space")
    user.click("Load an example")
    assert "tanh bends the plane. Now one straight line is enough" in user.text() and "100.0%" in user.text()
    user.press("Ctrl+Z")
    assert user.scene.model == start_scene().model and not user.all(MainPlot)


def test_the_points_lie_where_arithmetic_puts_them_for_every_function(user):
    assert set(FUNCTIONS) == set(CATALOGUE) - {"softmax"}
    user.window.setUpdatesEnabled(False)
    for name, f in FUNCTIONS.items():
        plot = show(user, space_scene(function=name))
        u = np.array([sums(*row) for row in rows(user).tolist()])
        assert read(plot, drawn_points(plot)) == pytest.approx(np.vectorize(f, [float])(u), abs=1e-9), name
    for small, wanted in ((user.find(SpacePlot, "Input"), rows(user)), (user.find(SpacePlot, "Wx + b"), u)):
        assert read(small, drawn_points(small)) == pytest.approx(wanted, abs=1e-9)


def test_the_border_is_straight_in_the_last_layer_and_curved_on_the_input(user):
    """The output's weights make it 4 z₁ − 4 z₂ − 3 = 0."""
    plot, small = user.find(MainPlot), user.find(SpacePlot, "Input")
    assert read(plot, straight_border(plot)) @ (4, -4) == pytest.approx(3)
    border = read(small, drawn_lines(small, -1))
    z = np.tanh([sums(*point) for point in border[np.isfinite(border[:, 0])]])
    assert len(z) > 50 and z @ (4, -4) == pytest.approx(3, abs=0.01)


def test_tanh_bends_the_grid_and_the_identity_does_not(user):
    def bend(position, function="tanh"):
        line = drawn_lines(show(user, space_scene(function=function, stage=position)), 0)[:97]
        return np.linalg.svd(line - line.mean(axis=0))[1][1]

    assert max(bend(1.5, "identity"), bend(2, "identity")) < 1e-6
    assert min(bend(1.5), bend(2)) > 10


def test_the_sums_have_one_scale_so_that_the_picture_adds_no_stretch(user):
    axes = frame(show(user, space_scene(stage=1)))
    assert axes.px(1) - axes.px(0) == pytest.approx(axes.py(0) - axes.py(1))


def test_the_identity_moves_no_point(user):
    before, after = (drawn_points(show(user, space_scene(function="identity", stage=k))) for k in (1, 2))
    assert after == pytest.approx(before)


def test_relu_folds_along_the_lines_where_u_is_0(user):
    show(user, space_scene(function="relu"))
    small = user.find(SpacePlot, "Input")
    u = np.array([sums(*point) for point in read(small, drawn_lines(small, 1))])
    assert np.nanmax(np.abs(u).min(axis=1)) < 1e-9 and "u = 0" in user.text()
    assert len([shape for shape in small.shapes if isinstance(shape, Path)]) == 3


def test_the_step_draws_no_line_across_its_jump(user):
    grid = drawn_lines(show(user, space_scene(function="step")), 0)
    assert np.nanmax(np.abs(np.diff(grid, axis=0))) == 0


def test_dragging_the_slider_moves_the_points_part_of_the_way(user):
    plot, slider = user.find(MainPlot), user.find(StageSlider)
    end = drawn_points(plot)
    user.click(slider, QPoint(slider.width() // 3, 10))
    start = drawn_points(plot)
    assert stage(user) == 1 and "lines stay straight" in user.text(plot)
    user.click(slider, QPoint(slider.width() // 2, 10))
    assert drawn_points(plot) == pytest.approx((start + end) / 2)
    user.press("Right")
    assert stage(user) == 2 and not is_changed(user.store.work)


def test_the_clicker_trains_then_steps_and_comes_back(launch):
    first = replace(space_scene(stage=0), caption=Words("Watch")).amend("train", planned=2, speed=0)
    user = launch(Lesson(scenes=(first, start_scene())), present=True)

    def click(key):
        user.press(key)
        return stage(user), epoch_of(user.scene), user.store.work.index

    assert [click("PgDown") for _ in range(4)] == [(0, 2, 0), (1, 2, 0), (2, 2, 0), (0, 0, 1)]
    assert [click("PgUp") for _ in range(4)] == [(2, 2, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)]


def test_play_starts_again_from_the_input(user):
    seen = []
    user.store.changed.connect(lambda: seen.append(user.scene.shape.space.stage))
    user.click("Play from the input to the last hidden layer")
    assert stage(user) == 2 and seen[0] == 0 and seen == sorted(seen) and len(seen) > 2


def test_a_weight_is_dragged_while_the_axes_hold_still(user):
    written, small = user.find(Equations), user.find(SpacePlot, "Wx + b")
    at, axes, before = user.spot(written, Cell("weight")), frame(small), user.scene.model
    user.hold(written, at)
    user.move(written, at + QPoint(140, 0))
    assert "2.80" in user.texts(written) and frame(small) == axes
    assert read(small, drawn_points(small))[:, 0] == pytest.approx(rows(user) @ (2.8, 0.6) + 1.1)
    user.release(written, at + QPoint(140, 0))
    assert frame(small).x[1] > 12 and stale_pixels(user.window) == 0
    user.press("Ctrl+Z")
    assert user.scene.model == before


def test_axes_that_held_still_fit_again_wherever_the_button_is_released(user):
    small, slider = user.find(SpacePlot, "Wx + b"), user.find(StageSlider)
    user.hold(slider, at := QPoint(slider.width() // 6, slider.height() // 2))
    user.store.edit_model(with_value(user.scene.model, Cell("weight"), 50))  # as training does
    user.store.announce()
    assert abs(small.places).max() > small.width()
    user.release(slider, at)
    user.wait(lambda: all(small.rect().contains(*map(round, point)) for point in small.places), seconds=5)


def test_a_clicked_point_is_worked_out(user):
    plot = user.find(SpacePlot, "Input")
    x, y = max(rows(user).tolist())
    user.click(plot, pixel(plot, x, y))
    u = sums(x, y)[0]
    assert user.scene.model.inputs == (x, y)
    assert f"{u:.3f}" in user.text(user.find(Equations)) and f"{math.tanh(u):.3f}" in user.text()


def test_three_units_make_a_cube_that_turns(launch):
    user = launch(space_scene("circles", (3,), turn=(0, 0)))
    plot, layer = user.find(MainPlot), user.scene.model.network.layers[0]
    z = np.tanh(data_of(user.store.work).x @ layer.weights.T + layer.biases)

    def follows(axis, unit):
        return np.corrcoef(plot.places[:, axis], z[:, unit])[0, 1]

    assert (follows(0, 0), follows(1, 2)) == pytest.approx((1, -1))
    user.drag(plot, QPoint(100, 200), QPoint(100 + round(90 / 7 * 20), 200))
    assert (follows(0, 1), follows(1, 2)) == pytest.approx((-1, -1))
    user.press(*["Right"] * 18)
    assert follows(0, 0) == pytest.approx(-1)


def test_an_unturned_cube_is_seen_along_its_border(launch):
    user = launch(advance(work(space_scene("circles", (3,))), 100))
    plot, data = user.find(MainPlot), data_of(user.store.work)
    flat = np.column_stack([plot.places, np.ones(len(data.y))])
    assert ((flat @ np.linalg.lstsq(flat, data.y)[0] > 0.5) == data.y).mean() > 0.9


def test_two_units_of_a_wide_layer_are_chosen_and_it_says_so(launch):
    user = launch(space_scene(hidden=(8,)))
    assert "Only units 1 and 2 of 8 are shown" in user.text()
    user.click("Choose units")
    user.choose("Vertical", "5")
    plot, layer = user.find(MainPlot), user.scene.model.network.layers[0]
    assert "Only units 1 and 5 of 8 are shown" in user.text()
    assert read(plot, drawn_points(plot)) == pytest.approx(np.tanh(rows(user) @ layer.weights[[0, 4]].T))


def test_it_runs_live_during_training(launch):
    user = launch(space_scene("circles", (3,)).amend("train", planned=4, speed=20))
    plot, pictures = user.find(MainPlot), set()
    user.store.changed.connect(lambda: pictures.add(plot.places.tobytes()))
    user.click(user.find(RunButton))
    user.wait(lambda: epoch_of(user.scene) == 4)
    assert len(pictures) > 1


def test_a_perceptron_solves_and_and_or_by_dragging_but_not_xor(user):
    user.click("2 → 2 → 2")
    user.choose("Perceptron")
    user.click("Data: XOR in four clusters")
    user.choose("AND")
    plot = user.find(MainPlot)
    at = user.spot(plot, 0)
    user.drag(plot, user.spot(plot, 1), at + QPoint(-40, -40))
    user.drag(plot, pixel(plot, 0.5, 0.9), pixel(plot, 0.75, 0.75))
    layer = user.scene.model.layers[0]
    assert [*layer.weights[0], *layer.biases] == pytest.approx([1, 1, -1.5], abs=0.05)
    assert "100.0%" in user.text(plot)
    user.click("OR")
    assert "50.0%" in user.text(plot)
    user.drag(plot, pixel(plot, 0.75, 0.75), pixel(plot, 0.25, 0.25))
    assert "100.0%" in user.text(plot)
    user.click("XOR")
    assert "75.0%" in user.text(plot) and user.text(user.find(TruthTable)).endswith("1 1 0 1")
    user.press("Ctrl+Z", "Ctrl+Z")
    assert "50.0%" in user.text(plot)


@pytest.mark.parametrize("outputs", [1, 2])
def test_the_line_follows_the_pointer_with_scaled_inputs(launch, outputs):
    scene = with_scaling(work(space_scene("moons", ())), True)
    if outputs == 2:
        scene = replace(scene, model=resize(scene.model, 1, 2))
    user = launch(scene)
    plot = user.find(MainPlot)
    user.drag(plot, pixel(plot, -3, 3), pixel(plot, 1, -2))
    u = user.scene.model.network.forward(scene.model.scaling.apply((1, -2))).u[0]
    assert u[-1] - u[:-1].sum() == pytest.approx(0, abs=0.02)
    line = read(plot, straight_border(plot))
    assert np.linalg.svd(line - (1, -2))[1][1] < 0.05


def test_a_weight_is_dragged_on_train_and_the_map_follows(launch):
    user = launch(replace(space_scene(), page="train"))
    maps, decisions = user.find(UnitMaps), user.find(DecisionMap)
    start, end = maps._columns[0][1], maps._columns[1][1]
    at, before = QPoint(round(start.right + end.x) // 2, round(start.cy)), list(decisions.shapes)
    user.drag(maps, at, at + QPoint(0, 140))
    assert user.scene.model == with_value(space_scene().model, Cell("weight", 0, 1, 1), -1.2)
    assert "−1.2" in user.texts(maps) and list(decisions.shapes) != before
    user.type("2.5")
    user.press("Return")
    assert user.scene.model.layers[0].weights[1][1] == 2.5
    user.press("Ctrl+Z", "Ctrl+Z")
    assert list(decisions.shapes) == before


def test_it_is_saved_and_animated(tmp_path):
    scene = space_scene("and", (3,), stage=1.5, turn=(10, -20))
    save_work(work(scene), tmp_path / "saved.json")
    assert load_work(tmp_path / "saved.json").scene == scene
    assert list(animations(scene)) == ["layers", "training"]
    places = [each.shape.space.stage for each, _ms in animate(work(scene))[1]]
    assert places == sorted(places) and {0, 1, 2} < set(places)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("size", "present"), [((1920, 1080), False), ((1024, 768), False), ((1024, 768), True)]
)
def test_nothing_is_clipped_or_overlaps(launch, language, size, present):
    user = launch(space_scene(), size=size, present=present, language=language)
    cube, deep = (
        advance(work(space_scene("circles", (3,))), 20),
        space_scene("spiral", (8, 8, 8), "leaky_relu"),
    )
    for scene in (space_scene(), space_scene("and", ()), cube, deep):
        show(user, scene)
        assert layout_faults(user.window) == []


def test_awkward_networks_are_drawn_at_every_stage(user):
    plain = space_scene()
    models = [
        with_activation(plain.model, Function.of(formula(f))) for f in ("log(x)", "exp(x^6)", "1/x", "2")
    ]
    models.append(with_value(plain.model, Cell("weight"), 1e6))
    scenes = [replace(plain, model=model) for model in models]
    scenes += [space_scene("blobs", hidden, "relu") for hidden in ((), (1,), (3,), (256,))]
    zeros = plain.amend("train", initialisation="zeros")
    scenes += [with_hidden_layers(work(zeros), hidden) for hidden in ((2,), (3,))]
    for scene in scenes:
        for position in (1.5, 2, 3):
            assert "Accuracy" in user.text(show(user, amend_space(scene, stage=position)))


def test_a_selected_weight_may_go_with_its_unit(launch):
    user = launch(space_scene(hidden=(3,), stage=1))
    equations = user.find(Equations)
    user.click(equations, user.spot(equations, Cell("weight", 0, 2, 1)))
    show(user, space_scene(hidden=()))
    assert equations.accessibleDescription().startswith("Weight: x2 → Output")


def test_dragging_to_a_stage_fits_its_axes_to_the_network_of_today(launch):
    user = launch(space_scene(stage=1))
    scene = amend_space(user.scene, stage=0)
    plot = show(user, replace(scene, model=with_value(scene.model, Cell("weight", 0, 0, 0), 50)))
    slider = user.find(StageSlider)
    user.hold(slider, first_sums := QPoint(slider.width() // 3, slider.height() // 2))
    places = plot.places
    user.release(slider, first_sums)
    assert plot.position() == 1 and all(plot.rect().contains(*map(round, point)) for point in places)
