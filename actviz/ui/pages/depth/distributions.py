"""A row for each activation: a sideways histogram for each layer, and a line through their means."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from actviz.core.activation import Activation
from actviz.core.arrays import Array
from actviz.core.depth import BINS, output_range
from actviz.core.traits import traits
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.pages.depth.layer_stats import LayerStats, mask_key
from actviz.ui.kit.axes import Frame, Span, ticks
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.colour_map import blend, picture
from actviz.ui.kit.shapes import Picture, Rect, Shape
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, function_tones
from actviz.ui.pages.depth.stats_worker import StatsWorker
from actviz.ui.pages.depth.terms import MEANINGS, dot_cloud, shape_term

_LEFT, _RIGHT, _NAME, _BOTTOM = 2.4, 0.8, 2.1, 1.9  # em
_DOT = 0.2  # its radius
_NARROW = 1.2  # in a narrower column, a bar's length becomes a shade
_MAX_SLICES = 120  # rows of the picture; more are slow, and hardly smoother


class Distributions(Canvas):
    """A click or a drag picks a layer."""

    def __init__(self, store: Store, worker: StatsWorker) -> None:
        self._worker = worker
        super().__init__(store, N_("Outputs of each layer"), interactive=False)

    def depends(self) -> object:
        return self._worker.stats, self._worker.layer, self.store.scene.masked, self._about_means()

    def _about_means(self) -> bool:
        return self.store.scene.depth.measure == "mean"

    def _frame(self) -> Frame:
        em = self.store.look.em
        rect = Rect(round(_LEFT * em), 0, max(1, round(self.width() - (_LEFT + _RIGHT) * em)), self.height())
        return Frame(rect, (0.5, self._worker.stats.stack.layers + 0.5), (0, 1))

    def _row_rect(self, index: int) -> Rect:
        em = self.store.look.em
        pitch = (self.height() - _BOTTOM * em) / len(self._worker.stats.profiles)
        return self._frame().rect._replace(
            y=round(index * pitch + _NAME * em), h=max(1, round(pitch - _NAME * em))
        )

    def clouds(self) -> list[Cloud]:
        """In each shown row, the means' dots and then the shapes."""
        stats, masked, look, clouds = self._worker.stats, self.store.scene.masked, self.store.look, []
        layers = range(stats.stack.layers)
        for index, span in enumerate(_spans(stats, self._about_means(), masked)):
            if mask_key(index) not in masked:
                frame = self._frame()._replace(rect=self._row_rect(index), y=span)
                shapes = [(frame.px(layer + 1), frame.rect.cy) for layer in layers]
                clouds += [
                    dot_cloud(stats, [index], "mean", frame, look),
                    Cloud(
                        [shape_term(stats, index, layer) for layer in layers],
                        shapes,
                        frame.rect.w / len(layers),
                        frame.rect.h,
                    ),
                ]
        return clouds

    def draw(self, sheet: Sheet) -> None:
        whole, em, profiles = self._frame(), sheet.em, self._worker.stats.profiles
        for index, (function, _profile) in enumerate(profiles):
            rect = self._row_rect(index)
            room = rect.w - (_draw_key(sheet, rect.right, rect.y - 0.9 * em) if index == 0 else 0)
            tone = function_tones(self._worker.stats.names)[index]
            sheet.text(rect.x, rect.y - 0.9 * em, function.label(), tone, 1.1, True, fit=room)
            sheet.spot("layers", rect, mask=mask_key(index))
            if mask_key(index) in self.store.scene.masked:
                sheet.box(rect, "well")
                sheet.text(rect.cx, rect.cy, "?", tone, min(4, rect.h / em), True, "centre")
            else:
                self._draw_row(sheet, whole._replace(rect=rect), index)
        for layer in ticks(whole.x, whole.rect.w, 2.4 * em, whole=True):
            sheet.text(whole.px(layer), sheet.rect.h - 0.65 * em, f"{layer:.0f}", "muted", align="centre")

    def _draw_row(self, sheet: Sheet, frame: Frame, index: int) -> None:
        """Only the selected layer's strip is new when another is picked."""
        stats, layer, rect, look = self._worker.stats, self._worker.layer, frame.rect, sheet.look
        spans = _spans(stats, self._about_means(), self.store.scene.masked)
        profile, frame = stats.profiles[index][1], frame._replace(y=spans[index])
        tone = function_tones(stats.names)[index]
        coverage, bars, marks = _row(stats, index, tone, frame, look)
        left, right = round(frame.px(layer + 0.5) - rect.x), round(frame.px(layer + 1.5) - rect.x)
        sheet.shapes.append(bars)
        if right > left:
            strip = rect._replace(x=rect.x + left, w=right - left)
            sheet.shapes.append(_bars_picture(strip, coverage[:, left:right], "selected", tone, look))
            if strip.w < _NARROW * look.em:  # a shade may cover all of the yellow
                sheet.box(strip.grow(1), stroke="selected_edge", width=0.05, radius=0)
        sheet.shapes += marks
        if not np.isnan(mean := profile.mean[layer]):
            sheet.disc(*frame.point(layer + 1, mean), _DOT * sheet.em, "ink")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        masked = self.store.scene.masked
        super().mousePressEvent(event)
        if masked == self.store.scene.masked:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._worker.pick(self._frame().data(event.position().x(), 0)[0])
        else:
            super().mouseMoveEvent(event)


def _draw_key(sheet: Sheet, right: float, y: float) -> float:
    """Returns the width that it takes."""
    em = sheet.em
    start = right - sheet.text(right, y, _("Mean"), "muted", align="right") - 1.8 * em
    sheet.rule((start, y), (start + 1.4 * em, y), "ink", 0.08)
    sheet.disc(start + 0.7 * em, y, _DOT * em, "ink")
    sheet.term(MEANINGS["mean"], Rect(start, y - 0.6 * em, right - start, 1.2 * em))
    return right - start + 0.6 * em


@lru_cache(maxsize=2)
def _spans(stats: LayerStats, about_means: bool, masked: tuple[str, ...]) -> list[Span]:
    """The rows go below 0 if a shown one needs to, or to show how far off centre the means are."""
    spans: list[Span] = [output_range(function.activation) for function, _profile in stats.profiles]
    for index, (function, profile) in enumerate(stats.profiles):
        negative = (
            mask_key(index) not in masked and profile.histograms[:, : _bins_under(0, spans[index])].any()
        )
        if about_means or negative or traits(function.activation).lowest < 0:
            return spans
    return [(0, high) for _low, high in spans]


def _bins_under(value: float, span: Span) -> int:
    return round(BINS * (value - span[0]) / (span[1] - span[0]))


@lru_cache(maxsize=8)
def _row(
    stats: LayerStats, index: int, tone: str, frame: Frame, look: Look
) -> tuple[Array, Picture, list[Shape]]:
    """How much of each pixel the bars cover, their picture, and what lies on top of it."""
    (function, profile), sheet = stats.profiles[index], Sheet(look)
    _draw_axis(sheet, frame, function.activation)
    _draw_means(sheet, frame, profile.mean)
    first = _bins_under(frame.y[0], output_range(function.activation))
    coverage = _coverage(profile.histograms[:, first:], int(frame.rect.w), int(frame.rect.h), look.em)
    return coverage, _bars_picture(frame.rect, coverage, "card", tone, look), sheet.shapes


def _draw_axis(sheet: Sheet, frame: Frame, f: Activation) -> None:
    (low, high), rect, zero = frame.y, frame.rect, frame.py(0)
    lowest, highest, *_others = traits(f)
    sheet.rule((rect.x, zero), (rect.right, zero), "axis")
    for value, sign in {high: "≥" * (highest > high), low: "≤" * (lowest < low), 0: ""}.items():
        if not value or abs(frame.py(value) - zero) > 0.85 * sheet.em:
            text = sign + numbers.trimmed(value)
            sheet.text(rect.x - 0.3 * sheet.em, frame.py(value), text, "muted", align="right")


def _draw_means(sheet: Sheet, frame: Frame, means: Array) -> None:
    rect, em = frame.rect, sheet.em
    points = [frame.point(k + 1, mean) for k, mean in enumerate(means[~np.isnan(means)].tolist())]
    for start, end in pairwise(points):  # loose pieces are much quicker to paint than a path
        sheet.line(start, end, "ink", 0.08)
    if rect.w > 1.2 * em * len(means):
        for point in points:
            sheet.disc(*point, _DOT * em, "ink")
    if len(points) < len(means):
        text = _("Not finite from layer {layer}").format(layer=len(points) + 1)
        sheet.text(rect.right - 0.7 * em, rect.cy, text, "error", bold=True, align="right")


def _coverage(histograms: Array, width: int, height: int, em: int) -> Array:
    """A bar's length follows the square root of its share, so that a spike at 0 leaves the rest visible."""
    shares = histograms[:, ::-1]
    lengths: Array = np.sqrt(shares / np.maximum(shares.max(axis=1, keepdims=True), 1e-9))
    pitch = width / len(shares)
    layers, within = np.divmod((np.arange(width) + 0.5) / pitch, 1)
    if pitch <= _NARROW * em:
        return lengths.T.take(layers.astype(np.intp), axis=1)
    slices = _taper(lengths.T, min(height, _MAX_SLICES)).astype(np.float32)
    halves = (0.43 * pitch * slices).take(layers.astype(np.intp), axis=1)
    coverage: Array = np.minimum(halves - (pitch * np.abs(within - 0.5) - 0.5).astype(np.float32), 2 * halves)
    return coverage.clip(0, 1, out=coverage)


def _taper(lengths: Array, count: int) -> Array:
    """`count` slices that lead from one bin's length to the next. Nothing spills into an empty bin."""
    places = (np.arange(count) + 0.5) * len(lengths) / count
    bins, offsets = places.astype(np.intp), places % 1 - 0.5
    own, beside = lengths[bins], lengths[(bins + np.where(offsets > 0, 1, -1)).clip(0, len(lengths) - 1)]
    slices: Array = np.where(own * beside > 0, own + np.abs(offsets)[:, None] * (beside - own), own)
    return slices


def _bars_picture(rect: Rect, coverage: Array, background: str, tone: str, look: Look) -> Picture:
    pixels = blend(coverage, look.colour(background), look.tint(tone, 0.62))
    return picture(rect, pixels, smooth=False)
