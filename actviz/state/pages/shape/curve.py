"""What the Curve view shows: a network with one input, worked out along x."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array
from actviz.core.network import Network, Trace
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.train import FIELD
from actviz.state.training.data import data_of

MAX_JOINTS = 256
"""For each layer."""

Unit = tuple[int, int]
"""A layer and an index."""

_GRID = np.linspace(-FIELD, FIELD, 321)
_BESIDE = 1e-9  # so far to each side of a joint the curve is sampled, which keeps a step upright


class Joint(NamedTuple):
    """Where a hidden unit's u crosses 0, and the network's output there."""

    unit: Unit
    x: float
    y: float


class NetworkCurves(NamedTuple):
    x: Array
    trace: Trace
    """Each array has a row for each x, and a column for each unit."""
    shares: Array
    """Each z of the last hidden layer, times its weight to the output."""
    joints: tuple[Joint, ...]
    """From left to right."""

    @property
    def y(self) -> Array:
        return self.trace.z[-1][:, 0]


def draws_curve(model: Model) -> bool:
    """Whether its output is a weighted sum of hidden units that depend on one unscaled input."""
    plain = model.output == "identity" and not (model.scaling or model.target_scaling)
    return plain and len(model.layers) > 1 and model.sizes[0] == model.sizes[-1] == 1


def suits_curve(work: Work) -> bool:
    return draws_curve(work.scene.model) and data_of(work).target_curve is not None


def followed_unit(scene: Scene) -> Unit | None:
    """The selected unit, if it still exists."""
    unit, hidden = scene.shape.curve.unit, scene.model.sizes[1:-1]
    return unit if unit and unit[0] < len(hidden) and unit[1] < hidden[unit[0]] else None


def shown_layer(scene: Scene) -> int:
    """That of the selected unit, or else the last hidden layer."""
    unit = followed_unit(scene)
    return unit[0] if unit else len(scene.model.layers) - 2


def trace_at(network: Network, x: Array) -> Trace:
    return network.forward(x[:, None])


@lru_cache(maxsize=4)
@np.errstate(all="ignore")
def curves_of(network: Network) -> NetworkCurves:
    x, units, places = _GRID, [], []
    for layer in range(len(network.layers) - 1):
        indices, zeros = _zero_crossings(x, trace_at(network, x).u[layer]) if layer else _first_zeros(network)
        indices, zeros = indices[:MAX_JOINTS], zeros[:MAX_JOINTS]
        units += [(layer, index) for index in indices]
        places += zeros.tolist()
        x = np.array(sorted({*x.tolist(), *(zeros - _BESIDE).tolist(), *(zeros + _BESIDE).tolist()}))
    heights = trace_at(network, np.array(places)).z[-1][:, 0].tolist() if places else []
    joints = (joint for joint in map(Joint, units, places, heights) if np.isfinite(joint.y))
    trace = trace_at(network, x)
    shares = trace.z[-2] * network.layers[-1].weights[0]
    return NetworkCurves(x, trace, shares, tuple(sorted(joints, key=lambda joint: joint.x)))


def _first_zeros(network: Network) -> tuple[list[int], Array]:
    """wx + b is 0 at −b/w."""
    zeros = -network.layers[0].biases / network.layers[0].weights[:, 0]
    inside = np.abs(zeros) <= FIELD
    return np.flatnonzero(inside).tolist(), zeros[inside]


def _zero_crossings(x: Array, u: Array) -> tuple[list[int], Array]:
    """`x` has the earlier layers' joints, so for ReLU each u is straight in between and this is exact."""
    finite = np.isfinite(u)
    rows, units = np.nonzero(((u[:-1] > 0) != (u[1:] > 0)) & finite[:-1] & finite[1:])
    before, after = u[rows, units], u[rows + 1, units]
    return units.tolist(), x[rows] + (x[rows + 1] - x[rows]) * before / (before - after)
