"""Edits to the network. Each gives a new Model and keeps every number that it does not concern."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from actviz.core.activation import MAX_ABS
from actviz.core.arrays import Array
from actviz.core.network import Layer
from actviz.i18n import _
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Function, Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.encoding import Feature
from actviz.state.schema.model import MAX_DRAWN_UNITS, Model, ModelLayer, input_name, one_hot
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.seen import Seen
from actviz.state.schema.table import MAX_VALUE

T = TypeVar("T")


def _put(row: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    return (*row[:index], value, *row[index + 1 :])


def value_at(model: Model, cell: Cell) -> float:
    if cell.kind in ("input", "target"):
        return (model.inputs if cell.kind == "input" else model.target)[cell.unit]
    layer = model.layers[cell.layer]
    return float(layer.weights[cell.unit][cell.source]) if cell.kind == "weight" else layer.biases[cell.unit]


def limit_at(model: Model, cell: Cell) -> float:
    """An input that will be scaled may be as large as a table's values."""
    return MAX_VALUE if cell.kind == "input" and model.scaling else MAX_ABS


def with_value(model: Model, cell: Cell, value: float) -> Model:
    if cell.kind == "input":
        if value == 1 and word_feature(model, cell):  # the feature's other inputs become 0
            model = with_category(model, cell.unit, None)
        return replace(model, inputs=_put(model.inputs, cell.unit, value))
    if cell.kind == "target":
        return replace(model, target=_put(model.target, cell.unit, value))
    layer = model.layers[cell.layer]
    if cell.kind == "bias":
        return _with_layer(model, cell.layer, biases=_put(layer.biases, cell.unit, value))
    weights = layer.weights.array.copy()
    weights[cell.unit, cell.source] = value
    return _with_layer(model, cell.layer, weights=FrozenArray(weights))


def word_feature(model: Model, cell: Cell) -> Feature | None:
    """The feature of an input that stands for a category."""
    if cell.kind == "input" and model.encoding and cell.unit in model.encoding.indicators:
        return model.encoding.places[cell.unit][0]
    return None


def with_category(model: Model, unit: int, category: str | None) -> Model:
    """With `category` for the feature that the input `unit` belongs to."""
    assert model.encoding
    feature, units = model.encoding.places[unit]
    before, after = model.inputs[: units.start], model.inputs[units.stop :]
    return replace(model, inputs=(*before, *feature.inputs_for(category), *after))


def with_activation(model: Model, function: Function) -> Model:
    """With `function` in every hidden layer."""
    *hidden, output = model.layers
    return replace(model, layers=(*(replace(layer, function=function) for layer in hidden), output))


def editable_cells(model: Model, near: Cell | None = None) -> Iterator[Cell]:
    """Every editable number: the inputs, then each unit's weights and its bias.

    To step on from the cell `near`, the first weight is enough of each other unit.
    """
    yield from (Cell("input", 0, index) for index in range(len(model.inputs)))
    for k, (inputs, units) in enumerate(pairwise(model.sizes)):
        for unit in range(units):
            count = inputs if near is None or (near.layer, near.unit) == (k, unit) else 1
            yield from (Cell("weight", k, unit, source) for source in range(count))
            yield Cell("bias", k, unit)


def with_function(model: Model, layer: int, function: Function) -> Model:
    if function.name == "softmax":
        target = one_hot(int(np.argmax(model.target)), len(model.target))
        model = replace(model, target=target, loss="natural")
    return _with_layer(model, layer, function=function)


def _with_layer(model: Model, index: int, **changes: object) -> Model:
    return replace(model, layers=_put(model.layers, index, replace(model.layers[index], **changes)))


def randomise(model: Model, seed: int) -> Model:
    random = np.random.default_rng(seed)
    return replace(
        model,
        layers=tuple(
            _fit_shape(_empty_layer(layer.function), units, inputs, random)
            for layer, inputs, units in zip(model.layers, model.sizes, model.sizes[1:], strict=False)
        ),
        seen=None,
    )


def resize(model: Model, column: int, size: int) -> Model:
    """With `size` units in a column of the diagram, where 0 is the inputs."""
    return _rebuild(model, model.layers, _put(model.sizes, column, size))


def with_layer_after(model: Model, column: int, function: Function) -> Model:
    """The new layer is as wide as the one before it, so the weights after it still fit."""
    layers = (*model.layers[:column], _empty_layer(function), *model.layers[column:])
    sizes = model.sizes
    return _rebuild(
        model, layers, (*sizes[: column + 1], min(sizes[column], MAX_DRAWN_UNITS), *sizes[column + 1 :])
    )


def without_layer(model: Model, layer: int) -> Model:
    layers, sizes = model.layers, model.sizes
    return _rebuild(model, layers[:layer] + layers[layer + 1 :], sizes[: layer + 1] + sizes[layer + 2 :])


def _rebuild(model: Model, layers: Sequence[ModelLayer], sizes: tuple[int, ...]) -> Model:
    random = np.random.default_rng(sizes)
    inputs, outputs = range(sizes[0]), range(sizes[-1])
    target = _pad(model.target, [0.0 for _unit in outputs])
    if model.output == "softmax" and sum(target) != 1:
        target = one_hot(0, len(outputs))
    scaling = model.scaling and Scaling(
        _pad(model.scaling.mean, [0.0] * len(inputs)), _pad(model.scaling.spread, [1.0] * len(inputs))
    )
    return replace(
        model,
        layers=tuple(_fit_shape(layer, sizes[k + 1], sizes[k], random) for k, layer in enumerate(layers)),
        inputs=_pad(model.inputs, [1.0] * len(inputs)),
        input_names=_pad(model.input_names, list(map(input_name, inputs))),
        output_names=_output_names(model, len(outputs)),
        target=target,
        scaling=scaling,
        encoding=model.encoding if sizes[0] == model.sizes[0] else None,
    )


def _output_names(model: Model, count: int) -> tuple[Words, ...]:
    """New ones go on with the numbering that the others have, as in o1, o2, or else say what they are."""
    first, units = model.output_names[0].en, range(1, count + 1)
    if first.endswith("1"):
        fresh = [Words(f"{first[:-1]}{unit}") for unit in units]
    else:
        en, ja = ("class", "クラス") if model.output == "softmax" else ("output", "出力")
        fresh = [Words(f"{en} {unit}", f"{ja}{unit}") for unit in units]
    return _pad(model.output_names, fresh)


def _pad(kept: Sequence[T], fresh: Sequence[T]) -> tuple[T, ...]:
    """As long as `fresh`, which fills in where `kept` runs out."""
    return (*kept[: len(fresh)], *fresh[len(kept) :])


def _empty_layer(function: Function) -> ModelLayer:
    return ModelLayer(FrozenArray(np.empty((0, 0))), (), function)


def _fit_shape(layer: ModelLayer, units: int, inputs: int, random: "np.random.Generator") -> ModelLayer:
    """Cut or grown to a shape. New numbers have one decimal, and are smaller when there are many inputs."""
    max_tenths, shape = max(2, min(10, round(24 / inputs**0.5))), (units, inputs + 1)
    tenths = random.integers(1, max_tenths + 1, shape) * random.choice([-1, 1], shape)
    fresh, kept = tenths / 10, layer.weights.array[:units, :inputs]
    fresh[: kept.shape[0], : kept.shape[1]] = kept
    return ModelLayer(FrozenArray(fresh[:, :-1]), _pad(layer.biases, fresh[:, -1].tolist()), layer.function)


def take_gradient_step(model: Model, rate: float, fixed_biases: bool = False) -> Model:
    """One step of gradient descent on the current input and target, which may be any row of any data."""
    gradients, layers = model.gradients, []
    for k, layer in enumerate(model.network.layers):
        f = layer.activation
        weights: Array = layer.weights - rate * gradients.weights[k]
        biases: Array = layer.biases if fixed_biases else layer.biases - rate * gradients.biases[k]
        if not (np.abs(np.append(weights, biases)) <= MAX_ABS).all():
            raise ValueError(_("That step would take a weight past ±1,000,000. Lower the learning rate"))
        learned = {name: f.parameters[name] - rate * slope for name, slope in gradients.parameters[k].items()}
        layers.append(ModelLayer.of(Layer(weights, biases, f.with_parameters(**learned))))
    return replace(model, layers=tuple(layers), seen=Seen())
