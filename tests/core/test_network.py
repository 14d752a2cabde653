import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from actviz import Layer, Network, activation, formula
from actviz.core.catalogue import CATALOGUE

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "networks.json").read_text())
RELU = activation("relu")


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("case", REFERENCE, ids=lambda case: case["name"])
def test_both_passes_agree_with_pytorch(case):
    network = Network(
        Layer(each["weights"], each["biases"], activation(each["activation"], **each["parameters"]))
        for each in case["layers"]
    )
    trace, gradients = network.forward(case["input"]), network.backward(case["input"], case["target"])
    close(gradients.loss, case["loss"])
    for k, expected in enumerate(case["layers"]):
        close(trace.u[k], expected["u"])
        close(trace.z[k], expected["z"])
        close(gradients.deltas[k], expected["delta"])
        close(gradients.weights[k], expected["weight_gradients"])
        close(gradients.biases[k], expected["bias_gradients"])
        assert gradients.parameters[k] == pytest.approx(expected["parameter_gradients"], rel=1e-9)


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.parametrize(
    ("output", "loss"),
    [("softmax", "natural"), ("sigmoid", "natural"), ("sigmoid", "squared"), ("identity", "natural")],
)
def test_gradients_agree_with_finite_differences_on_a_batch(name, output, loss):
    random = np.random.default_rng(list(name.encode()))
    sizes = random.integers(2, 4, size=4)
    layers = [
        Layer(random.normal(size=(units, inputs)), random.normal(size=units), activation(function))
        for (inputs, units), function in zip(pairwise(sizes), [name, name, output], strict=True)
    ]
    network = Network(layers, loss)
    x, t = random.normal(size=(3, sizes[0])), np.eye(sizes[-1])[[0, 1, 0]]
    gradients = network.backward(x, t)
    for k, layer in enumerate(layers):
        for values, expected in ((layer.weights, gradients.weights[k]), (layer.biases, gradients.biases[k])):
            for place in np.ndindex(values.shape):
                values[place] += 1e-6
                above = network.backward(x, t).loss
                values[place] -= 2e-6
                below = network.backward(x, t).loss
                values[place] += 1e-6
                assert (above - below) / 2e-6 == pytest.approx(expected[place], rel=1e-4, abs=1e-6)


def test_a_sum_that_cancels_on_paper_is_exactly_zero():
    trace = Network([Layer([[0.3, -0.1]], [-0.2], activation("step"))]).forward([1, 1])
    assert (trace.u[0][0], trace.z[0][0]) == (0, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Layer([1, 2], [0], RELU), "matrix"),
        (lambda: Layer([[1, 2], [3]], [0, 0], RELU), "equal length"),
        (lambda: Layer([[1, 2]], [0, 0], RELU), "one number for each"),
        (lambda: Layer([[np.inf]], [0], RELU), "finite"),
        (lambda: Layer([[1]], [0], "relu"), "actviz.activation"),
        (lambda: Network([]), "one or more"),
        (lambda: Network([Layer([[1]], [0], RELU), Layer([[1, 2]], [0], RELU)]), "takes 2 inputs"),
        (lambda: Network([Layer([[1]], [0], RELU)]).forward([1, 2]), "1 numbers"),
        (lambda: Network([Layer([[1]], [0], RELU)]).backward([1], [1, 0]), "output's shape"),
    ],
)
def test_bad_arguments_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("text", "u", "slope"), [("sqrt(|x|)", 0, 0), ("exp(-exp(x))", 800, 0), ("x * tanh(exp(x))", 800, 1)]
)
def test_the_backward_pass_takes_zero_times_infinity_as_the_derivative_does(text, u, slope):
    f = formula(text)
    gradients = Network([Layer([[1]], [0], f)]).backward([u], [f(u) - 1])
    assert gradients.biases[0][0] == f.derivative(u) == slope
