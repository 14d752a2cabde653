"""The flow from the exponentials on: into the total, out to the probabilities, and the other outputs."""

from math import cos, exp, pi

from actviz.i18n import N_, _
from actviz.state.figure import Figure
from actviz.state.notation import EQUALS, Run, Runs, call, math
from actviz.state.pages.softmax.figures import SoftmaxFigures
from actviz.state.pages.softmax.terms import BANDS, MEANINGS
from actviz.state.pages.softmax.working import C, M, T, exponent, exponent_symbol, logit_symbol, output_symbol
from actviz.state.schema.softmax import Comparison
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.pages.softmax.cells import (
    ClassRow,
    bar_length,
    draw_bar,
    draw_figures,
    draw_heading,
    first_fitting,
)
from actviz.ui.pages.softmax.fruit import class_tone
from actviz.ui.pages.softmax.geometry import FlowGeometry

COMPARISONS: dict[Comparison, str] = {
    "shares": N_("Plain shares"),
    "sigmoid": N_("Sigmoids"),
    "identity": N_("Identity"),
    "argmax": N_("argmax"),
}
_FULL_BAR = 10  # exponentials up to this keep one scale
_EASE = [(k / 16, (1 - cos(pi * k / 16)) / 2) for k in range(17)]


class FlowPicture:
    def __init__(self, sheet: Sheet, geometry: FlowGeometry, figures: SoftmaxFigures) -> None:
        self.sheet, self.geometry, self.figures = sheet, geometry, figures
        self.tones = [class_tone(logit.name, k) for k, logit in enumerate(figures.logits)]
        self.exps = [figures.exp(k) for k in figures.classes]
        self.zs = [figures.z(k) for k in figures.classes]
        self.total = figures.total()

    def draw(self) -> None:
        self._draw_headings()
        self._draw_total()
        self._draw_exps()
        self._draw_probabilities()
        for kind, column in self.geometry.compared.items():
            self._draw_comparison(kind, column)

    def _draw_headings(self) -> None:
        figures, geometry = self.figures, self.geometry
        u, x, z = (symbol(figures, "") for symbol in (logit_symbol, exponent_symbol, output_symbol))
        rule = (x, EQUALS, *exponent(figures, u, C, M, T))
        power = call("exp", x)
        self._draw_heading(
            geometry.logits, _("Logit"), *[(u, Run("  →  "), *rule), rule] * (not figures.plain), (u,)
        )
        self._draw_heading(geometry.exps, _("Exponential"), power)
        self._draw_heading(geometry.total, _("Total"), (math("S"), EQUALS, math("Σ "), *power), (math("S"),))
        self._draw_heading(geometry.probabilities, _("Probability"), (z, EQUALS, *power, math(" / S")), (z,))

    def _draw_heading(self, column: Rect, title: str, *formulas: Runs) -> None:
        sheet, geometry = self.sheet, self.geometry
        draw_heading(sheet, column.cx, geometry.title_y, title, column.w + 0.6 * sheet.em, geometry.size)
        if geometry.formula_y:
            size = min(geometry.size, 1.35)
            sheet.runs(
                column.cx,
                geometry.formula_y,
                first_fitting(sheet, column.w - 0.4 * sheet.em, size, *formulas),
                size,
                "centre",
            )

    def _draw_exps(self) -> None:
        sheet, figures, geometry = self.sheet, self.figures, self.geometry
        full = 1 if figures.subtracts else max(_FULL_BAR, *map(bar_length, self.exps))
        cells = [row.within(geometry.exps) for row in geometry.rows]
        for k, (power, cell) in enumerate(zip(self.exps, cells, strict=True)):
            sheet.icon(geometry.arrows.cx, cell.bar.cy, "next", "axis", 0.95 * cell.size)
            self._draw_bar(cell, "exp", k, bar_length(power) / full)
        workings = [(f"exp({x.text})", exp(x.value)) for x in map(figures.x, figures.classes)]
        draw_figures(sheet, cells, self.exps, workings)

    def _draw_bar(self, cell: ClassRow, kind: str, k: int, share: float | None) -> None:
        if share is not None:
            draw_bar(self.sheet, cell, share, self.tones[k])
        self.sheet.spot((kind, k), cell.rect, str(self.figures.logits[k].name), self.figures.mask(kind, k))
        self.sheet.term(self.figures.term(kind, k), cell.rect)

    def _draw_total(self) -> None:
        """The exponentials are stacked into one whole, and each one's share of it flows on."""
        sheet, geometry, em = self.sheet, self.geometry, self.sheet.em
        column, first, last = geometry.total, geometry.rows[0], geometry.rows[-1]
        height = min(0.72 * column.h, 18 * em)
        stack = Rect.around(column.cx, (first.bar.y + last.bar.bottom) / 2, 1.5 * geometry.size * em, height)
        stack = stack.move_inside(column).rounded()
        if any(figure.text == "?" for figure in (*self.exps, self.total, *self.zs)):
            sheet.box(stack, "well", radius=0)
        else:
            y = stack.y
            sheet.term(BANDS, column)
            for k, row in enumerate(geometry.rows):
                piece = stack._replace(y=y, h=stack.h * self.figures.zs[k])
                self._draw_ribbon(k, (column.x + 0.2 * em, row.bar), (stack.x, piece))
                self._draw_ribbon(k, (stack.right, piece), (column.right - 0.2 * em, row.bar))
                top, bottom = round(y), round(piece.bottom)
                if bottom > top:
                    gap = 2 * (bottom - top > 6 and bottom < stack.bottom)
                    sheet.box(piece._replace(y=top, h=bottom - top - gap), self.tones[k], radius=0)
                y = piece.bottom
        sheet.term(self.total.term, stack)
        runs = (math("S"), EQUALS, Run(self.total.text, bold=True, term=self.total.term))
        width = sheet.runs(column.cx, geometry.footer.cy, runs, geometry.size, "centre")
        place = Rect.around(column.cx, geometry.footer.cy, width, geometry.footer.h)
        for rect in (place, stack):
            sheet.spot(None, rect, _("Total"), self.figures.mask("total"))

    def _draw_ribbon(self, k: int, start: tuple[float, Rect], end: tuple[float, Rect]) -> None:
        tone = self.sheet.look.tint(self.tones[k], 0.36 if k == self.figures.selected else 0.2)
        _fill_ribbon(self.sheet, *start, *end, tone)

    def _draw_probabilities(self) -> None:
        column, total = self.geometry.probabilities, self.total
        cells = [row.within(column) for row in self.geometry.rows]
        for k, z in enumerate(self.zs):
            self._draw_bar(cells[k], "z", k, bar_length(z))
        workings = [
            (
                "" if power.text == total.text == "?" else f"{power.text} / {total.text}",
                power.value / total.value,
            )
            for power in self.exps
        ]
        draw_figures(self.sheet, cells, self.zs, workings)
        self._draw_sum(column, self.zs)

    def _draw_comparison(self, kind: Comparison, column: Rect) -> None:
        sheet, figures = self.sheet, self.figures
        u = figures.notation.sum_letter + " + c" * bool(figures.state.shift)
        formula = {
            "shares": f"({u}) / Σ" if figures.state.shift else f"{u} / Σ {u}",
            "sigmoid": f"σ({u})",
            "identity": u,
            "argmax": "",
        }[kind]
        self._draw_heading(column, _(COMPARISONS[kind]), (math(formula, term=MEANINGS[kind]),))
        values = figures.compared(kind)
        failing = kind == "shares" and all(each.text != "?" for each in values) and figures.shares_problem()
        cells = [row.within(column) for row in self.geometry.rows]
        for k, figure in enumerate(values):
            self._draw_bar(cells[k], kind, k, None if failing or kind == "identity" else bar_length(figure))
        draw_figures(sheet, cells, values, tone="error" if failing else "ink")
        self._draw_sum(column, values)
        if failing:
            y = (self.geometry.footer.bottom + sheet.rect.bottom) / 2
            sheet.text(column.right, y, failing, "error", bold=True, align="right")

    def _draw_sum(self, column: Rect, values: list[Figure]) -> None:
        sheet, footer, total = self.sheet, self.geometry.footer, self.figures.sum_of(values)
        size = max(1, 0.87 * self.geometry.size)
        options = (_("sum {total}").format(total=total), f"Σ {total}", total[2:])
        runs = first_fitting(
            sheet, column.w + 0.5 * sheet.em, size, *((Run(text, "muted"),) for text in options)
        )
        sheet.rule((column.x, footer.y + 1), (column.right, footer.y + 1))
        sheet.runs(column.right, footer.cy, runs, size, "right")


@part
def _fill_ribbon(sheet: Sheet, x0: float, left: Rect, x1: float, right: Rect, tone: str) -> None:
    def edge(y0: float, y1: float) -> list[Point]:
        return [(x0 + (x1 - x0) * across, y0 + (y1 - y0) * down) for across, down in _EASE]

    sheet.path(edge(left.y, right.y) + edge(left.bottom, right.bottom)[::-1], tone)
