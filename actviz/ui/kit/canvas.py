"""A drawing whose spots can be pointed at, and whose numbers can be dragged, scrolled and typed."""

import dataclasses
from collections.abc import Callable, Hashable
from functools import reduce
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from actviz.state.schema.cell import Cell
from actviz.state.terms import Term, term_of
from actviz.ui.kit.controls import plain_tip
from actviz.ui.kit.description import MAX_DESCRIBED_SHAPES, Description
from actviz.ui.kit.drawn_text import read_text, read_text_in
from actviz.ui.kit.live import Drawn, LazyText, translate
from actviz.ui.kit.masks import is_hidden, offer_mask, reveal
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.pointer import JitterFilter, Notches
from actviz.ui.kit.quantity import NumberBox, Quantity, arrow_steps
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Place, Spot
from actviz.ui.kit.store import Store

ARROW_MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}
"""In a grid, as (rows, columns)."""
_DRAG_STEP = 0.35  # em of travel for one step


class _Press(NamedTuple):
    key: Hashable
    at: QPointF
    value: float
    was_selected: bool


class Canvas(Drawn, QWidget):
    """Subclasses `draw`, marking places with `sheet.spot(key, …)`, and say what a key means.

    `quantity` makes a key an editable number; `activate` answers a click or Enter on any other.
    """

    large = True
    shows_focus = False
    fixed_height = False
    """Whether it is only as tall as its `sizeHint`, which may follow what it draws."""

    def __init__(self, store: Store, name: LazyText, interactive: bool = True) -> None:
        self._jitter = JitterFilter()
        super().__init__(store)
        self._description = Description(self, self.describe)
        self._accessible_name = name
        self._current: Hashable = None
        self._edited: Hashable = None
        self._press: _Press | None = None
        self._dragging = False
        self._cursor = Qt.CursorShape.ArrowCursor
        self._notches = Notches()
        self.editor: NumberBox | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if interactive else Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, interactive)
        policy = QSizePolicy.Policy
        self.setSizePolicy(*(policy.Preferred, policy.Fixed) if self.fixed_height else [policy.Expanding] * 2)

    # What subclasses decide

    def quantity(self, key: Hashable) -> Quantity | None:
        return None

    def activate(self, key: Hashable) -> None:
        pass

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        """Add to the context menu of `key`, which is None on the background."""

    def current(self) -> Hashable:
        """The key that the keyboard acts on. Draw it in the "selected" tone."""
        return self._current

    def select(self, key: Hashable) -> None:
        if key != self._current:
            self._current = key
            self.redraw()

    def keys(self) -> list[Hashable]:
        """The order in which Tab, Left and Right visit."""
        return list(dict.fromkeys(spot.key for spot in self.spots if spot.key is not None))

    def is_selected(self, key: Hashable) -> bool:
        """Whether a screen reader reads this key's spots as a part of the selection."""
        return key == self.current()

    def current_name(self) -> str:
        """What a screen reader calls the selection. Its numbers are read from the drawing."""
        if quantity := self.quantity(key := self.current()):
            return translate(quantity.name)
        return next((spot.tip for spot in self.spots if spot.key == key), "")

    def term_at(self, x: float, y: float) -> Term | None:
        """A spot of the network needs no marking."""
        if term := super().term_at(x, y):
            return term
        spot = self.spot_at(x, y)
        return term_of(spot.key) if spot and isinstance(spot.key, Cell) else None

    def places_of(self, term: Term) -> list[Place]:
        spots = (spot for spot in self.spots if isinstance(spot.key, Cell) and term_of(spot.key) == term)
        return super().places_of(term) or [spot.rect for spot in islice(spots, 1)]

    def tip_of(self, term: Term) -> str:
        """The tooltip that its explanation stands in for."""
        rects = (place for place in self.places_of(term) if isinstance(place, Rect))
        return next((spot.tip for rect in rects if (spot := self.spot_at(rect.cx, rect.cy))), "")

    def current_term(self) -> Term | None:
        if isinstance(key := self.current(), Cell):
            return term_of(key)
        spot = self._current_spot()
        return spot and self.term_at(spot.rect.cx, spot.rect.cy)

    def spot_at(self, x: float, y: float) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.rect.contains(x, y)), None)

    def dragged(self, key: Hashable, start: float, moved: QPointF, step: float) -> float:
        """The value after a drag: right and up raise it."""
        return start + step * round((moved.x() - moved.y()) / (_DRAG_STEP * self.store.look.em))

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot, self._press, self._dragging = self.spot_under(event), None, False
        if event.button() != Qt.MouseButton.LeftButton or not spot or self._reveal(spot) or spot.key is None:
            return
        was_selected = spot.key == self.current()
        self.select(spot.key)
        self.store.settle()
        quantity = self.quantity(spot.key)
        self._press = _Press(spot.key, event.position(), quantity.get() if quantity else 0, was_selected)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press is None:
            self._show_cursor(self.spot_under(event))
        elif quantity := self.quantity(self._press.key):
            moved = event.position() - self._press.at
            self._dragging = self._dragging or not moved.isNull()
            if self._dragging:
                step = quantity.step_size(event.modifiers())
                with self.store.merge_edits(id(self)):
                    quantity.put(self.dragged(self._press.key, self._press.value, moved, step))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        self.store.settle()
        if press and not self._dragging:
            if not self.quantity(press.key):
                self.activate(press.key)
            elif press.was_selected:
                self._open_editor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        spot = self.spot_under(event)
        if spot and (quantity := self.quantity(spot.key)):
            if notches := self._notches.of(event):
                self.setFocus()
                self.select(spot.key)
                quantity.nudge(self.store, event, notches)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        spot = self._current_spot() if by_key else self.spot_at(event.x(), event.y())
        menu = Menu(self.store.look, self)
        if spot and spot.mask:
            offer_mask(menu, self.store, spot.mask)
        self.fill_menu(menu, spot and spot.key)
        menu.open_at(event.globalPos())

    def open_under(self, key: Hashable, fill: Callable[[Menu], None]) -> None:
        rect = next((spot.rect for spot in self.spots if spot.key == key), Rect(0, 0, 0, 0))
        fill(menu := Menu(self.store.look, self))
        menu.open_at(self.mapToGlobal(QPoint(round(rect.x), round(rect.bottom))))

    def _reveal(self, spot: Spot | None) -> bool:
        return spot is not None and reveal(self.store, spot.mask)

    def spot_under(self, event: QMouseEvent | QWheelEvent) -> Spot | None:
        at = event.position()
        return self.spot_at(at.x(), at.y())

    def _show_cursor(self, spot: Spot | None) -> None:
        shape = Qt.CursorShape.ArrowCursor
        if spot and (spot.key is not None or is_hidden(self.store, spot.mask)):
            shape = (
                Qt.CursorShape.SizeAllCursor if self.quantity(spot.key) else Qt.CursorShape.PointingHandCursor
            )
        if shape != self._cursor:  # setting it is slow
            self._cursor = shape
            self.unsetCursor() if shape == Qt.CursorShape.ArrowCursor else self.setCursor(shape)

    # The keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, quantity, text = event.key(), self.quantity(self.current()), event.text()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._move(key == Qt.Key.Key_Right)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            if not (self._reveal(self._current_spot()) or self._open_editor() or self.current() is None):
                self.activate(self.current())
        elif quantity and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            quantity.nudge(self.store, event, arrow_steps(event))
        elif text.strip() and text.isprintable() and (editor := self._open_editor()):
            QApplication.sendEvent(editor, event)
        else:
            event.ignore()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if (event.commitString() or event.preeditString()) and (editor := self._open_editor()):
            QApplication.sendEvent(editor, event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if self.editor:
            self._close_editor()
        return (self.hasFocus() and self._move(forwards)) or super().focusNextPrevChild(forwards)

    def _move(self, forwards: bool) -> bool:
        keys = self.keys()
        index = keys.index(self.current()) + (1 if forwards else -1) if self.current() in keys else 0
        if not 0 <= index < len(keys):
            return False
        self.select(keys[index])
        return True

    def _current_spot(self) -> Spot | None:
        return next(
            (spot for spot in self.spots if spot.key is not None and spot.key == self.current()), None
        )

    def _open_editor(self) -> NumberBox | None:
        spot, quantity, em = self._current_spot(), self.quantity(self.current()), self.store.look.em
        if spot and quantity and not self.editor:
            self.editor = NumberBox(self.store, self._while_current(spot.key, quantity), parent=self)
            rect = Rect.around(spot.rect.cx, spot.rect.cy, max(spot.rect.w, 5 * em), max(spot.rect.h, 2 * em))
            self.editor.setGeometry(rect.move_inside(Rect(0, 0, self.width(), self.height())).pixels())
            self.editor.finished.connect(self._close_editor)
            self.editor.show()
            self.editor.setFocus()
            self.editor.selectAll()
            self._edited = spot.key
        return self.editor

    def _while_current(self, key: Hashable, opened: Quantity) -> Quantity:
        """An undo or another scene may take the number from under its editor, which then does nothing."""

        def now() -> Quantity:
            return (self.current() == key and self.quantity(key)) or Quantity("", float, float)

        return dataclasses.replace(opened, get=lambda: now().get(), set=lambda value: now().set(value))

    def _close_editor(self) -> None:
        editor, self.editor = self.editor, None
        if editor:
            if editor.hasFocus():
                self.setFocus()
            editor.hide()
            editor.deleteLater()
            self.store.draw_when_ready(self.invalidate)

    # Screen readers

    def describe(self) -> str:
        """The selection and the text drawn on it. If that has none, the text of the whole drawing."""
        name, selected = "", ""
        if self.current() is not None:
            rects = [spot.rect for spot in self.spots if self.is_selected(spot.key)]
            nearby = self.shapes_in(reduce(QRegion.united, map(Rect.pixels, rects), QRegion()))
            name, selected = self.current_name(), read_text_in(nearby, rects)
        drawn = selected or read_text(islice(self.shapes, MAX_DESCRIBED_SHAPES))
        return ": ".join(filter(None, [name, drawn]))

    # Following the store

    def redraw(self) -> None:
        super().redraw()
        if self.fixed_height and self.sizeHint().height() != self.height():
            self.updateGeometry()
        self._description.refresh()

    def sync(self) -> None:
        if self.editor and (self.current() != self._edited or not self.quantity(self._edited)):
            self._close_editor()
        super().sync()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            spot = self.spot_at(event.x(), event.y())
            explained = self.term_at(event.x(), event.y()) and not self.store.look.presenting
            QToolTip.showText(event.globalPos(), plain_tip(spot.tip if spot and not explained else ""), self)
            return True
        if self.shows_focus and event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.invalidate()
        return self._jitter.rejects(event) or super().event(event)
