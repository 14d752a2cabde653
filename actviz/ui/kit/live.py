"""Widgets that follow the store, and widgets that repaint only the shapes that changed."""

from collections.abc import Callable
from inspect import isfunction
from itertools import compress
from operator import call
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from PySide6.QtCore import QObject, QRect, Qt, SignalInstance
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QRegion, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGraphicsView, QWidget

from actviz.i18n import _
from actviz.state.notation import Runs
from actviz.state.terms import Term
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.damage import find_damage
from actviz.ui.kit.fast_signal import FastSignal
from actviz.ui.kit.guard import guarded
from actviz.ui.kit.shapes import Box, Rect, Shape, qcolour, show_all
from actviz.ui.kit.sheet import Place, Sheet, Spot
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look

if TYPE_CHECKING:
    _Widget = QWidget
else:
    _Widget = object

LazyText = str | Callable[[], str]
"""A message marked with N_, translated whenever it is shown; or a function that gives the finished text."""


def translate(text: LazyText) -> str:
    return text() if callable(text) else _(text)


class Explanation(NamedTuple):
    symbol: Runs
    text: str


class Live(_Widget):
    """Mix in before a widget class. While visible, it gets `sync` after every change to the store."""

    shows_numbers = False
    """Whether it must follow every frame of a drag. See `Store.dragged`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, member in list(vars(cls).items()):
            if isfunction(member) and not name.startswith("_") and hasattr(QGraphicsView, name):
                setattr(cls, name, guarded(member))  # it overrides one of Qt's methods

    def __init__(self, store: Store, *arguments: Any, **options: Any) -> None:
        self.store = store
        self._styled_for: Look | None = None
        self._following = False
        self._visibility: _Visibility | None = None
        super().__init__(*arguments, **options)

    def sync(self) -> None:
        """Show the store's state. This runs after every change: return early if nothing changed."""

    def restyle(self) -> None:
        """Take up a new look: theme, scale, language or notation."""

    def constant(self) -> bool:
        """Whether only the look can change it, which saves a call in every frame."""
        return type(self).sync is Live.sync

    def _signals(self) -> list[FastSignal | SignalInstance]:
        if self.constant():
            return [self.store.restyled]
        return [self.store.changed, self.store.dragged] if self.shows_numbers else [self.store.changed]

    def when(self, condition: Callable[[], object]) -> Self:
        """Be visible only while `condition` holds, and any given before."""
        self._visibility = self._visibility or _Visibility(self)
        self._visibility.follow_state(condition)
        return self

    def is_wanted(self) -> bool:
        """Whether its own conditions for being visible hold."""
        return not self._visibility or self._visibility.holds()

    def set_covered(self, covered: bool) -> None:
        """Stay hidden, whatever the conditions, while something else takes its room."""
        self._visibility = self._visibility or _Visibility(self)
        self._visibility.covered = covered
        self._visibility.apply()

    def hide_in_figures(self) -> Self:
        """Hide in exported figures."""
        return self.when(lambda: False) if self.store.look.bare else self

    def editor_only(self) -> Self:
        """Hide in Present and in exported figures."""
        self._visibility = self._visibility or _Visibility(self)
        self._visibility.follow_look(lambda: self.store.look.editing)
        return self

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        if not self._following:
            self._following = True
            for signal in self._signals():
                signal.connect(self._follow)
        self._follow()
        super().showEvent(event)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        if self._following:
            self._following = False
            for signal in self._signals():
                signal.disconnect(self._follow)
        super().hideEvent(event)

    def _follow(self) -> None:
        if not self._following:  # hidden earlier in this same change
            return
        if self._styled_for is not self.store.look:
            changed, self._styled_for = self._styled_for != self.store.look, self.store.look
            if changed:
                self.restyle()
                self.updateGeometry()
        self.sync()


class _Visibility(QObject):
    def __init__(self, widget: Live) -> None:
        super().__init__(widget)
        self._widget, self._shown, self.covered = widget, True, False
        self._conditions: list[Callable[[], object]] = []

    def follow_state(self, condition: Callable[[], object]) -> None:
        self._widget.store.changing.connect(self._hide_if_unwanted)
        self._widget.store.changed.connect(self._show_if_wanted)
        self._conditions.append(condition)
        self.apply()

    def follow_look(self, condition: Callable[[], object]) -> None:
        self._widget.store.restyled.connect(self.apply)
        self._conditions.append(condition)
        self.apply()

    def holds(self) -> bool:
        return all(map(call, self._conditions))

    def _hide_if_unwanted(self) -> None:
        if self._shown:
            self.apply()

    def _show_if_wanted(self) -> None:
        if not self._shown:
            self.apply()

    def apply(self) -> None:
        shown = not self.covered and self.holds()
        if shown != self._shown:
            self._shown = shown
            self._widget.setVisible(shown)


class Drawn(Live):
    """Implement `draw`. It describes the whole widget, and the difference from last time is repainted."""

    shows_numbers = True
    background = "card"
    _accessible_name: LazyText = ""
    """For screen readers."""
    large = False
    """Whether it waits for the layouts to settle. A control does not, because its text shapes the layout."""

    def __init__(self, store: Store, *arguments: Any, **options: Any) -> None:
        self.shapes: list[Shape] = []
        self.areas: list[QRect] = []
        """The pixels that each shape may touch."""
        self.spots: list[Spot] = []
        self.terms: list[tuple[Term, Rect]] = []
        self._drawn_for: object = None
        self._sheet = Sheet(store.look)
        super().__init__(store, *arguments, **options)
        self.ensurePolished()  # the style makes buttons and sliders see-through, and asks for hover events
        self.setAttribute(Qt.WidgetAttribute.WA_Hover, False)
        self.surface().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def draw(self, sheet: Sheet) -> None:
        """Without any shapes, it is only its background."""

    def depends(self) -> object:
        """What `draw` reads, besides the look and the size. Narrow it to skip work."""
        return self.store.work

    def clouds(self) -> list[Cloud]:
        """Marks too many to name in every frame, the top ones first. Only pointing asks for them."""
        return []

    def term_at(self, x: float, y: float) -> Term | None:
        if term := next((term for term, rect in reversed(self.terms) if rect.contains(x, y)), None):
            return term
        return next((each.terms[k] for each in self.clouds() if (k := each.index_at(x, y)) is not None), None)

    def current_term(self) -> Term | None:
        """What the keyboard's cursor is on."""
        return None

    def places_of(self, term: Term) -> list[Place]:
        """Of places that overlap, such as a symbol and its row, only the first."""
        rects: list[Rect] = []
        marked = [rect for each, rect in self.terms if each == term]
        for rect in marked + [rect for cloud in self.clouds() for rect in cloud.places_of(term)]:
            if not any(other.contains(rect.cx, rect.cy) for other in rects):
                rects.append(rect)
        return [*rects]

    def explain(self, term: Term) -> Explanation | None:
        """Its own words for a term, as when it draws another network than the scene's."""
        return None

    def surface(self) -> QWidget:
        return self

    def restyle(self) -> None:
        if self._accessible_name:
            self.setAccessibleName(translate(self._accessible_name))
        self.surface().update()

    def sync(self) -> None:
        if self.large:
            self.store.draw_when_ready(self._refresh)
        else:
            self._refresh()

    def _refresh(self) -> None:
        if self._following and self._drawn_for != (self.depends(), self.store.look):
            self.redraw()

    def invalidate(self) -> None:
        """Something outside the store has changed, such as the focus. A hidden widget draws when it shows."""
        self._drawn_for = None
        self._refresh()

    def redraw(self) -> None:
        self._drawn_for = (self.depends(), self.store.look)
        last_size = self._sheet.rect
        self._sheet = sheet = self._sheet.follow_with(self.store.look, self.width(), self.height())
        self.draw(sheet)
        self.spots, self.terms = sheet.spots, sheet.terms
        before, self.shapes, surface = self.shapes, sheet.shapes, self.surface()
        if sheet.rect == last_size:
            for area in find_damage(before, self.areas, self.shapes):
                surface.update(area)
        else:
            self.areas = [shape.area() for shape in self.shapes]
            surface.update()

    def shapes_in(self, region: QRegion) -> list[Shape]:
        return list(compress(self.shapes, map(region.intersects, self.areas)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._drawn_for = None
        Drawn.sync(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, shapes = event.rect(), self.shapes_in(event.region())
        background = self.store.look.colour(self.background)
        if shapes and isinstance(lowest := shapes[0], Box) and lowest.radius and lowest.covers(area):
            background, shapes = lowest.fill, shapes[1:]  # its round corners are slow, even out of sight
        with QPainter(self.surface()) as painter:
            painter.fillRect(area, qcolour(background))
            self.show_shapes(painter, shapes)

    def show_shapes(self, painter: QPainter, shapes: list[Shape]) -> None:
        show_all(painter, shapes)
