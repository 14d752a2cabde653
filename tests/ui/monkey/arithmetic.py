"""The random user's own arithmetic. From actviz it takes only weights, rows and names of functions.

Everything is worked out three times, with the sums nudged by a rounding error each way. Where the three
disagree, as at a kink, the true answer is a matter of rounding, and the doubt says so.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import exp, maximum, minimum, tanh, where
from scipy.special import erfc

SIDES = np.array([0, 1, -1]).reshape(3, 1, 1)


def sigmoid(x):
    return where(x < 0, exp(x) / (1 + exp(x)), 1 / (1 + exp(-x)))


def softplus(x):
    return where(x < 0, np.log1p(exp(x)), x + np.log1p(exp(-x)))


def size(x):
    return where(x < 0, -x, x)


def elu(x, alpha):
    return where(x > 0, x, alpha * np.expm1(x))


FUNCTIONS = {
    "step": lambda x: where(x >= 0, 1.0, 0.0),
    "sigmoid": sigmoid,
    "tanh": tanh,
    "relu": lambda x: maximum(x, 0),
    "leaky_relu": lambda x, slope: where(x > 0, x, slope * x),
    "prelu": lambda x, a: where(x > 0, x, a * x),
    "gelu": lambda x: x * erfc(-x / 2**0.5) / 2,
    "swish": lambda x, beta: x * sigmoid(beta * x),
    "mish": lambda x: x * tanh(softplus(x)),
    "elu": elu,
    "celu": lambda x, alpha: alpha * elu(x / alpha, 1),
    "selu": lambda x: 1.0507009873554805 * elu(x, 1.6732632423543772),
    "softplus": lambda x, beta: softplus(beta * x) / beta,
    "gelu_tanh": lambda x: x * sigmoid(2 * (2 / np.pi) ** 0.5 * (x + 0.044715 * x**3)),
    "logsigmoid": lambda x: -softplus(-x),
    "relu6": lambda x: minimum(maximum(x, 0), 6),
    "hardtanh": lambda x: minimum(maximum(x, -1), 1),
    "hardsigmoid": lambda x: minimum(maximum(x + 3, 0), 6) / 6,
    "hardswish": lambda x: x * minimum(maximum(x + 3, 0), 6) / 6,
    "relu_squared": lambda x: maximum(x, 0) ** 2,
    "softshrink": lambda x, threshold: where(
        x > threshold, x - threshold, where(x < -threshold, x + threshold, 0)
    ),
    "hardshrink": lambda x, threshold: where(size(x) > threshold, x, 0),
    "tanhshrink": lambda x: x - tanh(x),
    "identity": lambda x: x,
    "softsign": lambda x: x / (1 + size(x)),
    "gtu": lambda x, gate: tanh(x) * sigmoid(np.float64(gate)),
    "sine": lambda x, omega: np.sin(omega * x),
    "softmax": lambda x: exp(log_softmax(x)),
}
FORMULAS = {
    "x*sigmoid(k*x)": lambda x, k: x * sigmoid(k * x),
    "max(x, k*x)": lambda x, k: maximum(x, k * x),
    "1/x": lambda x: 1 / x,
    "log(x)": np.log,
    "x^2": lambda x: x * x,
}
"""Those that the random user types. Any other gives NaN, which is not checked."""


class Answer(NamedTuple):
    value: np.ndarray
    doubt: np.ndarray

    @classmethod
    def of(cls, three):
        return cls(three[0], abs(three - three[0]).max(axis=0))

    def at(self, *index):
        return Answer(self.value[index], self.doubt[index])


def log_softmax(u):
    lowered = u - u.max(axis=-1, keepdims=True)
    return lowered - np.log(exp(lowered).sum(axis=-1, keepdims=True))


def apply(function, u):
    """What is not known stays so, where a comparison would make 0 of it."""
    rule = FORMULAS.get(function.formula) if function.formula else FUNCTIONS[function.name]
    return where(np.isnan(u), u * np.nan, rule(u, **function.activation.parameters)) if rule else u * np.nan


def slope(function, u):
    """By a complex step, which has no cancellation. At a kink, the two nudged ones look to either side."""
    step = 1e-100 * where(SIDES < 0, -1, 1)
    return apply(function, u + 1j * step).imag / step


def is_underflowing(function, u):
    """Where a tail leaves the floats, as GELU's does near −38. Each way of writing f reaches 0 elsewhere."""
    nearer = abs(apply(function, 0.95 * u))
    return (abs(u) > 1) & (nearer > 0) & (nearer < 1e-250)


def weighted_sums(z, weights, biases):
    """Indexed [side, row, unit]. The nudges alternate, because softmax would undo equal ones."""
    u, terms = z @ weights.T + biases, abs(z[0]) @ abs(weights).T + abs(biases)
    return u + SIDES * 1e-14 * terms * (-1) ** np.arange(terms.shape[1])


def scale(rows, scaling):
    return (rows - np.array(scaling.mean)) / scaling.spread if scaling else rows


class Pass:
    """A model's forward pass on some rows, as they were measured."""

    def __init__(self, model, rows):
        self.model, self.x = model, scale(np.array(rows, float, ndmin=2), model.scaling)[None]
        self.us, self.zs = [], []
        for layer in model.layers:
            z = self.zs[-1] if self.zs else self.x
            self.us.append(weighted_sums(z, layer.weights.array, np.array(layer.biases)))
            self.zs.append(apply(layer.function, self.us[-1]))
        self.cross_entropy = model.loss == "natural" and model.output in ("softmax", "sigmoid")

    def loss(self, t):
        u, z = self.us[-1], self.zs[-1]
        if not self.cross_entropy:
            terms = (z - t) ** 2 / 2
        elif self.model.output == "sigmoid":
            terms = t * softplus(-u) + (1 - t) * softplus(u)
        else:
            terms = -t * log_softmax(u)
        return Answer.of(terms.sum(axis=2).mean(axis=1))

    def accuracy(self, classes):
        z = self.zs[-1]
        chosen = z.argmax(axis=2) if z.shape[2] > 1 else z[:, :, 0] >= 0.5
        return Answer.of(where(np.isfinite(z).all(), (chosen == classes).mean(axis=1), np.nan))

    def deltas(self, t):
        """∂E/∂u of each layer."""
        found, back = [], self.zs[-1] - t
        for layer, u in reversed(list(zip(self.model.layers, self.us, strict=True))):
            found.append(back if self.cross_entropy and not found else back * slope(layer.function, u))
            back = found[-1] @ layer.weights.array
        return found[::-1]


@lru_cache(maxsize=1)
def values_of(model):
    """For the model's own input, by the start of a mask's key, such as "u:0"."""
    passed, found = Pass(model, model.inputs), {}
    for k, delta in enumerate(passed.deltas(np.array(model.target))):
        found[f"u:{k}"], found[f"z:{k}"], found[f"delta:{k}"] = (
            Answer.of(each[:, 0]) for each in (passed.us[k], passed.zs[k], delta)
        )
        found[f"gradient:{k}"] = Answer.of(delta.swapaxes(1, 2) * (passed.zs[k - 1] if k else passed.x))
    found[f"loss:{k}"] = passed.loss(np.array(model.target))
    return found


@lru_cache(maxsize=2)
def scores_of(model, task, part):
    """The loss and the accuracy on the first 1,000 of the task's "train_rows" or "test_rows"."""
    rows = getattr(task, part)[:1000]
    passed, y = Pass(model, task.data.x[rows]), task.data.y[rows]
    outputs = np.arange(model.sizes[-1]) if model.sizes[-1] > 1 else 1
    t = 1.0 * (y[:, None] == outputs) if task.data.classes else scale(y[:, None], model.target_scaling)
    return {"loss": passed.loss(t), "accuracy": passed.accuracy(y)}


@lru_cache(maxsize=4)
def statistics_of(function, stack):
    """Of each layer on the Depth page. `stack` gives the random numbers."""
    z, found, passed = stack.inputs()[None], [], []
    for weights in map(stack.weights, range(stack.layers)):
        u, deviation = weighted_sums(z, weights, 0), 1
        if stack.normalised:
            deviation = np.sqrt(u.var(axis=1, keepdims=True) + 1e-5)
            u = (u - u.mean(axis=1, keepdims=True)) / deviation
        z, steepness = apply(function, u), slope(function, u)
        passed.append((weights, u, deviation, steepness))
        fading = (abs(steepness) < 0.02) & (abs(slope(function, 2 * u)) <= abs(steepness) / 2)
        saturated = fading & ((steepness != 0) | (z != 0))
        unsure = SIDES * is_underflowing(function, u[0])
        means = {"mean": z, "zeros": (z == 0) + unsure, "saturated": saturated + unsure}
        found.append({name: each.mean(axis=(1, 2)) for name, each in means.items()})
        found[-1]["spread"] = z.std(axis=(1, 2))
    back = stack.grad_z()
    for figures, (weights, u, deviation, steepness) in zip(found[::-1], passed[::-1], strict=True):
        delta = back * steepness
        figures["gradient"] = np.sqrt((delta**2).mean(axis=(1, 2)))
        if stack.normalised:
            along = (delta * u).mean(axis=1, keepdims=True)
            delta = (delta - delta.mean(axis=1, keepdims=True) - u * along) / deviation
        back = delta @ weights
    known = [np.isfinite(figures["spread"]).all() for figures in found]
    return [
        {name: Answer.of(three if finite else three * np.nan) for name, three in figures.items()}
        for figures, finite in zip(found, known, strict=True)
    ]
