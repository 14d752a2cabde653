"""The names of compared curves, each on a short stem and clear of every curve."""

from collections.abc import Iterator, Sequence

import numpy as np

from actviz.core.arrays import Array
from actviz.lesson.base import Function
from actviz.lesson.explore import plotting
from actviz.ui.explore.curve_marks import Marks
from actviz.ui.kit.shapes import Rect

_HEIGHT = 1.45  # of a label, in em
_STEMS = np.array([side * (1.4 + 1.55 * row) for row in range(4) for side in (-1, 1)])  # shortest first


def draw_labels(marks: Marks, curves: Sequence[tuple[Function, str]]) -> None:
    sheet, frame, em = marks.sheet, marks.frame, marks.sheet.em
    heights = np.array(
        [plotting.sampled(function.activation, frame.x, marks.slope) for function, _tone in curves]
    )
    with np.errstate(all="ignore"):
        ys = frame.rect.y + (frame.y[1] - heights) * (frame.rect.h / (frame.y[1] - frame.y[0]))
    names, labels = [function.name for function, _tone in curves], []
    for index, (function, tone) in enumerate(curves):
        text = function.title if marks.slope and names.count(function.name) == 1 else plotting.label(function)
        width = min(sheet.measure(text, bold=True), 0.75 * frame.rect.w) + 0.7 * em
        for x, on_curve, y in _places(frame.rect, em, ys, index, width):
            stem = Rect(x - 1, min(y, on_curve), 2, abs(y - on_curve))
            crosses = y != on_curve and any(map(stem.overlaps, marks.placer.taken))
            if not crosses and (rect := marks.placer.place(width, _HEIGHT * em, [(x, y)])):
                sheet.rule((x, on_curve), (x, rect.cy), tone, 0.075)
                sheet.disc(x, on_curve, 0.2 * em, tone)
                labels.append((rect, text, tone))
                break
    for rect, text, tone in labels:
        sheet.box(rect, "card", tone)
        sheet.text(rect.cx, rect.cy, text, tone, bold=True, align="centre", fit=rect.w - 0.6 * em)


def _places(area: Rect, em: int, ys: Array, own: int, width: float) -> Iterator[tuple[float, float, float]]:
    """An x, the curve's y there, and a y for its label, best first. `ys` has each curve at even places.

    Best is a short stem from where the curve stands most apart. The last resort is the curve itself.
    """
    last, half = ys.shape[1] - 1, _HEIGHT * em / 2
    reach = min(int(np.ceil(width / 2 / area.w * last)), last // 2)
    stands = np.arange(2, last, 2)  # not the middle, where a stem would run along the axis
    beneath = ys[:, stands.clip(reach, last - reach)[:, None] + np.arange(-reach, reach + 1)]
    y, levels = ys[own, stands], ys[own, stands] + em * _STEMS[:, None]
    with np.errstate(all="ignore"):
        apart = np.sort(np.abs(ys[:, stands] - y), axis=0)[min(1, len(ys) - 1)]  # the nearest is itself
        touched = (beneath.max(axis=2)[:, None] > levels - half) & (
            beneath.min(axis=2)[:, None] < levels + half
        )
    clear = (~touched.any(axis=0) & (levels >= area.y + half) & (levels <= area.bottom - half)).tolist()
    xs, on_curve, heights = (area.x + stands * area.w / last).tolist(), y.tolist(), levels.tolist()
    order = [k for k in np.argsort(-apart, kind="stable").tolist() if area.y <= on_curve[k] <= area.bottom]
    for row in range(0, len(_STEMS), 2):
        yield from ((xs[k], on_curve[k], heights[r][k]) for k in order for r in (row, row + 1) if clear[r][k])
    yield from ((xs[k], on_curve[k], on_curve[k]) for k in order)
