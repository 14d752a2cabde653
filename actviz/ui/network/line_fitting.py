"""Fitting lines of arithmetic into a rectangle, as large and as full as there is room for."""

import math
from collections.abc import Callable
from typing import NamedTuple

from actviz.state.network.arithmetic.working import WorkingLine
from actviz.state.notation import Runs
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet


class _Layout(NamedTuple):
    size: float
    max_terms: int = 64
    symbols: bool = True
    joined: bool = False
    """Whether a line that continues the one above starts on the same row."""
    paired: bool = False
    """Whether short lines may stand side by side."""
    halved: bool = False
    """Whether the later lines stand in a second column."""
    min_height: float = 0
    """Of the area, in em."""


# From the fullest and largest to the most compact.
_LAYOUTS = (
    *(_Layout(size, min_height=16) for size in (2.7, 2.3)),  # for a card that fills the page
    *(_Layout(size, min_height=10.5) for size in (1.9, 1.65)),
    *(
        layout
        for size in (1.45, 1.3, 1.15, 1)
        for layout in (_Layout(size), _Layout(size, joined=True), _Layout(size, halved=True))
    ),
    *(
        _Layout(1, max_terms, symbols, paired=True)
        for max_terms in (16, 8, 4, 2, 1)
        for symbols in (True, False)
    ),
)

_Row = list[tuple[float, Runs]]


class FittedLines(NamedTuple):
    layout_index: int
    size: float
    pitch: float
    lines: list[WorkingLine]
    pieces: list[tuple[float, float, Runs]]
    """Each with its left edge and the middle of its row."""

    def draw(self, sheet: Sheet, left: float = 0, mask_key: Callable[[str], str] = str) -> None:
        for x, y, runs in self.pieces:
            rect = Rect(left + x, y - self.pitch / 2, sheet.runs(left + x, y, runs, self.size), self.pitch)
            for line in self.lines:
                if line.mask and line.chunks[-1][-1] is runs[-1]:  # a line's result is its last run
                    sheet.spot(None, rect, mask=mask_key(line.mask))


def fit_lines(
    sheet: Sheet, area: Rect, write: Callable[[int, bool], list[WorkingLine]], start: int, slack: float
) -> FittedLines:
    """The first layout from `start` on that fits. `write(max_terms, symbols)` gives the lines."""
    written: dict[tuple[int, bool], list[WorkingLine]] = {}
    for index in range(start, len(_LAYOUTS)):
        size, max_terms, symbols, joined, paired, halved, min_height = _LAYOUTS[index]
        if min_height and area.h < min_height * sheet.em:
            continue
        if (max_terms, symbols) not in written:
            written[max_terms, symbols] = write(max_terms, symbols)
        lines = _join_lines(written[max_terms, symbols]) if joined else written[max_terms, symbols]
        width = area.w - (slack if size > 1 else 0)
        broken = break_rows(sheet, lines, size, width)
        room = int(area.h / max(1.45 * size * sheet.em, 2.05 * sheet.look.floor))
        rows = _pair_rows(sheet, broken, area.w, room) if paired else [[row] for row in broken]
        if halved:
            rows = _split_in_two(sheet, lines, size, area.w, width) or rows
        wide = joined and any(x + sheet.measure_runs(runs, size) > area.w for x, runs in broken)
        if len(rows) <= room and not wide:
            break
    if width < area.w:  # the slack only picks the layout, or the next drawing would break its lines elsewhere
        return fit_lines(sheet, area, write, index, 0)
    rows = rows[:room]
    pitch = min(area.h / max(1, len(rows)), 2.1 * size * sheet.em)
    top = area.cy - len(rows) * pitch / 2
    pieces = [(x, top + (k + 0.47) * pitch, runs) for k, row in enumerate(rows) for x, runs in row]
    return FittedLines(index, size, pitch, lines, pieces)


def _split_in_two(
    sheet: Sheet, lines: list[WorkingLine], size: float, width: float, max_width: float
) -> list[_Row]:
    """Two level columns, read one after the other. Empty if together they are wider than `max_width`."""
    half = len(lines) // 2
    if len(lines) % 2 or lines[half].continues:
        return []
    left, right = (break_rows(sheet, part, size, math.inf) for part in (lines[:half], lines[half:]))
    first, second = (max(x + sheet.measure_runs(runs, size) for x, runs in part) for part in (left, right))
    if first + 2 * sheet.em + second > max_width:
        return []
    start = max(first + 2 * sheet.em, min(width - second, width / 2))
    return [[beside, (start + x, runs)] for beside, (x, runs) in zip(left, right, strict=True)]


def _pair_rows(sheet: Sheet, broken: _Row, width: float, room: int) -> list[_Row]:
    """From the bottom up, a row moves beside the one above, until there are no more rows than `room`."""
    rows, em = [[row] for row in broken], sheet.em
    for k in range(len(rows) - 1, 0, -1):
        (left, above), (indent, runs) = broken[k - 1], broken[k]
        whole = len(rows[k]) == 1 and all(x <= broken[0][0] for x, _runs in broken[k : k + 2])
        min_x, max_x = left + sheet.measure_runs(above) + 1.2 * em, width - sheet.measure_runs(runs) - indent
        if len(rows) > room and whole and min_x <= max_x:
            rows[k - 1 : k + 1] = [[(left, above), (max(min_x, min(max_x, width / 2)), runs)]]
    return rows


def _join_lines(lines: list[WorkingLine]) -> list[WorkingLine]:
    """Each continuation becomes one unbreakable chunk of its line, so it moves down whole if it must."""
    joined: list[WorkingLine] = []
    for line in lines:
        joined.append(
            WorkingLine((*joined.pop().chunks, line.runs), mask=line.mask) if line.continues else line
        )
    return joined


def break_rows(sheet: Sheet, lines: list[WorkingLine], size: float, width: float) -> list[tuple[float, Runs]]:
    """The lines broken into rows, each with its indent."""
    rows: list[tuple[float, Runs]] = []
    indent = 0.0
    for line in lines:
        if not line.continues:
            indent = sheet.measure_runs(line.chunks[0][:1], size)
        x = indent if line.continues else 0.1 * sheet.em
        rows.append((x, ()))
        for chunk in line.chunks:
            extent = sheet.measure_runs(chunk, size)
            if rows[-1][1] and x + extent > width:
                x = indent + sheet.em
                rows.append((x, ()))
            rows[-1], x = (rows[-1][0], rows[-1][1] + chunk), x + extent
    return rows
