"""The model's next step on a landscape, in numbers."""

import math
from typing import NamedTuple

from actviz.i18n import N_
from actviz.state import numbers
from actviz.state.figure import Figure, add_digits, result
from actviz.state.masks import masks_of
from actviz.state.network.arithmetic import rules
from actviz.state.network.stepper import cell_key
from actviz.state.notation import EQUALS, MINUS, PLUS, TIMES, Notation, Run, Runs
from actviz.state.notation import math as symbols
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene
from actviz.state.terms import WEIGHT, NamedTerm
from actviz.state.training.descent import Descents, cells_of, point_of
from actviz.state.training.surface import gradient_at

LOSS_MASK = "landscape:loss"
SLOPE_MASKS = ("landscape:slope:0", "landscape:slope:1")
NEXT_MASKS = ("landscape:next:0", "landscape:next:1")

_BECOMES = symbols(" ← ", term=N_("The arrow means that the right side becomes the new value."))
_INPUT = N_("From input {number}")
_VELOCITY = N_("The velocity v adds up the recent gradients, so the steps keep their direction.")
_MEAN = N_("m is a running mean of the gradient.")
_SIZE = N_("√v is the gradient’s typical recent size: the root of a running mean of its square.")
_ADAM = N_("Adam divides the gradient’s running mean m by its typical size √v.")


class UpdatePart(NamedTuple):
    """A stretch of a line. With a `mask` it is a number that can be hidden."""

    runs: Runs
    mask: str = ""


def cell_symbol(model: Model, notation: Notation, cell: Cell) -> Run:
    """A network of one unit needs no layers in its symbols."""
    if model.sizes[1:] == (1,):
        weight = NamedTerm.of(_INPUT, WEIGHT, number=cell.source + 1)
        return symbols("w", str(cell.source + 1), term=weight) if cell.kind == "weight" else symbols("b")
    return rules.parameter_symbol(notation, *cell.indices)


def loss_text(scene: Scene, notation: Notation, loss: float) -> str:
    return "?" if masks_of(scene).hides(loss, LOSS_MASK) else notation.fixed(loss)


def hides_step(scene: Scene, axis: int) -> bool:
    """Whether the slope or the new value is a question, which an arrow would answer."""
    return not masks_of(scene).keys.isdisjoint((SLOPE_MASKS[axis], NEXT_MASKS[axis]))


def update_parts(scene: Scene, notation: Notation, descents: Descents, axis: int) -> list[UpdatePart]:
    """The line for one of the two numbers. The model must be able to take the step."""
    own, steps, cell, masks = descents.entrants[0], descents.steps, cells_of(scene)[axis], masks_of(scene)
    w, value = cell_symbol(scene.model, notation, cell), point_of(scene)[axis]
    gradient = float(gradient_at(own.surface_at(steps), point_of(scene))[axis])
    asked = masks.hides(gradient, SLOPE_MASKS[axis])

    def figure(number: float, hidden: bool) -> Figure:
        return Figure("?" if hidden else notation.fixed(number), number)

    old = Figure("?" if cell_key(cell) in masks.keys else notation.short(value), value)
    rate, slope = Figure(numbers.trimmed(own.rate, 6), own.rate), figure(gradient, asked)
    new = figure(own.path(steps + 1)[-1][axis], NEXT_MASKS[axis] in masks.keys)
    before, after = own.averages(steps)[axis].tolist(), own.averages(steps + 1)[axis].tolist()
    derivative = rules.gradient_symbol(w)
    rule: Runs
    if own.optimiser == "sgd":
        lead, rule, direction = [], derivative, slope
    elif own.optimiser == "momentum":
        kept, direction, v = figure(before[0], False), figure(after[0], asked), symbols("v", term=_VELOCITY)
        velocity_rule = (v, _BECOMES, Run("0.9 "), v, PLUS, *derivative)
        lead = [
            UpdatePart((*velocity_rule, EQUALS, Run("0.9"), TIMES, kept.operand, PLUS)),
            UpdatePart((slope.operand,), SLOPE_MASKS[axis]),
            UpdatePart((*result(0.9 * kept.value + slope.value, direction), Run(",    "))),
        ]
        rule = (v,)
    else:
        mean, square = after[0] / (1 - 0.9 ** (steps + 1)), after[1] / (1 - 0.999 ** (steps + 1))
        direction = figure(mean / (math.sqrt(abs(square)) + 1e-8), asked)
        lead = [
            UpdatePart((*derivative, EQUALS)),
            UpdatePart((slope.run,), SLOPE_MASKS[axis]),
            UpdatePart((Run(",   "), symbols("m", term=_MEAN), EQUALS, figure(mean, asked).run)),
            UpdatePart(
                (
                    Run(",   "),
                    symbols("√v", term=_SIZE),
                    EQUALS,
                    figure(math.sqrt(square), asked).run,
                    Run(",    "),
                )
            ),
        ]
        rule = (symbols("m/√v", term=_ADAM),)
    if not asked:
        (direction,) = add_digits([direction], lambda each: own.rate * each, notation.digits)
    *relation, answer = result(old.value - rate.value * direction.value, new)
    return [
        *lead,
        UpdatePart((w, _BECOMES, w, MINUS, symbols("η "), *rule, EQUALS)),
        UpdatePart((old.run,), cell_key(cell)),
        UpdatePart((MINUS, rate.run, TIMES)),
        UpdatePart((direction.operand,), "" if lead else SLOPE_MASKS[axis]),
        UpdatePart(tuple(relation)),
        UpdatePart((answer,), NEXT_MASKS[axis]),
    ]
