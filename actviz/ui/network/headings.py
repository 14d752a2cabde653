"""The headings of the diagram's columns."""

from itertools import pairwise
from typing import NamedTuple

from actviz.i18n import _
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.network.geometry import Geometry
from actviz.ui.network.names import column_name_of
from actviz.ui.network.outputs import middle_of_outputs


class Heading(NamedTuple):
    """The key of a column's heading."""

    column: int


def _wordings(titles: tuple[str, ...], scaled: bool, probabilities: bool) -> list[tuple[str, ...]]:
    """Of each heading, longest first."""
    inputs = (_("Input → scaled"), _("Input")) if scaled else (_("Input"),)
    layers = []
    for column, full in enumerate(titles, 1):
        title, number = full if len(full) < 20 else _("Formula"), [str(column)] * (column < len(titles))
        layers.append((f"{column_name_of(len(titles), column)} · {title}", title, *number))
    return [inputs, *layers, (_("Probability") if probabilities else _("Value"),)]


@part
def draw_headings(sheet: Sheet, geometry: Geometry, titles: tuple[str, ...], probabilities: bool) -> None:
    """`titles` are those of the layers' functions."""
    headings = _wordings(titles, geometry.request.scaled, probabilities)
    em, size = sheet.em, min(geometry.size, 1.15)
    arrow = 0 if sheet.look.presenting or sheet.look.bare else 1.1 * em
    centres = [column[0].rect.cx for column in geometry.columns] + [
        middle_of_outputs(geometry, probabilities)
    ]
    bounds = Rect(0, 0, geometry.request.width, 2 * geometry.heading)
    # The output is always named, and then the selected layer.
    order = sorted(range(len(headings)), key=lambda c: (c != len(headings) - 2, c != geometry.request.column))
    taken = {
        c: Rect.around(centres[c], bounds.cy, 1.2 * em, 1) for c in order[2:] if c < len(geometry.columns)
    }

    def extent(column: int, text: str) -> Rect:
        width = sheet.measure(text, size, bold=True) + (arrow if column < len(geometry.columns) else 0)
        x = centres[column]
        if column == len(geometry.columns):  # far enough from the output layer's not to read as its end
            x = max(x, extent(column - 1, headings[column - 1][0]).right - arrow + 2.4 * em + width / 2)
        return Rect.around(x, bounds.cy, width, bounds.h).move_inside(bounds)

    longest = [extent(column, wordings[0]) for column, wordings in enumerate(headings)]
    crowded = any(left.right + 0.25 * em > right.x for left, right in pairwise(longest))
    for column in order:
        taken.pop(column, None)
        for text in headings[column][crowded:] or headings[column]:
            rect = extent(column, text)
            neighbours = [other for other in taken.values() if other.h > 1 or text != headings[column][-1]]
            if not any(rect.grow(0.25 * em).overlaps(other) for other in neighbours):
                end = rect.x + sheet.text(rect.x, rect.cy, text, "muted", size, bold=True)
                if column < len(geometry.columns):
                    sheet.spot(Heading(column), rect, headings[column][0])
                    if arrow:
                        sheet.icon(end + 0.65 * em, rect.cy, "down", "muted", 0.9)
                taken[column] = rect
                break
