"""Starting and ending the application."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import TracebackType

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication

from actviz.formats.settings import Settings
from actviz.i18n import _
from actviz.lesson.scene import Work
from actviz.paths import user_folder
from actviz.ui.kit import fonts
from actviz.ui.kit.store import Store
from actviz.ui.window import Window


def application(*arguments: str) -> QApplication:
    """The running application, or a new one. `arguments` are Qt's, such as "-platform", "offscreen"."""
    existing = QApplication.instance()
    made = (
        existing
        if isinstance(existing, QApplication)
        else QApplication(["actviz", "-style", "fusion", *arguments])
    )
    QPixmapCache.setCacheLimit(48 * 1024)
    return made


def open_window(work: Work, settings: Settings) -> Window:
    """A window that is ready to show, at most of its screen's size."""
    window = Window(Store(work, settings))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    room = window.screen().availableSize()
    window.resize(room * 0.9)
    if room.height() <= 1100:
        window.setGeometry(window.screen().availableGeometry())
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.store.fit(window.size(), presenting=False)
    return window


def run(work: Work, settings: Settings, present: bool = False) -> None:
    """Show a window until it is closed. Qt's objects die inside this call, which keeps the exit clean."""
    app = application()
    window = open_window(work, settings)
    with _errors_as_notices(window.store):
        window.show()
        if present:
            window.presenter.start()
        window.mention_missing_font()
        gc.freeze()  # start-up's objects would otherwise be scanned in the middle of a drag
        app.exec()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    fonts.release()
    gc.unfreeze()


@contextmanager
def _errors_as_notices(store: Store) -> Iterator[None]:
    """An unexpected error is logged and mentioned quietly. The work is immutable data, so it stays whole."""
    log = user_folder() / "errors.log"

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.closeAllWindows()
            return
        import logging.handlers

        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            handler = logging.handlers.RotatingFileHandler(
                log, maxBytes=500_000, backupCount=1, encoding="utf-8"
            )
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (kind, error, trace)}))
            handler.close()
        with suppress(RuntimeError):  # the window may be gone
            store.notify(
                _("Something went wrong, but your work is kept. Details are in {path}").format(path=log)
            )

    before, sys.excepthook = sys.excepthook, report
    try:
        yield
    finally:
        sys.excepthook = before
