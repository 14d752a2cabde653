"""Wrapped text with $…$ mathematics in its lines."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from actviz.state.inline_math import split_math
from actviz.ui.kit.fonts import text_width
from actviz.ui.kit.shapes import Drawing, Rect, Text
from actviz.ui.kit.sheet import LEADING, Sheet
from actviz.ui.kit.typeset import MIN_SCRIPT, Formula, inline_formula
from actviz.ui.kit.wrapping import FIRST_INSERT, INSERT, wrap

_ASCENT = 0.98  # of a line of plain text, in font sizes
_SIDE = 0.06  # beside a formula, in font sizes


class _Item(NamedTuple):
    part: int
    x: float
    baseline: int
    content: str | Formula


class Prose(NamedTuple):
    """Texts that run on from one another, laid out from (0, 0). Each of these parts is drawn on its own."""

    items: tuple[_Item, ...]
    pixels: int
    height: float
    is_cut: bool

    def draw(self, sheet: Sheet, x: float, y: float, part: int, tone: str) -> None:
        colour, pixels = sheet.look.colour(tone), self.pixels
        for item in self.items:
            left, baseline, content = round(x + item.x), round(y + item.baseline), item.content
            if item.part != part or not content:
                continue
            if isinstance(content, str):
                width = text_width(content, "regular", pixels)
                sheet.shapes.append(Text(left, baseline, content, "regular", pixels, colour, width))
            else:
                top = round(baseline - content.ascent * pixels)
                rect = Rect(left, top, round(content.width * pixels), round(content.height * pixels))
                sheet.shapes.append(Drawing(rect, content.svg, colour))

    def start_of(self, part: int) -> tuple[float, float] | None:
        """The left end of the gap before it, at the middle of the line's height."""
        first = next((item for item in self.items if item.part == part), None)
        return first and (first.x, first.baseline - (_ASCENT - LEADING / 2) * self.pixels)


@lru_cache(maxsize=32)
def set_prose(
    parts: tuple[str, ...], pixels: int, width: float, max_height: float, floor: int, gap: float = 0
) -> Prose:
    """What is taller than `max_height` is cut short with …

    No part of a formula is smaller than `floor` pixels. Between parts lies a `gap`, in font sizes.
    """
    text, formulas = _with_inserts(parts, width / pixels, max(1, floor / (MIN_SCRIPT * pixels)))
    widths = tuple((each.width + 2 * _SIDE if each else gap) * pixels for each in formulas)
    items, top, part = list[_Item](), 0.0, 0
    for line in wrap(text, "regular", pixels, width, widths):
        contents = list(_contents(line, formulas))
        inside = [each for each in contents if isinstance(each, Formula)]
        above = max([_ASCENT, *(each.ascent for each in inside)]) * pixels
        below = max([LEADING - _ASCENT, *(each.height - each.ascent for each in inside)]) * pixels
        if items and top + above + below > max_height + 1:
            return Prose(_with_ellipsis(items, pixels, width), pixels, top, is_cut=True)
        x = 0.0
        for content in contents:
            if content is None:
                part += 1
                items.append(_Item(part, x, round(top + above), ""))
                x += gap * pixels
                continue
            side = 0 if isinstance(content, str) else _SIDE * pixels
            items.append(_Item(part, x + side, round(top + above), content))
            x += _width(content, pixels) + 2 * side
        top += above + below
    return Prose(tuple(items), pixels, top, is_cut=False)


def unreadable_math(text: str) -> list[str]:
    return [each.text for each in split_math(text) if each.latex and not inline_formula(each.latex)]


def _with_inserts(parts: Sequence[str], max_width: float, scale: float) -> tuple[str, list[Formula | None]]:
    """One text, in which a character stands for each formula and, with None, for each gap."""
    text, formulas = "", list[Formula | None]()
    for index, part in enumerate(parts):
        if index:
            text += chr(FIRST_INSERT + len(formulas))
            formulas.append(None)
        for stretch in split_math(INSERT.sub("\ufffd", part)):
            if formula := stretch.latex and inline_formula(stretch.latex):
                zoom = min(scale, max(0.1, max_width - 1) / formula.width)
                text += chr(FIRST_INSERT + len(formulas))
                formulas.append(Formula(formula.svg, *(zoom * size for size in formula[1:])))
            else:
                text += stretch.text
    return text, formulas


def _contents(line: str, formulas: Sequence[Formula | None]) -> Iterator[str | Formula | None]:
    for piece in filter(None, re.split(f"({INSERT.pattern})", line)):
        yield formulas[ord(piece) - FIRST_INSERT] if INSERT.match(piece) else piece


def _width(content: str | Formula, pixels: int) -> float:
    return text_width(content, "regular", pixels) if isinstance(content, str) else content.width * pixels


def _with_ellipsis(items: list[_Item], pixels: int, width: float) -> tuple[_Item, ...]:
    last = items[-1]
    if isinstance(last.content, str):
        return *items[:-1], last._replace(content=last.content[:-2] + "…")
    end = last.x + _width(last.content, pixels)
    return *items, last._replace(x=min(end, width - pixels), content="…")
