"""Keeps a window's unsaved work and its settings on disk, shortly after each change and in the background."""

import copy
import threading
from collections import deque
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from actviz.formats import recovery
from actviz.formats.document import Document, Opened
from actviz.formats.recovery import Draft
from actviz.formats.settings import Settings, save_settings
from actviz.i18n import _
from actviz.paths import user_folder
from actviz.state.schema.scene import Work
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import in_thread

_DELAY = 600  # ms from a change to its writing. Further changes do not put that off.
_LOCK_WAIT = 40  # ms: another window holds a lock for a moment to see whether it is free

_Pending = dict[str, tuple[Document, Work, bool]]


class Autosave(QObject):
    """A lock beside each draft shows that an open window owns it. The locks of a killed process go stale.

    `flush` and `claim` wait for the disk, and may be called on any thread.
    """

    failed = Signal(str)
    """Once for each run of failures."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._root = user_folder() / "recovery"
        self._locks: dict[str, QLockFile] = {}
        self._waiting = deque[_Pending]()
        self._unwritten: _Pending = {}
        self._has_warned = False
        self._settings = deque[tuple[Settings, Settings]]()
        self._writing = threading.RLock()
        self._writer, self._urgent_writer = JobRunner(self), JobRunner(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self._start_writing)

    @property
    def busy(self) -> bool:
        """With writing that should not wait."""
        return self._urgent_writer.busy

    def keep(self, document: Document, work: Work, set_aside: bool = False) -> None:
        """Schedule a draft of `work` if it is unsaved, or else the removal of `document`'s draft."""
        self._waiting.append({document.token: (copy.copy(document), work, set_aside)})
        if not self._timer.isActive():
            self._timer.start()

    def keep_settings(self, settings: Settings, since: Settings) -> None:
        self._settings.append((settings, since))
        self._urgent_writer.start(in_thread(self.flush))

    def flush_soon(self) -> None:
        """A failure is reported even if the last attempt failed too."""
        self._has_warned = False
        self._urgent_writer.start(in_thread(self.flush))

    def flush(self) -> bool:
        """Write now. False if unsaved work could not be kept."""
        with self._writing:
            while self._settings:
                save_settings(*self._settings.popleft())
            pending = self._unwritten.copy()
            while self._waiting:
                pending |= self._waiting.popleft()
            self._write(pending)
            return not self._unwritten

    def release(self) -> None:
        self._timer.stop()
        self._urgent_writer.cancel()
        while self._locks:
            self._locks.popitem()[1].unlock()

    def drafts(self) -> list[Draft]:
        """Those that no other window has, the newest first."""
        return [draft for draft in recovery.drafts(self._root) if self._is_free(draft.folder)]

    def claim(self, draft: Draft) -> Opened:
        with self._writing:
            self.flush()
            opened = recovery.read(draft.folder)
            if not self._lock(draft.folder):
                raise ValueError(_("Another window has that work open"))
            return opened

    def _start_writing(self) -> None:
        if self._writer.busy:
            self._timer.start()
        else:
            self._writer.start(in_thread(self.flush))

    def _write(self, pending: _Pending) -> None:
        unwritten: _Pending = {}
        for token, (document, work, set_aside) in pending.items():
            folder = self._root / token
            try:
                if document.unsaved(work):
                    self._make_room(folder)
                    recovery.write(folder, document, work, set_aside)
                elif token in self._locks:
                    self._discard(folder)
            except (OSError, ValueError, msgspec.DecodeError) as error:
                if not self._has_warned:
                    self._has_warned = True
                    self.failed.emit(str(getattr(error, "strerror", None) or error))
                unwritten[token] = pending[token]
        self._unwritten, self._has_warned = unwritten, bool(unwritten)

    def _make_room(self, folder: Path) -> None:
        if folder.name not in self._locks:
            self._root.mkdir(parents=True, exist_ok=True)
            self._lock(folder)
            for _time, old in recovery.by_age(self._root)[recovery.MAX_DRAFTS - 1 :]:
                if self._is_free(old):
                    self._discard(old)

    def _discard(self, folder: Path) -> None:
        recovery.discard(folder)
        if lock := self._locks.pop(folder.name, None):
            lock.unlock()

    def _lock(self, folder: Path) -> bool:
        if folder.name not in self._locks and (lock := QLockFile(f"{folder}.lock")).tryLock(_LOCK_WAIT):
            self._locks[folder.name] = lock
        return folder.name in self._locks

    def _is_free(self, folder: Path) -> bool:
        if folder.name in self._locks or not Path(f"{folder}.lock").exists():
            return True
        lock = QLockFile(f"{folder}.lock")
        free = lock.tryLock(_LOCK_WAIT)
        lock.unlock()
        return free
