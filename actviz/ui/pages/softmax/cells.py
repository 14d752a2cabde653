"""What the flow and the bag are made of: a figure with its working, above a bar."""

from collections.abc import Sequence
from typing import NamedTuple

from actviz.state.figure import Figure
from actviz.state.notation import Runs
from actviz.state.pages.softmax.working import equals
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet


class ClassRow(NamedTuple):
    """The heights of one class's line of text and its bar. `size` is that of the text."""

    line: Rect
    bar: Rect
    size: float

    def within(self, column: Rect) -> "ClassRow":
        x, _y, w, _h = column
        return ClassRow(Rect(x, self.line.y, w, self.line.h), Rect(x, self.bar.y, w, self.bar.h), self.size)

    @property
    def flat(self) -> bool:
        """With no room for two levels, the text stands on a pale bar."""
        return self.line == self.bar

    @property
    def rect(self) -> Rect:
        return self.line._replace(h=self.bar.bottom - self.line.y)


def rows(area: Rect, count: int, em: float, max_size: float) -> list[ClassRow]:
    """Evenly spread over `area`, with text up to the size `max_size`."""
    pitch = area.h / count
    if pitch < 2.7 * em:
        height = min(1.8 * em, 0.86 * pitch)
        lines = (area._replace(y=area.y + (k + 0.5) * pitch - height / 2, h=height) for k in range(count))
        return [ClassRow(line, line, 1) for line in lines]
    size = max(1, min(max_size, round(pitch / (3.3 * em), 1)))
    line = min(2 * size * em, 0.54 * pitch)
    bar = min(1.5 * size * em, 0.29 * pitch)
    tops = (area.y + (k + 0.5) * pitch - (line + bar) / 2 for k in range(count))
    return [ClassRow(area._replace(y=y, h=line), area._replace(y=y + line, h=bar), size) for y in tops]


def draw_bar(sheet: Sheet, row: ClassRow, share: float, tone: str) -> None:
    sheet.bar(row.bar, share, sheet.look.tint(tone, 0.42) if row.flat else tone)


def draw_figures(
    sheet: Sheet,
    column: Sequence[ClassRow],
    figures: Sequence[Figure],
    workings: Sequence[tuple[str, float]] = (),
    tone: str = "ink",
) -> None:
    """At the right of each line. A working is a text and what it comes to by hand.

    The workings stand before their figures at one size, or not at all. A hidden figure keeps its working.
    """
    size, room = column[0].size, column[0].line.w - 0.2 * sheet.em
    leads = [
        text and text + equals(by_hand, figure)[0].text
        for figure, (text, by_hand) in zip(figures, workings, strict=False)
    ]
    widths = [sheet.measure(figure.text, size, True) for figure in figures]

    def fits(lead_size: float) -> bool:
        return all(sheet.measure(lead, lead_size) + w <= room for lead, w in zip(leads, widths, strict=False))

    lead_size = next(filter(fits, (0.87 * size, 0.7 * size)), None)
    for k, (row, figure) in enumerate(zip(column, figures, strict=True)):
        right, y = row.line.x + room, row.line.cy
        sheet.figure(right, y, figure.text, room, tone, size, True, "right")
        if leads and lead_size:
            ink = "ink" if row.flat or figure.text == "?" else "muted"
            sheet.text(right - widths[k], y, leads[k], ink, lead_size, align="right")


def bar_length(figure: Figure) -> float:
    """The length of its bar, which must not give a hidden figure away."""
    return 0 if figure.text == "?" else figure.exact


def first_fitting(sheet: Sheet, room: float, size: float, *options: Runs) -> Runs:
    return next((runs for runs in options if sheet.measure_runs(runs, size) <= room), ())


def draw_heading(sheet: Sheet, x: float, y: float, text: str, room: float, size: float) -> None:
    sheet.figure(x, y, text, room, "muted", min(size, 1.15), True, "centre")
