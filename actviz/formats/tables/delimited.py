"""Splitting text into rows of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from actviz.formats.tables.layout import Rows, no_table
from actviz.i18n import _

_DELIMITERS = ("\t", ";", ",", "|", "，", "、")
_SPACED = re.compile(r"[^,]+|[-+]?\d+,\d+")  # the words of 5,1 3,5 setosa
_LONGEST_LINE = 100_000
_MOST_LINES = 1_100_000  # a spreadsheet may save all its empty rows


def delimited_rows(text: TextIO) -> tuple[Rows, str]:
    """The rows, and what separates their cells."""
    lines = _lines(text)
    head = list(islice(lines, 200))
    delimiter = _delimiter(head)
    return _rows(chain(head, lines), delimiter), delimiter


def _lines(text: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
        if len(line) == _LONGEST_LINE or number > _MOST_LINES:
            raise ValueError(_("Line {line} is beyond the size of a table").format(line=number))
        yield line.lstrip("\ufeff").replace("\0", "")


def _delimiter(head: list[str]) -> str:
    """Judged on the lines that hold data, so that a title or a note has no say."""
    import clevercsv

    lines = [line for line in head if re.search(r"\d", line) and not line.startswith("#")]
    if not lines:
        raise no_table()
    middle = lines[len(lines) // 3 :][: max(3, min(20, len(lines) // 2))]
    sample = [re.sub(" +", " ", line[:1000]).strip(" \n") for line in middle]
    common = [each for each in _DELIMITERS if 2 * sum(each in line for line in sample) > len(sample)]
    if common == [","] and all(" " in line and all(map(_SPACED.fullmatch, line.split())) for line in sample):
        return " "
    if len(common) < 2:
        return common[0] if common else " "
    # Only the layout matters here, and CleverCSV's patterns are slow on some long words.
    plain = re.sub(r"[^\d\s\"" + "".join(_DELIMITERS) + ".-]+", "a", "\n".join(sample))
    dialect = clevercsv.Detector().detect(plain, common, method="consistency")
    return (dialect and dialect.delimiter) or common[0]


def _rows(lines: Iterator[str], delimiter: str) -> Rows:
    if delimiter == " ":
        lines = (line.replace("\u3000", " ").replace("\t", " ").strip(" \n") + "\n" for line in lines)
    reader, line, width = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1, 0
    try:
        for row in reader:
            if reader.line_num > line and _swallowed(row, delimiter, width):
                raise csv.Error
            yield line, row
            line, width = reader.line_num + 1, len(row) or width
    except csv.Error:
        raise ValueError(
            _("Line {line} opens a quotation mark that is not closed").format(line=line)
        ) from None


def _swallowed(row: list[str], delimiter: str, width: int) -> bool:
    """Whether a cell of several lines holds what looks like further rows."""
    inner = (part for cell in row for part in cell.split("\n")[1:])
    return any(part.count(delimiter) == width - 1 > 0 and re.search(r"\d", part) for part in inner)
