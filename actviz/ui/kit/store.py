"""The one place that holds the window's state. Gestures change it; widgets follow its `changed` signal."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QLocale, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from actviz import i18n
from actviz.formats.settings import Settings
from actviz.state.difference import differs_only_in_numbers
from actviz.state.history import History
from actviz.state.masks import drop_stale_masks
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Extra, Part, Scene, Work
from actviz.ui.kit.fast_signal import FastSignal
from actviz.ui.kit.fonts import has_japanese
from actviz.ui.kit.theme import Look, scale
from actviz.ui.kit.window_state import WindowState

_CATCH_UP = 100  # milliseconds


class Store(QObject):
    restyled = Signal()
    """Comes just before `changed` when the look is new. A widget that shows no state needs only this."""
    noticed = Signal(str, object)
    """A message for the user, and the widget that it is about or None. An empty message clears it."""
    built_in_chosen = Signal(str)
    """Asks the window to open the built-in lesson of this name."""
    file_chosen = Signal(object)
    """Asks the window to open the lesson at this Path, or with None a new one."""
    table_accepted = Signal(object, str)
    """Asks the window to use a Table, and to show the report of its import."""
    focus_requested = Signal(str)
    """The name of a control that should take the keyboard, such as "formula"."""

    def __init__(self, work: Work, settings: Settings, bare: bool = False) -> None:
        super().__init__()
        self.changing = FastSignal()
        """Comes first, to hide what does not suit the new state. Showing a widget redraws its neighbours."""
        self.changed = FastSignal()
        self.dragged = FastSignal()
        """Comes instead of `changed` while a drag changes only numbers. Only what draws them follows it.

        Buttons and layouts catch up through `changed`: at the first move, ten times a second and at the end.
        """
        self.is_behind = False
        """Whether `changed` has yet to catch up with a drag."""
        self._announced_in_drag = False
        self._catch_up_timer = QTimer(self, singleShot=True, interval=_CATCH_UP)
        self._catch_up_timer.timeout.connect(self._catch_up)
        self.history = History(work)
        self.settings = settings
        self.window = WindowState()
        self._work_behind_page = work
        self.size, self._presenting, self._bare = QSize(1920, 1080), False, bare
        self._gesture: Hashable = None
        self._deferred: dict[Callable[[], None], None] | None = None
        self.look = self._look()

    @property
    def work(self) -> Work:
        return self.history.now

    @property
    def scene(self) -> Scene:
        return self.history.now.scene

    def shows(self, extra: Extra) -> bool:
        """An audience sees it only in a scene that is about it."""
        return self.look.editing or extra in self.scene.extras

    def edit(self, new: Scene | Work) -> None:
        """Make a change that Undo takes back."""
        before = self.work
        if (work := drop_stale_masks(before, self._as_work(new))) != before:
            self.history.record(work, self._gesture)
            self._announce_since(before)

    def view(self, new: Scene | Work) -> None:
        """Make a change that is no undo step of its own: a selection, a page, a zoom."""
        before = self.work
        if (work := self._as_work(new)) != before:
            self.history.now = work
            self._announce_since(before)

    def edit_model(self, model: Model) -> None:
        self.edit(replace(self.scene, model=model))

    def amend(self, part: Part, /, **changes: object) -> None:
        self.edit(self.scene.amend(part, **changes))

    def amend_view(self, part: Part, /, **changes: object) -> None:
        self.view(self.scene.amend(part, **changes))

    def amend_window(self, /, **changes: object) -> None:
        """Change what is neither saved nor undone."""
        if (window := replace(self.window, **changes)) != self.window:
            self.window, self._work_behind_page = window, self.work
            self.announce()

    def open_temporary_page(self, name: str) -> None:
        self.amend_window(temporary_page=name)

    def close_temporary_page(self) -> None:
        self.open_temporary_page("")

    @contextmanager
    def merge_edits(self, gesture: Hashable) -> Iterator[None]:
        """Edits made under the same `gesture`, until `settle`, are one undo step."""
        self._gesture = gesture
        try:
            yield
        finally:
            self._gesture = None

    def settle(self) -> None:
        self.history.end_gesture()
        self._catch_up()
        self._catch_up_timer.stop()

    def undo(self) -> None:
        self.history.undo()
        self.announce()

    def redo(self) -> None:
        self.history.redo()
        self.announce()

    def announce(self) -> None:
        """Sync the widgets. Call it directly only for what they read outside the store: a job's result."""
        if self.window.temporary_page and self.work != self._work_behind_page:
            self.window = replace(self.window, temporary_page="")
        self.is_behind, self._announced_in_drag = False, bool(QGuiApplication.mouseButtons())
        if self._announced_in_drag:
            self._catch_up_timer.start()
        with self.defer_drawing():
            self.changing.emit()
            self.changed.emit()

    def _announce_since(self, before: Work) -> None:
        dragging = QGuiApplication.mouseButtons() and self._catch_up_timer.isActive()
        if dragging and differs_only_in_numbers(before, self.work):
            self.is_behind = True
            self.dragged.emit()
        else:
            self.announce()

    def _catch_up(self) -> None:
        """Also once after the button is released, wherever that is, for axes that held still."""
        if self.is_behind or (self._announced_in_drag and not QGuiApplication.mouseButtons()):
            self.announce()
        elif self._announced_in_drag:
            self._catch_up_timer.start()

    def notify(self, message: str, about: QObject | None = None) -> None:
        self.noticed.emit(message, about)

    @contextmanager
    def report_errors(self, about: QObject | None = None) -> Iterator[None]:
        """A ValueError ends the block, and its message is shown to the user."""
        try:
            yield
        except ValueError as error:
            self.notify(str(error), about)

    def configure(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self._restyle()

    def fit(self, size: QSize, presenting: bool) -> None:
        """Scale the look to a window."""
        self.size, self._presenting = size, presenting
        self._restyle()

    def wanted_language(self) -> i18n.Language:
        return self.settings.language or ("ja" if QLocale.system().uiLanguages()[0][:2] == "ja" else "en")

    def _restyle(self) -> None:
        self.look = self._look()
        with self.defer_drawing():
            self.changing.emit()
            self.restyled.emit()
            self.changed.emit()

    @contextmanager
    def defer_drawing(self) -> Iterator[None]:
        """Defer the large drawings until the layouts have settled, so each is drawn once, at its size."""
        if self._deferred is not None:
            yield
            return
        self._deferred = {}
        try:
            yield
            for _round in range(3):  # a drawing may ask for another height, which resizes others
                for _depth in range(3):
                    QGuiApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                if not self._deferred:
                    break
                deferred, self._deferred = self._deferred, {}
                for draw in deferred:
                    draw()
        finally:
            deferred, self._deferred = self._deferred, None
            for draw in deferred:
                draw()
            # Qt would paint what was just shown a second time.
            QGuiApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)

    def draw_when_ready(self, draw: Callable[[], None]) -> None:
        if self._deferred is None:
            draw()
        else:
            self._deferred[draw] = None

    def _as_work(self, new: Scene | Work) -> Work:
        return new if isinstance(new, Work) else replace(self.work, scene=new)

    def _look(self) -> Look:
        settings = self.settings
        language: i18n.Language = "ja" if self.wanted_language() == "ja" and has_japanese() else "en"
        i18n.set_language(language)
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = settings.theme or ("dark" if dark else "light")
        em, floor = scale(self.size.width(), self.size.height(), settings.zoom, self._presenting)
        return Look(
            "projector" if self._presenting else theme,
            em,
            floor,
            language,
            settings.notation,
            self._presenting,
            self._bare,
        )
