"""The small arithmetic language in which every activation is written.

An expression has Python's syntax but is never run as code: its tree is checked and turned into numpy
calls. The same tree gives the kinks, the worked arithmetic, the workbook cells and the exported scripts.
"""

import ast
import importlib
import math
import operator
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from actviz.core import trees
from actviz.core.arrays import Array

Values = Mapping[str, Any]
Operators = Mapping[type[ast.AST], Callable[..., Any]]
Evaluate = Callable[[Values], Any]


@cache
def import_special() -> Any:
    """scipy.special, which takes over a tenth of a second to import."""
    return importlib.import_module("scipy.special")


CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "asinh": np.asinh,
    "atan": np.atan,
    "cos": np.cos,
    "cosh": np.cosh,
    "erf": lambda x: import_special().erf(x),
    "exp": np.exp,
    "expm1": np.expm1,
    "floor": np.floor,
    "log": np.log,
    "log1p": np.log1p,
    "max": np.maximum,
    "min": np.minimum,
    "Phi": lambda x: import_special().ndtr(x),
    "sigmoid": lambda x: np.reciprocal(1 + np.exp(-x)),
    "sign": np.sign,
    "sin": np.sin,
    "sinh": np.sinh,
    "softplus": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))),
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
EXPANSIONS = {
    "expm1": "exp(x) - 1",
    "log1p": "log(1 + x)",
    "sigmoid": "1 / (1 + exp(-x))",
    "softplus": "log(1 + exp(x))",
}
"""The textbook forms of the functions that exist only to keep precision."""
OPERATORS: Operators = {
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
    """Numbers, names, + - * / **, FUNCTIONS, and `a if x > 0 else b`. Nothing is built until it is used."""

    def __init__(self, source: str | ast.expr | Callable[[], ast.expr]) -> None:
        self._source = source

    @cached_property
    def tree(self) -> ast.expr:
        if isinstance(self._source, str):
            return ast.parse(self._source, mode="eval").body
        return self._source() if callable(self._source) else self._source

    @cached_property
    def evaluate(self) -> Evaluate:
        """Like calling the expression, for a caller that has silenced numpy and needs no broadcasting."""
        return compile_tree(self.tree)

    def __call__(self, x: Array, parameters: Values) -> Array:
        """The value at each x: NaN or infinite, without a warning, where there is none."""
        with np.errstate(all="ignore"):
            return self.evaluate({**parameters, "x": x}) + np.zeros(x.shape)  # type: ignore[no-any-return]


def compile_tree(tree: ast.expr, operators: Operators = OPERATORS) -> Evaluate:
    """A part that occurs again, as most do in a derivative, is built once and computed once."""
    repeated, built = trees.repeated_subtrees(tree), dict[str, Evaluate]()

    def build(node: ast.expr) -> Evaluate:
        if (key := trees.fingerprint(node)) not in built:
            step = _compile_node(node, operators, build)
            built[key] = partial(_memoise, key, step) if key in repeated else step
        return built[key]

    whole = build(tree)
    return (lambda values: whole(dict(values))) if repeated else whole


def _memoise(key: str, step: Evaluate, values: Any) -> Any:
    if key not in values:
        values[key] = step(values)
    return values[key]


def _compile_node(node: ast.expr, operators: Operators, build: Callable[[ast.expr], Evaluate]) -> Evaluate:
    match node:
        case ast.Constant(value=int() | float() as number):
            constant = np.array(float(number))  # numpy would convert a float at every call
            return lambda values: constant
        case ast.Name(id=name) if name in CONSTANTS:
            return lambda values: CONSTANTS[name]
        case ast.Name(id=name):
            return operator.itemgetter(name)
        case ast.IfExp(test, ast.Constant(1), ast.Constant(0)):  # ReLU's slope, in a third of `where`'s time
            holds = build(test)
            return lambda values: np.asarray(holds(values), np.float64)
    function, operands = operation(node, operators)
    match list(map(build, operands)):
        case [only]:
            return lambda values: function(only(values))
        case [first, second]:
            return lambda values: function(first(values), second(values))
        case several:
            return lambda values: function(*[operand(values) for operand in several])


def operation(node: ast.expr, operators: Operators = OPERATORS) -> tuple[Callable[..., Any], list[ast.expr]]:
    """The function that an operator or call node computes, and its operands."""
    match node:
        case ast.BinOp(left=base, op=ast.Pow(), right=ast.Constant(value=2)):
            return np.square, [base]
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in operators:
            return operators[type(op)], [left, right]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name], arguments
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return operator.neg, [operand]
        case ast.IfExp(test, body, orelse):
            return np.where, [test, body, orelse]
    raise ValueError(f"not arithmetic: {ast.unparse(node)}")
