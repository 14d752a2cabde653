"""One unit's backward arithmetic: the chain rule in symbols and then with the numbers put in."""

import operator

import numpy as np

from actviz.i18n import _
from actviz.state import numbers
from actviz.state.figure import Figure, add_digits, result
from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic import rules
from actviz.state.network.arithmetic.working import Figures, WorkingLine, kept_terms, rest_term, with_rest
from actviz.state.notation import EQUALS, MINUS, TIMES, Notation, Run, Runs, call, join_terms
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.scene import Scene


def backward_lines(
    scene: Scene, notation: Notation, max_terms: int = 64, symbols: bool = True
) -> list[WorkingLine]:
    """As `forward_lines`, for δ, one gradient and its update."""
    figures, (layer, unit) = Figures(scene, notation), focus.selected_unit(scene)
    cell = focus.selection(scene)
    if cell.kind != "bias":
        cell = Cell("weight", layer, unit, focus.selected_source(scene))
    if layer == len(scene.model.layers) - 1:
        lines = [loss_line(figures, layer, unit, max_terms), _output_delta(figures, layer, unit)]
    else:
        lines = _hidden_delta(figures, layer, unit, max_terms, symbols)
    update = [_update(figures, cell, scene.explore)] if symbols else []
    return [*lines, _gradient(figures, cell), *update]


def _target(figures: Figures, unit: int) -> Figure:
    return figures.cell(Cell("target", len(figures.model.layers) - 1, unit))


def loss_line(figures: Figures, layer: int, unit: int, max_terms: int) -> WorkingLine:
    model = figures.model
    pairs = [(figures.z(layer, k), _target(figures, k)) for k in range(len(model.target))]
    if model.network.uses_cross_entropy:
        lead, end = "−(", ")"
        logs = _logarithms(pairs, model.output == "sigmoid", figures.notation.digits)
        terms = [
            (Figure(figures.notation.short(t), t).operand, TIMES, *call("ln", *inside))
            for t, inside, _z in logs
        ]
        with np.errstate(all="ignore"):
            values, factor = [t * float(np.log(z)) for t, _inside, z in logs], -1.0
        kept = kept_terms(len(terms), max(max_terms, 2), 0)
    else:
        lead, end = ("½ × (", ")") if len(pairs) > 1 else ("½ × ", "")
        terms = [(Run("("), z.run, MINUS, t.operand, Run(")", sup="2")) for z, t in pairs]
        values, factor = [(z.value - t.value) * (z.value - t.value) for z, t in pairs], 0.5
        kept = kept_terms(len(terms), max_terms, unit)
    shown, total = with_rest(terms, values, kept, figures.computed)
    *chunks, last = join_terms((EQUALS, Run(lead)), shown)
    return WorkingLine(
        (
            rules.loss_rule(model, figures.notation),
            *chunks,
            (*last, Run(end)) if end else last,
            result(factor * total, figures.loss()),
        ),
        mask=stepper.key("loss", layer),
    )


def _logarithms(
    pairs: list[tuple[Figure, Figure]], both: bool, digits: int
) -> list[tuple[float, Runs, float]]:
    """Each ln of the cross-entropy: its factor, and its argument in writing and as a value."""
    logs: list[tuple[float, Runs, float]] = []
    for rounded, t in pairs:
        if t.value:
            [z] = add_digits([rounded], np.log, digits)
            logs.append((t.value, (z.run,), z.value))
    for rounded, t in pairs:
        if both and t.value != 1:
            [z] = add_digits([rounded], lambda z: np.log(1 - z), digits)
            logs.append((1 - t.value, (Run("1"), MINUS, z.operand), 1 - z.value))
    return logs


def _slope(figures: Figures, layer: int, unit: int) -> Figure:
    value = figures.model.layers[layer].function.activation.slope(figures.trace.u[layer])[unit]
    return figures.computed(value)._replace(tone="accent")


def _output_delta(figures: Figures, layer: int, unit: int) -> WorkingLine:
    z, t = figures.z(layer, unit), _target(figures, unit)
    rule = rules.delta_rule(figures.model, figures.notation, layer, unit)
    filled: Runs = (z.run, MINUS, t.operand)
    by_hand = z.value - t.value
    if rules.needs_slope(figures.model, layer):
        slope = _slope(figures, layer, unit)
        filled, by_hand = (Run("("), *filled, Run(")"), TIMES, slope.operand), by_hand * slope.value
    return WorkingLine(
        (rule, (EQUALS, *filled), result(by_hand, figures.delta(layer, unit))),
        mask=stepper.key("delta", layer, unit),
    )


def _hidden_delta(
    figures: Figures, layer: int, unit: int, max_terms: int, symbols: bool
) -> list[WorkingLine]:
    notation, after, slope = figures.notation, layer + 1, _slope(figures, layer, unit)
    delta = notation.symbol("δ", layer, unit)
    weights = figures.model.layers[after].weights.array[:, unit]
    deltas = figures.model.gradients.deltas[after]
    kept = kept_terms(len(deltas), max_terms, 0)
    pairs = [(figures.cell(Cell("weight", after, k, unit)), figures.delta(after, k)) for k in kept]
    terms: list[Runs] = [(w.operand, TIMES, d.operand) for w, d in pairs]
    total = sum(w.value * d.value for w, d in pairs)
    if left_out := len(deltas) - len(kept):
        hidden = [
            k
            for k, each in enumerate(deltas.tolist() if figures.hidden.keys else ())
            if figures.hidden.hides(
                each, stepper.key("delta", after, k), stepper.key("weight", after, k, unit)
            )
        ]
        rest = figures.rest(weights, deltas, kept, hidden)
        terms, total = [*terms, rest_term(rest, left_out)], total + rest.value
    lead = (EQUALS,) if symbols else (delta, EQUALS)
    *chunks, last = join_terms((*lead, slope.operand, TIMES, Run("[")), terms)
    filled = WorkingLine(
        (*chunks, (*last, Run("]")), result(slope.value * total, figures.delta(layer, unit))),
        symbols,
        stepper.key("delta", layer, unit),
    )
    rule = rules.delta_rule(figures.model, notation, layer, unit)
    return [WorkingLine((rule,)), filled] if symbols else [filled]


def _gradient(figures: Figures, cell: Cell) -> WorkingLine:
    notation, delta = figures.notation, figures.delta(cell.layer, cell.unit)
    rule = rules.gradient_rule(notation, *cell.indices)
    mask = stepper.key("delta" if cell.kind == "bias" else "gradient", cell.layer, cell.unit)
    if cell.kind == "bias":
        return WorkingLine((rule, result(delta.value, figures.gradient(cell))), mask=mask)
    factors = delta, figures.z(cell.layer - 1, cell.source)
    delta, z = add_digits(factors, operator.mul, notation.digits)
    filled = (EQUALS, delta.operand, TIMES, z.operand)
    return WorkingLine((rule, filled, result(delta.value * z.value, figures.gradient(cell))), mask=mask)


def _update(figures: Figures, cell: Cell, explore: ExploreState) -> WorkingLine:
    symbol = rules.parameter_symbol(figures.notation, *cell.indices)
    old, slope, rate = figures.cell(cell), figures.gradient(cell), explore.learning_rate
    if cell.kind == "bias" and explore.fixed_biases:
        return WorkingLine(((symbol, EQUALS, old.run), (Run(_(" (held fixed)"), "muted"),)))
    eta = Figure(numbers.short(rate, 6), rate)
    new = figures.computed(old.exact - rate * slope.exact, stepper.key("gradient", cell.layer, cell.unit))
    rule = rules.update_rule(symbol)
    filled = (EQUALS, old.run, MINUS, eta.operand, TIMES, slope.operand)
    return WorkingLine((rule, filled, result(old.value - eta.value * slope.value, new)))
