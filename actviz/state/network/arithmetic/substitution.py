"""An activation's rule with the numbers put in, such as 0.25 × (−2.18)."""

import ast
from functools import lru_cache

import numpy as np

from actviz.core import trees
from actviz.core.activation import Activation
from actviz.core.expression import EXPANSIONS, Expression
from actviz.state import numbers
from actviz.state.figure import bracket
from actviz.state.notation import Run, math
from actviz.state.terms import PARAMETER, SYMBOL_TERMS

_SIGNS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Add: (" + ", 1),
    ast.Sub: (" − ", 1),
    ast.Mult: (" × ", 2),
    ast.Div: (" / ", 2),
}
_MAX_NODES = 15  # a longer rule is left to the formula in the function panel
_NAMES = {"log": "ln", "Phi": "Φ", "sqrt": "√"}
_compiled = lru_cache(maxsize=64)(Expression)


def substitute(f: Activation, x: str) -> list[Run]:
    """The branch of f that applies, with `x` and the parameters written in. Empty if it is too long."""
    figures = {"x": Run(x), "pi": math("π"), "e": math("e")}
    figures |= {
        name: Run(numbers.short(value, 4), "accent", bold=True, term=PARAMETER)
        for name, value in f.parameters.items()
    }
    tree, at = f.definition.value.tree, np.array(numbers.read_shown(x))
    while isinstance(tree, ast.IfExp):
        tree = tree.body if _compiled(tree.test)(at, f.parameters) else tree.orelse
    return _write(tree, figures, 0) if _is_short(tree) else []


@lru_cache(maxsize=64)
def _is_short(tree: ast.expr) -> bool:
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    return 1 < len(nodes) <= _MAX_NODES and not any(isinstance(n, ast.IfExp | ast.Compare) for n in nodes)


def _write(node: ast.expr, figures: dict[str, Run], required: int) -> list[Run]:
    """In brackets if its precedence is below `required`."""
    match node:
        case ast.Name(id=name):
            run = figures[name]
            return [Run("("), run, Run(")")] if required and bracket(run.text) != run.text else [run]
        case ast.Constant(value=int() | float() as value):
            figure = numbers.trimmed(value, 6)
            return [Run(bracket(figure) if required else figure)]
        case ast.Call(ast.Name(name), [argument]) if name in EXPANSIONS:
            return _write(trees.substitute(EXPANSIONS[name], {"x": argument}), figures, required)
        case ast.Call(ast.Name(name), arguments):
            inside = [run for each in arguments for run in (Run(", "), *_write(each, figures, 0))][1:]
            name = _NAMES.get(name, name)
            return [Run(name + "(", term=SYMBOL_TERMS.get(name)), *inside, Run(")")]
        case ast.UnaryOp(operand=operand):
            runs, precedence = [Run(numbers.MINUS), *_write(operand, figures, 2)], 0
        case ast.BinOp(left, ast.Pow(), right):
            power = "".join(run.text + (run.sup and f"^({run.sup})") for run in _write(right, figures, 0))
            runs, precedence = [*_write(left, figures, 4), Run("", sup=power)], 3
        case ast.BinOp(left, op, right):
            sign, precedence = _SIGNS[type(op)]
            runs = [*_write(left, figures, precedence), Run(sign), *_write(right, figures, precedence + 1)]
        case _:
            raise ValueError(ast.unparse(node))
    return [Run("("), *runs, Run(")")] if precedence < required else runs
