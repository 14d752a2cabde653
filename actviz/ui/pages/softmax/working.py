"""The selected class’s arithmetic, with real fractions, as large as fits."""

from collections.abc import Hashable
from typing import NamedTuple

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state.pages.softmax.figures import SoftmaxFigures, figures_of
from actviz.state.pages.softmax.working import MAX_VERBOSITY, Equation, Step, equations
from actviz.ui.kit.controls import HEIGHT
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.view import SoftmaxCanvas

# The size and the verbosity, from the best to the one that needs least room.
_FITS = [(size, MAX_VERBOSITY) for size in (2.8, 2.3, 1.7, 1.45, 1.3)]
_FITS += [(1.3, 2), (1.15, 2), (1.15, 1), (1, 1), (1, 0)]
_FILLING = 2
"""So many of these are only for a card that fills the page, where an equation may take several rows."""
_TAKEAWAYS = {
    "curves": N_("What one class gains, the others lose: the curves always add up to 1."),
    "jacobian": N_("Raising a logit raises its own probability and lowers all the others."),
    "loss": N_("Only the true class’s probability counts. A confident mistake costs the most."),
}


class _EquationRow(NamedTuple):
    indent: float
    steps: list[Step]


class Working(SoftmaxCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Arithmetic"), interactive=False)
        self._fitted: tuple[Hashable, int] = (None, 0)

    def depends(self) -> object:
        return super().depends(), self.store.work.index

    def draw(self, sheet: Sheet) -> None:
        figures = self.figures
        top = self._draw_title(sheet)
        setter, rows = self._fit(sheet, sheet.rect.h - top)
        spare = sheet.rect.h - top - sum(map(setter.height, rows))
        asking = self.store.scene.masked  # the takeaway would answer the question
        takeaway = "" if asking else _(_TAKEAWAYS.get(figures.state.detail or "", ""))
        needed = len(sheet.wrap(takeaway, sheet.rect.w, 1.15)) * LEADING * sheet.font_size(1.15)
        if takeaway and needed + 0.5 * sheet.em < spare:
            sheet.paragraph(Rect(0, sheet.rect.h - needed, sheet.rect.w, needed), takeaway, "muted", 1.15)
            spare -= needed
        gap = max(0, spare / (len(rows) + 1))
        for row in filter(setter.fits, rows):
            if top + setter.height(row) <= sheet.rect.h:
                setter.draw(row, top + gap + setter.height(row) / 2)
            top += gap + setter.height(row)

    def _fit(self, sheet: Sheet, height: float) -> tuple["_Typesetter", list[_EquationRow]]:
        """So that nothing flickers, the size also suits the revealed values, and never grows in a drag."""
        figures = figures_of(replace(self.store.scene, masked=()), sheet.look.notation)
        detail = figures.state.detail
        scene_index = self.store.work.index
        situation = sheet.look, sheet.rect, figures.classes, detail, figures.subtracts, scene_index
        largest = (
            0
            if self.store.scene.filling_card("softmax") == "arithmetic"
            else _FILLING + sheet.look.presenting
        )
        start = self._fitted[1] if self._fitted[0] == situation else largest
        for index, (size, verbosity) in enumerate(_FITS[start:], start):
            self._fitted = situation, index
            unbroken = not detail and index >= _FILLING  # across the page, an equation needs no break
            rows, fits = _typeset(sheet, self.figures, size, verbosity, height, unbroken)
            if fits and (
                figures is self.figures or _typeset(sheet, figures, size, verbosity, height, unbroken)[1]
            ):
                break
        return _Typesetter(sheet, size), rows

    def _draw_title(self, sheet: Sheet) -> float:
        """Level with that of the detail beside it. Returns where it ends."""
        figures, look = self.figures, sheet.look
        y = (HEIGHT / 2 if figures.state.detail else 0.7) * sheet.em
        name, column, true = (
            figures.logits[k].name for k in (figures.selected, figures.column, figures.true_class)
        )
        if figures.state.detail == "jacobian":
            title = _("How “{name}” responds to the logit of “{other}”").format(name=name, other=column)
        elif figures.state.detail == "loss":
            title = _("The loss if the true class is “{name}”").format(name=true)
        else:
            title = _("Probability of “{name}”").format(name=name)
        width = sheet.text(0, y, title, "muted", 1.15, True, fit=sheet.rect.w)
        hint = _("Drag a logit, or click it and type. Click a row to see its fraction.")
        if (
            look.editing
            and not figures.state.detail
            and sheet.measure(hint) < sheet.rect.w - width - sheet.em
        ):
            sheet.text(sheet.rect.w, y, hint, "muted", align="right")
        return y + 0.9 * sheet.em


@part
def _typeset(
    sheet: Sheet, figures: SoftmaxFigures, size: float, verbosity: int, height: float, unbroken: bool
) -> tuple[list[_EquationRow], bool]:
    """The rows, and whether they fit."""
    setter, lines = _Typesetter(sheet, size), equations(figures, verbosity)
    rows = setter.rows(lines)
    fits = sum(map(setter.height, rows)) <= height and all(map(setter.fits, rows))
    return rows, fits and not (unbroken and len(rows) > len(lines))


class _Typesetter:
    """Breaks equations into rows and draws them, at one size."""

    def __init__(self, sheet: Sheet, size: float) -> None:
        self.sheet, self.size = sheet, size
        self.line = max(1.5 * size * sheet.em, 1.75 * sheet.look.floor)

    def _fraction_width(self, step: Step) -> float:
        widest = max(self.sheet.measure_runs(runs, self.size) for runs in (step.top, step.bottom))
        return widest and widest + 0.9 * self.sheet.em

    def _width(self, step: Step) -> float:
        return self.sheet.measure_runs(step.runs, self.size) + self._fraction_width(step)

    def rows(self, lines: list[Equation]) -> list[_EquationRow]:
        return [row for equation in lines for row in self._break_lines(equation)]

    def _break_lines(self, equation: Equation) -> list[_EquationRow]:
        """Later rows start under the first equals sign. The result takes the step before it along."""
        rows, x, indent = [_EquationRow(0, [])], 0.0, self._width(equation[0])
        pieces = [[step] for step in equation]
        if self.fits(_EquationRow(indent, equation[-2:])):
            pieces[-2:] = [equation[-2:]]
        for steps in pieces:
            width = sum(map(self._width, steps))
            if len(rows[0].steps) > 1 and x + width > self.sheet.rect.w:
                x = indent
                rows.append(_EquationRow(x, []))
            rows[-1].steps.extend(steps)
            x += width
        return rows

    def fits(self, row: _EquationRow) -> bool:
        return row.indent + sum(map(self._width, row.steps)) <= self.sheet.rect.w

    def height(self, row: _EquationRow) -> float:
        return self.line * (2 if any(step.top for step in row.steps) else 1)

    def draw(self, row: _EquationRow, y: float) -> None:
        sheet, x = self.sheet, row.indent + 1
        for step in row.steps:
            x += sheet.runs(x, y, step.runs, self.size)
            if width := self._fraction_width(step):
                sheet.runs(x + width / 2, y - 0.6 * self.line, step.top, self.size, "centre")
                sheet.rule((x + 0.25 * sheet.em, y), (x + width - 0.25 * sheet.em, y), "ink", 0.07)
                sheet.runs(x + width / 2, y + 0.45 * self.line, step.bottom, self.size, "centre")
                x += width
