"""The numbers of the Softmax page as they are shown."""

import math
from functools import lru_cache

import numpy as np

from actviz.i18n import _
from actviz.state import numbers
from actviz.state.figure import Figure, add_digits
from actviz.state.masks import masks_of
from actviz.state.notation import Notation
from actviz.state.pages.softmax.edits import mask_key
from actviz.state.pages.softmax.terms import CLASS, LARGEST, MEANINGS, SHIFT, TEMPERATURE
from actviz.state.schema.scene import Scene
from actviz.state.schema.softmax import Comparison
from actviz.state.softmax_values import SoftmaxValues, exact_sum
from actviz.state.terms import SYMBOL_TERMS, NamedTerm

_MIN_LOG = -700  # a float cannot hold exp of much less


class TinyFigure(Figure):
    """Too small for a float, which would call it 0."""

    @property
    def value(self) -> float:
        return 0.0


class SoftmaxFigures(SoftmaxValues):
    def __init__(self, scene: Scene, notation: Notation) -> None:
        super().__init__(scene)
        self.notation, self._masks, state = notation, masks_of(scene), self.state
        self.plain = not (self.subtracts or state.shift or state.temperature != 1)
        self.shows_gradient = "gradient" not in scene.omitted
        self.shift = Figure(numbers.short(state.shift, 6), state.shift, term=SHIFT)
        self.temperature = Figure(numbers.short(state.temperature, 6), state.temperature, term=TEMPERATURE)

    def term(self, kind: str, k: int) -> NamedTerm:
        """One class's value of this kind."""
        return NamedTerm.of(CLASS, MEANINGS[kind], number=k + 1, name=self.logits[k].name)

    def mask(self, kind: str, index: int | None = None) -> str:
        """The key that hides this value, or would."""
        return mask_key(kind) if mask_key(kind) in self._masks.keys else mask_key(kind, index)

    def hides(self, kind: str, index: int | None = None) -> bool:
        if self._masks.keys and self.mask(kind, index) in self._masks.keys:
            return True
        given = kind == "u" and self.state.source != "network"
        if given or index is None or not self._masks.values:
            return False
        return any(map(self._masks.hides, self.values(kind)[index : index + 1]))

    def shown_us(self) -> list[float]:
        return [u for k, u in enumerate(self.us.tolist()) if not self.hides("u", k)]

    def _short(self, value: float, hidden: bool) -> Figure:
        return Figure("?" if hidden else self.notation.short(value), float(value))

    def fixed(self, value: float, hidden: bool) -> Figure:
        return Figure("?" if hidden or self._masks.hides(value) else self.notation.fixed(value), float(value))

    def _from_log(self, log: float, hidden: bool, sign: int = 1) -> Figure:
        if hidden or log > _MIN_LOG:
            return self.fixed(sign * math.exp(log), hidden)
        exponent, fraction = divmod(log / math.log(10), 1)
        mantissa, carry = f"{10**fraction:.1e}".split("e")
        power = numbers.power_of_ten(int(exponent) + int(carry))
        return TinyFigure(
            numbers.MINUS * (sign < 0) + (f"{mantissa}×{power}" if exponent > -1e4 else power), 0.0
        )

    def u(self, k: int) -> Figure:
        return self._short(self.us[k], self.hides("u", k))._replace(term=self.term("u", k))

    def largest(self) -> Figure:
        return self._short(self._shifted.max(), self.hides("u", int(self.us.argmax())))._replace(term=LARGEST)

    def x(self, k: int) -> Figure:
        """With as many digits as a calculator needs to get its exponential."""
        result = self._xs[k] != self.us[k]
        figure = self._short(self._xs[k], self.hides("u", k) or (result and self._masks.hides(self._xs[k])))
        figure = figure._replace(term=self.term("u" if self.plain else "x", k))
        return figure if figure.text == "?" else add_digits([figure], np.exp, self.notation.digits)[0]

    def exp(self, k: int) -> Figure:
        return self._from_log(self._xs[k], self.hides("exp", k))._replace(term=self.term("exp", k))

    def total(self) -> Figure:
        return self.fixed(np.exp(self._xs).sum(), self.hides("total"))._replace(term=SYMBOL_TERMS["S"])

    def z(self, k: int) -> Figure:
        return self._from_log(self._log_zs[k], self.hides("z", k))._replace(term=self.term("z", k))

    def lead(self, k: int) -> Figure:
        """With two classes, how far this one's logit is ahead. The sigmoid of that is its probability."""
        difference = (self.us[k] - self.us[1 - k]) / self.state.temperature
        return self._short(difference, self.hides("u", 0) or self.hides("u", 1))

    def slope(self, i: int, j: int) -> Figure:
        """∂z_i / ∂u_j."""
        return self._from_log(self._log_slope(i, j), self.hides("jacobian"), 1 if i == j else -1)

    def loss(self) -> Figure:
        rest, hidden = self._log_rests[self.true_class], self.hides("loss")
        if rest < _MIN_LOG:  # −ln z is 1 − z there
            return self._from_log(rest, hidden)
        return self.fixed(-self._log_zs[self.true_class], hidden)

    def delta(self, k: int) -> Figure:
        """∂E / ∂u_k."""
        log, sign = (self._log_rests[k], -1) if k == self.true_class else (self._log_zs[k], 1)
        return self._from_log(log - math.log(self.state.temperature), self.hides("z", k), sign)

    def compared(self, kind: Comparison) -> list[Figure]:
        """Another kind of output for the shifted logits. The temperature belongs to softmax alone."""
        hidden = [self.hides(kind, k) for k in self.classes]
        if kind == "sigmoid":
            return list(map(self._from_log, self._log_sigmoids, hidden))
        if kind == "shares":
            return list(map(self.fixed, self.values(kind), hidden))
        if kind == "identity":
            return list(map(self._short, self.values(kind), hidden))
        winner = [int(k == self.us.argmax()) for k in self.classes]
        return [Figure("?" if hide else str(z), z) for z, hide in zip(winner, hidden, strict=True)]

    def sum_of(self, column: list[Figure]) -> str:
        """Such as "= 1". It is "≈" where the figures shown add up to something else."""
        if any(figure.text == "?" for figure in column):
            return "= ?"
        total = exact_sum([figure.exact for figure in column])
        text = numbers.trimmed(total, self.notation.digits)
        vanished = all(isinstance(figure, TinyFigure) for figure in column)
        equal = math.isnan(total) or numbers.relation(sum(figure.value for figure in column), text) == "="
        return f"{'=' if equal and not vanished else '≈'} {text}"

    def shares_problem(self) -> str:
        """Why the plain shares are no probabilities, or "" if they are."""
        if not self._plain_total():
            return _("Plain shares are undefined: the logits add up to 0.")
        if self._shifted.max() <= 0:
            return _("Plain shares fail: the lowest logit gets the largest share.")
        if self._shifted.min() < 0:
            return _("Plain shares fail: a probability cannot be negative.")
        return ""


figures_of = lru_cache(maxsize=2)(SoftmaxFigures)
"""Shared by the views of one frame."""
