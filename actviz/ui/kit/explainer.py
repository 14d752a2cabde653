"""Says in words what the pointer or the keyboard's cursor is on, and outlines every place that has it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QRegion
from PySide6.QtWidgets import QApplication, QWidget

from actviz.state.notation import Notation
from actviz.state.schema.scene import Work
from actviz.state.terms import NetworkTerm, Term
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.guard import guarded
from actviz.ui.kit.live import Drawn, Explanation
from actviz.ui.kit.overlay import Overlay
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Place, Sheet
from actviz.ui.kit.store import Store

_WIDTH, _PAD, _SYMBOL = 23, 0.6, 1.3  # em: the longest line, the margin, and the size of the symbol
_POINTER_REST, _KEY_REST = 60, 500  # milliseconds
_CURSOR_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, *ARROW_MOVES)


class Explainer(Overlay):
    """It lies over the page, so pointing redraws no widget. A click, a key or any change puts it away."""

    def __init__(
        self, store: Store, window: QWidget, explain: Callable[[Work, Notation, Term], Explanation]
    ) -> None:
        super().__init__(store, window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.term: Term | None = None
        self.places: list[Place] = []
        self._explain, self._explanation, self._anchor = explain, Explanation((), ""), QPoint()
        self._pointer = QPoint()
        self._cursor_before: Term | None = None
        self.pointer_timer = QTimer(self, singleShot=True, interval=_POINTER_REST)
        self.pointer_timer.timeout.connect(self._explain_pointer)
        self.key_timer = QTimer(self, singleShot=True, interval=_KEY_REST)
        self.key_timer.timeout.connect(self._explain_cursor)
        store.changed.connect(self._clear)

    def follow_pointer(self) -> None:
        """Call it once the window is on the screen."""
        self.window().windowHandle().installEventFilter(self)

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A move only starts a timer. Words wait until the pointer rests, and then keep up with it."""
        kind = event.type()
        if kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent) and not event.buttons():
            self._pointer = event.position().toPoint()
            if self.term is None or not self.pointer_timer.isActive():
                self.pointer_timer.start()
        elif kind in (QEvent.Type.MouseButtonPress, QEvent.Type.Leave, QEvent.Type.KeyPress):
            self.pointer_timer.stop()
            self.key_timer.stop()
            self._clear()
            if isinstance(event, QKeyEvent) and event.key() in _CURSOR_KEYS and self.store.look.editing:
                self._cursor_before = self._cursor_term()
                self.key_timer.start()
        return False

    def _clear(self) -> None:
        if self.term is not None:
            self.term = None
            self.hide()

    def _explain_pointer(self) -> None:
        window = self.window()
        widget = window.childAt(self._pointer)
        if widget and not isinstance(widget, Drawn):
            widget = widget.parentWidget()  # a plot, under its viewport
        if isinstance(widget, Drawn):
            at = widget.mapFrom(window, self._pointer)
            self._show_term(widget, widget.term_at(at.x(), at.y()), at)
        else:
            self._clear()

    def _cursor_term(self) -> Term | None:
        widget = self.window().focusWidget()
        return widget.current_term() if isinstance(widget, Drawn) else None

    def _explain_cursor(self) -> None:
        """Only if the last key moved it, so that changing a number brings up no words."""
        widget, term = self.window().focusWidget(), self._cursor_term()
        if isinstance(widget, Drawn) and term and term != self._cursor_before:
            rect = next((each for each in widget.places_of(term) if isinstance(each, Rect)), None)
            self._show_term(widget, term, (rect.pixels() if rect else widget.rect()).center())

    def _show_term(self, widget: Drawn, term: Term | None, at: QPoint) -> None:
        if term is None or QApplication.activePopupWidget():
            self._clear()
        elif term != self.term:
            self.hide()  # a new mask alone would leave the old one's pixels
            work, look, window = self.store.work, self.store.look, self.window()
            self.term, self.places = term, self._find_places(term)
            self._explanation = widget.explain(term) or self._explain(work, look.notation, term)
            # The words cover none of a network's drawing. Elsewhere they stay near their mark.
            corner, at = widget.mapTo(window, QPoint()), widget.mapTo(window, at)
            rects = (each for each in self.places if isinstance(each, Rect))
            tops = (rect.y for rect in rects if rect.contains(at.x(), at.y()))
            top = max(min(tops, default=at.y()), at.y() - 6 * look.em) - 0.6 * look.em
            self._anchor = QPoint(at.x(), corner.y() if isinstance(term, NetworkTerm) else round(top))
            self.setGeometry(window.rect())
            self.redraw()
            # Showing an unmasked overlay would repaint the whole window.
            self.setMask(sum(map(QRegion, self.areas), QRegion()))
            self.show()
            self.raise_()

    def _find_places(self, term: Term) -> list[Place]:
        window, places = self.window(), list[Place]()
        for widget in window.findChildren(QWidget):
            if isinstance(widget, Drawn) and widget.isVisible():
                corner = widget.mapTo(window, QPoint())
                x, y = corner.x(), corner.y()
                places += [
                    each._replace(x=each.x + x, y=each.y + y)
                    if isinstance(each, Rect)
                    else ((each[0][0] + x, each[0][1] + y), (each[1][0] + x, each[1][1] + y))
                    for each in widget.places_of(term)
                ]
        return places

    def draw(self, sheet: Sheet) -> None:
        accent = sheet.look.colour("accent")[1:]
        for place in self.places:
            if isinstance(place, Rect):
                sheet.box(place.grow(0.15 * sheet.em), f"#18{accent}", "accent", 0.11, 0.35)
            else:
                sheet.line(*place, f"#55{accent}", 0.6)
        if not sheet.look.presenting:  # there the lecturer does the explaining
            self._draw_words(sheet)

    def _draw_words(self, sheet: Sheet) -> None:
        (symbol, text), em, pad = self._explanation, sheet.em, _PAD * sheet.em
        indent = sheet.measure_runs(symbol, _SYMBOL) + pad if symbol else 0
        lines = [line for part in text.splitlines() for line in sheet.wrap(part, _WIDTH * em)]
        width = indent + max(map(sheet.measure, lines)) + 2 * pad
        height = len(lines) * LEADING * em + 2 * pad
        x, y = self._anchor.x(), self._anchor.y() - height / 2
        centres = [(x + across * width, y - up * height) for up in (0, 1) for across in (0, -0.6, 0.6)]
        placer = Placer(sheet.rect.grow(-4))
        placer.taken += [place.grow(0.3 * em) for place in self.places if isinstance(place, Rect)]
        rect = placer.place(width, height, centres) or Rect.around(*centres[0], width, height)
        rect = rect.move_inside(sheet.rect)
        sheet.box(rect, "ink", radius=0.5)
        sheet.runs(rect.x + pad, rect.cy, symbol, _SYMBOL)
        for index, line in enumerate(lines):
            sheet.text(rect.x + pad + indent, rect.y + pad + (index + 0.5) * LEADING * em, line, "card")
