"""The common slips, and the answer that each would give."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from actviz.core.arrays import Array
from actviz.state.network import edits
from actviz.state.network.arithmetic.rules import needs_slope
from actviz.state.practice.exercise import LEARNING_RATE, Blank, Exercise
from actviz.state.schema.model import Model

Slip = Literal[
    "no bias",
    "transposed",
    "no activation",
    "no exp",
    "no half",
    "no minus",
    "log10",
    "target first",
    "no slope",
    "extra slope",
    "slope at output",
    "one path",
    "new weights",
    "no input",
    "own output",
    "uphill",
    "no rate",
]
_Slips = Iterator[tuple[Slip, float]]


@np.errstate(all="ignore")
def slips(exercise: Exercise, blank: Blank) -> list[tuple[Slip, float]]:
    """The likeliest comes first."""
    match blank.kind:
        case "loss":
            return list(_loss_slips(exercise.model))
        case "delta":
            return list(_delta_slips(exercise, blank))
        case "gradient":
            return list(_gradient_slips(exercise.model, blank))
        case "new":
            return list(_update_slips(exercise.model, blank))
    return list(_forward_slips(exercise.model, blank))


def _forward_slips(model: Model, blank: Blank) -> _Slips:
    f, u, j = model.network.layers[blank.layer].activation, model.trace.u[blank.layer], blank.unit
    if blank.kind == "z":
        if f.name == "softmax":
            yield "no exp", u[j] / u.sum()
        yield "no activation", u[j]
    for slip, sums in _slipped_sums(model, blank):
        yield slip, (sums if blank.kind == "u" else f.value(sums))[j]


def _slipped_sums(model: Model, blank: Blank) -> Iterator[tuple[Slip, Array]]:
    k, j = blank.layer, blank.unit
    w, b, z = model.network.layers[k].weights, model.network.layers[k].biases, model.trace.inputs(k)
    yield "no bias", w @ z
    if k:
        yield "no activation", w @ model.trace.u[k - 1] + b
    if j < w.shape[1]:
        # Column j in place of row j, as far as it goes; then just one weight with its indices swapped.
        yield "transposed", _transpose(w) @ z + b
        for i in range(min(w.shape)):
            swapped = w.copy()
            swapped[j, i] = w[i, j]
            yield "transposed", swapped @ z + b


def _transpose(w: Array) -> Array:
    """In the shape of `w`, with 0 where it has no such weight."""
    flipped, square = np.zeros_like(w), min(w.shape)
    flipped[:square, :square] = w[:square, :square].T
    return flipped


def _loss_slips(model: Model) -> _Slips:
    loss = model.gradients.loss
    if model.network.uses_cross_entropy:
        yield "no minus", -loss
        yield "log10", loss / math.log(10)
    else:
        yield "no half", 2 * loss


def _delta_slips(exercise: Exercise, blank: Blank) -> _Slips:
    model, k, j = exercise.model, blank.layer, blank.unit
    z, delta, hidden = model.trace.z[k], blank.value(model), k < len(model.layers) - 1
    if not hidden:
        yield "target first", -delta
    if not needs_slope(model, k):
        if model.network.uses_cross_entropy:
            yield "extra slope", delta * z[j] * (1 - z[j])
        return
    f = model.network.layers[k].activation
    # δ is f′(u) times the sum of these terms.
    terms = (
        model.layers[k + 1].weights.array[:, j] * model.gradients.deltas[k + 1]
        if hidden
        else z[j] - model.target[j]
    )
    yield "no slope", np.sum(terms)
    yield "slope at output", f.slope(z)[j] * np.sum(terms)
    if hidden:
        slope, w = f.slope(model.trace.u[k])[j], model.layers[k + 1].weights.array
        after, updated = model.gradients.deltas[k + 1], w.copy()
        for asked in exercise.asked_gradients(k + 1):
            if asked.source is not None:
                updated[asked.unit, asked.source] -= LEARNING_RATE * asked.value(model)
        for weights in (updated, w - LEARNING_RATE * model.gradients.weights[k + 1]):
            yield "new weights", slope * weights[:, j] @ after
        yield from (("one path", slope * term) for term in terms)
        if j < len(w):
            yield "transposed", slope * _transpose(w)[:, j] @ after


def _gradient_slips(model: Model, blank: Blank) -> _Slips:
    _kind, k, j, i = blank
    deltas, inputs = model.gradients.deltas[k], model.trace.inputs(k)
    if i is not None:
        yield "no input", deltas[j]
        if k:
            yield "no activation", deltas[j] * model.trace.u[k - 1][i]
        if i < len(deltas) and j < len(inputs):
            yield "transposed", deltas[i] * inputs[j]
        yield "own output", deltas[j] * model.trace.z[k][j]


def _update_slips(model: Model, blank: Blank) -> _Slips:
    old, gradient = edits.value_at(model, blank.cell), blank._replace(kind="gradient").value(model)
    yield "uphill", old + LEARNING_RATE * gradient
    yield "no rate", old - gradient
