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
    texts = [
        function.title if marks.slope and names.count(function.name) == 1 else plotting.label(function)
        for function, _tone in curves
    ]
    widths = [min(sheet.measure(text, bold=True), 0.75 * frame.rect.w) + 0.7 * em for text in texts]
    survey = _Survey(frame.rect, em, ys, np.array(widths))
    for index, (_function, tone) in enumerate(curves):
        for x, on_curve, y in survey.places(index):
            stem = Rect(x - 1, min(y, on_curve), 2, abs(y - on_curve))
            crosses = y != on_curve and any(map(stem.overlaps, marks.placer.taken))
            if not crosses and (rect := marks.placer.place(widths[index], _HEIGHT * em, [(x, y)])):
                sheet.rule((x, on_curve), (x, rect.cy), tone, 0.075)
                sheet.disc(x, on_curve, 0.2 * em, tone)
                labels.append((rect, texts[index], tone))
                break
    for rect, text, tone in labels:
        sheet.box(rect, "card", tone)
        sheet.text(rect.cx, rect.cy, text, tone, bold=True, align="centre", fit=rect.w - 0.6 * em)


class _Survey:
    """Where each label would be clear of all curves. `ys` has each curve's y at evenly spaced places."""

    def __init__(self, area: Rect, em: int, ys: Array, widths: Array) -> None:
        last, half = ys.shape[1] - 1, _HEIGHT * em / 2
        stands = np.arange(2, last, 2)  # not the middle, where a stem would run along the axis
        reach = np.minimum(np.ceil(widths / 2 / area.w * last).astype(int), last // 2)[:, None]
        # The places beneath a label, by offset, label and stand. A narrow label repeats its outermost.
        offsets = np.arange(-reach.max(), reach.max() + 1)[:, None, None]
        beneath = ys.T[stands.clip(reach, last - reach) + offsets.clip(-reach, reach)]
        lowest, highest = (edge.transpose(2, 0, 1)[:, :, None] for edge in (beneath.max(0), beneath.min(0)))
        y = ys[:, stands]
        levels = y[:, None] + em * _STEMS[:, None]  # by label, stem and stand
        with np.errstate(all="ignore"):
            apart = np.sort(np.abs(y[:, None] - y), axis=0)[min(1, len(ys) - 1)]  # the nearest is itself
            touched = ((lowest > levels - half) & (highest < levels + half)).any(axis=0)
        self._clear = (~touched & (levels >= area.y + half) & (levels <= area.bottom - half)).tolist()
        self._order = np.argsort(-apart, kind="stable").tolist()
        self._xs, self._ys = (area.x + stands * area.w / last).tolist(), y.tolist()
        self._area, self._stems = area, (em * _STEMS).tolist()

    def places(self, own: int) -> Iterator[tuple[float, float, float]]:
        """An x, the curve's y there, and a y for its label, best first.

        Best is a short stem from where the curve stands most apart. The last resort is the curve itself.
        """
        xs, ys, clear, area = self._xs, self._ys[own], self._clear[own], self._area
        order = [k for k in self._order[own] if area.y <= ys[k] <= area.bottom]
        for row in range(0, len(_STEMS), 2):
            found = ((k, stem) for k in order for stem in (row, row + 1) if clear[stem][k])
            yield from ((xs[k], ys[k], ys[k] + self._stems[stem]) for k, stem in found)
        yield from ((xs[k], ys[k], ys[k]) for k in order)
