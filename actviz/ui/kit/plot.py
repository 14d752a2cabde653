"""A pyqtgraph plot. Its view box zooms and pans, and its items paint the curves; all else is shapes."""

from itertools import filterfalse, groupby
from operator import attrgetter
from typing import ClassVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QSizePolicy, QWidget

from actviz.i18n import _
from actviz.ui.kit.axes import Curve, Frame, Span, grid
from actviz.ui.kit.curve_item import CurveItem
from actviz.ui.kit.description import MAX_DESCRIBED_SHAPES, Description
from actviz.ui.kit.drawn_text import read_text
from actviz.ui.kit.live import Drawn, LazyText
from actviz.ui.kit.pointer import NOTCH, JitterFilter, wheel_turn
from actviz.ui.kit.shapes import Rect, Shape, brush, show_all
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

pg.setConfigOptions(antialias=True, mouseRateLimit=0)

_ZOOM_PER_NOTCH = 1.02**15  # as pyqtgraph has it
_STYLE = attrgetter("colour", "width")


def _curves_among(shapes: list[Shape]) -> list[Curve]:
    return list(filter(Curve.__instancecheck__, shapes))  # type: ignore[arg-type]


class Plot(Drawn, pg.GraphicsView):  # type: ignore[misc]
    """Subclasses give `spans` and `draw_data`. What is drawn before the first curve lies under the curves."""

    margins: ClassVar[tuple[float, float, float, float]] = (2.6, 0.7, 0.8, 1.7)
    """Left, top, right and bottom of the data area, in em."""
    large = True
    zoomable = False
    log_y = False
    whole_x = False
    keys_hint = ""
    """What the keys do here. A plot that has one can be reached by Tab, and then shows it."""

    def __init__(self, store: Store, name: LazyText) -> None:
        self._curves: list[Curve] = []
        self._items: list[CurveItem] = []
        self._data_area, self._to_pixels = QRect(), QTransform()
        self._data_shapes: list[Shape] = []
        self._jitter = JitterFilter()
        self._accessible_name, self._dragging = name, False
        self.frame = Frame(Rect(0, 0, 1, 1), (0, 1), (0, 1))
        super().__init__(store, background=None)
        self._description = Description(self, self.describe)
        self.view_box = pg.ViewBox(enableMenu=False, enableMouse=self.zoomable, defaultPadding=0)
        self.view_box.disableAutoRange()
        self.view_box.sigRangeChangedManually.connect(self.report_spans)
        self.view_box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.addItem(self.view_box)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        takes_keys = self.zoomable or self.keys_hint
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if takes_keys else Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)

    # What subclasses decide

    def spans(self) -> tuple[Span, Span]:
        raise NotImplementedError

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        """Draw what lies under the grid."""

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        raise NotImplementedError

    def moved(self, x: Span, y: Span) -> None:
        """The user zoomed or panned: put the new spans in the store."""

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        """A press at a point of the data. Return True to follow it with `dragged` instead of panning."""
        return False

    def dragged(self, x: float, y: float) -> None:
        pass

    def describe(self) -> str:
        """For a screen reader: the labels on the data, without those of the axes."""
        return read_text(self._data_shapes[:MAX_DESCRIBED_SHAPES])

    def data_rect(self, sheet: Sheet) -> Rect:
        left, top, right, bottom = map(sheet.look.px, self.margins)
        return Rect(left, top, max(1, sheet.rect.w - left - right), max(1, sheet.rect.h - top - bottom))

    # Drawing

    def useOpenGL(self, _use: bool) -> None:
        """pyqtgraph would ask for Qt's own viewport. To find its class, PySide builds every widget class."""
        self.setViewport(QWidget())

    def surface(self) -> QWidget:
        return self.viewport()  # type: ignore[no-any-return]

    def draw(self, sheet: Sheet) -> None:
        frame = Frame(self.data_rect(sheet), *self.spans())
        if frame != self.frame:
            self.frame = frame
            self.view_box.setGeometry(QRectF(*frame.rect).adjusted(0, 0, -0.5, -0.5))  # it adds half a pixel
            self.view_box.setRange(xRange=frame.x, yRange=frame.y, padding=0)
            self._data_area = QRectF(*frame.rect).toRect()
            self._to_pixels = self.view_box.childTransform() * self.view_box.sceneTransform()
        lines, labels = grid(sheet.look, sheet.rect, frame, self.log_y, self.whole_x)
        self.draw_under(sheet, frame)
        sheet.shapes += lines + labels
        first = len(sheet.shapes)
        self.draw_data(sheet, frame)
        self._data_shapes = sheet.shapes[first:]
        self._description.refresh()
        if self._curves != (curves := _curves_among(sheet.shapes)):
            self._show_curves(curves)

    def _show_curves(self, curves: list[Curve]) -> None:
        # With an item each, a piece that stays costs nothing. But making a hundred items takes too long.
        lines = [tuple(pieces) for _key, pieces in groupby(curves, _STYLE if len(curves) > 16 else id)]
        self._curves, self._items = curves, self._items[: len(lines)]
        self._items += [CurveItem() for _line in lines[len(self._items) :]]
        for item, pieces in zip(self._items, lines, strict=True):
            if item.pieces != pieces:
                item.show_pieces(pieces, self.store.look, self.devicePixelRatioF())

    def show_shapes(self, painter: QPainter, shapes: list[Shape]) -> None:
        """pyqtgraph's items paint the curves. Going through its scene would take longer than that does."""
        curves = _curves_among(shapes)
        first = shapes.index(curves[0]) if curves else len(shapes)
        show_all(painter, shapes[:first])
        if curves:
            painter.save()
            painter.setBrush(brush(""))  # the last shape's would fill the curves
            painter.setClipRect(self._data_area)
            painter.setTransform(self._to_pixels, True)
            damaged = set(curves)
            for item in self._items:
                if not damaged.isdisjoint(item.pieces):
                    item.paint(painter, None, None)
            painter.restore()
            show_all(painter, filterfalse(damaged.__contains__, shapes[first:]))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(self.store.look.px(8), self.store.look.px(5))

    # Gestures

    def report_spans(self) -> None:
        x, y = ((float(low), float(high)) for low, high in self.view_box.viewRange())
        self.moved(x, y)
        self.view_box.setRange(xRange=self.frame.x, yRange=self.frame.y, padding=0)  # if the store refused

    def _data(self, event: QMouseEvent) -> tuple[float, float]:
        return self.frame.data(event.position().x(), event.position().y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._jitter.press(event)
        self.store.settle()
        with self.store.merge_edits(id(self)):
            self._dragging = self.pressed(*self._data(event), event)
        if self.zoomable and not self._dragging and event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._jitter.rejects(event):
            return
        if self._dragging:
            with self.store.merge_edits(id(self)):
                self.dragged(*self._data(event))
        elif self.zoomable and event.buttons() & ~Qt.MouseButton.RightButton:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.store.settle()
        if self.zoomable and not self._dragging:
            super().mouseReleaseEvent(event)
        self._dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.zoomable:
            self._zoom(_ZOOM_PER_NOTCH ** (wheel_turn(event) / NOTCH), event.position())
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if not (self.zoomable and isinstance(event, QNativeGestureEvent)):
            return super().event(event)
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(1 + event.value(), self.mapFromGlobal(event.globalPosition()))
        return True

    def _zoom(self, factor: float, about: QPointF) -> None:
        """Enlarge by `factor`. The point of the data under `about` stays there."""
        if factor > 0 and factor != 1 and self.frame.rect.contains(about.x(), about.y()):
            self.view_box.scaleBy((1 / factor, 1 / factor), center=self.frame.data(about.x(), about.y()))
            self.report_spans()

    # The keyboard

    def restyle(self) -> None:
        super().restyle()
        if self.keys_hint:
            self.setAccessibleDescription(_(self.keys_hint))

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        by_tab = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if by_tab and self.keys_hint:
            self.store.notify(_(self.keys_hint))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()
