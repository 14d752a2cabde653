"""What the Space view shows: the input plane and all that lies on it, taken through the layers."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array
from actviz.core.breaks import break_at_zero
from actviz.core.network import Network
from actviz.state.network.space_stages import SpaceStage
from actviz.state.pages.shape import convex
from actviz.state.pages.shape.zero_lines import zero_lines
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.shape import Turn
from actviz.state.training.data import Task, data_of, task_of, training_problem
from actviz.state.training.map import Plane, plane_of

MAX_SHOWN_UNITS = 3
_FIRST_TURN = 30, 15
_MAX_CREASES = 4
_LINES, _SAMPLES = 17, 97  # of the grid in each direction, and along each of its lines


def suits_space(work: Work) -> bool:
    model = work.scene.model
    one_step = model.output == "step" and model.sizes[-1] == 1
    decides = one_step or model.output in ("softmax", "sigmoid", "identity")
    return model.sizes[0] == 2 and decides and bool(data_of(work).classes) and not training_problem(work)


def shown_units(scene: Scene, layer: int) -> tuple[int, ...]:
    """All of a narrow layer, and the two chosen of a wide one."""
    count, chosen = scene.model.sizes[layer + 1], scene.shape.space.units
    if count <= MAX_SHOWN_UNITS:
        return tuple(range(count))
    return chosen if max(chosen) < count and chosen[0] != chosen[1] else (0, 1)


def class_scores(model: Model, stage: SpaceStage) -> tuple[Array, Array] | None:
    """W and b such that the network picks the class with the largest Wp + b, for a point p of this stage.

    Only the output, and what it receives, have such straight borders.
    """
    last, output = len(model.layers) - 1, model.network.layers[-1]
    if stage.layer == last:
        return _for_each_class(np.eye(model.sizes[-1]), np.zeros(model.sizes[-1]), 0.5)
    if stage == (last - 1, False):
        return _for_each_class(output.weights, output.biases, threshold(model.network))
    return None


def turn_of(scene: Scene, stage: SpaceStage) -> Turn:
    """Until the user turns the cube, the flat grid is seen at a slant, and the border nearly edge on."""
    if turn := scene.shape.space.turn:
        return turn
    scores, weights = class_scores(scene.model, stage), scene.model.network.layers[0].weights
    if stage == (0, True) and len(weights) == 3:
        return _turn_to_see(np.cross(*weights.T), 0.7)
    if scores and scores[0].shape == (2, 3):
        return _turn_to_see(scores[0][1] - scores[0][0], 0.1)
    return _FIRST_TURN


def _turn_to_see(normal: Array, sine: float) -> Turn:
    """So that a plane is seen at the angle with this sine, as nearly as the usual tilt allows."""
    (x, y, up), tilt = normal.tolist(), math.radians(_FIRST_TURN[1])
    along = (up * math.sin(tilt) - sine * math.hypot(x, y, up)) / (math.hypot(x, y) * math.cos(tilt) or 1)
    return math.degrees(math.atan2(x, y) + math.acos(max(-1, min(1, along)))) % 360, _FIRST_TURN[1]


def threshold(network: Network) -> float:
    """The u from which a single output means the second class."""
    return 0.5 if network.layers[-1].activation.name == "identity" else 0


def _for_each_class(weights: Array, biases: Array, level: float) -> tuple[Array, Array]:
    if len(biases) > 1:
        return weights, biases
    return np.vstack([0 * weights, weights]), np.append(level, biases)


class SpaceMarks(NamedTuple):
    """What lies on the plane, at one stage. Each array has a row for each point; a row of NaN ends a line."""

    grid: Array
    points: Array
    """The task's `drawn_rows`."""
    border: Array
    """Where the network changes its answer."""
    creases: Array
    """Where the u of a unit with a corner is 0."""
    facets: Array
    """The outlines of the pieces between the creases."""


@dataclass(frozen=True, eq=False)
class Warp:
    x: Array
    """Every mark's points in one array, as measured."""
    us: list[Array]
    zs: list[Array]
    ends: tuple[int, ...]
    """Of each field of SpaceMarks."""
    units_off: tuple[int, ...]
    """On each facet, how many units have a negative u."""

    def at(self, stage: SpaceStage) -> Array:
        return stage.of(self.x, self.us, self.zs)

    def split(self, rows: Array) -> SpaceMarks:
        return SpaceMarks(*(rows[start:end] for start, end in pairwise((0, *self.ends))))


def warp_of(work: Work) -> Warp:
    return _warp(work.scene.model.network, task_of(work), plane_of(work))


@lru_cache(maxsize=2)
@np.errstate(all="ignore")
def _warp(network: Network, task: Task, plane: Plane) -> Warp:
    plane = feature_plane(plane)
    points, border = task.data.x[task.drawn_rows], _border(network, task, plane)
    creases, facets, units_off = _folds(network, task, plane)
    parts = SpaceMarks(grid_lines(plane), points, border, creases, facets)
    x, ends = np.concatenate(parts), tuple(accumulate(map(len, parts)))
    us, zs, z = [], [], task.inputs(x)
    gaps = np.isnan(x[:, 0])
    for index, layer in enumerate(network.layers):
        u = layer.weighted_sum(z)
        z = layer.activate(u)
        u[gaps] = np.nan
        if index < len(network.layers) - 1 and break_at_zero(layer.activation) == "jump":
            # No line may cross a jump, and the border lies on one.
            gaps[1 : ends[0]] |= (np.abs(np.diff(np.sign(u[: ends[0]]), axis=0)) > 0).any(axis=1)
            gaps[ends[1] :] = True
        us.append(u)
        zs.append(np.where(gaps[:, None], np.nan, z))
    return Warp(x, us, zs, ends, units_off)


def feature_plane(plane: Plane) -> Plane:
    """With the first feature along it, whichever way round Train shows them."""
    return Plane(0, 1, plane.y, plane.x) if plane.along else plane


@lru_cache(maxsize=2)
def grid_lines(plane: Plane) -> Array:
    across, along = np.meshgrid(np.linspace(0, 1, _LINES), np.linspace(0, 1, _SAMPLES), indexing="ij")
    lines = np.concatenate([np.stack([along, across], axis=-1), np.stack([across, along], axis=-1)])
    shares = np.pad(lines, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    low, high = np.array([plane.x, plane.y]).T
    return np.asarray(low + shares * (high - low))


def line_ends(grid: Array) -> Array:
    """All that it takes to draw the grid before anything has bent it."""
    return grid.reshape(-1, _SAMPLES + 1, 2)[:, [0, -2, -1]].reshape(-1, 2)


def _border(network: Network, task: Task, plane: Plane) -> Array:
    def leads(x: Array) -> Array:
        """How far each class is ahead of its best rival. The others' borders include the first's."""
        u = network.propagate(task.inputs(x))[0][-1]
        if u.shape[1] <= 2:
            return u[:, -1:] - (u[:, :1] if u.shape[1] == 2 else threshold(network))
        second, first = np.sort(u, axis=1)[:, -2:].T[:, :, None]
        return np.asarray(u - np.where(u == first, second, first))[:, 1:]

    return zero_lines(leads, plane.x, plane.y)


def _folds(network: Network, task: Task, plane: Plane) -> tuple[Array, Array, tuple[int, ...]]:
    """The first layer's creases and facets, and each facet's `units_off`."""
    first, (low, high) = network.layers[0], np.array([plane.x, plane.y]).T
    kind = break_at_zero(first.activation)
    if len(network.layers) == 1 or len(first.biases) > _MAX_CREASES or not kind:
        return np.empty((0, 2)), np.empty((0, 2)), ()
    middle, half = (low + high) / 2, (high - low) / 2
    biases, *beside = first.weighted_sum(task.inputs(middle + half * np.array([[0, 0], [1, 0], [0, 1]])))
    weights = (beside - biases).T  # for the plane as a square from −1 to 1
    creases = [
        np.array(sorted(line.tolist()))[[0, -1]]
        for w, b in zip(weights, biases, strict=True)
        for line in convex.borders(np.array([w, 0 * w]), np.array([b, 0]))
    ]
    facets, units_off = [], []
    for signs in map(np.array, product((1, -1), repeat=len(biases)) if kind == "corner" else ()):
        if len(corners := convex.clip(convex.SQUARE, signs[:, None] * weights, signs * biases)) > 2:
            facets.append(np.vstack([corners, corners[0]]))
            units_off.append(int((signs < 0).sum()))
    return middle + half * _sample(creases, _SAMPLES), middle + half * _sample(facets, 12), tuple(units_off)


def _sample(lines: list[Array], count: int) -> Array:
    """With `count` points on each straight piece, so that it can bend."""
    pieces = (np.linspace(line[:-1], line[1:], count, axis=1).reshape(-1, 2) for line in lines)
    return np.vstack([np.empty((0, 2)), *(np.vstack([piece, [np.nan, np.nan]]) for piece in pieces)])
