"""The rules of the backward pass in symbols. An index is a unit's number, or a letter such as "j"."""

from actviz.state.notation import EQUALS, MINUS, Notation, Run, Runs, call, math
from actviz.state.schema.model import Model
from actviz.state.terms import SYMBOL_TERMS

LOSS = math("E")
_SUM = (math("Σ", "k"), Run(" "))


def needs_slope(model: Model, layer: int) -> bool:
    """Whether the layer's δ has the factor f′(u). At an output with its matching loss, δ is z − t."""
    return layer < len(model.layers) - 1 or not (
        model.network.uses_cross_entropy or model.output == "identity"
    )


def gradient_symbol(by: Run) -> Runs:
    return math("∂E/∂"), by


def parameter_symbol(notation: Notation, layer: int, unit: int | str, source: int | str | None) -> Run:
    """A weight, or without a `source` the unit's bias."""
    return notation.symbol("b", layer, unit) if source is None else notation.symbol("w", layer, unit, source)


def loss_rule(model: Model, notation: Notation) -> Runs:
    z, t = notation.z(len(model.layers) - 1, "k"), math("t", "k")
    if not model.network.uses_cross_entropy:
        return LOSS, EQUALS, Run("½ "), *_SUM, math("("), z, MINUS, t, math(")", sup="2")
    term: Runs = (t, math(" ln "), z)
    if model.output == "sigmoid":
        times_ln = math(") ln(1 − ", term=SYMBOL_TERMS["ln"])
        term = (math("["), *term, math(" + (1 − "), t, times_ln, z, math(")]"))
    return LOSS, EQUALS, Run("−"), *_SUM, *term


def delta_rule(model: Model, notation: Notation, layer: int, unit: int | str) -> Runs:
    u = notation.u(layer, unit)
    lead = notation.symbol("δ", layer, unit), EQUALS, *gradient_symbol(u), EQUALS
    if layer < len(model.layers) - 1:
        terms = notation.symbol("w", layer + 1, "k", unit), notation.symbol("δ", layer + 1, "k")
        return *lead, *call("f′", u), Run(" "), *_SUM, *terms
    error = notation.z(layer, unit), MINUS, math("t", unit if isinstance(unit, str) else str(unit + 1))
    if needs_slope(model, layer):
        return *lead, math("("), *error, math(") "), *call("f′", u)
    return *lead, *error


def gradient_rule(notation: Notation, layer: int, unit: int | str, source: int | str | None) -> Runs:
    gradient = gradient_symbol(parameter_symbol(notation, layer, unit, source))
    rule = *gradient, EQUALS, notation.symbol("δ", layer, unit)
    return rule if source is None else (*rule, notation.z(layer - 1, source))


def update_rule(parameter: Run) -> Runs:
    return parameter, Run(" ← "), parameter, MINUS, math("η "), *gradient_symbol(parameter)
