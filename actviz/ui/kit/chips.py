"""Lines of short labelled figures, such as a legend, that wrap and hold still while their numbers change."""

from collections.abc import Sequence
from typing import NamedTuple

from actviz.ui.kit.markers import place_marks
from actviz.ui.kit.shapes import Rect, Shape
from actviz.ui.kit.sheet import Sheet, part

LINE = 1.45
"""The height of a line, in em."""
_GAP, _KEY = 0.9, 1.35


class Chip(NamedTuple):
    label: str
    value: str = ""
    room: float = 0
    """In em, kept for the value whatever it is."""
    key: Shape | None = None
    """Drawn before the label. It lies around the origin."""
    tone: str = "muted"
    bold: bool = False
    term: str = ""
    """The message that pointing at the key or the label shows."""


Lines = list[list[Chip]]


def _width(sheet: Sheet, chip: Chip) -> float:
    return sheet.measure(chip.label, bold=chip.bold) + sheet.em * (
        (_KEY if chip.key else 0) + (chip.room and chip.room + 0.35)
    )


def wrap_chips(sheet: Sheet, chips: Sequence[Chip], width: float, max_lines: int = 2) -> Lines:
    """Chips that do not fit in `max_lines` lines are left out."""
    lines: Lines = []
    x = width
    for chip in chips:
        needed = _width(sheet, chip)
        if x + needed > width:
            lines.append([])
            x = 0
        lines[-1].append(chip)
        x += needed + _GAP * sheet.em
    return lines[:max_lines]


def area_under_chips(sheet: Sheet, lines: Lines, left: float) -> Rect:
    """The data area of a plot that has `lines` above it, and `left` em for its ticks."""
    x, y = sheet.look.px(left), sheet.look.px(LINE * len(lines) + 0.7)
    return Rect(x, y, max(1, sheet.rect.w - x - 0.7 * sheet.em), max(1, sheet.rect.h - y - 1.7 * sheet.em))


def draw_chips(sheet: Sheet, lines: Lines, rect: Rect) -> None:
    for index, line in enumerate(lines):
        x, y = rect.x, rect.y + (index + 0.5) * LINE * sheet.em
        for chip in line:
            _draw_chip(sheet, chip, x, y, rect.right)
            x += _width(sheet, chip) + _GAP * sheet.em


@part
def _draw_chip(sheet: Sheet, chip: Chip, x: float, y: float, right: float) -> None:
    em, left = sheet.em, x
    if chip.key:
        sheet.shapes.append(place_marks(chip.key, (x + 0.55 * em, y)))
        x += _KEY * em
    if chip.label:
        room = right - x - chip.room * em
        width = sheet.text(x, y, chip.label, chip.tone, bold=chip.bold, fit=room)
        sheet.term(chip.term, Rect(left, y - 0.6 * em, x + width - left, 1.2 * em))
        x += width + 0.35 * em
    if chip.value:
        sheet.figure(x, y, chip.value, (chip.room + _GAP / 2) * em, bold=True)
