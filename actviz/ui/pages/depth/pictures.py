"""The picture, the filter's response and the activation's output, side by side."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.core.arrays import Array
from actviz.core.traits import traits
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.notation import Run, Runs, math
from actviz.state.pages.depth.detector import (
    OUTPUT,
    PIXEL,
    RESPONSE,
    U_MASK,
    Z_MASK,
    detection,
    mask_over,
    pixel,
)
from actviz.ui.kit.axes import Span
from actviz.ui.kit.canvas import ARROW_MOVES, Canvas
from actviz.ui.kit.colour_map import heat_map
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_GAP, _ABOVE, _BELOW = 1.8, 1.9, 1.8  # em
_MARKER = N_("The chosen pixel. Click or drag in any of the pictures to choose another.")


class DetectorCanvas(Canvas):
    def depends(self) -> object:
        return self.store.scene.depth, self.store.scene.masked


class DetectorPictures(DetectorCanvas):
    """A click, a drag or the arrow keys pick a pixel in all three."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("The picture, the response and the output"))
        self._held: Rect | None = None

    def draw(self, sheet: Sheet) -> None:
        state, em, notation = self.store.scene.depth, sheet.em, sheet.look.notation
        maps, u, z = detection(state), notation.sum_letter, notation.output_letter
        (rows, columns), slot = maps.x.shape, (sheet.rect.w - 4 - 2 * _GAP * em) / 3
        scale = max(0.1, min(slot / columns, (sheet.rect.h - (_ABOVE + _BELOW) * em) / rows))
        size, y = (round(columns * scale), round(rows * scale)), sheet.rect.cy + (_ABOVE - _BELOW) * em / 2
        left, middle, right = (
            Rect(round(2 + slot / 2 + k * (slot + _GAP * em) - size[0] / 2), round(y - size[1] / 2), *size)
            for k in range(3)
        )
        self._draw_picture(sheet, left, maps.x, (0, 1), "", slot)
        self._draw_picture(sheet, middle, maps.u, (-maps.u_reach, maps.u_reach), U_MASK, slot)
        self._draw_picture(sheet, right, maps.z, (-maps.z_reach, maps.z_reach), Z_MASK, slot)
        titles: list[tuple[str, Runs]] = [
            (_("Picture"), (math("x", term=PIXEL),)),
            (_("Response"), (math(u, term=RESPONSE),)),
            (state.function.label(), (math(z, term=OUTPUT), Run(" = "), math(f"f({u})", term=OUTPUT))),
        ]
        for rect, (words, symbols) in zip((left, middle, right), titles, strict=True):
            taken = sheet.measure_runs(symbols, 1.2) + 0.6 * em
            start = rect.cx - (min(sheet.measure(words, 1.15, True), slot - taken) + taken) / 2
            start += sheet.text(start, rect.y - em, words, size=1.15, bold=True, fit=slot - taken)
            sheet.runs(start + 0.6 * em, rect.y - em, symbols, 1.2)
        for before, after in ((left, middle), (middle, right)):
            sheet.icon((before.right + after.x) / 2, y, "next", "muted", 1.5)

    def _draw_picture(
        self, sheet: Sheet, rect: Rect, values: Array, span: Span, mask: str, slot: float
    ) -> None:
        hidden_by = mask_over(self.store.scene.depth, self.store.scene.masked, mask)
        sheet.spot("pixel", rect, mask=hidden_by or mask)
        if hidden_by:
            sheet.box(rect, "well", radius=0)
            sheet.text(rect.cx, rect.cy, "?", "muted", min(5, rect.h / sheet.em), bold=True, align="centre")
            return
        sheet.shapes.append(heat_map(rect, values, span, sheet.look))
        for corner in ((rect.x, rect.y), (rect.right, rect.bottom)):
            sheet.rule(corner, (rect.right, rect.y))
            sheet.rule(corner, (rect.x, rect.bottom))
        (row, column), scale, em = pixel(self.store.scene.depth), rect.w / values.shape[1], sheet.em
        side = scale * (1 if mask else 3) + 0.25 * em
        marker = Rect.around(rect.x + (column + 0.5) * scale, rect.y + (row + 0.5) * scale, side, side)
        _draw_marker(sheet, marker)
        reached, note = (-np.inf, np.inf) if mask else span, ""
        if mask == Z_MASK:
            low, high, *_others = traits(self.store.scene.depth.function.activation)
            reached = np.fmin.reduce(values, None, initial=low), np.fmax.reduce(values, None, initial=high)
            note = f"{_('zeros')} {numbers.percent((values == 0).mean())}"
        width = min(slot, max(rect.w, 18 * em))
        _draw_scale(sheet, Rect.around(rect.cx, rect.bottom + em, width, 0.7 * em), span, reached, note)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_under(event)
        shown = spot and spot.mask not in self.store.scene.masked
        self._held = spot.rect if spot and shown and event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held and event.buttons():
            scale, at = detection(self.store.scene.depth).x.shape[1] / max(1, self._held.w), event.position()
            self._pick(int((at.y() - self._held.y) * scale), int((at.x() - self._held.x) * scale))
        else:
            super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROW_MOVES.get(event.key()):
            row, column = pixel(self.store.scene.depth)
            self._pick(row + move[0], column + move[1])
        else:
            event.ignore()

    def _pick(self, row: int, column: int) -> None:
        rows, columns = detection(self.store.scene.depth).x.shape
        self.store.amend_view("depth", pixel=(max(0, min(row, rows - 1)), max(0, min(column, columns - 1))))


def _draw_marker(sheet: Sheet, marker: Rect) -> None:
    """A thin frame, in a ring that shows from afar and leaves the edge under it in sight."""
    for colour, width in (("#000000", 0.16), ("#ffe9a8", 0.08)):
        sheet.box(marker.grow(width * sheet.em / 2), stroke=colour, width=width, radius=0.1)
        ring = marker.grow((1 + width) * sheet.em)
        sheet.box(ring, stroke=colour, width=2 * width, radius=ring.w / sheet.em / 2)
    sheet.term(_MARKER, ring)


def _draw_scale(sheet: Sheet, rect: Rect, span: Span, reached: Span, note: str) -> None:
    """What the colours of `span` mean, for values that lie within `reached`, with a note at the right."""
    gap, shown = 0.3 * sheet.em, (span[0] if reached[0] < 0 else 0, span[1])
    low, high = (numbers.trimmed(end) for end in shown)
    low, high = "≤" * bool(reached[0] < shown[0]) + low, "≥" * bool(reached[1] > shown[1]) + high
    room = rect.w - sheet.text(rect.right, rect.cy, note, bold=True, align="right") - 4 * gap
    x = rect.x + sheet.text(rect.x, rect.cy, low, "muted") + gap
    bar = rect._replace(x=x, w=max(1, min(6 * sheet.em, rect.x + room - x - sheet.measure(high))))
    sheet.shapes.append(heat_map(bar, np.tile(np.linspace(*shown, 33), (4, 1)), span, sheet.look))
    sheet.box(bar.grow(1), stroke="line", width=0.05, radius=0)
    sheet.text(bar.right + gap, rect.cy, high, "muted")
