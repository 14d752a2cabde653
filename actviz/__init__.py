"""See how activation functions and a small neural network work. Importing this loads no Qt."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from actviz.api import Activation, Gradients, Layer, Network, Trace, activation, formula, load, show

__version__ = "0.3.0"
__all__ = ["Activation", "Gradients", "Layer", "Network", "Trace", "activation", "formula", "load", "show"]


def __getattr__(name: str) -> object:
    """The names are imported on first use, so that the command can set numpy up before it is loaded."""
    if name not in __all__:
        raise AttributeError(f"module 'actviz' has no attribute {name!r}")
    return getattr(import_module("actviz.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
