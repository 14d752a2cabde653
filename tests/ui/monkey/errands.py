"""Jobs of several actions, which take the random user where single gestures would seldom lead.

Each is a generator that yields after every action, so that the checks run in between.
"""

import time
from collections import Counter
from contextlib import contextmanager

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog, QLineEdit

from actviz.formats.lesson_file import LESSON_SUFFIXES, built_in_names
from actviz.i18n import _
from actviz.ui.export.progress import ProgressBar
from actviz.ui.export.registry import FORMATS
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.pages.digits.pad import Pad
from actviz.ui.pages.lessons.fields import WordsBox
from actviz.ui.pages.lessons.gallery import Gallery
from actviz.ui.scene.page_table import PAGES
from actviz.ui.shell.question_bar import QuestionBar
from actviz.ui.tables.preview import TablePreview
from tests.ui.monkey.freshness import children, visible_widgets

MAX_EXPORT_SECONDS = 3
_SMALL_EXPORT = {"size": (320, 240), "worksheets": 2}


class Errands:
    def __init__(self, gestures, folder, record):
        self.do, self.folder, self.record = gestures, folder, record
        self.user, self.random, self.store = gestures.user, gestures.random, gestures.user.store
        self.done, self._next_file = Counter(), None
        self.cancelling, self.damaging, self.impatience = 0.1, 0.2, 0.3
        """The shares of file dialogs that are cancelled, and of files that are damaged or not waited for."""

    def _visible(self, kind):
        return [widget for widget in visible_widgets(self.do.top()) if isinstance(widget, kind)]

    def _click(self, *labels):
        """One of the buttons with these names, if any is there."""
        buttons = [each for each in self._visible(Button) if each.accessibleName() in map(_, labels)]
        if buttons:
            button = self.random.choice(buttons)
            self.do.recent.append(f"click {button.accessibleName()}")
            self.user.click(button)
            yield

    def _press(self, *choices):
        """With the keyboard out of any box that would keep the key."""
        self.user.window.setFocus()
        yield self.do.press(*choices)

    def leave_present(self):
        for _press in range(3):  # the first may only close the list of keys
            if self.store.look.presenting:
                yield from self._press("Esc")

    def _choose(self, *entries):
        for entry in entries:
            if self.do.top().inherits("QMenu"):
                yield self.do.use_menu(entry)

    def _is_reading(self):
        window = self.user.window
        return window.documents.busy or any(preview.busy for preview in children(window, TablePreview))

    # Going places

    def go_to_page(self, name=None):
        yield from self._press(f"Ctrl+{list(PAGES).index(name or self.random.choice(list(PAGES))) + 1}")

    def turn_scene(self):
        key = self.random.choice(["Shift+PgDown", "Shift+PgUp", "PgDown"])
        for _press in range(self.random.randint(1, 4)):
            yield from self._press(key)

    def follow_course(self):
        yield from self.leave_present()
        yield from self.go_to_page("lessons")
        yield from self._click("The course")
        yield self.do.click(Gallery)
        if self.store.scene.page == "lessons":  # the click missed, or the tile is out of sight
            yield self.store.built_in_chosen.emit(self.random.choice(built_in_names()))
        for _scene in range(self.random.randrange(len(self.store.work.lesson.scenes))):
            yield from self._press("Shift+PgDown")

    def view_shape(self, view=None):
        yield from self.go_to_page("shape")
        yield from self._click(view or self.random.choice(["Curve", "Space", "Landscape"]))
        yield from self._click("Load an example")

    def draw_digit(self):
        yield from self.go_to_page("digits")
        for _stroke in range(self.random.randint(1, 3)):
            yield from self.do.long_drag(Pad)
        self.done["digit drawn"] += bool(self.store.scene.digits.strokes)

    def go_backward(self):
        yield from self.leave_present()
        yield from self.go_to_page("explore")
        yield from self._click("Details")
        yield from self._choose(_("Backward"))

    def practise(self):
        yield from self.leave_present()
        yield self.do.open_menu_bar(_("Export"))
        yield from self._choose(_("Practise the same exercises here"))
        for _answer in range(self.random.randint(1, 8)):
            yield from self.enter_text()

    def write_lesson(self):
        yield from self.leave_present()
        yield from self.go_to_page("lessons")
        yield from self._click("Write this lesson")
        for label in self.random.sample(["Add scene", "Add text", "Duplicate", "Copy from"], 2):
            count = len(self.store.work.lesson.scenes)
            yield from self._click(label)
            yield from self._choose("", "", "")
            self.done[f"scenes by {label}"] += len(self.store.work.lesson.scenes) > count
        yield self.do.click(WordsBox)
        yield self.do.type()

    def enter_text(self):
        yield self.do.type()
        yield self.do.press("Return", "Return", "Tab", "Esc")

    def enter_number(self):
        yield self.do.click(NumberBox)
        yield from self.enter_text()

    def fill_window(self):
        yield from self.leave_present()
        yield self.do.open_menu_bar(_("View"))
        yield from self._choose(_("Fill the window"), "")

    # Presenting

    def present(self):
        yield from self._press("F5")
        if self.random.random() < 0.7:  # the test screen has only one size
            yield self.do.resize()

    def answer_question(self):
        for x in (300, 320):
            self.user.move(self.user.window, QPoint(x, 300))
        yield self.user.settle()
        for bar in self._visible(QuestionBar):
            self.done["question bar used"] += 1
            yield self.do.click_button(bar)

    # Files

    def answer_file_dialog(self):
        """It comes before the next action of any errand, so no stray key ever accepts a dialog."""
        dialog, path, self._next_file = self.do.top(), self._next_file, None
        if not path and self.random.random() < self.cancelling:
            self.done["dialog cancelled"] += 1
            self.do.press("Esc")
            return
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder.new_name(dialog.findChild(QLineEdit, "fileNameEdit").text())
        elif not path:
            offered = dialog.nameFilters()[0]
            kinds = [kind for kind, paths in self.folder.files.items() if paths[-1].suffix in offered]
            path = self._choose_file(self.random.choice(kinds), "opened")
        self.do.recent.append(f"name {path.name}")
        with self._perhaps_waiting():
            self.user.name_file(path)

    @contextmanager
    def _perhaps_waiting(self):
        """An impatient user acts on while the file is still being read or written."""
        patient = self.user.waits_for_files = self.random.random() >= self.impatience
        yield
        self.user.wait(lambda: not (patient and self._is_reading()))

    def _choose_file(self, kind, verb):
        path, damaged = self.folder.choose(kind), self.random.random() < self.damaging
        self.done[f"{'damaged file' if damaged else kind} {verb}"] += 1
        return self.folder.damage(path) if damaged else path

    def open_file(self, kind=None):
        kind = kind or self.random.choice(["table", "table", "model", "lesson"])
        self._next_file = self._choose_file(kind, "opened")
        yield from self._press("Ctrl+O")
        self._next_file = None

    def drop_file(self):
        with self._perhaps_waiting():
            self.do.drop(self._choose_file(self.random.choice(list(self.folder.files)), "dropped"))

    def accept_table(self):
        self.do.press("Return")
        yield self.user.wait(lambda: not self._is_reading())

    def save_and_reopen(self):
        user, path = self.user, self.folder.new_name(LESSON_SUFFIXES[0])
        user.waits_for_files = True
        user.wait(lambda: not self._is_reading())
        yield from self.go_to_page("explore")  # which pauses any training
        if self.do.top() is not user.window:
            return
        user.press("Ctrl+Shift+S")
        user.name_file(path)
        user.wait(lambda: path.name in user.notice, seconds=20)
        noted, document = self.record.at_last_notice, self.store.work.document
        user.press("Ctrl+O")
        user.name_file(path)
        user.wait(lambda: self.store.work.document != document, seconds=20)
        for index, content in noted.items():
            self.record.compare_saved(index, self.store.work.shown(index), content)
        self.done["saved and reopened"] += 1
        yield

    def export(self, name=None):
        """It is small, and is left to run beside the next actions if it takes long."""
        name = name or self.random.choice(list(FORMATS))
        choices = {**self.store.window.export_choices, name: _SMALL_EXPORT}
        self.store.amend_window(export_choices=choices)
        yield from self.leave_present()
        yield from self._click("Cancel the export")
        yield self.do.open_menu_bar(_("Export"))
        submenu = [] if FORMATS[name].options else [_("Numbers and code")]
        yield from self._choose(*submenu, _(FORMATS[name].title))
        if name == "figure" and self.store.window.temporary_page:
            suffix = self.random.choice(FORMATS[name].suffixes)
            self.store.amend_window(figure_suffix=suffix)
        yield from self._click("Save the file")
        deadline = time.monotonic() + MAX_EXPORT_SECONDS
        self.user.wait(lambda: time.monotonic() > deadline or not children(self.user.window, ProgressBar))
        yield from self._click("Close")
