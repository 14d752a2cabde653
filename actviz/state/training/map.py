"""The plane that the maps show, and what a network gives over it."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.core.training import Indices
from actviz.state.schema.base import Span
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.target import MAX_DRAWN_HEIGHT, TARGET_X, TargetCurve, target_heights
from actviz.state.schema.train import FIELD
from actviz.state.training.data import MAX_MEASURED_ROWS, Data, data_of

FINE = 109
"""Points along each side of the decision map."""
_BORDER = 2
"""A colour takes at least this many points to rise from a border, which would otherwise look like a stair."""


class Plane(NamedTuple):
    """It holds no rows, so what is computed over it outlasts a change of the points."""

    along: int
    up: int | None
    """None, for data with one feature, puts the target on the vertical axis."""
    x: Span
    y: Span
    held: tuple[tuple[int, float], ...] = ()
    """Each feature that is on neither axis, with its value."""

    def places(self, data: Data, rows: Indices) -> Array:
        """Where those rows of the data lie."""
        up = data.y[rows] if self.up is None else data.x[rows, self.up]
        return np.column_stack([data.x[rows, self.along], up])


def plane_of(work: Work) -> Plane:
    """A feature on neither axis is held at the mean that the network's scaling shows, if it has one."""
    data, scaling = data_of(work), work.scene.model.scaling
    means = scaling.mean if scaling and len(scaling.mean) == len(data.features) else None
    return _plane(data, work.scene.train.features, means)


@lru_cache(maxsize=4)
def _plane(data: Data, chosen: tuple[int, int] | None, means: tuple[float, ...] | None) -> Plane:
    count, field = len(data.features), (-FIELD, FIELD)
    if data.target_curve is not None:
        return Plane(0, None, field, _target_span(data.target_curve))
    if count == 1:
        return Plane(0, None, _span(data.x[:, 0]), _span(data.y))
    if data.on_field:
        return Plane(0, 1, field, field)
    along, up = chosen if chosen and max(chosen) < count and chosen[0] != chosen[1] else _best_features(data)
    middle, unscaled = data.middle.tolist(), set(data.indicators)
    values = (middle[k] if k in unscaled else mean for k, mean in enumerate(means or middle))
    held = tuple((k, value) for k, value in enumerate(values) if k not in (along, up))
    return Plane(along, up, _span(data.x[:, along]), _span(data.x[:, up]), held)


def _target_span(target: TargetCurve) -> Span:
    """The same for all built-in and drawn curves, so that drawing does not move the axes."""
    heights = target_heights(target, TARGET_X)
    if np.abs(heights).max() <= MAX_DRAWN_HEIGHT:
        return -MAX_DRAWN_HEIGHT, MAX_DRAWN_HEIGHT
    return _span(np.append(heights, 0))


def _span(values: Array) -> Span:
    low, high = float(values.min()), float(values.max())
    share = 0.3 if len(values) < 10 else 0.07
    margin = max(share * (high - low), 1e-9 * abs(low), 1e-12) if high > low else max(1, 0.1 * abs(low))
    return low - margin, high + margin


def _best_features(data: Data) -> tuple[int, int]:
    """The two features whose variance the target explains best."""
    every = len(data.y) // (2 * MAX_MEASURED_ROWS) + 1
    x, y = data.x[::every] - data.middle, data.y[::every]
    groups = y if data.classes else y.argsort().argsort() * 8 // len(y)
    between = sum((groups == each).sum() * x[groups == each].mean(axis=0) ** 2 for each in set(groups))
    explained = between / ((x**2).sum(axis=0) + 1e-300)
    explained[list(data.indicators)] -= 1  # numbers come first, as a category's points lie on two lines
    first, second = sorted(np.argsort(-explained, kind="stable")[:2].tolist())
    return first, second


@dataclass(frozen=True, eq=False)
class GridPass:
    """A forward pass over the plane. Each array is indexed [unit, row from the top, column]."""

    z: list[Array]
    """The inputs, then each layer's outputs."""
    logits: Array | None
    """If the output is softmax."""


def forward_grid(work: Work, network: Network) -> GridPass:
    """`network` must fit the data."""
    return _forward_grid(network, plane_of(work), work.scene.model.scaling)


@lru_cache(maxsize=4)
def _forward_grid(network: Network, plane: Plane, scaling: Scaling | None) -> GridPass:
    units = sum(len(layer.biases) for layer in network.layers)
    stepped = units <= 24 and any(layer.activation.name == "step" for layer in network.layers)
    side = FINE if plane.up is None or stepped else 49 if units <= 64 else 25
    x = _grid(plane, scaling, side)
    with np.errstate(all="ignore"):
        us, zs = network.propagate(x)
    *z, logits = (each.T.reshape(each.shape[1], -1, side) for each in (x, *zs, us[-1]))
    return GridPass(z, logits if network.layers[-1].activation.name == "softmax" else None)


@lru_cache(maxsize=2)
def _grid(plane: Plane, scaling: Scaling | None, side: int) -> Array:
    features = {k: np.array(value) for k, value in plane.held} | {plane.along: _centres(plane.x, side)[None]}
    if plane.up is not None:
        features[plane.up] = _centres(plane.y, side)[::-1, None]
    x = np.stack(np.broadcast_arrays(*(features[k] for k in sorted(features))), axis=-1)
    x = x.reshape(-1, len(features))
    return scaling.apply(x) if scaling else x


def _centres(span: Span, count: int) -> Array:
    return span[0] + (span[1] - span[0]) * (np.arange(count) + 0.5) / count


def grid_x(plane: Plane) -> Array:
    """The values of the one feature that a sweep goes through."""
    return _centres(plane.x, FINE)


def upsample(maps: Array) -> Array:
    """Interpolated to FINE points a side, in single precision. What is not a number counts as 0."""
    coarse = np.where(np.isnan(maps), 0, maps.clip(-1e30, 1e30)).astype(np.float32, order="C")
    if maps.shape[1] == 1:
        return cast(Array, coarse)
    shares = _interpolation(maps.shape[1])
    return cast(Array, shares @ (coarse @ shares.T))


@cache
def _interpolation(count: int) -> NDArray[np.float32]:
    """For each fine point, the share that each of `count` coarse points has in it."""
    place, fine = _centres((-0.5, count - 0.5), FINE), np.arange(FINE)
    before, shares = place.clip(0, count - 2).astype(np.intp), np.zeros((FINE, count), np.float32)
    shares[fine, before], shares[fine, before + 1] = before + 1 - place, place - before
    return shares


def decisions(over: GridPass) -> tuple[Indices, Array]:
    """The class at each point of the map, and a strength from 0 to 1 that grows with its lead over the next.

    The logits are interpolated, not the classes, so borders are sharp although the sweep is coarse.
    """
    scores = upsample(over.z[-1] if over.logits is None else over.logits)
    if len(scores) == 1:
        scores = np.concatenate([1 - scores, scores])
    best, top, second = np.zeros(scores.shape[1:], np.uint8), scores[0], np.full_like(scores[0], -np.inf)
    for index, each in enumerate(scores[1:], start=1):
        np.maximum(best, (each > top) * np.uint8(index), out=best)
        top, second = np.maximum(top, each), np.maximum(second, np.minimum(top, each))
    gap = top - second
    lead = np.minimum(gap, 1) if over.logits is None else np.tanh(gap / 2)
    side = np.minimum(lead * (8 / max(float(lead.max()), 1e-6)), 1)  # however unsure it is, its border shows
    ramp = np.minimum(gap / (_BORDER * _steepness(gap) + 1e-6), 1)
    return best.astype(np.intp), np.minimum(0.3 * side + 0.7 * lead, ramp * ramp * (3 - 2 * ramp))


def _steepness(values: Array) -> Array:
    """At each point, the largest step to a neighbour."""
    steepest = np.zeros_like(values)
    for grid, largest in ((values, steepest), (values.T, steepest.T)):
        step = np.abs(grid[1:] - grid[:-1])
        np.maximum(largest[1:], step, out=largest[1:])
        np.maximum(largest[:-1], step, out=largest[:-1])
    return steepest


def selected_unit(scene: Scene) -> tuple[int, int] | None:
    """The hidden unit that was picked, if it still exists."""
    unit, hidden = scene.train.unit, scene.model.sizes[1:-1]
    return unit if unit and unit[0] < len(hidden) and unit[1] < hidden[unit[0]] else None
