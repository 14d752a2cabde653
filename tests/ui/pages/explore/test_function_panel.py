import runpy
from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QSlider

from actviz.core.catalogue import CATALOGUE
from actviz.core.formulas.formula import formula
from actviz.formats.lesson_file import built_in
from actviz.state.network import focus
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.ui.kit import typeset
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.shapes import Box, Drawing, Line, Path, Text
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.function_facts import About, Formulas
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.explore.picker import Picker


def plots(user):
    return sorted(user.all(FunctionPlot), key=lambda plot: plot.slope)


def curves(plot):
    return [item.getData() for item in plot._items]


def at(plot, x, y):
    return QPoint(*map(round, plot.frame.point(x, y)))


def dot_fills(plot, x, y):
    """The fills of the discs drawn at a point of the data."""
    px, py = plot.frame.point(x, y)
    discs = [s for s in plot.shapes if isinstance(s, Box) and s.radius and s.rect.w == s.rect.h]
    return [s.fill for s in discs if abs(s.rect.cx - px) <= 1 and abs(s.rect.cy - py) <= 1]


def test_one_click_changes_the_curve_the_formula_and_the_network(user):
    before = [s.svg for s in user.find(Formulas).shapes if isinstance(s, Drawing)]
    user.click("Sigmoid")
    [(x, y)], [(slope_x, slope)] = map(curves, plots(user))
    np.testing.assert_allclose(y, 1 / (1 + np.exp(-x)))
    np.testing.assert_allclose(slope, 0.25 / np.cosh(slope_x / 2) ** 2)
    after = [s.svg for s in user.find(Formulas).shapes if isinstance(s, Drawing)]
    assert len(after) == 2 and after != before
    assert {"Hidden · Sigmoid", "0.102"} <= set(user.texts(user.find(Diagram)))


def test_the_shipped_formulas_are_those_of_the_catalogue(pytestconfig):
    wanted = runpy.run_path(str(pytestconfig.rootpath / ".scripts" / "generate.py"))["shipped_latex"]()
    assert set(wanted) <= set(typeset._shipped()), "run: python .scripts/generate.py formulas"


def test_the_rest_are_grouped_and_searchable(user):
    user.click("More")
    popup = QApplication.activePopupWidget()
    assert {"Piecewise", "Shrinking", "Softsign"} <= set(user.texts(popup))
    user.type("hard sw")
    assert "Softsign" not in user.texts(popup)
    user.press("Return")
    assert "Hidden · Hardswish" in user.texts()


def test_every_function_can_be_picked(user):
    for definition in CATALOGUE.values():
        if definition.group != "Main":
            user.click("More")
        user.click(definition.title)
        assert f"Hidden · {definition.title}" in user.texts()
        assert len(user.all(QSlider)) == len(definition.parameters)


def test_dragging_a_to_one_flips_the_prediction_and_is_one_undo_step(user):
    slider, frames = user.find(QSlider, "slider:a"), [plot.frame for plot in plots(user)]

    def predicted():
        names = ("setosa", "versicolor", "virginica")
        return [
            s.text
            for s in user.find(Diagram).shapes
            if isinstance(s, Text) and s.text in names and s.face == "bold"
        ]

    assert predicted() == ["versicolor"]
    user.drag(slider, QPoint(round(0.62 * slider.width()), 10), QPoint(slider.width(), 10))
    assert (predicted(), user.find(NumberBox, "a").text()) == (["virginica"], "1.0")
    assert [plot.frame for plot in plots(user)] == frames, "the axes hold still"
    user.press("Ctrl+Z")
    assert (predicted(), user.find(NumberBox, "a").text()) == (["versicolor"], "0.25")
    user.press("Ctrl+Shift+Z")
    assert predicted() == ["virginica"]


def test_the_slider_answers_its_keys(user):
    user.find(QSlider, "slider:a").setFocus()
    seen = []
    for key in ("Right", "Shift+Left", "PgUp", "PgDown", "Down", "End", "Up", "Home"):
        user.press(key)
        seen.append(user.find(NumberBox, "a").text())
    assert seen == ["0.26", "0.259", "0.359", "0.259", "0.249", "1.0", "1.0", "−1.0"]


def test_the_number_box_takes_a_value_and_reset_restores_it(user):
    user.click(user.find(NumberBox, "a"))
    user.type("1/2")
    user.press("Return")
    assert "= 0.5 × (−2.180) = −1.090" in user.text(user.find(Arithmetic))
    user.click("Reset a")
    assert "= 0.25 × (−2.180) = −0.545" in user.text(user.find(Arithmetic))


def test_a_parameter_outside_its_domain_is_refused(launch):
    user = launch(focus.pick_function(start_scene(), Function.named("softplus")))
    user.click(user.find(NumberBox, "beta"))
    user.type("0")
    user.press("Return")
    assert "from 0.001" in user.notice
    user.press("Esc")
    assert user.find(NumberBox, "beta").text() == "1.0"


def test_play_sweeps_the_parameter_as_one_undo_step(user):
    box = user.find(NumberBox, "a")
    user.click("Sweep a")
    user.wait(lambda: box.quantity.get() > 0.3)
    user.click("Sweep a")
    assert not user.find(Button, "Sweep a").playing
    user.click("Undo")
    assert box.text() == "0.25"


def test_a_kink_is_sharp_and_its_slope_has_open_dots(user):
    value, slope = plots(user)
    (left_x, left_y), (right_x, right_y) = curves(value)
    np.testing.assert_allclose([left_x[-1], left_y[-1], right_x[0], right_y[0]], 0, atol=1e-9)
    assert dot_fills(slope, 0, 0.25) == dot_fills(slope, 0, 1) == ["#ffffff"]


def test_a_jump_has_an_open_and_a_closed_dot_and_no_vertical_line(user):
    user.click("Step")
    value, _slope = plots(user)
    assert [set(y) for _x, y in curves(value)] == [{0}, {1}]
    assert (dot_fills(value, 0, 0)[-1], dot_fills(value, 0, 1)[-1]) == ("#ffffff", "#5b34c4")


def test_zoom_and_pan_move_both_plots_and_reset_brings_them_back(user):
    value, slope = plots(user)
    user.wheel(value, at(value, 0, 3), 2)
    assert value.frame.x == slope.frame.x and value.frame.x[1] < 4
    zoomed = value.frame.x
    user.drag(slope, at(slope, 1, -0.8), at(slope, 0, -0.8))
    assert value.frame.x == slope.frame.x == pytest.approx((zoomed[0] + 1, zoomed[1] + 1), abs=0.05)
    assert curves(value)[-1][0][-1] == pytest.approx(value.frame.x[1]), (
        "the curve is computed for the new range"
    )
    user.click("Fit")
    assert value.frame.x == slope.frame.x == (-4, 4)
    value.setFocus()
    user.press("+")
    assert value.frame.x == pytest.approx((-3.2, 3.2))


def test_the_probe_gives_both_values_and_says_where_there_is_no_slope(user):
    value, slope = plots(user)
    user.drag(value, at(value, 2, 2), at(value, -3, 0))
    assert "f(−3.0) = −0.750" in user.text(value) and "f′(−3.0) = 0.250" in user.text(slope)
    user.drag(value, at(value, -3, -0.75), at(value, 0, 0))
    assert "f′(0.0) does not exist" in user.text(slope)
    user.press("Right")
    assert "f′(0.05) = 1.000" in user.text(slope)


def test_shading_names_the_flat_ranges(user):
    user.click("Tools")
    user.choose("Shade")
    user.click("Sigmoid")
    assert user.texts(plots(user)[0]).count("saturated") == 2
    user.click("ReLU")
    assert "inactive" in user.texts(plots(user)[0]) and "saturated" not in user.texts()


def test_six_pins_are_labelled_on_their_curves(user):
    names = ["Step", "Sigmoid", "tanh", "ReLU", "GELU", "Mish"]
    for name in names:
        user.click(name)
        user.click("Tools")
        user.choose("Pin")
    user.click("Swish")
    assert {*names, "Swish, β = 1"} <= set(user.texts(plots(user)[0]))
    with pytest.raises(AssertionError, match="disabled"):
        user.click("Tools")
        user.choose("Pin")
    user.press("Esc")
    user.click("Tools")
    user.choose("Unpin tanh")
    assert "tanh" not in user.texts(plots(user)[0])
    user.click("Tools")
    user.choose("Pin")
    assert "Swish, β = 1" in [pin.label() for pin in user.scene.explore.pins]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("present", [False, True])
def test_no_pinned_curve_goes_unnamed_on_a_small_screen(launch, present, language):
    user = launch(size=(1024, 768), present=present, language=language)
    pins = tuple(map(Function.named, ("leaky_relu", "sigmoid", "swish", "relu", "gelu", "mish")))
    for count, probe, about in product(range(1, 7), (None, -1.0), (False, True)):
        user.store.view(scene_of("start", 1).amend("explore", pins=pins[:count], probe=probe, about=about))
        user.settle()
        named = {text.split(",")[0] for text in user.texts(user.all(FunctionPlot)[0])}
        assert {"PReLU", *(pin.title for pin in pins[:count])} <= named, (count, probe, about)


def test_the_tools_take_no_room_from_the_plots(user):
    value, _slope = plots(user)
    assert user.find(Button, "Tools") in user.all(Button, value)
    frame = value.frame.rect
    user.wheel(value, at(value, 0, 0), 3)
    assert user.find(Button, "Fit") in user.all(Button, value) and value.frame.rect == frame


def test_the_picker_stays_under_the_pointer(launch):
    user, places = launch(scene_of("squashing", 1), (1024, 768)), set()
    for name in ("Sigmoid", "Swish", "PReLU"):
        user.click(name)
        places.add(user.find(Button, "Step").mapTo(user.window, QPoint()).y())
    assert len(places) == 1


def test_units_ride_the_curves_and_wait_at_the_edge_when_beyond(user):
    value, slope = plots(user)
    assert dot_fills(value, -2.18, -0.545) == dot_fills(slope, -2.18, 0.25) == ["#ffe9a8"]
    assert not [shape for shape in value.shapes if isinstance(shape, Path)]
    user.wheel(value, at(value, 0, 0), 3)
    assert value.frame.x[1] < 2.79 and "3" in user.texts(value)
    assert [shape for shape in value.shapes if isinstance(shape, Path)], "an arrow points to where it is"


def test_the_card_of_facts(user):
    user.click("Sigmoid")
    user.click("Tools")
    user.choose("About")
    assert "Range 0 to 1 Largest slope 0.25 Zero-centred No" in user.text(user.find(About))


def test_squashing_counts_zeros_and_saturated_outputs(user):
    user.click("ReLU")
    user.click("Tools")
    user.choose("Squash")
    assert "zeros 50.0% saturated 0%" in user.text()
    user.click("Sigmoid")
    user.find(QSlider, "slider:width").setFocus()
    user.press("End")
    assert "zeros 0% saturated 51.9%" in user.text()  # P(|x| > 3.87) for a width of 6


def test_present_shows_both_formulas_where_there_is_room(launch):
    scene = focus.pick_function(start_scene(), Function.named("sigmoid")).with_filling_card(
        "explore", "function"
    )
    assert len(launch(scene, (1024, 768), present=True).find(Formulas).shapes) == 2


def scene_of(lesson, number):
    return built_in(lesson).scenes[number - 1]


def test_the_tangent_is_dashed_and_stops_at_a_jump(launch):
    value, _slope = plots(launch(replace(scene_of("step", 1), masked=())))
    level = value.frame.py(1)
    dashes = [s for s in value.shapes if isinstance(s, Line) and s.start[1] == s.end[1] == level]
    spans = sorted(sorted((dash.start[0], dash.end[0])) for dash in dashes)
    assert value.frame.px(0) <= spans[0][0] < value.frame.px(1) < spans[-1][1]
    assert all(b[0] - a[1] > 0.9 * (a[1] - a[0]) for a, b in combinations(spans, 2))


def test_the_probe_reads_the_pinned_curves_too(launch):
    user = launch(scene_of("relu-race", 5).amend("explore", probe=1.0), (1024, 768), present=True)
    value, slope = plots(user)
    assert {"0.762", "0.731"} <= set(user.texts(value)) and {"0.420", "0.197"} <= set(user.texts(slope))
    assert dot_fills(slope, 1, 0.42) == ["#00707f"]


def test_a_pin_does_not_give_a_hidden_reading_away(launch):
    user = launch(scene_of("tanh", 3).amend("explore", probe=1.0))
    assert user.texts().count("0.762") == 2
    user.store.view(replace(user.scene, masked=("probe:value",)))
    user.settle()
    assert "0.762" not in user.texts()


COMPARISONS = [("start", 3), ("tanh", 2), ("tanh", 4), ("relu-race", 1), ("relu-race", 5)]
COMPARISONS += [("relu-family", number) for number in range(2, 7)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_every_curve_is_named_and_no_label_covers_one(launch, size, language):
    user = launch(size=size, present=True, language=language)
    for place in COMPARISONS:
        user.store.view(scene_of(*place))
        user.settle()
        for plot in plots(user):
            pills = [s for s in plot.shapes if isinstance(s, Box) and s.radius and s.rect.w > s.rect.h]
            assert sum(bool(pill.stroke) for pill in pills) == 1 + len(user.scene.explore.pins), place
            for x, y in curves(plot):
                xs = np.linspace(x[0], x[-1], 200)
                points = list(zip(plot.frame.px(xs), plot.frame.py(np.interp(xs, x, y)), strict=True))
                assert not any(pill.rect.contains(*point) for pill in pills for point in points), place


def test_a_pin_that_equals_the_curve_shows_on_both_sides_of_it(launch):
    for plot in plots(launch(scene_of("tanh", 3).amend("explore", pins=(Function.named("tanh"),)))):
        pin, current = (shape for shape in plot.shapes if isinstance(shape, Curve))
        assert pin.width > current.width + 6 and pin.colour != current.colour


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2*sigmoid(k*x) - 1", "2σ(kx) − 1"),
        ("y = x*tanh(beta*x)", "x tanh(βx)"),
        ("1/2*x+x*2", "1/2·x + x·2"),
        ("2^-a*x", "2^−a·x"),
        ("|-x|-1", "|−x| − 1"),
        ("x if x>=0 else -ln(1-x)", "x if x ≥ 0 else −ln(1 − x)"),
        ("max(x,a*x/4)", "max(x, ax/4)"),
    ],
)
def test_a_typed_formula_is_named_as_mathematics(typed, shown):
    assert Function.of(formula(typed)).title == shown
    x = np.linspace(-2, 0.9, 9)
    np.testing.assert_allclose(formula(shown).value(x), formula(typed).value(x))


def test_present_shows_a_typed_formula_once(launch):
    user = launch(scene_of("tanh", 2), (1024, 768), present=True)
    assert "2σ(kx) − 1, k = 1" in user.texts() and "*" not in user.text()
    assert len(user.find(Formulas).shapes) == 2
    wide = Function.of(formula("tanh(x) + sin(x) + cos(x) + atan(x) + sinh(x)"))
    user.store.view(focus.pick_function(start_scene(), wide))
    user.settle()
    assert user.texts(user.find(Formulas))[0].startswith("tanh(x) + sin(x)"), "too wide to typeset"


@pytest.mark.parametrize("present", [False, True])
def test_the_two_formulas_stand_apart(launch, present):
    user = launch(size=(1024, 768), present=present)
    for place in [("squashing", 2), ("relu-race", 1), ("relu-family", 2), ("start", 1)]:
        user.store.view(scene_of(*place))
        user.settle()
        f, slope = user.find(Formulas).shapes
        assert not f.rect.grow(0.6 * user.store.look.em).overlaps(slope.rect), place
        source = typeset.equations(focus.function(user.scene).activation.definition)[0]
        assert f.rect.w / typeset.formula(source).width >= user.store.look.floor - 0.1, place


def test_the_outputs_have_their_mean_and_stay_within_the_range(launch):
    user = launch(scene_of("squashing", 4), (1024, 768), language="ja")
    value, _slope = plots(user)
    fill = user.store.look.tint("accent", 0.75)
    bars = [s.rect for s in value.shapes if isinstance(s, Box) and s.fill == fill]
    assert all(value.frame.py(1) - 1 <= bar.y and bar.bottom <= value.frame.py(0) + 1 for bar in bars)
    assert bars and "平均 0.500" in user.text(value)
    assert len({slider.x() for slider in user.all(QSlider)}) == 1


def test_the_picker_has_straight_columns(launch):
    user = launch(scene_of("squashing", 2), (1024, 768), language="ja")
    assert len({(button.x(), button.width()) for button in user.all(Button, user.find(Picker))}) == 5
