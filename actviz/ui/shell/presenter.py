"""Present mode: full screen on the chosen display, driven by a clicker."""

from threading import Event

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from actviz.i18n import _
from actviz.state.authoring import leave_lessons_page
from actviz.state.changes import is_changed
from actviz.ui.kit.store import Store
from actviz.ui.scene.scene_view import SceneView
from actviz.ui.shell import wayland
from actviz.ui.shell.input_method import InputMethodBlocker
from actviz.ui.shell.overlays import BlankScreen, KeyList, Spotlight
from actviz.ui.shell.question_bar import QuestionBar
from actviz.ui.shell.screen_saver import hold_off_screen_saver

CLICKER_KEYS = {1: ("PgDown", "Space"), -1: ("PgUp", "Backspace")}
ARROW_KEYS = {1: ("Right", "Down"), -1: ("Left", "Up")}
"""Other clickers send these. Outside Present they belong to the control that has the focus, if any."""


class Presenter(QObject):
    toggled = Signal(bool)

    def __init__(self, store: Store, window: QWidget, scene_view: SceneView) -> None:
        super().__init__(window)
        self._store, self._window, self._scene_view = store, window, scene_view
        self._bar: QuestionBar | None = None
        self._input_method = InputMethodBlocker(window)
        self.toggled.connect(self._input_method.set_blocking)
        self._talk_over = Event()
        self.spotlight, self.key_list = Spotlight(store, window), KeyList(store, window)
        self.blank = BlankScreen(store, window)
        self._before = (Qt.WindowState.WindowNoState, QRect(), QSize())
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._handle_screen_removed, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        store, window = self._store, self._window
        if not store.look.presenting:
            self._before = (window.windowState(), window.normalGeometry(), window.size())
            window.setFocus()
            self.toggled.emit(True)
            with store.defer_drawing():  # styled and drawn once, for the size that the window is about to get
                store.view(leave_lessons_page(store.work))
                store.fit(self._screen().size(), presenting=True)
                self._watch_pointer()
                self._fill_screen()
            self._talk_over = hold_off_screen_saver()
            window.destroyed.connect(self._talk_over.set)
            store.notify(_("→ goes on · ← goes back · Home starts again · ? lists the keys · Esc leaves"))

    def _watch_pointer(self) -> None:
        """The bar is made for the first talk, which keeps start-up short."""
        if not self._bar:
            self._bar = QuestionBar(self._store, self._window, self._scene_view)
            self._bar.stackUnder(self.spotlight)
        self._window.windowHandle().installEventFilter(self._bar)

    def _screen(self) -> QScreen:
        wanted = self._store.settings.display
        return next(
            (each for each in QGuiApplication.screens() if wanted and each.name() == wanted),
            self._window.screen(),
        )

    def _fill_screen(self) -> None:
        screen = self._screen()
        if wayland.is_wayland():
            wayland.enter_full_screen(self._window, screen)
            return
        if screen is not self._window.screen():
            # A window manager does not move a window that is on show and maximised, but places a new one.
            self._window.hide()
            self._window.setWindowState(Qt.WindowState.WindowNoState)
            self._window.windowHandle().setScreen(screen)
        self._window.setGeometry(screen.geometry())
        self._window.showFullScreen()

    def _handle_screen_removed(self) -> None:
        if self._store.look.presenting:
            self._window.showNormal()
            self._fill_screen()

    def stop(self) -> None:
        state, geometry, size = self._before
        self.toggled.emit(False)
        self._talk_over.set()
        if self._bar:
            self._window.windowHandle().removeEventFilter(self._bar)
        self.spotlight.hide()
        self.blank.hide()
        self._store.notify("")
        with self._store.defer_drawing():
            self._store.fit(size, presenting=False)
            self._leave_screen(state, geometry)

    def _leave_screen(self, state: Qt.WindowState, geometry: QRect) -> None:
        window = self._window
        if wayland.is_wayland():
            wayland.leave_full_screen(window, state)
            return
        window.showNormal()
        if any(screen.geometry().intersects(geometry) for screen in QGuiApplication.screens()):
            window.setGeometry(geometry)
        window.setWindowState(state)

    def escape(self) -> None:
        if not self.hide_overlays() and self._store.look.presenting:
            self.stop()

    def click(self, direction: int, whole_scene: bool = False) -> None:
        if self.hide_overlays():
            return
        view, returning = self._scene_view, self._scene_view.is_on_detour()
        self._store.notify("")
        (view.skip if whole_scene else view.advance)(direction)
        if self._bar:  # after a detour that changed the scene, it offers to restore it
            offer = returning and not view.is_on_detour() and is_changed(self._store.work)
            (self._bar.appear if offer else self._bar.leave)()

    def restart(self) -> None:
        self.hide_overlays()
        self._store.notify("")
        self._scene_view.restart()

    def hide_overlays(self) -> bool:
        shown = [overlay for overlay in (self.blank, self.key_list) if overlay.isVisible()]
        for overlay in shown:
            overlay.hide()
        return bool(shown)
