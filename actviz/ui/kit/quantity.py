"""An editable number, and the box in which it is typed."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QWheelEvent,
)
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from actviz.core.activation import MAX_ABS
from actviz.state import numbers
from actviz.ui.kit.controls import HEIGHT
from actviz.ui.kit.fonts import font
from actviz.ui.kit.live import LazyText, Live, translate
from actviz.ui.kit.shapes import qcolour, show_all
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_ARROWS: dict[int, int] = {
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_PageUp: 10,
    Qt.Key.Key_PageDown: -10,
}


@dataclass(frozen=True)
class Quantity:
    """A number in the store, from `minimum` to `maximum`. A whole `step` makes it a whole number."""

    name: LazyText
    get: Callable[[], float]
    set: Callable[[float], object]
    step: float = 0.1
    minimum: float = -MAX_ABS
    maximum: float = MAX_ABS

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int)

    def put(self, value: float) -> None:
        """Set the nearest allowed value, without floating-point rounding errors."""
        value = max(self.minimum, min(self.maximum, value))
        self.set(round(value) if self.whole else round(value, 12) + 0.0)

    def step_size(self, modifiers: Qt.KeyboardModifier) -> float:
        return (
            self.step / 10 if modifiers & Qt.KeyboardModifier.ShiftModifier and not self.whole else self.step
        )

    def nudge(self, store: Store, event: QKeyEvent | QWheelEvent, steps: float) -> None:
        """Move by `steps`, finer with Shift. A held key or a turning wheel is one undo step."""
        if isinstance(event, QKeyEvent) and not event.isAutoRepeat():
            store.settle()
        with store.merge_edits((event.type(), translate(self.name))):
            self.put(self.get() + steps * self.step_size(event.modifiers()))


def arrow_steps(event: QKeyEvent) -> int:
    return _ARROWS.get(event.key(), 0)


class EntryBox(Live, QLineEdit):
    """A line to type in, `width` em wide. Its subclass paints the frame."""

    def __init__(self, store: Store, width: float, parent: QWidget | None = None) -> None:
        super().__init__(store, parent)
        self._width = width
        self.setFrame(False)

    def has_unapplied_text(self) -> bool:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Undo and Esc first take back what has not applied. After that the window's keys come first.
            typing, keys = self.has_unapplied_text(), QKeySequence.StandardKey
            if typing and event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
            undoing = event.matches(keys.Undo) or event.matches(keys.Redo)
            if not typing and (undoing or self.store.look.presenting):
                return False
        return super().event(event)

    def sizeHint(self) -> QSize:
        return QSize(self.store.look.px(self._width), self.store.look.px(HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class NumberBox(EntryBox):
    """Enter, Tab or a click elsewhere commits; Esc cancels; a bad entry is refused with the reason."""

    finished = Signal()
    shows_numbers = True

    def __init__(
        self, store: Store, quantity: Quantity, width: float = 4.2, parent: QWidget | None = None
    ) -> None:
        super().__init__(store, width, parent)
        self.quantity, self._refused, self._typed = quantity, False, False
        self._figure, self._fresh_focus = "", False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.textEdited.connect(self._note_typing)

    def restyle(self) -> None:
        look, palette = self.store.look, self.palette()
        palette.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
        palette.setColor(QPalette.ColorRole.Text, QColor(look.colour("ink")))
        self.setPalette(palette)
        self.setFont(font("bold", look.px(1.05)))
        self.setAccessibleName(translate(self.quantity.name))

    def sync(self) -> None:
        text = numbers.short(self.quantity.get(), 4, min_decimals=0 if self.quantity.whole else 1)
        if text != self._figure:
            self._figure = text
            self.update()
        editor_can_wait = self.store.is_behind and not self.hasFocus()
        if not (self._typed or editor_can_wait) and text != self.text():
            self.setText(text)
            if self.hasFocus():
                self.selectAll()
            else:
                self.setCursorPosition(0)

    def commit(self) -> bool:
        """Take what was typed. False, with the reason shown, if it is refused."""
        if self._typed:
            try:
                value = numbers.parse(self.text(), self.quantity.minimum, self.quantity.maximum)
                self.quantity.set(round(value) if self.quantity.whole else value)
            except ValueError as error:
                self._refused = True
                self.store.notify(str(error), self)
                self.selectAll()
                self.update()
                return False
        self.cancel()
        return True

    def cancel(self) -> None:
        self._typed = self._refused = False
        self.sync()
        self.update()

    def _note_typing(self) -> None:
        if self._refused:
            self.store.notify("")
        self._typed, self._refused = True, False

    def has_unapplied_text(self) -> bool:
        return self._typed

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancel()
            self.store.notify("")
            self.finished.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.commit():
                self.finished.emit()
        elif steps := arrow_steps(event):
            if self.commit():
                self.quantity.nudge(self.store, event, steps)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return not self.commit() or super().focusNextPrevChild(forwards)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._fresh_focus = event.reason() == Qt.FocusReason.MouseFocusReason

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.commit()
            self.cancel()
            self.finished.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._fresh_focus and not self.hasSelectedText():
            self.selectAll()  # so that typing replaces the value
        self._fresh_focus = False

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = Sheet(self.store.look, self.width(), self.height())
        active = self._refused or self.hasFocus()
        stroke = "error" if self._refused else "accent" if active else "line"
        sheet.box(sheet.rect, "card", stroke, 0.125 if active else 0.075)
        if not active:  # at rest it is only a figure, which is quicker to draw than an editor
            room = sheet.rect.w - 0.4 * sheet.em
            sheet.figure(
                sheet.rect.cx, sheet.rect.cy, self._figure, room, size=1.05, bold=True, align="centre"
            )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(sheet.look.colour("card")))
            show_all(painter, sheet.shapes)
        if active:
            super().paintEvent(event)
