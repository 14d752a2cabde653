"""A table that is being imported: how it is read, what the user chose, and what came of that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from actviz.core.arrays import BoolArray
from actviz.formats.tables import Check, ReadOptions
from actviz.i18n import N_, _
from actviz.state.tables.columns import ColumnChoice, Grid
from actviz.state.tables.guess import likely_targets, reason_left_out, suggest_columns, target_question
from actviz.state.tables.tabulate import TableResult, kept_rows, make_table

Read = Callable[[ReadOptions, Check], Grid]


class Reading(NamedTuple):
    grid: Grid
    choice: ColumnChoice
    kept: BoolArray
    outcome: TableResult | str
    """The table, or why the choice gives none."""
    reasons: tuple[str, ...]
    """For each column, why it is not a feature by default."""
    likely_targets: tuple[int, ...] = ()
    """Those that the user has yet to choose between."""

    def role(self, column: int) -> str:
        if self.likely_targets:
            return "? " + _("to predict") if column in self.likely_targets else ""
        if column == self.choice.target:
            return "→ " + _("to predict")
        if column in self.choice.features:
            return "✓ " + _("feature")
        return "× " + _(self.reasons[column] or N_("not chosen"))

    def uses(self, column: int) -> bool:
        if self.likely_targets:
            return column in self.likely_targets
        return column == self.choice.target or column in self.choice.features


@dataclass(frozen=True, eq=False)
class TableDraft:
    options: ReadOptions = field(default_factory=ReadOptions)
    choice: ColumnChoice | None = None
    """None until the user changes the suggested columns."""
    reading: Reading | None = None
    stale: bool = True
    """Whether `reading` was made with other options."""
    question: str = ""
    """What the user must settle before the file can be read."""

    def reread(self, read: Read, check: Check) -> Reading:
        """The user's choice of columns stays, as far as it still applies."""
        grid, choice, before = read(self.options, check), self.choice, self.reading and self.reading.grid
        if not (choice and before and (grid.sheet, len(grid.columns)) == (before.sheet, len(before.columns))):
            return _first_reading(grid)
        features = tuple(index for index in choice.features if grid.columns[index].usable)
        return apply_choice(grid, choice._replace(features=features))


def _first_reading(grid: Grid) -> Reading:
    targets = likely_targets(grid)
    reading = apply_choice(grid, suggest_columns(grid, targets[0]))
    if len(targets) > 1:
        return reading._replace(outcome=target_question(grid, targets), likely_targets=tuple(targets))
    return reading


def apply_choice(grid: Grid, choice: ColumnChoice) -> Reading:
    reasons = tuple(reason_left_out(grid, index, choice.target) for index in range(len(grid.columns)))
    _gaps = [column.has_gaps for column in grid.columns]  # cached here on the thread, like the key below
    try:
        result = make_table(grid, choice)
    except ValueError as error:
        return Reading(grid, choice, kept_rows(grid, choice), str(error), reasons)
    _key = result.table.key  # hashed here on the thread, so that the click that uses it need not wait
    return Reading(grid, choice, result.kept, result, reasons)
