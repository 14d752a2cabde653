"""The curves of a run or a race: its loss, or its accuracy. Dragging along them scrubs the timeline."""

import math
from functools import lru_cache
from itertools import product

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QMouseEvent

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.scene import Work
from actviz.state.schema.seen import Seen
from actviz.state.schema.train import Record
from actviz.state.terms import ACCURACY, BASELINE, LOSS, TEST, TRAINING, NamedTerm
from actviz.state.training import health
from actviz.state.training.baseline import baseline_of
from actviz.state.training.data import MAX_MEASURED_ROWS, data_of, table_of, task_of, training_problem
from actviz.state.training.health import is_fitted
from actviz.state.training.run import networks, run_of
from actviz.state.training.timeline import go_to_checkpoint, timeline
from actviz.ui.kit.axes import Frame, Span, curve, round_up
from actviz.ui.kit.chips import Chip, Lines, area_under_chips, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.markers import marker, place_marks, stroke
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look
from actviz.ui.training.entrants import entrant_names, entrant_tone
from actviz.ui.training.training_loop import TrainingLoop

_NAME = 1.25
"""In em, the height of an entrant's name."""
_ENDS = (1, 1.2, 1.5, 2, 3, 4, 6, 8)
"""Where an axis may end, times a power of ten."""
_MAX_POINTS = 150  # of a curve, that pointing tells apart
_POINTS = (
    N_("{name} · epoch {epoch} · training: {value}"),
    N_("{name} · epoch {epoch} · test: {value}"),
)
_LOSS = N_(
    "The loss is how far the answers are from the right ones. An epoch goes once through the training points."
)
_ACCURACY = N_("Accuracy is the share of right answers. An epoch goes once through the training points.")


def charts_accuracy(work: Work) -> bool:
    return work.scene.train.accuracy and bool(data_of(work).classes)


class LossChart(Plot):
    whole_x = True

    def __init__(self, store: Store, race_loop: TrainingLoop | None = None) -> None:
        self._loop = race_loop
        self._lines: Lines = []
        self._gutter = 0.0
        self._epochs, self._values, self._now = np.zeros(0), np.zeros((0, 2, 1)), 0.0
        super().__init__(store, N_("Learning curves"))
        if race_loop:
            race_loop.toggled.connect(self.invalidate)

    def depends(self) -> Work:
        """All but the selection."""
        work = self.store.work
        return replace(work, scene=replace(work.scene.amend("train", unit=None), explore=ExploreState()))

    def draw(self, sheet: Sheet) -> None:
        """Adds the current scores to the records. Values are indexed [time, train or test, entrant]."""
        work, run = self.store.work, run_of(self.store.scene)
        task, accuracy = task_of(work), charts_accuracy(work)
        entrants = self._loop.networks_to_measure() if self._loop else networks(work.scene)
        current = np.full((2, len(entrants)), np.nan)
        if not training_problem(work):
            current = np.array([health.scores(each, task) for each in entrants])[:, :, int(accuracy)].T
        self._now = run.now.epoch + min(1, run.now.row / max(1, len(task.train_rows))) if run else 0
        epochs, values = _recorded_values(run.records if run else (), accuracy, len(entrants))
        if run and run.seen == Seen():  # an old file's test curve may come from rows that were learned
            values = values * [[1], [np.nan]]
        start, end = epochs.searchsorted(self._now), epochs.searchsorted(self._now, "right")
        # If the current scores are already recorded, the cached curves serve, so scrubbing is cheap.
        if start == end or not np.allclose(values[start], current, rtol=1e-4, atol=0, equal_nan=True):
            epochs = np.concatenate([epochs[:start], [self._now], epochs[end:]])
            values = np.concatenate([values[:start], [current], values[end:]])
        self._epochs, self._values = epochs, values * (100 if accuracy else 1)
        self._gutter = self._name_room(sheet)
        self._lines = wrap_chips(sheet, self._chips(sheet.look, current), sheet.rect.w, 3)
        super().draw(sheet)

    def _names(self) -> list[str]:
        return [name[:24] for name in entrant_names(self.store.scene)]

    def _name_room(self, sheet: Sheet) -> float:
        """In a race each curve ends in its name, unless the chart is so low that a legend must do."""
        names = self._names()
        if len(names) == 1 or area_under_chips(sheet, [[]], 0).h < _NAME * sheet.em * (len(names) - 0.5):
            return 0
        return round(min(max(sheet.measure(name, bold=True) for name in names), 0.3 * sheet.rect.w))

    def _chips(self, look: Look, current: Array) -> list[Chip]:
        entrants, accuracy = networks(self.store.scene), charts_accuracy(self.store.work)
        term = ACCURACY if accuracy else LOSS
        if len(entrants) > 1:
            title = _("Training accuracy (%) by epoch") if accuracy else _("Training loss by epoch")
            keys = [
                Chip(name, key=stroke(look, entrant_tone(self.store.scene, k), 0.2), term=term)
                for k, name in enumerate(self._names())
            ]
            return [Chip(title, tone="ink", bold=True, term=term), *([] if self._gutter else keys)]
        train, test = map(numbers.percent if accuracy else look.notation.fixed, current[:, 0].tolist())
        room = max(3.2, 1.4 + 0.55 * look.notation.digits)
        chips = [
            Chip(
                _("Accuracy (%) by epoch") if accuracy else _("Loss by epoch"),
                tone="ink",
                bold=True,
                term=term,
            ),
            Chip(_("training"), train, room, stroke(look, "accent", 0.16), term=TRAINING),
            Chip(_("test"), test, room, stroke(look, "muted", 0.1), term=TEST),
        ]
        task = task_of(self.store.work)
        chips = chips if len(task.test_rows) else chips[:-1]
        if table_of(self.store.work) and not task.data.classes:
            baseline = baseline_of(task, MAX_MEASURED_ROWS).score
            chips.append(Chip(_("always the mean"), look.notation.fixed(baseline), room, term=BASELINE))
        return chips

    def spans(self) -> tuple[Span, Span]:
        planned, furthest = self.store.scene.train.planned, float(self._epochs[-1])
        end = planned if planned and furthest <= planned else round_up(max(10, furthest), _ENDS)
        return (-0.015 * end, end), (0, 104 if charts_accuracy(self.store.work) else self._highest_loss())

    def _highest_loss(self) -> float:
        """The first losses always fit. Tall later spikes may leave the chart, unless they are common."""
        losses, first = (each[np.isfinite(each)] for each in (self._values, self._values[0]))
        top = max(first.max(initial=0), np.sort(losses)[int(0.9 * len(losses))] if len(losses) else 1)
        top = min(losses.max(initial=top), 1.5 * top)
        return 1.02 * round_up(min(max(top, 1e-6), 1e12), _ENDS)

    def data_rect(self, sheet: Sheet) -> Rect:
        rect = area_under_chips(sheet, self._lines, 2.4)
        return rect._replace(w=max(1, rect.w - self._gutter))

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        look, count = sheet.look, self._values.shape[2]
        here = int(np.searchsorted(self._epochs, self._now))
        drawn = [(k, self._values[:, 0, k], entrant_tone(self.store.scene, k), 0.13) for k in range(count)][
            ::-1
        ]
        if count == 1:
            drawn = [(-1, self._values[:, 1, 0], "muted", 0.1), (0, self._values[:, 0, 0], "accent", 0.16)]
        for _entrant, values, tone, width in drawn:
            _draw_curve(sheet, frame, self._epochs.tobytes(), values.tobytes(), tone, width)
        if here < len(self._epochs) - 1:  # what is still to come is faded
            left, right = frame.px(self._now), min(frame.px(self._epochs[-1]) + 2, frame.rect.right + 1)
            fade = "#a8" + look.colour("card")[1:]
            sheet.box(frame.rect._replace(x=left + 1, w=right - left), fade, radius=0)
        for entrant, values, tone, _width in drawn:
            if entrant >= 0 and math.isfinite(values[here]):
                place = frame.point(self._now, values[here])
                sheet.shapes.append(
                    place_marks(marker(look, 0, tone, (0.4 if count == 1 else 0.25) * look.em), place)
                )
        if self._gutter:
            self._draw_names(sheet, frame, self._values[here, 0])
        draw_chips(sheet, self._lines, sheet.rect)
        if len(self._epochs) == 1 and look.editing and not training_problem(self.store.work):
            taken = self._gutter and self._gutter + sheet.em
            self._draw_hint(sheet, frame.rect._replace(x=frame.rect.x + taken, w=frame.rect.w - taken))

    def _draw_names(self, sheet: Sheet, frame: Frame, values: Array) -> None:
        rect, em, x = frame.rect, sheet.em, frame.px(self._now) + 0.55 * sheet.em
        ends = [frame.point(0, value)[1] for value in np.nan_to_num(values, nan=math.inf).tolist()]
        heights = Placer(rect._replace(h=rect.h - 0.5 * em)).stack(ends, _NAME * em)
        for entrant, (name, y) in enumerate(zip(self._names(), heights, strict=True)):
            width = min(sheet.measure(name, bold=True), self._gutter)
            sheet.box(Rect(x, y - 0.55 * em, width, 1.1 * em), "card", radius=0)
            sheet.text(x, y, name, entrant_tone(self.store.scene, entrant), bold=True, fit=self._gutter)

    def _draw_hint(self, sheet: Sheet, rect: Rect) -> None:
        hint = _("Press “Run” to watch it learn.")
        if is_fitted(self.store.work):
            hint = _(
                "These weights are already trained. Press “Run from scratch” to watch the network learn."
            )
        elif planned := self.store.scene.train.planned:
            hint = _("Press “Run” to train up to epoch {count:,}.").format(count=planned)
        width = max(sheet.em, 0.85 * rect.w)
        width = min(width, sheet.measure(hint) / len(sheet.wrap(hint, width)) + 3 * sheet.em)  # even lines
        lines = sheet.wrap(hint, width)
        height, widest = min(rect.h, LEADING * sheet.em * len(lines)), max(map(sheet.measure, lines))
        sheet.box(Rect.around(rect.cx, rect.cy, widest + 0.6 * sheet.em, height), "card", radius=0)
        sheet.paragraph(Rect.around(rect.cx, rect.cy, width, height), hint, "muted", align="centre")

    def clouds(self) -> list[Cloud]:
        """The present epoch's dots, and places along each drawn curve."""
        count, here = len(self._epochs), int(self._epochs.searchsorted(self._now))
        return [
            self._cloud([here]),
            self._cloud([k for k in range(0, count, 1 + count // _MAX_POINTS) if k != here]),
        ]

    def _cloud(self, times: list[int]) -> Cloud:
        accuracy, names, look = charts_accuracy(self.store.work), self._names(), self.store.look
        terms, centres = [], []
        for time, split, entrant in product(times, range(2 if len(names) == 1 else 1), range(len(names))):
            epoch, value = float(self._epochs[time]), float(self._values[time, split, entrant])
            if math.isfinite(value):
                text = numbers.percent(value / 100) if accuracy else look.notation.fixed(value)
                fields = {"name": names[entrant], "epoch": numbers.trimmed(epoch, 2), "value": text}
                terms.append(NamedTerm.of(_POINTS[split], _ACCURACY if accuracy else _LOSS, **fields))
                centres.append(self.frame.point(epoch, value))
        return Cloud(terms, centres, look.em, look.em)

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        if inside := self.frame.contains(x, y):
            self.dragged(x, y)
        return inside

    def dragged(self, x: float, y: float) -> None:
        if checkpoints := timeline(self.store.scene):
            nearest = min(checkpoints, key=lambda each: abs(each.epoch + 0.5 * bool(each.row) - x))
            self.store.edit(go_to_checkpoint(self.store.scene, nearest))


@lru_cache(maxsize=1)
def _recorded_values(records: tuple[Record, ...], accuracy: bool, entrants: int) -> tuple[Array, Array]:
    """The epochs in order, and the values at each."""
    rows = {each.epoch: each.parts[2:] if accuracy else each.parts[:2] for each in records}
    values = np.array([rows[epoch] for epoch in sorted(rows)], dtype=np.float64)
    return np.array(sorted(rows), dtype=np.float64), values.reshape(-1, 2, entrants)


@part
def _draw_curve(sheet: Sheet, frame: Frame, epochs: bytes, values: bytes, tone: str, width: float) -> None:
    curve(sheet, frame, np.frombuffer(epochs), np.frombuffer(values), tone, width)
