"""Each probability as a curve of one logit, and the cross-entropy as a curve of one probability."""

import numpy as np
from PySide6.QtGui import QMouseEvent

from actviz.i18n import N_
from actviz.state.notation import EQUALS, Run, Runs, math
from actviz.state.pages.softmax import edits
from actviz.state.pages.softmax.working import logit_symbol, output_symbol
from actviz.state.softmax_values import log_softmax
from actviz.state.terms import SYMBOL_TERMS
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.text import elide
from actviz.ui.pages.softmax.fruit import class_tone
from actviz.ui.pages.softmax.view import axis_limit, figures_in, snap

_MAX_NAMES = 4  # more names than this would bury the curves


def _draw_label(
    sheet: Sheet, placer: Placer, runs: Runs, centres: list[Point], fill: str, stroke: str = ""
) -> None:
    if rect := placer.place(sheet.measure_runs(runs) + 0.7 * sheet.em, 1.7 * sheet.em, centres):
        sheet.box(rect, fill, stroke)
        sheet.runs(rect.cx, rect.cy, runs, align="centre")


class Curves(Plot):
    """Dragging on it moves the selected logit."""

    def __init__(self, store: Store) -> None:
        self._held_limit: float | None = None
        super().__init__(store, N_("Curves"))

    def spans(self) -> tuple[Span, Span]:
        limit = self._held_limit or axis_limit(figures_in(self.store))
        return (-limit, limit), (-0.05, 1.05)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        figures, placer = figures_in(self.store), Placer(frame.rect)
        k, temperature = figures.selected, figures.state.temperature
        if any(figures.hides("u", j) for j in figures.classes if j != k):  # they place the curves
            sheet.text(frame.rect.cx, frame.rect.cy, "?", "muted", 4, bold=True, align="centre")
            return
        # Every curve is an S around the point where this class has one half, so sample closely there.
        half = temperature * np.logaddexp.reduce(np.delete(figures.us, k) / temperature)
        x = np.concatenate([frame.x, half + temperature * np.linspace(-8, 8, 65)]).clip(*frame.x)
        x = np.array(sorted({*x.tolist(), *np.linspace(*frame.x, 21).tolist()}))
        us = np.tile(figures.us, (len(x), 1))
        us[:, k] = x
        zs = np.exp(log_softmax(us, temperature)).T
        order = sorted(figures.classes, key=lambda j: (j == k, figures.us[j]))
        tones = [class_tone(logit.name, j) for j, logit in enumerate(figures.logits)]
        for j in order:
            curve(sheet, frame, x, zs[j], tones[j], 0.22 if j == k else 0.14)
        if not figures.hides("u", k):
            at = frame.point(figures.us[k], 0)[0]
            sheet.rule((at, frame.rect.y), (at, frame.rect.bottom), "muted")
            for j in order:
                if not figures.hides("z", j):
                    radius, fill = (0.55, "selected") if j == k else (0.36, "card")
                    sheet.disc(at, frame.py(figures.zs[j]), radius * sheet.em, fill, tones[j], 0.14)
                    sheet.term(
                        figures.term("z", j), Rect(at, frame.py(figures.zs[j]), 0, 0).grow(radius * sheet.em)
                    )
        _draw_label(sheet, placer, (logit_symbol(figures, k),), [frame.point(frame.x[1], 0.2)], "")
        for j in order[::-1][:_MAX_NAMES]:
            text = elide(str(figures.logits[j].name), "bold", sheet.em, 10 * sheet.em)
            end, name = -1 if j == k else 0, Run(text, tones[j], bold=True)
            _draw_label(sheet, placer, (name,), [frame.point(x[end], zs[j][end])], "card", tones[j])

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        self._held_limit = self.frame.x[1]
        self.dragged(x, y)
        return True

    def dragged(self, x: float, y: float) -> None:
        store, value = self.store, snap(x, 0.1, self.frame.x[1])
        store.edit(edits.with_logit(store.scene, figures_in(store).selected, value=value))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_limit = None
        super().mouseReleaseEvent(event)
        self.redraw()


class LossCurve(Plot):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Cross-entropy"))

    def spans(self) -> tuple[Span, Span]:
        return (0, 1), (0, 5)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        figures, placer, em = figures_in(self.store), Placer(frame.rect), sheet.em
        true, losses = figures.true_class, np.linspace(5, 0, 80)
        tone, z, loss = class_tone(figures.logits[true].name, true), figures.z(true), figures.loss()
        curve(sheet, frame, np.exp(-losses), losses, tone, 0.22)
        rule = (math("E"), EQUALS, math("−ln "), output_symbol(figures, true))
        _draw_label(sheet, placer, rule, [frame.point(1, 5)], "card")
        if "?" not in (z.text, loss.text):
            x, y = frame.point(z.exact, loss.exact)
            sheet.rule((x, y), (x, frame.rect.bottom), "muted")
            sheet.rule((frame.rect.x, y), (x, y), "muted")
            sheet.disc(x, y, 0.55 * em, "selected", tone, 0.14)
            sheet.term(SYMBOL_TERMS["E"], Rect.around(x, y, em, em))
            runs = (math("E"), EQUALS, Run(loss.text, bold=True))
            offset = sheet.measure_runs(runs) / 2 + 1.2 * em
            _draw_label(
                sheet, placer, runs, [(x + offset, y + rows * 1.6 * em) for rows in (-1, 1, 2)], "selected"
            )
        _draw_label(sheet, placer, (output_symbol(figures, true),), [frame.point(1, 0.8)], "")
