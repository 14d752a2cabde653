"""Each kind of term in words."""

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state.network.arithmetic.rules import gradient_symbol
from actviz.state.network.arithmetic.working import Figures
from actviz.state.notation import EQUALS, Notation, Run, Runs
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene, Work
from actviz.state.terms import BIAS, INPUT, UNIT, WEIGHT, Kind, NamedTerm, NetworkTerm, RowTerm, Term
from actviz.state.training.row_text import describe_row
from actviz.ui.kit.live import Explanation
from actviz.ui.network.names import column_name, unit_name

_MAX_NAME = 80  # letters
_MEANINGS: dict[Kind, str] = {
    "u": N_("The sum: each input times its weight, plus the bias."),
    "z": N_("The output: the sum after the activation function."),
    "w": WEIGHT,
    "b": BIAS,
    "delta": N_("δ (delta): how fast the loss changes when the sum grows."),
    "gradient": N_("A weight’s gradient: how fast the loss changes when the weight grows."),
    "unit": UNIT,
}


def explain_term(work: Work, notation: Notation, term: Term, about_unit: str = "") -> Explanation:
    """`about_unit` tells how the widget draws a unit."""
    match term:
        case NetworkTerm("unit"):
            return Explanation((), f"{_name(work.scene, term)}\n{about_unit or _meaning(term)}")
        case NetworkTerm():
            return _explain_symbol(work.scene, notation, term)
        case RowTerm(row):
            return Explanation((), describe_row(work, notation, row, work.scene.model.network))
        case NamedTerm(name, meaning, fields):
            name = _(name).format_map({key: str(each)[:_MAX_NAME] for key, each in fields})
            return Explanation((), f"{name}\n{_(meaning)}")
    return Explanation((), _(term))


def _explain_symbol(scene: Scene, notation: Notation, term: NetworkTerm) -> Explanation:
    """Its only value is a weight's, whose edge may have no label. A masked one reads "?"."""
    kind, layer, units = term
    lines = [_name(scene, term), _meaning(term)]
    letters = {"u": notation.sum_letter, "z": notation.output_letter, "delta": "δ", "gradient": "w"}
    symbol = notation.symbol(letters.get(kind, kind if units or kind == "b" else "W"), layer, *units)
    runs: Runs = (*gradient_symbol(symbol),) if kind == "gradient" else (symbol,)
    match kind, units:
        case "w", (int(unit), int(source)):
            runs += (EQUALS, Run(Figures(scene, notation).cell(Cell("weight", layer, unit, source)).text))
    lines.append(_("The raised {number} is the layer, not a power.").format(number=symbol.sup))
    return Explanation(tuple(replace(run, tone="card") for run in runs), "\n".join(lines))


def _meaning(term: NetworkTerm) -> str:
    return _(INPUT if term.layer < 0 else _MEANINGS[term.kind])


def _name(scene: Scene, term: NetworkTerm) -> str:
    model, (_kind, layer, units) = scene.model, term

    def name(layer: int, unit: int | str) -> str:
        if isinstance(unit, int):
            return unit_name(model, layer, unit)[:_MAX_NAME]
        return _("{layer}, any unit {index}").format(layer=column_name(model, layer + 1), index=unit)

    if not units:
        return _("{layer}, all units").format(layer=column_name(model, layer + 1))
    return " → ".join([*(name(layer - 1, source) for source in units[1:]), name(layer, units[0])])
