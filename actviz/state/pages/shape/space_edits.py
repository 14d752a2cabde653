"""Setting up the Space view, and moving a perceptron's line."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from actviz.core.arrays import Array
from actviz.state.network.space_stages import SpaceStage, amend_space, stages
from actviz.state.pages.shape.curve_edits import make_layer, with_unit
from actviz.state.pages.shape.space import class_scores
from actviz.state.schema.base import Function, Words
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.shape import SpaceState
from actviz.state.schema.train import DataName, TrainState
from actviz.state.training.data import data_of, mismatch, table_of
from actviz.state.training.edits import build_network, with_data, with_row


def load_space_preset(work: Work) -> Scene:
    """Two tanh units that solve XOR."""
    train = TrainState(data="clusters", size=200, noise=0.1, test_share=0, rate=0.03, batch_size=50)
    scene = with_data(
        replace(work, scene=replace(work.scene, train=train)), "clusters", (2,), Function.named("tanh")
    )
    hidden, output = scene.model.layers
    layers = (
        make_layer([[0.8, 0.6], [0.6, 0.8]], [1.1, -1.1], hidden.function),
        make_layer([[-2, 2], [2, -2]], [1.5, -1.5], output.function),
    )
    scene = with_row(replace(work, scene=scene.amend("model", layers=layers)), 1)
    return scene.amend("shape", space=SpaceState(stage=2))


def with_hidden_layers(work: Work, hidden: Sequence[int]) -> Scene:
    """A new network, seen at its last hidden layer. Between two classes, a perceptron is a single unit."""
    scene, data = build_network(work, hidden), data_of(work)
    if not hidden and len(data.classes) == 2:
        layer = make_layer([[1, -1]], [0.5], Function.named("sigmoid"))
        scene = scene.amend("model", layers=(layer,), target=(0.0,), output_names=(Words("y"),))
        scene = with_row(replace(work, scene=scene), 0)
    return amend_space(scene, stage=max(0, len(stages(scene.model)) - 2), last_stage=None, turn=None)


def with_plane_data(work: Work, name: DataName) -> Scene:
    """The network stays if it fits the new data."""
    kept = replace(work, scene=work.scene.amend("train", data=name, run=None))
    if table_of(work) or mismatch(work.scene.model, data_of(kept)):
        return with_data(work, name)
    return with_row(kept, 0)


def line_of(model: Model) -> tuple[Array, float] | None:
    """For a perceptron between two classes, w and b of its line w · x + b = 0. Its x is scaled."""
    scores = class_scores(model, SpaceStage(-1, False))
    if scores is None or len(scores[1]) != 2:
        return None
    return scores[0][1] - scores[0][0], float(scores[1][1] - scores[1][0])


def with_line(model: Model, through: Array, normal: Array) -> Model:
    """With the line through a point, and the second class where `normal` points.

    The last unit's weights keep their length, and are rounded so that they can be checked on paper.
    """
    line, layer = line_of(model), model.network.layers[0]
    assert line
    if not (length := np.hypot(*normal)) > 0:
        return model
    wanted = normal / length * max(0.5, np.hypot(*line[0]))
    weights = (layer.weights[-1] + wanted - line[0]).round(2)
    reached = line[0] + weights - layer.weights[-1]
    bias = (layer.biases[-1] - line[1] - reached @ through).round(2)
    return with_unit(model, (0, len(layer.biases) - 1), weights, bias)
