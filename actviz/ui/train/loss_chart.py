"""The loss curves of a run or a race. Dragging along them scrubs the timeline."""

import math

import numpy as np
from PySide6.QtGui import QMouseEvent

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.lesson import train_health, train_run
from actviz.lesson.train_data import obstacle, task_of
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Line, Rect, Shape
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look
from actviz.ui.train.chips import LINE, Chip, Lines, draw_lines, lines_of
from actviz.ui.train.map_legend import entrant_name, entrant_tone
from actviz.ui.train.marks import marker, placed


class LossChart(Plot):
    whole_x = True

    def __init__(self, store: Store) -> None:
        self._lines: Lines = []
        self._epochs, self._losses, self._now = np.zeros(0), np.zeros((0, 2, 1)), 0.0
        super().__init__(store, N_("Loss curves"))

    def draw(self, sheet: Sheet) -> None:
        """Gathers the records and the present. Losses are indexed [time, train or test, entrant]."""
        work, run = self.store.work, train_run.run_of(self.store.scene)
        task, entrants = task_of(work), train_run.networks(work.scene)
        present = np.full((2, len(entrants)), np.nan)
        if not obstacle(work):
            present = np.array([train_health.scores(each, task) for each in entrants])[:, :, 0].T
        self._now = run.now.epoch + min(1, run.now.row / max(1, len(task.train_rows))) if run else 0
        rows: dict[float, object] = {r.epoch: (r.train, r.test) for r in (run.records if run else ())}
        rows[self._now] = present.tolist()
        self._epochs = np.array(sorted(rows), dtype=np.float64)
        self._losses = np.array([rows[epoch] for epoch in sorted(rows)], dtype=np.float64)
        self._lines = lines_of(sheet, self._chips(sheet.look, present), sheet.rect.w, 3)
        super().draw(sheet)

    def _chips(self, look: Look, present: Array) -> list[Chip]:
        chips, entrants = (
            [Chip(_("Loss by epoch"), tone="ink", bold=True)],
            train_run.networks(self.store.scene),
        )
        if len(entrants) > 1:
            keys = (marker(look, k, entrant_tone(k), 0.42 * look.em) for k in range(len(entrants)))
            chips = [Chip(_("Training loss by epoch"), tone="ink", bold=True)]
            return chips + [Chip(entrant_name(each)[:24], key=next(keys)) for each in entrants]
        train, test = map(look.notation.fixed, present[:, 0].tolist())
        room = max(3.2, 1.4 + 0.55 * look.notation.digits)
        chips.append(Chip(_("training"), train, room, _stroke(look, "accent", 0.2)))
        if len(task_of(self.store.work).test_rows):
            chips.append(Chip(_("test"), test, room, _stroke(look, "muted", 0.08)))
        return chips

    def spans(self) -> tuple[Span, Span]:
        planned, furthest = self.store.scene.train.planned, float(self._epochs[-1])
        losses = self._losses[np.isfinite(self._losses)]
        # The first losses always fit. Tall later spikes may leave the chart, unless they are the rule.
        first = self._losses[0][np.isfinite(self._losses[0])]
        top = max(first.max(initial=0), np.sort(losses)[int(0.9 * len(losses))] if len(losses) else 1)
        top = min(losses.max(initial=top), 1.5 * top)
        end = planned if planned and furthest <= planned else _round_up(max(10, furthest), (1, 2, 4, 6))
        return (-0.015 * end, end), (
            0,
            1.02 * _round_up(min(max(top, 1e-6), 1e12), (1, 1.2, 1.5, 2, 3, 4, 6, 8)),
        )

    def data_rect(self, sheet: Sheet) -> Rect:
        em = sheet.em
        left, top = round(2.4 * em), round((LINE * len(self._lines) + 0.7) * em)
        return Rect(left, top, max(1, sheet.rect.w - left - 0.7 * em), max(1, sheet.rect.h - top - 1.7 * em))

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        look, count = sheet.look, self._losses.shape[2]
        here = int(np.searchsorted(self._epochs, self._now))
        drawn = [(k, self._losses[:, 0, k], entrant_tone(k), 0.16) for k in range(count)][::-1]
        if count == 1:
            drawn.insert(0, (-1, self._losses[:, 1, 0], "muted", 0.08))
        for _entrant, losses, tone, width in drawn:
            curve(sheet, frame, self._epochs[here:], losses[here:], look.tint(tone, 0.3), width)
            curve(sheet, frame, self._epochs[: here + 1], losses[: here + 1], tone, width)
        for entrant, losses, tone, _width in drawn:
            if entrant >= 0 and math.isfinite(losses[here]):
                place = frame.point(self._now, losses[here])
                sheet.shapes.append(placed(marker(look, entrant, tone, 0.4 * look.em), *place))
        draw_lines(sheet, self._lines, sheet.rect)
        if len(self._epochs) == 1 and not (look.presenting or look.bare or obstacle(self.store.work)):
            hint = _("Run trains these weights further. New weights starts from scratch.")
            room = Rect.around(
                frame.rect.cx, frame.rect.cy, min(0.85 * frame.rect.w, 20 * look.em), 4 * look.em
            )
            sheet.paragraph(room, hint, "muted", align="centre")

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        if inside := self.frame.contains(x, y):
            self.dragged(x, y)
        return inside

    def dragged(self, x: float, y: float) -> None:
        if moments := train_run.timeline(self.store.scene):
            nearest = min(moments, key=lambda moment: abs(moment.epoch + 0.5 * bool(moment.row) - x))
            self.store.edit(train_run.at_moment(self.store.scene, nearest))


def _stroke(look: Look, tone: str, width: float) -> Shape:
    return Line((-0.5 * look.em, 0), (0.5 * look.em, 0), look.colour(tone), look.stroke(width))


def _round_up(value: float, factors: tuple[float, ...]) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(decade * factor for factor in (*factors, 10, 20) if decade * factor >= value)
