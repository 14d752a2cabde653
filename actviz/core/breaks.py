"""A function's kinks, jumps, poles and edges of undefined ranges, found from its expression."""

import math
from functools import lru_cache, partial
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from actviz.core import limits, trees
from actviz.core.activation import Activation, Definition
from actviz.core.arrays import Array
from actviz.core.expression import Expression
from actviz.core.formulas.derivative import derivative

_GRID = np.linspace(0, 1, 513)
_MAX_BREAKS = 64  # in one range: more cannot be told apart on a plot
_MAX_NODES = 500  # in all the switches of one formula, the simplest first

_Parameters = tuple[tuple[str, float], ...]


class Break(NamedTuple):
    """A point where f′ does not exist, with the limits from the left and from the right.

    A limit is infinite at a pole, and NaN on a side where f is undefined.
    """

    x: float
    value: float
    limits: tuple[float, float]
    slopes: tuple[float, float]
    jumps: bool


def points_beside(x: float) -> tuple[float, float]:
    """Points just left and just right of x, up to which a curve is drawn."""
    gap = limits.GAP * max(1, abs(x))
    return x - gap, x + gap


@lru_cache(maxsize=64)
def find_breaks(f: Activation, low: float, high: float) -> tuple[Break, ...]:
    """The breaks of f from `low` to `high`, in order."""
    candidates: dict[float, float] = {}
    for switch in _switches(f.definition):
        if len(candidates) < _MAX_BREAKS:
            settings = tuple(item for item in f.parameters.items() if item[0] in switch.names)
            candidates |= {round(x, 9): x for x in _zeros(switch, settings, low, high)}
    points = _examine(f, sorted(candidates.values())[:_MAX_BREAKS]) if candidates else []
    return tuple(p for p in points if not _is_smooth(p) and not all(map(math.isnan, (p.value, *p.limits))))


def has_slope(f: Activation, x: float) -> bool:
    """Whether f′(x) exists."""
    return not _switches(f.definition) or _is_smooth(_examine(f, [x])[0])


@lru_cache(maxsize=16)
def break_at_zero(f: Activation) -> Literal["jump", "corner", ""]:
    """Empty if f is smooth there."""
    point = next((each for each in find_breaks(f, -1, 1) if abs(each.x) < 1e-9), None)
    return "" if point is None else "jump" if point.jumps else "corner"


def _examine(f: Activation, xs: list[float]) -> list[Break]:
    x = np.array(xs)
    value, (left, right), slopes = f.value(x), limits.one_sided(f.value, x), limits.one_sided(f.slope, x)
    jumps = ~(limits.agree(left, right) & limits.agree(left, value))
    sides = (zip(*pair, strict=True) for pair in ((left.tolist(), right.tolist()), slopes.tolist()))
    return [Break(*point) for point in zip(xs, value.tolist(), *sides, jumps.tolist(), strict=True)]


def _is_smooth(point: Break) -> bool:
    return not point.jumps and bool(limits.agree(*point.slopes))


class _Switch(NamedTuple):
    """An expression at whose zeros f may change its rule."""

    value: Expression
    slope: Expression
    """To find where it touches 0 without crossing, as in 1/(1 + cos x)."""
    names: frozenset[str]


@lru_cache(maxsize=64)
def _switches(definition: Definition) -> tuple[_Switch, ...]:
    varying = limits.switches(definition.value.tree)
    return tuple(
        _Switch(Expression(tree), Expression(partial(derivative, tree)), trees.names(tree))
        for tree, nodes in zip(varying, accumulate(map(trees.size, varying)), strict=True)
        if nodes <= _MAX_NODES
    )


@lru_cache(maxsize=256)
def _zeros(switch: _Switch, settings: _Parameters, low: float, high: float) -> tuple[float, ...]:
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
    """Where g, which is `y` on the grid, changes its sign. A round number is preferred if it is as good."""
    signs = np.sign(y)
    changes = np.flatnonzero((signs[:-1] != signs[1:]) & ~np.isnan(signs[:-1] + signs[1:]))[:_MAX_BREAKS]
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
