"""Finding the table among the rows: under a title, with or without a header, above totals and notes."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

import numpy as np

from actviz.formats.tables.cells import END, Mark, decimal_marks, is_gap, number, parsed, tidy
from actviz.i18n import _
from actviz.lesson.model import MAX_UNITS
from actviz.lesson.tables.columns import Column, Grid, folded
from actviz.lesson.tables.table import MAX_ROWS
from actviz.lesson.tables.tabulate import MAX_NAME, Mask, too_many_rows

Rows = Iterator[tuple[int, list[str]]]
"""Each with its line in the file."""
Check = Callable[[], object]
"""Called often during a long read. It may raise to stop that."""

MAX_COLUMNS = 200
MAX_LINES = MAX_ROWS + 1000
_SUBTOTAL = re.compile(r".*(sub-?total|小計|集計)")
_TOTAL = re.compile(
    r"(.+ )?(totals?|sum|mean|average|avg\.?|summe|gesamt|合計|総計|計|平均値?)( ?[:(].*)?"
    r"|min|max|median|sd|std|count"
)


def no_table() -> ValueError:
    return ValueError(_("No table was found. It needs rows of numbers in two or more columns"))


def too_many_columns() -> ValueError:
    return ValueError(
        _("The table has more than {most} columns. Up to 64 can be features").format(most=MAX_COLUMNS)
    )


def as_grid(name: str, rows: Rows, delimiter: str, decimal: Mark | None, check: Check) -> Grid:
    rows = _filled(rows)
    head = list(islice(rows, 100))
    header, start, width = _header([row for _line, row in head])
    if header and len(header) < width:
        message = _("Line {line} has {cells} cells, but the header has {names}. Check the separators")
        line = next(line for line, row in head[start:] if len(row) == width)
        raise ValueError(message.format(line=line, cells=width, names=len(header)))
    texts, lines = _transposed(chain(head[start:], rows), max(width, len(header)), check)
    marks = decimal_marks(texts, delimiter, decimal, lines.__getitem__)
    columns: list[Column] = []
    for mark, title in zip(marks, header + [""] * (len(marks) - len(header)), strict=True):
        check()
        numbers, codes, words = parsed(texts.pop(0), mark)
        if title or words or np.isfinite(numbers).any():
            # A nameless first column under a header holds the row names of R or pandas.
            title = title or ("#" if header and not columns else "")
            columns.append(Column(_unique(title, columns), bool(title), numbers, codes, words))
    if len(columns) < 2 or not any(column.numeric for column in columns):
        raise no_table()
    kept = ~_asides(columns)
    if kept.sum() > MAX_ROWS:
        raise too_many_rows()
    if not kept.any():
        raise no_table()
    for index, column in enumerate(columns):
        columns[index] = replace(column, numbers=column.numbers[kept], codes=column.codes[kept])
    places = np.array(lines, np.int32)
    shown = tuple(column for column in columns if column.named or column.filled.any())
    return Grid(name[:MAX_NAME], shown, places[kept], tuple(places[~kept].tolist()))


def _filled(rows: Rows) -> Rows:
    for line, row in rows:
        if len(row) > MAX_COLUMNS:
            if "".join(row[MAX_COLUMNS:]).strip():
                raise too_many_columns()
            row = row[:MAX_COLUMNS]
        if any(map(str.strip, row)):
            yield line, row


def _header(head: list[list[str]]) -> tuple[list[str], int, int]:
    """The column names if there are any, the first row under them, and the usual number of cells in a row."""
    # Each cell as "n" for a number, " " for a gap or "w" for a word
    kinds = [
        "".join(" " if is_gap(c) else "w" if math.isnan(number(c)) else "n" for c in row) for row in head
    ]
    body = [row for row in kinds if "n" in row]
    if not body:
        raise no_table()
    body = body[len(body) // 3 :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    across = ["".join(cells) for cells in zip_longest(*body, fillvalue=" ")][:width]
    used = [k for k, cells in enumerate(across) if 2 * cells.count(" ") < len(cells)]
    numeric = [k for k in used if across[k].count("n") > across[k].count("w")]
    is_data = [2 * sum(row[k : k + 1] == "n" for k in numeric) > len(numeric) for row in kinds]
    if not any(is_data):
        raise no_table()
    # "Year, 2024" can pass for data, but the header follows it.
    is_names = [all(row[k : k + 1] == "w" for k in used) for row in kinds]
    first = is_data.index(True)
    if any(is_names[first : first + 3]) and not any(is_names[:first]):
        first = next((k for k in range(is_names.index(True), len(head)) if is_data[k]), first)
    names = {k: _names(head[k], width) for k in range(first)}
    if _has_numeric_names(head[first:], kinds[first:], used):
        names = {first: head[first]}

    def merit(k: int) -> tuple[bool, int, int]:
        """A title is too short, a sentence has the wrong number of commas, and units repeat."""
        return (
            abs(len(names[k]) - width) <= 1,
            len({names[k][j] for j in used if j < len(names[k])} - {""}),
            k,
        )

    full = [
        k for k in names if 2 * sum(map(bool, names[k][:width])) > len(used) or 2 * merit(k)[1] > len(used)
    ]
    full += [k for k in names if not full and k == first - 1 and len(names[k]) > 2 and all(names[k])]
    if not full:
        return [], first, width
    best = max(full, key=merit)
    header = [tidy(cell)[:MAX_NAME] for cell in names[best]]
    if len(header) < width and max(used) < len(header):  # the rows end with a separator
        width = len(header)
    elif len(header) == width - 1:
        row_names = {row[0] for row in head[first:]}
        header = ["", *header] if len(row_names) == len(head) - first else [*header, ""]
    return header, best + 1, width


def _names(row: list[str], width: int) -> list[str]:
    """numpy and gnuplot write the header as a comment."""
    first = re.sub(r"^# +(?=\S)(?!of )", "", row[0])
    return row[1:] if first == "#" and len(row) == width + 1 else [first, *row[1:]]


def _has_numeric_names(rows: list[list[str]], kinds: list[str], used: list[int]) -> bool:
    """Whether the first row is a header like 0, 1, 2, 3 or 400, 450, 500, label."""
    top = [number(cell) for cell, kind in zip(rows[0], kinds[0], strict=True) if kind == "n"]
    steps = np.diff(np.nan_to_num(top, posinf=0, neginf=0).clip(-1e15, 1e15))
    if len(rows) < 6 or len(top) < 2 or not (steps > 0).all():
        return False
    for k in (k for k in used if kinds[0][k : k + 1] == "w"):
        below = Counter(folded(row[k]) for row in rows[1:] if k < len(row))
        labels = len(below) <= min(MAX_UNITS, len(rows) / 3)
        if (labels and folded(rows[0][k]) not in below) or (not labels and kinds[1][k : k + 1] == "n"):
            return True
    return bool(len(top) > 2 and top[0] == 0 and (steps == 1).all() and "." not in "".join(rows[0]))


def _transposed(rows: Rows, width: int, check: Check) -> tuple[list[str], list[int]]:
    pieces: list[list[str]] = [[] for _column in range(width)]
    lines: list[int] = []
    while chunk := list(islice(rows, 500)):
        check()
        lines += [line for line, _row in chunk]
        if len(lines) > MAX_LINES:
            raise too_many_rows()
        fitted = (row if len(row) == width else _fitted(row, width) for _line, row in chunk)
        for column, cells in zip(pieces, zip(*fitted, strict=True), strict=True):
            column.append(END.join(cells))
    if not lines:
        raise no_table()
    return [END.join(pieces.pop(0)) for _column in range(width)], lines


def _fitted(row: list[str], width: int) -> list[str]:
    """A row that runs on may have slipped sideways, so none of it is trusted. A remark stands apart."""
    return [""] * width if "".join(row[width : width + 1]).strip() else (row + [""] * width)[:width]


def _unique(title: str, before: list[Column]) -> str:
    name = title or _("column {number}").format(number=len(before) + 1)
    taken = {column.name for column in before}
    return next(each for each in chain([name], (f"{name} ({k})" for k in range(2, 999))) if each not in taken)


def _asides(columns: list[Column]) -> Mask:
    """Notes, repeated headers and totals."""
    numeric = [column for column in columns if column.numeric]
    has_number = np.any([np.isfinite(column.numbers) for column in numeric], axis=0)
    has_word = np.any([column.codes >= 0 for column in (columns[0], *numeric)], axis=0)
    aside: Mask = ~has_number & has_word
    for column in (column for column in columns if column.words and not column.sparse):
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.words))
        # "average" is a class if it is used more than once.
        totals = [
            code
            for code, word in enumerate(map(str.casefold, column.words))
            if len(word) < 40
            and (
                _SUBTOTAL.fullmatch(word)
                or (_TOTAL.fullmatch(word) and (column.numeric or counts[code] == 1))
            )
        ]
        aside |= np.isin(column.codes, totals)
    rows = np.flatnonzero(~aside & has_number)
    if len(rows) > 4:
        with np.errstate(all="ignore"):
            ends = [(column.numbers[rows[-1]], np.nansum(column.numbers[rows[:-1]])) for column in numeric]
        sums = sum(last != 0 and math.isclose(last, total, rel_tol=1e-6) for last, total in ends)
        aside[rows[-1]] = 2 * sums > sum(not math.isnan(last) for last, _total in ends)
    return aside
