"""What the workbook's sheets share: their styles, and writing text and formulas."""

import math
from typing import Any

from actviz.formats.text import one_line
from actviz.i18n import _
from actviz.state.notation import Notation, Run, Runs
from actviz.state.schema.model import Model

ACCENT = "#5b34c4"
_SCRIPTS = ("letter", "below", "above")


def _styles(digits: int) -> dict[str, dict[str, Any]]:
    cell = {"border": 1, "border_color": "#d3d9e2", "align": "right", "valign": "vcenter"}
    computed = {**cell, "num_format": "0." + "0" * digits}
    return {
        "title": {"bold": True, "font_size": 16},
        "heading": {"bold": True, "font_size": 13, "font_color": ACCENT},
        "note": {"font_color": "#4f5d73"},
        "label": {**cell, "align": "left", "bg_color": "#edf0f5", "shrink": True},
        "header": {**cell, "bg_color": "#edf0f5", "shrink": True},
        "given": {**cell, "bg_color": "#fff6d9"},
        "computed": computed,
        "result": {**computed, "bold": True},
        "extreme": {"num_format": "0.00E+00"},
        "letter": {"italic": True, "font_size": 13},
        "below": {"font_script": 2, "font_size": 13},
        "above": {"font_script": 1, "font_size": 13},
    }


class Worksheet:
    """Written from the top down, a block for each layer. `_row` is the next free row."""

    def __init__(self, book: Any, name: str, model: Model, notation: Notation) -> None:
        self._book, self._model, self._notation = book, model, notation
        self._sheet = book.add_worksheet(name)
        self._styles = {name: book.add_format(style) for name, style in _styles(notation.digits).items()}
        self._row, self._columns = 0, max(model.sizes[:-1]) + 5

    def _begin(self, title: str) -> None:
        sheet = self._sheet
        sheet.hide_gridlines(2)
        sheet.set_default_row(21)
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, self._columns - 1, max(13, self._notation.digits + 8))
        sheet.set_column(self._columns, self._columns, 3)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        self._line(title, "title")
        self._line(_("Change a yellow cell, and the formulas in the white cells follow."), "note")

    def _finish(self) -> None:
        """As in the window, a tiny value does not read 0.000."""
        extreme = f"=AND(B1<>0,OR(ABS(B1)<5E-{self._notation.digits + 1},ABS(B1)>=100000))"
        rule = {"type": "formula", "criteria": extreme, "format": self._styles["extreme"]}
        self._sheet.conditional_format(0, 1, self._row, self._columns, rule)

    def _layer_heading(self, index: int) -> None:
        number, function = self._notation.layer_number(index), self._model.layers[index].function
        self._heading(_("Layer {number}: {function}").format(number=number, function=function.title))

    def _unit_label(self, row: int, index: int, unit: int) -> None:
        last = index == len(self._model.layers) - 1
        self._text(row, 0, one_line(self._model.output_labels[unit]) if last else f"j = {unit + 1}", "label")

    def _setting(self, label: str, value: float) -> str:
        """Write a number that the user may change on a row of its own, and give its address."""
        self._text(self._row, 0, label, "label")
        self._sheet.write_number(self._row, 1, value, self._styles["given"])
        self._row += 1
        return f"$B${self._row}"  # addresses count rows from 1

    def _heading(self, text: str) -> None:
        self._row += 1
        self._line(text, "heading")

    def _line(self, text: str, style: str) -> None:
        self._text(self._row, 0, text, style)
        self._row += 1

    def _text(self, row: int, column: int, text: str | Runs | Run, style: str) -> None:
        """Always as text, whatever it starts with."""
        styles = self._styles
        if not isinstance(text, str):
            runs = [text] if isinstance(text, Run) else text
            parts = [
                part for run in runs for part in zip(_SCRIPTS, (run.text, run.sub, run.sup), strict=True)
            ]
            rich = [each for name, part in parts if part for each in (styles[name], part)]
            self._sheet.write_rich_string(row, column, *rich, styles[style])
        else:
            # XlsxWriter takes a string from <r> to </r> for its own markup.
            self._sheet.write_string(row, column, text + " " * text.endswith("</r>"), styles[style])

    def _formula(self, row: int, column: int, formula: str, value: float, style: str = "computed") -> None:
        """With its value, for viewers that do not calculate."""
        known = float(value) if math.isfinite(value) else "#NUM!"
        self._sheet.write_formula(row, column, "=" + formula, self._styles[style], known)
