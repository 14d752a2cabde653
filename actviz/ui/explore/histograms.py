"""A spread of inputs along the x axis, and what f makes of it along the y axis."""

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.ui.kit.axes import Frame, Span, ticks
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet


def draw_histograms(sheet: Sheet, frame: Frame, inputs: Array, outputs: Array) -> None:
    """The inputs stand on the bottom edge, and the outputs beside the right edge."""
    rect, em, tint = frame.rect, sheet.em, sheet.look.tint
    for low, high, share in _bars(inputs, frame.x, rect.w, 0.35 * em):
        left, height = round(frame.px(low)), round(0.3 * share * rect.h)
        sheet.box(
            Rect(left, rect.bottom - height, round(frame.px(high)) - left - 1, height),
            tint("muted", 0.35),
            radius=0,
        )
    left = round(rect.right + 0.4 * em)
    room = sheet.rect.w - left
    for low, high, share in _bars(outputs, frame.y, rect.h, 0.45 * em):
        top = round(frame.py(high))
        sheet.box(
            Rect(left, top, share * room, round(frame.py(low)) - top - 1), tint("accent", 0.75), radius=0
        )
    sheet.text(left + 0.7 * em, rect.bottom + 0.95 * em, _("outputs"), "accent", fit=room - 0.7 * em)


def _bars(values: Array, span: Span, pixels: float, least: float) -> list[tuple[float, float, float]]:
    """Each bar's ends and its length from 0 to 1. They are centred on round values such as 0 and 1."""
    centres = np.array(ticks(span, pixels, least))
    if len(centres) < 2:
        return []
    half = (centres[1] - centres[0]) / 2
    edges = np.append(centres - half, centres[-1] + half)
    counts = np.histogram(values[np.isfinite(values)], edges)[0]
    shares, ends = counts / max(counts.max(), 0.04 * len(values)), edges.clip(*span).tolist()
    return [bar for bar in zip(ends, ends[1:], shares.tolist(), strict=False) if bar[2]]
