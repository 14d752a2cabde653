"""From a typed formula to an expression tree, within limits that keep all later work short."""

import ast
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core import trees
from actviz.core.catalogue import CATALOGUE
from actviz.core.expression import CONSTANTS, FUNCTIONS, operation
from actviz.core.typed import algebra
from actviz.core.typed.tokens import GREEK, FormulaError, Token, tokens
from actviz.i18n import _

MAX_LENGTH = 400
MAX_SIZE = 120
"""Numbers, letters and operations."""
MAX_DEPTH = 24
MAX_PARAMETERS = 6

_COMPARISONS: dict[str, ast.cmpop] = {"<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE()}
_OPERATORS: dict[str, ast.operator] = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "/": ast.Div()}
_ARGUMENTS = {"max": "a, b", "min": "a, b", "pow": "x, 2", "where": "x > 0, a, b"}


class Parsed(NamedTuple):
    tree: ast.expr
    parameters: tuple[str, ...]


@lru_cache(maxsize=128)
def parse(text: str) -> Parsed:
    if len(text) > MAX_LENGTH:
        cause = _("A formula can have up to {count} characters").format(count=MAX_LENGTH)
        raise FormulaError(cause, MAX_LENGTH, len(text))
    with np.errstate(all="ignore"):
        return _Parser(text).formula()


class _Parser:
    """Recursive descent: each method reads what binds more tightly than the one before it."""

    def __init__(self, text: str) -> None:
        self._text, self._ahead = text, list(tokens(text))[::-1]
        self._end = self._depth = 0
        self._in_bars = False
        self._parameters: dict[str, str] = {}
        self._known: dict[ast.expr, tuple[int, float | None]] = {}
        """The size of each node, and its value if it is constant."""

    def formula(self) -> Parsed:
        if len(self._ahead) == 1:
            raise FormulaError(_("Type a formula in x, such as max(x, a*x)"))
        tree = self._conditional()
        if self._ahead[-1].kind != "end":
            raise self._unexpected()
        return Parsed(tree, tuple(self._parameters.values()))

    def _conditional(self) -> ast.expr:
        start, tree = self._ahead[-1].start, self._comparison()
        if word := self._take("if"):
            test = self._comparison()
            if not self._take("else"):
                raise FormulaError(
                    _("Write it like this: {example}").format(example="x if x > 0 else 0"), *word[2:]
                )
            tree = self._checked(ast.IfExp(self._test(test, word), tree, self._conditional()), start)
        return tree

    def _comparison(self) -> ast.expr:
        """Its value is 1 or 0. A chain such as 0 < x < 1 is the product of its links."""
        start, left, links = self._ahead[-1].start, self._sum(), []
        while sign := self._take(*_COMPARISONS):
            links.append(ast.Compare(left, [_COMPARISONS[sign.text]], [left := self._sum()]))
        tree = algebra.ONE if links else left
        for link in reversed(links):
            tree = self._checked(ast.IfExp(link, tree, algebra.ZERO), start)
        return tree

    def _sum(self) -> ast.expr:
        start, tree = self._ahead[-1].start, self._product()
        while sign := self._take("+", "-"):
            tree = self._checked(ast.BinOp(tree, _OPERATORS[sign.text], self._product()), start)
        return tree

    def _product(self) -> ast.expr:
        start, tree = self._ahead[-1].start, self._signed()
        while (sign := self._take("*", "/")) or self._factor_follows():
            op, factor = _OPERATORS[sign.text if sign else "*"], self._signed()
            if sign and sign.text == "/" and self._facts(factor, start)[1] == 0:
                raise FormulaError(_("Cannot divide by 0"), sign.start, self._end)
            tree = self._checked(ast.BinOp(tree, op, factor), start)
        return tree

    def _factor_follows(self) -> bool:
        token = self._ahead[-1]
        if token.kind == "number":
            raise FormulaError(_("Put * or ^ before this number"), token.start, token.end)
        return (
            token.kind in ("letter", "function")
            or token.text == "("
            or (token.text == "|" and not self._in_bars)
        )

    def _signed(self) -> ast.expr:
        token = self._ahead[-1]
        self._depth += 1
        if self._depth > MAX_DEPTH:
            cause = _("Brackets and powers can be nested up to {count} deep").format(count=MAX_DEPTH)
            raise FormulaError(cause, token.start, token.end)
        if self._take("+", "-"):
            tree = self._signed()
            tree = self._checked(ast.UnaryOp(ast.USub(), tree), token.start) if token.text == "-" else tree
        else:
            tree = self._atom()
            if self._take("^"):
                tree = self._checked(_power(tree, self._signed()), token.start)
        self._depth -= 1
        return tree

    def _atom(self) -> ast.expr:
        token = self._ahead[-1]
        if token.kind == "end" or (token.kind == "sign" and token.text not in ("(", "|", "if")):
            raise self._unexpected()
        self._end = self._ahead.pop().end
        if token.kind == "number":
            return self._checked(algebra.number(float(token.text)), token.start)
        if token.kind == "letter":
            return self._letter(token)
        if token.kind == "function" or token.text == "if":
            return self._checked(self._call(token), token.start)
        [inside] = self._enclosed(token)
        return self._checked(trees.call("abs", inside), token.start) if token.text == "|" else inside

    def _letter(self, token: Token) -> ast.expr:
        if token.text == "x" or token.text in CONSTANTS:
            return ast.Name(token.text)
        name = self._parameters.setdefault(GREEK.get(token.text, token.text), token.text)
        if len(self._parameters) > MAX_PARAMETERS:
            cause = _("A formula can have up to {count} parameters").format(count=MAX_PARAMETERS)
            raise FormulaError(cause, token.start, token.end)
        return ast.Name(name)

    def _enclosed(self, opening: Token, several: bool = False) -> list[ast.expr]:
        outside, self._in_bars = self._in_bars, opening.text == "|"
        inside = [self._conditional()]
        while several and self._take(","):
            inside.append(self._conditional())
        if not self._take("|" if self._in_bars else ")"):
            if self._ahead[-1].kind == "end":
                raise FormulaError(_("This bracket is not closed"), opening.start, opening.end)
            raise self._unexpected()
        self._in_bars = outside
        return inside

    def _call(self, function: Token) -> ast.expr:
        """Only tanh x, ln|x| and √2 may go without brackets: sin 2x could mean two things."""
        name, arguments = "where" if function.text == "if" else function.text, []
        if opening := self._take("("):
            arguments = self._enclosed(opening, several=True)
        elif self._ahead[-1].text in ("x", "|") or self._text[function.start] == "√":
            arguments = [self._signed()]
        match name, arguments:
            case "max" | "min", [tree, _, *_]:
                for argument in arguments[1:]:
                    tree = self._checked(trees.call(name, tree, argument), function.start)
                return tree
            case "pow", [base, exponent]:
                return _power(base, exponent)
            case "where", [test, body, orelse]:
                return ast.IfExp(self._test(test, function), body, orelse)
            case _, [argument] if name not in _ARGUMENTS:
                return _applied(name, argument)
        example = f"{self._text[function.start : function.end]}({_ARGUMENTS.get(name, 'x')})"
        raise FormulaError(
            _("Write it like this: {example}").format(example=example), function.start, self._end
        )

    def _test(self, tree: ast.expr, word: Token) -> ast.expr:
        if not (isinstance(tree, ast.IfExp) and tree.orelse is algebra.ZERO):
            raise FormulaError(_("A condition is a comparison, such as x > 0"), word.start, self._end)
        return tree.test if tree.body is algebra.ONE else ast.Compare(tree, [ast.Gt()], [algebra.ZERO])

    def _take(self, *signs: str) -> Token | None:
        if self._ahead[-1].text not in signs:
            return None
        self._end = self._ahead[-1].end
        return self._ahead.pop()

    def _unexpected(self) -> FormulaError:
        kind, _text, start, end = self._ahead[-1]
        if kind == "end":
            return FormulaError(_("Something is missing after this"), self._end - 1, self._end)
        return FormulaError(_("“{text}” cannot stand here").format(text=self._text[start:end]), start, end)

    def _checked(self, node: ast.expr, start: int) -> ast.expr:
        self._facts(node, start)
        return node

    def _facts(self, node: ast.expr, start: int) -> tuple[int, float | None]:
        """Constants are worked out in floating point, so 9^9^9 overflows at once."""
        if node in self._known:
            return self._known[node]
        if isinstance(node, ast.Name):
            return 1, CONSTANTS.get(node.id)
        size, value = 1, algebra.value_of(node)
        if operands := [self._facts(operand, start) for operand in trees.operands(node)]:
            sizes, values = zip(*operands, strict=True)
            size += sum(sizes)
            if None not in values:
                function, used = operation(node)
                value = float(function(*values[: len(used)]))
        if size > MAX_SIZE:
            cause = _("A formula can have up to {count} numbers, letters and operations")
            raise FormulaError(cause.format(count=MAX_SIZE), start, self._end)
        if value is not None and not math.isfinite(value):
            raise FormulaError(_("This number is too large, or does not exist"), start, self._end)
        self._known[node] = size, value
        return size, value


def _power(base: ast.expr, exponent: ast.expr) -> ast.expr:
    natural = isinstance(base, ast.Name) and base.id == "e"
    return trees.call("exp", exponent) if natural else ast.BinOp(base, ast.Pow(), exponent)


def _applied(name: str, argument: ast.expr) -> ast.expr:
    """A built-in activation stands for its own rule, with its default parameters."""
    if name in FUNCTIONS:
        return trees.call(name, argument)
    if name not in CATALOGUE:
        return trees.filled(f"log(x) / log({int(name.removeprefix('log'))})", {"x": argument})
    defaults = {each.name: algebra.number(each.default) for each in CATALOGUE[name].parameters}
    rule = CATALOGUE[name].value.tree
    return trees.filled(algebra.tidily_filled(rule, defaults) if defaults else rule, {"x": argument})
