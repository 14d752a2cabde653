"""A spread of inputs along the x axis, and what f makes of it along the y axis."""

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.pages.explore.spread import Squashed
from actviz.ui.kit.axes import Frame, Span, ticks
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet

_INPUTS = N_("The bars count the inputs: the taller a bar, the more of them lie there.")
_OUTPUTS = N_("The bars count what f makes of the inputs. The line across them is the mean.")


def draw_histograms(sheet: Sheet, frame: Frame, squashed: Squashed) -> None:
    """The inputs stand on the bottom edge, and the outputs, with a line at their mean, on the right."""
    rect, em, tint = frame.rect, sheet.em, sheet.look.tint
    inputs = _bars(squashed.inputs, frame.x, 70)
    if inputs:
        start, end, tallest = frame.px(inputs[0][0]), frame.px(inputs[-1][1]), max(bar[2] for bar in inputs)
        height = 0.3 * tallest * rect.h
        sheet.term(_INPUTS, Rect(start, rect.bottom - height, end - start, height))
    for low, high, share in inputs:
        left, height = round(frame.px(low)), round(0.3 * share * rect.h)
        sheet.box(
            Rect(left, rect.bottom - height, round(frame.px(high)) - left - 1, height),
            tint("muted", 0.35),
            radius=0,
        )
    left = round(rect.right + 0.4 * em)
    room = sheet.rect.w - left
    sheet.term(_OUTPUTS, Rect(left, 0, room, rect.bottom))
    for low, high, share in _bars(squashed.outputs, frame.y, 36):
        top = round(frame.py(high))
        sheet.box(
            Rect(left, top, share * room, round(frame.py(low)) - top - 1), tint("accent", 0.75), radius=0
        )
    heading = Rect(left, 0, min(room, sheet.measure(_("outputs"), bold=True) + 0.3 * em), 1.25 * em)
    sheet.box(heading, "card", radius=0)
    sheet.text(left, heading.cy, _("outputs"), "accent", bold=True, fit=room)
    if frame.y[0] <= squashed.mean <= frame.y[1]:
        sheet.rule((rect.right, frame.py(squashed.mean)), (sheet.rect.w, frame.py(squashed.mean)), "ink", 0.1)


def _bars(values: Array, span: Span, max_bars: int) -> list[tuple[float, float, float]]:
    """Each bar's ends and its length from 0 to 1. Ends are round, so no bar passes a limit like 0."""
    inner, finite = ticks(span, max_bars, 1), values[np.isfinite(values)]
    if len(inner) < 2 or not len(finite):
        return []
    edges = np.array([2 * inner[0] - inner[1], *inner, 2 * inner[-1] - inner[-2]]).round(12)
    # The last bar includes its upper end, so the greatest value opens no bar beyond itself.
    last = max(edges.searchsorted(finite.max()), edges.searchsorted(finite.min(), "right"), 1)
    counts = np.histogram(finite, edges[: last + 1])[0]
    shares, ends = counts / max(counts.max(), 0.04 * len(values)), edges.clip(*span).tolist()
    return [bar for bar in zip(ends, ends[1:], shares.tolist(), strict=False) if bar[2] and bar[0] < bar[1]]
