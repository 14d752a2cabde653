"""The open lesson's file: opening, saving and recovery."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


class Documents(QObject):
    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)

    def fill_menu(self, menu: Menu) -> None:
        pass

    def close(self) -> None:
        pass
