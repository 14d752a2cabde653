"""An activation function: its definition, together with values for its parameters."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from numbers import Real
from types import MappingProxyType
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from actviz.core.arrays import Array, finite_array
from actviz.core.expression import Expression
from actviz.i18n import _

MAX_ABS = 1e6
"""The largest absolute value of a parameter, and of a weight, bias or input in the window."""


@dataclass(frozen=True)
class Parameter:
    """`low` and `high` bound the slider. The function itself takes anything from `minimum` to MAX_ABS."""

    name: str
    symbol: str
    default: float
    low: float
    high: float
    step: float = 0.01
    minimum: float = -MAX_ABS

    def sweep(self, start: float, widths: float) -> float:
        """The value after moving `widths` slider widths from `start`, turning round at each end."""
        low, high, step = self.low, self.high, self.step
        place = (max(0, min(1, (start - low) / (high - low))) + widths) % 2
        return max(low, round(round((high - (high - low) * abs(1 - place)) / step) * step, 12))


@dataclass(frozen=True, eq=False)
class Definition:
    """All that is known about one function. Its texts are translated when they are shown."""

    name: str
    title: str
    value: Expression
    slope: Expression
    latex: str = ""
    slope_latex: str = ""
    parameters: tuple[Parameter, ...] = ()
    learned: tuple[str, Expression] | None = None
    """The parameter that training changes, and ∂f/∂ that parameter."""
    group: str = ""
    use: str = ""
    weakness: str = ""
    origin: str = ""
    typed: str = ""
    """The user's own text, if this is a typed formula. Its LaTeX then comes from `core.formulas.latex`."""


class Activation:
    """Call it on a number or an array. It is immutable and hashable."""

    def __init__(self, definition: Definition, /, **parameters: float) -> None:
        self.definition = definition
        self.name = definition.name
        self.parameters = MappingProxyType(_check_parameters(definition, parameters))
        self._key = (self.name, definition.typed, *self.parameters.items())

    def __call__(self, x: ArrayLike) -> Array:
        return self.value(finite_array(x, "x"))[()]

    def derivative(self, x: ArrayLike) -> Array:
        """f′(x). Where it does not exist, the value that PyTorch uses."""
        return self.slope(finite_array(x, "x"))[()]

    def value(self, x: Array) -> Array:
        """f(x), without checking x."""
        return self.definition.value(x, self.parameters)

    def slope(self, x: Array) -> Array:
        """f′(x), without checking x."""
        return self.definition.slope(x, self.parameters)

    def with_parameters(self, /, **parameters: float) -> Self:
        return type(self)(self.definition, **{**self.parameters, **parameters})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Activation) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Callable[[str], "Activation"], tuple[str]]:
        """A pickle holds the public call that makes it, since compiled expressions cannot be pickled."""
        typed = self.definition.typed
        make = pkgutil.resolve_name("actviz:formula" if typed else "actviz:activation")
        return partial(make, **self.parameters), (typed or self.name,)

    def __repr__(self) -> str:
        maker = f"formula({self.definition.typed!r}" if self.definition.typed else f"activation({self.name!r}"
        return maker + "".join(f", {name}={value!r}" for name, value in self.parameters.items()) + ")"


class Softmax(Activation):
    """Works on the last axis as a whole, so its derivative is the Jacobian ∂z_i/∂u_j."""

    def value(self, x: Array) -> Array:
        if x.ndim == 0 or x.shape[-1] == 0:
            raise ValueError(_("softmax needs a list of numbers"))
        with np.errstate(all="ignore"):
            shares: Array = np.exp(x - x.max(axis=-1, keepdims=True))
            shares /= shares.sum(axis=-1, keepdims=True)
        return shares

    def slope(self, x: Array) -> Array:
        z = self.value(x)
        same = np.eye(z.shape[-1])
        others = z @ (1 - same)  # 1 − z, without the cancellation
        return z[..., :, None] * np.where(same, others[..., :, None], -z[..., None, :])


@lru_cache(maxsize=16)
def evaluate_at(f: Activation, x: float, slope: bool) -> float:
    """f(x), or with `slope` f′(x). The plots and the worked arithmetic ask about the same points."""
    return float(f.slope(np.array(x)) if slope else f.value(np.array(x)))


def _check_parameters(definition: Definition, given: Mapping[str, float]) -> dict[str, float]:
    values = {parameter.name: parameter.default for parameter in definition.parameters}
    if unknown := given.keys() - values.keys():
        message = _("{function} has no parameter “{name}” (it has: {known})")
        function, known = definition.typed or definition.name, ", ".join(values) or _("none")
        raise ValueError(message.format(function=function, name=min(unknown), known=known))
    for parameter in definition.parameters:
        value: object = given.get(parameter.name, parameter.default)
        if not isinstance(value, Real) or not parameter.minimum <= value <= MAX_ABS:  # type: ignore[operator]
            message = _("{name} must be a number from {low} to {high}")
            low, high = f"{parameter.minimum:,.10g}", f"{MAX_ABS:,.0f}"
            raise ValueError(message.format(name=parameter.name, low=low, high=high))
        values[parameter.name] = float(value)
    return values
