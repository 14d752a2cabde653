"""The Export menu."""

from PySide6.QtWidgets import QWidget

from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


def fill_export_menu(menu: Menu, store: Store, window: QWidget) -> None:
    pass
