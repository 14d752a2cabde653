"""The selected layer's figures: a row for each activation."""

from collections.abc import Hashable
from typing import cast

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy

from actviz.i18n import N_, _
from actviz.state.pages.depth.layer_stats import MEASURES, mask_key
from actviz.state.schema.depth import Measure
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import function_tones
from actviz.ui.pages.depth.stats_worker import StatsWorker
from actviz.ui.pages.depth.terms import MEANINGS, figure_term

_PITCH = 1.6  # em


class LayerFigures(Canvas):
    """A click on a column puts that measure on the chart."""

    def __init__(self, store: Store, worker: StatsWorker) -> None:
        self._worker, self._rows = worker, len(store.scene.depth.functions)
        super().__init__(store, N_("One layer’s figures"), interactive=False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)

    def depends(self) -> object:
        scene = self.store.scene
        return self._worker.stats, self._worker.layer, self._rows, scene.depth.measure, scene.masked

    def sync(self) -> None:
        if self._rows != (rows := len(self.store.scene.depth.functions)):
            self._rows = rows
            self.updateGeometry()
        super().sync()

    def draw(self, sheet: Sheet) -> None:
        stats, layer, rect = self._worker.stats, self._worker.layer, sheet.rect
        size = max(1, min(rect.h / (_PITCH * (self._rows + 1)), rect.w / 50) // 1 / sheet.em)
        em = size * sheet.em
        pitch, width = min(rect.h / (self._rows + 1), 3 * em), 0.15 * rect.w
        top, names = (rect.h - (self._rows + 1) * pitch) / 2, rect.w - len(MEASURES) * width
        title, middle = _("Hidden layer {layer}").format(layer=layer + 1), top + pitch / 2
        sheet.box(Rect(0, middle - 0.8 * em, sheet.measure(title, size, True) + em, 1.5 * em), "selected")
        sheet.text(0.5 * em, middle, title, size=size, bold=True)
        for index, (function, _profile) in enumerate(stats.profiles):
            y, tone = middle + (index + 1) * pitch, function_tones(stats.names)[index]
            sheet.rule((0, y - pitch / 2), (rect.w, y - pitch / 2), "grid")
            sheet.text(0.5 * em, y, function.label(), tone, 1.1 * size, bold=True, fit=names - em)
        for column, (measure, heading) in enumerate(MEASURES.items()):
            left, charted = names + column * width, measure == self.store.scene.depth.measure
            right = left + width - 0.5 * em
            sheet.text(right, middle, _(heading), "ink" if charted else "muted", size, charted, "right")
            sheet.spot(measure, Rect(left, top, width, pitch))
            sheet.term(MEANINGS[measure], sheet.spots[-1].rect)
            for index in range(len(stats.profiles)):
                cell = Rect(left, top + (index + 1) * pitch, width, pitch)
                hidden = mask_key(index) in self.store.scene.masked
                text = "?" if hidden else stats.text(index, measure, layer, sheet.look.notation)
                sheet.figure(right, cell.cy, text, width - em, "ink", 1.1 * size, charted, "right")
                sheet.spot(measure, cell, mask=mask_key(index))
                sheet.term(
                    None if hidden else figure_term(stats, index, measure, layer, sheet.look.notation), cell
                )

    def activate(self, key: Hashable) -> None:
        self.store.amend_view("depth", measure=cast(Measure, key))

    def sizeHint(self) -> QSize:
        return QSize(0, self.store.look.px(_PITCH * (self._rows + 1)))
