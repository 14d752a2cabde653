"""The state of the Train page. The network that it trains is the scene's own model."""

from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, field

from actviz.core.activation import MAX_ABS
from actviz.core.initialisation import Initialisation
from actviz.core.optimisers import Optimiser
from actviz.core.training import Failure
from actviz.i18n import _
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Frozen, Function, Index, refuse_softmax
from actviz.state.schema.model import MAX_HIDDEN_LAYERS, MAX_INPUTS
from actviz.state.schema.seen import Seen
from actviz.state.schema.target import TargetCurve, check_target

MAX_EPOCHS = 1_000_000
MAX_BATCH = 1000
MAX_TEST_SHARE = 0.9
MAX_RIVALS = 3
MAX_RATE = 100
MAX_SIZE = 1000
MAX_RECORDS = 200
MAX_CHECKPOINTS = 100
PEN_CLASSES = 4
FIELD = 3.2
"""Generated and placed points are shown within ± this."""

DataName = Literal[
    "iris",
    "xor",
    "clusters",
    "circles",
    "moons",
    "blobs",
    "spiral",
    "curve",
    "and",
    "or",
    "corners",
    "points",
    "digits",
]
Epoch = Annotated[int, Meta(ge=0, le=MAX_EPOCHS)]
Loss = Annotated[float, Meta(ge=0, le=1e300)] | None
_Share = Annotated[float, Meta(ge=0, le=1)] | None
_Coordinate = Annotated[float, Meta(ge=-FIELD, le=FIELD)]
_Class = Annotated[int, Meta(ge=0, lt=PEN_CLASSES)]
PlacedPoint = tuple[_Coordinate, _Coordinate, _Class]
Rate = Annotated[float, Meta(ge=0, le=MAX_RATE)]
Rival = Function | Rate | Optimiser | Initialisation
"""The one setting in which it differs from the model. A function goes in every hidden layer."""
Rivals = Annotated[tuple[Rival, ...], Meta(max_length=MAX_RIVALS)]


class Learner(Frozen, frozen=True, omit_defaults=True):
    """One network in training."""

    functions: tuple[Function, ...]
    values: FrozenArray
    """The weights and biases of `Network.parameters()`. What an activation learns is in `functions`."""
    memory: FrozenArray = field(default_factory=FrozenArray)
    """The optimiser's running averages, in the same order."""
    failure: Failure = ""

    def __post_init__(self) -> None:
        _require(self.values.array.ndim == self.memory.array.ndim == 1)
        _require(np.abs(self.values.array).max(initial=0) <= MAX_ABS)
        _require(all(function.name != "softmax" for function in self.functions[:-1]))


class Checkpoint(Frozen, frozen=True, omit_defaults=True):
    """All that a run needs to go on: after `epoch` whole epochs and `row` rows of the next."""

    learners: Annotated[tuple[Learner, ...], Meta(min_length=1)]
    """The model, then its rivals."""
    epoch: Epoch = 0
    row: Index = 0

    @property
    def place(self) -> tuple[int, int]:
        return self.epoch, self.row


class Record(Frozen, frozen=True, array_like=True):
    """A point of the curves: each learner's losses and accuracies. None is one that does not exist."""

    epoch: Epoch
    train: tuple[Loss, ...]
    test: tuple[Loss, ...]
    train_accuracy: tuple[_Share, ...]
    test_accuracy: tuple[_Share, ...]

    @property
    def parts(self) -> tuple[tuple[float | None, ...], ...]:
        return self.train, self.test, self.train_accuracy, self.test_accuracy


class TrainingRun(Frozen, frozen=True):
    """A run so far. Its past is thinned as it grows, so its size is bounded."""

    sizes: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=MAX_INPUTS)], ...],
        Meta(min_length=2, max_length=MAX_HIDDEN_LAYERS + 2),
    ]
    now: Checkpoint
    """Where it stands. The scene's model, which may have been edited since, overrides the first learner."""
    checkpoints: Annotated[tuple[Checkpoint, ...], Meta(min_length=1, max_length=MAX_CHECKPOINTS + 2)]
    """What the timeline can go back to. The first holds the first weights."""
    records: Annotated[tuple[Record, ...], Meta(max_length=MAX_RECORDS + 2)]
    seen_at_first: Seen | None = Seen()
    """`Model.seen` of the first weights."""
    seen: Seen | None = Seen()
    """The same for every later checkpoint: all the rows that any of them learned from."""

    def __post_init__(self) -> None:
        count, layers = len(self.now.learners), len(self.sizes) - 1
        size = sum((inputs + 1) * units for inputs, units in pairwise(self.sizes))
        checkpoints = (self.now, *self.checkpoints)
        shapes = {(len(c.learners), len(e.values), len(e.functions)) for c in checkpoints for e in c.learners}
        _require(shapes == {(count, size, layers)})
        _require(_learner_counts(self.records) <= {count})


@lru_cache(maxsize=1)
def _learner_counts(records: tuple[Record, ...]) -> set[int]:
    """Each move along the timeline asks again."""
    return {len(part) for each in records for part in each.parts}


def _require(condition: object) -> None:
    if not condition:
        raise ValueError(_("The saved training run does not match its network"))


class TrainState(Frozen, frozen=True):
    # The data
    data: DataName | None = None
    """None follows the model: the curve for one input, the corners of XOR for two, else Iris."""
    table: Annotated[str, Meta(max_length=40)] = ""
    """A key of `Lesson.tables`, which takes the place of `data`."""
    curve: TargetCurve = "ripples"
    """What the data "curve" lies on."""
    size: Annotated[int, Meta(ge=10, le=MAX_SIZE)] = 300
    noise: Annotated[float, Meta(ge=0, le=1)] = 0.1
    points: Annotated[tuple[PlacedPoint, ...], Meta(max_length=MAX_SIZE)] = ()
    test_share: Annotated[float, Meta(ge=0, le=MAX_TEST_SHARE)] = 0.2
    # Learning
    rate: Rate = 0.01
    batch_size: Annotated[int, Meta(ge=1, le=MAX_BATCH)] = 10
    optimiser: Optimiser = "adam"
    l2: Annotated[float, Meta(ge=0, le=10)] = 0.0
    initialisation: Initialisation = "xavier"
    seed: Index = 0
    """Decides new weights, the test rows and the order of the batches."""
    rivals: Rivals = ()
    # The run
    run: TrainingRun | None = None
    speed: Annotated[int, Meta(ge=0, le=1000)] = 20
    """Epochs a second. 0 is flat out."""
    planned: Epoch = 0
    """The epoch that a clicker runs to, and at which a run pauses. 0 is none."""
    # The view
    features: tuple[Index, Index] | None = None
    """Along and up the map. None takes the two that tell most about the target."""
    pen: _Class | None = 0
    """The class of the next point placed. None follows a clicked point instead."""
    unit: tuple[Index, Index] | None = None
    """The layer and index of a hidden unit whose own map takes the place of the decision map."""
    settings_open: bool = False
    confusion: bool = False
    accuracy: bool = False
    """The chart shows the accuracy in place of the loss, if the data has classes."""

    def __post_init__(self) -> None:
        refuse_softmax(self.rivals)
        if isinstance(self.curve, Function):
            check_target(self.curve)
