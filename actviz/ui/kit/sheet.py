"""What a widget draws. Positions are in pixels, text sizes in em, and colours are roles ("tones")."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, wraps
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

import msgspec
from msgspec.structs import replace

from actviz.state.notation import Run
from actviz.state.terms import Term
from actviz.ui.kit import text as typography
from actviz.ui.kit.fonts import Face, text_width, with_zeros
from actviz.ui.kit.icons import icon
from actviz.ui.kit.shapes import Box, Drawing, Group, Line, Path, Point, Rect, Shape, Text
from actviz.ui.kit.theme import Look
from actviz.ui.kit.typeset import Formula
from actviz.ui.kit.wrapping import wrap

Align = Literal["left", "centre", "right"]
_SHIFT: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}
_BASELINE = 0.33  # below the middle of a line, in font sizes
LEADING = 1.3

_P = ParamSpec("_P")
_T = TypeVar("_T")

Place = Rect | tuple[Point, Point]
"""Where a term is drawn: an area, or the ends of a line."""


class Spot(NamedTuple):
    """A place that answers the pointer. If `mask` is set, its value can be hidden as "?" under that key."""

    key: Hashable
    rect: Rect
    tip: str = ""
    mask: str = ""


class _Part(msgspec.Struct):
    result: object
    shapes: list[Shape]
    spots: list[Spot]
    terms: list[tuple[Term, Rect]]


_Parts = dict[Hashable, _Part]


class Sheet:
    """Collects shapes, later ones on top. The y of a text is the middle of its line."""

    def __init__(self, look: Look, width: float = 0, height: float = 0) -> None:
        self.look, self.em = look, look.em
        self.rect = Rect(0, 0, width, height)
        self.shapes: list[Shape] = []
        self.spots: list[Spot] = []
        self.terms: list[tuple[Term, Rect]] = []
        self._parts: _Parts = {}
        self._last_parts: _Parts = {}

    def follow_with(self, look: Look, width: float, height: float) -> "Sheet":
        """An empty sheet for the next frame, which can repeat this one's parts."""
        sheet = Sheet(look, width, height)
        if look == self.look and sheet.rect == self.rect:
            sheet._last_parts = self._parts
        return sheet

    def _record_part(self, draw: Callable[..., Any], arguments: tuple[object, ...]) -> _Part:
        outer, self.shapes, self.spots, self.terms = (self.shapes, self.spots, self.terms), [], [], []
        part = _Part(draw(self, *arguments), self.shapes, self.spots, self.terms)
        self.shapes, self.spots, self.terms = outer
        return part

    def font_size(self, size: float) -> int:
        return self.look.font_size(size)

    def measure(self, text: str, size: float = 1, bold: bool = False) -> float:
        return text_width(text, _face(bold), self.look.font_size(size))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        tone: str = "ink",
        size: float = 1,
        bold: bool = False,
        align: Align = "left",
        fit: float | None = None,
    ) -> float:
        """One line, cut short if it is wider than `fit`. Returns its width."""
        self.shapes.append(shape := _text(self.look, x, y, text, tone, size, bold, align, fit, None))
        return shape.width

    def figure(
        self,
        x: float,
        y: float,
        text: str,
        room: float,
        tone: str = "ink",
        size: float = 1,
        bold: bool = False,
        align: Align = "left",
    ) -> float:
        """A number, which must not be cut short: a long one shrinks, down to the smallest text, to fit."""
        shape = _text(self.look, x, y, with_zeros(text), tone, size, bold, align, None, room)
        self.shapes.append(replace(shape, text=text))
        return shape.width

    def wrap(self, text: str, width: float, size: float = 1, bold: bool = False) -> tuple[str, ...]:
        return wrap(text, _face(bold), self.font_size(size), width)

    def paragraph(
        self,
        rect: Rect,
        text: str,
        tone: str = "ink",
        size: float = 1,
        bold: bool = False,
        align: Align = "left",
    ) -> float:
        """Wrapped text from the top of `rect`, cut short if it is too long. Returns its height."""
        lines, pitch = self.wrap(text, rect.w, size, bold), LEADING * self.font_size(size)
        count = max(1, int(rect.h / pitch + 0.1))
        kept = [*lines[: count - 1], " ".join(lines[count - 1 :])] if len(lines) > count else lines
        for index, line in enumerate(kept):
            x, y = rect.x + _SHIFT[align] * rect.w, rect.y + (index + 0.5) * pitch
            self.text(x, y, line, tone, size, bold, align, fit=rect.w)
        return len(kept) * pitch

    def measure_runs(self, runs: Iterable[Run], size: float = 1) -> float:
        return _width(self.look, tuple(runs), size)

    def runs(self, x: float, y: float, runs: Iterable[Run], size: float = 1, align: Align = "left") -> float:
        """One line of mathematics. Returns its width."""
        return _draw_runs(self, x, y, tuple(runs), size, align)

    def formula(self, x: float, y: float, formula: Formula, size: float = 1, tone: str = "ink") -> float:
        pixels = size * self.em
        top = (
            y - formula.height * pixels / 2
            if formula.height > 1.8
            else y + (_BASELINE - formula.ascent) * pixels
        )
        rect = Rect(x, top, formula.width * pixels, formula.height * pixels).rounded()
        self.shapes.append(Drawing(rect, formula.svg, self.look.colour(tone)))
        return rect.w

    def icon(self, x: float, y: float, name: str, tone: str = "ink", size: float = 1.1) -> None:
        rect = Rect.around(x, y, size * self.em, size * self.em).rounded()
        self.shapes.append(Drawing(rect, icon(name), self.look.colour(tone)))

    def box(
        self, rect: Rect, fill: str = "", stroke: str = "", width: float = 0.075, radius: float = 0.4
    ) -> None:
        """`width` and `radius` are in em, as for every line."""
        self.shapes.append(_box(self.look, rect, fill, stroke, width, radius))

    def disc(
        self, x: float, y: float, radius: float, fill: str = "", stroke: str = "", width: float = 0.075
    ) -> None:
        self.box(Rect.around(x, y, 2 * radius, 2 * radius), fill, stroke, width, radius / self.em)

    def rule(self, start: Point, end: Point, tone: str = "line", width: float = 0.05) -> None:
        """A crisp horizontal or vertical line."""
        (left, right), (top, bottom) = sorted((start[0], end[0])), sorted((start[1], end[1]))
        thick = round(self.look.stroke(width))
        rect = Rect.around(
            (left + right) / 2, (top + bottom) / 2, right - left or thick, bottom - top or thick
        )
        self.shapes.append(Box(rect.rounded(), self.look.colour(tone)))

    def line(self, start: Point, end: Point, tone: str, width: float = 0.075, dashed: bool = False) -> None:
        self.shapes.append(Line(start, end, self.look.colour(tone), self.look.stroke(width), dashed))

    def path(self, points: Iterable[Point], fill: str = "", stroke: str = "", width: float = 0.075) -> None:
        colour = self.look.colour
        fill, stroke = fill and colour(fill), stroke and colour(stroke)
        self.shapes.append(Path(tuple(points), fill, stroke, self.look.stroke(width)))

    def bar(self, rect: Rect, share: float, tone: str) -> None:
        """A track, filled from the left by `share` of its width."""
        self.box(rect, "well", radius=0.25)
        self.fill_bar(rect, share, tone)

    def fill_bar(self, track: Rect, share: float, tone: str) -> None:
        x, y, w, h = track
        if share * w >= 0.5:
            self.box(Rect(x, y, round(min(share, 1) * w), h), tone, radius=0.25)

    def spot(self, key: Hashable, rect: Rect, tip: str = "", mask: str = "") -> None:
        self.spots.append(Spot(key, rect, tip, mask))

    def term(self, term: Term | None, rect: Rect) -> None:
        """Say what is drawn in `rect`. A run says so by itself."""
        if term:
            self.terms.append((term, rect))

    def group(self, rect: Rect | None = None) -> Group:
        """All that was drawn here, as one shape that is cached as a picture."""
        return Group((rect or self.rect).rounded(), tuple(self.shapes))


def part(draw: Callable[Concatenate[Sheet, _P], _T]) -> Callable[Concatenate[Sheet, _P], _T]:
    """For a function that draws from its arguments alone, which are hashable and given by position.

    Called with the same ones as in the last frame, it does not run: the sheet repeats what it drew.
    """

    @wraps(draw)
    def draw_or_repeat(sheet: Sheet, /, *arguments: _P.args, **_named: _P.kwargs) -> _T:
        key = draw, arguments
        drawn = sheet._parts[key] = sheet._last_parts.get(key) or sheet._record_part(
            draw, arguments, **_named
        )
        sheet.shapes += drawn.shapes
        sheet.spots += drawn.spots
        sheet.terms += drawn.terms
        return drawn.result  # type: ignore[return-value]

    return draw_or_repeat


@part
def _draw_runs(sheet: Sheet, x: float, y: float, runs: tuple[Run, ...], size: float, align: Align) -> float:
    look, pixels = sheet.look, sheet.font_size(size)
    x -= _SHIFT[align] and _SHIFT[align] * _width(look, runs, size)
    baseline, total = round(y + _BASELINE * pixels), 0.0
    for run in runs:
        shapes, width = _place_run(look, run, pixels, round(x + total), baseline)
        sheet.shapes += shapes
        if run.term:
            sheet.terms.append((run.term, Rect(x + total, y - 0.65 * pixels, width, 1.4 * pixels)))
        total += width
    return total


# Most of a drawing is the same as in the last frame, so the commonest shapes are cached.


@lru_cache(maxsize=1024)
def _text(
    look: Look,
    x: float,
    y: float,
    text: str,
    tone: str,
    size: float,
    bold: bool,
    align: Align,
    fit: float | None,
    room: float | None,
) -> Text:
    face, pixels = _face(bold), look.font_size(size)
    if fit is not None:
        text = typography.elide(text, face, pixels, fit)
    width = text_width(text, face, pixels)
    if room is not None and width > room:
        return _text(look, x, y, text, tone, size * 0.97 * room / width, False, align, fit, None)
    x, baseline = round(x - _SHIFT[align] * width), round(y + _BASELINE * pixels)
    return Text(x, baseline, text, face, pixels, look.colour(tone), width)


@lru_cache(maxsize=1024)
def _box(look: Look, rect: Rect, fill: str, stroke: str, width: float, radius: float) -> Box:
    if (fill, stroke) == ("selected", "ink"):
        stroke = "selected_edge"
    fill, stroke = fill and look.colour(fill), stroke and look.colour(stroke)
    return Box(rect.rounded(), fill, stroke, look.stroke(width), radius * look.em)


@lru_cache(maxsize=1024)
def _place_run(look: Look, run: Run, pixels: int, x: int, baseline: int) -> tuple[list[Text], float]:
    pieces, total = typography.set_run(run, pixels, look.floor)
    colour = look.colour(run.tone)
    return [
        Text(x + round(across), baseline + round(down), text, face, size, colour, width)
        for across, down, text, face, size, width in pieces
    ], total


@lru_cache(maxsize=1024)
def _width(look: Look, runs: tuple[Run, ...], size: float) -> float:
    return sum(typography.set_run(run, look.font_size(size), look.floor)[1] for run in runs)


def _face(bold: bool) -> Face:
    return "bold" if bold else "regular"
