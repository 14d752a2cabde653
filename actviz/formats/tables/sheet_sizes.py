"""Measuring a workbook before it is read, because calamine fills the whole rectangle around its cells."""

import io
import re
import struct
import zipfile
from collections.abc import Hashable, Iterator
from itertools import accumulate
from typing import IO
from xml.etree.ElementTree import iterparse

from actviz.formats.tables.layout import MAX_LINES, Check
from actviz.formats.tables.refusals import MAX_COLUMNS, too_many_columns, unsupported
from actviz.i18n import _
from actviz.state.tables.tabulate import too_many_rows

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_MAX_UNPACKED = 500_000_000
_MAX_COMPRESSION = 100  # real sheets unpack to about ten times their size
_MAX_AREA = 10_000_000
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>/]{0,200}>""")

# The kinds of record in an xls file, from Microsoft's [MS-XLS]
_START, _END, _PASSWORD, _SHEET, _ROW_OF_NUMBERS, _DIMENSIONS = 0x809, 0x0A, 0x2F, 0x85, 0xBD, 0x200
_CELLS = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _ROW_OF_NUMBERS}

_Cells = Iterator[tuple[Hashable, int, int]]
"""A sheet, and a column and a row that are filled in it."""


def size_refusal(data: bytes, check: Check) -> ValueError | None:
    """Any error that this raises means that the workbook is damaged."""
    if data.startswith(XLS):
        return _area_refusal(_xls_cells(data), check)
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts, names = archive.infolist(), archive.namelist()
    if "xl/workbook.xml" not in names and not (
        "mimetype" in names and archive.open("mimetype").read(99) == ODS
    ):
        return unsupported()
    unpacked, packed = sum(part.file_size for part in parts), sum(part.compress_size for part in parts)
    if unpacked > min(_MAX_UNPACKED, 10_000_000 + _MAX_COMPRESSION * packed):
        return _too_large()
    return _area_refusal(_zipped_cells(archive), check)


def _too_large() -> ValueError:
    return ValueError(_("The workbook is too large. Copy the table into a new one"))


def _area_refusal(cells: _Cells, check: Check) -> ValueError | None:
    extents, area = dict[Hashable, tuple[int, int]](), 0
    for sheet, column, row in cells:
        check()
        if column > MAX_COLUMNS:
            return too_many_columns()
        if row > MAX_LINES:
            return too_many_rows()
        width, height = extents.get(sheet, (0, 0))
        extents[sheet] = max(width, column), max(height, row)
        area += max(width, column) * max(height, row) - width * height
        if area > _MAX_AREA:
            return _too_large()
    return None


def _zipped_cells(archive: zipfile.ZipFile) -> _Cells:
    for part in archive.infolist():
        with archive.open(part) as file:
            for sheet, column, row in (_ods_cells if part.filename == "content.xml" else _xlsx_cells)(file):
                yield (part.filename, sheet), column, row


def _xls_cells(data: bytes) -> _Cells:
    from olefile import OleFileIO
    from python_calamine import PasswordError

    with OleFileIO(io.BytesIO(data)) as container:
        name = next(filter(container.exists, ("Workbook", "Book")), None)  # an encrypted xlsx has neither
        stream = container.openstream(name).read() if name else b""
    for kind, sheet, _size in _records(stream, 0):
        if kind == _PASSWORD:
            raise PasswordError
        if kind == _SHEET:
            yield from _xls_sheet_cells(stream, sheet)


def _xls_sheet_cells(stream: bytes, sheet: int) -> _Cells:
    for kind, place, size in _records(stream, *struct.unpack_from("<I", stream, sheet)):
        if kind == _DIMENSIONS:  # it includes empty cells, but calamine reserves memory by it
            top, bottom, _left, right = struct.unpack_from("<4H" if size == 10 else "<2I2H", stream, place)
            if not top <= bottom <= 1 << 16 or right > MAX_COLUMNS:
                raise ValueError
        elif kind in _CELLS:
            row, column = struct.unpack_from("<2H", stream, place)
            yield sheet, column + ((size - 6) // 6 if kind == _ROW_OF_NUMBERS else 1), row + 1


def _records(stream: bytes, place: int) -> Iterator[tuple[int, int, int]]:
    """The kind, place and size of each, in the workbook's own part or in a sheet, which may hold charts."""
    depth = 0
    while place < len(stream):
        kind, size = struct.unpack_from("<2H", stream, place)
        depth += (kind == _START) - (kind == _END)
        if kind == _END and depth <= 0:
            return
        yield kind, place + 4, size
        place += 4 + size


def _xlsx_cells(file: IO[bytes]) -> _Cells:
    """For each block of the file: its sheet, and the furthest column and row that are filled."""
    tail = b""
    while block := file.read(1 << 17):
        letters, rows = map(set, zip((b"", b"0"), *_FILLED_CELL.findall(tail + block), strict=True))
        yield 0, max(map(_column_number, letters)), max(map(int, rows))
        tail = block[-250:]


def _ods_cells(file: IO[bytes]) -> _Cells:
    """The same for each row. Rows and cells have no addresses there, but say how often they repeat."""
    sheet = row = 0
    for _event, element in iterparse(file):
        if element.tag == _TABLE + "table":
            sheet, row = sheet + 1, 0
        elif element.tag == _TABLE + "table-row":
            row += int(element.get(_TABLE + "number-rows-repeated", 1))
            ends = accumulate(int(cell.get(_TABLE + "number-columns-repeated", 1)) for cell in element)
            filled = (
                end for end, cell in zip(ends, element, strict=True) if len(cell) or _TYPE in cell.attrib
            )
            if column := max(filled, default=0):
                yield sheet, column, row
            element.clear()


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
