"""The numbers that a scene gives on every page. Each release runs this to freeze its corpus."""

import numpy as np
from msgspec.structs import replace

from actviz.core.training import score
from actviz.state.masks import masks_of
from actviz.state.notation import Notation
from actviz.state.pages.depth.layer_stats import measure_layers
from actviz.state.pages.digits.drawing import strokes_of
from actviz.state.pages.digits.network import shown_work
from actviz.state.pages.shape.curve import curves_of, suits_curve
from actviz.state.pages.softmax.figures import SoftmaxFigures
from actviz.state.schema.base import Function
from actviz.state.training.data import data_of, task_of, training_problem
from actviz.state.training.descent import descents_of, has_landscape
from actviz.state.training.run import advance, epoch_of, networks

X = np.array([-2.3, -0.7, 0.4, 1.9])
MAX_NUMBERS = 2000


def numbers_of(work):
    scene = work.scene
    model, depth = scene.model, scene.depth
    rivals = [rival for rival in scene.train.rivals if isinstance(rival, Function)]
    functions = [*(layer.function for layer in model.layers), *scene.explore.pins, *rivals]
    activations = [each.activation for each in (*functions, *depth.functions, depth.function)]
    numbers = {
        "u": model.trace.u,
        "z": model.trace.z,
        "loss": [model.gradients.loss],
        "gradients": model.gradients.weights + model.gradients.biases,
        "functions": [part for f in activations for part in (f(X), f.derivative(X))],
    }
    if scene.page == "softmax":
        numbers["softmax"] = SoftmaxFigures(scene, Notation()).zs
    if scene.page == "depth" and depth.view == "layers":
        numbers["depth"] = [profile.gradient for _function, profile in measure_layers(depth).profiles]
    if scene.page == "shape" and suits_curve(work):
        numbers["joints"] = [(joint.x, joint.y) for joint in curves_of(model.network).joints]
    if scene.shows_landscape and has_landscape(scene):
        entrants, steps = descents_of(work)
        numbers["descents"] = [steps, *(entrant.path(steps + 3) for entrant in entrants)]
    if scene.page == "digits":
        numbers["digits"] = [*strokes_of(work), shown_work(work).scene.model.trace.z[-1]]
    if scene.masked:
        numbers["hidden"] = masks_of(scene).values
    if (scene.shows_training or scene.train.table) and not training_problem(work):
        numbers["rows"] = [data_of(work).x[:5], task_of(work).test_rows[:20]]
        numbers["training loss"] = _training_losses(work)
        later = replace(work, scene=advance(work, epoch_of(scene) + 3))
        numbers["training loss, three epochs on"] = _training_losses(later)
    return {
        name: _thin([float(v) for part in parts for v in np.ravel(part)]) for name, parts in numbers.items()
    }


def _thin(values):
    return values if len(values) <= MAX_NUMBERS else [*values[:: len(values) // 100], sum(map(abs, values))]


def _training_losses(work):
    return [score(network, *task_of(work).samples[0]).loss for network in networks(work.scene)]
