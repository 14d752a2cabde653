"""What floats over the page: a notice, the list of keys, the spotlight and the blank screen."""

import math
import re
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QCursor, QHideEvent, QPainter, QPaintEvent, QRegion, QShowEvent
from PySide6.QtWidgets import QWidget

from actviz.i18n import _
from actviz.state.schema.scene import PAGES
from actviz.ui.kit.layout import page_margin
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.menu import Action, key_name
from actviz.ui.kit.overlay import Overlay
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet
from actviz.ui.kit.store import Store

_PADDING = 0.1  # em, above and below a notice's text


class Notice(Overlay):
    """A message beside what it is about, or in the bottom margin. It takes no focus, and leaves by itself."""

    room_needed = Signal(int)
    """The pixels by which the page must end higher, so that a long message hides nothing from an audience."""

    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(store, window)
        self.text, self._anchor = "", QRect()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        store.noticed.connect(self._show_text)

    def _show_text(self, text: str, about: QWidget | None) -> None:
        self.text = text[:600]
        # A small widget is pointed at; a message about a large one stands at the bottom.
        near = about is not None and about.height() < self.store.look.px(5)
        self._anchor = (
            QRect(self.window().mapFromGlobal(about.mapToGlobal(QPoint())), about.size())
            if about and near
            else QRect()
        )
        self.setAccessibleName(text)
        self.hide()
        if text:
            self.toggle()
            self._timer.start(2500 + 60 * len(self.text))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.room_needed.emit(0)

    def depends(self) -> str:
        return self.text

    def sync(self) -> None:
        sheet, anchor = Sheet(self.store.look), self._anchor
        room = Rect(4, 1, self.window().width() - 8, self.window().height() - 1)
        lines = sheet.wrap(
            self._one_paragraph(), (room.w if anchor.isNull() else 40 * sheet.em) - 1.5 * sheet.em
        )
        width = max(map(sheet.measure, lines)) + 1.2 * sheet.em + 2
        height = (len(lines) * LEADING + 2 * _PADDING) * sheet.em
        if anchor.isNull():
            beyond_margin = round((len(lines) - 1) * LEADING * sheet.em)
            self.room_needed.emit(beyond_margin if sheet.look.presenting else 0)
            height = page_margin(sheet.look) + beyond_margin
            x, y = room.cx, room.bottom
        elif anchor.bottom() + height + sheet.em < room.bottom:
            x, y = anchor.center().x(), anchor.bottom() + height / 2 + 4
        else:
            x, y = anchor.center().x(), anchor.top() - height / 2 - 4
        self.setGeometry(Rect.around(x, y, width, height).move_inside(room).pixels())
        Drawn.sync(self)

    def _one_paragraph(self) -> str:
        return "\u2003".join(self.text.splitlines())

    def draw(self, sheet: Sheet) -> None:
        rect, text = sheet.rect, self._one_paragraph()
        width = rect.w - 1.2 * sheet.em
        height = len(sheet.wrap(text, width)) * LEADING * sheet.em
        sheet.box(rect, "ink" if self._anchor.isNull() else "error")
        sheet.paragraph(Rect.around(rect.cx, rect.cy, width, height), text, "card")


class KeyList(Overlay):
    """The keys of the window's actions, then those that every control shares. Present lists only a talk's."""

    talk_actions: Sequence[Action] = ()

    def draw(self, sheet: Sheet) -> None:
        rows = [
            ("   ".join(map(_name_with_arrows, action.keys)), _(action.label))
            for action in (self.talk_actions if sheet.look.presenting else self.window().actions())
            if isinstance(action, Action) and action.keys
        ]
        rows += [
            ("Tab", _("Next number or control")),
            ("Shift + ↑   ↓", _("Change the number"))
            if sheet.look.presenting
            else ("↑  ↓", _("Change the number; finer with Shift")),
            (_("Right click"), _("Hide a value as “?”")),
        ]
        if sheet.look.presenting:
            rows.append((f"{_name_with_arrows('Ctrl+1')} – {len(PAGES)}", _("Go to another page")))
        em, count = sheet.em, len(rows) if sheet.look.presenting else math.ceil(len(rows) / 2)
        columns = [rows[start : start + count] for start in range(0, len(rows), count)]
        pitch = min(2.4 * em, sheet.rect.h / (count + 3))
        key_widths = [max(sheet.measure(keys, bold=True) for keys, _text in each) for each in columns]
        text_widths = [max(sheet.measure(text) for _keys, text in each) for each in columns]
        width = sum(key_widths) + sum(text_widths) + (3.5 * len(columns) + 2) * em
        card = Rect.around(sheet.rect.cx, sheet.rect.cy, width, (count + 1) * pitch)
        sheet.box(card, "card", "ink", 0.12, 0.8)
        x = card.x
        for column, key_width, text_width in zip(columns, key_widths, text_widths, strict=True):
            x += 2 * em + key_width
            for index, (keys, text) in enumerate(column):
                y = card.y + (1 + index) * pitch
                sheet.text(x, y, keys, "accent", bold=True, align="right")
                sheet.text(x + 1.5 * em, y, text)
            x += 1.5 * em + text_width


def _name_with_arrows(keys: str) -> str:
    return re.sub(r"\+(?=.)", " + ", key_name(keys)).replace("Right", "→").replace("Left", "←")


class BlankScreen(Overlay):
    def draw(self, sheet: Sheet) -> None:
        sheet.box(sheet.rect, "#000000", radius=0)


class Spotlight(Overlay):
    """Dims all but a circle round the pointer. The page under it stays live."""

    def __init__(self, store: Store, window: QWidget) -> None:
        self._timer = QTimer(window, interval=16)
        super().__init__(store, window)
        self.circle = QRect()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer.timeout.connect(self._follow_pointer)

    def draw(self, sheet: Sheet) -> None:
        """It has no shapes."""

    def _follow_pointer(self) -> None:
        circle = QRect(0, 0, self.height() // 3, self.height() // 3)
        circle.moveCenter(self.mapFromGlobal(QCursor.pos()))
        if circle != self.circle:
            self.update(QRegion(self.circle) + circle)
            self.circle = circle

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setClipRegion(event.region() - QRegion(self.circle, QRegion.RegionType.Ellipse))
            painter.fillRect(event.rect(), QColor(0, 0, 0, 140))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_pointer()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._timer.stop()
