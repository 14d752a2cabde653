"""The plane that the maps show, and what a network gives over it."""

from functools import cache, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.core.training import Indices
from actviz.lesson.explore.state import Span
from actviz.lesson.scene import Scene, Work
from actviz.lesson.train.data import SAMPLE, Data, Task, data_of
from actviz.lesson.train.state import FIELD

FINE = 145
"""Points along each side of the decision map."""


class Plane(NamedTuple):
    data: Data
    along: int
    up: int | None
    """None, for data with one feature, puts the target on the vertical axis."""
    x: Span
    y: Span

    def places(self, rows: Indices) -> Array:
        """Where those rows of the data lie."""
        up = self.data.y[rows] if self.up is None else self.data.x[rows, self.up]
        return np.column_stack([self.data.x[rows, self.along], up])

    @property
    def held(self) -> list[int]:
        """The features that are on neither axis."""
        return [k for k in range(len(self.data.features)) if k not in (self.along, self.up)]


def plane_of(work: Work) -> Plane:
    return _plane(data_of(work), work.scene.train.features)


@lru_cache(maxsize=4)
def _plane(data: Data, chosen: tuple[int, int] | None) -> Plane:
    count, field = len(data.features), (-FIELD, FIELD)
    if count == 1:
        spans = (field, (-2.5, 2.5)) if data.on_field else (_span(data.x[:, 0]), _span(data.y))
        return Plane(data, 0, None, *spans)
    if data.on_field:
        return Plane(data, 0, 1, field, field)
    along, up = chosen if chosen and max(chosen) < count and chosen[0] != chosen[1] else _telling(data)
    return Plane(data, along, up, _span(data.x[:, along]), _span(data.x[:, up]))


def _span(values: Array) -> Span:
    low, high = float(values.min()), float(values.max())
    share = 0.3 if len(values) < 10 else 0.07
    margin = max(share * (high - low), 1e-9 * abs(low), 1e-12) if high > low else max(1, 0.1 * abs(low))
    return low - margin, high + margin


def _telling(data: Data) -> tuple[int, int]:
    """The two features whose variance the target explains best."""
    every = len(data.y) // (2 * SAMPLE) + 1
    x, y = data.x[::every] - data.middle, data.y[::every]
    groups = y if data.classes else y.argsort().argsort() * 8 // len(y)
    between = sum((groups == each).sum() * x[groups == each].mean(axis=0) ** 2 for each in set(groups))
    first, second = sorted(np.argsort(-between / ((x**2).sum(axis=0) + 1e-300), kind="stable")[:2].tolist())
    return first, second


class Sweep(NamedTuple):
    """A forward pass over the plane. Each array is indexed [unit, row from the top, column]."""

    z: list[Array]
    """The inputs, then each layer's outputs."""
    logits: Array


@lru_cache(maxsize=4)
def sweep(network: Network, task: Task, plane: Plane) -> Sweep:
    units = sum(len(layer.biases) for layer in network.layers)
    side = FINE if plane.up is None else 49 if units <= 64 else 25
    x = _grid(task, plane, side)
    with np.errstate(all="ignore"):
        us, zs = network.propagate(x)
    *z, logits = (each.T.reshape(each.shape[1], -1, side) for each in (x, *zs, us[-1]))
    return Sweep(z, logits)


@lru_cache(maxsize=2)
def _grid(task: Task, plane: Plane, side: int) -> Array:
    x = np.tile(plane.data.middle, (1 if plane.up is None else side, side, 1))
    x[:, :, plane.along] = _centres(plane.x, side)
    if plane.up is not None:
        x[:, :, plane.up] = _centres(plane.y, side)[::-1, None]
    return task.inputs(x.reshape(-1, x.shape[-1]))


def _centres(span: Span, count: int) -> Array:
    return span[0] + (span[1] - span[0]) * (np.arange(count) + 0.5) / count


def sweep_x(plane: Plane) -> Array:
    """The values of the one feature that a sweep goes through."""
    return _centres(plane.x, FINE)


def refined(maps: Array) -> Array:
    """Interpolated to FINE points a side. What is not a number counts as 0."""
    fine = np.nan_to_num(maps).clip(-1e30, 1e30).astype(np.float32)  # half the memory to go through
    for axis in (2, 1) if maps.shape[1] > 1 else ():
        before, share = _neighbours(maps.shape[axis])
        rise = np.diff(fine, axis=axis).take(before, axis)
        rise *= share if axis == 2 else share[:, None]
        fine = fine.take(before, axis)
        fine += rise
    return cast(Array, fine)


@cache
def _neighbours(count: int) -> tuple[Indices, NDArray[np.float32]]:
    """For each fine point, the coarse one before it, and how far it lies towards the next."""
    place = _centres((-0.5, count - 0.5), FINE)
    before = place.clip(0, count - 2).astype(np.intp)
    return before, (place - before).astype(np.float32)


def decisions(network: Network, over: Sweep) -> tuple[Indices, Array]:
    """The class at each point of the map, and its lead over the next from 0 to 1.

    The logits are interpolated, not the classes, so borders are sharp although the sweep is coarse.
    """
    softmax = network.layers[-1].activation.name == "softmax"
    scores = refined(over.logits if softmax else over.z[-1])
    if len(scores) == 1:
        scores = np.concatenate([1 - scores, scores])
    best, top, second = np.zeros(scores.shape[1:], np.intp), scores[0], np.full_like(scores[0], -np.inf)
    for index, each in enumerate(scores[1:], start=1):
        best[each > top] = index
        top, second = np.maximum(top, each), np.maximum(second, np.minimum(top, each))
    return best, np.tanh((top - second) / 2) if softmax else np.minimum(top - second, 1)


def magnified(scene: Scene) -> tuple[int, int] | None:
    """The hidden unit that was picked, if it still exists."""
    unit, hidden = scene.train.unit, scene.model.sizes[1:-1]
    return unit if unit and unit[0] < len(hidden) and unit[1] < hidden[unit[0]] else None
