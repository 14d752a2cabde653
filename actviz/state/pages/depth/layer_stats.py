"""The compared activations, each measured through the same layers, and how the figures are written."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from actviz.core.arrays import Array
from actviz.core.depth import Profile, Stack, measure_profile
from actviz.i18n import N_
from actviz.state import numbers
from actviz.state.jobs import finish_job
from actviz.state.notation import Notation
from actviz.state.schema.base import Function
from actviz.state.schema.depth import DepthState, Measure

MEASURES: dict[Measure, str] = {
    "gradient": N_("Gradient size"),
    "mean": N_("Mean"),
    "spread": N_("Spread"),
    "zeros": N_("Exactly 0"),
    "saturated": N_("Saturated"),
}
LOGARITHMIC = ("gradient", "spread")


@dataclass(frozen=True, eq=False)
class LayerStats:
    stack: Stack
    profiles: tuple[tuple[Function, Profile], ...] = ()

    def is_for(self, state: DepthState) -> bool:
        functions = tuple(function for function, _profile in self.profiles)
        return self.stack == state.stack and functions == state.functions

    @property
    def names(self) -> list[str]:
        return [function.name for function, _profile in self.profiles]

    def series(self, index: int, measure: Measure) -> Array:
        """As plotted: shares in per cent, sizes as powers of ten."""
        values: Array = getattr(self.profiles[index][1], measure)
        return 100 * values if measure in ("zeros", "saturated") else values

    def span(self, measure: Measure, shown: Iterable[int]) -> tuple[float, float]:
        """The axis range. It fits only the lines shown, so that it gives no hidden one away."""
        if measure in ("zeros", "saturated"):
            return -5, 105
        values = np.concatenate([[0], *(self.series(k, measure) for k in shown)])
        values = values[np.isfinite(values)]
        if measure in LOGARITHMIC:
            floor = -2 if len(values) > 1 else -8  # with every line hidden, it leaves room for any guess
            low, high = min(floor, math.floor(values.min())), max(1, math.ceil(values.max()))
        else:
            values = values.clip(-50, 50)
            low, high = min(-0.2, values.min()), max(1, math.ceil(values.max()))
        return low - 0.04 * (high - low), high + 0.04 * (high - low)

    def text(self, index: int, measure: Measure, layer: int, notation: Notation) -> str:
        value = float(getattr(self.profiles[index][1], measure)[layer])
        if measure not in LOGARITHMIC:
            return notation.fixed(value) if measure == "mean" else notation.percent(value)
        if math.isfinite(value) and abs(value) > 300:  # beyond what a float holds
            return f"{min(9.9, 10 ** (value % 1)):.1f}×{numbers.power_of_ten(math.floor(value))}"
        return notation.fixed(10**value)


def mask_key(index: int) -> str:
    """The key in `Scene.masked` that hides all about one of the compared activations."""
    return f"depth:{index}"


def measure_in_steps(
    state: DepthState, before: LayerStats | None = None
) -> Generator[None, None, LayerStats]:
    """Yields often, like `measure_profile`. What `before` already knows is not measured again."""
    known = dict(before.profiles) if before and before.stack == state.stack else {}
    weights_of = cache(state.stack.weights)
    for function in state.functions:
        if function not in known:
            known[function] = yield from measure_profile(function.activation, state.stack, weights_of)
    return LayerStats(state.stack, tuple((function, known[function]) for function in state.functions))


@lru_cache(maxsize=2)
def measure_layers(state: DepthState) -> LayerStats:
    return finish_job(measure_in_steps(state))
