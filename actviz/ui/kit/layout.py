"""Rows, columns and cards, spaced in em."""

import math

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QLayout, QLayoutItem, QSizePolicy, QWidget

from actviz.ui.kit.live import Drawn, Live, Wording, spoken
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

Child = QWidget | tuple[QWidget, int] | None
"""A widget; a widget with its share of the spare room; or None for empty room."""


class Column(Live, QWidget):
    direction = QBoxLayout.Direction.TopToBottom

    def __init__(self, store: Store, *children: Child, gap: float = 0.4, margin: float = 0) -> None:
        super().__init__(store)
        self._gap, self._margin = gap, margin
        self.box = QBoxLayout(self.direction, self)
        self._space()
        self.add(*children)

    def add(self, *children: Child) -> None:
        for child in children:
            if child is None:
                self.box.addStretch(1)
            elif isinstance(child, tuple):
                self.box.addWidget(*child)
            else:
                self.box.addWidget(child)

    def replace(self, *children: Child) -> None:
        while item := self.box.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self.add(*children)

    def restyle(self) -> None:
        super().restyle()
        self._space()

    def _space(self) -> None:
        look = self.store.look
        tight = 0.7 if look.presenting else 1
        self.box.setSpacing(look.px(self._gap * tight))
        self.box.setContentsMargins(*[look.px(self._margin * tight)] * 4)


class Row(Column):
    direction = QBoxLayout.Direction.LeftToRight


class Card(Drawn, Column):
    """A rounded panel. One with a `name` can be exported as a figure. Its width is its share of the row."""

    ground = "window"

    def __init__(self, store: Store, name: Wording, *children: Child, gap: float = 0.5) -> None:
        super().__init__(store, *children, gap=gap, margin=0.8)
        self.name = name
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def depends(self) -> None:
        return None

    def restyle(self) -> None:
        self.update()
        self._space()
        self.setAccessibleName(spoken(self.name))

    def draw(self, sheet: Sheet) -> None:
        sheet.box(sheet.rect, "card", "card_edge", width=0.05, radius=0.6)


class Page(Column):
    """The base of every page."""

    def __init__(self, store: Store, *children: Child) -> None:
        super().__init__(store, *children, gap=GUTTER, margin=GUTTER)

    def advance(self, direction: int) -> bool:
        """Take one step (+1 or −1) inside the scene, as a clicker asks. False if there is none left."""
        return False

    def ready(self) -> bool:
        """False while something that it shows is still being computed."""
        return True


GUTTER = 0.8
"""Between cards, in em."""


class Bar(Live, QWidget):
    """A row of controls that flows on to more lines when it must. Those after None keep to the right."""

    def __init__(self, store: Store, *controls: QWidget | None) -> None:
        super().__init__(store)
        self._flow = _Flow(self, controls.index(None) if None in controls else len(controls))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for control in filter(None, controls):
            self._flow.addWidget(control)
        self.control()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._flow.invalidate()
            self.updateGeometry()


class _Flow(QLayout):
    """Its height follows the bar's present width, which spares the page Qt's slow height-for-width."""

    def __init__(self, bar: Bar, split: int) -> None:
        self._bar, self._split = bar, split
        self._items: list[QLayoutItem] = []
        super().__init__(bar)
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def sizeHint(self) -> QSize:
        places = self._places(self._bar.width())
        return QSize(0, round(max((place.bottom for _item, place in places), default=0)))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(QRect(*map(round, place)))

    def _places(self, width: int) -> list[tuple[QLayoutItem, Rect]]:
        gap = self._bar.store.look.px(0.4)
        shown = [(k, item, item.sizeHint()) for k, item in enumerate(self._items) if not item.isEmpty()]
        excess = sum(size.width() + gap for _k, _item, size in shown) - gap - width
        buttons = [k for k, item, _size in shown if isinstance(item.widget(), QAbstractButton)]
        if 0 < excess <= gap * len(buttons):  # a little less padding is better than another line
            trim = QSize(math.ceil(excess / len(buttons)), 0)
            shown = [(k, item, size - trim if k in buttons else size) for k, item, size in shown]
        height = max((size.height() for _k, _item, size in shown), default=0)
        places, x, y = [], 0, 0
        for k, item, size in shown:
            # The group on the right moves to a new line as a whole.
            rest = sum(each.width() + gap for j, _item, each in shown if j >= k) - gap
            needed = rest if k >= self._split and rest <= width else size.width()
            if x and x + needed > width:
                x, y = 0, y + height + gap
            if k >= self._split and (not y or k == shown[-1][0]):
                x = max(x, width - rest)
            places.append((item, Rect(x, y, min(size.width(), width), height)))
            x += size.width() + gap
        return places
