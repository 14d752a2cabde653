"""Beside a 0/0, as in (x² − 4)/(x − 2), floats lose their digits. There mpmath does the arithmetic."""

import ast
import heapq
import importlib
import math
import operator
from collections.abc import Callable
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np

from actviz.core import trees
from actviz.core.arrays import Array
from actviz.core.expression import CONSTANTS, EXPANSIONS, Evaluate, Expression, Values, operation

MAX_TYPED_NODES, MAX_NODES = 60, 400
"""A larger formula, or a larger derivative, is left to floats."""
MAX_OPERATIONS = 1000
"""With mpmath, in one call. Further points are interpolated."""
_SMALL_DIVISOR = 0.05
_ROUNDING = 2.0**-52
_ACCURACY = 1e-9


class Precise(Expression):
    """An expression that keeps its digits where a divisor is nearly 0."""

    @cached_property
    def evaluate(self) -> Evaluate:
        plain, divisor = self._in_floats(), smallest(_divisors(self._as_typed()))
        if not divisor or trees.size(self._as_typed()) > MAX_TYPED_NODES or trees.size(self.tree) > MAX_NODES:
            return plain

        def evaluate(values: Values) -> Any:
            y, small = plain(values), divisor.evaluate(values) < _SMALL_DIVISOR
            if small.any():
                y = np.array(y + np.zeros(small.shape))
                y[small] = _recompute(self.tree, {**values, "x": values["x"][small]}, y[small])
            return y

        return evaluate

    def _in_floats(self) -> Evaluate:
        return Expression(self.tree).evaluate

    def _as_typed(self) -> ast.expr:
        """The tree that is searched for divisors."""
        return self.tree


def smallest(parts: list[ast.expr]) -> Expression | None:
    """The minimum of their absolute values."""
    sizes = [trees.call("abs", part) for part in parts]
    return Expression(reduce(lambda a, b: trees.call("min", a, b), sizes)) if sizes else None


def _divisors(tree: ast.expr) -> list[ast.expr]:
    found = []
    for node in trees.nodes(tree):
        match node:
            case ast.BinOp(_, ast.Div(), divisor) | ast.BinOp(divisor, ast.Pow(), ast.UnaryOp()):
                found.append(divisor)
    return list(filter(trees.varies, found))


def _recompute(tree: ast.expr, values: Values, y: Array) -> Array:
    """`y`, recomputed where rounding may have spoiled it. The tolerance grows with y², to skip poles."""
    _value, error = _fold(tree, values, lambda number: (number, 0.0), _with_error)
    spoiled = np.isfinite(y) & np.isfinite(error) & (error > _ACCURACY * np.maximum(1, abs(y) - error) ** 2)
    if not spoiled.any():
        return y
    x, rough, error = values["x"][spoiled], y[spoiled], error[spoiled]
    known = _sample(tree, values, np.unique(x).tolist())
    points = sorted(known)
    exact = np.interp(x, points, [known[point] for point in points])
    trusted = np.isfinite(exact) & (np.isin(x, points) | (abs(exact - rough) <= error))
    y[spoiled] = np.where(trusted, exact, rough)
    return y


def _sample(tree: ast.expr, values: Values, xs: list[float]) -> dict[float, float]:
    """Exact values at as many of `xs` as the limit allows, first where the curve changes most."""
    known = {x: _evaluate_exactly(tree, {**values, "x": x}) for x in {xs[0], xs[-1]}}
    gaps, max_points = [(0.0, 0, len(xs) - 1)], MAX_OPERATIONS // trees.size(tree)
    while gaps and len(known) < max_points:
        _change, low, high = heapq.heappop(gaps)
        if low < (middle := (low + high) // 2):
            y = known[xs[middle]] = _evaluate_exactly(tree, {**values, "x": xs[middle]})
            heapq.heappush(gaps, (-abs(y - known[xs[low]]), low, middle))
            heapq.heappush(gaps, (-abs(y - known[xs[high]]), middle, high))
    return known


def _fold(
    tree: ast.expr, values: Values, leaf: Callable[[Any], Any], step: Callable[[ast.expr, list[Any]], Any]
) -> Any:
    """Evaluate a tree with `leaf` for its numbers and `step` for its operations."""
    match tree:
        case ast.Constant(number):
            return leaf(number)
        case ast.Name(name):
            return leaf(CONSTANTS[name] if name in CONSTANTS else values[name])
    return step(tree, [_fold(operand, values, leaf, step) for operand in trees.operands(tree)])


def _with_error(node: ast.expr, operands: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    """The result, and a bound on its error: its own rounding, and how far each operand's error moves it."""
    function, used = operation(node)
    numbers = [np.asarray(number, dtype=float) for number, _error in operands[: len(used)]]
    result = np.asarray(function(*numbers), dtype=float)
    error = _ROUNDING * abs(result) * (not isinstance(node, ast.Compare))
    for k, (_number, inherited) in enumerate(operands[: len(used)]):
        error = error + abs(function(*numbers[:k], numbers[k] + inherited, *numbers[k + 1 :]) - result)
    return result, error


def _evaluate_exactly(tree: ast.expr, values: Values) -> float:
    mp = _mpmath()

    def step(node: ast.expr, operands: list[Any]) -> Any:
        match node:
            case ast.IfExp():
                return operands[1] if operands[0] else operands[2]
            case ast.Call(ast.Name(name)) if name in EXPANSIONS:
                return _fold(trees.substitute(EXPANSIONS[name], {}), {"x": operands[0]}, mp.mpf, step)
            case ast.Call(ast.Name(name)):
                function = {"abs": abs, "max": max, "min": min, "Phi": mp.ncdf}.get(name) or getattr(mp, name)
            case ast.BinOp(op=ast.Div() | ast.Pow() as op):
                function = operator.truediv if isinstance(op, ast.Div) else operator.pow
            case _:
                function = operation(node)[0]
        try:
            result = mp.mpf(function(*operands))
        except (ArithmeticError, TypeError, ValueError):  # it has no real value
            return mp.nan
        return result * mp.inf if math.isinf(result) else result  # huge numbers would take mpmath for ever

    return float(_fold(tree, values, mp.mpf, step))


@cache
def _mpmath() -> Any:
    """A context with enough digits for one float's distance from a zero of order 4."""
    context = importlib.import_module("mpmath").mp.clone()
    context.dps = 100
    return context
