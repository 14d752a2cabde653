"""Loading, after the first frame and never during a drag, whatever a first use would wait for."""

import gc
import pkgutil
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from actviz.core.expression import import_special
from actviz.state.training.digits import load_digits
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import Job, Pause, in_thread
from actviz.ui.kit.store import Store
from actviz.ui.kit.typeset import render
from actviz.ui.scene.page_table import PAGES

_DELAY, _GAP = 300, 30  # ms
_AFTER_DRAG = 0.15  # seconds

_WIDGET_MODULES = (
    *(page.widget for page in PAGES.values()),
    "actviz.ui.export.menu",
    "actviz.ui.export.preview",
    "actviz.ui.pages.practice.view",
)
"""They make Qt's classes, so they are imported on the main thread, one between two frames."""


def _load_digits_network() -> None:
    from actviz.state.pages.digits.network import trained_model

    trained_model()


_SLOW_LOADS = (
    partial(import_module, "numpy.random"),
    import_special,
    load_digits,
    _load_digits_network,
    partial(render, "x"),
    partial(import_module, "budoux"),
    partial(import_module, "mpmath"),
)


class Preloader(JobRunner):
    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._resume_at = 0.0
        store.changed.connect(self._notice_drag)
        self.start(self._load(), lambda _none: store.changed.disconnect(self._notice_drag), delay=_DELAY)

    def _notice_drag(self) -> None:
        if QGuiApplication.mouseButtons():
            self._resume_at = time.monotonic() + _AFTER_DRAG

    def _load(self) -> Job[None]:
        for name in _WIDGET_MODULES:
            while QGuiApplication.mouseButtons():
                yield Pause(_GAP)
            pkgutil.resolve_name(name)
            gc.freeze()
            yield Pause(_GAP)
        for load in _SLOW_LOADS:
            yield from in_thread(partial(self._call_between_drags, load))
            gc.freeze()

    def _call_between_drags(self, load: Callable[[], object]) -> None:
        """A thread that shares the GIL makes frames late, so this one stops at its next call of a function.

        It waits for a time and not for the drag's end, because the drag may need what it is loading.
        """

        def wait(*_call: object) -> None:
            while (left := self._resume_at - time.monotonic()) > 0:
                time.sleep(left)

        sys.settrace(wait)
        load()
