"""A seeded random user."""

import math
import random
import re
import sys
from collections import Counter, deque
from itertools import product

import shiboken6
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMenu, QSlider, QWidget

from actviz.paths import user_folder
from actviz.state import numbers
from actviz.state.network import stepper
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.plot import Plot
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.depth.chart import Chart
from tests.ui.monkey.edit_record import EditRecord
from tests.ui.monkey.freshness import drop_function_caches, drop_kit_caches, stale_parts, visible_widgets
from tests.ui.user import NONE, SHIFT, text_shapes

KEYS = [
    "Tab",
    "Shift+Tab",
    "Up",
    "Down",
    "Left",
    "Right",
    "Shift+Up",
    "Shift+Right",
    "Return",
    "Esc",
    "Esc",
    "PgDown",
    "PgDown",
    "PgUp",
    "Space",
    "Backspace",
    "Home",
    "End",
    "Del",
]
KEYS += ["Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A", "Ctrl+C", "Ctrl+V"]
RARE_KEYS = [
    "F5",
    "F1",
    "B",
    "S",
    "Ctrl++",
    "Ctrl+-",
    "Ctrl+0",
    "Ctrl+1",
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+3",
    "Ctrl+4",
    "Ctrl+5",
    "Ctrl+6",
]
TEXTS = [
    "0",
    "1",
    "2",
    "-3",
    "0.5",
    "1/3",
    "０．５",
    "1e6",
    "-1e6",
    "1e-9",
    "1000",
    "abc",
    "1,000",
    "<b>x</b>",
]
TEXTS += ["x*sigmoid(k*x)", "1/x", "log(x)", "9^9^9^9", "もも"]
PASTES = [
    *TEXTS,
    "",
    "1\t2\n3\t4\n",
    "a,b,c\n" + "".join(f"{k},{k * k % 7},{'pq'[k % 2]}\n" for k in range(3, 30, 1)),
]
SIZES = [(860, 590), (1024, 768), (1024, 768), (1280, 720), (1366, 700), (1920, 1080)]

HARMLESS = ("This plugin does not support", "Mouse event at")  # from the test screen and QTest, not actviz


class Monkey:
    def __init__(self, user, seed):
        self.user, self.random = user, random.Random(seed)
        self.recent, self.pages = deque(maxlen=8), Counter()
        self.record, self.reopenings = EditRecord(user.store), 0
        # A file dialog may run its own event loop, so a timer turns it down.
        self._timer = QTimer(user.window, interval=100)
        self._timer.timeout.connect(self._cancel_file_dialog)
        self._timer.start()

    def _cancel_file_dialog(self):
        if found := isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            dialog.reject()
        return found

    def act(self):
        popup = QApplication.activePopupWidget()
        if isinstance(popup, QMenu):
            self._use_menu(popup)
        else:
            actions = {self._click_button: 22, self._click: 14, self._drag: 12, self._key: 30, self._type: 7}
            actions |= {
                self._wheel: 8,
                self._right_click: 2,
                self._paste: 1,
                self._rare_key: 3,
                self._resize: 0.5,
                self._turn_scene: 5,
                self.save_and_reopen: 1,
            }
            self.random.choices(list(actions), list(actions.values()))[0]()
        # Before the check looks through the window: PySide keeps a wrapper of each widget found, for good.
        while self._cancel_file_dialog():
            self.user.settle()
        self.pages[self.user.scene.page] += 1

    def _pick(self, kind):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.user.window
        widget = self.random.choice(
            [w for w in top.findChildren(QWidget) if isinstance(w, kind) and w.isVisible()] or [top]
        )
        self.recent.append(
            f"{sys._getframe(1).f_code.co_name} {type(widget).__name__} {widget.accessibleName()[:40]}"
        )
        return widget

    def _point(self, widget):
        if getattr(widget, "spots", None) and self.random.random() < 0.8:
            rect = self.random.choice(widget.spots).rect
            return QPoint(round(rect.cx), round(rect.cy))
        return QPoint(
            self.random.randrange(max(1, widget.width())), self.random.randrange(max(1, widget.height()))
        )

    def _use_menu(self, menu):
        entries = [each for each in menu.actions() if each.isEnabled() and each.text()]
        entries = [each for each in entries if QKeySequence("Ctrl+Q").toString() not in each.text()]
        if entries and self.random.random() < 0.9:
            entry = self.random.choice(entries)
            self.recent.append(f"menu {entry.text()}")
            menu.setActiveAction(entry)
            if QApplication.activePopupWidget() is menu:  # no submenu has opened
                self.user.press("Return")
        else:
            self.user.press("Esc")

    def _click_button(self):
        self.user.click(self._pick(QAbstractButton))

    def _click(self):
        widget = self._pick(Canvas | Plot | QSlider | QLineEdit)
        self.user.click(widget, self._point(widget), SHIFT if self.random.random() < 0.1 else NONE)

    def _drag(self):
        widget = self._pick(Canvas | Plot | QSlider)
        start, end = self._point(widget), self._point(widget)
        top, user = widget.window(), self.user
        start, end = widget.mapTo(top, start), widget.mapTo(top, end)
        user.hold(top, start)
        if shiboken6.isValid(top):
            user.move(top, end)
        if shiboken6.isValid(top):
            user.release(top, end)

    def _wheel(self):
        widget = self._pick(Canvas | Plot | QSlider)
        self.user.wheel(widget, self._point(widget), self.random.choice([-5, -1, 1, 5]))

    def _right_click(self):
        widget = self._pick(Canvas)
        self.user.right_click(widget, self._point(widget))

    def _key(self, keys=KEYS):
        self.recent.append(key := self.random.choice(keys))
        self.user.press(key)

    def _rare_key(self):
        self._key(RARE_KEYS)

    def _type(self):
        self.recent.append(text := self.random.choice(TEXTS))
        self.user.type(text)
        self._key(["Return", "Tab", "Esc"])

    def _paste(self):
        QApplication.clipboard().setText(self.random.choice(PASTES))
        self._key(["Ctrl+V"])

    def _resize(self):
        self.recent.append(size := self.random.choice(SIZES))
        self.user.window.showNormal()
        self.user.window.resize(*size)
        self.user.settle()

    def _return_to_stage(self):
        """Explore also pauses any training. False if a dialog is in the way."""
        if QApplication.activePopupWidget() or QApplication.activeModalWidget():
            return False
        self.user.window.setFocus()
        self.user.press("Ctrl+1")
        return True

    def _turn_scene(self):
        key, index = self.random.choice(["PgDown", "PgUp"]), self.user.store.work.index
        self.recent.append(f"{key} to another scene")
        for _press in range(20 * self._return_to_stage()):
            before = self.user.store.work
            self.user.press(key)
            if self.user.store.work is before or self.user.store.work.index != index:
                break

    def save_and_reopen(self):
        if not self._return_to_stage():
            return
        user, path = self.user, user_folder() / f"saved-{self.reopenings % 20}.json"
        self.recent.append("save and reopen")
        path.unlink(missing_ok=True)
        self._timer.stop()
        user.press("Ctrl+Shift+S")
        user.name_file(path)
        noted, document = self.record.at_last_notice, user.store.work.document
        user.press("Ctrl+O")
        user.name_file(path)
        self._timer.start()
        assert user.store.work.document != document, user.notice
        for index, content in noted.items():
            self.record.compare(index, user.store.work.shown(index), content)
        self.record.scenes = noted | self.record.scenes
        self.reopenings += 1

    def check(self):
        """No edit is lost, nothing drawn is stale, and the diagram agrees with a plain forward pass."""
        user = self.user
        lost, self.record.lost = self.record.lost, []
        assert not lost, f"edits were lost: {lost}"
        self._check_freshness()
        for diagram in user.all(Diagram, user.window.scene_view):
            check_diagram(diagram, user.scene)

    def _check_freshness(self):
        """Caches are dropped only now and then, so that they also get the time to go stale."""
        user, chance = self.user, self.random.random()
        if user.window.explainer.isVisible():  # describing again would put it away
            return
        user.wait(lambda: not any(chart._refit.isActive() for chart in user.all(Chart)))
        forget = [drop_kit_caches] * (chance < 0.5) + [drop_function_caches] * (chance < 0.02)
        stale = stale_parts(user.window, visible_widgets(user.window), forget)
        assert not stale, "stale: " + "\n".join(stale[:4])


def check_diagram(diagram, scene):
    model, hidden, places = (
        scene.model,
        stepper.hidden_keys(scene),
        {spot.mask: spot.rect for spot in reversed(diagram.spots)},
    )
    texts, z = list(text_shapes(diagram.shapes)), list(model.inputs)
    digits = diagram.store.look.notation.digits
    if model.scaling:
        z = [
            (x - mean) / spread
            for x, mean, spread in zip(z, model.scaling.mean, model.scaling.spread, strict=True)
        ]
    for k, layer in enumerate(model.layers):
        terms = [
            [*(w * x for w, x in zip(row, z, strict=True)), b]
            for row, b in zip(layer.weights.rows, layer.biases, strict=True)
        ]
        if not all(abs(term) < 1e100 for row in terms for term in row):
            return
        u = [math.fsum(row) for row in terms]
        noise = [1e-9 * sum(map(abs, row)) for row in terms]
        if any(0 < abs(value) <= size for value, size in zip(u, noise, strict=True)):
            return  # the sign of a sum that cancels is a matter of rounding
        z = layer.function.activation(u).tolist()
        for kind, j in product("uz", range(len(u))):
            key, value = stepper.key(kind, k, j), (u if kind == "u" else z)[j]
            if stepper.key("u", k, j) in places:
                shown = [
                    t.text for t in texts if places[key].contains(t.x + t.width - 1, t.baseline - t.size / 3)
                ]
                if hidden.hides(getattr(model.trace, kind)[k][j], key):
                    assert "?" in shown, key
                elif math.isfinite(value):
                    assert any(reads_as(text, value, digits) for text in shown), (key, shown, value)


def reads_as(text, value, digits):
    """A number that is too wide for its place has fewer decimals, and is held to those that it has."""
    if not re.fullmatch("[−0-9.×⁻⁰¹²³⁴-⁹]+", text):
        return False
    mantissa, times, power = text.partition("×")
    decimals = digits if text == "0" else len(mantissa.partition(".")[2])
    return (
        abs(numbers.read_shown(text) - value)
        <= 0.51 * numbers.read_shown(f"1{times}{power}") / 10**decimals + 1e-6
    )
