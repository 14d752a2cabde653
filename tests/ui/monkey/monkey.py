"""A seeded random user: what it does next, and what it checks after each action."""

import random
import re
from collections import Counter
from inspect import isgenerator
from unittest.mock import patch

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QSlider

from actviz.paths import user_folder
from actviz.state.schema.seen import IMPORTED
from actviz.ui.export.progress import ProgressBar
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.shape.landscape.zoomed import Zoomed
from actviz.ui.training import training_loop
from tests.ui.audit import describe_stale_pixels, stale_pixels
from tests.ui.monkey.edit_record import EditRecord
from tests.ui.monkey.errands import Errands
from tests.ui.monkey.files import Folder
from tests.ui.monkey.freshness import (
    children,
    drop_function_caches,
    drop_kit_caches,
    stale_parts,
    visible_widgets,
)
from tests.ui.monkey.gestures import Gestures
from tests.ui.monkey.readings import check_numbers

_ENDED = object()
_PAINTED_SHARE = 0.05
_MAX_ODD_VALUES = 12  # a line's edge is smoothed otherwise where it is clipped
_without_lag = patch.object(training_loop, "_MEASURE_SECONDS", 0)
"""A run on pictures is then measured in every frame, so that its figures can be checked too."""


def _shows_stretched_map(widget):
    """For a moment after a zoom. Which of its pixels Qt doubles depends on the area being painted."""
    return any(isinstance(shape, Zoomed) for shape in getattr(widget, "shapes", ()))


class Monkey:
    def __init__(self, user, seed):
        self.user, self.random = user, random.Random(seed)
        self.do, self.record = Gestures(user, self.random), EditRecord(user.store)
        self.errands = Errands(self.do, Folder(user_folder() / "files", self.random), self.record)
        self.places, self.done, self.checks = Counter(), self.errands.done, Counter()
        self.errand, self._changed, self._slider = iter(()), True, None
        user.store.changed.connect(self._note_change)
        user.store.table_accepted.connect(lambda *_table: self.done.update(["table imported"]))

    def _note_change(self):
        self._changed = True

    @_without_lag
    def act(self):
        """One click, drag, key, text or answer to a dialog."""
        if not (QApplication.activePopupWidget() or self.do.top().isActiveWindow()):
            self.do.top().activateWindow()  # as a desktop does when a menu or a dialog closes
            self.user.settle()
        self.places.update(self._places())
        if isinstance(self.do.top(), QFileDialog):
            self.errands.answer_file_dialog()
            return
        while next(self.errand, _ENDED) is _ENDED:
            weights = self._choices()
            if not isgenerator(begun := self.random.choices(list(weights), list(weights.values()))[0]()):
                break
            self.errand = begun

    def is_busy(self):
        """Whether a drag, a menu or a dialog has to end before an errand can begin."""
        return self.do.top() is not self.user.window or QApplication.mouseButtons()

    def _choices(self):
        do, errands, top = self.do, self.errands, self.do.top()
        if isinstance(top, QMenu):
            return {do.use_menu: 1}
        gestures = {do.click_button: 22, do.click: 12, do.drag: 9, do.press: 20, do.wheel: 6}
        if top is not self.user.window:
            return gestures | {errands.accept_table: 15, errands.enter_text: 3}
        gestures |= {do.long_drag: 3, do.point: 5, do.right_click: 2, do.double_click: 1, do.paste: 1}
        gestures |= {do.press_rare_key: 2, do.resize: 0.3, errands.enter_text: 4, errands.enter_number: 2}
        gestures |= {errands.go_to_page: 3, errands.turn_scene: 1, errands.drop_file: 0.4}
        if self.user.store.look.presenting:
            talk = {do.press_clicker: 40, errands.answer_question: 10, errands.leave_present: 1.5}
            return gestures | {do.click_button: 8} | talk
        return gestures | {
            do.open_menu_bar: 1,
            errands.present: 0.4,
            errands.follow_course: 0.6,
            errands.view_shape: 0.7,
            errands.draw_digit: 0.15,
            errands.go_backward: 0.2,
            errands.practise: 0.25,
            errands.write_lesson: 0.25,
            errands.fill_window: 0.2,
            errands.open_file: 0.5,
            errands.save_and_reopen: 0.4,
            errands.export: 0.4,
        }

    def _places(self):
        """The page or dialog that the next action falls on, and then what else holds meanwhile."""
        store, top, scene = self.user.store, self.do.top(), self.user.scene
        page = f"shape {scene.shape.view}" if scene.page == "shape" else scene.page
        if scene.page == "lessons":
            page = "lesson editor" if store.window.writing and store.look.editing else "course"
        if temporary := store.window.temporary_page:
            page = temporary if temporary == "practice" else "export preview"
        also = {
            "(in Present)": store.look.presenting,
            "(in Japanese)": store.look.language == "ja",
            "(with a card filling the page)": scene.filling_card(scene.page),
            "(with an imported table)": scene.train.table,
            "(with an imported model)": scene.model.seen == IMPORTED,
        }
        return [page if top is self.user.window else type(top).__name__, *filter(also.get, also)]

    @_without_lag
    def check(self):
        """No edit is lost, every number that is read is right, and nothing on screen is stale."""
        window, store = self.user.window, self.user.store
        lost, self.record.lost = self.record.lost, []
        assert not lost, f"edits were lost: {lost}"
        self.checks["scene found as it was left"] = self.record.returns
        if not children(window, ProgressBar):
            names = self.errands.folder.take_exports()
            self.done.update("exported " + re.search(r"\w+(-key)?\.\w+$", name)[0] for name in names)
        self.done["explanation shown"] += window.explainer.isVisible()
        if not (self._changed or QApplication.mouseButtons()) and self.random.random() < 0.7:
            return
        widgets = self._settled_widgets()
        checked, wrong = check_numbers(widgets, store.work)
        assert not wrong, "\n".join(wrong.values())
        self.checks.update(checked)
        if self.random.random() < _PAINTED_SHARE and not any(map(_shows_stretched_map, widgets)):
            QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
            stale = stale_pixels(window)
            assert stale <= _MAX_ODD_VALUES, f"{stale} stale colour values {describe_stale_pixels(window)}"
            self.checks["painted again"] += 1
        if not window.explainer.isVisible():  # describing again would put it away
            self._check_freshness(widgets)
        self._changed = False

    def _settled_widgets(self):
        """Once what may lag has caught up: held axes, and in Present a notice or a slider just left."""
        user, focus = self.user, QApplication.focusWidget()
        if user.store._catch_up_timer.isActive() and not QApplication.mouseButtons():
            user.store._catch_up_timer.timeout.emit()
        if user.store.look.presenting and self._slider not in (None, focus):
            user.store.announce()
        if user.store.look.presenting and user.notice:
            user.window.notice.sync()
        self._slider = focus if isinstance(focus, QSlider) else None
        widgets = visible_widgets(user.window)
        timers = [
            widget._refit for widget in widgets if isinstance(widget, Chart) and widget._refit.isActive()
        ]
        if timers and not QApplication.mouseButtons():
            user.wait(lambda: not timers[0].isActive())
            return visible_widgets(user.window)
        return widgets

    def _check_freshness(self, widgets):
        """Caches are not always dropped, so that they also get the time to go stale."""
        chance = self.random.random()
        forget = [drop_kit_caches] * (chance < 0.7) + [drop_function_caches] * (chance < 0.02)
        stale = stale_parts(self.user.window, widgets, forget)
        assert not stale, "stale: " + "\n".join(stale[:4])
        self.checks.update(["described again", *(f"described after {drop.__name__}" for drop in forget)])
        self.checks["described in the middle of a drag"] += bool(QApplication.mouseButtons())
