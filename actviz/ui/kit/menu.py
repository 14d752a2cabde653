"""Actions and menus. A menu is filled whenever it opens, so it shows the current state and language."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from actviz.i18n import _
from actviz.ui.kit.fonts import font
from actviz.ui.kit.theme import Look


class Action(QAction):
    """A command whose keys work anywhere in `window`. Its `aliases` are further keys, which are not listed.

    A menu greys it out unless it `applies`. Its keys stay on, so that no frame of a drag has to ask.
    """

    def __init__(
        self,
        window: QWidget,
        label: str,
        run: Callable[[], object],
        *keys: str,
        aliases: Iterable[str] = (),
        applies: Callable[[], object] = lambda: True,
    ) -> None:
        super().__init__(window, menuRole=QAction.MenuRole.NoRole)
        self.label, self.keys, self.applies = label, keys, applies
        self.setShortcuts([QKeySequence(key) for key in (*keys, *aliases)])
        self.triggered.connect(lambda: run())
        window.addAction(self)


class Menu(QMenu):
    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(parent)
        self._look = look
        self.aboutToHide.connect(self._enable_keys)

    def add(
        self,
        text: str,
        run: Callable[[], object],
        checked: bool | None = None,
        enabled: bool = True,
        keys: str = "",
    ) -> None:
        """`keys` is only shown: the widget that opened the menu handles them."""
        action = self.addAction(_plain(text) + (keys and "\t" + key_name(keys)))
        action.setMenuRole(QAction.MenuRole.NoRole)  # macOS would move a file named "About…" elsewhere
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        action.setEnabled(enabled)
        action.triggered.connect(lambda: run())

    def add_group(self, *actions: Action) -> None:
        self.addSeparator()  # Qt hides one that comes first
        for action in actions:
            action.setText(_(action.label))
            self.addAction(action)

    def submenu(self, text: str) -> "Menu":
        menu = Menu(self._look, self)
        menu.setTitle(_plain(text))
        self.addMenu(menu).setMenuRole(QAction.MenuRole.NoRole)
        return menu

    def refill(self, look: Look, fill: Callable[["Menu"], None]) -> None:
        self._look = look
        self.clear()
        for submenu in self.findChildren(Menu):
            submenu.deleteLater()
        fill(self)

    def open_at(self, point: QPoint, clearance: int = 0) -> None:
        """Without room below `point`, it ends `clearance` pixels above it, to leave its button in view."""
        if self.isEmpty():
            self.deleteLater()
            return
        self.prepare_to_show()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lowest = (QGuiApplication.screenAt(point) or self.screen()).availableGeometry().bottom()
        top, height = point.y(), self.sizeHint().height()
        if clearance and top + height > lowest and top - clearance >= height:
            top -= clearance + height
        self.popup(QPoint(point.x(), min(top, lowest)))  # from below the screen, Qt would show nothing

    def prepare_to_show(self) -> None:
        for action in self.actions():
            if isinstance(action, Action):
                action.setEnabled(bool(action.applies()))
        colour, px = self._look.colour, self._look.px
        for menu in (self, *self.findChildren(Menu)):
            menu.setFont(font("regular", self._look.em))
        self.setStyleSheet(
            f"QMenu {{ background: {colour('card')}; color: {colour('ink')}; padding: {px(0.25)}px;"
            f" border: 1px solid {colour('axis')}; menu-scrollable: 1 }}"
            f"QMenu::item {{ padding: {px(0.2)}px {px(1.4)}px {px(0.2)}px {px(0.6)}px }}"
            f"QMenu::item:selected {{ background: {colour('accent')}; color: {colour('on_accent')} }}"
            f"QMenu::item:disabled {{ color: {colour('disabled')} }}"
            f"QMenu::indicator {{ width: {px(0.7)}px; height: {px(0.7)}px; left: {px(0.3)}px }}"
            f"QMenu::separator {{ height: 1px; background: {colour('line')}; margin: {px(0.25)}px }}"
        )

    def _enable_keys(self) -> None:
        for action in self.actions():
            if isinstance(action, Action):
                action.setEnabled(True)


def key_name(keys: str) -> str:
    """As this system writes it, such as ⌘S for Ctrl+S."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _plain(text: str) -> str:
    return " ".join(text.replace("&", "&&").split())[:120]
