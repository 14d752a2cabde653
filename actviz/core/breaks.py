"""A function's kinks, jumps, poles and edges of undefined ranges, found from its expression."""

import ast
import math
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from actviz.core import trees
from actviz.core.activation import Activation, Definition
from actviz.core.arrays import Array
from actviz.core.expression import Expression
from actviz.core.typed.derivative import derivative

_GRID = np.linspace(0, 1, 513)
_GAP = 1e-10
_APPROACH = _GAP * np.array([0, -1, -1e2, -1e4, 1, 1e2, 1e4])
_MOST = 64  # breaks in one range: more cannot be told apart on a plot
_MOST_NODES = 500  # in all the switches of one formula, the simplest first
_SWITCHES = dict.fromkeys(("abs", "log", "sign", "sqrt"), "x") | {
    "floor": "sin(pi * x)",
    "log1p": "1 + x",
    "tan": "cos(x)",
}

_Settings = tuple[tuple[str, float], ...]


class Break(NamedTuple):
    """A point where f′ does not exist, with the limits from the left and from the right.

    A limit is infinite at a pole, and NaN on a side where f is undefined.
    """

    x: float
    value: float
    limits: tuple[float, float]
    slopes: tuple[float, float]

    @property
    def jumps(self) -> bool:
        return not _same(*self.limits) or not _same(self.limits[0], self.value)


def beside(x: float) -> tuple[float, float]:
    """Points just left and just right of x, up to which a curve is drawn."""
    gap = _GAP * max(1, abs(x))
    return x - gap, x + gap


@lru_cache(maxsize=64)
def breaks(f: Activation, low: float, high: float) -> tuple[Break, ...]:
    """The breaks of f from `low` to `high`, in order."""
    candidates: dict[float, float] = {}
    for switch in _switches(f.definition):
        if len(candidates) < _MOST:
            settings = tuple(item for item in f.parameters.items() if item[0] in switch.names)
            candidates |= {round(x, 9): x for x in _zeros(switch, settings, low, high)}
    points = _examined(f, sorted(candidates.values())[:_MOST]) if candidates else []
    return tuple(p for p in points if not _smooth(p) and not all(map(math.isnan, (p.value, *p.limits))))


def has_slope(f: Activation, x: float) -> bool:
    """Whether f′(x) exists."""
    return not _switches(f.definition) or _smooth(_examined(f, [x])[0])


def _examined(f: Activation, xs: list[float]) -> list[Break]:
    around = np.array([x + max(1, abs(x)) * _APPROACH for x in xs])
    return [
        Break(x, y[0], (_limit(*y[1:4]), _limit(*y[4:])), (_limit(*slope[1:4]), _limit(*slope[4:])))
        for x, y, slope in zip(xs, f.value(around).tolist(), f.slope(around).tolist(), strict=True)
    ]


def _limit(nearest: float, near: float, far: float) -> float:
    """Where three values lead, by Aitken's extrapolation: √x to 0, ln x to −∞, and sin(1/x) nowhere."""
    last, before = nearest - near, near - far
    if not last * before > 0:
        return math.nan if last * before < 0 and abs(last) > 1e-3 * max(1, abs(nearest)) else nearest
    if abs(last) < 0.9 * abs(before):
        return nearest + last * last / (before - last)
    return math.copysign(math.inf, last) if abs(last) > 1e-3 else nearest


def _smooth(point: Break) -> bool:
    return not point.jumps and _same(*point.slopes)


def _same(a: float, b: float) -> bool:
    return math.isfinite(a) and math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6)


class _Switch(NamedTuple):
    """An expression at whose zeros f may change its rule."""

    value: Expression
    slope: Expression
    """To find where it touches 0 without crossing, as in 1/(1 + cos x)."""
    names: frozenset[str]


@lru_cache(maxsize=64)
def _switches(definition: Definition) -> tuple[_Switch, ...]:
    found = {trees.fingerprint(tree): tree for tree in _switch_trees(definition.value.tree)}
    varying = sorted(filter(trees.varies, found.values()), key=trees.size)
    return tuple(
        _Switch(Expression(tree), Expression(partial(derivative, tree)), trees.names(tree))
        for tree, nodes in zip(varying, accumulate(map(trees.size, varying)), strict=True)
        if nodes <= _MOST_NODES
    )


def _switch_trees(tree: ast.expr) -> Iterator[ast.expr]:
    for node in trees.nodes(tree):
        match node:
            case ast.Compare(a, _, [b]) | ast.Call(ast.Name("max" | "min"), [a, b]):
                yield ast.BinOp(a, ast.Sub(), b)
            case ast.Call(ast.Name(name), [a]) if name in _SWITCHES:
                yield trees.filled(_SWITCHES[name], {"x": a})
            case ast.BinOp(_, ast.Pow(), ast.Constant(int())):
                pass
            case ast.BinOp(_, ast.Div(), a) | ast.BinOp(a, ast.Pow(), _):
                yield a


@lru_cache(maxsize=256)
def _zeros(switch: _Switch, settings: _Settings, low: float, high: float) -> tuple[float, ...]:
    parameters, grid = dict(settings), low + (high - low) * _GRID
    y = switch.value(grid, parameters)
    zeros = _crossings(switch.value, parameters, grid, y)
    before, at, after = y[:-2], y[1:-1], y[2:]
    with np.errstate(all="ignore"):
        dips = (before / at >= 1) & (after / at >= 1) & ((before + after) / at > 4)
    if dips.any():
        turns = _crossings(switch.slope, parameters, grid, switch.slope(grid, parameters))
        zeros = np.append(turns[np.abs(switch.value(turns, parameters)) < 1e-12], zeros)
    return tuple(zeros.tolist())


def _crossings(g: Expression, parameters: dict[str, float], grid: Array, y: Array) -> Array:
    """Where g, which is `y` on the grid, changes its sign: as a round number if that is no worse."""
    signs = np.sign(y)
    changes = np.flatnonzero((signs[:-1] != signs[1:]) & ~np.isnan(signs[:-1] + signs[1:]))[:_MOST]
    left, right, rows = grid[changes], grid[changes + 1], np.arange(len(changes))
    if not len(changes):
        return right
    steps = _GRID[:: 1 if len(changes) <= 4 else 32]  # many brackets narrow in more, smaller rounds
    for _round in range(math.ceil(math.log(2**47, len(steps) - 1))):
        x = left[:, None] + (right - left)[:, None] * steps
        signs = np.sign(g(x, parameters))
        first = np.maximum((signs != signs[:, :1]).argmax(axis=1), 1)
        left, right = x[rows, first - 1], x[rows, first]
    rounded = right.round(12) + 0.0
    return np.where(np.abs(g(right, parameters)) < np.abs(g(rounded, parameters)), right, rounded)
