"""Importing PySide and pyqtgraph without the parts that actviz never uses: a quarter of start-up.

This leans on how the two import themselves, which `tests/commands/test_short_imports.py` checks. It is for a
process that is actviz's own, so `actviz.show` leaves them whole.
"""

import builtins
import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType, SimpleNamespace
from typing import Any

_USED_OF_PYQTGRAPH = {
    "Qt",
    "functions",
    "graphicsItems.PlotCurveItem",
    "graphicsItems.ViewBox",
    "widgets.GraphicsView",
}
"""Of what its `__init__` imports. These still get all that they import themselves, except:"""
_UNUSED_IMPORTS = {
    ("pyqtgraph.graphicsItems.ViewBox.ViewBox", "ViewBoxMenu"),
    ("pyqtgraph.graphicsItems.GraphicsItem", "xml.etree.ElementTree"),
    ("pyqtgraph.debug", "util"),
}
_OPTIONAL_QT_MODULES = {"QtSvg", "QtTest"}
_SIGNATURE_MODULES = {"layout", "parser", "enum_sig", "pyi_generator"}
"""PySide compiles these at every start, and needs them only to describe a wrong call.

"mapping" cannot wait too: PySide reads its dictionary directly, and aborts if that is empty.
"""

_plain_import = builtins.__import__


def import_qt_libraries() -> None:
    _import_in_part("PySide6.QtCore")
    # pyqtgraph copies all that `dir` lists into modules of its own, which makes PySide build every class.
    for name in ("QtCore", "QtGui", "QtWidgets"):
        module = sys.modules[f"pyqtgraph.Qt.{name}"] = import_module(f"PySide6.{name}")
        vars(module)["__dir__"] = list
    if "pyqtgraph" not in sys.modules:
        _import_in_part("pyqtgraph")
        vars(sys.modules["pyqtgraph"])["__getattr__"] = _find_in_pyqtgraph


def _find_in_pyqtgraph(name: str) -> object:
    """A class that was left out is imported when it is asked for. Each has a module of its own name."""
    for package in ("graphicsItems", "widgets"):
        if name[0].isupper() and find_spec(module := f"pyqtgraph.{package}.{name}"):
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'pyqtgraph' has no attribute {name!r}")


def _import_in_part(name: str) -> None:
    builtins.__import__ = _import_if_used  # type: ignore[assignment]
    try:
        import_module(name)
    finally:  # this also drops PySide's hook for `from __feature__`, which reads each later import's source
        builtins.__import__ = _plain_import


def _import_if_used(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> object:
    """Stands in for the statement `from name import fromlist`."""
    importer = globals.get("__name__") if globals and fromlist else None
    if importer == "shibokensupport.signature.loader" and fromlist[0] in _SIGNATURE_MODULES:
        return SimpleNamespace(**{each: _import_on_use(f"{name}.{each}") for each in fromlist})
    if importer == "pyqtgraph.Qt" and fromlist[0] in _OPTIONAL_QT_MODULES:
        raise ImportError(name)
    if (importer == "pyqtgraph" and name not in _USED_OF_PYQTGRAPH) or (importer, name) in _UNUSED_IMPORTS:
        return SimpleNamespace(__all__=(), **dict.fromkeys(fromlist))
    return _plain_import(name, globals, locals, fromlist, level)


def _import_on_use(name: str) -> ModuleType:
    """Unlike with importlib's LazyLoader, reading `__spec__` is no use. PySide reads it, and renames it."""
    spec = find_spec(name)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)

    def load(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        assert spec.loader
        del vars(module)["__getattr__"]
        spec.name = name
        spec.loader.exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = load
    return module
