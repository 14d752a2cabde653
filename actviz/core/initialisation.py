"""First weights. Biases start at 0 under every scheme."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import N_

Initialisation = Literal["zeros", "uniform", "xavier", "he"]

INITIALISATIONS: dict[Initialisation, str] = {
    "zeros": N_("Zeros"),
    "uniform": N_("Uniform"),
    "xavier": N_("Xavier"),
    "he": N_("He"),
}


def initial_weights(
    scheme: Initialisation, units: int, inputs: int, random: "np.random.Generator", gain: float = 1.0
) -> Array:
    """A matrix with a row for each unit, multiplied by `gain`.

    Uniform lies in ±0.5 whatever the size. Xavier and He are normal, with the variances
    2 / (inputs + units) and 2 / inputs.
    """
    if scheme == "zeros":
        return np.zeros((units, inputs))
    if scheme == "uniform":
        return gain * random.uniform(-0.5, 0.5, (units, inputs))
    variance = 2 / (inputs + units) if scheme == "xavier" else 2 / inputs
    return random.normal(0, gain * variance**0.5, (units, inputs))


def first_weights(scheme: Initialisation, sizes: Sequence[int], seed: int) -> list[Array]:
    """A network's matrices, rounded to three decimals so that the first step can be checked by hand."""
    random = np.random.default_rng(seed)
    return [
        initial_weights(scheme, units, inputs, random).round(3) + 0.0 for inputs, units in pairwise(sizes)
    ]
