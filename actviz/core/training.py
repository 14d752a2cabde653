"""Mini-batch training of one network, and how well a network does."""

import math
from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from actviz.core.activation import MAX_ABS
from actviz.core.arrays import Array
from actviz.core.network import Arrays, Network
from actviz.core.optimisers import RULES, Optimiser, memory_size, round_tiny

Indices = NDArray[np.intp]
Batch = tuple[Array, Array]
"""Inputs and targets, one sample in each row."""

Failure = Literal["", "overflow", "undefined"]
"""Why training cannot go on: a weight would pass ±MAX_ABS, or a gradient is not a number."""

MAX_FLOAT64_PARAMETERS = 10_000
"""A larger network takes its steps in float32, which is twice as fast."""


class Trainer:
    """Trains its own copy of a network, whose numbers are views of one array that a step changes at once."""

    def __init__(
        self,
        network: Network,
        optimiser: Optimiser,
        rate: float,
        l2: float = 0,
        memory: Array | None = None,
        only: Indices | None = None,
    ) -> None:
        """`memory` is what the optimiser remembered. It is dropped if it is another optimiser's.

        With `only`, just those of `Network.parameters()` change, and the others keep every digit.
        """
        self.network = network
        """As given, to the last digit, until a step is taken. On float64 inputs it computes in float64."""
        self._working = Network(map(copy, network.layers), network.loss)
        self.failure: Failure = ""
        self._rule, self._rate = RULES[optimiser], rate
        values = network.parameters()
        precision = np.float32 if only is None and len(values) > MAX_FLOAT64_PARAMETERS else np.float64
        self._values: Array = values.astype(precision, copy=False)
        self._held = None if only is None else np.delete(np.arange(len(self._values)), only)
        self._gradient = np.empty_like(self._values)
        self._gradients = network.unflatten(self._gradient)
        self._l2 = np.zeros_like(self._values) if l2 else None
        """For each parameter. It is 0 for all but the weights."""
        for factors in () if self._l2 is None else network.unflatten(self._l2).weights:
            factors[:] = l2
        self._bound = float(np.abs(self._values).max())
        """No parameter is larger than this."""
        size = memory_size(optimiser, len(self._values))
        self.memory: Array = np.zeros(size, precision)
        if memory is not None and len(memory) == size:
            with np.errstate(all="ignore"):
                self.memory[:] = memory
        self._learning = []
        for layer, weights, biases, learned in zip(
            self._working.layers, *network.unflatten(self._values), strict=True
        ):
            layer.weights, layer.biases = weights, biases
            self._learning += [(layer, name, learned) for name in layer.learned]

    def train(self, batches: Iterable[Batch]) -> None:
        """One step for each batch. A step that would break the network is not taken, and sets `failure`."""
        values, step = self._values, self._gradient
        with np.errstate(all="ignore"):
            for x, t in () if self.failure else batches:
                self._find_gradient(x, t)
                self._rule(step, self.memory, self._rate)
                self._bound += 2 * math.sqrt(step.dot(step))  # rounding can at most double a step
                if not self._bound <= MAX_ABS:  # seldom, so the slower exact test can wait until then
                    self._bound = float(np.abs(values - step).max())
                if not self._bound <= MAX_ABS:
                    self._find_gradient(x, t)
                    self.failure = "undefined" if np.isnan(self._gradient).any() else "overflow"
                    self.memory[:] = 0
                    return
                values -= step
                self.network = self._working
                for layer, name, value in self._learning:
                    layer.activation = layer.activation.with_parameters(**{name: float(value[0])})

    def _find_gradient(self, x: Array, t: Array) -> None:
        network, precision = self._working, self._values.dtype
        x, t = np.asarray(x, precision), np.asarray(t, precision)
        network.backpropagate(x, *network.propagate(x), t, self._gradients, mean=True)
        if self._l2 is not None:
            self._gradient += self._l2 * self._values
            round_tiny(self._gradient)  # so that an unused weight stops shrinking before it is subnormal
        if self._held is not None:
            self._gradient[self._held] = 0


@lru_cache(maxsize=2)
def shuffle_rows(rows: int, seed: int, epoch: int) -> Indices:
    """The order of the rows in an epoch. It depends on nothing else, so a run can stop and go on anywhere."""
    return np.random.default_rng([seed, epoch, 1]).permutation(rows)


def train_test_split(
    rows: int, test_share: float, seed: int, seen: NDArray[np.bool_] | None = None
) -> tuple[Indices, Indices]:
    """The training rows and those held back, each in random order. A row added moves few of the others.

    A row that is `seen` is held back only when the others run out.
    """
    order, count = np.random.default_rng([seed, 0, 2]).random(rows).argsort(), int(rows * test_share + 1e-9)
    held = np.zeros(rows, np.bool_)
    held[slice(count) if seen is None else seen[order].argsort(kind="stable")[:count]] = True
    return order[~held], order[held]


def classes_of(outputs: Array) -> Indices:
    """The class that each row stands for. A single output means the second of two classes from 0.5 up."""
    return (outputs[:, 0] >= 0.5).astype(np.intp) if outputs.shape[1] == 1 else outputs.argmax(axis=1)


class Score(NamedTuple):
    """Both are NaN without rows. The loss leaves out the L2 penalty."""

    loss: float
    accuracy: float


def score(network: Network, x: Array, t: Array, passed: tuple[Arrays, Arrays] | None = None) -> Score:
    """`passed` is `network.propagate(x)`, if that is at hand."""
    if not len(x):
        return Score(math.nan, math.nan)
    with np.errstate(all="ignore"):
        us, zs = passed or network.propagate(x)
        right = (classes_of(zs[-1]) == classes_of(t)) & ~np.isnan(zs[-1]).any(axis=1)
        return Score(float(network.losses(us[-1], zs[-1], t).mean()), float(right.mean()))
