"""Sliders, alone or with their name and number box."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from actviz.state import numbers
from actviz.state.notation import Run
from actviz.ui.kit.controls import HEIGHT
from actviz.ui.kit.layout import Row
from actviz.ui.kit.live import Drawn, LazyText, translate
from actviz.ui.kit.pointer import JitterFilter, Notches
from actviz.ui.kit.quantity import NumberBox, Quantity, arrow_steps
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_KNOB = 0.72  # its radius in em
_SIDEWAYS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}


class Slider(Drawn, QSlider):
    """Arrows step, Shift steps finer, PageUp and PageDown coarser; Home and End go to `low` and `high`."""

    def __init__(self, store: Store, key: str, quantity: Quantity, low: float, high: float) -> None:
        self._jitter = JitterFilter()
        super().__init__(store, Qt.Orientation.Horizontal)
        self.quantity, self.low, self.high = quantity, low, high
        self._tick = quantity.step_size(Qt.KeyboardModifier.ShiftModifier)
        self._notches = Notches()
        self._accessible_name = quantity.name
        self.setObjectName(f"slider:{key}")
        self.setRange(round(low / self._tick), round(high / self._tick))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        # Assistive tools move a slider through its value.
        self.valueChanged.connect(lambda ticks: quantity.put(ticks * self._tick))
        self.hide_in_figures()

    def depends(self) -> float:
        return max(self.low, min(self.high, self.quantity.get()))

    def sync(self) -> None:
        """Only assistive tools read Qt's own value, so it can lag behind a drag."""
        if not self.store.is_behind and (ticks := round(self.depends() / self._tick)) != self.value():
            self.blockSignals(True)
            self.setValue(ticks)
            self.blockSignals(False)
        super().sync()

    def set_high(self, high: float) -> None:
        """For a slider whose range grows and shrinks."""
        if high != self.high:
            self.high = high
            with QSignalBlocker(self):
                self.setMaximum(round(high / self._tick))
            self.sync()
            self.redraw()

    def sliderChange(self, change: QSlider.SliderChange) -> None:
        """Qt would repaint the whole slider; `redraw` repaints what moved."""

    def draw(self, sheet: Sheet) -> None:
        track, em = self._track(), sheet.em
        x = self._knob_x(track)
        sheet.box(track, "line")
        sheet.disc(track.x + track.h / 2, track.cy, track.h / 2, "accent")
        sheet.box(track._replace(x=track.x + track.h / 2, w=max(0, x - track.x)), "accent", radius=0)
        sheet.disc(x, track.cy, _KNOB * em, "card", "accent", 0.3 if self.hasFocus() else 0.16)

    def _track(self) -> Rect:
        look = self.store.look
        return Rect.around(
            self.width() / 2, self.height() / 2, self.width() - 2 * look.px(_KNOB) - 2, 2 * look.px(0.2)
        )

    def _knob_x(self, track: Rect) -> float:
        return track.x + track.w * (self.depends() - self.low) / (self.high - self.low or 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Beside the knob, this brings it to the pointer."""
        self.store.settle()
        self._jitter.press(event)
        if abs(event.position().x() - self._knob_x(self._track())) > self.store.look.px(_KNOB):
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._jitter.rejects(event) and event.buttons() & Qt.MouseButton.LeftButton:
            track, step = self._track(), self.quantity.step_size(event.modifiers())
            value = self.low + (self.high - self.low) * (event.position().x() - track.x) / max(1, track.w)
            with self.store.merge_edits(id(self)):
                self.quantity.put(max(self.low, min(self.high, round(value / step) * step)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.store.settle()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := self._notches.of(event):
            self._bounded().nudge(self.store, event, notches)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if steps := arrow_steps(event) or _SIDEWAYS.get(event.key(), 0):
            self._bounded().nudge(self.store, event, steps)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.quantity.put(self.low if event.key() == Qt.Key.Key_Home else self.high)
        else:
            event.ignore()

    def _bounded(self) -> Quantity:
        return replace(self.quantity, minimum=self.low, maximum=self.high)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.invalidate()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.invalidate()

    def sizeHint(self) -> QSize:
        return QSize(self.store.look.px(9), self.store.look.px(HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize(self.store.look.px(4), self.store.look.px(HEIGHT))


class SliderRow(Row):
    """A name (or a `symbol`), a slider and a number box. In a figure it reads "name = value"."""

    def __init__(
        self,
        store: Store,
        key: str,
        quantity: Quantity,
        low: float,
        high: float,
        symbol: str = "",
        label: LazyText = "",
    ) -> None:
        self.slider = Slider(store, key, quantity, low, high)
        self.number = NumberBox(store, quantity).hide_in_figures()
        self.label = _Name(store, quantity, symbol, label or quantity.name)
        super().__init__(store, self.label, (self.slider, 1), self.number, gap=0.3)


class _Name(Drawn, QWidget):
    shows_numbers = False

    def __init__(self, store: Store, quantity: Quantity, symbol: str, label: LazyText) -> None:
        super().__init__(store)
        self._quantity, self._symbol, self._label = quantity, symbol, label
        self.term: str | None = None
        """The message that explains it."""
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)

    def depends(self) -> object:
        return self.store.look.bare and self._quantity.get()

    def _line(self) -> tuple[list[Run], float]:
        runs = [
            Run(self._symbol, math=True, term=self.term)
            if self._symbol
            else Run(translate(self._label), "muted", term=self.term)
        ]
        if self.store.look.bare:
            value = numbers.short(self._quantity.get(), 4, min_decimals=0 if self._quantity.whole else 1)
            runs.append(Run(f" = {value}", bold=True))
        return runs, 1.4 if self._symbol else 1

    def draw(self, sheet: Sheet) -> None:
        sheet.runs(0.1 * sheet.em, sheet.rect.cy, *self._line())

    def sizeHint(self) -> QSize:
        look = self.store.look
        spare = look.px(2 if look.bare else 0.3)
        return QSize(round(Sheet(look).measure_runs(*self._line())) + spare, look.px(HEIGHT))
