"""Long work on a thread, whose outcome arrives in the window's own thread."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QTimer

from actviz.formats.tables import Check

_T = TypeVar("_T")
_USUAL_TURN = sys.getswitchinterval()


class Background(QObject, Generic[_T]):
    """One job at a time: a new one cancels the last. The thread touches nothing of Qt's."""

    def __init__(self, parent: QObject, done: Callable[[Future[_T]], object]) -> None:
        super().__init__(parent)
        self._done, self._future = done, Future[_T]()
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, job: Callable[[Check], _T]) -> None:
        self.cancel()
        self._future = Future()
        sys.setswitchinterval(0.0002)  # each of Qt's calls into Python waits this long for its turn
        threading.Thread(target=_run, args=(job, self._future)).start()
        self._timer.start()

    def cancel(self) -> None:
        self._future.cancel()
        self._timer.stop()
        sys.setswitchinterval(_USUAL_TURN)

    def _collect(self) -> None:
        if self._future.done():
            self.cancel()
            self._done(self._future)


def _run(job: Callable[[Check], _T], future: Future[_T]) -> None:
    def check() -> None:
        if future.cancelled() or not threading.main_thread().is_alive():
            raise CancelledError

    try:
        result = job(check)
    except Exception as error:
        if future.set_running_or_notify_cancel():
            future.set_exception(error)
    else:
        if future.set_running_or_notify_cancel():
            future.set_result(result)
