"""What `import actviz` gives."""

from numpy.typing import ArrayLike

from actviz.core.activation import Activation
from actviz.core.catalogue import activation
from actviz.core.formulas.formula import formula
from actviz.core.network import Gradients, Layer, Network, Trace

__all__ = ["Activation", "Gradients", "Layer", "Network", "Trace", "activation", "formula", "load", "show"]


def load(source: object) -> Network:
    """From an ONNX file's path, or a live PyTorch, scikit-learn or Keras model. It takes raw, flattened x."""
    from actviz.formats.models import import_model

    return import_model(source).raw_network


def show(network: object, x: ArrayLike) -> None:
    """Open the window on a Network, or on what `load` takes, with the input `x`. Return when it is closed."""
    from actviz.commands.window import show_network

    show_network(network, x)
