"""Labelled pictures to try a network on, in the units that it takes."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from actviz.core.arrays import Array
from actviz.core.handwriting import SIDE, to_eight_pixels
from actviz.core.network import Network
from actviz.core.training import Indices, classes_of
from actviz.state.schema.model import Model, one_hot
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Scene, Work
from actviz.state.training.data import MAX_MEASURED_ROWS, Data, Task, row_of, task_of
from actviz.state.training.digits import DIGIT_NAMES, load_digits, pixel_names
from actviz.state.training.edits import with_row
from actviz.state.training.pixel_scaling import score_as_classifier
from actviz.state.training.samples import has_rows

_GUESS_ROWS = 100


class Examples(NamedTuple):
    data: Data
    rows: Indices
    """Those of the data that are offered, in order."""
    tested: bool
    """Whether the network never learned from them."""


def examples_of(work: Work) -> Examples:
    """From the network's own data. A model that came without any gets the built-in digits."""
    model = work.scene.model
    if has_rows(work):
        return _own_examples(task_of(work))
    return _built_in(len(model.inputs), _guess_ink(model.network, model.scaling))


@lru_cache(maxsize=2)
def _own_examples(task: Task) -> Examples:
    tested = len(task.test_rows) > 0
    return Examples(task.data, (task.test_rows if tested else task.train_rows)[:MAX_MEASURED_ROWS], tested)


@lru_cache(maxsize=2)
def _built_in(pixels: int, ink: float) -> Examples:
    x, y = _shuffled_digits(pixels)
    data = Data("digits", with_ink(x, ink), y, pixel_names()[:pixels], DIGIT_NAMES)
    return Examples(data, np.arange(len(y)), tested=False)


@cache
def _shuffled_digits(pixels: int) -> tuple[Array, Array]:
    x, y = load_digits()
    rows = np.random.default_rng(0).permutation(len(y))[: MAX_MEASURED_ROWS // 2]
    return np.array([to_size(x[row].reshape(SIDE, SIDE), pixels) for row in rows]), y[rows]


@lru_cache(maxsize=2)
def _guess_ink(network: Network, scaling: Scaling | None) -> float:
    """A model does not say whether it takes ink up to 1, 16 or 255. This is the one with the lower loss."""
    outputs, pixels = len(network.layers[-1].biases), network.layers[0].weights.shape[1]
    levels = (1.0, 255.0 if pixels == SIDE**2 else 16.0)
    if outputs != len(DIGIT_NAMES):
        return levels[bool(scaling and max(scaling.spread) > 2)]
    x, y = (each[:_GUESS_ROWS] for each in _shuffled_digits(pixels))
    return min(levels, key=lambda ink: score_as_classifier(network, scaling, ink * x, y).loss)


def to_size(picture: Array, pixels: int) -> Array:
    """A 28×28 picture as a row of so many pixels."""
    return (picture if picture.size == pixels else to_eight_pixels(picture)).ravel()


def with_ink(shares: Array, ink: float) -> Array:
    """Pixels from 0 to `ink`, as hundredths or whole numbers."""
    return (shares * ink).round(2 if ink == 1 else 0)


def _scaled(scaling: Scaling | None, x: Array) -> Array:
    return scaling.apply(x) if scaling else x


def current_row(work: Work) -> int | None:
    return row_of(examples_of(work).data, work.scene.model.inputs)


def has_labels(work: Work) -> bool:
    """Whether the outputs stand for the examples' classes."""
    classes = len(examples_of(work).data.classes)
    return classes > 0 and classes == max(2, work.scene.model.sizes[-1])


def find_mistakes(work: Work) -> NDArray[np.bool_]:
    """For each example, whether the network gets it wrong."""
    model, (data, rows, _tested) = work.scene.model, examples_of(work)
    with np.errstate(all="ignore"):
        outputs = model.network.propagate(_scaled(model.scaling, data.x[rows]))[1][-1]
    return np.asarray(classes_of(outputs) != data.y[rows])


def next_example(work: Work, wrong: bool = False) -> Scene | None:
    """With the example after the present one; if `wrong`, the next that the network gets wrong, if any."""
    data, rows, _tested = examples_of(work)
    here = np.flatnonzero(rows == current_row(work))
    order = np.roll(
        np.arange(len(rows)), -here[-1] - 1 if len(here) else -_start(work.scene.model, len(rows))
    )
    found = order[find_mistakes(work)[order]] if wrong else order
    if not len(found):
        return None
    if has_rows(work):
        return with_row(work, int(rows[found[0]])).amend("digits", strokes=())
    row, model = rows[found[0]], work.scene.model
    target = one_hot(int(data.y[row]), model.sizes[-1]) if has_labels(work) else model.target
    model = replace(model, inputs=tuple(data.x[row].tolist()), target=target)
    return replace(work.scene, model=model).amend("digits", strokes=())


def _start(model: Model, count: int) -> int:
    """The first example after a drawing. It depends on the drawing, so that it is not always the same."""
    return round(100 * sum(model.inputs)) % count
