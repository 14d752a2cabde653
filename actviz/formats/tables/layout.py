"""Finding the table among the rows: under a title, with or without a header, above totals and notes."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from actviz.core.arrays import BoolArray
from actviz.formats.tables.cells import END, decimal_marks, na_cells, parse_column, tidy
from actviz.formats.tables.header import TableHeader, find_header
from actviz.formats.tables.non_data import non_data_rows
from actviz.formats.tables.options import ReadOptions
from actviz.formats.tables.refusals import MAX_CELLS, MAX_COLUMNS, no_table, too_many_cells, too_many_columns
from actviz.i18n import _
from actviz.state.schema.table import MAX_ROWS
from actviz.state.tables.columns import Grid, TableColumn
from actviz.state.tables.tabulate import MAX_NAME, too_many_rows

Rows = Iterator[tuple[int, list[str]]]
"""Each with its line in the file."""
Check = Callable[[], object]
"""Called often during a long read. It may raise to stop that."""

MAX_LINES = MAX_ROWS + 1000
_MAX_CELL = 100  # characters


def as_grid(name: str, rows: Rows, delimiter: str, options: ReadOptions, check: Check) -> Grid:
    rows = _non_empty_rows(rows)
    head = list(islice(rows, 100))
    header, start, width = _header(head, options.header)
    texts, lines = _transpose(chain(head[start:], rows), max(width, len(header)), check)
    marks = decimal_marks(texts, delimiter, options.decimal, lines.__getitem__)
    columns, nas = list[TableColumn](), dict[int, BoolArray]()
    for mark, title in zip(marks, header + [""] * (len(marks) - len(header)), strict=True):
        check()
        text = texts.pop(0)
        numbers, codes, words = parse_column(text, mark)
        if title or words or np.isfinite(numbers).any():
            if "NA" in text:
                nas[len(columns)] = na_cells(text)
            # A nameless first column under a header holds the row names of R or pandas.
            title = title or ("#" if header and not columns else "")
            columns.append(TableColumn(_unique(title, columns), bool(title), numbers, codes, words))
    if len(columns) < 2 or not any(
        column.numeric or column.distinct < column.filled.sum() for column in columns
    ):
        raise no_table()
    kept = ~non_data_rows(columns)
    if kept.sum() > MAX_ROWS:
        raise too_many_rows()
    if not kept.any():
        raise no_table()
    for index, column in enumerate(columns):
        columns[index] = replace(column, numbers=column.numbers[kept], codes=column.codes[kept])
    _read_nas(columns, {k: na[kept] for k, na in nas.items() if na[kept].any()}, options.na_is_class)
    places = np.array(lines, np.int32)
    return Grid(
        name[:MAX_NAME],
        tuple(column for column in columns if column.named or column.filled.any()),
        places[kept],
        tuple(places[~kept].tolist()),
        header=head[start - 1][0] if header else 0,
        top=tuple((line, tidy(", ".join(row)[:200])) for line, row in head[: start + 2][-10:]),
    )


def _header(head: list[tuple[int, list[str]]], wanted: int | None) -> TableHeader:
    places = {0: -1} | {line: index for index, (line, _row) in enumerate(head)}
    if wanted is not None and wanted not in places:
        message = _("Line {line} cannot be the header: it is empty, or too far down")
        raise ValueError(message.format(line=wanted))
    header = find_header([row for _line, row in head], None if wanted is None else places[wanted])
    if 0 < len(header.names) < header.width:
        message = _("Line {line} has {cells} cells, but the header has {names}. Check the separators")
        line = next(line for line, row in head[header.start :] + head if len(row) == header.width)
        raise ValueError(message.format(line=line, cells=header.width, names=len(header.names)))
    return header


def _read_nas(columns: list[TableColumn], nas: dict[int, BoolArray], is_class: bool | None) -> None:
    """NA is a class if another class is in capitals, NA is not rare, and no numeric column has an NA."""
    among_numbers = any(columns[index].numeric for index in nas)
    for index, na in nas.items():
        column = columns[index]
        if column.numeric or not column.filled.any():
            continue
        used, counts = np.unique(column.codes[column.codes >= 0], return_counts=True)
        alike = any(column.words[code].isupper() for code in used) and 2 * na.sum() >= counts.min()
        if (alike and not among_numbers) if is_class is None else is_class:
            codes = np.where(na, np.int32(len(column.words)), column.codes)
            columns[index] = replace(column, codes=codes, words=(*column.words, "NA"), na="class")
        else:
            columns[index] = replace(column, na="gap")


def _non_empty_rows(rows: Rows) -> Rows:
    for line, row in rows:
        if len(row) > MAX_COLUMNS:
            if "".join(row[MAX_COLUMNS:]).strip():
                raise too_many_columns()
            row = row[:MAX_COLUMNS]
        if any(map(str.strip, row)):
            yield line, row


def _transpose(rows: Rows, width: int, check: Check) -> tuple[list[str], list[int]]:
    pieces: list[list[str]] = [[] for _column in range(width)]
    lines: list[int] = []
    while chunk := list(islice(rows, 500)):
        check()
        lines += [line for line, _row in chunk]
        if len(lines) > MAX_LINES:
            raise too_many_rows()
        if len(lines) * width > MAX_CELLS:
            raise too_many_cells(width)
        fitted = (row if len(row) == width else _fit_to_width(row, width) for _line, row in chunk)
        for column, cells in zip(pieces, zip(*fitted, strict=True), strict=True):
            column.append(END.join(map(_shorten, cells) if max(map(len, cells)) > _MAX_CELL else cells))
    if not lines:
        raise no_table()
    return [END.join(pieces.pop(0)) for _column in range(width)], lines


def _shorten(cell: str) -> str:
    """A search through a column of long texts would hold the GIL. The checksum keeps them different."""
    text = cell.strip()
    return text if len(text) <= _MAX_CELL else f"{text[: _MAX_CELL - 9]}…{zlib.crc32(text.encode()):08x}"


def _fit_to_width(row: list[str], width: int) -> list[str]:
    """A row with too many cells may be misaligned, so it is blanked. A remark after an empty cell is cut."""
    return [""] * width if "".join(row[width : width + 1]).strip() else (row + [""] * width)[:width]


def _unique(title: str, before: list[TableColumn]) -> str:
    name = title or _("column {number}").format(number=len(before) + 1)
    taken = {column.name for column in before}
    return next(each for each in chain([name], (f"{name} ({k})" for k in range(2, 999))) if each not in taken)
