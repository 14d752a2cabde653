"""Starting and ending the application."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QSocketNotifier, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication, QMessageBox

from actviz.formats.document import Opened
from actviz.formats.lesson_file import find_work
from actviz.formats.settings import Settings, read_settings
from actviz.i18n import _
from actviz.paths import RESOURCES, user_folder
from actviz.state.schema.scene import PageName, Work
from actviz.ui.kit import shapes
from actviz.ui.kit.guard import guarded
from actviz.ui.kit.store import Store
from actviz.ui.scene.scene_view import go_to_page
from actviz.ui.shell.language import mention_missing_font
from actviz.ui.shell.preload import Preloader
from actviz.ui.shell.wayland import is_wayland
from actviz.ui.shell.window import Window

_MAX_ERROR_LENGTH = 600


class _Application(QApplication):
    file_opened = Signal(Path)
    """macOS sends a double-clicked file as an event, where other systems give an argument."""

    def __init__(self, *arguments: str) -> None:
        # It sends the command line's words too, and Qt drops only those that it was given.
        words = [*sys.orig_argv, *sys.argv] if sys.platform == "darwin" else []
        files = [word for word in words if not word.startswith("-")]
        super().__init__(["actviz", "-style", "fusion", *arguments, *files])

    @guarded
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application(*arguments: str) -> QApplication:
    """The running application, or a new one. `arguments` are Qt's, such as "-platform", "offscreen"."""
    existing = QApplication.instance()
    made = existing if isinstance(existing, QApplication) else _Application(*arguments)
    made.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)  # macOS skips buttons
    QPixmapCache.setCacheLimit(32 * 1024)
    return made


def windowless_application() -> QApplication:
    """For drawing only. Linux then needs no display; elsewhere the fonts need the usual platform."""
    os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"  # no icon in the Dock
    return application(*([] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"]))


def show_error(message: str) -> None:
    """Explain in a small window why actviz cannot start, and return when that is closed."""
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "actviz", message[:_MAX_ERROR_LENGTH])
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowIcon(QIcon(str(RESOURCES / "icons" / "actviz.svg")))
    box.exec()


def open_window(work: Work, settings: Settings) -> Window:
    """A window that is ready to show, at most of its screen's size."""
    window = Window(Store(work, settings))
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    room = window.screen().availableSize()
    window.resize(room * 0.9)
    if room.height() <= 1100:
        if not is_wayland():  # there the room includes the desktop's panels
            window.setGeometry(window.screen().availableGeometry())
        window.setWindowState(Qt.WindowState.WindowMaximized)
    window.store.fit(window.size(), presenting=False)
    return window


def _mention_unreadable_settings(window: Window) -> None:
    """After any other notice, which may be about unsaved work."""
    try:
        read_settings()
    except ValueError as error:
        window.store.notify(f"{window.notice.text} {error}".strip())


def run(
    opened: Opened | None, settings: Settings, page: PageName | None = None, present: bool = False
) -> None:
    """Show a window until it is closed. Qt's objects die inside this call, which keeps the exit clean.

    Without `opened` it shows what was left open, or else the lesson "start".
    """
    app = application()
    window = open_window(opened[1] if opened else find_work("start"), settings)
    if isinstance(app, _Application):
        app.file_opened.connect(window.documents.open_file)
    quits = app.quitOnLastWindowClosed()
    app.setQuitOnLastWindowClosed(False)
    with _report_errors(window.store), _close_on_signals(window):
        window.documents.start(opened)
        if page:
            go_to_page(window.store, page)
        with window.store.defer_drawing():
            window.show()
        if present:
            window.presenter.start()
        mention_missing_font(window.store)
        _mention_unreadable_settings(window)
        Preloader(window.store, window)
        gc.freeze()  # start-up's objects would otherwise be scanned in the middle of a drag
        gc.enable()
        _run_until_closed(window)
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    app.setQuitOnLastWindowClosed(quits)
    shapes.release()
    gc.unfreeze()


def _run_until_closed(window: Window) -> None:
    # A loop of its own, because in a notebook the application's may be running already, and must go on.
    loop = QEventLoop()
    window.destroyed.connect(loop.quit)
    if loop.exec() == -1:  # after a Quit event, Qt refuses to start any loop but the application's
        window.destroyed.connect(lambda: QApplication.exit())
        QApplication.exec()


@contextmanager
def _close_on_signals(window: Window) -> Iterator[None]:
    """Ctrl+C, a notebook's Interrupt and a plain `kill` close the window, which keeps the work.

    Python sees a signal only while it runs, so the signal also wakes the idle event loop through a socket.
    """
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)

    def close() -> None:
        if {signal.SIGINT, signal.SIGTERM} & set(reader.recv(64)):
            window.close()

    def restore_handler(number: int, _frame: object) -> None:
        """A second signal acts as usual, in case the window is stuck."""
        signal.signal(number, handlers[number])

    notifier.activated.connect(close)
    handlers: dict[int, Any] = {
        each: signal.signal(each, restore_handler) for each in (signal.SIGINT, signal.SIGTERM)
    }
    wakeup = signal.set_wakeup_fd(writer.fileno())
    with reader, writer:
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(wakeup)
            for each, handler in handlers.items():
                signal.signal(each, handler)


@contextmanager
def _report_errors(store: Store) -> Iterator[None]:
    """An unexpected error is logged and mentioned quietly. The work is immutable data, so it stays whole."""
    log = user_folder() / "errors.log"

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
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
