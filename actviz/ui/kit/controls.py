"""Buttons and labels. Each reads its text and state from functions, so none holds state of its own."""

import html
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from operator import call
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QEnterEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from actviz.i18n import _
from actviz.ui.kit.live import Drawn, LazyText, translate
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.sheet import LEADING, Sheet
from actviz.ui.kit.store import Store

HEIGHT = 2.0
"""Of every control, in em."""

_T = TypeVar("_T", bound=Hashable)


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is, although Qt reads tooltips as HTML."""
    return text and f"<qt>{html.escape(text)}</qt>"


class Button(Drawn, QAbstractButton):
    """With `icon` and `quiet`, the text is only the tooltip and the accessible name."""

    shows_numbers = False

    def __init__(
        self,
        store: Store,
        text: LazyText,
        run: Callable[[], object],
        *,
        checked: Callable[[], object] | None = None,
        enabled: Callable[[], object] | None = None,
        icon: LazyText = "",
        quiet: bool = False,
        style: Literal["plain", "primary", "tab"] = "plain",
        tip: LazyText = "",
    ) -> None:
        super().__init__(store)
        self._text, self._checked, self._enabled, self._tip = text, checked, enabled, tip
        self._changing_words = [words for words in (text, tip) if callable(words)]
        self._icon, self._quiet, self._style = icon, quiet, style
        self._label, self._held = "", False
        self.setCheckable(checked is not None)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())
        self.hide_in_figures()

    def constant(self) -> bool:
        plain = type(self) in (Button, MenuButton)
        return plain and not any(
            map(callable, (self._text, self._icon, self._tip, self._checked, self._enabled))
        )

    def depends(self) -> tuple[list[str], str, bool, bool]:
        """The text and the tip if they can change, the icon, and whether it is checked and enabled."""
        return (
            list(map(call, self._changing_words)),
            self._icon() if callable(self._icon) else self._icon,
            self.is_on(),
            not self._enabled or bool(self._enabled()),
        )

    def is_on(self) -> bool:
        return bool(self._checked and self._checked())

    def offer_in(self, menu: Menu) -> None:
        """The same command as an entry, which has room for the tip."""
        _text, _icon, checked, enabled = self.depends()
        menu.add(f"{translate(self._text)}: {translate(self._tip)}", self.clicked.emit, checked, enabled)

    def redraw(self) -> None:
        _text, _icon, checked, enabled = self.depends()
        if self._label != (label := translate(self._text)):
            self._label = label
            self.setText(label.replace("&", "&&"))
            self.setAccessibleName(label)
        self.setToolTip(plain_tip(translate(self._tip) or (label if self._quiet else "")))
        self.setChecked(checked)
        self.setEnabled(enabled)
        super().redraw()

    def draw(self, sheet: Sheet) -> None:
        _text, icon, checked, enabled = self.depends()
        rect, em, hovered = sheet.rect, sheet.em, enabled and self.underMouse()
        filled = enabled and self._style != "tab" and (checked or self._style == "primary")
        tone = "on_accent" if filled else "ink" if enabled else "disabled"
        if self._style == "tab":
            tone = "accent" if checked else "ink" if hovered else "muted"
            if checked:
                sheet.box(rect._replace(y=rect.h - 0.2 * em, h=0.2 * em), "accent", radius=0.1)
        elif filled:
            sheet.box(rect, sheet.look.tint("accent", 0.85) if hovered else "accent")
        else:
            sheet.box(rect, "well" if hovered else "card", "line" if enabled else "grid")
        if self.hasFocus():
            sheet.box(rect, stroke="ink", width=0.125)
        if self._quiet:
            sheet.icon(rect.cx, rect.cy, icon, tone)
        else:
            self._draw_label(sheet, icon, tone, bold=filled or checked)

    def _draw_label(self, sheet: Sheet, icon: str, tone: str, bold: bool) -> None:
        """Arrows that point onwards or down follow the text; other icons lead it."""
        rect, em, size = sheet.rect, sheet.em, self._size()
        side = 0 if not icon else 1 if icon in ("down", "next") else -1
        room = rect.w - (0.25 + 1.1 * abs(side)) * em
        bold = bold and sheet.measure(self._label, size, True) <= room
        width = sheet.text(rect.cx - side * 0.55 * em, rect.cy, self._label, tone, size, bold, "centre", room)
        if icon:
            sheet.icon(rect.cx + side * (width / 2 + 0.1 * em), rect.cy, icon, tone, 0.9)

    def _size(self) -> float:
        return 1.15 if self._style == "tab" else 1

    def sizeHint(self) -> QSize:
        look = self.store.look
        height = look.px(3 if self._style == "tab" else HEIGHT)
        if self._quiet:
            return QSize(height, height)
        width = min(Sheet(look).measure(translate(self._text), self._size(), bold=True), 18 * look.em)
        return QSize(round(width) + look.px(2.2 if self._icon else 1.3), height)

    def minimumSizeHint(self) -> QSize:
        look = self.store.look
        text = min(Sheet(look).measure(translate(self._text), self._size()), 8 * look.em)
        return self.sizeHint().boundedTo(QSize(round(text) + look.px(1.7 if self._icon else 0.6), 1000))

    def nextCheckState(self) -> None:
        """The store decides whether the button is checked, not the click."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Qt's handlers would paint the window twice in each click, although a press does not show."""
        self._held = event.button() == Qt.MouseButton.LeftButton
        event.setAccepted(self._held)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, False
        if held and self.rect().contains(event.position().toPoint()):
            self.clicked.emit()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.invalidate()

    def leaveEvent(self, event: QEvent) -> None:
        self.invalidate()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.invalidate()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setDown(False)  # Space may be held
        self.invalidate()


class MenuButton(Button):
    """Opens a menu that `fill` writes each time it opens."""

    def __init__(
        self,
        store: Store,
        text: LazyText,
        fill: Callable[[Menu], object],
        *,
        icon: str = "down",
        tip: LazyText = "",
    ) -> None:
        super().__init__(store, text, self._open, icon=icon, quiet=icon != "down", tip=tip)
        self._fill = fill

    def _open(self) -> None:
        menu = Menu(self.store.look, self)
        self._fill(menu)
        menu.open_at(self.mapToGlobal(self.rect().bottomLeft()), self.height())


def add_choices(
    menu: Menu, options: Iterable[tuple[_T, str]], current: _T, choose: Callable[[_T], object]
) -> None:
    for value, text in options:
        menu.add(text, partial(choose, value), checked=value == current)


def add_axis_choices(
    menu: Menu, names: Iterable[str], shown: Sequence[int], choose: Callable[[tuple[int, int]], object]
) -> None:
    """Which two of `names` lie across and up. Choosing the other axis's swaps them."""

    def put(axis: int, index: int) -> None:
        other = shown[axis] if index == shown[1 - axis] else shown[1 - axis]
        choose((other, index) if axis else (index, other))

    options = list(enumerate(names))
    for axis, title in enumerate((_("Horizontal"), _("Vertical"))):
        add_choices(menu.submenu(title), options, shown[axis], partial(put, axis))


def choice(
    store: Store,
    name: LazyText,
    options: Mapping[_T, LazyText],
    get: Callable[[], _T],
    choose: Callable[[_T], object],
    title: LazyText = "",
) -> MenuButton:
    """A drop-down list that shows the chosen option, or else `title`. `name` is its tooltip."""
    return MenuButton(
        store,
        title or (lambda: translate(options[get()])),
        lambda menu: add_choices(
            menu, ((key, translate(text)) for key, text in options.items()), get(), choose
        ),
        tip=name,
    )


class Label(Drawn, QWidget):
    """Plain text: one line that is cut short if need be, or with `wraps` a paragraph. `term` explains it."""

    def __init__(
        self,
        store: Store,
        text: LazyText,
        tone: str = "muted",
        size: float = 1,
        bold: bool = False,
        wraps: bool = False,
        term: str = "",
    ) -> None:
        super().__init__(store)
        self._term = term
        self._text, self._tone, self._size, self._bold, self._wraps = text, tone, size, bold, wraps
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(wraps)
        self.setSizePolicy(policy)

    def text(self) -> str:
        return translate(self._text)

    def _measured_text(self) -> str:
        """Qt also measures a hidden label, whose text may not exist for the present state."""
        return self.text() if self._following else self.accessibleName() or self.text()

    def depends(self) -> str:
        return self.text()

    def redraw(self) -> None:
        if self.accessibleName() != self.text():
            self.setAccessibleName(self.text())
            self.updateGeometry()
        super().redraw()

    def draw(self, sheet: Sheet) -> None:
        sheet.term(self._term, sheet.rect.grow(-0.1 * sheet.em))
        if self._wraps:
            sheet.paragraph(sheet.rect, self.text(), self._tone, self._size, self._bold)
        else:
            sheet.text(0, sheet.rect.cy, self.text(), self._tone, self._size, self._bold, fit=sheet.rect.w)

    def heightForWidth(self, width: int) -> int:
        sheet = Sheet(self.store.look)
        lines = len(sheet.wrap(self._measured_text(), width, self._size, self._bold)) if self._wraps else 1
        return round(lines * LEADING * sheet.font_size(self._size)) + 1

    def sizeHint(self) -> QSize:
        look = self.store.look
        width = min(Sheet(look).measure(self._measured_text(), self._size, self._bold), look.px(40))
        return QSize(round(width) + 2, self.heightForWidth(round(width) + 2))

    def minimumSizeHint(self) -> QSize:
        return QSize(self.store.look.em, self.heightForWidth(1_000_000))
