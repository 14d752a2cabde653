"""An exercise: an easy network, and the values to find in it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.masks import ONLY
from actviz.state.network import edits, focus, stepper
from actviz.state.network.arithmetic import rules
from actviz.state.network.arithmetic.backward import backward_lines
from actviz.state.network.arithmetic.forward import forward_lines
from actviz.state.network.arithmetic.working import WorkingLine
from actviz.state.notation import Notation, Run, Runs
from actviz.state.practice.easy_network import make_easy_network, undefined_message
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene

MAX_EXERCISES = 1000
MAX_SEED = 999_999
LEARNING_RATE = 0.5

_WEIGHTS_ASKED = 2  # in each layer

Kind = Literal["u", "z", "loss", "delta", "gradient", "new"]


class Blank(NamedTuple):
    """A value to find."""

    kind: Kind
    layer: int
    unit: int = 0
    source: int | None = None
    """For the gradient or the new value of a weight. None is for the unit's bias."""

    @property
    def is_backward(self) -> bool:
        return self.kind not in ("u", "z")

    @property
    def key(self) -> str:
        """Its mask. The gradients of a unit share one."""
        return stepper.key(self.kind, self.layer, self.unit)

    @property
    def cell(self) -> Cell:
        if self.kind not in ("gradient", "new"):
            return Cell("unit", self.layer, self.unit)
        return Cell("bias" if self.source is None else "weight", self.layer, self.unit, self.source or 0)

    def value(self, model: Model) -> float:
        if not self.is_backward:
            return float(getattr(model.trace, self.kind)[self.layer][self.unit])
        if self.kind == "loss":
            return model.gradients.loss
        gradient = self.cell.pick(model.gradients)  # a unit's δ is the gradient of its bias
        return edits.value_at(model, self.cell) - LEARNING_RATE * gradient if self.kind == "new" else gradient

    def symbol(self, notation: Notation) -> Runs:
        kind, layer, unit, source = self
        if kind in ("gradient", "new"):
            parameter = rules.parameter_symbol(notation, layer, unit, source)
            return (
                rules.gradient_symbol(parameter) if kind == "gradient" else (Run(_("new") + " "), parameter)
            )
        letters = {"u": notation.sum_letter, "z": notation.output_letter, "delta": "δ"}
        return (rules.LOSS if kind == "loss" else notation.symbol(letters[kind], layer, unit),)


@dataclass(frozen=True)
class Exercise:
    model: Model
    seed: int = 1
    number: int = 1
    backward: bool = False
    """Whether the backward pass follows the forward pass."""
    fixed_biases: bool = False

    @cached_property
    def blanks(self) -> list[Blank]:
        """In the order in which they are worked out."""
        blanks = [
            Blank(stage.kind, stage.layer, unit)
            for stage in stepper.stages(Scene(model=self.model))
            if stage.kind == "u" or stage.kind == "z"
            for unit in stage.units
        ]
        if self.backward:
            last = len(self.model.layers) - 1
            blanks.append(Blank("loss", last))
            for layer in range(last, -1, -1):
                blanks += [Blank("delta", layer, unit) for unit in range(self.model.sizes[layer + 1])]
                for gradient in self.asked_gradients(layer):
                    blanks += [gradient, gradient._replace(kind="new")]
        return blanks

    def asked_gradients(self, layer: int) -> list[Blank]:
        """A layer's largest gradients, of two weights and one bias. More would only repeat the work."""

        def largest(candidates: list[Blank], count: int) -> list[Blank]:
            return sorted(sorted(candidates, key=lambda each: -round(abs(each.value(self.model)), 9))[:count])

        sources, units = map(range, self.model.sizes[layer : layer + 2])
        weights = [Blank("gradient", layer, unit, source) for unit in units for source in sources]
        biases = [] if self.fixed_biases else [Blank("gradient", layer, unit) for unit in units]
        return largest(weights, _WEIGHTS_ASKED) + largest(biases, 1)

    def with_digits(self, notation: Notation) -> Notation:
        """With the decimals that its answers are written with."""
        return replace(notation, digits=4 if self.backward else 3)

    def scene(self, hidden: Collection[Blank], at: Blank) -> Scene:
        """With `at` selected, and "?" for the `hidden` values and for the gradients that follow from them."""
        keys = [blank.key for blank in hidden if blank.kind != "new"]
        keys += [blank._replace(kind="gradient").key for blank in hidden if blank.kind == "delta"]
        explore = ExploreState(backward=at.is_backward, learning_rate=LEARNING_RATE)
        scene = Scene(model=self.model, masked=tuple(ONLY + key for key in keys), explore=explore)
        return focus.select(scene, at.cell)

    def working(self, blank: Blank, notation: Notation) -> list[WorkingLine]:
        """How one value is found. A softmax's share comes after a line for the sum of the exponentials."""
        scene, notation = self.scene((), blank), self.with_digits(notation)
        if not blank.is_backward:
            lines = forward_lines(scene, notation, symbols=False)
            return lines[:1] if blank.kind == "u" else lines[1:]
        *delta, gradient, new = backward_lines(scene, notation)
        loss = [delta.pop(0)] if blank.layer == len(self.model.layers) - 1 else []
        joined = WorkingLine(tuple(chunk for line in delta for chunk in line.chunks))
        return {"loss": loss, "delta": [joined], "gradient": [gradient], "new": [new]}[blank.kind]


def make_exercise(scene: Scene, seed: int = 1, number: int = 1, backward: bool = False) -> Exercise:
    """Its network is the same for the same shape, functions, seed and number, whatever the weights."""
    model = make_easy_network(scene.model, seed, number)
    if backward:
        for layer, deltas in zip(model.layers[::-1], model.gradients.deltas[::-1], strict=True):
            if not np.isfinite(deltas).all():
                raise ValueError(undefined_message(layer.function))
    return Exercise(model, seed, number, backward, scene.explore.fixed_biases)
