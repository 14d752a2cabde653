"""A view that takes the page's place under the header for a while."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from actviz.i18n import N_
from actviz.lesson.scene import Work
from actviz.ui.kit.controls import Button
from actviz.ui.kit.layout import Column, Page
from actviz.ui.kit.store import Store
from actviz.ui.stage import Stage


class Cover(Page):
    """Esc, its Close button or any change to the work brings the page back. It stays as it was left.

    Its own state is not the store's: call `store.announce` after changing it.
    """

    def __init__(self, store: Store, window: QWidget) -> None:
        self._opened_on: Work | None = None
        super().__init__(store)
        stage = window.findChild(Stage)
        assert stage and isinstance(window, Column)
        self._stage = stage
        self.hide()
        window.add((self, 1))
        stage.installEventFilter(self)

    def closer(self) -> Button:
        return Button(self.store, N_("Close"), self.leave, icon="close")

    def enter(self) -> None:
        with self.store.settling():
            for other in self.window().findChildren(Cover):
                other.hide()
            self._stage.hide()
            self._opened_on = self.store.work
            self.setGeometry(self._stage.geometry())
            self.show()
        self.setFocus()

    def leave(self) -> None:
        self.window().setFocus()
        with self.store.settling():
            self.hide()
            self._stage.show()

    def sync(self) -> None:
        if self.store.work != self._opened_on:
            self.leave()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShowToParent:
            self.hide()
        return False
