"""Loading, just after the first frame, what the first other page, GELU or typed formula would wait for."""

import gc
import pkgutil
from functools import partial

from PySide6.QtCore import QObject

from actviz.core.expression import import_special
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import Job, Pause, in_thread
from actviz.ui.kit.typeset import render
from actviz.ui.scene.page_table import PAGES

_MODULES = (
    *(page.widget for page in PAGES.values()),
    "actviz.ui.export.menu",
    "actviz.ui.export.preview",
    "actviz.ui.pages.practice.view",
)


def preload(parent: QObject) -> None:
    JobRunner(parent).start(_import_modules(), delay=300)


def _import_modules() -> Job[None]:
    for name in _MODULES:
        pkgutil.resolve_name(name)
        gc.freeze()
        yield Pause(30)
    yield from in_thread(import_special)  # too long to come between two frames
    yield from in_thread(partial(render, "x"))
    gc.freeze()
