"""What the page's pictures show, and that none of what they keep between frames goes stale."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

from actviz.formats.lesson_file import built_in
from actviz.state.network import edits
from actviz.state.network.edits import with_activation
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.training.data import task_of
from actviz.state.training.edits import with_scaling
from actviz.state.training.run import advance
from actviz.state.training.timeline import go_to_checkpoint, timeline
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.controls import Button
from actviz.ui.kit.markers import Scatter
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.shapes import Path
from actviz.ui.kit.slider import Slider
from actviz.ui.kit.theme import series_tone
from actviz.ui.pages.train.activation_plot import ActivationPlot
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.race import EntrantMap
from actviz.ui.pages.train.unit_maps import UnitMaps
from actviz.ui.training.loss_chart import LossChart
from tests.ui.audit import layout_faults, stale_pixels
from tests.ui.pages.train.scenes import SMALL, F, at, made, work
from tests.ui.user import text_shapes


def colour_at(widget, point):
    return np.array(widget.grab().toImage().pixelColor(point).getRgb()[:3])


def rgb(user, tone):
    return np.array(QColor(user.store.look.colour(tone)).getRgb()[:3])


def with_first_unit(scene, weights, bias):
    layer, *rest = scene.model.layers
    layer = replace(
        layer, weights=FrozenArray([weights, *layer.weights.rows[1:]]), biases=(bias, *layer.biases[1:])
    )
    return scene.amend("model", layers=(layer, *rest))


def test_a_units_map_is_blue_where_its_output_is_positive_and_orange_where_negative(launch):
    user = launch(with_first_unit(made(name="tanh"), (0.0, 5.0), 0.0))
    maps = user.find(UnitMaps)
    centre, up = user.spot(maps, Cell("unit")), QPoint(0, -25)
    for place, tone in ((centre + up, "positive"), (centre - up, "negative")):
        assert colour_at(maps, place) == pytest.approx(0.8 * rgb(user, tone) + 0.2 * 255, abs=5)


def test_a_weak_output_still_shows_in_the_dark_theme(launch):
    user = launch(with_first_unit(made(), (0.0, 0.0), 0.15), theme="dark")
    maps = user.find(UnitMaps)
    assert (colour_at(maps, user.spot(maps, Cell("unit"))) - rgb(user, "card")).max() > 70


@pytest.mark.parametrize(("name", "bias", "state"), [("tanh", 9.0, "saturated"), ("relu", -9.0, "dead")])
def test_a_badge_leaves_the_map_in_sight(launch, name, bias, state):
    user = launch(with_first_unit(made(name=name), (0.0, 0.0), bias), (1024, 768))
    maps = user.find(UnitMaps)
    centre = user.spot(maps, Cell("unit"))
    assert f"{state} 1" in user.text(maps)
    assert state in maps.spot_at(centre.x(), centre.y()).tip.lower()
    assert len({tuple(colour_at(maps, centre + QPoint(k, k))) for k in range(-15, 16)}) == 1


def test_a_sharp_border_is_a_line_of_even_colour(launch):
    scene = made(hidden=())
    steep = replace(scene.model.layers[0], weights=FrozenArray([[300, -100], [0, 0]]))
    user = launch(scene.amend("model", layers=(steep,)).amend("train", size=10))
    plot = user.find(DecisionMap)
    image = plot.grab().toImage()
    lightness = [image.pixelColor(at(plot, y / 3, y)).lightness() for y in np.linspace(-2.95, -2.05, 40)]
    assert min(lightness) > 240


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_present_shows_the_sliders_with_their_values(launch, size):
    user = launch(replace(made(noise=0.25, size=120), extras=("noise",)), size, present=True)
    assert [user.find(NumberBox, name).text() for name in ("Noise", "Points")] == ["0.25", "120"]
    assert user.find(Slider, "slider:noise").width() > 6 * user.store.look.em


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize(("name", "index"), [("relu-race", 1), ("dying-relu", 3)])
def test_a_race_leaves_no_blank_band_in_present(launch, name, index, size):
    user = launch(built_in(name).scenes[index], size, present=True)
    for plot in user.all(EntrantMap):
        lowest = max(plot.frame.rect.bottom, *(text.baseline for text in text_shapes(plot.shapes)))
        assert plot.height() - lowest < 2 * user.store.look.em


def test_the_keyboard_places_and_removes_points(launch):
    user = launch(made("points"), SMALL)
    user.find(DecisionMap).setFocus()
    user.press("Return")
    assert "Arrows move the cross" in user.notice and not user.scene.train.points
    user.press("Right", "Up", "Up", "Return", "Shift+Left", *["Down"] * 20, "Return")
    assert user.scene.train.points == ((0.4, 0.8, 0), (0.3, -3.2, 0))
    user.press("Backspace", "Delete")
    assert (user.scene.page, user.scene.train.points) == ("train", ((0.4, 0.8, 0),))


def test_the_chart_pales_what_is_to_come_and_passes_through_an_edited_present(launch):
    scene = advance(work(made()), 10)
    user = launch(scene)
    chart = user.find(LossChart)

    def losses():
        return dict([shape for shape in chart.shapes if isinstance(shape, Curve)][-1].xy.T.tolist())

    late = at(chart, 7, losses()[7])
    before = colour_at(chart, late)
    user.store.edit(go_to_checkpoint(scene, timeline(scene)[1]))
    user.settle()
    assert colour_at(chart, late).sum() > before.sum() + 100
    user.store.edit(replace(user.scene, model=edits.with_value(user.scene.model, Cell("bias", 1, 0), 0.9)))
    user.settle()
    assert f"training {losses()[1]:.3f}" in user.text(chart)


def test_after_each_kind_of_change_the_page_is_as_a_new_window_draws_it(launch):
    user = launch(advance(work(), 3), SMALL)
    names = tuple(map(Words, "abcd"))
    for change in (
        lambda scene: go_to_checkpoint(scene, timeline(scene)[1]),
        lambda scene: replace(scene, model=with_activation(scene.model, F("tanh"))),
        lambda scene: scene.amend("model", input_names=names, output_names=names[:3]),
        lambda scene: scene.amend("train", features=(0, 1)),
        lambda scene: with_scaling(work(scene), True),
        lambda scene: replace(scene, model=edits.resize(scene.model, 1, 9)),
    ):
        user.store.edit(change(user.scene))
        user.settle()
        assert not stale_pixels(user.window)
        fresh = launch(user.scene, SMALL)
        assert list(user.find(UnitMaps).shapes) == list(fresh.find(UnitMaps).shapes)
        fresh.quit()


@pytest.mark.parametrize("name", ["identity", "leaky_relu", "softshrink"])
def test_a_short_activation_plot_still_has_a_scale(launch, name):
    user = launch(built_in("dying-relu"), (1024, 768))
    user.store.edit(made(name=name, settings_open=True))
    user.settle()
    plot = user.find(ActivationPlot)
    rect = plot.frame.rect
    beside = [text for text in text_shapes(plot.shapes) if text.x + text.width < rect.x]
    assert len([text for text in beside if rect.y < text.baseline < rect.bottom + 7]) > 1


def race_of_four(**settings):
    return advance(work(made(rivals=tuple(map(F, ("tanh", "sigmoid", "leaky_relu"))), **settings)), 3)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_race_s_curves_are_named_and_have_no_class_s_colour(launch, theme):
    user = launch(race_of_four(), theme=theme)
    chart, look = user.find(LossChart), user.store.look
    colours = [shape.colour for shape in chart.shapes if isinstance(shape, Curve)][::-1]
    assert len(set(colours) - {look.colour(series_tone(k)) for k in range(3)}) == 4
    names = {text.text: text.colour for text in text_shapes(chart.shapes) if text.x > chart.frame.px(3)}
    assert [names[name] for name in ("ReLU", "tanh", "Sigmoid", "Leaky ReLU")] == colours
    assert not layout_faults(user.window)


def test_a_low_chart_still_names_every_curve(launch):
    user = launch(race_of_four(settings_open=True), (1280, 720))
    assert {"ReLU", "tanh", "Sigmoid", "Leaky ReLU"} <= set(user.texts(user.find(LossChart)))
    assert not layout_faults(user.window)


@pytest.mark.parametrize("present", [False, True])
@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_race_s_maps_are_square_and_its_figures_in_columns(launch, size, present):
    user = launch(replace(built_in("relu-race").scenes[3], omitted=()), size, present)
    for plot, count in zip(user.all(EntrantMap), (4, 3, 3), strict=True):  # only ReLU can die
        assert plot.frame.rect.w == plot.frame.rect.h
        figures = [text.x for text in text_shapes(plot.shapes) if text.text[0].isdigit()]
        assert len(figures) == count and len(set(figures)) <= 2


def test_the_badge_of_saturation_is_a_curve_and_no_minus_sign(launch):
    maps = launch(built_in("step").scenes[2]).find(UnitMaps)
    signs = [shape.marker.shapes[-1] for shape in maps.shapes if isinstance(shape, Scatter)]
    assert signs and all(isinstance(sign, Path) and sign.points[0][1] > sign.points[-1][1] for sign in signs)


def test_no_grid_line_runs_through_the_chart_s_hint(launch):
    user = launch(built_in("step").scenes[2], (1024, 768))
    chart = user.find(LossChart)
    hint = next(text for text in text_shapes(chart.shapes) if text.text.startswith("Press"))
    image, y = chart.grab().toImage(), hint.baseline - hint.size + 1
    assert {image.pixelColor(x, y).name() for x in range(hint.x, int(hint.x + hint.width))} == {"#ffffff"}


def test_narrow_columns_keep_both_their_name_and_their_activation_in_present(launch):
    user = launch(built_in("no-activation").scenes[2], (1024, 768), present=True)
    texts = user.texts(user.find(UnitMaps))
    assert {"Hidden 1", "Hidden 2"} <= set(texts) and texts.count("Identity") == 2


def test_a_point_can_be_followed_once_one_is_marked(launch):
    user = launch(built_in("step").scenes[2])
    assert "Follow on Explore" not in user.texts()
    user.click(user.find(DecisionMap), at(user.find(DecisionMap), 0, 0))
    user.click("Follow on Explore")
    assert user.scene.page == "explore"


def test_an_activation_that_is_learned_has_the_larger_chart(launch):
    user = launch(built_in("dying-relu").scenes[5], (1024, 768))
    plot = user.find(ActivationPlot).frame.rect
    assert plot.w > user.find(LossChart).frame.rect.w and plot.h > 150


def test_details_wait_in_a_menu_until_they_are_on(launch):
    user = launch(advance(work(made("moons")), 2))
    for name, shown in (("Moved", "moved 0."), ("Accuracy", "Accuracy (%) by epoch")):
        assert shown not in user.text()
        user.click(name)
        assert shown in user.text()
        user.click(user.find(Button, name))
        assert shown not in user.text()


def test_l2_is_named_while_it_acts(launch):
    user = launch(made("moons").amend("train", l2=0.03), present=True)
    assert any(text.endswith("· L2 = 0.03") for text in user.texts())


def test_no_point_of_the_overfitting_lesson_is_pushed_onto_the_map_s_edge(launch):
    user = launch(built_in("overfitting").scenes[3])
    low, high = user.find(DecisionMap).frame.y
    heights = task_of(user.store.work).data.y
    assert low < heights.min() < -2.5 < 2.5 < heights.max() < high


def test_the_unit_maps_show_the_focus_at_once(launch):
    user = launch(made(), SMALL)
    maps = user.find(UnitMaps)
    plain = set(maps.shapes)
    maps.setFocus()
    user.press("Tab")
    assert set(maps.shapes) != plain
    user.window.setFocus()
    assert set(maps.shapes) == plain
