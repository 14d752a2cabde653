"""A feed-forward network. Both passes are pure and return every intermediate value."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from actviz.core.activation import Activation
from actviz.core.arrays import Array, finite_array
from actviz.i18n import _

Loss = Literal["natural", "squared"]
"""Natural is cross-entropy for softmax and sigmoid outputs, else ½ Σ (z − t)². Squared is always that."""

Arrays = Sequence[Array]

ROUNDING, MAX_ROUNDING = 4e-16, 1e-6
"""A sum is 0 if it is smaller than ROUNDING times the sizes of its terms together, and than MAX_ROUNDING."""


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

    @property
    def learned(self) -> dict[str, float]:
        """The activation's parameter that training changes, if it has one."""
        learned = self.activation.definition.learned
        return {learned[0]: self.activation.parameters[learned[0]]} if learned else {}

    def weighted_sum(self, x: Array) -> Array:
        """u, with sums that cancel on paper exactly 0, so that 0.3 − 0.1 − 0.2 does not switch a step off."""
        u: Array = x.dot(self.weights.T)
        u += self.biases
        size = abs(u)
        if u.size and size.item(size.argmin()) >= MAX_ROUNDING:  # nearly always; `min` takes thrice as long
            return u
        noise = ROUNDING * (np.abs(x).dot(np.abs(self.weights).T) + np.abs(self.biases))
        u[size < np.minimum(noise, MAX_ROUNDING)] = 0
        return u

    def activate(self, u: Array) -> Array:
        """z, in the precision of u."""
        f = self.activation
        if f.name == "softmax":
            return _softmax(u)
        if f.definition.typed:  # it may need the range of float64, or be a constant, which needs broadcasting
            return np.asarray(f.value(np.asarray(u, np.float64)), u.dtype)
        return np.asarray(f.definition.value.evaluate(f.parameters | {"x": u}), u.dtype)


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


class LayerArrays(NamedTuple):
    """One array for each Layer: its parameters, or their gradients added up over a batch."""

    weights: Arrays
    biases: Arrays
    learned: Arrays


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
        self.uses_cross_entropy = loss == "natural" and self._output in ("softmax", "sigmoid")

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of units in each layer, inputs first."""
        return (self.layers[0].weights.shape[1], *(len(layer.biases) for layer in self.layers))

    @property
    def _output(self) -> str:
        return self.layers[-1].activation.name

    def forward(self, x: ArrayLike) -> Trace:
        """Run one sample, or a batch with one sample in each row."""
        inputs = finite_array(x, "x")
        width = self.layers[0].weights.shape[1]
        if inputs.ndim not in (1, 2) or inputs.shape[-1] != width or inputs.size == 0:
            raise ValueError(
                _("x must be {count} numbers, or rows of {count}; its shape is {shape}").format(
                    count=width, shape=inputs.shape
                )
            )
        with np.errstate(all="ignore"):
            passed = self.propagate(np.atleast_2d(inputs))
        # Adding 0 turns −0 into 0.
        us, zs = (tuple(each.reshape(*inputs.shape[:-1], -1) + 0.0 for each in part) for part in passed)
        return Trace(inputs, us, zs)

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
        rows, flat = np.atleast_2d, np.zeros_like(self.parameters())
        sums = self.unflatten(flat)
        with np.errstate(all="ignore"):
            us, zs = [rows(u) for u in trace.u], [rows(z) for z in trace.z]
            deltas = self.backpropagate(rows(trace.x), us, zs, rows(t), sums)
            flat /= len(rows(t))
            loss = float(self.losses(trace.u[-1], trace.z[-1], t).mean())
        return Gradients(
            loss,
            tuple(sums.weights),
            tuple(sums.biases),
            tuple(
                dict(zip(layer.learned, slopes.tolist(), strict=True))
                for layer, slopes in zip(self.layers, sums.learned, strict=True)
            ),
            tuple(delta.reshape(u.shape) for delta, u in zip(deltas, trace.u, strict=True)),
            trace,
        )

    def propagate(self, x: Array) -> tuple[list[Array], list[Array]]:
        """The forward pass: u and z of each layer for a batch. The caller checks x and silences numpy."""
        us, zs = [], []
        for layer in self.layers:
            u = layer.weighted_sum(x)
            x = layer.activate(u)
            us.append(u)
            zs.append(x)
        return us, zs

    def losses(self, u: Array, z: Array, t: Array) -> Array:
        """Of each sample. Cross-entropy is computed from u, so it stays finite for huge logits."""
        if not self.uses_cross_entropy:
            terms = (z - t) ** 2 / 2
        elif self._output == "sigmoid":
            # t softplus(−u) + (1 − t) softplus(u), with the logarithm that the two share taken once
            terms = t * np.maximum(-u, 0) + (1 - t) * np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u)))
        else:
            logits = u.T.copy()  # see `_softmax`
            logits -= np.maximum.reduce(logits)
            return np.asarray((t.T * (np.logaddexp.reduce(logits) - logits)).sum(axis=0))
        return np.asarray(terms.sum(axis=-1))

    def backpropagate(
        self, x: Array, us: Arrays, zs: Arrays, t: Array, sums: LayerArrays, mean: bool = False
    ) -> list[Array]:
        """Fill `sums` for a batch and return the deltas. Training calls this too, so nothing is checked.

        With `mean`, both are divided by the size of the batch, at the outputs, where the numbers are few.
        """
        last, ones, deltas = len(self.layers) - 1, _ones(len(x), x.dtype), []
        grad_z = zs[-1] - t  # ∂E/∂z, or already ∂E/∂u under cross-entropy
        if mean:
            grad_z *= _reciprocal(len(x))
        for k in range(last, -1, -1):
            layer = self.layers[k]
            f = layer.activation
            if k == last and self.uses_cross_entropy:
                delta = grad_z
            else:
                values = f.parameters | {"x": np.asarray(us[k], np.float64) if f.definition.typed else us[k]}
                delta = np.asarray(grad_z * f.definition.slope.evaluate(values), x.dtype)
                if f.definition.learned:
                    sums.learned[k][:] = np.vdot(grad_z, f.definition.learned[1].evaluate(values))
            # On arrays this small, `dot` takes half the time of `@` and a quarter of that of `sum`.
            delta.T.dot(zs[k - 1] if k else x, sums.weights[k])
            ones.dot(delta, sums.biases[k])
            deltas.append(delta)
            if k:
                grad_z = delta.dot(layer.weights)
        return deltas[::-1]

    def parameters(self) -> Array:
        """All that training changes, as one vector. Gradients and optimisers use the same order.

        Layer by layer come the weights, row by row, and the biases. The activations' learned values are last.
        """
        arrays = [array.ravel() for layer in self.layers for array in (layer.weights, layer.biases)]
        return np.concatenate([*arrays, [value for layer in self.layers for value in layer.learned.values()]])

    def unflatten(self, flat: Array) -> LayerArrays:
        """Views of a vector in the order of `parameters()`."""
        return unflatten(flat, self.sizes, [len(layer.learned) for layer in self.layers])


def unflatten(flat: Array, sizes: Sequence[int], learned: Sequence[int] = ()) -> LayerArrays:
    """For a network of `sizes` units, inputs first, whose activations have so many `learned` values."""
    shapes = [shape for inputs, units in pairwise(sizes) for shape in ((units, inputs), (units,))]
    count = len(shapes)
    shapes += [(each,) for each in learned]
    ends = accumulate(map(math.prod, shapes), initial=0)
    views = [flat[a:b].reshape(shape) for (a, b), shape in zip(pairwise(ends), shapes, strict=True)]
    return LayerArrays(views[:count:2], views[1:count:2], views[count:])


def _softmax(u: Array) -> Array:
    """Of each row. numpy reduces along short rows slowly, so this works on the transpose."""
    shares = u.T.copy()
    shares -= np.maximum.reduce(shares)
    np.exp(shares, shares)
    shares /= _ones(len(shares), u.dtype).dot(shares)
    return shares.T.copy()


@lru_cache(maxsize=8)
def _ones(count: int, precision: np.dtype[np.float64]) -> Array:
    return np.ones(count, precision)


@lru_cache(maxsize=4)
def _reciprocal(count: int) -> Array:
    """As an array, because numpy would convert a float at every step."""
    return np.array(1 / count)
