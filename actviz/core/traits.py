"""What a function does to its inputs: where it is inactive or saturated, its range, its largest slope."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core.activation import Activation
from actviz.core.arrays import Array, BoolArray

FLAT = 0.02
"""A slope below this is nearly zero. The sigmoid's is, outside about (−4, 4)."""


def inactive(f: Activation, u: Array) -> BoolArray:
    """Where both the output and the slope are exactly 0. A unit that is so for every point is dead."""
    return np.asarray((f.value(u) == 0) & (f.slope(u) == 0))


@lru_cache(maxsize=16)
def can_die(f: Activation) -> bool:
    """Whether it is inactive anywhere from −10 to 10. Far beyond, a sigmoid too rounds to 0."""
    return bool(inactive(f, np.linspace(-10, 10, 40)).any())


def saturated(f: Activation, u: Array) -> BoolArray:
    """Where the slope is nearly 0 and shrinks further out, unlike Leaky ReLU's or a turning point's."""
    slope = np.abs(f.slope(u))
    flat: BoolArray = slope < FLAT
    if not flat.any():
        return flat
    fading = np.abs(f.slope(2 * u)) <= slope / 2
    return np.asarray(flat & fading & ((slope != 0) | (f.value(u) != 0)))


class Traits(NamedTuple):
    lowest: float
    highest: float
    largest_slope: float
    mean: float
    """The mean output for standard normal inputs."""

    @property
    def zero_centred(self) -> bool:
        return abs(self.mean) < 0.01


@lru_cache(maxsize=16)
def traits(f: Activation) -> Traits:
    """Measured on a grid that is fine near 0 and reaches ±10¹²."""
    near = (np.arange(-4000, 4000) + 0.5) / 500
    far = np.geomspace(8, 1e12, 400)
    x = np.concatenate([near, far, -far, [0, -1e-9, 1e-9]])
    values, density = f.value(x), np.exp(-(near**2) / 2)
    with np.errstate(all="ignore"):
        mean = float(values[: len(near)] @ density / density.sum())
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    steepest = np.fmax.reduce(abs(f.slope(x)))
    return Traits(_or_unbounded(lowest), _or_unbounded(highest), _or_unbounded(steepest), mean)


def _or_unbounded(extreme: float) -> float:
    return math.copysign(math.inf, extreme) if abs(extreme) > 1e7 else round(float(extreme), 6) + 0.0
