"""Writing a file so that it is either whole or not there."""

import atexit
import os
import shutil
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from actviz.i18n import _

_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)
_unfinished: set[Path] = set()


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, which then replaces `path` in one step.

    On any failure the old file stays whole. An OSError becomes a ValueError with the cause.
    """
    target = Path(os.path.realpath(path))  # before Python 3.13, `resolve` raises on a loop of links
    # No leading dot: a Samba share would mark the file as hidden, and keep it so under its new name.
    temporary = target.parent / f"actviz-saving-{os.urandom(4).hex()}{target.suffix}"
    try:
        if target.exists():
            if not target.is_file():  # such as /dev/null, or NUL and CON on Windows
                raise OSError(_("it is not a file"))
            if not os.access(target, os.W_OK):  # replacing would get round that
                raise OSError(_("it is read-only"))
            _retry(lambda: target.open("r+b").close())  # fail before the work of writing
        _unfinished.add(temporary)
        temporary.touch(exist_ok=False)
        yield temporary
        _retry(lambda: _flush_to_disk(temporary))
        if target.exists():
            shutil.copymode(target, temporary)
        _retry(lambda: temporary.replace(target))
    except OSError as error:
        message = _("Could not write {name}: {cause}. Nothing was changed.")
        raise ValueError(message.format(name=path.name, cause=error.strerror or error)) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
        _unfinished.discard(temporary)


@atexit.register
def _remove_unfinished() -> None:
    for path in list(_unfinished):
        with suppress(OSError):
            path.unlink()


@contextmanager
def clean_up_if_terminated() -> Iterator[None]:
    """`kill` or a closed terminal still ends the program at once, but leaves no temporary file."""

    def terminate(number: int, _frame: object) -> None:
        _remove_unfinished()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    numbers = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]  # `nohup` ignores one
    for number in numbers:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_write(path) as temporary:
        temporary.write_bytes(data)


def _flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _retry(action: Callable[[], object]) -> None:
    """Windows denies access to a file while another program has it open, often only for a moment."""
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            action()
            return
        time.sleep(seconds)
    raise OSError(_("access was denied. It may be open in another program, OneDrive or a virus scanner"))
