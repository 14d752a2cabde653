"""The Landscape view, used as a person would."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.core.formulas.formula import formula
from actviz.formats.lesson_file import built_in
from actviz.formats.settings import Settings
from actviz.state.animation import animate
from actviz.state.changes import is_changed
from actviz.state.network.edits import resize, with_activation
from actviz.state.network.presets import start_scene
from actviz.state.pages.shape.landscape_update import NEXT_MASKS
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson
from actviz.state.training.descent import descents_of, go_to_step, point_of
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.shapes import Path
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.shape.landscape.contour_plot import ContourPlot
from actviz.ui.pages.shape.landscape.slope_plot import SlopePlot
from actviz.ui.pages.shape.landscape.update import NextStep
from actviz.ui.pages.shape.landscape.zoomed import Zoomed
from actviz.ui.scene.render import render_scene
from tests.state.training.test_descent import BLANK, deep, one_unit, valley, work
from tests.ui.audit import layout_faults, stale_pixels
from tests.ui.user import text_shapes


def steps(user):
    return descents_of(user.store.work).steps


def at(plot, x, y):
    return QPoint(*map(round, plot.frame.point(x, y)))


def curves(plot):
    return [shape.xy for shape in plot.shapes if isinstance(shape, Curve)]


def valley_by_hand(w):
    """The loss and the gradient of logistic regression."""
    rows = np.array(valley().train.points)
    x, t = rows[:, :2], rows[:, 2]
    p = 1 / (1 + np.exp(-x @ w))
    return -np.mean(t * np.log(p) + (1 - t) * np.log(1 - p)), x.T @ (p - t) / len(t)


def test_one_click_loads_the_example_and_undo_returns(launch):
    user = launch(BLANK)
    user.click("Load an example")
    assert "Two weights: the path that training takes" in user.text()
    user.press("Ctrl+Z")
    assert user.scene == BLANK


def test_the_curve_the_numbers_and_the_path_agree_with_arithmetic(launch):
    user, w = launch(valley()), np.array([-1.5, 0.5])
    ((x, losses),) = curves(user.find(SlopePlot))
    assert losses == pytest.approx([valley_by_hand(np.array([each, 0.5]))[0] for each in x], abs=1e-12)
    assert "= −1.5 − 2 × (−0.3702) ≈ −0.760" in user.text(user.find(NextStep))
    assert valley_by_hand(w)[1][0] == pytest.approx(-0.3702, abs=5e-5)
    path = [w]
    for _press in range(3):
        user.press("PgDown")
        path.append(path[-1] - 2 * valley_by_hand(path[-1])[1])
    assert pytest.approx(np.array(path)) == curves(user.find(ContourPlot))[0].T
    assert user.scene.model.layers[0].weights[0] == pytest.approx(path[-1])
    assert f"Loss E of 60 points {valley_by_hand(path[-1])[0]:.3f}" in user.text()
    user.press("PgUp")
    assert point_of(user.scene) == pytest.approx(path[2])
    user.wait()
    assert not stale_pixels(user.window)


def test_each_drawn_contour_has_one_loss(launch):
    user = launch(valley())
    user.wait()
    plot = user.find(ContourPlot)
    lines = [each for shape in plot.shapes for each in getattr(shape, "shapes", ()) if isinstance(each, Path)]
    lines = [line for line in lines if not line.fill]
    assert len(lines) > 10
    for line in lines:
        assert np.ptp([valley_by_hand(np.array(plot.frame.data(*p)))[0] for p in line.points[::9]]) < 1e-3


def test_a_drag_starts_elsewhere_as_one_undo_step(launch):
    user = launch(before := go_to_step(work(valley()), 4))
    plot = user.find(ContourPlot)
    user.drag(plot, at(plot, 0, 0), at(plot, 3, 1))
    assert (point_of(user.scene), steps(user)) == (pytest.approx((3, 1), abs=0.011), 0)
    user.press("Ctrl+Z")
    assert user.scene == before


def test_the_left_plot_and_the_keys_move_the_point(launch):
    user = launch(valley())
    plot = user.find(SlopePlot)
    user.click(plot, at(plot, 2, 1))
    assert point_of(user.scene) == (pytest.approx(2, abs=0.02), 0.5)
    user.press("Up", "Up")
    assert point_of(user.scene)[1] == 0.6


def test_the_wheel_zooms_and_keeps_the_start_in_view(launch):
    user = launch(valley())
    plot = user.find(ContourPlot)
    user.wheel(plot, at(plot, 4, -2), 3)
    assert np.ptp(plot.frame.x) < 4
    assert plot.frame.contains(-1.5, 0.5)


def test_the_last_map_stands_in_during_a_zoom_and_a_new_one_follows(launch):
    user = launch(valley())
    user.wait()
    plot = user.find(ContourPlot)
    before = plot.frame
    user.wheel(plot, plot.rect().center(), -1, wait=False)
    assert [(s.drawn_in, s.frame) for s in plot.shapes if isinstance(s, Zoomed)] == [(before, plot.frame)]
    user.wait()
    assert not any(isinstance(shape, Zoomed) for shape in plot.shapes)
    assert not stale_pixels(user.window)


def test_a_run_pauses_as_planned_and_is_one_undo_step(launch):
    user = launch(scene := valley(planned=4))
    user.click("Run")
    user.wait()
    assert steps(user) == 4
    user.press("Ctrl+Z")
    assert user.scene == scene


def test_a_clicker_takes_three_steps_then_runs_and_leaves_no_change(launch):
    user = launch(Lesson(scenes=(valley(planned=8), valley())))
    seen = []
    for key in ["PgDown"] * 5 + ["PgUp"] * 3:
        user.press(key)
        user.wait()
        seen.append((user.store.work.index, steps(user)))
        assert not is_changed(user.store.work)
    assert seen == [(0, 1), (0, 2), (0, 3), (0, 8), (1, 0), (0, 8), (0, 3), (0, 2)]


@pytest.mark.parametrize("present", [False, True])
def test_on_a_visit_from_a_lesson_page_down_steps_unless_it_drives_a_talk(launch, present):
    user = launch(built_in("start"), present=present)
    user.store.edit(valley())
    user.press("PgDown")
    assert user.scene.page == "explore" if present else steps(user) == 1


def test_a_figure_has_the_refined_contours():
    rendering = render_scene(work(valley()), Settings("en"))
    assert "lowest point" in [each.text for part in rendering.parts for each in text_shapes(part.shapes)]


def test_a_hidden_step_has_no_arrow_until_the_clicker_reveals_it(launch):
    user = launch(replace(valley(), masked=NEXT_MASKS[:1]))
    assert "−0.760" not in user.text()
    assert not [
        each for plot in user.all((SlopePlot, ContourPlot)) for each in plot.shapes if type(each) is Path
    ]
    user.press("PgDown")
    assert ("−0.760" in user.text(), "one step" in user.text(), steps(user)) == (True, True, 0)


def test_the_optimiser_waits_in_the_settings_and_is_named_once_it_is_not_plain(launch):
    user = launch(valley())
    assert "SGD" not in user.text()
    user.click("Settings")
    user.click("SGD")
    user.choose("Adam")
    user.click("Settings")
    assert "Adam" in user.texts()
    user.click("One step")
    assert point_of(user.scene) == pytest.approx((0.5, 2.5))  # Adam's first step is η long in each weight


def test_an_arrow_too_short_to_draw_has_no_label(launch):
    assert "one step" not in launch(valley(rate=0.01)).text()


def test_the_grid_shows_inside_the_curve(launch):
    user = launch(valley())
    plot = user.find(SlopePlot)
    image = plot.viewport().grab().toImage()
    assert image.pixelColor(at(plot, 1.2, 1.5)) == image.pixelColor(at(plot, 1.2, 0.5))
    assert image.pixelColor(at(plot, 0, 1.25)) == image.pixelColor(at(plot, 0, 0.25))


def test_races_of_each_kind(launch):
    user = launch(go_to_step(work(deep()), 3))
    button = "Race"
    for title, maps, name in (
        ("Race: learning rates", 1, "η = 0.1"),
        ("Race: optimisers", 1, "Momentum"),
        ("Race: activations", 3, "ReLU"),
        ("Race: initialisations", 3, "Zeros"),
    ):
        user.click(button)
        user.choose(button := title)
        plots = user.all(ContourPlot)
        assert (len(plots), sum(len(curves(plot)) for plot in plots), steps(user)) == (maps, 3, 3)
        assert name in user.text()
    user.click(button)
    user.choose("No race")
    assert len(user.all(ContourPlot)) == len(user.all(SlopePlot)) == 1


def test_train_races_other_settings_than_the_activation(launch):
    user = launch(replace(deep(), page="train"))
    user.click("Race")
    user.click("Race: activations")
    user.choose("Race: optimisers")
    assert user.scene.train.rivals == ("sgd", "momentum")
    user.click("Race: optimisers")
    user.choose("Race: learning rates")
    user.click("η = 0.03")
    user.choose("η = 0.3")
    user.click("One epoch")
    user.wait()
    assert all(user.texts().count(name) >= 3 for name in ("η = 0.01", "η = 0.001", "η = 0.3"))
    assert layout_faults(user.window) == []


def test_a_weight_on_explore_leads_here(launch):
    user = launch(start_scene())
    assert "Landscape" not in user.text()
    user.click(user.find(Diagram), user.spot(user.find(Diagram), cell := Cell("weight", 0, 1, 2)))
    user.click("Landscape")
    assert "Loss E of Explore’s input" in user.text()
    assert user.scene.shape.landscape.cells == (cell, Cell("bias", 0, 1))
    user.click("Settings")
    user.click("Weights")
    user.choose("Vertical axis", "Output unit 2", "Bias")
    assert user.scene.shape.landscape.cells == (cell, Cell("bias", 1, 1))


def test_a_network_that_loses_the_weight_gets_the_offer(launch):
    user = launch(deep(rivals=(Function.named("relu"),)))
    user.click("Run", wait=False)
    user.store.edit_model(resize(user.scene.model, 1, 1))
    user.wait()
    assert "Load an example" in user.text()
    user.press("Ctrl+Z")
    assert len(user.all(ContourPlot)) == 2


@pytest.mark.parametrize(
    ("text", "message"), [("ln(x)", "undefined"), ("exp(exp(x))", "Diverged"), ("x", "Diverged")]
)
def test_a_step_that_fails_says_why(launch, text, message):
    scene = one_unit("relu", rate=100)
    user = launch(replace(scene, model=with_activation(scene.model, Function.of(formula(text)))))
    user.press(*["PgDown"] * 4)
    user.wait()
    assert message in user.text(user.find(NextStep))


def test_an_animation_walks_the_path():
    count, frames = animate(work(valley(planned=10)))
    assert [descents_of(work(scene)).steps for scene, _ms in frames] == list(range(count)) == list(range(11))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("present", [False, True])
def test_nothing_is_clipped_on_a_small_screen(launch, language, present):
    user = launch(valley(), (1024, 768), present=present, language=language)
    for scene in (
        deep(optimiser="momentum", rivals=(0.1, 3.0, 10.0)),
        deep(optimiser="adam", rivals=("he", "zeros", "uniform")),
    ):
        user.store.edit(go_to_step(work(scene.amend("train", settings_open=True)), 5))
        user.wait()
        assert layout_faults(user.window) == []
