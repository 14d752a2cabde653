"""The rows that are not data: units, notes, repeated headers and totals."""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from actviz.core.arrays import Array, BoolArray
from actviz.state.tables.columns import TableColumn

_SUBTOTAL = re.compile(r"(sub-?total|小計|集計)$", re.M)
_TOTAL = re.compile(
    r"[\n ](totals?|sum|mean|average|avg\.?|summe|gesamt|合計|総計|計|平均値?)( ?[:(].*)?$", re.M
)
_STATISTIC = re.compile(
    r"\n(min(imum)?|max(imum)?|median|count|n|s\.?d\.?|std?\.? ?(dev)?|standard deviation|var(iance)?"
    r"|最[大小]値?|中央値|標準偏差|分散)$",
    re.M,
)
"""These can also be data, such as Max or SD for South Dakota, so their numbers are checked too."""
_STATISTICS: tuple[Callable[[Array], SupportsFloat], ...] = (
    np.min,
    np.max,
    np.median,
    len,
    *(partial(spread, ddof=ddof) for spread in (np.std, np.var) for ddof in (0, 1)),
)


def non_data_rows(columns: list[TableColumn]) -> BoolArray:
    numeric = [column for column in columns if column.numeric]
    if not numeric:  # a note then lacks a target or features, and is left out for that
        repeats_name = [column.codes == _code_of(column, column.name) for column in columns]
        return np.asarray(np.all(repeats_name, axis=0))
    measured = np.any([np.isfinite(column.numbers) for column in numeric], axis=0)
    totals = _labelled_rows(columns, _SUBTOTAL, once=False) | _labelled_rows(columns, _TOTAL)
    data = measured & ~totals
    # A row of statistics is below the data, and either follows a total or matches the data.
    named = _labelled_rows(columns, _STATISTIC)
    end = np.flatnonzero(data & ~named).max(initial=0) + 1
    for row in end + np.flatnonzero(named[end:]):
        totals[row] = totals[end:row].any() or _is_statistic(numeric, data, row)
    rows = np.flatnonzero(data & ~totals)
    if len(rows) > 4:
        totals[rows[-1]] = _is_sum(numeric, rows[:-1], rows[-1])
    return totals | _notes(columns, measured & ~totals)


def _code_of(column: TableColumn, word: str) -> int:
    """One that no row has, if the column lacks the word."""
    return (*column.words, word).index(word)


def _labelled_rows(columns: list[TableColumn], label: re.Pattern[str], once: bool = True) -> BoolArray:
    """The rows with such a word. With `once`, one that repeats among text is a class, as "average" may be."""
    found = np.zeros(len(columns[0].codes), bool)
    for column in (column for column in columns if column.words and not column.sparse):
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.words))
        short = (word if len(word) < 40 else "" for word in column.words)
        text = "\n".join(["", *short]).casefold()  # one search is quicker than one for each word
        code, start, codes = -1, 0, []
        for match in label.finditer(text):
            code, start = code + text.count("\n", start, match.end()), match.end()
            if not once or column.numeric or counts[code] == 1:
                codes.append(code)
        found |= np.isin(column.codes, codes)
    return found


def _is_statistic(numeric: list[TableColumn], data: BoolArray, row: int) -> bool:
    """Whether one statistic of the rows above gives each of the row's numbers, as far as they are written."""
    cells = [
        (float(column.numbers[row]), column.numbers[:row][(data & np.isfinite(column.numbers))[:row]])
        for column in numeric
        if np.isfinite(column.numbers[row])
    ]
    with np.errstate(all="ignore"):
        return any(
            all(len(above) > 1 and _rounds_to(float(statistic(above)), value) for value, above in cells)
            for statistic in _STATISTICS
        )


def _rounds_to(exact: float, written: float) -> bool:
    decimals = len(np.format_float_positional(written).partition(".")[2])
    return math.isclose(exact, written, abs_tol=0.501 * 10.0**-decimals)


def _is_sum(numeric: list[TableColumn], above: NDArray[np.intp], row: int) -> bool:
    with np.errstate(all="ignore"):
        ends = [(column.numbers[row], np.nansum(column.numbers[above])) for column in numeric]
    sums = sum(last != 0 and math.isclose(last, total, rel_tol=1e-6) for last, total in ends)
    return bool(2 * sums > sum(not math.isnan(last) for last, _total in ends))


def _notes(columns: list[TableColumn], data: BoolArray) -> BoolArray:
    """Words in place of numbers. Among the data, or with a label that the data has, they are gaps instead."""
    numberless = ~np.any([np.isfinite(column.numbers) for column in columns if column.numeric], axis=0)
    if not numberless.any():
        return np.asarray(numberless)
    among = np.logical_or.accumulate(data) & np.logical_or.accumulate(data[::-1])[::-1]
    header, foreign, known = np.zeros((3, len(data)), bool)
    for column in (column for column in columns if column.words):
        if column.numeric:
            header |= column.codes == _code_of(column, column.name)
            foreign |= column.codes >= 0
        else:
            labels = column.codes[data & (column.codes >= 0)]
            lengths = np.array([*map(len, column.words), 0])  # a gap's code, −1, gives 0
            known |= np.isin(column.codes, labels)
            foreign |= lengths[column.codes] > lengths[labels].max(initial=0)
    notes: BoolArray = numberless & (header | (foreign & ~known & ~among))
    return notes
