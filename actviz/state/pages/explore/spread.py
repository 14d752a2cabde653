"""What an activation does to normally distributed inputs."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core import traits
from actviz.core.activation import Activation
from actviz.core.arrays import Array
from actviz.state.schema.explore import Spread


class Squashed(NamedTuple):
    inputs: Array
    outputs: Array
    zero_share: float
    saturated_share: float
    mean: float
    """Of the outputs."""


@lru_cache(maxsize=4)
def squash(f: Activation, spread: Spread) -> Squashed:
    """What f makes of 2,000 inputs at evenly spaced quantiles of a normal distribution."""
    x = spread.mean + spread.width * _quantiles()
    y = f.value(x)
    with np.errstate(all="ignore"):
        mean = round(float(y.mean()), 12) + 0.0  # what cancels on paper is 0
    return Squashed(x, y, float((y == 0).mean()), float(traits.saturated(f, x).mean()), mean)


@cache
def _quantiles(count: int = 2000) -> Array:
    from statistics import NormalDist

    return np.array([NormalDist().inv_cdf((k + 0.5) / count) for k in range(count)])
