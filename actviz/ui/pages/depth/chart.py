"""The chosen measure layer by layer, with a line for each activation."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.pages.depth.layer_stats import LOGARITHMIC, LayerStats, mask_key
from actviz.state.schema.depth import Measure
from actviz.state.terms import Term
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.placer import CurvePlacer
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import function_tones
from actviz.ui.pages.depth.stats_worker import StatsWorker
from actviz.ui.pages.depth.terms import dot_cloud, figure_term

_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Home: -99, Qt.Key.Key_End: 99}


class Chart(Plot):
    """A click, a drag or the arrow keys pick a layer."""

    whole_x = True
    margins = (3.4, 0.6, 0.6, 3.1)

    def __init__(self, store: Store, worker: StatsWorker) -> None:
        self._y_axis: tuple[object, Span] = (None, (0, 1))
        self._worker = worker
        super().__init__(store, N_("Layer by layer"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._refit = QTimer(self, singleShot=True, interval=100)
        self._refit.timeout.connect(self.redraw)

    def depends(self) -> object:
        scene = self.store.scene
        return self._worker.stats, self._worker.layer, scene.depth.measure, scene.masked

    def _shown(self) -> tuple[int, ...]:
        indices = range(len(self._worker.stats.profiles))
        return tuple(index for index in indices if mask_key(index) not in self.store.scene.masked)

    def spans(self) -> tuple[Span, Span]:
        """The vertical axis holds still until the mouse button is let go."""
        measure, shown = subject = self.store.scene.depth.measure, self._shown()
        wanted = subject, self._worker.stats.span(measure, shown)
        self.log_y = measure in LOGARITHMIC
        if not QGuiApplication.mouseButtons() or subject != self._y_axis[0] or self.store.look.bare:
            self._y_axis = wanted
        elif wanted != self._y_axis:
            self._refit.start()
        return (0.5, self._worker.stats.stack.layers + 0.5), self._y_axis[1]

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        band = frame.rect._replace(x=frame.px(self._worker.layer + 0.5), w=frame.px(1) - frame.px(0))
        sheet.box(band, "selected", radius=0)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        stats, measure, rect = self._worker.stats, self.store.scene.depth.measure, frame.rect
        y = sheet.rect.bottom - 0.7 * sheet.em
        sheet.text(rect.x, y, _("input side"), "muted")
        sheet.text(rect.cx, y, _("hidden layer"), "ink", align="centre")
        sheet.text(rect.right, y, _("output side"), "muted", align="right")
        shown, tones = self._shown(), function_tones(stats.names)
        _draw_lines(sheet, frame, stats, measure, shown)
        for index in shown:
            _draw_dots(sheet, frame, stats.series(index, measure), tones[index], [self._worker.layer])
        if not shown and stats.profiles:
            sheet.text(rect.cx, rect.cy, "?", "muted", 4, bold=True, align="centre")

    def clouds(self) -> list[Cloud]:
        stats, measure = self._worker.stats, self.store.scene.depth.measure
        return [dot_cloud(stats, self._shown(), measure, self.frame, self.store.look)]

    def current_term(self) -> Term | None:
        worker, measure, notation = self._worker, self.store.scene.depth.measure, self.store.look.notation
        return next(
            (figure_term(worker.stats, k, measure, worker.layer, notation) for k in self._shown()), None
        )

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        self.dragged(x, y)
        return True

    def dragged(self, x: float, y: float) -> None:
        self._worker.pick(x)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self._worker.pick(self._worker.layer + 1 + _STEPS[event.key()])
        else:
            event.ignore()


@part
def _draw_lines(
    sheet: Sheet, frame: Frame, stats: LayerStats, measure: Measure, shown: tuple[int, ...]
) -> None:
    """All that stays as it is when another layer is picked."""
    layers, tones = stats.stack.layers, function_tones(stats.names)
    lines = {index: stats.series(index, measure) for index in shown}
    for index, values in lines.items():
        curve(sheet, frame, np.arange(layers) + 1, values, tones[index], 0.18 if layers < 50 else 0.12)
        if frame.rect.w > 1.2 * sheet.em * layers:
            _draw_dots(sheet, frame, values, tones[index], range(layers))
    if lines:
        _draw_names(sheet, frame, stats, lines)


def _draw_dots(sheet: Sheet, frame: Frame, values: Array, tone: str, layers: Iterable[int]) -> None:
    for layer in layers:
        if frame.contains(layer + 1, value := float(values[layer])):
            sheet.disc(*frame.point(layer + 1, value), 0.3 * sheet.em, tone)


def _draw_names(sheet: Sheet, frame: Frame, stats: LayerStats, lines: dict[int, Array]) -> None:
    placer = CurvePlacer(sheet, frame, np.array([_heights(frame, values) for values in lines.values()]))
    for row, (index, values) in enumerate(lines.items()):
        name = stats.profiles[index][0].label()
        if np.isneginf(values).any():
            name = _("{name}: exactly 0").format(name=name)
        elif np.isnan(values).all():
            name = _("{name}: not finite").format(name=name)
        width = min(sheet.measure(name, 1.1, True) + 0.4 * sheet.em, 0.8 * frame.rect.w)
        if box := placer.place_along(row, width, 1.4 * sheet.em):
            sheet.text(
                box.cx, box.cy, name, function_tones(stats.names)[index], 1.1, True, "centre", fit=width
            )


def _heights(frame: Frame, values: Array) -> Array:
    """A line's y in pixels at evenly spaced x, held inside the frame."""
    ys = frame.pys(np.maximum(np.fmin(values, frame.y[1]), frame.y[0]))  # NaN goes to the top
    return np.interp(np.linspace(*frame.x, 25), np.arange(len(values)) + 1, ys)
