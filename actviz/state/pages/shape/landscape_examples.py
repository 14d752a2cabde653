"""Networks whose landscapes are worth seeing."""

import numpy as np
from msgspec.structs import replace

from actviz.state.pages.shape.curve_edits import curve_model, make_layer
from actviz.state.schema.base import Function, Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.landscape import LandscapeState
from actviz.state.schema.model import Model, input_name
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.train import PlacedPoint, TrainState


def _with_example(work: Work, model: Model, train: TrainState, state: LandscapeState) -> Scene:
    return replace(work.scene, model=model, train=train, masked=()).amend("shape", landscape=state)


def _related_points() -> tuple[PlacedPoint, ...]:
    """Two classes that overlap. The inputs rise together, which makes the valley long and slanted."""
    random = np.random.default_rng(1)
    x = (random.normal(size=(60, 2)) @ [[1.2, 0.9], [0, 0.6]]).clip(-3, 3).round(1) + 0.0
    classes = x @ (1.5, -1.5) > random.logistic(size=len(x))
    return tuple((across, up, int(second)) for (across, up), second in zip(x.tolist(), classes, strict=True))


def load_valley(work: Work) -> Scene:
    """One sigmoid unit that tells two classes apart, with its two weights."""
    layer = make_layer([[-1.5, 0.5]], [0], Function.named("sigmoid"))
    model = Model((layer,), (1.0, 1.0), (0.0,), (input_name(0), input_name(1)), (Words("y"),), seen=None)
    state = LandscapeState((Cell("weight"), Cell("weight", source=1)), ((-3, 5), (-3, 2)), rate=2)
    return _with_example(
        work, model, TrainState(data="points", points=_related_points(), test_share=0), state
    )


def load_one_unit(work: Work, function: Function) -> Scene:
    """One hidden unit that should make a jump, with its weight and its bias."""
    model = curve_model(function, (2,), (3,), -1.5)
    train = TrainState(data="curve", curve="jump", size=12, noise=0, test_share=0)
    state = LandscapeState((Cell("weight"), Cell("bias")), ((-4, 6), (-6, 4)), rate=0.1)
    return _with_example(work, model, train, state)
