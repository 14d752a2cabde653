"""The Softmax page's arithmetic, in symbols and then with the numbers put in."""

from collections.abc import Sequence
from itertools import chain
from math import log, tanh
from typing import NamedTuple

from actviz.state import numbers
from actviz.state.figure import Figure, result
from actviz.state.notation import ABOUT, EQUALS, MINUS, PLUS, TIMES, Run, Runs, call, join_terms, math
from actviz.state.pages.softmax.figures import SoftmaxFigures, TinyFigure
from actviz.state.pages.softmax.terms import LARGEST, MEANINGS, SHIFT, TEMPERATURE
from actviz.state.terms import SYMBOL_TERMS

MAX_VERBOSITY = 3
"""Each lower verbosity leaves out one more step, to fit a smaller space."""

C, M, T = math("c", term=SHIFT), math("m", term=LARGEST), math("T", term=TEMPERATURE)


class Step(NamedTuple):
    """Text, perhaps followed by a fraction. A line may break before a step."""

    runs: Runs
    top: Runs = ()
    bottom: Runs = ()


Equation = list[Step]


def equals(by_hand: float, figure: Figure) -> Runs:
    """As `figure.result`, also for a figure that is too small for a float."""
    return (
        (ABOUT, Run(figure.text, bold=True, term=figure.term))
        if isinstance(figure, TinyFigure)
        else result(by_hand, figure)
    )


def logit_symbol(figures: SoftmaxFigures, index: int | str) -> Run:
    return _symbol(figures, figures.notation.sum_letter, "u", index)


def output_symbol(figures: SoftmaxFigures, index: int | str) -> Run:
    return _symbol(figures, figures.notation.output_letter, "z", index)


def exponent_symbol(figures: SoftmaxFigures, index: int | str) -> Run:
    """What goes into exp."""
    return logit_symbol(figures, index) if figures.plain else _symbol(figures, "x", "x", index)


def _symbol(figures: SoftmaxFigures, letter: str, kind: str, index: int | str) -> Run:
    """An index that is a string stands for any class."""
    if isinstance(index, str):
        return math(letter, index, term=MEANINGS[kind])
    return math(letter, str(index + 1), term=figures.term(kind, index))


def exponent(figures: SoftmaxFigures, u: Run, shift: Run, largest: Run, temperature: Run) -> Runs:
    """(u + c − m) / T, without the parts that do nothing."""
    runs = (u, *(PLUS, shift) * bool(figures.state.shift), *(MINUS, largest) * figures.subtracts)
    return _over(figures, runs, temperature)


def _over(figures: SoftmaxFigures, runs: Runs, temperature: Run) -> Runs:
    if figures.state.temperature == 1:
        return runs
    return (*((Run("("), *runs, Run(")")) if len(runs) > 1 else runs), Run(" / "), temperature)


def _sign(figures: Sequence[Figure]) -> Run:
    """= if these are shown exactly, else ≈."""
    exact = (f.text == "?" or equals(f.exact, f)[0] == EQUALS for f in figures)
    return EQUALS if all(exact) else ABOUT


def equations(figures: SoftmaxFigures, verbosity: int = MAX_VERBOSITY) -> list[Equation]:
    if figures.state.detail == "jacobian":
        return [_slope(figures, verbosity)]
    if figures.state.detail == "loss":
        return _loss(figures, verbosity)
    k = figures.selected
    lines = [_fraction(figures, k, verbosity)]
    # That softmax is a sigmoid would answer a question about either.
    asked = figures.hides("z", k) or ("sigmoid" in figures.state.compare and figures.hides("sigmoid", k))
    if len(figures.classes) == 2 and not asked:
        lines.append(_sigmoid(figures, k))
    if not figures.plain:
        lines.append(_exponent(figures, k, verbosity))
    return lines


def _fraction(figures: SoftmaxFigures, k: int, verbosity: int) -> Equation:
    def power(index: int | str) -> Runs:
        return call("exp", exponent_symbol(figures, index))

    def summed(terms: list[Runs]) -> Runs:
        return tuple(chain.from_iterable(join_terms((), terms)))

    xs, exps = ([each(j) for j in figures.classes] for each in (figures.x, figures.exp))
    total, steps = figures.total(), [Step((output_symbol(figures, k),))]
    if verbosity > 0:
        steps.append(Step((EQUALS,), power(k), (math("Σ", "k"), Run(" "), *power("k"))))
    asked = all(each.text == "?" for each in exps)  # then a fraction of them would say nothing
    if verbosity > (1 if asked else 2) and len(xs) <= 4:
        steps.append(Step((_sign(xs),), call("exp", xs[k].run), summed([call("exp", x.run) for x in xs])))
    if verbosity > 1 and not asked:
        steps.append(Step((_sign(exps),), (exps[k].run,), summed([(each.run,) for each in exps])))
    if not exps[k].text == total.text == "?":
        before = sum(each.value for each in exps)
        sign = result(before, total)[0] if verbosity > 1 and not asked else _sign([exps[k], total])
        steps.append(Step((sign,), (exps[k].run,), (total.run,)))
    return [*steps, Step(equals(exps[k].value / total.value, figures.z(k)))]


def _sigmoid(figures: SoftmaxFigures, k: int) -> Equation:
    difference = (logit_symbol(figures, k), MINUS, logit_symbol(figures, 1 - k))
    lead = figures.lead(k)
    return [
        Step((output_symbol(figures, k),)),
        Step((EQUALS, *call("σ", *_over(figures, difference, T)))),
        Step((_sign([lead]), *call("σ", lead.run))),
        Step(equals((1 + tanh(lead.value / 2)) / 2, figures.z(k))),
    ]


def _exponent(figures: SoftmaxFigures, k: int, verbosity: int) -> Equation:
    u, c, m, t = figures.u(k), figures.shift, figures.largest(), figures.temperature
    rule = exponent(figures, logit_symbol(figures, k), C, M, T)
    return [
        Step((exponent_symbol(figures, k),)),
        *[Step((EQUALS, *rule))] * (verbosity > 0),
        Step((EQUALS, *exponent(figures, u.run, c.operand, m.operand, t.operand))),
        Step(result((u.value + c.value - m.value * figures.subtracts) / t.value, figures.x(k))),
    ]


def _slope(figures: SoftmaxFigures, verbosity: int) -> Equation:
    i, j, t = figures.selected, figures.column, figures.temperature
    zi, zj = figures.z(i), figures.z(j)

    def product(first: Run, times: Run, second: Run, temperature: Run) -> Runs:
        runs = (first, times, Run("(1 − "), second, Run(")")) if i == j else (Run("−"), first, times, second)
        return runs + (Run(" / "), temperature) * (t.exact != 1)

    rule = product(output_symbol(figures, i), Run(" "), output_symbol(figures, j), T)
    return [
        Step((), (math("∂"), output_symbol(figures, i)), (math("∂"), logit_symbol(figures, j))),
        *[Step((EQUALS, *rule))] * (verbosity > 0),
        Step((_sign([zi, zj]), *product(zi.run, TIMES, zj.run, t.run))),
        Step(equals(zi.value * ((i == j) - zj.value) / t.value, figures.slope(i, j))),
    ]


def _loss(figures: SoftmaxFigures, verbosity: int) -> list[Equation]:
    true, k, t = figures.true_class, figures.selected, figures.temperature
    z = figures.z(true)
    loss = [Step((math("E"),)), Step((EQUALS, math("−ln "), output_symbol(figures, true)))]
    if z.exact >= 0.1:
        loss += [Step((_sign([z]), math("−ln "), z.run)), Step(equals(-log(z.value), figures.loss()))]
    else:  # a small probability has too few figures for its logarithm
        total, x = figures.total(), figures.x(true)
        symbol = exponent_symbol(figures, true)
        loss += [
            Step((EQUALS, math("ln S", term=SYMBOL_TERMS["ln"]), MINUS, symbol)),
            Step((_sign([total, x]), math("ln "), total.run, MINUS, x.operand)),
            Step(equals(log(total.value) - x.value, figures.loss())),
        ]
    zk, target = figures.z(k), int(k == true)
    rule = _over(figures, (output_symbol(figures, k), MINUS, math("t", str(k + 1))), T)
    delta = [
        Step((), (math("∂E"),), (math("∂"), logit_symbol(figures, k))),
        Step((EQUALS, *rule)),
        Step((_sign([zk]), *_over(figures, (zk.run, MINUS, Run(numbers.trimmed(target))), t.run))),
        Step(equals((zk.value - target) / t.value, figures.delta(k))),
    ]
    return [loss, delta] if verbosity > 0 and figures.shows_gradient else [loss]
