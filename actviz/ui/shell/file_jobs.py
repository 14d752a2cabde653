"""Opening and saving in the background, and the order between them."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

from actviz.i18n import _
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import in_thread
from actviz.ui.kit.store import Store

_T = TypeVar("_T")
_NOTICE_DELAY = 200  # ms


class FileJobs(QObject):
    """A later opening cancels an earlier one. A save is never cancelled: everything else waits for it."""

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._opener, self._saver = JobRunner(self), JobRunner(self)
        self._waiting = deque[Callable[[], object]]()
        self._notice = ""
        self._timer = QTimer(self, singleShot=True, interval=_NOTICE_DELAY)
        self._timer.timeout.connect(self._show_notice)

    @property
    def saving(self) -> bool:
        return self._saver.busy

    @property
    def busy(self) -> bool:
        return self._saver.busy or self._opener.busy

    def after_saving(self, command: Callable[[], object]) -> None:
        """At once, unless a save is under way. If that fails, the command is dropped and the notice stays."""
        self._waiting.append(command)
        self._run_waiting()

    def open(self, name: str, read: Callable[[], _T], done: Callable[[_T], object]) -> None:
        def start() -> None:
            self._opener.start(in_thread(read), lambda it: self.after_saving(partial(done, it)), self._report)
            self._show_soon(_("Opening {name}…").format(name=name))

        self.after_saving(start)

    def cancel_opening(self) -> None:
        self._opener.cancel()

    def save(self, name: str, write: Callable[[], _T], done: Callable[[_T], object]) -> None:
        def start() -> None:
            self._saver.start(in_thread(write), finish, fail)
            self._show_soon(_("Saving {name}…").format(name=name))

        def finish(result: _T) -> None:
            done(result)
            self._run_waiting()

        def fail(error: Exception) -> None:
            self._waiting.clear()
            self._opener.cancel()
            self._report(error)

        self.after_saving(start)

    def _run_waiting(self) -> None:
        while self._waiting and not self.saving:
            with self._store.report_errors():
                self._waiting.popleft()()

    def _report(self, error: Exception) -> None:
        self._store.notify(str(error))

    def _show_soon(self, notice: str) -> None:
        self._notice = notice
        self._timer.start()

    def _show_notice(self) -> None:
        if self.busy:
            self._store.notify(self._notice)
