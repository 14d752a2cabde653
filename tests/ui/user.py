"""A stand-in for a person: it sends real clicks and keys to a real window, and reads what is drawn."""

import re
import time
import unicodedata
from unittest.mock import patch

import shiboken6
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMenuBar, QWidget

from actviz.formats.settings import Settings
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import Lesson, Work
from actviz.ui.kit.controls import Button
from actviz.ui.kit.drawn_text import text_shapes
from actviz.ui.kit.live import Drawn, translate
from actviz.ui.kit.overflow import Overflow
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.store import Store
from actviz.ui.shell.app import application
from actviz.ui.shell.window import Window
from actviz.ui.training import training_loop

LEFT, NONE, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)


def join_as_drawn(shapes):
    """Pieces that touch are joined directly, as z is to its scripts. A gap or a new line is a space."""
    text, last, right = "", None, 0
    for shape in shapes:
        size = max(shape.size, last.size) if last else 0
        same_line = last and abs(shape.baseline - last.baseline) < size
        touches = same_line and last.x <= shape.x < right + 0.2 * size
        text += shape.text if touches else f" {shape.text}"
        last, right = shape, max(right if touches else 0, shape.x + shape.width)
    return text


class User:
    def __init__(self, window):
        self.window, self.store = window, window.store
        self.waits_for_files = True

    @classmethod
    def launch(cls, content=None, size=(1920, 1080), present=False, **settings):
        application()
        lesson = content if isinstance(content, Lesson) else Lesson(scenes=(content or start_scene(),))
        user = cls(
            Window(Store(Work.at(lesson), Settings(**{"language": "en", "theme": "light", **settings})))
        )
        user.window.resize(*size)
        user.window.show()
        user.window.activateWindow()
        user.settle()
        if present:
            user.press("F5")
            user.window.showNormal()  # the test screen has only one size
            user.window.resize(*size)
            user.store.notify("")
            user.settle()
        return user

    def quit(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        if shiboken6.isValid(self.window):
            self.window.close()
            self.window.deleteLater()

    def settle(self):
        for _pass in range(4):
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.waits_for_files and self.window.documents.busy:
            while shiboken6.isValid(self.window) and self.window.documents.busy:
                QApplication.processEvents()
                time.sleep(0.001)
            if shiboken6.isValid(self.window):
                self.settle()

    def wait(self, condition=None, seconds=60):
        """Let time pass until `condition()` holds, or until the page has finished computing."""
        deadline = time.monotonic() + seconds
        while not (condition or self.window.scene_view.page.ready)():
            assert time.monotonic() < deadline, "waited in vain"
            self.settle()
            time.sleep(0.002)
        self.settle()

    def hurry(self):
        """Wait for the page. A run gets the clicker's second press, and is then drawn only once a second."""
        running = any(loop.running for loop in self.window.findChildren(training_loop.TrainingLoop))
        if running or any(button.playing for button in self.all(PlayButton)):
            self.press("PgDown")
        with (
            patch.object(training_loop, "_MIN_BUDGET", 1),
            patch("actviz.ui.pages.shape.space.stage_slider.MORPH_SECONDS", 0.03),
        ):
            self.wait(seconds=180)

    # Looking

    @property
    def scene(self):
        return self.store.scene

    def all(self, kind, within=None):
        return [
            w for w in (within or self.window).findChildren(QWidget) if isinstance(w, kind) and w.isVisible()
        ]

    def find(self, kind, name=None):
        """The visible widget of a class, by its accessible or object name if there are several."""
        found = [w for w in self.all(kind) if name is None or name in (w.accessibleName(), w.objectName())]
        assert found, f"no {kind.__name__} {name!r} among {[w.accessibleName() for w in self.all(kind)]}"
        return found[-1]

    def _drawn(self, within):
        """The pieces of text of each widget that draws."""
        within = within or self.window
        widgets = [within] * isinstance(within, Drawn) + self.all(Drawn, within)
        return [list(text_shapes(widget.shapes)) for widget in widgets]

    def _typed(self, within):
        return [box.text() for box in self.all(QLineEdit, within)]

    def texts(self, within=None):
        """Every piece of text that is drawn, in order."""
        return [shape.text for shapes in self._drawn(within) for shape in shapes] + self._typed(within)

    def text(self, within=None):
        """All the text on one line, with single spaces, and mathematical italics as plain letters."""
        text = " ".join([*map(join_as_drawn, self._drawn(within)), *self._typed(within)])
        letters = (unicodedata.normalize("NFKC", c) if c > "\uffff" else c for c in text)
        return " ".join("".join(letters).split())

    def shows_wrapped(self, sentence, within=None):
        """Whether the sentence is drawn, even if a line ends where it has no space, as Japanese may."""
        return re.search(" ?".join(map(re.escape, " ".join(str(sentence).split()))), self.text(within))

    @property
    def notice(self):
        return self.window.notice.text if self.window.notice.isVisible() else ""

    def spot(self, canvas, key):
        rect = next(spot.rect for spot in canvas.spots if key in (spot.key, spot.mask))
        return QPoint(round(rect.cx), round(rect.cy))

    def screenshot(self, path):
        self.window.grab().save(str(path))

    # Acting. Mouse events go through the native window, so that focus and grabs behave as they really do.

    def _mouse(self, action, widget, at, *arguments):
        top = widget.window()
        point = widget.mapTo(top, widget.rect().center() if at is None else at)
        action(top.windowHandle(), *arguments, point)

    def click(self, target, at=None, modifiers=NONE, wait=True):
        """Click a widget, or the menu or button with that name, even one that waits in an overflow menu."""
        for more in self.all(Overflow) if isinstance(target, str) else ():
            if any(translate(each._text) == target and each.isHidden() for each in more.switches):
                self.click(more)
                self.choose(f"{target}:")
                return
        for bar in self.all(QMenuBar) if isinstance(target, str) else ():
            for action in bar.actions():
                if action.text() == target:
                    target, at = bar, bar.actionGeometry(action).center()
        widget = self.find(Button, target) if isinstance(target, str) else target
        if self.notice and widget is not self.window.notice and self._is_under_notice(widget, at):
            self.click(self.window.notice)
        self._mouse(QTest.mouseClick, widget, at, LEFT, modifiers)
        if wait:
            self.settle()

    def _is_under_notice(self, widget, at):
        point = widget.mapToGlobal(widget.rect().center() if at is None else at)
        covered = self.window.notice.geometry().contains(self.window.mapFromGlobal(point))
        return covered and widget.window() is self.window

    def double_click(self, widget, at=None):
        self._mouse(QTest.mouseDClick, widget, at, LEFT, NONE)
        self.settle()

    def hold(self, widget, at):
        self._mouse(QTest.mousePress, widget, at, LEFT, NONE)

    def move(self, widget, at):
        self._mouse(QTest.mouseMove, widget, at)

    def release(self, widget, at):
        self._mouse(QTest.mouseRelease, widget, at, LEFT, NONE)
        self.settle()

    def drag(self, widget, start, end, steps=5):
        self.hold(widget, start)
        for step in range(1, steps + 1):
            self.move(widget, start + (end - start) * step / steps)
            self.settle()
        self.release(widget, end)

    def wheel(self, widget, at, notches, modifiers=NONE, wait=True):
        target = widget.surface() if isinstance(widget, Drawn) else widget
        place, turn = (
            (QPointF(at), QPointF(widget.mapToGlobal(at))),
            (QPoint(), QPoint(0, round(120 * notches))),
        )
        event = QWheelEvent(
            *place, *turn, Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(target, event)
        if wait:
            self.settle()

    def right_click(self, widget, at):
        widget = widget.surface() if isinstance(widget, Drawn) else widget
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        )
        self.settle()

    def _focused(self):
        popup = QApplication.activePopupWidget()
        top = popup or QApplication.activeModalWidget() or self.window
        return top.focusWidget() or top

    def press(self, *keys):
        """Keys by their QKeySequence names: "Tab", "Ctrl+Z", "PgDown"."""
        for name in keys:
            if not QApplication.activePopupWidget() and not QApplication.activeWindow():
                self.window.activateWindow()
                self.settle()
            key = QKeySequence(name)[0]
            QTest.keyClick(self._focused(), key.key(), key.keyboardModifiers())
            self.settle()

    def type(self, text):
        for character in text:
            if character.isascii():
                QTest.keyClick(self._focused(), character)
            else:
                QApplication.sendEvent(self._focused(), QKeyEvent(QEvent.Type.KeyPress, 0, NONE, character))
        self.settle()

    def name_file(self, path):
        """Type a name into the open file dialog."""
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.window.activateWindow()
        self.settle()

    def choose(self, *path):
        """Click through the open menu. Each entry is given by the start of its text."""
        menu = QApplication.activePopupWidget()
        for text in path:
            assert isinstance(menu, QMenu), "no menu is open"
            found = [action for action in menu.actions() if action.text().startswith(text)]
            assert found, f"no {text!r} in {[action.text() for action in menu.actions()]}"
            assert found[0].isEnabled(), f"{text!r} is disabled"
            menu.setActiveAction(found[0])
            if QApplication.activePopupWidget() is not menu:  # QAction.menu() can invalidate the wrapper
                menu = QApplication.activePopupWidget()
            else:
                QTest.keyClick(menu, Qt.Key.Key_Return)
            self.settle()
