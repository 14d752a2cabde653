"""The row in which a formula is typed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy

from actviz.core.formulas.tokens import FormulaError
from actviz.i18n import N_, _
from actviz.state.schema.base import Function
from actviz.ui.kit.controls import Button, Label, MenuButton, plain_tip
from actviz.ui.kit.fonts import font
from actviz.ui.kit.layout import Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import EntryBox
from actviz.ui.kit.shapes import Rect, show_all
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_PAUSE = 250  # ms without a key: the "si" of "sigmoid" should not become two sliders


class FormulaEntry(Column):
    """A box with its examples. Under the box are a mistake's cause, and its readings."""

    def __init__(self, store: Store, box: "FormulaBox", examples: Sequence[str]) -> None:
        self._box, self._examples = box, examples
        self._explanation = Column(store, gap=0.2)
        entry = Row(store, (box, 1), MenuButton(store, N_("Examples"), self._list_examples), gap=0.35)
        super().__init__(store, entry, self._explanation, gap=0.2)
        self._explanation.hide()
        box.checked.connect(self._explain)
        self.editor_only().when(box.stored_text)

    def _explain(self) -> None:
        self._explanation.hide()
        if mistake := self._box.mistake:
            buttons = (formula_button(self.store, text, self._box.choose) for text in mistake.readings)
            self._explanation.replace(Label(self.store, lambda: mistake.cause, "error", wraps=True), *buttons)
            self._explanation.show()

    def _list_examples(self, menu: Menu) -> None:
        for text in self._examples:
            menu.add(text, partial(self._box.take, text))


def formula_button(store: Store, text: str, choose: Callable[[str], object]) -> Button:
    return Button(store, lambda: text, partial(choose, text), tip=lambda: text)


class FormulaBox(EntryBox):
    """What is typed applies after a short pause, or on Enter. Until it is right, the last good one stays."""

    checked = Signal()

    def __init__(self, store: Store, name: str, tip: str) -> None:
        super().__init__(store, width=8)
        self._name, self._tip = name, tip
        self.mistake: FormulaError | None = None
        self._applied: tuple[object, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._apply)
        self.textEdited.connect(self._wait)
        store.focus_requested.connect(self._take_focus)
        see_through = QPalette()  # its other colours stay the application's
        see_through.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
        self.setPalette(see_through)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    # What subclasses decide

    def stored_text(self) -> str:
        """The formula in the scene. While it is empty, the box is hidden."""
        raise NotImplementedError

    def place(self) -> object:
        """Whose formula it is."""
        return self.store.work.index

    def parse(self, text: str) -> Function:
        """Raises FormulaError."""
        raise NotImplementedError

    def use(self, function: Function) -> None:
        raise NotImplementedError

    # Following the store and the keyboard

    def _subject(self) -> tuple[object, ...]:
        """If this changes from outside, as by Undo, the text follows."""
        return self.place(), self.stored_text()

    def restyle(self) -> None:
        look = self.store.look
        self.setFont(font("regular", look.px(1.15)))
        self.setTextMargins(look.px(0.4), 0, look.px(0.4), 0)
        self.setAccessibleName(_(self._name))
        self.setToolTip(plain_tip(_(self._tip)))
        if self.mistake and self._applied == self._subject():
            self._read()  # in the new language

    def sync(self) -> None:
        if self._applied != self._subject():
            self._revert()

    def take(self, text: str) -> None:
        self.store.settle()
        self.setText(text)
        self._commit()

    def choose(self, text: str) -> None:
        """Take `text`, ready for more typing."""
        self.take(text)
        self.setFocus()

    def _take_focus(self, name: str) -> None:
        if name == "formula" and self.isVisible():
            self.setFocus()
            self.selectAll()

    def _revert(self) -> None:
        self._pause.stop()
        self._applied = self._subject()
        self.setText(self.stored_text())
        self.setCursorPosition(0)
        self._set_mistake(None)

    def _wait(self) -> None:
        self._pause.start()
        self.update()

    def _set_mistake(self, mistake: FormulaError | None) -> None:
        self.mistake = mistake
        self.setAccessibleDescription(str(mistake or ""))
        self.checked.emit()
        self.update()

    def _read(self) -> Function | None:
        try:
            function = self.parse(self.text())
        except FormulaError as mistake:
            self._set_mistake(mistake)
            return None
        self._set_mistake(None)
        return function

    def _apply(self) -> None:
        self._pause.stop()
        if self.isVisible() and self._applied == self._subject() and (function := self._read()):
            self._applied = (self.place(), function.formula)
            with self.store.merge_edits(id(self)):
                self.use(function)

    def _commit(self) -> None:
        self._apply()
        self.store.settle()

    def has_unapplied_text(self) -> bool:
        return self._pause.isActive() or bool(self.mistake)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or event.matches(QKeySequence.StandardKey.Undo):
            self._revert()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._apply()
        self.store.settle()

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = Sheet(self.store.look, self.width(), self.height())
        stroke = "error" if self.mistake else "accent" if self.hasFocus() else "axis"
        sheet.box(sheet.rect, "card", stroke, 0.125 if self.mistake or self.hasFocus() else 0.075)
        if marked := self.marked():
            sheet.box(marked, sheet.look.tint("error", 0.2), radius=0.1)
            sheet.rule((marked.x, marked.bottom), (marked.right, marked.bottom), "error", 0.15)
        with QPainter(self) as painter:
            show_all(painter, sheet.shapes)
        super().paintEvent(event)

    def marked(self) -> Rect | None:
        """Where the mistake is, measured from the cursor because a long text scrolls."""
        if not self.mistake or self._pause.isActive():
            return None
        text, width, em = self.text(), self.fontMetrics().horizontalAdvance, self.store.look.em
        origin = self.cursorRect().center().x() + 1 - width(text, self.cursorPosition())
        left, right = (
            max(0.2 * em, min(self.width() - 0.2 * em, origin + width(text[:place])))
            for place in (self.mistake.start, self.mistake.end)
        )
        return Rect(left, 0.3 * em, right - left, self.height() - 0.65 * em) if right > left else None
