"""What the gallery and the list of scenes share: each is one stop for Tab, with arrow keys inside it."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from actviz.ui.kit.canvas import Canvas

_Key = Qt.Key


class Tiles(Canvas):
    """Its keys are the numbers below `count()`."""

    shows_focus = True

    def count(self) -> int:
        raise NotImplementedError

    def current(self) -> int:
        return cast(int, super().current() or 0)

    def beside(self, direction: int) -> int:
        """The tile to the left (−1) or the right (+1) of the current one."""
        return self.current() + direction

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {
            _Key.Key_Left: self.beside(-1) - self.current(),
            _Key.Key_Right: self.beside(1) - self.current(),
            _Key.Key_Up: -1,
            _Key.Key_Down: 1,
            _Key.Key_Home: -self.current(),
            _Key.Key_End: self.count() - 1 - self.current(),
        }
        if event.key() in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Space):
            self.open(self.current())
        elif event.key() not in steps:
            event.ignore()
        elif 0 <= (target := self.current() + steps[event.key()]) < self.count():
            self.step_to(target, event)

    def open(self, index: int) -> None:
        raise NotImplementedError

    def step_to(self, index: int, event: QKeyEvent) -> None:
        self.select(index)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return QWidget.focusNextPrevChild(self, forwards)
