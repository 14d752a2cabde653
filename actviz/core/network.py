"""A feed-forward network. Both passes are pure and return every intermediate value."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from actviz.core.activation import Activation
from actviz.core.arrays import Array, finite_array
from actviz.core.expression import FUNCTIONS
from actviz.i18n import _

Loss = Literal["natural", "squared"]
"""Natural is cross-entropy for softmax and sigmoid outputs, else ½ Σ (z − t)². Squared is always that."""


class Layer:
    """z = f(Wx + b). Row j of the weights goes to unit j."""

    def __init__(self, weights: ArrayLike, biases: ArrayLike, activation: Activation) -> None:
        self.weights = finite_array(weights, "weights")
        self.biases = finite_array(biases, "biases")
        self.activation = activation
        if self.weights.ndim != 2 or self.weights.size == 0:
            raise ValueError(_("weights must be a matrix with one row for each unit"))
        if self.biases.shape != self.weights.shape[:1]:
            raise ValueError(
                _("biases must have one number for each of the {count} rows of weights").format(
                    count=len(self.weights)
                )
            )
        if not isinstance(activation, Activation):
            raise ValueError(_("activation must come from actviz.activation or actviz.formula"))

    def weighted_sum(self, x: Array) -> Array:
        """u, with sums that cancel on paper exactly 0, so that 0.3 − 0.1 − 0.2 does not switch a step off."""
        u = x @ self.weights.T + self.biases
        noise = 4e-16 * (np.abs(x) @ np.abs(self.weights).T + np.abs(self.biases))
        return np.where(np.abs(u) < noise, 0.0, u)


class Trace(NamedTuple):
    """A forward pass: u[k] and z[k] belong to the k-th Layer."""

    x: Array
    u: tuple[Array, ...]
    z: tuple[Array, ...]

    def inputs(self, layer: int) -> Array:
        """What the given Layer received."""
        return self.z[layer - 1] if layer else self.x


class Gradients(NamedTuple):
    """A backward pass. For a batch, the loss and the gradients are means over the samples."""

    loss: float
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]
    parameters: tuple[dict[str, float], ...]
    deltas: tuple[Array, ...]
    """∂E/∂u of each sample's own loss E."""
    trace: Trace


class Network:
    def __init__(self, layers: Iterable[Layer], loss: Loss = "natural") -> None:
        self.layers = tuple(layers) if isinstance(layers, Iterable) else ()
        self.loss = loss
        if not self.layers or not all(isinstance(layer, Layer) for layer in self.layers):
            raise ValueError(_("A network needs a list of one or more Layers"))
        for number, (before, layer) in enumerate(pairwise(self.layers), start=1):
            if layer.weights.shape[1] != len(before.biases):
                raise ValueError(
                    _(
                        "layers[{number}] takes {takes} inputs, but the layer before it has {has} units"
                    ).format(number=number, takes=layer.weights.shape[1], has=len(before.biases))
                )
            if before.activation.name == "softmax":
                raise ValueError(_("Only the last layer can be softmax"))
        if loss not in ("natural", "squared") or (loss == "squared" and self._output == "softmax"):
            raise ValueError(_("loss must be “natural”, or “squared” for an output other than softmax"))

    @property
    def _output(self) -> str:
        return self.layers[-1].activation.name

    @property
    def uses_cross_entropy(self) -> bool:
        return self.loss == "natural" and self._output in ("softmax", "sigmoid")

    def forward(self, x: ArrayLike) -> Trace:
        """Run one sample, or a batch with one sample in each row."""
        z = inputs = finite_array(x, "x")
        width = self.layers[0].weights.shape[1]
        if inputs.ndim not in (1, 2) or inputs.shape[-1] != width or inputs.size == 0:
            raise ValueError(
                _("x must be {count} numbers, or rows of {count}; its shape is {shape}").format(
                    count=width, shape=inputs.shape
                )
            )
        us, zs = [], []
        with np.errstate(all="ignore"):
            for layer in self.layers:
                us.append(layer.weighted_sum(z))
                zs.append(z := layer.activation.value(us[-1]))
        return Trace(inputs, tuple(us), tuple(zs))

    def backward(self, x: ArrayLike, target: ArrayLike) -> Gradients:
        """The loss and its gradients. `target` has the shape of the output: one-hot for softmax."""
        trace, t = self.forward(x), finite_array(target, "target")
        if t.shape != trace.z[-1].shape:
            raise ValueError(
                _("target must have the output's shape {wanted}; its shape is {shape}").format(
                    wanted=trace.z[-1].shape, shape=t.shape
                )
            )
        if self._output == "softmax" and not np.allclose(t.sum(axis=-1), 1):
            raise ValueError(_("A softmax target must sum to 1, like [0, 1, 0]"))
        with np.errstate(all="ignore"):
            return self._backpropagate(trace, t)

    def mean_loss(self, u: Array, z: Array, t: Array) -> float:
        """Cross-entropy is computed from u, so it stays finite for huge logits."""
        if not self.uses_cross_entropy:
            terms = (z - t) ** 2 / 2
        elif self._output == "sigmoid":
            terms = t * FUNCTIONS["softplus"](-u) + (1 - t) * FUNCTIONS["softplus"](u)
        else:
            u = u - u.max(axis=-1, keepdims=True)
            terms = t * (np.logaddexp.reduce(u, axis=-1, keepdims=True) - u)
        return float(terms.sum(axis=-1).mean())

    def _backpropagate(self, trace: Trace, t: Array) -> Gradients:
        samples = t.size // t.shape[-1]
        weights, biases, parameters, deltas = [], [], [], []
        pull = trace.z[-1] - t  # ∂E/∂z, or already ∂E/∂u under cross-entropy
        for k, layer in reversed(list(enumerate(self.layers))):
            f, u = layer.activation, trace.u[k]
            delta = pull if self.uses_cross_entropy and k == len(self.layers) - 1 else pull * f.slope(u)
            rows = np.atleast_2d(delta)
            deltas.append(delta)
            weights.append(rows.T @ np.atleast_2d(trace.inputs(k)) / samples)
            biases.append(rows.mean(axis=0))
            learned = dict([f.definition.learned] if f.definition.learned else [])
            parameters.append(
                {name: float((pull * by(u, f.parameters)).sum() / samples) for name, by in learned.items()}
            )
            pull = delta @ layer.weights
        loss = self.mean_loss(trace.u[-1], trace.z[-1], t)
        return Gradients(
            loss,
            tuple(weights[::-1]),
            tuple(biases[::-1]),
            tuple(parameters[::-1]),
            tuple(deltas[::-1]),
            trace,
        )
