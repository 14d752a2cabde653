"""A number as it is shown, with enough digits that the arithmetic can be checked by hand."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from actviz.state import numbers
from actviz.state.notation import Run, Runs
from actviz.state.terms import Term

_MAX_EXTRA = 7  # digits, which is enough for exp(11)
_TOLERANCE = 0.6  # of a result's last decimal: just over its own rounding


class Figure(NamedTuple):
    """A number as it is shown, which is what a reader calculates with."""

    text: str
    exact: float
    tone: str = "ink"
    term: Term | None = None

    @property
    def value(self) -> float:
        return self.exact if self.text == "?" else numbers.read_shown(self.text)

    @property
    def run(self) -> Run:
        return Run(self.text, self.tone, bold=self.tone != "ink", term=self.term)

    @property
    def operand(self) -> Run:
        return Run(bracket(self.text), self.tone, bold=self.tone != "ink", term=self.term)


def result(by_hand: float, figure: Figure) -> Runs:
    """ "= figure", or "≈ figure" if the figures before it do not give exactly that."""
    relation = "=" if figure.text == "?" else numbers.relation(by_hand, figure.text)
    return Run(f" {relation} "), Run(figure.text, bold=True, term=figure.term)


def bracket(text: str) -> str:
    return f"({text})" if text.startswith(numbers.MINUS) or "×" in text else text


def add_digits(operands: Sequence[Figure], calculate: Callable[..., ArrayLike], digits: int) -> list[Figure]:
    """`operands`, each with so many digits that its rounding can only move the last digit of a result.

    For a step that magnifies rounding, such as exp or ln. `calculate` takes one argument for each operand.
    The worst possible rounding is assumed, so that the number of digits does not flicker during a drag.
    """
    exact = [figure.exact for figure in operands]

    def enough(index: int, figure: Figure) -> bool:
        if _is_exact(figure):
            return True
        at = np.array(exact)
        moved = at.copy()
        moved[index] += _last_place(figure) / 2
        with np.errstate(all="ignore"):
            miss = np.abs(np.subtract(calculate(*moved), calculate(*at)))
        return bool(miss.max() <= _TOLERANCE * 10**-digits)

    def sharpen(index: int, figure: Figure) -> Figure:
        for _extra in range(_MAX_EXTRA + 1):
            if enough(index, figure):
                return figure
            figure = _one_more_digit(figure)
        return operands[index]

    return [sharpen(index, figure) for index, figure in enumerate(operands)]


def _last_place(figure: Figure) -> float:
    mantissa, times, power = figure.text.partition("×")
    return numbers.read_shown("1" + times + power) * 0.1 ** len(mantissa.partition(".")[2])


def _is_exact(figure: Figure) -> bool:
    return not math.isfinite(figure.exact) or math.isclose(figure.value, figure.exact, rel_tol=1e-12)


def _one_more_digit(figure: Figure) -> Figure:
    mantissa, scientific, _power = figure.text.partition("×")
    decimals = len(mantissa.partition(".")[2]) + 1
    if scientific:
        return figure._replace(text=numbers.scientific(figure.exact, decimals))
    return figure._replace(text=f"{figure.exact:.{decimals}f}".replace("-", numbers.MINUS))
