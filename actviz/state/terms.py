"""What a symbol, a number or a mark stands for. Pointing at one explains it, and lights its other places."""

from typing import Literal, NamedTuple

from actviz.i18n import N_
from actviz.state.schema.cell import Cell

Kind = Literal["u", "z", "w", "b", "delta", "gradient", "unit"]


class NetworkTerm(NamedTuple):
    """A quantity of the network. Layer −1 is the inputs, whose values are its z."""

    kind: Kind
    layer: int
    units: tuple[int | str, ...]
    """As a symbol's indices: a unit, then a weight's source. A letter means any, and none the whole layer."""


class RowTerm(NamedTuple):
    """A row of the data."""

    row: int


class NamedTerm(NamedTuple):
    """One of several things with the same `meaning`. Both texts are messages; `fields` fill the name."""

    name: str
    meaning: str
    fields: tuple[tuple[str, object], ...]

    @classmethod
    def of(cls, name: str, meaning: str, /, **fields: object) -> "NamedTerm":
        return cls(name, meaning, tuple(fields.items()))


Term = NetworkTerm | RowTerm | NamedTerm | str
"""A string is the message that explains it."""

LOSS = N_("The loss E: how far the output is from the right answer. Training makes it smaller.")
_EXP = N_("exp(u) is e ≈ 2.718 to the power u. It is always positive.")
_F = N_("The activation function f turns a unit’s sum into its output.")
_SLOPE = N_("The derivative f′ is the slope of f. Training multiplies the gradient by it.")
_LN = N_("ln is the natural logarithm, which undoes exp.")
TARGET = N_("The target t is the right answer. Among classes, it is 1 for the true one and 0 for the others.")
PARAMETER = N_("A parameter: a number that sets the function’s shape. Its slider changes it.")
SCALING = N_("Scaling uses the training data’s mean μ (mu) and standard deviation σ (sigma).")
PHI = N_("Φ(x) is the chance that a standard normal value is below x.")
UNIT = N_("A unit adds up its weighted inputs and its bias, then applies a function.")
BIAS = N_("The bias: a constant that is added to the sum.")
WEIGHT = N_("A weight: the value that travels along this edge is multiplied by it.")
INPUT = N_("An input to the network.")
EPOCH = N_("An epoch is one round of training, in which every training point is used once.")
ACCURACY = N_("Accuracy: the share of the points whose class the network gets right.")
TRAINING = N_("The training points are those that the network learns from.")
TEST = N_("The test points are kept out of training. They show how the network does on new data.")
ZEROS = N_("The share of the hidden units’ outputs that are exactly 0.")
DEAD = N_("A dead unit has an output and a slope of 0 for every training point, so it cannot learn.")
TRUE_CURVE = N_("The curve that the network should match.")
BASELINE = N_("The score of giving one answer to every point. A useful network beats it.")
SYMBOL_TERMS = {
    "x": INPUT,
    "b": BIAS,
    "y": N_("The network’s output y: its answer for the input."),
    "j": N_("j is the number of a unit in this layer."),
    "∂": N_("∂a/∂b is a slope: how fast a changes when only b grows."),
    "σ": N_("σ (sigma) is the sigmoid, which squeezes any number into the range from 0 to 1."),
    "∂E": LOSS,
    "π": N_("π (pi) is about 3.142."),
    "e": N_("e is about 2.718, the base of exp."),
    "E": LOSS,
    "S": N_("S is the total of the exponentials. Dividing by it makes the outputs add up to 1."),
    "t": TARGET,
    "Σ": N_("Σ adds up the term after it, once for each value of the index."),
    "η": N_("The learning rate η (eta) sets the size of each step of training."),
    "∂E/∂": N_("A gradient: how fast the loss E changes when only this quantity grows."),
    "Φ": PHI,
    "exp": _EXP,
    "ln": _LN,
    "f": _F,
    "f(x)": _F,
    "f′": _SLOPE,
    "f′(x)": _SLOPE,
}
"""The symbols that mean the same on every page."""


def term_of(cell: Cell) -> Term:
    match cell.kind:
        case "input":
            return NetworkTerm("z", -1, (cell.unit,))
        case "weight":
            return NetworkTerm("w", cell.layer, (cell.unit, cell.source))
        case "target":
            return TARGET
        case _:
            return NetworkTerm("b" if cell.kind == "bias" else "unit", cell.layer, (cell.unit,))


def unit_term(unit: tuple[int, int]) -> NetworkTerm:
    """Of a layer and an index."""
    return NetworkTerm("unit", unit[0], unit[1:])


def gradient_term(cell: Cell) -> NetworkTerm:
    """That of a bias is its unit's δ."""
    if cell.kind == "weight":
        return NetworkTerm("gradient", cell.layer, (cell.unit, cell.source))
    return NetworkTerm("delta", cell.layer, (cell.unit,))
