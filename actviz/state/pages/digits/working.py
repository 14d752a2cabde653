"""The selected unit's arithmetic, with its many products added up."""

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.figure import Figure, result
from actviz.state.network import stepper
from actviz.state.network.arithmetic.forward import activation_lines
from actviz.state.network.arithmetic.working import Figures, WorkingLine
from actviz.state.notation import EQUALS, Run, Runs, join_terms, math
from actviz.state.schema.cell import Cell


def products_of(figures: Figures, layer: int, unit: int) -> Array:
    """Each weight of the unit times what it receives."""
    weights: Array = figures.model.layers[layer].weights[unit]
    return weights * figures.trace.inputs(layer)


def product_figure(figures: Figures, layer: int, unit: int, source: int) -> Figure:
    """It is hidden with either of its factors."""
    weight, z = figures.cell(Cell("weight", layer, unit, source)), figures.z(layer - 1, source)
    product = weight.exact * z.exact + 0.0
    return Figure("?", product) if "?" in (weight.text, z.text) else figures.computed(product)


def sums_by_sign(figures: Figures, layer: int, unit: int) -> tuple[Figure, Figure]:
    """Of the positive products, and of the negative ones."""
    products = products_of(figures, layer, unit)
    return (
        _part_of_u(figures, layer, unit, np.maximum(products, 0).sum())._replace(tone="positive"),
        _part_of_u(figures, layer, unit, np.minimum(products, 0).sum())._replace(tone="negative"),
    )


def _part_of_u(figures: Figures, layer: int, unit: int, value: float) -> Figure:
    return Figure("?", value) if figures.u(layer, unit).text == "?" else figures.computed(value)


def unit_lines(figures: Figures, layer: int, unit: int, max_terms: int, symbols: bool) -> list[WorkingLine]:
    notation, u = figures.notation, figures.u(layer, unit)
    names: list[Runs] = [(math("Σ"), Run(" " + _("products")))]
    terms = [_part_of_u(figures, layer, unit, products_of(figures, layer, unit).sum())]
    if layer:
        names = [(Run(_("for"), "positive"),), (Run(_("against"), "negative"),)]
        terms = list(sums_by_sign(figures, layer, unit))
    terms.append(figures.cell(Cell("bias", layer, unit)))
    rule = join_terms((notation.u(layer, unit), EQUALS), [*names, (notation.symbol("b", layer, unit),)])
    filled = join_terms((EQUALS,), [(term.operand,) for term in terms])
    total = result(sum(term.value for term in terms), u)
    return [
        WorkingLine(tuple(rule)),
        WorkingLine((*filled, total), continues=True, mask=stepper.key("u", layer, unit)),
        *activation_lines(figures, layer, unit, min(max_terms, 1), symbols),
    ]
