"""A second process, for a call that would stop the window even from a thread.

Importing onnx is one: it holds the GIL for a second. multiprocessing will not do, because its worker runs
the program that called `actviz.show` again.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from actviz import i18n
from actviz.i18n import _

_T = TypeVar("_T")

ARGUMENTS = ["-P", "-m", "actviz.worker"]
"""With -P, no file in the current folder is taken for a module. A bundle's launcher knows these too."""

_lock = threading.Lock()


def call_in_worker(compute: Callable[[], _T]) -> _T:
    """Waits, so call it from `in_thread`. `compute` and its result are pickled."""
    with _lock:
        if _worker().poll() is not None:
            _stop_worker()
        worker = _worker()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(pickle.dumps((i18n.language(), compute)))
            worker.stdin.flush()
            result: _T | Exception = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _stop_worker()
            raise ValueError(_("The file could not be read, because its reader stopped.")) from None
    if isinstance(result, Exception):
        raise result
    return result


@cache
def _worker() -> subprocess.Popen[bytes]:
    """It stays, so only the first call waits for imports. It ends when its input closes."""
    atexit.register(_stop_worker)
    return subprocess.Popen(
        [sys.executable, *ARGUMENTS],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # Ctrl+C is for the window
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _stop_worker() -> None:
    with suppress(OSError), _worker() as worker:
        worker.kill()
    _worker.cache_clear()
    atexit.unregister(_stop_worker)


def serve() -> None:
    with suppress(EOFError), os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # what a library prints must not mix with the results
        while True:
            language, compute = pickle.load(requests)
            i18n.set_language(language)
            try:
                result = compute()
            except Exception as error:
                result = error
            results.write(pickle.dumps(result))
            results.flush()


if __name__ == "__main__":
    serve()
