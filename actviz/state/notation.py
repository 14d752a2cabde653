"""Lines of mathematics as data, in the chosen notation. The screen, LaTeX and worksheets all read these."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from actviz.state import numbers
from actviz.state.schema.base import Frozen
from actviz.state.terms import SYMBOL_TERMS, Kind, NetworkTerm, Term


class Run(msgspec.Struct, frozen=True, cache_hash=True):
    """A stretch of one line in one style. `tone` names a colour role."""

    text: str
    tone: str = "ink"
    bold: bool = False
    math: bool = False
    """Set in the mathematics font, with single letters in italics."""
    sub: str = ""
    sup: str = ""
    term: Term | None = None
    """What it stands for."""


Runs = tuple[Run, ...]

EQUALS, ABOUT, PLUS, TIMES, MINUS = Run(" = "), Run(" ≈ "), Run(" + "), Run(" × "), Run(" − ")


@lru_cache(maxsize=256)
def math(text: str, sub: str = "", sup: str = "", tone: str = "ink", term: Term | None = None) -> Run:
    return Run(text, tone, math=True, sub=sub, sup=sup, term=term or SYMBOL_TERMS.get(text.strip("(−/ ")))


def call(name: str, *argument: Run) -> Runs:
    return math(name + "("), *argument, math(")")


def join_terms(lead: Runs, terms: Iterable[Runs]) -> list[Runs]:
    """`lead`, then the terms with plus signs between them."""
    return [(*(lead if index == 0 else (PLUS,)), *term) for index, term in enumerate(terms)]


def sign_tone(value: float) -> str:
    return "positive" if value > 0 else "negative" if value < 0 else "muted"


MAX_DIGITS = 9

Letters = Literal["uz", "za", "az"]
"""The letters of a unit's sum and of its output."""
_LAYER_MARKS: dict[Letters, str] = {"uz": "{}", "za": "[{}]", "az": "({})"}
_KINDS: dict[str, Kind] = {"w": "w", "W": "w", "b": "b", "δ": "delta"}


class Notation(Frozen, frozen=True):
    """How symbols and numbers are written. `layer` indexes `Model.layers`, with −1 for the inputs."""

    letters: Letters = "uz"
    """With u and z the input is layer 1. The others count it as layer 0, and bracket the number."""
    digits: Annotated[int, Meta(ge=1, le=MAX_DIGITS)] = 3

    @property
    def sum_letter(self) -> str:
        return self.letters[0]

    @property
    def output_letter(self) -> str:
        return self.letters[1]

    def layer_number(self, layer: int) -> int:
        return layer + (2 if self.letters == "uz" else 1)

    @lru_cache(maxsize=256)  # noqa: B019 - there are few notations, and they are small
    def symbol(self, letter: str, layer: int, *units: int | str) -> Run:
        """`letter` with its layer above and its units, counted from 1, below."""
        indices = [unit if isinstance(unit, str) else str(unit + 1) for unit in units]
        below = ("," if any(len(index) > 1 for index in indices) else "").join(indices)
        above = _LAYER_MARKS[self.letters].format(self.layer_number(layer))
        kind = (
            "u" if letter == self.sum_letter else "z" if letter == self.output_letter else _KINDS.get(letter)
        )
        return Run(letter, math=True, sub=below, sup=above, term=kind and NetworkTerm(kind, layer, units))

    def u(self, layer: int, *unit: int | str) -> Run:
        return self.symbol(self.sum_letter, layer, *unit)

    def z(self, layer: int, *unit: int | str) -> Run:
        return self.symbol(self.output_letter, layer, *unit)

    def fixed(self, value: float) -> str:
        return numbers.fixed(value, self.digits)

    def short(self, value: float) -> str:
        return numbers.short(value, self.digits)

    def percent(self, share: float) -> str:
        return numbers.percent(share, self.digits)
