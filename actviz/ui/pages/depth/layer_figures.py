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
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def depends(self) -> object:
        scene = self.store.scene
        return self._worker.stats, self._worker.layer, scene.depth.measure, scene.masked

    def sync(self) -> None:
        if self._rows != (rows := len(self.store.scene.depth.functions)):
            self._rows = rows
            self.updateGeometry()
        super().sync()

    def draw(self, sheet: Sheet) -> None:
        stats, layer, em = self._worker.stats, self._worker.layer, sheet.em
        pitch, width = _PITCH * em, 0.15 * sheet.rect.w
        names = sheet.rect.w - len(MEASURES) * width
        title = _("Hidden layer {layer}").format(layer=layer + 1)
        sheet.box(Rect(0, 0, sheet.measure(title, bold=True) + em, pitch - 0.1 * em), "selected")
        sheet.text(0.5 * em, pitch / 2, title, bold=True)
        for index, (function, _profile) in enumerate(stats.profiles):
            y = (index + 1.5) * pitch
            sheet.rule((0, y - pitch / 2), (sheet.rect.w, y - pitch / 2), "grid")
            sheet.text(
                0.5 * em,
                y,
                function.label(),
                function_tones(stats.names)[index],
                1.1,
                bold=True,
                fit=names - em,
            )
        for column, (measure, heading) in enumerate(MEASURES.items()):
            left, charted = names + column * width, measure == self.store.scene.depth.measure
            right = left + width - 0.5 * em
            sheet.text(right, pitch / 2, _(heading), "ink" if charted else "muted", 1, charted, "right")
            sheet.spot(measure, Rect(left, 0, width, pitch))
            sheet.term(MEANINGS[measure], sheet.spots[-1].rect)
            for index in range(len(stats.profiles)):
                cell = Rect(left, (index + 1) * pitch, width, pitch)
                hidden = mask_key(index) in self.store.scene.masked
                text = "?" if hidden else stats.text(index, measure, layer, sheet.look.notation)
                sheet.figure(right, cell.cy, text, width - em, "ink", 1.1, charted, "right")
                sheet.spot(measure, cell, mask=mask_key(index))
                sheet.term(
                    None if hidden else figure_term(stats, index, measure, layer, sheet.look.notation), cell
                )

    def activate(self, key: Hashable) -> None:
        self.store.amend_view("depth", measure=cast(Measure, key))

    def sizeHint(self) -> QSize:
        return QSize(0, self.store.look.px(_PITCH * (self._rows + 1)))
