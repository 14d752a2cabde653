"""Shaping a network's curve by hand. What these edits set is rounded, so that it can be checked on paper."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from actviz.core.activation import MAX_ABS, Activation
from actviz.core.arrays import Array
from actviz.core.datasets import CURVE_REACH
from actviz.state.pages.shape.curve import Joint, Unit, curves_of, draws_curve, trace_at
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Function, Words
from actviz.state.schema.model import Model, ModelLayer
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.shape import CurveState
from actviz.state.schema.target import MAX_DRAWN_HEIGHT, TARGET_X, Heights, TargetCurve, target_heights
from actviz.state.schema.train import TrainState

MAX_CURVE_UNITS = 64
_DECIMALS = 3
_MIN_SLOPE = 0.05  # a level line would have no joint
_DRAWN_X = TARGET_X[::5]
# What a change of the output weights costs, against a change of the other joints' heights. Curved units
# resemble each other, and would hold the other joints only by cancelling with huge weights.
_STRAIGHT_PENALTY, _CURVED_PENALTY = 1e-5, 3e-3


def make_layer(weights: ArrayLike, biases: ArrayLike, function: Function) -> ModelLayer:
    weights, biases = (
        np.clip(np.asarray(part, float), -MAX_ABS, MAX_ABS) + 0.0 for part in (weights, biases)
    )
    return ModelLayer(FrozenArray(weights), tuple(biases.tolist()), function)


def _with_layers(model: Model, start: int, *layers: ModelLayer) -> Model:
    """With these in place of as many from `start` on."""
    return replace(model, layers=(*model.layers[:start], *layers, *model.layers[start + len(layers) :]))


def with_unit(model: Model, unit: Unit, weights: ArrayLike, bias: float) -> Model:
    index, old = unit[0], model.network.layers[unit[0]]
    rows, biases = old.weights.copy(), old.biases.copy()
    rows[unit[1]], biases[unit[1]] = weights, bias
    return _with_layers(model, index, make_layer(rows, biases, model.layers[index].function))


# Whole networks


def curve_model(function: Function, joints: Sequence[float], heights: Sequence[float], bias: float) -> Model:
    """y = Σ height × f(x − joint) + bias."""
    hidden = make_layer(np.ones((len(joints), 1)), np.round(np.negative(joints), _DECIMALS), function)
    output = make_layer([heights], [bias], Function.named("identity"))
    return Model((hidden, output), (0.0,), (0.0,), (Words("x"),), (Words("y"),), seen=None)


def load_curve_preset(work: Work) -> Scene:
    """Four ReLU units beside a wave. A network that already draws a curve is kept."""
    scene = work.scene
    if not draws_curve(scene.model):
        model = curve_model(Function.named("relu"), (-3, -1.5, 1, 2), (-1.2, 2.7, -1.3, -1.4), -0.3)
        scene = replace(scene, model=model, masked=())
    train = TrainState(data="curve", curve="wave", size=200, noise=0, test_share=0, batch_size=200, speed=100)
    return with_followed(replace(scene, train=train), (0, 1))


def with_followed(scene: Scene, unit: Unit | None) -> Scene:
    return scene.amend("shape", curve=CurveState(unit))


# Dragging


@np.errstate(all="ignore")
def move_joint(model: Model, joint: Joint, x: float, y: float) -> Model:
    """The unit's bias puts its joint at x. With one hidden layer, the output's weights then put it at y."""
    layer, index = joint.unit
    weights = model.network.layers[layer].weights[index]
    received = float(trace_at(model.network, np.array([x])).inputs(layer)[0] @ weights)
    if not np.isfinite(received):
        return model
    moved = with_unit(model, joint.unit, weights, round(-received, _DECIMALS))
    if len(model.layers) > 2:
        return moved
    others = [each.x for each in curves_of(model.network).joints if each.unit != joint.unit]
    at = -moved.layers[0].biases[index] / weights[0]
    return _pass_through(moved, at, y, model, [*others, -CURVE_REACH, CURVE_REACH])


def move_end(model: Model, y: float) -> Model:
    """Put the curve's right end at y, and keep the joints where they are."""
    joints = [each.x for each in curves_of(model.network).joints]
    return _pass_through(model, CURVE_REACH, y, model, [*joints, -CURVE_REACH])


@np.errstate(all="ignore")
def _pass_through(model: Model, x: float, y: float, before: Model, held: list[float]) -> Model:
    """Output weights that take the curve through (x, y), and at each `held` x as near `before` as can be."""
    trace = trace_at(model.network, np.array([x, *held]))
    wanted = np.append(y, trace_at(before.network, np.array(held)).z[-1])
    z, missing = trace.z[-2], wanted - trace.z[-1][:, 0]
    if not (np.abs(np.append(z, missing)) <= MAX_ABS).all():
        return model
    # Measured from the dragged point the bias drops out, which leaves ridge regression for the weights.
    penalty = _STRAIGHT_PENALTY if _is_straight(model.network.layers[-2].activation) else _CURVED_PENALTY
    rise = z[1:] - z[0]
    gram = rise.T @ rise
    gram += max(penalty, 1e-12 * gram.max()) * np.eye(len(gram))
    change = np.linalg.solve(gram, rise.T @ (missing[1:] - missing[0]))
    weights = (model.network.layers[-1].weights[0] + change).round(_DECIMALS)
    return with_unit(model, (len(model.layers) - 1, 0), weights, round(y - z[0] @ weights, _DECIMALS))


def _is_straight(f: Activation) -> bool:
    """Whether it is a straight line on each side of 0."""
    return bool((np.abs(np.diff(f.value(np.outer((-1, 1), (0.1, 2.1, 4.1))), 2)) < 1e-9).all())


def with_share(model: Model, index: int, z: float, share: float) -> Model:
    """With the output weight that turns this z of a unit into `share`."""
    output = model.network.layers[-1]
    weights = output.weights[0].copy()
    weights[index] = round(share / z, 2)
    return with_unit(model, (len(model.layers) - 1, 0), weights, output.biases[0])


def tilt_line(model: Model, joint: Joint, slope: float) -> Model:
    """Turn the line of a unit in the first layer about its joint."""
    slope = float(np.copysign(max(round(abs(slope), 2), _MIN_SLOPE), slope))
    return with_unit(model, joint.unit, slope, round(-slope * joint.x, _DECIMALS))


# Units and layers


@np.errstate(all="ignore")
def add_unit(model: Model, layer: int, target: TargetCurve) -> Model:
    """Its joint goes where the fit is worst. Its outgoing weights are 0, so the curve stays as it is."""
    this, following = model.network.layers[layer : layer + 2]
    x = _worst_place(model, target)
    # It faces outwards: if all faced right, training would find no unit that is on at the left end.
    slope = np.copysign(max(_MIN_SLOPE, np.abs(this.weights).mean().round(1)), x)
    weights = this.weights[-1] if layer else np.array([slope])
    received = np.nan_to_num(trace_at(model.network, np.array([x])).inputs(layer)[0] @ weights)
    biases = np.append(this.biases, round(-float(received), _DECIMALS))
    grown = make_layer(np.vstack([this.weights, weights]), biases, model.layers[layer].function)
    outgoing = np.pad(following.weights, ((0, 0), (0, 1)))
    return _with_layers(model, layer, grown, replace(model.layers[layer + 1], weights=FrozenArray(outgoing)))


def _worst_place(model: Model, target: TargetCurve) -> float:
    """The middle of the stretch between two joints that adds most to the loss."""
    joints = [each.x for each in curves_of(model.network).joints if abs(each.x) < CURVE_REACH]
    edges = np.array([-CURVE_REACH, *joints, CURVE_REACH])
    errors = trace_at(model.network, TARGET_X).z[-1][:, 0] - target_heights(target, TARGET_X)
    squares = np.fmin(np.abs(errors), MAX_ABS) ** 2
    losses = np.interp(edges, TARGET_X, (squares + squares.mean() + 1e-9).cumsum())  # long ones count too
    worst = (np.diff(losses) * np.diff(edges)).argmax()
    return round(float(edges[worst : worst + 2].mean()), 2)


def remove_unit(model: Model, unit: Unit) -> Model:
    layer, index = unit
    this, following = model.layers[layer : layer + 2]
    shrunk = make_layer(np.delete(this.weights.array, index, 0), np.delete(this.biases, index), this.function)
    outgoing = np.delete(following.weights.array, index, 1)
    return _with_layers(model, layer, shrunk, replace(following, weights=FrozenArray(outgoing)))


def add_layer(model: Model) -> Model:
    """Four units that each receive the present curve less a level, and have a joint wherever it crosses that.

    With ReLU the first passes the curve on, and the others dent it so that `remove_layers` brings it back.
    """
    output, y = model.network.layers[-1], np.nan_to_num(curves_of(model.network).y).clip(-MAX_ABS, MAX_ABS)
    middle, step = ((y.min() + y.max()) / 2).round(1), max(0.1, (np.ptp(y) / 4).round(1))
    levels = np.array([np.floor(y.min() - 0.5), middle - step, middle, middle + step])
    biases = (output.biases[0] - levels).round(12)
    hidden = make_layer(output.weights.repeat(4, axis=0), biases, model.layers[-2].function)
    last = make_layer([[1, -0.5, 1, -0.5]], levels[:1], model.layers[-1].function)
    return _with_layers(model, len(model.layers) - 1, hidden, last)


def remove_layers(model: Model) -> Model:
    """With only the first hidden layer. The others are multiplied out, as if they had no activation."""
    weights, biases = model.network.layers[1].weights, model.network.layers[1].biases
    for layer in model.network.layers[2:]:
        weights, biases = layer.weights @ weights, layer.weights @ biases + layer.biases
    output = make_layer(weights.round(12), biases.round(12), model.layers[-1].function)
    return replace(model, layers=(model.layers[0], output))


# The target


def to_heights(target: TargetCurve) -> Heights:
    """A target as one that can be drawn over."""
    return _as_heights(target_heights(target, _DRAWN_X))


def draw_stroke(target: TargetCurve, start: tuple[float, float], end: tuple[float, float]) -> Heights:
    """With a straight stroke of the pen in place of that stretch of the target."""
    xs, ys = zip(*sorted((start, end)), strict=True)
    covered = np.abs(_DRAWN_X - np.mean(xs)) <= (xs[1] - xs[0] + _DRAWN_X[1] - _DRAWN_X[0]) / 2
    return _as_heights(np.where(covered, np.interp(_DRAWN_X, xs, ys), target_heights(target, _DRAWN_X)))


def _as_heights(heights: Array) -> Heights:
    return tuple((heights.clip(-MAX_DRAWN_HEIGHT, MAX_DRAWN_HEIGHT).round(2) + 0.0).tolist())
