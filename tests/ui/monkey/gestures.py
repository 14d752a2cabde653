"""Single gestures, each on a widget chosen by chance."""

import warnings
from collections import deque

import shiboken6
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QLineEdit,
    QMenuBar,
)

from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.plot import Plot
from tests.ui.monkey.arithmetic import FORMULAS
from tests.ui.monkey.freshness import visible_widgets
from tests.ui.user import LEFT, NONE, SHIFT

KEYS = ["Tab", "Shift+Tab", "Up", "Down", "Left", "Right", "Shift+Up", "Shift+Right", "Return", "Esc"]
KEYS += ["PgDown", "PgDown", "PgUp", "Space", "Backspace", "Home", "End", "Del"]
KEYS += ["Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A", "Ctrl+C", "Ctrl+V"]
RARE_KEYS = ["F1", "Ctrl++", "Ctrl+-", "Ctrl+0", "Ctrl+K", "Ctrl+Shift+K", "Ctrl+S"]
CLICKER_KEYS = ["PgDown", "Right", "Down", "Space"] * 3 + ["PgUp", "Left", "Up", "Backspace"]
CLICKER_KEYS += ["Shift+Right", "Shift+Left", "B", ".", "S", "F", "F", "?", "F5"]
TEXTS = ["0", "1", "2", "-3", "0.5", "1/3", "０．５", "1e6", "-1e6", "1e-9", "1000", "abc", "1,000"]
TEXTS += ["<b>x</b>", "$e^{-x}$", "$\\frac{1$", "9^9^9^9", "もも", *FORMULAS]
TABLE = "a,b,c\n" + "".join(f"{k},{k * k % 7},{'pq'[k % 2]}\n" for k in range(3, 30))
PASTES = [*TEXTS, "", "1\t2\n3\t4\n", TABLE]
SIZES = [(860, 590), (1024, 768), (1024, 768), (1280, 720), (1366, 700), (1920, 1080)]

SURFACES = (Canvas, QAbstractSlider, QAbstractScrollArea)


class Gestures:
    def __init__(self, user, random):
        self.user, self.random, self.recent = user, random, deque(maxlen=10)

    def top(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.user.window

    def pick(self, verb, kinds, within=None):
        """Mostly on the page, because the header would take up most of the clicks."""
        top, window = self.top(), self.user.window
        within = within or (window.centralWidget() if top is window and self.random.random() < 0.9 else top)
        widget = self.random.choice([w for w in visible_widgets(within) if isinstance(w, kinds)] or [top])
        self.recent.append(f"{verb} {type(widget).__name__} {widget.accessibleName()[:40]}")
        return widget

    def place_on(self, widget):
        rects = [spot.rect for spot in getattr(widget, "spots", ())]
        rects += [rect for _term, rect in getattr(widget, "terms", ())]
        if rects and self.random.random() < 0.8:
            rect = self.random.choice(rects)
            return QPoint(round(rect.cx), round(rect.cy))
        return QPoint(*(self.random.randrange(max(1, side)) for side in widget.size().toTuple()))

    def use_menu(self, wanted=""):
        """Choose the entry whose text has `wanted` in it, or else any but Quit."""
        menu, quitting = self.top(), QKeySequence("Ctrl+Q")
        entries = [e for e in menu.actions() if e.isEnabled() and e.text() and e.shortcut() != quitting]
        named = [each for each in entries if wanted and wanted in each.text()]
        if named or (entries and self.random.random() < 0.9):
            entry = self.random.choice(named or entries)
            self.recent.append(f"menu {entry.text()}")
            menu.setActiveAction(entry)
            if QApplication.activePopupWidget() is menu:  # no submenu has opened
                self.user.press("Return")
        else:
            self.press("Esc")

    def open_menu_bar(self, title=""):
        for bar in (w for w in visible_widgets(self.user.window.menuWidget()) if isinstance(w, QMenuBar)):
            menu = self.random.choice([each for each in bar.actions() if title in each.text()])
            self.recent.append(f"open {menu.text()}")
            self.user.click(bar, bar.actionGeometry(menu).center())

    def click_button(self, within=None):
        self.user.click(self.pick("click", QAbstractButton, within))

    def click(self, kinds=(*SURFACES, QLineEdit)):
        widget = self.pick("click", kinds)
        self.user.click(widget, self.place_on(widget), SHIFT if self.random.random() < 0.1 else NONE)

    def double_click(self):
        widget = self.pick("double click", SURFACES)
        self.user.double_click(widget, self.place_on(widget))

    def right_click(self):
        widget = self.pick("right click", Canvas)
        self.user.right_click(widget, self.place_on(widget))

    def drag(self, kinds=SURFACES, moves=1):
        """Each move is an action. It goes through the window, because the widget may be gone by the end."""
        widget = self.pick("drag", kinds)
        top = widget.window()
        start, *path = (widget.mapTo(top, self.place_on(widget)) for _point in range(moves + 1))
        self.user.hold(top, start)
        for count, point in enumerate(path):
            if count:
                yield self.user.settle()
            if shiboken6.isValid(top):
                self.user.move(top, point)
        self.user.release(top if shiboken6.isValid(top) else self.user.window, path[-1])
        yield

    def long_drag(self, kinds=SURFACES):
        return self.drag(kinds, moves=4)

    def wheel(self):
        widget = self.pick("wheel", SURFACES)
        self.user.wheel(widget, self.place_on(widget), self.random.choice([-5, -1, 1, 5]))

    def point(self):
        """The pointer rests at once."""
        widget, rest = self.pick("point at", (Canvas, Plot)), self.user.window.explainer.pointer_timer
        self.user.move(widget, self.place_on(widget))
        if rest.isActive():
            rest.stop()
            rest.timeout.emit()
        self.user.settle()

    def press(self, *choices):
        self.recent.append(key := self.random.choice(choices or KEYS))
        self.user.press(key)

    def press_rare_key(self):
        self.press(*RARE_KEYS)

    def press_clicker(self):
        self.press(*CLICKER_KEYS)

    def type(self):
        self.recent.append(text := self.random.choice(TEXTS))
        self.user.type(text)

    def paste(self):
        QApplication.clipboard().setText(self.random.choice(PASTES))
        self.press("Ctrl+V")

    def resize(self):
        self.recent.append(size := self.random.choice(SIZES))
        self.user.window.showNormal()
        self.user.window.resize(*size)
        self.user.settle()

    def drop(self, path):
        self.recent.append(f"drop {path.name}")
        data, window = QMimeData(), self.user.window
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDropEvent):
            with warnings.catch_warnings(action="ignore"):  # newer Qt prefers a QPointF, which older refuses
                event = kind(window.rect().center(), Qt.DropAction.CopyAction, data, LEFT, NONE)
            QApplication.sendEvent(window.windowHandle(), event)
        self.user.settle()
