"""Rows, columns and cards, spaced in em."""

import math

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QEnterEvent, QHideEvent
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QSizePolicy, QWidget

from actviz.ui.kit.live import Drawn, LazyText, Live, translate
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look

Child = QWidget | tuple[QWidget, int] | None
"""A widget; a widget with its share of the spare room; or None for empty room."""
_NO_LIMIT = 2**24 - 1  # Qt's QWIDGETSIZE_MAX


class Column(Live, QWidget):
    direction = QBoxLayout.Direction.TopToBottom
    hidden = Signal()
    """For stopping the work that it shows."""

    def __init__(self, store: Store, *children: Child, gap: float = 0.4, margin: float = 0) -> None:
        super().__init__(store)
        self._gap, self._margin = gap, margin
        self._usual_heights: tuple[int, int] | None = None
        """Its minimum and maximum, which are set aside while it fills the page."""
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

    def replace(self, *children: QWidget) -> None:
        for widget in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            widget.hide()
            widget.deleteLater()
        self.add(*children)

    def set_filling(self, filling: bool) -> None:
        """While it fills the page, it takes all the height that there is."""
        if filling:
            self._usual_policy, heights = self.sizePolicy(), (self.minimumHeight(), self.maximumHeight())
            self.setSizePolicy(self._usual_policy.horizontalPolicy(), QSizePolicy.Policy.Expanding)
            self.setMinimumHeight(0)
            self.setMaximumHeight(_NO_LIMIT)
            self._usual_heights = heights
        elif self._usual_heights:
            (minimum, maximum), self._usual_heights = self._usual_heights, None
            self.setSizePolicy(self._usual_policy)
            self.setMinimumHeight(minimum)
            self.setMaximumHeight(maximum)

    def setFixedHeight(self, height: int) -> None:
        if self._usual_heights:
            self._usual_heights = height, height
        else:
            super().setFixedHeight(height)

    def setMaximumHeight(self, height: int) -> None:
        if self._usual_heights:
            self._usual_heights = self._usual_heights[0], height
        else:
            super().setMaximumHeight(height)

    def restyle(self) -> None:
        super().restyle()
        self._space()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit()
        super().hideEvent(event)

    def _space(self) -> None:
        look = self.store.look
        self.box.setSpacing(_spacing(look, self._gap))
        self.box.setContentsMargins(*[_spacing(look, self._margin)] * 4)


def _spacing(look: Look, ems: float) -> int:
    return look.px(ems * (0.7 if look.presenting else 1))


def page_margin(look: Look) -> int:
    """The pixels from the window's edge to what a card holds."""
    return 2 * _spacing(look, GUTTER)


class Row(Column):
    direction = QBoxLayout.Direction.LeftToRight


class Card(Drawn, Column):
    """A rounded panel. Its width is its share of the row.

    One with a `name` can be exported as a figure, and can fill the page. A scene knows it by its `key`: the
    English name in lower case, which must be given if the name can change.
    """

    background = "window"
    shows_numbers = False
    companion: "Card | None" = None
    """A neighbour that it cannot be read without, and that stays when it fills the page."""

    def __init__(
        self, store: Store, name: LazyText, *children: Child, gap: float = 0.5, key: str = ""
    ) -> None:
        super().__init__(store, *children, gap=gap, margin=GUTTER)
        self.name, self.key = name, key if callable(name) else key or name.lower()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def depends(self) -> None:
        return None

    def restyle(self) -> None:
        self.update()
        self._space()
        self.setAccessibleName(translate(self.name))

    def draw(self, sheet: Sheet) -> None:
        sheet.box(sheet.rect, "card", "card_edge", width=0.05, radius=0.6)

    def enterEvent(self, event: QEnterEvent) -> None:
        page = self.parentWidget()
        while isinstance(page, Column) and not isinstance(page, Page):
            page = page.parentWidget()
        if isinstance(page, Page) and not self.isWindow():
            page.card_entered.emit(self)


class Page(Column):
    """The base of every page."""

    card_entered = Signal(object)
    """The pointer has moved on to this card."""

    def __init__(self, store: Store, *children: Child) -> None:
        super().__init__(store, *children, gap=GUTTER, margin=GUTTER)

    def advance(self, direction: int) -> bool:
        """Take one step (+1 or −1) inside the scene, as a clicker asks. False if there is none left."""
        return False

    def finish(self) -> None:
        """Take all the steps that are left, for a clicker that comes back from the next scene."""
        while self.advance(1) and self.ready():
            pass
        self.advance(1)  # hurries a step that takes time

    def ready(self) -> bool:
        """False while something that it shows is still being computed."""
        return True


GUTTER = 0.8
"""Between cards and inside their edges, in em."""


class Bar(Live, QWidget):
    """A row of controls that flows on to more lines when it must. Those after None keep to the right."""

    def __init__(self, store: Store, *controls: QWidget | None) -> None:
        self._controls = [control for control in controls if control]
        self._split = controls.index(None) if None in controls else len(controls)
        self._height = 0
        super().__init__(store)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for control in self._controls:
            control.setParent(self)
        self.hide_in_figures()

    def sizeHint(self) -> QSize:
        """For its present width, which spares the page Qt's slow height-for-width."""
        return QSize(0, round(max((place.bottom for _control, place in self._places()), default=0)))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show):
            for control, place in self._places():
                control.setGeometry(*map(round, place))
            if self._height != (height := self.sizeHint().height()):
                self._height = height
                self.updateGeometry()
        return super().event(event)

    def _places(self) -> list[tuple[QWidget, Rect]]:
        gap, width = self.store.look.px(0.4), self.width()
        shown = [(k, each, each.sizeHint()) for k, each in enumerate(self._controls) if not each.isHidden()]
        excess = sum(size.width() + gap for _k, _control, size in shown) - gap - width
        buttons = [k for k, control, _size in shown if isinstance(control, QAbstractButton)]
        if 0 < excess <= gap * len(buttons):  # a little less padding is better than another line
            trim = QSize(math.ceil(excess / len(buttons)), 0)
            shown = [(k, control, size - trim if k in buttons else size) for k, control, size in shown]
        height = max((size.height() for _k, _control, size in shown), default=0)
        places, x, y = [], 0, 0
        for k, control, size in shown:
            # The group on the right moves to a new line as a whole.
            rest = sum(each.width() + gap for j, _control, each in shown if j >= k) - gap
            needed = rest if k >= self._split and rest <= width else size.width()
            if x and x + needed > width:
                x, y = 0, y + height + gap
            if k >= self._split and (not y or k == shown[-1][0]):
                x = max(x, width - rest)
            places.append((control, Rect(x, y, min(size.width(), width), height)))
            x += size.width() + gap
        return places
