"""The slider through the stages, and the job that moves it."""

import math
import time

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.i18n import N_
from actviz.state.network.space_stages import MORPH_SECONDS, amend_space, ease, position_of, stages
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.jobs import Job, Pause
from actviz.ui.kit.layout import Column
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.slider import Slider
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.space.headings import stage_name

_FRAME = 0.016


class StageMover(JobRunner):
    """Moves the slider smoothly to a stage. It stops when anything else moves it."""

    def __init__(self, view: Column) -> None:
        super().__init__(view)
        self._store, self._goal = view.store, 0
        view.hidden.connect(self.cancel)

    def place(self, position: float) -> None:
        self._store.view(amend_space(self._store.scene, stage=position))

    def move_to(self, goal: int) -> None:
        self._goal = goal
        self.start(self._move(goal))

    def step(self, direction: int, low: float, high: float) -> bool:
        """Go to the next stage from `low` to `high`, if there is one. If it is under way, hurry.

        Going back takes no time, so that each press counts.
        """
        position = position_of(self._store.scene)
        if self.busy and (self._goal - position) * direction > 0:
            self.cancel()
            self.place(self._goal)
            return True
        goal = math.floor(position) + 1 if direction > 0 else math.ceil(position) - 1
        allowed = goal <= high if direction > 0 else goal >= low
        if allowed:
            self.cancel()
            (self.move_to if direction > 0 else self.place)(goal)
        return allowed

    def _move(self, goal: int) -> Job[None]:
        def situation() -> tuple[str, int, float]:
            return self._store.work.document, self._store.work.index, position_of(self._store.scene)

        (document, index, start), began = situation(), time.monotonic()
        distance, done, position = abs(goal - start), 0.0, start
        while done < distance and situation() == (document, index, position):
            now = time.monotonic()
            # At least a frame's worth, so that an export need not wait.
            done, began = done + max(now - began, _FRAME) / MORPH_SECONDS, now
            position = ease(start, start + math.copysign(done, goal - start)) if done < distance else goal
            self.place(position)
            yield Pause(max(0, round(1000 * (_FRAME + now - time.monotonic()))))


class StageSlider(Slider):
    """The arrow keys go from stage to stage."""

    def __init__(self, store: Store, mover: StageMover) -> None:
        self._mover = mover
        self._names: tuple[str, ...] = ()
        quantity = Quantity(N_("Stage"), lambda: position_of(store.scene), self._put, 0.01)
        super().__init__(store, "stage", quantity, 0, 0)

    def _put(self, position: float) -> None:
        self._mover.cancel()
        self._mover.place(max(0, position))

    def sync(self) -> None:
        self.set_high(len(stages(self.store.scene.model)) - 1)
        if self._names != (names := self._stage_names()):
            self._names = names
            self.redraw()
        super().sync()

    def _stage_names(self) -> tuple[str, ...]:
        model, letter = self.store.scene.model, self.store.look.notation.output_letter
        return tuple(stage_name(model, stage, letter) for stage in stages(model))

    def _track(self) -> Rect:
        em = self.store.look.em
        return Rect(1.8 * em, round(0.7 * em), self.width() - 3.6 * em, 2 * round(0.2 * em))

    def draw(self, sheet: Sheet) -> None:
        super().draw(sheet)
        knob, track, position = sheet.shapes.pop(), self._track(), self.depends()
        pitch = track.w / max(1, self.high)
        crowded = max(map(sheet.measure, self._names), default=0) > pitch - 0.3 * sheet.em
        for index, name in enumerate(self._names):
            x, current = track.x + index * pitch, index == round(position)
            sheet.disc(x, track.cy, 0.38 * sheet.em, "card", "accent" if index <= position else "axis", 0.13)
            if current or not crowded:
                label = Rect.around(x, 0, sheet.measure(name, bold=current), 0).move_inside(sheet.rect)
                sheet.text(
                    label.x, track.cy + 1.45 * sheet.em, name, "ink" if current else "muted", bold=current
                )
        sheet.shapes.append(knob)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        nearest, pitch = round(self.depends()), self._track().w / max(1, self.high)
        if abs(self.depends() - nearest) * pitch < 1.5 * self.store.look.em:
            self._put(nearest)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_MOVES:
            down, across = ARROW_MOVES[event.key()]
            self._mover.step(across - down, 0, self.high)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def sizeHint(self) -> QSize:
        return QSize(self.store.look.px(9), self.store.look.px(3.1))

    minimumSizeHint = sizeHint
