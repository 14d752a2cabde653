"""Reading a user's table: CSV, TSV, xlsx or pasted text."""

import io
from pathlib import Path

from actviz.formats.tables.cells import AmbiguousNumber, Mark
from actviz.formats.tables.delimited import delimited_rows
from actviz.formats.tables.layout import Check, as_grid
from actviz.formats.tables.spreadsheet import sheet_rows
from actviz.formats.text import encodable
from actviz.i18n import _
from actviz.lesson.tables.columns import Grid

__all__ = ["SUFFIXES", "AmbiguousNumber", "Check", "Mark", "read_file", "read_text"]

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".xlsm")
MAX_BYTES = 200_000_000


def read_file(path: Path, sheet: str = "", decimal: Mark | None = None, check: Check = bool) -> Grid:
    """The content decides the format. `decimal` settles numbers such as 1,234. A fault is a ValueError."""
    try:
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        message = _("Could not read {name}: {cause}")
        raise ValueError(message.format(name=path.name, cause=error.strerror or error)) from error
    _check_size(len(data))
    name = encodable(path.stem)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(_("This workbook is an old xls or has a password. Save it as plain xlsx or CSV"))
    if data.startswith(b"PK\x03\x04"):
        rows, sheet, sheets = sheet_rows(data, sheet, check)
        return as_grid(name, rows, "", decimal, check)._replace(sheet=sheet, sheets=sheets)
    from bs4.dammit import UnicodeDammit

    # The first that fits. Guessing by statistics misreads tables, which hold few letters.
    encoding = UnicodeDammit(data, user_encodings=["utf-8", "cp932", "cp1252"]).original_encoding or "utf-8"
    return _read(name, data, encoding, decimal, check)


def read_text(text: str, name: str, decimal: Mark | None = None, check: Check = bool) -> Grid:
    _check_size(len(text))
    return _read(name, text.encode(errors="replace"), "utf_8", decimal, check)


def _read(name: str, data: bytes, encoding: str, decimal: Mark | None, check: Check) -> Grid:
    rows, delimiter = delimited_rows(io.TextIOWrapper(io.BytesIO(data), encoding, "replace"))
    return as_grid(name, rows, delimiter, decimal, check)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(_("The table is larger than {most} MB").format(most=MAX_BYTES // 10**6))
