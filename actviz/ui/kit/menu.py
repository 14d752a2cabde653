"""Pop-up menus. They are filled afresh each time, so they always show the current state and language."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from actviz.ui.kit.fonts import font
from actviz.ui.kit.theme import Look


class Menu(QMenu):
    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(parent)
        self._look = look
        self.setFont(font("regular", look.em))

    def add(
        self,
        text: str,
        run: Callable[[], object],
        checked: bool | None = None,
        enabled: bool = True,
        keys: str = "",
    ) -> None:
        """`keys` is only shown: the window owns the shortcuts."""
        shortcut = "\t" + QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText) if keys else ""
        action = self.addAction(_plain(text) + shortcut)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.setEnabled(enabled)
        action.triggered.connect(lambda: run())

    def submenu(self, text: str) -> "Menu":
        menu = Menu(self._look, self)
        menu.setTitle(_plain(text))
        self.addMenu(menu)
        return menu

    def open_at(self, point: QPoint) -> None:
        if self.isEmpty():
            self.deleteLater()
            return
        colour, px = self._look.colour, self._look.px
        self.setStyleSheet(
            f"QMenu {{ background: {colour('card')}; color: {colour('ink')}; padding: {px(0.25)}px;"
            f" border: 1px solid {colour('axis')}; menu-scrollable: 1 }}"
            f"QMenu::item {{ padding: {px(0.2)}px {px(1.4)}px {px(0.2)}px {px(0.6)}px }}"
            f"QMenu::item:selected {{ background: {colour('accent')}; color: {colour('on_accent')} }}"
            f"QMenu::item:disabled {{ color: {colour('axis')} }}"
            f"QMenu::indicator {{ width: {px(0.7)}px; height: {px(0.7)}px; left: {px(0.3)}px }}"
            f"QMenu::separator {{ height: 1px; background: {colour('line')}; margin: {px(0.25)}px }}"
        )
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lowest = (QGuiApplication.screenAt(point) or self.screen()).availableGeometry().bottom()
        self.popup(QPoint(point.x(), min(point.y(), lowest)))  # from below the screen, Qt would show nothing


def _plain(text: str) -> str:
    return " ".join(text.replace("&", "&&").split())[:120]
