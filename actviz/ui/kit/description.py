"""Keeps what a screen reader says about a drawing up to date."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QGuiApplication

from actviz.ui.kit.live import Drawn

MAX_DESCRIBED_SHAPES = 300
_REST = 150  # milliseconds


class Description(QTimer):
    def __init__(self, widget: Drawn, describe: Callable[[], str]) -> None:
        super().__init__(widget, singleShot=True, interval=_REST)
        self._widget, self._describe = widget, describe
        self.timeout.connect(self._apply)

    def refresh(self) -> None:
        """It waits until the drawing rests, in a drag or while no screen reader is running."""
        if self._widget.store.look.bare:
            return
        if QAccessible.isActive() and not QGuiApplication.mouseButtons():
            self._apply()
        else:
            self.start()

    def _apply(self) -> None:
        if (text := self._describe()) != self._widget.accessibleDescription():
            self._widget.setAccessibleDescription(text)
