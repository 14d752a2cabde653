"""The rows of a workbook: xlsx, xls or ods."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from actviz.formats.tables.layout import Check, Rows
from actviz.formats.tables.refusals import no_table
from actviz.formats.tables.sheet_sizes import ODS, XLS, ZIP, size_refusal
from actviz.i18n import _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_MAX_MERGED = 5_000_000  # bytes; finding merged cells reads a sheet twice


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, XLS))


def sheet_rows(data: bytes, wanted: str, check: Check) -> tuple[Rows, str, tuple[str, ...]]:
    """The rows of the wanted sheet or else of the likely one, its name, and the names of all."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _report_as_damaged():
        refusal = size_refusal(data, check)
    if refusal:
        raise refusal
    merged = len(data) < _MAX_MERGED and ODS not in data[:100]  # calamine knows none in an ods file
    with _report_as_damaged(), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheets = {
            each.name: book.get_sheet_by_name(each.name, load_merged_cells=merged)
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        }
        amounts = {name: _amount_of_data(sheet) for name, sheet in sheets.items() if sheet.height}
    if not amounts:
        raise no_table()
    if wanted and wanted not in amounts:
        message = _("There is no sheet “{name}”. The sheets are: {names}")
        raise ValueError(message.format(name=wanted, names=", ".join(amounts)))
    # The first sheet with at least half as much data as the fullest, which skips a title or a summary
    name = wanted or next(name for name, count in amounts.items() if 2 * count >= max(amounts.values()))
    return _rows(sheets[name], merged), name, tuple(amounts)


@contextmanager
def _report_as_damaged() -> Iterator[None]:
    """zipfile and calamine raise many kinds of error, and a panic in calamine is not even an Exception."""
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError:
        raise ValueError(_("This workbook has a password. Save a copy without one")) from None
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise ValueError(_("This workbook is damaged")) from error


def _amount_of_data(sheet: "CalamineSheet") -> int:
    """A number counts for more than a word, which may be part of a description."""
    return sum(
        10 if str(cell)[-1:].isdigit() else cell != ""
        for row in islice(sheet.iter_rows(), 200)
        for cell in row
    )


def _rows(sheet: "CalamineSheet", merged: bool) -> Rows:
    """A label merged down over several rows belongs to each of them."""
    with _report_as_damaged():
        left, merges = (sheet.start or (0, 0))[1], (merged and sheet.merged_cell_ranges) or ()
        ends = {(top, column - left): bottom for (top, column), (bottom, last) in merges if column == last}
        tops, running = {top for top, _column in ends}, dict[int, tuple[int, str]]()
        for index, row in enumerate(sheet.iter_rows()):
            cells = list(map(_text, row))
            if index in tops:
                running |= {k: (ends[index, k], cell) for k, cell in enumerate(cells) if (index, k) in ends}
            for column, (bottom, text) in running.items():
                cells[column] = text if index <= bottom else cells[column]
            yield index + 1, cells


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # a spreadsheet's own precision
    return str(cell).replace("\0", "")
