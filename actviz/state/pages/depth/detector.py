"""The detector's three pictures, and the arithmetic of one pixel."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core import detector
from actviz.core.arrays import Array
from actviz.i18n import N_
from actviz.state import numbers
from actviz.state.figure import Figure, result
from actviz.state.masks import Masks
from actviz.state.notation import EQUALS, PLUS, Notation, Run, Runs, call, math, sign_tone
from actviz.state.schema.base import Function
from actviz.state.schema.depth import DepthState, Photo

MOTIFS: dict[detector.Motif, str] = {"house": N_("House"), "shapes": N_("Shapes"), "rings": N_("Rings")}
FILTERS: dict[tuple[float, ...], str] = {
    (-1, 0, 1) * 3: N_("Edge: brighter on the right"),
    (1, 0, -1) * 3: N_("Edge: brighter on the left"),
    (1, 1, 1, 0, 0, 0, -1, -1, -1): N_("Edge: brighter above"),
    (0, 1, 1, -1, 0, 1, -1, -1, 0): N_("Diagonal edge"),
    (0, -1, 0, -1, 4, -1, 0, -1, 0): N_("Outline"),
    (0.1,) * 4 + (0.2,) + (0.1,) * 4: N_("Blur"),
}
U_MASK, Z_MASK = "detector:u", "detector:z"
PIXEL = N_("The brightness of a pixel, from 0 for black to 1 for white.")
FILTER = N_("The filter’s nine weights. Each multiplies one pixel of a 3 × 3 patch.")
RESPONSE = N_("The response: nine pixels times their weights, added up, plus the bias.")
OUTPUT = N_("The output: the response after the activation function f.")
_PRODUCTS = N_("Each of the nine pixels x times its weight w, all added up.")


class Detection(NamedTuple):
    x: Array
    u: Array
    z: Array
    u_reach: float
    z_reach: float
    """The values that get full colour. They ignore the bias, so dragging it does not change the scale."""


def detection(state: DepthState) -> Detection:
    return _detection(state.motif or state.photo or "house", state.filter, state.bias, state.function)


@lru_cache(maxsize=2)
def _detection(
    source: detector.Motif | Photo, weights: tuple[float, ...], bias: float, function: Function
) -> Detection:
    if isinstance(source, Photo):
        x = np.frombuffer(source.levels, np.uint8).reshape(-1, source.columns) / detector.LEVELS
    else:
        x = detector.generate_picture(source)
    f, u = function.activation, detector.responses(x, weights, bias)
    reach = max(1, round(sum(map(abs, weights)) / 6))
    outputs = np.abs(f.value(np.linspace(-reach, reach, 40)))
    z_reach = float(np.ceil(outputs[np.isfinite(outputs)].max(initial=1).clip(max=1e4)))
    return Detection(x, u, f.value(u), reach, z_reach)


def pixel(state: DepthState) -> tuple[int, int]:
    """The chosen pixel, or the nearest that the picture has."""
    rows, columns = detection(state).x.shape
    return min(state.pixel[0], rows - 1), min(state.pixel[1], columns - 1)


def patch(state: DepthState) -> list[float]:
    """The nine pixels under the filter."""
    return [float(value) for value in detector.patches(detection(state).x)[pixel(state)].flat]


def mask_over(state: DepthState, masked: tuple[str, ...], picture: str) -> str:
    """The mask that hides a picture, or "". Hiding u also hides z, which would give most of it away."""
    found = detection(state)
    if picture in masked:
        return picture
    if picture == Z_MASK and U_MASK in masked:
        return U_MASK
    return Z_MASK if picture == U_MASK and Z_MASK in masked and np.array_equal(found.u, found.z) else ""


def arithmetic(state: DepthState, masked: tuple[str, ...], notation: Notation) -> tuple[Runs, Runs, Runs]:
    """Three lines: u in symbols, u in numbers, and z."""
    found, at = detection(state), pixel(state)
    values = {U_MASK: found.u[at], Z_MASK: found.z[at]}
    hidden = [picture for picture in values if mask_over(state, masked, picture)]
    masks = Masks.of(hidden, (values[picture] for picture in hidden))

    def computed(value: float, mask: str) -> Figure:
        return Figure("?" if masks.hides(value, mask) else notation.fixed(value), value)

    total = computed(float(found.u[at]) - state.bias, U_MASK)
    u, z = computed(float(found.u[at]), U_MASK), computed(float(found.z[at]), Z_MASK)
    bias = Figure(notation.short(state.bias), state.bias, sign_tone(state.bias))
    by_hand = np.dot([numbers.read_shown(notation.short(weight)) for weight in state.filter], patch(state))
    relation = result(float(by_hand), total)[0]
    return (
        (math(notation.sum_letter, term=RESPONSE), EQUALS, math("Σ w x", term=_PRODUCTS), PLUS, math("b")),
        (relation, total.run, PLUS, bias.operand, *result(total.value + bias.value, u)),
        (
            *(math(notation.output_letter, term=OUTPUT), EQUALS, *call("f", Run(u.text))),
            *result(float(state.function.activation.value(np.array(u.value))), z),
        ),
    )
