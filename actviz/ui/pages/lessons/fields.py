"""Boxes for a lesson's words. Every keystroke is in the store, so Save and recovery have it at once."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from actviz.i18n import Language
from actviz.state import authoring
from actviz.state.authoring import Field
from actviz.state.schema.base import Words
from actviz.ui.kit.fonts import font
from actviz.ui.kit.live import LazyText, Live, translate
from actviz.ui.kit.native import scroll_bar_style
from actviz.ui.kit.shapes import qcolour
from actviz.ui.kit.store import Store

MAX_CHARACTERS = 2000
_UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class WordsBox(Live, QPlainTextEdit):
    def __init__(self, store: Store, field: Field, name: LazyText, lines: int = 1) -> None:
        super().__init__(store)
        self._field, self._name, self._lines = field, name, lines
        self._shown: object = None
        self._before_typing = Words()
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)  # the window opens dropped files
        self.viewport().setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if lines == 1:
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        else:  # a bar that came and went would rewrap the text, which can make it come and go for ever
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
            bar = self.verticalScrollBar()
            bar.setEnabled(False)
            bar.rangeChanged.connect(lambda _first, last: bar.setEnabled(last > 0))
        self.textChanged.connect(self._take_text)

    def restyle(self) -> None:
        look = self.store.look
        colour, px = look.colour, look.px
        inset = px(0.15) if self._lines == 1 else 0  # keeps an opaque viewport off the round corners
        self.setStyleSheet(
            f"QPlainTextEdit {{ background: {colour('card')}; color: {colour('ink')};"
            f" padding: {inset}px {px(0.2) + inset}px; placeholder-text-color: {colour('muted')};"
            f" border: 1px solid {colour('line')}; border-radius: {px(0.4)}px }}"
            f"QPlainTextEdit:focus {{ border-color: {colour('accent')} }}" + scroll_bar_style(look)
        )
        self.setFont(font("bold" if self._field.endswith("title") else "regular", look.em))
        with QSignalBlocker(self):
            self.document().setDocumentMargin(px(0.35 if self._lines == 1 else 0.25) - inset)
        self.setFixedHeight(px(0.6 + 1.65 * self._lines))
        self.setAccessibleName(translate(self._name))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, bool(inset))

    def paintEvent(self, event: QPaintEvent) -> None:
        """With a background of its own, a keystroke repaints neither the frame nor the card."""
        if self._lines == 1:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(event.rect(), qcolour(self.store.look.colour("card")))
        super().paintEvent(event)

    def sync(self) -> None:
        words, language = authoring.words(self.store.work, self._field), self._translation()
        if self._shown != self._subject(words):
            self._shown, self._before_typing = self._subject(words), words
            self._show(getattr(words, language) if language else str(words))
            self.setPlaceholderText((language and str(words)) or translate(self._name))

    def _translation(self) -> Language | None:
        """The language that is being added, or None for the text as it is shown."""
        if not self.store.window.translating:
            return None
        return "en" if self.store.look.language == "ja" else "ja"

    def _subject(self, words: Words) -> object:
        return words, authoring.selected_index(self.store.work), self._translation(), self.store.look.language

    def _show(self, text: str) -> None:
        with QSignalBlocker(self):
            if text != self.toPlainText():
                self.setPlainText(text)
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)

    def _take_text(self) -> None:
        typed, language, before = self.toPlainText(), self._translation(), self._before_typing
        text = (typed if self._lines > 1 else typed.replace("\n", " "))[:MAX_CHARACTERS]
        if text != typed:
            self._show(text)
        if text == (getattr(before, language) if language else str(before)):
            words = before
        else:  # from the words before typing, so that clearing the box meanwhile keeps the translation
            words = replace(before, **{language: text}) if language else before.rewrite(text)
        self._shown = self._subject(words)
        with self.store.merge_edits((self._field, authoring.selected_index(self.store.work))):
            self.store.edit(authoring.with_words(self.store.work, self._field, words))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._lines == 1 and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.focusNextChild()
        else:
            super().keyPressEvent(event)
            event.accept()  # or Backspace in an empty box would step the lesson back

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.store.settle()
        undoing = isinstance(event, QKeyEvent) and any(map(event.matches, _UNDO_KEYS))
        if undoing and event.type() == QEvent.Type.ShortcutOverride:
            return False  # the window's Undo covers typing too
        return super().event(event)
