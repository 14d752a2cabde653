"""Keeps an error in a method that Qt calls from taking the process down."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")


def guarded(handler: Callable[_P, _T]) -> Callable[_P, _T]:
    """On Python 3.11, PySide 6.12 crashes on an exception that C code raised and no `except` has seen."""

    @wraps(handler)
    def call(*arguments: _P.args, **options: _P.kwargs) -> _T:
        try:
            return handler(*arguments, **options)
        except Exception:
            raise

    return call
