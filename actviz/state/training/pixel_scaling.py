"""How a digit model from elsewhere expects its pixels. A script scales them outside the model."""

import numpy as np
from msgspec.structs import replace

from actviz.core.arrays import Array
from actviz.core.catalogue import activation
from actviz.core.network import Layer, Network
from actviz.core.training import Score, score
from actviz.i18n import N_
from actviz.state.schema.model import Model
from actviz.state.schema.scaling import Scaling
from actviz.state.training.digits import load_digits

_Step = tuple[float, float]
"""The mean and spread for every pixel, where full ink is 1."""
USUAL_STEPS: dict[_Step, str] = {
    (0.0, 1.0): N_("0 to 1"),
    (0.0, 1 / 255): N_("0 to 255"),
    (0.5, 0.5): N_("−1 to 1"),
    (0.1307, 0.3081): N_("(x − 0.1307) / 0.3081"),
}
_ERROR_WEIGHT = 10  # by the loss alone, an unsure network would get pixels that are too large


def scaling_after(step: _Step, pixels: int, own: Scaling | None = None) -> Scaling | None:
    """The step, and then the model's own scaling, as one."""
    own = own or Scaling((0.0,) * pixels, (1.0,) * pixels)
    mean, spread = step
    both = Scaling(tuple(mean + spread * m for m in own.mean), tuple(spread * s for s in own.spread))
    return both if any(both.mean) or set(both.spread) != {1} else None


def usual_step(model: Model) -> _Step | None:
    """The one that is the model's whole scaling, if any."""
    pixels = len(model.inputs)
    return next((step for step in USUAL_STEPS if scaling_after(step, pixels) == model.scaling), None)


def with_unit_pixels(model: Model) -> Model:
    """The same model on the same sample, but with pixels from 0 to 1, as the built-in digits have them."""
    x = np.array(model.inputs)
    mean, spread = step = _step_of_sample(x) or _guess_step(model)
    if step == (0, 1):
        return model
    inputs = (mean + spread * x).round(7) + 0.0  # without float32's noise, or a −0
    return replace(model, inputs=tuple(inputs.tolist()), scaling=scaling_after(step, len(x), model.scaling))


def _step_of_sample(x: Array) -> _Step | None:
    """Most of a digit's picture is blank, and its darkest pixel is about full ink."""
    blank, ink = float(x.min()), float(x.max())
    if np.median(x) != blank or ink - blank < 0.1:
        return None
    for mean, spread in USUAL_STEPS:
        if abs(mean + spread * blank) < 1e-5 and 0.5 < mean + spread * ink < 1.001:
            return mean, spread
    spread = float(f"{1 / (ink - blank):.4g}")
    return round(-blank * spread, 8) + 0.0, spread


def _guess_step(model: Model) -> _Step:
    """The one with which it reads the built-in digits best. One that scales for itself takes plain pixels."""
    x, y = (each[::10] for each in load_digits())

    def cost(step: _Step) -> float:
        found = score_as_classifier(model.network, scaling_after(step, x.shape[1], model.scaling), x, y)
        return found.loss + _ERROR_WEIGHT * (1 - found.accuracy)

    return min((step for step in USUAL_STEPS if not (model.scaling and step[0])), key=cost)


def score_as_classifier(network: Network, scaling: Scaling | None, x: Array, labels: Array) -> Score:
    """With softmax as its last function."""
    *hidden, last = network.layers
    softmax = Network([*hidden, Layer(last.weights, last.biases, activation("softmax"))])
    targets = np.eye(len(last.biases))[labels.astype(np.intp)]
    return score(softmax, scaling.apply(x) if scaling else x, targets)
