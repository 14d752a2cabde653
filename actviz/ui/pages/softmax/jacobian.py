"""The Jacobian as a heat map. Row i, column j is how probability i responds to logit j."""

from collections.abc import Hashable

from actviz.i18n import N_
from actviz.state.notation import sign_tone
from actviz.state.pages.softmax.working import logit_symbol, output_symbol
from actviz.state.terms import NamedTerm
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.cells import bar_length
from actviz.ui.pages.softmax.view import SoftmaxCanvas

_MAX_TINT = 0.45  # keeps the figures on it readable
_SLOPE = N_("The slope of the row’s probability, when only the column’s logit grows.")
_CELL = N_("Row {row}, column {column}: {value}")


class Jacobian(SoftmaxCanvas):
    """A key is a row and a column."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Jacobian"))

    def draw(self, sheet: Sheet) -> None:
        figures, em, count = self.figures, sheet.em, len(self.figures.classes)
        left, top = 2.6 * em, 1.9 * em
        w = int(min((sheet.rect.w - left) / count, 11 * em))
        h = max(2, int(min((sheet.rect.h - top) / count, 7 * em)))
        left += (sheet.rect.w - left - count * w) / 2
        size = max(0.8, min(1.45, h / (2.2 * em), w / (5.5 * em)))
        for k in figures.classes:
            if h >= 1.45 * sheet.look.floor or k == figures.selected:
                y = min(top + (k + 0.4) * h, sheet.rect.h - 0.9 * em)
                sheet.runs(left - 0.4 * em, y, [output_symbol(figures, k)], size, "right")
            if w >= 2.2 * em or k == figures.column:
                sheet.runs(left + (k + 0.5) * w, 0.7 * em, [logit_symbol(figures, k)], size, "centre")
        for i in figures.classes:
            for j in figures.classes:
                self._draw_cell(sheet, (i, j), Rect(left + j * w, top + i * h, w - 2, h - 2), size)

    def _draw_cell(self, sheet: Sheet, key: tuple[int, int], rect: Rect, size: float) -> None:
        figures, diagonal = self.figures, key[0] == key[1]
        slope = figures.slope(*key)
        share = 4 * figures.state.temperature * abs(bar_length(slope))  # no slope is steeper than 1 / 4T
        tone = sign_tone(1 if diagonal else -1)
        sheet.box(rect, sheet.look.tint(tone, 0.05 + _MAX_TINT * min(1, share) ** 0.5), radius=0)
        if key == self.current():
            sheet.box(rect, "", "ink", 0.15, radius=0)
        if rect.h >= sheet.look.floor:
            fits = sheet.measure(slope.text, 0) <= rect.w - 0.3 * sheet.em
            text = slope.text if fits else "+" if diagonal else "−"
            sheet.figure(rect.cx, rect.cy, text, rect.w - 0.3 * sheet.em, "ink", size, align="centre")
        sheet.spot(key, rect, slope.text, figures.mask("jacobian"))
        sheet.term(NamedTerm.of(_CELL, _SLOPE, row=key[0] + 1, column=key[1] + 1, value=slope.text), rect)

    def current(self) -> tuple[int, int]:
        return self.figures.selected, self.figures.column

    def select(self, key: Hashable) -> None:
        if isinstance(key, tuple):
            self.store.amend_view("softmax", selected=key[0], column=key[1])
