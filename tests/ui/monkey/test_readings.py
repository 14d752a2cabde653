"""Each of the random user's checks of numbers passes on the product, and fails when that is broken."""

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.core.depth import Stack, measure_profile
from actviz.state import numbers
from actviz.state.jobs import finish_job
from actviz.state.network.presets import start_scene
from actviz.state.pages.shape.curve import NetworkCurves
from actviz.state.schema.base import Function
from actviz.state.schema.model import Scaling
from actviz.state.schema.scene import Lesson, Work
from actviz.ui.kit.sheet import Sheet
from actviz.ui.pages.shape.space.plot import SpacePlot
from actviz.ui.pages.shape.views import VIEWS
from tests.ui.monkey.arithmetic import FUNCTIONS, apply, slope, statistics_of
from tests.ui.monkey.freshness import describe_again, drop_function_caches, drop_kit_caches, visible_widgets
from tests.ui.monkey.readings import agrees, check_numbers

START = start_scene()


def shape(view):
    scene = replace(START, page="shape").amend("shape", view=view)
    scene = VIEWS[view].load_preset(Work.at(Lesson(scenes=(scene,))))
    return scene.amend("shape", space=replace(scene.shape.space, stage=2))


@pytest.fixture
def break_drawings(monkeypatch):
    """Every figure, bar, curve and point is then a little off."""

    def bend():
        fixed, bar, y, pixels = numbers.fixed, Sheet.bar, NetworkCurves.y.fget, SpacePlot._pixels
        monkeypatch.setattr(numbers, "fixed", lambda value, digits=3: fixed(value + 2 / 10**digits, digits))
        monkeypatch.setattr(
            Sheet, "bar", lambda sheet, rect, share, tone: bar(sheet, rect, share - 0.02, tone)
        )
        monkeypatch.setattr(NetworkCurves, "y", property(lambda curves: y(curves) + 0.001))
        monkeypatch.setattr(SpacePlot, "_pixels", lambda plot, warp: pixels(plot, warp) + 1)

    yield bend
    monkeypatch.undo()
    drop_function_caches(())


@pytest.mark.parametrize(
    ("scene", "page", "names"),
    [
        (START.amend("explore", backward=True), "Explore", "u z delta gradient"),
        (replace(START, page="softmax"), "Softmax", "share bar"),
        (shape("curve"), "Curve", "sum"),
        (shape("space"), "Space", "points accuracy u z"),
        (shape("landscape"), "Landscape", "loss"),
        (replace(START, page="train"), "Train", "loss accuracy"),
        (replace(START, page="depth"), "Depth", "gradient mean spread zeros saturated"),
        (replace(START, page="digits"), "Digits", "output bar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_number_that_is_a_little_off_is_found(break_drawings, launch, scene, page, names):
    user, names = launch(scene, (1366, 768)), {f"{page} {name}" for name in names.split()}
    user.wait()
    checked, wrong = check_numbers(widgets := visible_widgets(user.window), user.store.work)
    assert names <= {*checked} and not wrong
    drop_function_caches(widgets)
    drop_kit_caches(widgets)
    break_drawings()
    describe_again(widgets)
    assert names <= {*check_numbers(widgets, user.store.work)[1]}


def test_a_prediction_is_read_in_the_units_of_the_data(launch):
    scene = shape("curve").amend("model", target_scaling=Scaling((97_000.0,), (2_500.0,)))
    user = launch(replace(scene, page="explore"), (1024, 768))
    checked, wrong = check_numbers(widgets := visible_widgets(user.window), user.store.work)
    assert checked["Explore prediction"] and not wrong
    other = user.scene.amend("model", target_scaling=Scaling((97_002.0,), (2_500.0,)))
    assert {*check_numbers(widgets, replace(user.store.work, scene=other))[1]} == {"Explore prediction"}


@pytest.mark.parametrize("name", FUNCTIONS)
@np.errstate(all="ignore")
def test_no_function_makes_a_number_of_an_unknown_sum(name):
    function, u = Function.named(name), np.full((3, 1, 2), np.nan)
    assert np.isnan(apply(function, u)).all() and np.isnan(slope(function, u)).all()


@pytest.mark.parametrize("name", ["sigmoid", "gelu", "gelu_tanh", "swish", "mish", "softplus", "relu"])
@np.errstate(all="ignore")
def test_shares_of_huge_sums_are_in_doubt_only_by_the_outputs_that_underflow(name):
    function, stack = Function.named(name), Stack(7, 100, "he", 4.0, 0)
    profile = finish_job(measure_profile(function.activation, stack, stack.weights))
    for layer, answers in enumerate(statistics_of(function, stack)):
        for measure in ("zeros", "saturated"):
            value, doubt = answers[measure]
            assert abs(getattr(profile, measure)[layer] - value) <= doubt + 1e-12 < 0.05
            assert not doubt or name != "relu"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("∇ −0.125", -0.1254, -0.1256),
        ("4.2×10⁻¹⁸", 4.24e-18, 4.3e-18),
        ("68.1%", 0.6814, 0.682),
        ("<0.1%", 0.0009, 0.002),
        (">99.9%", 0.9995, 0.99),
        ("0", 0, 0.0001),
    ],
)
def test_a_text_is_held_to_its_last_digit(text, right, wrong):
    assert agrees(text, right, slack=0) and not agrees(text, wrong, slack=0)
