"""The confusion matrix."""

from actviz.i18n import N_, _
from actviz.state.names import short_names
from actviz.state.terms import NamedTerm
from actviz.state.training import health
from actviz.state.training.data import task_of, training_problem
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.markers import marker, place_marks
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import series_tone

_MEANING = N_(
    "A row is the true class, and a column the network’s answer. The diagonal counts right answers."
)


class Confusion(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Confusion matrix"), interactive=False)

    def draw(self, sheet: Sheet) -> None:
        work, em, look = self.store.work, sheet.em, sheet.look
        task = task_of(work)
        if training_problem(work) or not task.data.classes:
            return
        counts = health.confusion(work.scene.model.network, task)
        names = short_names(tuple(map(str, task.data.classes)))
        title = _("Test points") if len(task.test_rows) else _("Training points")
        chips = [
            Chip(title, tone="ink", bold=True, term=_MEANING),
            Chip(_("↓ true, → predicted"), term=_MEANING),
        ]
        lines = wrap_chips(sheet, chips, sheet.rect.w)
        draw_chips(sheet, lines, sheet.rect)
        top, count = (LINE * len(lines) + 1.3) * em, len(names)
        h = min((sheet.rect.h - top) / count, 3.2 * em)
        named = max(sheet.measure(name) for name in names) + 0.4 * em
        named *= h >= 1.1 * em and sheet.rect.w - named - 1.3 * em >= 2.2 * em * count
        w = min((sheet.rect.w - named - 1.3 * em) / count, 4 * em)
        left = named + 1.3 * em + (sheet.rect.w - named - 1.3 * em - w * count) / 2
        for row, name in enumerate(names):
            mark, y = (
                marker(look, row, series_tone(row), max(1, min(0.38 * em, 0.4 * h))),
                top + (row + 0.5) * h,
            )
            sheet.shapes.append(
                place_marks(mark, (left - 0.7 * em, y), (left + (row + 0.5) * w, top - 0.6 * em))
            )
            if named:
                sheet.text(left - 1.4 * em, y, name, "muted", align="right")
            total = max(1, int(counts[row].sum()))
            for column, number in enumerate(counts[row].tolist()):
                cell = Rect(left + column * w, top + row * h, w - 1, h - 1)
                tint = look.tint("accent" if row == column else "error", 0.12 + 0.3 * number / total)
                sheet.box(cell, tint if number else "well", radius=0)
                if h >= 1.05 * em and sheet.measure(str(number), bold=True) < w - 2:
                    tone = "ink" if number else "muted"
                    sheet.text(cell.cx, cell.cy, str(number), tone, bold=number > 0, align="centre")
                what = N_("{true} taken for {predicted}: {count}")
                sheet.term(
                    NamedTerm.of(what, _MEANING, true=name, predicted=names[column], count=number), cell
                )
