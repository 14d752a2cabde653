"""The workbook's first sheet: the given numbers and the forward pass."""

from typing import Any, NamedTuple

import numpy as np
from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell

from actviz.core.breaks import find_breaks
from actviz.core.network import MAX_ROUNDING, ROUNDING
from actviz.formats.cell_formula import cell_formula
from actviz.formats.text import one_line
from actviz.formats.workbook.worksheet import ACCENT, Worksheet
from actviz.i18n import _
from actviz.state.notation import Notation, Run
from actviz.state.schema.encoding import Encoding, category_name
from actviz.state.schema.model import Model

_HUGE_LOGIT = 500  # EXP overflows just past 709


class LayerCells(NamedTuple):
    """Where a layer stands, for the formulas of another sheet."""

    sheet: str
    """Its name with "!", to put before an address."""
    rows: range
    """One for each unit. The layer's inputs stand two rows higher, and its weights start in column 1."""
    u: int
    z: int
    parameters: dict[str, str]

    def at(self, row: int, column: int) -> str:
        return f"{self.sheet}{xl_rowcol_to_cell(row, column)}"


class ForwardSheet(Worksheet):
    def __init__(self, book: Any, model: Model, notation: Notation) -> None:
        super().__init__(book, _("Forward pass"), model, notation)
        self.layers: list[LayerCells] = []
        functions = [layer.activation for layer in model.network.layers]
        self._jumps = any(
            f.definition.typed or any(b.jumps for b in find_breaks(f, -9, 9)) for f in functions
        )

    def fill(self, title: str) -> None:
        self._begin(title)
        cells = self._inputs()
        for layer in range(len(self._model.layers)):
            cells = self._layer(layer, cells)
        self._finish()
        corner = (3, self._columns + 1) if self._columns <= 10 else (self._row + 2, 0)
        self._sheet.insert_chart(*corner, self._chart(cells))

    def _inputs(self) -> list[tuple[int, int]]:
        model, columns = self._model, range(1, self._model.sizes[0] + 1)
        self._heading(_("Layer {number}: input").format(number=self._notation.layer_number(-1)))
        for column, name in zip(columns, model.input_names, strict=True):
            self._text(self._row, column, one_line(name), "header")
        self._text(self._row, 0, "", "label")
        given: list[tuple[str | Run, tuple[float, ...]]] = [(self._notation.z(-1), model.inputs)]
        if model.scaling:
            given = [
                (_("Measured, x"), model.inputs),
                (_("Mean, μ"), model.scaling.mean),
                (_("Spread, σ"), model.scaling.spread),
            ]
        if model.encoding:
            self._encode(model.encoding, _("Encoded, x") if model.scaling else given[0][0])
        for label, values in given[bool(model.encoding) :]:
            self._row += 1
            self._text(self._row, 0, label, "label")
            self._sheet.write_row(self._row, 1, values, self._styles["given"])
        if model.scaling:
            self._row += 1
            self._text(self._row, 0, (self._notation.z(-1), Run(" = (x − μ) / σ")), "label")
            for column, value in zip(columns, model.trace.x, strict=True):
                x, mean, spread = (xl_rowcol_to_cell(self._row - up, column) for up in (3, 2, 1))
                self._formula(self._row, column, f"({x}-{mean})/{spread}", value, "result")
        self._row += 1
        return [(self._row - 1, column) for column in columns]

    def _encode(self, encoding: Encoding, label: str | Run) -> None:
        """Four rows, from a table's cells to the inputs. A category is chosen from a list."""
        sheet, inputs, top = self._sheet, self._model.inputs, self._row + 1
        for row, text in enumerate((_("In the table"), _("1 if it is"), _("If it is empty"), label), top):
            self._text(row, 0, text, "label")
        for unit, (feature, units) in enumerate(encoding.places):
            cell, wanted, fill = (xl_rowcol_to_cell(top + down, unit + 1) for down in range(3))
            formula = cell if feature.fill is None else f"IF(ISNUMBER({cell}),{cell},{fill})"
            if feature.categories:
                names = {each: one_line(category_name(each)) for each in feature.categories}
                formula = f"IF(EXACT({xl_rowcol_to_cell(top, units.start + 1)},{wanted}),1,0)"
                self._text(top + 1, unit + 1, names[feature.indicated[unit - units.start]], "header")
                if unit == units.start:
                    chosen = encoding.category(inputs, unit)
                    self._text(top, unit + 1, "" if chosen is None else names[chosen], "given")
                    self._offer(top, unit + 1, list(names.values()))
            else:
                sheet.write_number(top, unit + 1, inputs[unit], self._styles["given"])
                if feature.fill is not None:
                    sheet.write_number(top + 2, unit + 1, feature.fill, self._styles["given"])
            self._formula(top + 3, unit + 1, formula, inputs[unit])
        self._row = top + 3

    def _offer(self, row: int, column: int, choices: list[str]) -> None:
        """A drop-down list. Its entries stand on a sheet of their own, where any text is safe."""
        name = _("Categories")
        lists = self._book.get_worksheet_by_name(name) or self._book.add_worksheet(name)
        for place, choice in enumerate(choices):
            lists.write_string(column - 1, place, choice)
        source = f"='{name}'!{xl_range_abs(column - 1, 0, column - 1, len(choices) - 1)}"
        self._sheet.data_validation(row, column, row, column, {"validate": "list", "source": source})

    def _layer(self, index: int, sources: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The weights stand as a matrix, under the values that they multiply."""
        model, notation, layer = self._model, self._notation, self._model.layers[index]
        self._layer_heading(index)
        parameters = layer.function.activation.parameters
        settings = {name: self._setting(name, value) for name, value in parameters.items()}
        top, bias, u = self._row, len(sources) + 1, len(sources) + 2
        self._text(top, 0, notation.z(index - 1), "label")
        self._text(top + 1, 0, _("To unit"), "label")
        for k, (source, value) in enumerate(zip(sources, model.trace.inputs(index), strict=True)):
            self._formula(top, k + 1, xl_rowcol_to_cell(*source), value)
            self._text(top + 1, k + 1, notation.symbol("w", index, "j", k), "header")
        self._text(top + 1, bias, notation.symbol("b", index, "j"), "header")
        self._text(top + 1, u, notation.u(index, "j"), "header")
        rows = range(top + 2, top + 2 + len(layer.biases))
        for j, row in enumerate(rows):
            self._unit_label(row, index, j)
            self._sheet.write_row(row, 1, (*layer.weights.rows[j], layer.biases[j]), self._styles["given"])
            self._formula(row, u, self._weighted_sum(row, top, bias), model.trace.u[index][j])
        self._row = rows.stop
        if layer.function.name == "softmax":
            z, formulas = u + 2, self._shares(rows, u)
        else:
            tree = layer.function.activation.definition.value.tree
            z = u + 1
            formulas = [cell_formula(tree, {**settings, "x": xl_rowcol_to_cell(row, u)}) for row in rows]
        self._text(top + 1, z, notation.z(index, "j"), "header")
        for row, formula, value in zip(rows, formulas, model.trace.z[index], strict=True):
            self._formula(row, z, formula, value, "result")
        self.layers.append(LayerCells(f"{quote_sheetname(self._sheet.name)}!", rows, u, z, settings))
        return [(row, z) for row in rows]

    def _weighted_sum(self, row: int, inputs_row: int, bias_column: int) -> str:
        """Where a function may jump at 0, sums that cancel on paper are 0, as in `Layer.weighted_sum`."""
        w = f"{xl_rowcol_to_cell(row, 1)}:{xl_rowcol_to_cell(row, bias_column - 1)}"
        z, b = xl_range_abs(inputs_row, 1, inputs_row, bias_column - 1), xl_rowcol_to_cell(row, bias_column)
        total = f"SUMPRODUCT({w},{z})+{b}"
        noise = f"{ROUNDING:G}*(SUMPRODUCT(ABS({w}),ABS({z}))+ABS({b}))"
        return f"IF(ABS({total})<MIN({noise},{MAX_ROUNDING:G}),0,{total})" if self._jumps else total

    def _shares(self, rows: range, u: int) -> list[str]:
        """Write softmax's exponentials and their sum, and give the formulas of the probabilities."""
        logits, exp, letter = self._model.trace.u[-1], u + 1, self._notation.sum_letter
        total, shift = (xl_rowcol_to_cell(rows.stop + k, exp, row_abs=True, col_abs=True) for k in (0, 1))
        us, exps, zs = (xl_range_abs(rows[0], column, rows[-1], column) for column in (u, exp, exp + 1))
        less = logits.max() if abs(logits.max()) > _HUGE_LOGIT else 0
        with np.errstate(all="ignore"):
            powers = np.exp(logits - less)
        self._text(rows.start - 1, exp, f"exp({letter} − c)", "header")
        for row, power in zip(rows, powers, strict=True):
            self._formula(row, exp, f"EXP({xl_rowcol_to_cell(row, u)}-{shift})", power)
        self._text(rows.stop, u, _("Total"), "header")
        self._formula(rows.stop, exp, f"SUM({exps})", powers.sum())
        self._formula(rows.stop, exp + 1, f"SUM({zs})", self._model.trace.z[-1].sum())
        self._text(rows.stop + 1, u, "c", "header")
        self._formula(rows.stop + 1, exp, f"IF(ABS(MAX({us}))>{_HUGE_LOGIT},MAX({us}),0)", less)
        self._row += 2
        self._line(_("c is 0 unless exp would overflow. It does not change the probabilities."), "note")
        return [f"{xl_rowcol_to_cell(row, exp)}/{total}" for row in rows]

    def _chart(self, outputs: list[tuple[int, int]]) -> Any:
        chart, name = self._book.add_chart({"type": "column"}), self._sheet.name
        shares = self._model.output in ("softmax", "sigmoid")
        style = "0.0%" if shares else "0." + "0" * self._notation.digits
        chart.add_series(
            {
                "categories": [name, outputs[0][0], 0, outputs[-1][0], 0],
                "values": [name, *outputs[0], *outputs[-1]],
                "fill": {"color": ACCENT},
                "gap": 60,
                "data_labels": {"value": True, "num_format": style},
            }
        )
        chart.set_title({"name": _("Probability") if shares else _("Output"), "name_font": {"size": 13}})
        chart.set_legend({"none": True})
        chart.set_x_axis({"label_position": "low"})
        grid = {"major_gridlines": {"visible": True, "line": {"color": "#e7eaef"}}}
        chart.set_y_axis({**grid, "min": 0, "max": 1, "num_format": "0%"} if shares else grid)
        chart.set_size({"width": max(420, 60 * len(outputs)), "height": 400})
        return chart
