"""The workbook's second sheet: the loss, δ, the gradients and the new weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from actviz.formats.cell_formula import cell_formula
from actviz.formats.workbook.forward import LayerCells
from actviz.formats.workbook.worksheet import Worksheet
from actviz.i18n import _
from actviz.state.network.arithmetic import rules
from actviz.state.notation import Notation, Run, Runs, call, math
from actviz.state.schema.scene import Scene

_Column = tuple[Runs, Sequence[str], Any]
"""A heading, and for each unit a formula and its value."""


class BackwardSheet(Worksheet):
    def __init__(self, book: Any, scene: Scene, notation: Notation, forward: list[LayerCells]) -> None:
        super().__init__(book, _("Backward pass"), scene.model, notation)
        self._explore, self._forward = scene.explore, forward

    def fill(self, title: str) -> None:
        self._begin(title)
        self._row += 1
        rate = self._setting(_("Learning rate η"), self._explore.learning_rate)
        with np.errstate(all="ignore"):
            errors = self._loss()
            for index in reversed(range(len(self._model.layers))):
                self._layer_heading(index)
                deltas = self._deltas(index, errors)
                self._update(index, self._gradients(index, deltas), rate)
                errors = self._errors_before(index, deltas)
        self._finish()

    def _loss(self) -> _Column:
        """Write the targets and the loss, and give z − t."""
        model, last, cells = self._model, len(self._model.layers) - 1, self._forward[-1]
        u, z, t = model.trace.u[last], model.trace.z[last], np.array(model.target)
        self._heading(_("Loss"))
        top, symbol = self._row + 1, self._notation.z(last, "j")
        targets = [xl_rowcol_to_cell(top + j, 1) for j in range(len(t))]
        outputs = [cells.at(row, cells.z) for row in cells.rows]
        terms = [self._loss_term(row, target) for row, target in zip(cells.rows, targets, strict=True)]
        if model.output == "softmax":
            values = t * (np.logaddexp.reduce(u) - u)
        else:
            values = np.logaddexp(0, u) - t * u if model.network.uses_cross_entropy else (z - t) ** 2 / 2
        self._text(self._row, 1, math("t", "j"), "header")
        self._sheet.write_column(top, 1, model.target, self._styles["given"])
        self._table(last, [((symbol,), outputs, z), ((math("E", "j"),), terms, values)], first=2, gap=0)
        self._text(self._row, 2, "E", "header")
        total = f"SUM({xl_range_abs(top, 3, self._row - 1, 3)})"
        self._formula(self._row, 3, total, model.gradients.loss, "result")
        self._row += 1
        if model.network.uses_cross_entropy:
            note = _("Cross-entropy is computed from {u}, so that it never takes the logarithm of 0.")
            self._line(note.format(u=self._notation.sum_letter), "note")
        errors = [f"{xl_rowcol_to_cell(top + j, 2)}-{target}" for j, target in enumerate(targets)]
        return (symbol, Run(" − "), math("t", "j")), errors, z - t

    def _loss_term(self, row: int, t: str) -> str:
        cells = self._forward[-1]
        u, z = cells.at(row, cells.u), cells.at(row, cells.z)
        if not self._model.network.uses_cross_entropy:
            return f"POWER({z}-{t},2)/2"
        if self._model.output == "sigmoid":
            return f"MAX({u},0)+LN(1+EXP(-ABS({u})))-{t}*{u}"
        total, shift = (cells.at(cells.rows.stop + k, cells.u + 1) for k in (0, 1))
        return f"{t}*(LN({total})-({u}-{shift}))"

    def _deltas(self, index: int, errors: _Column) -> list[tuple[int, int]]:
        """`errors` are the factors that f′ multiplies, if it does."""
        model, notation, cells = self._model, self._notation, self._forward[index]
        columns, rows = [errors], range(self._row + 1, self._row + 1 + len(cells.rows))
        if rules.needs_slope(model, index):
            f = model.network.layers[index].activation
            settings = {name: cells.sheet + address for name, address in cells.parameters.items()}
            tree = f.definition.slope.tree
            slopes = [cell_formula(tree, {**settings, "x": cells.at(row, cells.u)}) for row in cells.rows]
            columns.append((call("f′", notation.u(index, "j")), slopes, f.slope(model.trace.u[index])))
        products = ["*".join(xl_rowcol_to_cell(row, k + 1) for k in range(len(columns))) for row in rows]
        columns.append(((notation.symbol("δ", index, "j"),), products, model.gradients.deltas[index]))
        self._table(index, columns)
        return [(row, len(columns)) for row in rows]

    def _gradients(self, index: int, deltas: list[tuple[int, int]]) -> int:
        """Give the row of the first unit."""
        cells, top, columns = self._forward[index], self._row + 1, []
        for column, (symbol, _old, values) in enumerate(self._parameters(index), 1):
            factor = (
                f"*{cells.at(cells.rows.start - 2, column)}" if column <= self._model.sizes[index] else ""
            )
            formulas = [xl_rowcol_to_cell(*delta) + factor for delta in deltas]
            columns.append((rules.gradient_symbol(symbol), formulas, values))
        self._table(index, columns, _("Gradients"))
        return top

    def _update(self, index: int, gradients_row: int, rate: str) -> None:
        cells, columns = self._forward[index], []
        for column, (symbol, old, gradients) in enumerate(self._parameters(index), 1):
            formulas = [cells.at(row, column) for row in cells.rows]
            if column <= self._model.sizes[index] or not self._explore.fixed_biases:
                steps = (xl_rowcol_to_cell(gradients_row + j, column) for j in range(len(formulas)))
                formulas = [f"{before}-{rate}*{step}" for before, step in zip(formulas, steps, strict=True)]
                old = old - self._explore.learning_rate * gradients
            columns.append(((symbol,), formulas, old))
        self._table(index, columns, _("Updated weights"), style="result", gap=0)

    def _parameters(self, index: int) -> list[tuple[Run, Any, Any]]:
        """Each column of the weights, then the biases: the symbol, the values and their gradients."""
        layer, gradients = self._model.network.layers[index], self._model.gradients
        sources = [*range(self._model.sizes[index]), None]
        symbols = [rules.parameter_symbol(self._notation, index, "j", source) for source in sources]
        values = [*layer.weights.T, layer.biases]
        slopes = [*gradients.weights[index].T, gradients.biases[index]]
        return list(zip(symbols, values, slopes, strict=True))

    def _errors_before(self, index: int, deltas: list[tuple[int, int]]) -> _Column:
        """Σ w δ for each unit of the layer before."""
        cells, notation, model = self._forward[index], self._notation, self._model
        first, last, delta = cells.rows[0], cells.rows[-1], xl_range_abs(*deltas[0], *deltas[-1])
        weights = (xl_range_abs(first, i + 1, last, i + 1) for i in range(model.sizes[index]))
        heading = math("Σ "), notation.symbol("w", index, "k", "j"), notation.symbol("δ", index, "k")
        values = model.gradients.deltas[index] @ model.network.layers[index].weights
        return heading, [f"SUMPRODUCT({cells.sheet}{w},{delta})" for w in weights], values

    def _table(
        self,
        index: int,
        columns: Sequence[_Column],
        title: str = "",
        style: str = "computed",
        first: int = 1,
        gap: int = 1,
    ) -> None:
        """A row for each unit of a layer, with `columns` from column `first` on, then `gap` empty rows."""
        top, units = self._row + 1, range(self._model.sizes[index + 1])
        self._text(top - 1, 0, title, "label")
        for unit in units:
            self._unit_label(top + unit, index, unit)
        for column, (heading, formulas, values) in enumerate(columns, first):
            self._text(top - 1, column, heading, "header")
            for unit in units:
                self._formula(top + unit, column, formulas[unit], values[unit], style)
        self._row = top + len(units) + gap
