"""Labelled figures set in straight columns, which hold still while the numbers change."""

from typing import NamedTuple

from actviz.ui.kit.chips import LINE, Chip
from actviz.ui.kit.sheet import Sheet

_GAP, _STACK = 0.5, 3.0  # in em: after a label, and from one stacked figure to the next


class FigureTable(NamedTuple):
    cells: list[tuple[Chip, float, float]]
    """Each label and each value, with its distance from the left and from the top."""
    w: float
    h: float


def lay_out_columns(sheet: Sheet, chips: list[Chip], columns: int) -> FigureTable:
    """Each value after its label, read row by row."""
    cells, x, em = [], 0.0, sheet.em
    for column in (chips[k::columns] for k in range(min(columns, len(chips)))):
        values = x + max(sheet.measure(chip.label) for chip in column) + _GAP * em
        for row, chip in enumerate(column):
            cells += [
                (Chip(chip.label, term=chip.term), x, row * LINE * em),
                (chip._replace(label=""), values, row * LINE * em),
            ]
        x = values + max(chip.room for chip in column) * em
    return FigureTable(cells, x, len(chips[::columns]) * LINE * em)


def lay_out_stacked(sheet: Sheet, chips: list[Chip]) -> FigureTable:
    """Each value close under its label."""
    cells, em = [], sheet.em
    for row, chip in enumerate(chips):
        y = row * _STACK * em
        cells += [(Chip(chip.label, term=chip.term), 0.0, y), (chip._replace(label=""), 0.0, y + 1.2 * em)]
    width = max((max(sheet.measure(chip.label), chip.room * em) for chip in chips), default=0)
    return FigureTable(cells, width, len(chips) * _STACK * em)
