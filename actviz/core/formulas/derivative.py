"""f′ by the textbook's rules. The work and the result grow at most with the square of the formula's size."""

import ast
from functools import lru_cache

from actviz.core import trees
from actviz.core.formulas.algebra import ONE, ZERO, choice, instantiate, negate, number, power, product, total

# These forms keep their precision in the tails, which 1 − tanh² and σ(1 − σ) do not.
_SLOPES = {
    "abs": "sign(x)",
    "asinh": "1 / sqrt(1 + x**2)",
    "atan": "1 / (1 + x**2)",
    "cos": "-sin(x)",
    "cosh": "sinh(x)",
    "erf": "2 * exp(-x**2) / sqrt(pi)",
    "exp": "exp(x)",
    "expm1": "exp(x)",
    "floor": "0",
    "log": "1 / x",
    "log1p": "1 / (1 + x)",
    "Phi": "exp(-x**2 / 2) / sqrt(2 * pi)",
    "sigmoid": "sigmoid(x) * sigmoid(-x)",
    "sign": "0",
    "sin": "cos(x)",
    "sinh": "cosh(x)",
    "softplus": "sigmoid(x)",
    "sqrt": "1 / (2 * sqrt(x))",
    "tan": "1 / cos(x)**2",
    "tanh": "1 / cosh(x)**2",
}


@lru_cache(maxsize=512)
def derivative(node: ast.expr) -> ast.expr:
    if not trees.varies(node):
        return ZERO
    match node:
        case ast.UnaryOp(operand=a):
            return negate(derivative(a))
        case ast.BinOp(a, ast.Add() | ast.Sub() as op, b):
            return total(ast.BinOp(derivative(a), op, derivative(b)))
        case ast.BinOp(a, ast.Mult(), b):
            return total(product(derivative(a), b), product(a, derivative(b)))
        case ast.BinOp(a, ast.Div(), b):
            over = ast.BinOp(ONE, ast.Div(), b)
            return total(product(derivative(a), over), product(number(-1), a, derivative(b), over, over))
        case ast.BinOp(a, ast.Pow(), b):
            by_base = product(b, power(a, total(b, number(-1))), derivative(a))
            return total(by_base, product(node, trees.call("log", a), derivative(b)))
        case ast.IfExp(test, a, b):
            return choice(test, derivative(a), derivative(b))
        case ast.Call(ast.Name("max" | "min" as name), [a, b]):
            a, b = trees.tie_winner_last(a, b)
            test = ast.Compare(a, [ast.Gt() if name == "max" else ast.Lt()], [b])
            return choice(test, derivative(a), derivative(b))
        case ast.Call(ast.Name(name), [a]):
            return product(derivative(a), instantiate(_SLOPES[name], {"x": a}))
    return ONE
