"""Wheels and drags, so that a trackpad acts as a mouse does."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

NOTCH = 120
"""One notch of a wheel, in Qt's eighths of a degree."""


def wheel_turn(event: QWheelEvent) -> int:
    """Positive away from the user, also with natural scrolling. The glide after the fingers lift is 0."""
    if event.phase() == Qt.ScrollPhase.ScrollMomentum:
        return 0
    turn = event.angleDelta().y() or event.angleDelta().x()  # Shift turns it sideways on macOS
    return -turn if event.inverted() else turn


class Notches:
    """Adds up a trackpad's small turns into whole notches of a wheel."""

    def __init__(self) -> None:
        self._turned = 0

    def of(self, event: QWheelEvent) -> int:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:  # Windows sends a pinch so
            return 0
        if event.phase() == Qt.ScrollPhase.ScrollBegin:
            self._turned = 0
        self._turned += wheel_turn(event)
        notches = int(self._turned / NOTCH)
        self._turned -= NOTCH * notches
        return notches


class JitterFilter:
    """A tap moves the pointer a little. That is no drag until it has gone the system's drag distance."""

    def __init__(self) -> None:
        self._pressed_at: QPointF | None = None

    def press(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()

    def rejects(self, event: QEvent) -> bool:
        """Whether it is a move too small to count. A press starts the measuring."""
        if not isinstance(event, QMouseEvent):
            return False
        if (kind := event.type()) in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            self.press(event)
        elif self._pressed_at is not None and kind == QEvent.Type.MouseMove and event.buttons():
            if (event.position() - self._pressed_at).manhattanLength() < QApplication.startDragDistance():
                return True
            self._pressed_at = None
        return False
