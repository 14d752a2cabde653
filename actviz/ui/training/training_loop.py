"""Runs training as a job that takes one step a frame, so that every click is answered."""

import math
import time

from msgspec.structs import replace
from PySide6.QtCore import QObject

from actviz.core.network import Network
from actviz.state.schema.train import MAX_EPOCHS, TrainingRun
from actviz.state.training.data import data_of, task_of, training_problem
from actviz.state.training.run import advance, epoch_of, has_failed, networks
from actviz.state.training.timeline import to_first_weights, within_plan
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import Job, Pause
from actviz.ui.kit.layout import Page

_FRAME = 0.027
"""Seconds of training and drawing together, when training takes all the time that it can get."""
_MIN_BUDGET, _MAX_BUDGET = 0.005, 0.022  # seconds of training in a frame
_MIN_FRAME = 16  # milliseconds
_MEASURE_SECONDS = 0.25


class TrainingLoop(QObject):
    """It pauses when its page is hidden."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._store, self._runner = page.store, JobRunner(self)
        self.toggled = self._runner.toggled
        page.hidden.connect(self.pause)
        self.goal = MAX_EPOCHS
        self.hurrying = False
        self._measured: tuple[Network, ...] = ()
        self._measured_for: object = None
        self._measured_at = -math.inf

    @property
    def running(self) -> bool:
        return self._runner.busy

    def toggle(self) -> None:
        scene = self._store.scene
        if self.running:
            self.pause()
        else:
            self.start(scene.train.planned if epoch_of(scene) < scene.train.planned else MAX_EPOCHS)

    def one_epoch(self) -> None:
        self.start(min(epoch_of(self._store.scene) + 1, MAX_EPOCHS), hurrying=True)

    def start(self, goal: int, hurrying: bool = False) -> None:
        """Run to the epoch `goal`. Only the first frame is an edit, so the run is one undo step."""
        store = self._store
        if not training_problem(store.work):
            self.goal, self.hurrying = goal, hurrying
            store.edit(advance(store.work, goal, None if hurrying else 1, _MIN_BUDGET))
            if self._has_ended():
                self._runner.cancel()
            else:
                self._runner.start(self._train(store.scene.train.run), delay=_MIN_FRAME)

    def pause(self) -> None:
        self._runner.cancel()

    def step_plan(self, direction: int) -> bool:
        """A clicker runs to the planned epoch, and a second press hurries there. Backwards undoes that."""
        scene = self._store.scene
        epoch, planned = epoch_of(scene), scene.train.planned
        if direction < 0:
            if undone := bool(within_plan(scene) and (epoch or self.running)):
                self.rewind()
            return undone
        if epoch >= planned or has_failed(scene) or training_problem(self._store.work):
            return False
        if self.running:
            self.goal, self.hurrying = planned, True
        else:
            self.start(planned)
        return True

    def rewind(self) -> None:
        self.pause()
        self._store.edit(to_first_weights(self._store.scene))

    def ready(self) -> bool:
        """False on the way to a goal."""
        return not self.running or self.goal == MAX_EPOCHS

    def networks_to_measure(self) -> tuple[Network, ...]:
        """The entrants. While they train on pictures they lag, because measuring them would fill a frame."""
        store, now = self._store, time.perf_counter()
        settings = replace(store.scene.train, run=None), store.scene.model.sizes
        may_lag = self.running and settings == self._measured_for and data_of(store.work).full_ink
        if not may_lag or now > self._measured_at + _MEASURE_SECONDS:
            self._measured, self._measured_for, self._measured_at = networks(store.scene), settings, now
        return self._measured

    def _train(self, run: TrainingRun | None) -> Job[None]:
        store, began, budget, owed = self._store, time.perf_counter() - _MIN_FRAME / 1000, 0.0, 0.0
        # After an undo, a rewind, other data or another scene, this run is no longer the one on screen.
        while store.scene.train.run is run and not (store.history.future or training_problem(store.work)):
            work, train, now = store.work, store.scene.train, time.perf_counter()
            batches, elapsed, began = None, now - began, now
            if train.speed and not self.hurrying:
                per_epoch = math.ceil(len(task_of(work).train_rows) / train.batch_size)
                whole, owed = divmod(owed + min(elapsed, 0.2) * train.speed * per_epoch, 1)
                batches = int(whole)
            # Training gets what the last frame left over, or gives up what it overran, unless it hurries.
            wanted = _MAX_BUDGET if self.hurrying else budget + _FRAME - elapsed
            budget = max(_MIN_BUDGET, min(wanted, _MAX_BUDGET))
            if batches != 0:
                store.view(advance(work, self.goal, batches, budget))
                run = store.scene.train.run
                if self._has_ended():
                    return
            yield Pause(max(0, _MIN_FRAME - round(1000 * (time.perf_counter() - began))))

    def _has_ended(self) -> bool:
        return has_failed(self._store.scene) or epoch_of(self._store.scene) >= self.goal
