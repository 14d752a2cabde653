"""An expression as a spreadsheet formula, with only the functions that Excel 2007 and LibreOffice share."""

import ast
from collections.abc import Mapping

from actviz.core import trees
from actviz.core.expression import SPELLED
from actviz.i18n import _

_LONGEST = 8000  # Excel takes 8,192 characters
_SUM, _PRODUCT, _ATOM = 1, 2, 3
_SIGNS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Add: ("+", _SUM),
    ast.Sub: ("-", _SUM),
    ast.Mult: ("*", _PRODUCT),
    ast.Div: ("/", _PRODUCT),
    ast.Lt: ("<", 0),
    ast.LtE: ("<=", 0),
    ast.Gt: (">", 0),
    ast.GtE: (">=", 0),
}
_CONSTANTS = {"pi": "PI()", "e": "EXP(1)"}
_RENAMED = {"log": "LN", "Phi": "NORMSDIST", "floor": "INT"}
# A spreadsheet has no infinity, so these keep EXP from overflowing.
_SPELLED = SPELLED | {
    "sigmoid": "1 / (1 + exp(min(-x, 700)))",
    "softplus": "max(x, 0) + log(1 + exp(-abs(x)))",
}


def cell_formula(tree: ast.expr, cells: Mapping[str, str]) -> str:
    """`cells` gives the address of x and of each parameter."""
    return _written(tree, {**_CONSTANTS, **cells}, 0)


def _written(node: ast.expr, cells: Mapping[str, str], binding: int) -> str:
    """`binding` says how tightly the surroundings hold: anything looser gets brackets."""

    def call(name: str) -> str:
        return f"{name}({','.join(_written(operand, cells, 0) for operand in trees.operands(node))})"

    strength = _ATOM
    match node:
        case ast.Constant(value):
            text = repr(value).upper()
        case ast.Name(name):
            text = cells[name]
        case ast.Call(ast.Name(name), [argument]) if name in _SPELLED:
            return _written(trees.filled(_SPELLED[name], {"x": argument}), cells, binding)
        case ast.Call(ast.Name(name)):
            text = call(_RENAMED.get(name, name.upper()))
        case ast.IfExp():
            text = call("IF")
        case ast.BinOp(op=ast.Pow()):
            text = call("POWER")  # a spreadsheet reads -x^2 as (-x)^2, and 2^3^2 as 64
        case ast.UnaryOp(operand=operand):
            text, strength = "-" + _written(operand, cells, _ATOM), _SUM
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            sign, strength = _SIGNS[type(op)]
            text = _written(left, cells, strength) + sign + _written(right, cells, strength + 1)
    if len(text) > _LONGEST:
        raise ValueError(_("This formula is too long for a spreadsheet's cell"))
    return f"({text})" if strength < binding else text
