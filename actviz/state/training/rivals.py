"""What a race varies. A rival is written as the one setting in which it differs from the model."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from actviz.core.initialisation import INITIALISATIONS, Initialisation, first_weights
from actviz.core.network import Layer, Network
from actviz.core.optimisers import OPTIMISERS, Optimiser
from actviz.i18n import _
from actviz.state import numbers
from actviz.state.schema.base import Function
from actviz.state.schema.train import MAX_RATE, Rival

RaceKind = Literal["activation", "rate", "optimiser", "initialisation"]

_WELL_KNOWN = ("relu", "tanh", "sigmoid", "leaky_relu", "gelu")
_RATE_FACTORS = (0.1, 3, 10, 0.3, 0.01, 0.03)


def kind_of(rival: Rival) -> RaceKind:
    if isinstance(rival, str):
        return "optimiser" if rival in OPTIMISERS else "initialisation"
    return "activation" if isinstance(rival, Function) else "rate"


def race_kind(rivals: Sequence[Rival]) -> RaceKind | None:
    return kind_of(rivals[0]) if rivals else None


def rival_name(rival: Rival) -> str:
    if isinstance(rival, str):
        return _(dict([*OPTIMISERS.items(), *INITIALISATIONS.items()])[rival])
    return rival.title if isinstance(rival, Function) else f"η = {numbers.trimmed(rival, 6)}"


@lru_cache(maxsize=8)
def rival_network(network: Network, rival: Rival, seed: int) -> Network:
    """Where the rival starts, if the model starts as `network`."""
    *hidden, output = network.layers
    if isinstance(rival, Function):
        layers = [Layer(layer.weights, layer.biases, rival.activation) for layer in hidden]
        return Network([*layers, output], network.loss)
    scheme: Initialisation | None = next((each for each in INITIALISATIONS if each == rival), None)
    if not scheme:
        return network
    drawn = zip(first_weights(scheme, network.sizes, seed), network.layers, strict=True)
    return Network((Layer(new, np.zeros(len(new)), old.activation) for new, old in drawn), network.loss)


def entrant_rules(
    optimiser: Optimiser, rate: float, rivals: Sequence[Rival]
) -> list[tuple[Optimiser, float]]:
    """The optimiser and the learning rate of the model, then of each rival."""
    return [
        (
            next((each for each in OPTIMISERS if each == rival), optimiser),
            rival if isinstance(rival, float | int) else rate,
        )
        for rival in (rate, *rivals)
    ]


def spare_rivals(own: Rival, rivals: Sequence[Rival] = ()) -> list[Rival]:
    """Usual settings of the same kind as the model's `own` that are not in the race yet."""
    racing = (own, *rivals)
    if isinstance(own, Function):
        names = {each.name for each in racing if isinstance(each, Function)}
        return [Function.named(name) for name in _WELL_KNOWN if name not in names]
    usual: list[Rival] = [*OPTIMISERS] if own in OPTIMISERS else [*INITIALISATIONS]
    if not isinstance(own, str):
        rates = (float(f"{(own or 0.1) * factor:.3g}") for factor in _RATE_FACTORS)
        usual = [rate for rate in rates if rate <= MAX_RATE]
    return [each for each in usual if each not in racing]
