"""A network with one input, written out as sums."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array
from actviz.state import numbers
from actviz.state.masks import masks_of
from actviz.state.network.arithmetic.working import visible_range
from actviz.state.network.stepper import cell_key
from actviz.state.notation import ABOUT, EQUALS, MINUS, PLUS, Notation, Run, math, sign_tone
from actviz.state.pages.shape.curve import Unit, followed_unit
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene
from actviz.state.terms import term_of


class FormulaPiece(NamedTuple):
    run: Run
    cell: Cell | None = None
    """If it is one of the network's numbers."""


class Summand(NamedTuple):
    """What stays together on a row."""

    pieces: tuple[FormulaPiece, ...]
    unit: Unit | None = None
    """The hidden unit that it stands for."""


_X, _OPEN, _CLOSE, _SPACE, _DOTS = (FormulaPiece(math(text)) for text in ("x", "f(", ")", " ", "⋯"))


def written_units(scene: Scene) -> list[Unit]:
    """The output. With more hidden layers than one, also the selected unit."""
    output = len(scene.model.layers) - 1
    return [(output, 0)] if output == 1 else [(output, 0), followed_unit(scene) or (output - 1, 0)]


def write_unit(scene: Scene, notation: Notation, unit: Unit, max_terms: int) -> list[Summand]:
    """z = f(w z + … + b), with the terms around the selected unit's. A single hidden layer is written in."""
    (k, index), layers, selected = unit, scene.model.network.layers, followed_unit(scene)
    weights, centre = layers[k].weights[index], selected[1] if selected and selected[0] == k - 1 else 0
    shown, writer = visible_range(len(weights), max_terms, centre), NumberWriter(scene, notation)
    factors = writer.write(weights, shown, lambda j: Cell("weight", k, index, j))
    inputs: list[tuple[FormulaPiece, ...]]
    if len(layers) == 2:
        slopes = writer.write(layers[0].weights[:, 0], shown, lambda j: Cell("weight", 0, j), decimals=1)
        biases = writer.write(layers[0].biases, shown, lambda j: Cell("bias", 0, j))
        inputs = [(_SPACE, _OPEN, w, _X, *addend(b), _CLOSE) for w, b in zip(slopes, biases, strict=True)]
    else:
        inputs = [(_SPACE, FormulaPiece(notation.z(k - 1, j))) if k else (_X,) for j in shown]
    terms = [
        Summand((*(addend(factor) if j else (factor,)), *pieces), (k - 1, j) if k else None)
        for j, factor, pieces in zip(shown, factors, inputs, strict=True)
    ]
    bias = addend(writer.write(layers[k].biases, range(index, index + 1), lambda j: Cell("bias", k, j))[0])
    equals, hidden = FormulaPiece(ABOUT if writer.rounded else EQUALS), k < len(layers) - 1
    lead = (
        (FormulaPiece(notation.z(k, index)), equals, _OPEN) if hidden else (FormulaPiece(math("y")), equals)
    )
    before = [Summand((_DOTS,))] * (shown.start > 0)
    after = [Summand((FormulaPiece(PLUS), _DOTS))] * (shown.stop < len(weights))
    return [Summand(lead), *before, *terms, *after, Summand((*bias, _CLOSE) if hidden else bias)]


class NumberWriter:
    def __init__(self, scene: Scene, notation: Notation) -> None:
        self._hidden, self._digits = masks_of(scene).keys, notation.digits
        self.rounded = False

    def write(
        self, values: Array, shown: range, cell_of: Callable[[int], Cell], decimals: int = 2
    ) -> list[FormulaPiece]:
        """All with the same `decimals`, or with all that the notation has if one of them needs more."""
        if decimals > self._digits or not np.array_equal(values.round(decimals), values):
            decimals = self._digits
        self.rounded |= not np.array_equal(values.round(decimals), values)
        return [self._piece(float(values[j]), cell_of(j), decimals) for j in shown]

    def _piece(self, value: float, cell: Cell, decimals: int) -> FormulaPiece:
        if cell_key(cell) in self._hidden:
            return FormulaPiece(Run("?", bold=True, term=term_of(cell)), cell)
        return FormulaPiece(
            Run(numbers.fixed(value, decimals), sign_tone(value), bold=True, term=term_of(cell)), cell
        )


def addend(number: FormulaPiece) -> tuple[FormulaPiece, ...]:
    """As "+ 2" or "− 2"."""
    text = number.run.text
    size = Run(text.removeprefix(numbers.MINUS), number.run.tone, bold=True, term=number.run.term)
    return FormulaPiece(MINUS if text.startswith(numbers.MINUS) else PLUS), FormulaPiece(size, number.cell)
