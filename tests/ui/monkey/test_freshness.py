import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.state.network.presets import start_scene
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.shapes import Text
from actviz.ui.kit.slider import Slider
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.shape.landscape.slope_plot import SlopePlot
from tests.ui.audit import describe_stale_pixels, stale_pixels
from tests.ui.monkey.freshness import drop_function_caches, drop_kit_caches, stale_parts, visible_widgets


def stale(user):
    return "\n".join(
        stale_parts(user.window, visible_widgets(user.window), [drop_kit_caches, drop_function_caches])
    )


@pytest.mark.parametrize(
    ("kind", "part"),
    [
        (Diagram, "shapes"),
        (FunctionPlot, "curves"),
        (Button, "checked"),
        (Slider, "position"),
        (NumberBox, "text"),
    ],
)
def test_a_widget_that_misses_a_change_is_found(launch, monkeypatch, kind, part):
    user = launch(size=(1024, 768))
    user.click("Leaky ReLU")
    assert not stale(user)
    with monkeypatch.context() as deaf:
        deaf.setattr(kind, "sync", lambda _widget: None)
        user.click("ReLU") if kind is Button else user.click(user.find(Slider, "slider:slope"))
    assert f" {part}: has" in stale(user)


def test_a_widget_that_should_have_gone_is_found(launch):
    user, wanted = launch(size=(1024, 768)), [True]
    user.find(Diagram).when(lambda: wanted)
    wanted.clear()
    assert "Diagram 'Network diagram' should be hidden" in stale(user)


def test_a_tip_follows_the_setting_that_it_names(launch):
    user = launch(size=(1024, 768))
    user.click("Train")
    user.store.amend("train", initialisation="he")
    assert "He" in user.find(Button, "New weights").toolTip()


def test_a_curve_is_not_filled_with_the_colour_of_the_shape_before_it(launch):
    user = launch(size=(1024, 768))
    for label in ("Shape", "Landscape", "Load an example"):
        user.click(label)
    plot = user.find(SlopePlot)
    inside_the_valley = QPoint(*map(round, plot.frame.point(0, 1.25)))
    assert plot.grab().toImage().pixelColor(inside_the_valley).name() == user.store.look.colour("axis")


@pytest.mark.parametrize("card", ["", "arithmetic"])
def test_a_text_that_is_one_pixel_off_is_found_and_a_smooth_edge_is_not(launch, card):
    user = launch(start_scene().amend("explore", backward=True).with_filling_card("explore", card))
    assert not stale_pixels(user.window)
    shapes = user.find(Arithmetic).shapes
    place = next(place for place, shape in enumerate(shapes) if isinstance(shape, Text))
    shapes[place] = replace(shapes[place], x=shapes[place].x + 1)
    assert stale_pixels(user.window) > 50 and "in Arithmetic" in describe_stale_pixels(user.window)
