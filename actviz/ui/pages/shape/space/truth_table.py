"""A logic gate's four rows, with what the network makes of each."""

from collections.abc import Hashable

from actviz.core.training import classes_of
from actviz.i18n import N_, _
from actviz.state.masks import masks_of
from actviz.state.notation import Run, math
from actviz.state.terms import RowTerm, unit_term
from actviz.state.training.data import data_of, row_of, task_of
from actviz.state.training.edits import with_row
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.markers import marker, place_marks
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import series_tone

_COLUMNS = (0.08, 0.23, 0.47, 0.78)  # the middle of each, as a share of the width


class TruthTable(Canvas):
    shows_focus = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Truth table"))

    def draw(self, sheet: Sheet) -> None:
        model, task, em = self.store.scene.model, task_of(self.store.work), sheet.em
        data, pitch = task.data, min(5 * em, sheet.rect.h / 5)
        outputs, masks = model.network.forward(task.inputs(data.x)).z[-1], masks_of(self.store.scene)
        xs = [share * sheet.rect.w for share in _COLUMNS]
        names = [math("x", str(unit + 1), term=unit_term((-1, unit))) for unit in (0, 1)]
        for x, name in zip(xs, (*names, Run(_("Target")), Run(_("Predicted"))), strict=True):
            sheet.runs(x, pitch / 2, (name,), 1.3 if name.math else 1, "centre")
        for row, (inputs, target, answer) in enumerate(
            zip(data.x, data.y.astype(int), classes_of(outputs), strict=True)
        ):
            rect = Rect(0, (row + 1) * pitch, sheet.rect.w, pitch)
            sheet.rule((0, rect.y), (rect.right, rect.y))
            focused = self.hasFocus() and row == self.current()
            if focused or row == row_of(data, model.inputs):
                sheet.box(rect.grow(-0.15 * em), "selected", "ink" if focused else "", radius=0.3)
            for x, value in zip(xs, inputs, strict=False):
                sheet.text(x, rect.cy, f"{value:g}", size=1.6, align="centre")
            mark = marker(sheet.look, int(target), series_tone(target), 0.45 * em)
            sheet.shapes.append(place_marks(mark, (xs[2] - 0.7 * em, rect.cy)))
            sheet.text(xs[2] + 0.6 * em, rect.cy, str(target), size=1.6, align="centre")
            hidden, right = any(map(masks.hides, outputs[row].tolist())), answer == target
            text = "?" if hidden else str(answer)
            sheet.text(
                xs[3] - 0.6 * em, rect.cy, text, "ink" if right or hidden else "error", 1.6, True, "centre"
            )
            if not hidden:
                sheet.icon(
                    xs[3] + 0.9 * em,
                    rect.cy,
                    "check" if right else "close",
                    "series0" if right else "error",
                    1.3,
                )
            sheet.spot(row, rect)
            sheet.term(RowTerm(row), rect)

    def activate(self, key: Hashable) -> None:
        if isinstance(key, int) and key < len(data_of(self.store.work).y):
            self.store.edit(with_row(self.store.work, key))
