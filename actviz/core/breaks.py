"""Where a function has a kink, a jump or a pole, found from its expression."""

import ast
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core.activation import Activation, Definition
from actviz.core.expression import Expression

_GRID = np.linspace(0, 1, 513)
_MOST = 64  # breaks in one range: more cannot be told apart on a plot

_Settings = tuple[tuple[str, float], ...]


class Break(NamedTuple):
    """A point where f′ does not exist, with the limits from the left and from the right."""

    x: float
    value: float
    limits: tuple[float, float]
    slopes: tuple[float, float]

    @property
    def jumps(self) -> bool:
        return not _same(*self.limits) or not _same(self.limits[0], self.value)


def beside(x: float) -> tuple[float, float]:
    """Points just left and just right of x, at which limits are taken."""
    gap = 1e-10 * max(1, abs(x))
    return x - gap, x + gap


@lru_cache(maxsize=64)
def breaks(f: Activation, low: float, high: float) -> tuple[Break, ...]:
    """The breaks of f from `low` to `high`, in order."""
    candidates: set[float] = set()
    for switch, names in _switches(f.definition):
        settings = tuple(item for item in f.parameters.items() if item[0] in names)
        candidates.update(_zeros(switch, settings, low, high))
    found = (_examine(f, x) for x in sorted(candidates)[:_MOST])
    return tuple(point for point in found if point)


def has_slope(f: Activation, x: float) -> bool:
    """Whether f′(x) exists."""
    return not _switches(f.definition) or _examine(f, x) is None


def _examine(f: Activation, x: float) -> Break | None:
    around = np.array([*beside(x), x])
    *limits, value = f.value(around).tolist()
    left, right, _at = f.slope(around).tolist()
    point = Break(x, value, (limits[0], limits[1]), (left, right))
    return point if point.jumps or not _same(left, right) else None


def _same(a: float, b: float) -> bool:
    return math.isfinite(a) and math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)


@lru_cache(maxsize=64)
def _switches(definition: Definition) -> tuple[tuple[Expression, frozenset[str]], ...]:
    """The expressions at whose zeros f may change its rule, each with the names it uses."""
    switches = []
    for tree in _switch_trees(definition.value.tree):
        names = frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
        if "x" in names:
            switches.append((Expression(tree), names))
    return tuple(switches)


def _switch_trees(tree: ast.expr) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        match node:
            case ast.Compare(a, _, [b]) | ast.Call(ast.Name("max" | "min"), [a, b]):
                yield ast.BinOp(a, ast.Sub(), b)
            case ast.Call(ast.Name("abs" | "log" | "sqrt"), [a]) | ast.BinOp(_, ast.Div(), a):
                yield a
            case ast.BinOp(a, ast.Pow(), _):
                yield a


@lru_cache(maxsize=256)
def _zeros(switch: Expression, settings: _Settings, low: float, high: float) -> tuple[float, ...]:
    parameters = dict(settings)
    x = low + (high - low) * _GRID
    signs = np.sign(switch(x, parameters))
    changes = np.flatnonzero((signs[:-1] != signs[1:]) & ~np.isnan(signs[:-1] + signs[1:]))[:_MOST]
    left, right, rows = x[changes], x[changes + 1], np.arange(len(changes))
    for _round in range(5):  # each narrows every bracket 512 times
        x = left[:, None] + (right - left)[:, None] * _GRID
        signs = np.sign(switch(x, parameters))
        first = np.maximum((signs != signs[:, :1]).argmax(axis=1), 1)
        left, right = x[rows, first - 1], x[rows, first]
    return tuple(round(zero, 12) + 0.0 for zero in right.tolist())
