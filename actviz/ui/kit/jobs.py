"""The rule for background work. It needs no Qt, so the commands run the same jobs as the window.

A job is a generator that yields every few milliseconds, and a `JobRunner` steps it between the window's
events. A call that cannot be cut into steps goes through `in_thread`, and touches no widget or store.
It still works in pieces, because one long call into C holds the GIL and so stops the window too.
Closing the generator cancels the job, so its `with` blocks clean up. A ValueError is a message for the user.
"""

import gc
import sys
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeAlias, TypeVar

_T = TypeVar("_T")


class Progress(NamedTuple):
    done: int
    total: int


class Pause(NamedTuple):
    """Leaves the window at least this long before the next step."""

    milliseconds: int


Job: TypeAlias = Generator[Progress | Pause | Future[Any] | None, None, _T]
"""After a bare `yield` the next step may follow at once. After any other, the window has its turn."""

_MAX_COLLECTED = 100_000  # new objects, which the garbage collector scans in about 30 ms
_while_awaiting = ExitStack()
_awaited: set[Future[Any]] = set()
_this_thread = threading.local()


def in_thread(compute: Callable[[], _T]) -> Job[_T]:
    """Cancelling does not wait for `compute`, which can end early by calling `raise_if_cancelled`."""
    future = Future[_T]()
    if not _awaited:
        _while_awaiting.enter_context(_favour_the_window())
    _awaited.add(future)
    try:
        threading.Thread(target=_fulfil, args=(future, compute)).start()
        yield future
        return future.result()
    finally:
        _awaited.remove(future)
        if not _awaited:
            _while_awaiting.close()


@contextmanager
def _favour_the_window() -> Iterator[None]:
    """While other threads work. The garbage collector holds the GIL too, as it scans what they have read."""
    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    sys.setswitchinterval(0.0002)  # each of Qt's calls into Python waits this long for the GIL
    gc.disable()
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if gc.get_count()[0] > _MAX_COLLECTED:
            gc.freeze()
        if collecting:
            gc.enable()


def raise_if_cancelled() -> None:
    """For code that `in_thread` runs. The program's exit cancels it too."""
    if _this_thread.future not in _awaited or not threading.main_thread().is_alive():
        raise CancelledError


def _fulfil(future: Future[_T], compute: Callable[[], _T]) -> None:
    _this_thread.future = future
    try:
        future.set_result(compute())
    except Exception as error:
        future.set_exception(error)
