"""PyTorch modules. One is run once, and each call that it makes on its input is recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch.overrides import TorchFunctionMode

from actviz.core.arrays import Array
from actviz.formats.models.graph import Graph
from actviz.formats.models.operations import (
    Dense,
    Elementwise,
    ModelError,
    Operation,
    Source,
    describe_kind,
    shared_value,
    unsupported,
    untrained,
)
from actviz.i18n import _

_UNCHANGING = {
    *("view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "contiguous", "clone", "detach"),
    *("data", "dropout", "alpha_dropout"),
}
_CASTS = {"float", "double", "to", "type", "type_as", "cpu"}
_SCALING = {"add", "sub", "rsub", "mul", "div", "true_divide", "neg", "batch_norm"}
_ELEMENTWISE = {
    *("relu", "relu6", "leaky_relu", "prelu", "elu", "celu", "selu", "gelu", "silu", "mish", "softplus"),
    *("sigmoid", "log_sigmoid", "tanh", "softsign", "hardtanh", "hardsigmoid", "hardswish", "threshold"),
    *("softshrink", "hardshrink", "tanhshrink", "heaviside", "sin", "erf", "exp", "expm1", "log", "log1p"),
    *("abs", "sign", "pow", "square", "clamp", "clamp_min", "clip", "maximum", "minimum", "where"),
    *(
        "max",
        "min",
        "gt",
        "ge",
        "lt",
        "le",
        "rdiv",
        "reciprocal",
        "zeros_like",
        "ones_like",
        *_CASTS,
        *_SCALING,
    ),
}
_QUERIES = {"shape", "size", "dim", "ndim", "len", "numel", "dtype", "device", "is_cuda", "is_floating_point"}
_KNOWN = {"linear", "matmul", "mm", "softmax", "log_softmax", *_UNCHANGING, *_ELEMENTWISE, *_QUERIES}


def read(model: Any) -> Source:
    if not isinstance(model, torch.nn.Module):
        raise unsupported(1, type(model).__name__)
    parameters = list(model.parameters())
    if any(map(torch.nn.parameter.is_lazy, parameters)):
        raise untrained()
    matrices = [each for each in parameters if each.ndim > 1]
    if not matrices:
        raise ModelError(_("it has no fully connected layer"))
    for each in matrices:
        if each.is_floating_point() and each.element_size() < 4:
            message = _("it computes in {kind}, which rounds too much to be matched. Pass model.float()")
            raise ModelError(message.format(kind=str(each.dtype).removeprefix("torch.")))

    def run(x: Array) -> Array:
        with _evaluating(model):
            return _array(model(torch.tensor(x).to(matrices[0])))

    # A module does not state its input's size, but that is a side of one of its matrices.
    failures = []
    for size in dict.fromkeys(each.shape[axis] for axis in (1, 0) for each in matrices):
        try:
            return Source(_record(model, matrices[0].new_zeros(2, size)), run)
        except (RuntimeError, ValueError, TypeError, IndexError, AssertionError) as error:
            failures.append(error)
    raise _explain(model, failures[0])


def _record(model: torch.nn.Module, x: torch.Tensor) -> list[Operation]:
    recorder = _Recorder(x)
    with _evaluating(model), recorder:
        output = model(x)
    if not isinstance(output, torch.Tensor):
        raise ModelError(_("it needs exactly one output"))
    if id(output) not in recorder.graph:
        raise ModelError(_("its steps cannot be followed, as in TorchScript. Export it as ONNX"))
    return recorder.graph.operations(id(output))


def _explain(model: torch.nn.Module, error: Exception) -> ModelError:
    layer = 1
    for module in model.modules():
        if module is not model and describe_kind(name := type(module).__name__):
            return unsupported(layer, name)
        layer += isinstance(module, torch.nn.Linear)
    return ModelError(_("it does not run on rows of flattened samples ({error})").format(error=error))


@contextmanager
def _evaluating(model: torch.nn.Module) -> Iterator[None]:
    """Dropout is off and batch normalisation uses its averages. The model is left as it was."""
    modes = [(module, module.training) for module in model.modules()]
    try:
        model.eval()
        with torch.no_grad():
            yield
    finally:
        for module, training in modes:
            module.training = training


class _Recorder(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self, x: torch.Tensor) -> None:
        super().__init__()
        self.graph = Graph(id(x), len(x))
        self._tensors = [x]  # kept alive, so that no id is used twice

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        call = _Call(func, args, kwargs or {}, self.graph)
        if not call.variables:
            return func(*call.args, **call.kwargs)
        if call.name not in _KNOWN:
            raise unsupported(self.graph.layers + 1, call.name)
        result = func(*call.args, **call.kwargs)
        if isinstance(result, torch.Tensor):
            self._tensors.append(result)
            self._add(call, result)
        elif call.name not in _QUERIES:
            raise unsupported(self.graph.layers + 1, call.name)
        return result

    def _add(self, call: "_Call", result: torch.Tensor) -> None:
        graph, name, x, output = self.graph, call.name, call.variables[0], id(result)
        is_alone = len(call.variables) == 1
        is_first = is_alone and call.argument(0, "input") is x
        if name.endswith(("dropout", "batch_norm")) and call.kwargs.get("training"):
            raise unsupported(graph.layer, f"{name}(training=True)")
        if name in _UNCHANGING or (name in _CASTS and x.is_floating_point() and result.is_floating_point()):
            graph.alias(output, id(x))
        elif name in ("linear", "matmul", "mm") and is_first:
            weights, biases = _array(call.argument(1, "weight")), call.argument(2, "bias")
            weights = np.atleast_2d(weights if name == "linear" else weights.T)
            dense = Dense(weights, np.zeros(len(weights)) if biases is None else _array(biases))
            graph.add_dense(output, id(x), dense, x.shape)
        elif name in ("softmax", "log_softmax"):
            axis = call.argument(1, "dim")
            graph.add_softmax(output, id(x), name == "log_softmax", x.shape, -1 if axis is None else axis)
        elif name not in _ELEMENTWISE or result.numel() != x.numel():
            raise unsupported(graph.layers + 1, name)
        elif name in _SCALING and is_alone and (is_first or "div" not in name):
            graph.add_scale(output, id(x), name, call.replay(_double), x.shape)
        else:
            function = call.replay(lambda each: _scalar(shared_value(_array(each), graph.layer, name)))
            graph.add(output, [id(each) for each in call.variables], Elementwise(name, function))


class _Call:
    def __init__(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any], graph: Graph) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        named = function.__self__ if function.__name__ == "__get__" else function  # as for x.shape
        self.name: str = named.__name__.strip("_")
        given = [*args, *kwargs.values()]
        tensors = [each for item in given for each in (item if isinstance(item, list | tuple) else [item])]
        self.variables: list[torch.Tensor] = [each for each in tensors if id(each) in graph]

    def argument(self, position: int, name: str) -> Any:
        return self.args[position] if position < len(self.args) else self.kwargs.get(name)

    def replay(self, convert: Callable[[torch.Tensor], torch.Tensor]) -> Callable[..., Array]:
        """The call as a function of its variables. `convert` gives what to use for each constant tensor."""
        given: dict[Any, Any] = dict(enumerate(self.args)) | self.kwargs
        places = [key for key, each in given.items() if any(each is x for x in self.variables)]
        constants = {
            key: convert(each) if isinstance(each, torch.Tensor) else each
            for key, each in given.items()
            if key not in places
        }

        def function(*arrays: Array) -> Array:
            values = constants | dict(zip(places, map(torch.tensor, arrays), strict=True))
            args = [values.pop(index) for index in range(len(self.args))]
            return np.asarray(self.function(*args, **values).cpu().numpy())

        return function


def _scalar(value: float) -> torch.Tensor:
    return torch.tensor(value, dtype=torch.float64)


def _double(tensor: torch.Tensor) -> torch.Tensor:
    return tensor.detach().cpu().double().clone()


def _array(tensor: torch.Tensor) -> Array:
    return np.asarray(_double(tensor).numpy())
