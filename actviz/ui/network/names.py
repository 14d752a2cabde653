"""What layers, units and numbers are called."""

import re

from actviz.i18n import _
from actviz.state.notation import Run, math
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model


def column_name(model: Model, column: int) -> str:
    return column_name_of(len(model.layers), column)


def column_name_of(layers: int, column: int) -> str:
    if column in (0, layers):
        return _("Output") if column else _("Input")
    return _("Hidden") if layers == 2 else _("Hidden {number}").format(number=column)


def unit_name(model: Model, layer: int, unit: int, output: str = "") -> str:
    """Layer −1 is the inputs. `output` stands in for an output's stored name."""
    if layer < 0:
        return str(model.input_names[unit])
    if layer == len(model.layers) - 1:
        return _("Output unit {unit}: {name}").format(unit=unit + 1, name=output or model.output_labels[unit])
    if len(model.layers) == 2:
        return _("Hidden unit {unit}").format(unit=unit + 1)
    return _("Hidden layer {layer}, unit {unit}").format(layer=layer + 1, unit=unit + 1)


def as_symbol(name: str) -> Run | None:
    """A default input name, such as x1, with its number as a subscript."""
    return math("x", name[1:], tone="muted") if re.fullmatch("x[0-9]{1,4}", name) else None


def cell_name(model: Model, cell: Cell) -> str:
    unit = unit_name(model, -1 if cell.kind == "input" else cell.layer, cell.unit)
    if cell.kind == "weight":
        return _("Weight: {source} → {unit}").format(
            source=unit_name(model, cell.layer - 1, cell.source), unit=unit
        )
    return {"bias": _("Bias: {unit}"), "target": _("Target: {unit}")}.get(cell.kind, "{unit}").format(
        unit=unit
    )
