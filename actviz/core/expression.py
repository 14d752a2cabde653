"""The small arithmetic language in which every activation is written.

An expression has Python's syntax but is never run as code: its tree is checked and turned into numpy
calls. The same tree gives the kinks, the worked arithmetic, the workbook cells and the exported scripts.
"""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from actviz.core.arrays import Array

Values = Mapping[str, Any]
_Evaluate = Callable[[Values], Any]

_erfc = np.frompyfunc(math.erfc, 1, 1)

CONSTANTS = {"pi": math.pi}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "cos": np.cos,
    "cosh": np.cosh,
    "exp": np.exp,
    "expm1": np.expm1,
    "log": np.log,
    "max": np.maximum,
    "min": np.minimum,
    "Phi": lambda x: 0.5 * np.asarray(_erfc(x * -math.sqrt(0.5)), dtype=np.float64),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "sin": np.sin,
    "softplus": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))),
    "sqrt": np.sqrt,
    "tanh": np.tanh,
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Expression:
    """Numbers, names, + - * / **, FUNCTIONS, and `a if x > 0 else b`."""

    def __init__(self, source: str | ast.expr) -> None:
        self.tree = ast.parse(source, mode="eval").body if isinstance(source, str) else source
        self.evaluate = _compile(self.tree)
        """Like calling the expression, for a caller that has silenced numpy and needs no broadcasting."""

    def __call__(self, x: Array, parameters: Values) -> Array:
        """The value at each x: NaN or infinite, without a warning, where there is none."""
        with np.errstate(all="ignore"):
            return self.evaluate({**parameters, "x": x}) + np.zeros_like(x)  # type: ignore[no-any-return]


def _compile(node: ast.expr) -> _Evaluate:
    match node:
        case ast.Constant(value=int() | float() as number):
            constant = float(number)
            return lambda values: constant
        case ast.Name(id=name) if name in CONSTANTS:
            return lambda values: CONSTANTS[name]
        case ast.Name(id=name):
            return operator.itemgetter(name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _apply(operator.neg, operand)
        case ast.BinOp(left=base, op=ast.Pow(), right=ast.Constant(value=2)):
            return _apply(np.square, base)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            return _apply(_OPERATORS[type(op)], left, right)
        case ast.IfExp(test, body, orelse):
            return _apply(np.where, test, body, orelse)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return _apply(FUNCTIONS[name], *arguments)
    raise ValueError(f"not arithmetic: {ast.unparse(node)}")


def _apply(function: Callable[..., Any], *operands: ast.expr) -> _Evaluate:
    match [_compile(operand) for operand in operands]:
        case [only]:
            return lambda values: function(only(values))
        case [first, second]:
            return lambda values: function(first(values), second(values))
        case several:
            return lambda values: function(*[operand(values) for operand in several])
