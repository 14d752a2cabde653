"""The main window: the header above the scene, and the overlays."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QDialog, QMainWindow

from actviz.paths import RESOURCES
from actviz.ui.kit.explainer import Explainer
from actviz.ui.kit.live import Live
from actviz.ui.kit.native import NativeStyle
from actviz.ui.kit.store import Store
from actviz.ui.network.explanations import explain_term
from actviz.ui.scene.scene_view import SceneView
from actviz.ui.shell.actions import Actions
from actviz.ui.shell.documents import Documents
from actviz.ui.shell.header import Header
from actviz.ui.shell.menu_bar import MenuBar
from actviz.ui.shell.overlays import Notice
from actviz.ui.shell.page_area import PageArea
from actviz.ui.shell.presenter import ARROW_KEYS, CLICKER_KEYS, Presenter


class Window(Live, QMainWindow):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._native = NativeStyle(self)
        self.scene_view = SceneView(store)
        self.documents = Documents(store, self)
        self.presenter = Presenter(store, self, self.scene_view)
        actions = Actions(store, self, self.documents, self.presenter, self.scene_view)
        self.setMenuWidget(Header(store, actions, MenuBar(store, actions, self.documents)).editor_only())
        self.setCentralWidget(page_area := PageArea(store, self.scene_view))
        page_area.lower()
        self.explainer = Explainer(store, self, explain_term)
        self.notice = Notice(store, self)
        self.notice.room_needed.connect(lambda height: page_area.setContentsMargins(0, 0, 0, height))
        # The look shrinks to the window, so the content never dictates the window's size.
        page_area.setMinimumSize(1, 1)
        self.setMinimumSize(760, 480)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "actviz.svg")))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click on the background commits what was typed
        self.setFocus()
        self.setAcceptDrops(True)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def restyle(self) -> None:
        self._native.apply(self.store.look)
        # From the outside in: the queued requests start with the innermost, which are then laid out again.
        QGuiApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))

    def _follow_system_theme(self) -> None:
        self.store.configure()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.explainer.follow_pointer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size() != event.oldSize():  # Qt also sends this when only the margins change
            self.store.fit(event.size(), self.store.look.presenting)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.documents.accept_drop(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.accept_drop(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Outside Present, these keys act only if the control with the focus has no use for them."""
        key = QKeySequence(event.key()).toString()
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        for direction, keys in CLICKER_KEYS.items():
            sideways = key == ARROW_KEYS[direction][0] and self.focusWidget() in (self, None)
            if (key in keys or sideways) and not self.store.window.temporary_page:
                (self.scene_view.skip if shifted else self.scene_view.advance)(direction)
        if key == "Esc" and not self.presenter.hide_overlays():
            self.store.close_temporary_page()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.setFocus()
        for dialog in self.findChildren(QDialog):
            dialog.close()
        event.setAccepted(self.documents.close())
