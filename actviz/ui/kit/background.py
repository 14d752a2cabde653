"""Runs a job between the window's events. `jobs` states the rule."""

import inspect
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from actviz.ui.kit.jobs import Job, Pause, Progress

_T = TypeVar("_T")
_TURN = 0.002  # seconds of steps, before the window has its turn
_GAP, _POLL = 1, 4  # milliseconds between turns, and between looks at a thread


class JobRunner(QObject):
    """One job at a time: a new one cancels the last."""

    progressed = Signal(float)
    """The share that is done."""
    toggled = Signal()
    """A job has begun or ended."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: Job[Any] | None = None
        self._awaited: Future[Any] | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._take_turn)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        job: Job[_T],
        done: Callable[[_T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        delay: int = _GAP,
    ) -> None:
        """`failed` hears of any error. One that is no ValueError is a bug, and is raised as well."""
        self.cancel()
        self._job, self._done, self._failed = job, done, failed
        self._timer.start(delay)
        self.toggled.emit()

    def cancel(self) -> None:
        """Neither `done` nor `failed` is called. A job may cancel itself, and ends at its next `yield`."""
        job, self._job, self._awaited = self._job, None, None
        self._timer.stop()
        if job and inspect.getgeneratorstate(job) != inspect.GEN_RUNNING:
            job.close()
        if job:
            self.toggled.emit()

    def finish(self) -> None:
        """Run the rest of the job now, while the window waits."""
        while self._job:
            self._step(self._job)

    def _take_turn(self) -> None:
        if self._awaited and not self._awaited.done():
            self._timer.start(_POLL)
        elif self._job:
            self._step(self._job)

    def _step(self, job: Job[Any]) -> None:
        deadline, done, failed = time.perf_counter() + _TURN, self._done, self._failed
        try:
            step = next(job)
            while step is None and job is self._job and time.perf_counter() < deadline:
                step = next(job)
        except StopIteration as end:
            if self._release(job) and done:
                done(end.value)
        except Exception as error:
            if self._release(job) and failed:
                failed(error)
            if not (failed and isinstance(error, ValueError)):
                raise
        else:
            if job is not self._job:
                job.close()
                return
            self._awaited = step if isinstance(step, Future) else None
            self._timer.start(step.milliseconds if isinstance(step, Pause) else _GAP)
            if isinstance(step, Progress):
                self.progressed.emit(step.done / step.total)

    def _release(self, job: Job[Any]) -> bool:
        """False if `job` was cancelled during its last step."""
        if current := job is self._job:
            self.cancel()
        return current
