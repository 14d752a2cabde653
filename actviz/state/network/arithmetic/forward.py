"""One unit's forward arithmetic, in symbols and then with the numbers put in."""

import operator
from functools import lru_cache
from math import isfinite

import numpy as np

from actviz.core.activation import evaluate_at
from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state import numbers
from actviz.state.figure import Figure, add_digits, result
from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.prediction import TargetUnits, amount, target_units
from actviz.state.network.arithmetic.substitution import substitute
from actviz.state.network.arithmetic.working import Figures, WorkingLine, kept_terms, rest_term, with_rest
from actviz.state.notation import (
    ABOUT,
    EQUALS,
    MINUS,
    PLUS,
    TIMES,
    Notation,
    Run,
    Runs,
    call,
    join_terms,
    math,
)
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import is_wide
from actviz.state.schema.scene import Scene
from actviz.state.terms import SCALING

_MAX_SYMBOLIC_TERMS = 6  # more become a Σ
_MAX_LOGIT = 11  # beyond this, exp(u) no longer fits in ordinary figures


def forward_lines(
    scene: Scene, notation: Notation, max_terms: int = 64, symbols: bool = True
) -> list[WorkingLine]:
    """The selected unit's arithmetic. For a small space, lower `max_terms` or leave out the `symbols`."""
    figures, (layer, unit) = Figures(scene, notation), focus.selected_unit(scene)
    kept = kept_terms(scene.model.sizes[layer], max_terms, focus.selected_source(scene))
    now = stepper.stage(scene)
    softmax = scene.model.layers[layer].function.name == "softmax"
    summing = now is not None and now.layer == layer and (now.kind in ("products", "u") or not softmax)
    lines = []
    if focus.selection(scene).kind == "input":
        lines += _input(figures, focus.selected_source(scene))
    if symbols:
        lines.append(_in_symbols(notation, layer, unit, scene.model.sizes[layer], kept))
    lines += _weighted_sum(figures, layer, unit, kept, continues=symbols, with_products=summing)
    if not (softmax and summing):
        lines += activation_lines(figures, layer, unit, max_terms, symbols)
    if layer == len(scene.model.layers) - 1 and (measure := target_units(scene)):
        lines.append(_prediction(figures, layer, measure))
    return lines


def activation_lines(
    figures: Figures, layer: int, unit: int, max_terms: int, symbols: bool
) -> list[WorkingLine]:
    """From the unit's u to its z."""
    if figures.model.layers[layer].function.name == "softmax":
        return _softmax(figures, layer, unit, max_terms, symbols)
    return [_activation(figures, layer, unit)]


def _input(figures: Figures, unit: int) -> list[WorkingLine]:
    """From a table's cell to the input: its encoding, and its scaling."""
    model, lines = figures.model, []
    if model.encoding:
        feature, raw = model.encoding.places[unit][0], figures.cell(Cell("input", 0, unit))
        if feature.categories:
            word = figures.category(unit) or "?"
            rule = _("1 for {category}, otherwise 0").format(category=str(model.input_names[unit])[:60])
            chosen = (Run(f"{feature.name[:40]}: {word[:40]} → "), math("x"), EQUALS, raw.run)
            lines.append(WorkingLine((chosen, (Run(f"  ({rule})", "muted"),))))
            if not model.scaling or (model.scaling.mean[unit], model.scaling.spread[unit]) == (0, 1):
                return lines
        elif feature.fill is not None:
            gap = Run(_("{name}: a gap → ").format(name=feature.name[:40]))
            value = Run("?" if raw.text == "?" else _in_full(feature.fill))
            why = Run(f"  ({_('the median of the training rows')})", "muted")
            lines.append(WorkingLine(((gap, math("x"), EQUALS, value), (why,))))
    return [*lines, _scaling(figures, unit)] if model.scaling else lines


def _scaling(figures: Figures, unit: int) -> WorkingLine:
    scaling, notation = figures.model.scaling, figures.notation
    assert scaling
    raw = figures.cell(Cell("input", 0, unit))
    mean, spread = (Figure(notation.short(row[unit]), row[unit]) for row in (scaling.mean, scaling.spread))
    rule = (notation.z(-1, unit), EQUALS, math("(x − μ) / σ", term=SCALING))
    filled = (EQUALS, Run("("), raw.run, MINUS, mean.operand, Run(") / "), spread.operand)
    return WorkingLine((rule, filled, result((raw.value - mean.value) / spread.value, figures.z(-1, unit))))


def _prediction(figures: Figures, layer: int, measure: TargetUnits) -> WorkingLine:
    """Without commas, as one types it into a calculator."""
    decimals = measure.decimals(figures.notation.digits)
    [z] = add_digits([figures.z(layer, 0)], measure.of, decimals)
    mean, spread = (Figure(_in_full(value), value) for value in (measure.mean, measure.spread))
    exact = measure.of(z.exact)
    y = Figure("?" if z.text == "?" else amount(exact, decimals, False), exact)
    rule = (math("y"), EQUALS, figures.notation.z(layer, 0), math(" σ + μ", term=SCALING))
    filled = (EQUALS, z.operand, TIMES, spread.operand, PLUS, mean.operand)
    return WorkingLine(
        (rule, filled, result(z.value * spread.value + mean.value, y)), mask=stepper.key("z", layer, 0)
    )


def _in_full(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-").replace("-", numbers.MINUS)


def _in_symbols(notation: Notation, layer: int, unit: int, sources: int, kept: range) -> WorkingLine:
    chunks = _sum_in_symbols(notation, layer, unit, sources if sources <= len(kept) else 0)
    if is_wide(sources):
        which = _("terms {first} to {last} are written out").format(first=kept.start + 1, last=kept.stop)
        chunks += ((Run(f"  ({which})", "muted"),),)
    return WorkingLine(chunks)


@lru_cache(maxsize=8)
def _sum_in_symbols(notation: Notation, layer: int, unit: int, sources: int) -> tuple[Runs, ...]:
    """With a Σ for many `sources`, or for 0."""

    def term(source: int | str) -> Runs:
        return notation.symbol("w", layer, unit, source), notation.z(layer - 1, source)

    if 0 < sources <= _MAX_SYMBOLIC_TERMS:
        terms = [term(source) for source in range(sources)]
    else:
        terms = [(math("Σ", "i"), Run(" "), *term("i"))]
    bias = (notation.symbol("b", layer, unit),)
    return tuple(join_terms((notation.u(layer, unit), EQUALS), [*terms, bias]))


def _weighted_sum(
    figures: Figures, layer: int, unit: int, kept: range, continues: bool, with_products: bool
) -> list[WorkingLine]:
    pairs = [(figures.cell(Cell("weight", layer, unit, i)), figures.z(layer - 1, i)) for i in kept]
    bias, u = figures.cell(Cell("bias", layer, unit)), figures.u(layer, unit)
    products = [w.value * z.value for w, z in pairs]
    terms: list[Runs] = [(w.operand, TIMES, z.operand) for w, z in pairs]
    left_out, rest = figures.model.sizes[layer] - len(kept), Figure("0", 0)
    if left_out:
        hidden = figures.hidden_weights(layer, unit) + figures.hidden_values(layer - 1)
        weights = figures.model.layers[layer].weights[unit]
        rest = figures.rest(weights, figures.trace.inputs(layer), kept, hidden)
        terms.append(rest_term(rest, left_out))
    lead = (EQUALS,) if continues else (figures.notation.u(layer, unit), EQUALS)
    filled = join_terms(lead, [*terms, (bias.operand,)])
    mask, key = stepper.key("u", layer, unit), stepper.key("products", layer, unit)
    if not with_products:
        return [WorkingLine((*filled, result(sum(products) + rest.value + bias.value, u)), continues, mask)]
    hides, short = figures.hidden.hides, figures.notation.short
    worked = [
        Figure("?" if hides(p, key) or "?" in (w.text, z.text) else short(p), p)
        for (w, z), p in zip(pairs, products, strict=True)
    ]
    exact = all(abs(figure.value - figure.exact) <= 1e-12 * abs(figure.exact) for figure in worked)
    terms, total = [(p.operand,) for p in worked], sum(p.value for p in worked) + rest.value
    if left_out:
        terms.append(rest_term(rest._replace(text="?") if key in figures.hidden.keys else rest, left_out))
    summed = join_terms((EQUALS if exact else ABOUT,), [*terms, (bias.operand,)])
    return [
        WorkingLine(tuple(filled), continues),
        WorkingLine((*summed, result(total + bias.value, u)), True, mask),
    ]


def _activation(figures: Figures, layer: int, unit: int) -> WorkingLine:
    notation, f = figures.notation, figures.model.layers[layer].function.activation
    [u] = add_digits([figures.u(layer, unit)], f.value, notation.digits)
    z = figures.z(layer, unit)
    known = u.text != "?" and isfinite(u.exact)
    filled = (substitute(f, u.text) if known else []) or call("f", u.run)
    rule = (notation.z(layer, unit), EQUALS, *call("f", notation.u(layer, unit)))
    by_hand = evaluate_at(f, u.value, False)
    return WorkingLine((rule, (EQUALS, *filled), result(by_hand, z)), mask=stepper.key("z", layer, unit))


def _softmax(figures: Figures, layer: int, unit: int, max_terms: int, symbols: bool) -> list[WorkingLine]:
    notation, rounded = figures.notation, [figures.u(layer, k) for k in range(figures.model.sizes[-1])]
    largest = int(np.argmax(figures.trace.u[layer]))
    shifted = abs(rounded[largest].exact) > _MAX_LOGIT

    def exponentials(*logits: float) -> Array:
        with np.errstate(all="ignore"):
            return np.exp([u - logits[largest] if shifted else u for u in logits])

    kept, powers = kept_terms(len(rounded), max_terms, unit), exponentials(*figures.trace.u[layer])
    few = len(kept) == len(rounded) <= 4
    us = add_digits(rounded, exponentials, notation.digits) if few else rounded
    less = (MINUS, us[largest].operand) if shifted else ()
    exps = [
        figures.computed(power, stepper.key("exp", layer, k), stepper.key("u", layer, k))
        for k, power in enumerate(powers)
    ]
    total = figures.computed(powers.sum(), stepper.key("total", layer))
    terms, by_hand = with_rest([(e.run,) for e in exps], [e.value for e in exps], kept, figures.computed)
    name = math("S")
    if few and (symbols or us != rounded):  # the extra digits are shown nowhere else
        rule = join_terms((name, EQUALS), [call("exp", u.run, *less) for u in us])
    else:
        rule = [(name, EQUALS, math("Σ", "k"), Run(" "), *call("exp", notation.u(layer, "k"), *less))]
    whole = all(e.text == "?" or numbers.relation(e.exact, e.text) == "=" for e in exps)
    summed = join_terms((EQUALS if whole else ABOUT,), terms)
    share = (notation.z(layer, unit), EQUALS, *call("exp", notation.u(layer, unit), *less), math(" / S"))
    top, bottom = add_digits([exps[unit], total], operator.truediv, notation.digits)
    filled = (EQUALS if whole else ABOUT, top.operand, Run(" / "), bottom.operand)
    quotient = result(top.value / bottom.value, figures.z(layer, unit))
    return [
        WorkingLine((*rule, *summed, result(by_hand, total)), mask=stepper.key("total", layer)),
        WorkingLine((share, filled, quotient), mask=stepper.key("z", layer, unit)),
    ]
