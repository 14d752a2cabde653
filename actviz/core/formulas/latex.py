"""A typed formula and its derivative as LaTeX."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from actviz.core import trees
from actviz.core.expression import EXPANSIONS
from actviz.core.formulas.algebra import value_of
from actviz.core.formulas.derivative import derivative
from actviz.core.formulas.parser import parse
from actviz.core.formulas.tokens import GREEK

_SUM, _PRODUCT, _POWER, _ATOM = 1, 2, 3, 4
_RELATIONS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Lt: ("<", r"\ge"),
    ast.LtE: (r"\le", ">"),
    ast.Gt: (">", r"\le"),
    ast.GtE: (r"\ge", "<"),
}
_NAMES = {"log": r"\ln", "Phi": r"\Phi", "sigmoid": r"\sigma", "sign": r"\mathrm{sgn}", "atan": r"\arctan"}
_NAMES |= {name: "\\" + name for name in ("cos", "cosh", "exp", "max", "min", "sin", "sinh", "tan", "tanh")}
_SPACED = (*_NAMES.values(), r"\mathrm", "|")
_COMMANDS = {letter: name for name, letter in GREEK.items()}
_MAX_SYMBOLS = 90
_MAX_WORK = 300  # ziamath lays each group out twice, so its time doubles with each level of braces
_TOO_LONG = r"\cdots"


@lru_cache(maxsize=64)
def to_latex(text: str) -> tuple[str, str]:
    """f as it was typed, and f′. What is too long to read is left as dots."""
    tree = trees.rewrite(parse(text).tree, _expand)
    return _whole(tree), _whole(derivative(tree))


def _expand(node: ast.expr) -> ast.expr:
    match node:
        case ast.Call(ast.Name("expm1" | "log1p" as name), [argument]):
            return trees.substitute(EXPANSIONS[name], {"x": argument})
    return node


def _whole(tree: ast.expr) -> str:
    if trees.size(tree) > _MAX_SYMBOLS:
        return _TOO_LONG
    rows = list(_cases(tree, ()))
    if 1 < len(rows) == len(dict(rows)) <= 3:
        body = r" \\ ".join(f"{value} & ({where})" for value, where in rows)
        text = rf"\begin{{cases}}{body}\end{{cases}}"
    else:
        text = _write(tree, 0, flat=False)
    parts, depth, work = re.findall(r"\\[a-z]+|[0-9.]+|\S", text), 0, 0
    for part in parts:
        depth += (part in ("{", r"\left", r"\begin")) - (part in ("}", r"\right", r"\end"))
        work += 2**depth * (part not in "{}")
    return text if work <= _MAX_WORK and len(parts) <= _MAX_SYMBOLS else _TOO_LONG


def _cases(node: ast.expr, conditions: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.IfExp):
        for holds, branch in ((True, node.body), (False, node.orelse)):
            yield from _cases(branch, (*conditions, _condition(node.test, holds)))
    else:
        yield _write(node, 0, flat=True), r",\; ".join(conditions)


def _condition(test: ast.expr, holds: bool) -> str:
    assert isinstance(test, ast.Compare)
    left, right = (_write(side, 0, flat=True) for side in trees.operands(test))
    return f"{left} {_RELATIONS[type(test.ops[0])][not holds]} {right}"


def _write(node: ast.expr, required: int, flat: bool) -> str:
    """In brackets if its precedence is below `required`. `flat` writes a/b, as nested fractions get tiny."""
    text, precedence = _parts(node, flat)
    return _bracket(text) if precedence < required else text


def _bracket(text: str) -> str:
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"


def _parts(node: ast.expr, flat: bool) -> tuple[str, int]:
    match node:
        case ast.Constant(int() | float() as value):
            digits, _e, exponent = f"{value:.8g}".replace("inf", r"\mathrm{Inf}").partition("e")
            return (rf"{digits} \times 10^{{{int(exponent)}}}", _PRODUCT) if exponent else (digits, _ATOM)
        case ast.Name(name) if name.isalpha() and len(name) > 1 and name not in (*GREEK, "pi"):
            return rf"\mathrm{{{name}}}", _ATOM
        case ast.Name(name):
            name = _COMMANDS.get(name, name)
            return f"\\{name} " if name in (*GREEK, "pi") else re.sub("_?([0-9]+)", r"_{\1}", name), _ATOM
        case ast.UnaryOp(operand=operand):
            return "-" + _write(operand, _PRODUCT, flat), _SUM
        case ast.BinOp(left, ast.Add(), ast.IfExp(test, ast.UnaryOp(operand=body), ast.Constant(0) as zero)):
            return _parts(ast.BinOp(left, ast.Sub(), ast.IfExp(test, body, zero)), flat)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            sign = "+" if isinstance(op, ast.Add) else "-"
            return f"{_write(left, _SUM, flat)} {sign} {_write(right, _PRODUCT, flat)}", _SUM
        case ast.BinOp(ast.UnaryOp(operand=left), ast.Mult() | ast.Div() as op, right):
            return _parts(ast.UnaryOp(ast.USub(), ast.BinOp(left, op, right)), flat)
        case ast.BinOp(left, ast.Mult(), right):
            divides = isinstance(left, ast.BinOp) and isinstance(left.op, ast.Div)
            first = _write(left, _POWER if flat and divides else _PRODUCT, flat)
            return _times(first, _write(right, _PRODUCT, flat)), _PRODUCT
        case ast.BinOp(left, ast.Div(), right) if flat:
            return f"{_write(left, _PRODUCT, True)}/{_write(right, _POWER, True)}", _PRODUCT
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{_write(left, 0, True)}}}{{{_write(right, 0, True)}}}", _POWER
        case ast.BinOp(ast.Call(ast.Name("cos" | "cosh" | "sin" | "tanh" as name), [a]), _, ast.Constant(2)):
            return rf"\{name}^2" + _bracket(_write(a, 0, flat)), _POWER
        case ast.BinOp(left, _, right):
            return f"{_write(left, _ATOM, flat)}^{{{_write(right, 0, True)}}}", _POWER
        case ast.Call(ast.Name(name), arguments):
            return _call(name, arguments)
        case ast.IfExp(test, body, orelse):
            terms = [  # with Iverson's bracket: [x > 0] is 1 or 0
                bracket if value_of(a) == 1 else _times(bracket, _write(a, _PRODUCT, flat))
                for holds, a in ((True, body), (False, orelse))
                if value_of(a) != 0 and (bracket := f"[{_condition(test, holds)}]")
            ]
            return " + ".join(terms) or "0", _SUM if len(terms) > 1 else _PRODUCT
    raise ValueError(ast.unparse(node))


def _times(first: str, second: str) -> str:
    """A dot goes before a number, and between a parameter σ or φ and a bracket, where it would be a call."""
    called = first.endswith((r"\sigma ", r"\phi ")) and second.startswith(("(", "[", r"\left"))
    if second[0].isdigit() or called:
        return rf"{first} \cdot {second}"
    return first + (r"\," if second.startswith(_SPACED) or first.endswith("]") else " ") + second


def _call(name: str, arguments: list[ast.expr]) -> tuple[str, int]:
    inside = ", ".join(_write(argument, 0, True) for argument in arguments)
    if name == "exp" and trees.size(arguments[0]) < 9 and inside.count("^") < 2:
        return f"e^{{{inside}}}", _POWER
    if name == "sqrt":
        return rf"\sqrt{{{inside}}}", _POWER
    bars = (r"\left|", r"\right|") if "|" in inside else ("| ", " |")  # so that it is clear which bars pair
    around = {"abs": bars, "floor": (r"\lfloor ", r"\rfloor ")}
    opening, closing = around.get(name, (_NAMES.get(name, rf"\mathrm{{{name}}}") + "(", ")"))
    return opening + inside + closing, _ATOM
