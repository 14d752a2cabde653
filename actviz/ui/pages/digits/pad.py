"""The pad to draw on, and under it the steps from the drawing to the network's inputs."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from actviz.core.arrays import Array
from actviz.core.handwriting import BOX, PEN_RADIUS
from actviz.i18n import N_, _
from actviz.state.pages.digits import drawing
from actviz.state.pages.digits.examples import current_row, examples_of
from actviz.state.schema.digits import PAD, Stroke
from actviz.state.schema.scene import Work
from actviz.ui.kit.shapes import Path, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.pictures import ink_pixels, square_picture
from actviz.ui.pages.digits.base import HEADING, DigitsCanvas, draw_heading, edit_shown

_PEN = 0.065  # of the pad's side
_PIECE = 12  # points. A stroke is drawn in pieces, so that only its end is repainted as it grows


class PenLine(Path, frozen=True):
    """A line with round ends. One point is a dot."""

    def paint(self, painter: QPainter) -> None:
        ends = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
        painter.setPen(QPen(QColor(self.stroke), self.width, *ends))
        points = QPolygonF([QPointF(*point) for point in self.points])
        (painter.drawPolyline if len(self.points) > 1 else painter.drawPoints)(points)


def clear_pad(store: Store, work: Work) -> None:
    edit_shown(store, drawing.with_strokes(work, ()))


class Pad(DigitsCanvas):
    """Qt turns a pen or a finger into the mouse."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Draw a digit"))
        self.area = Rect(0, 0, 1, 1)
        self._drawing = False

    def depends(self) -> object:
        scene = self.work.scene
        return (
            scene.model.inputs,
            scene.digits,
            scene.model.seen,
            scene.train.table,
            drawing.ink_of(self.work),
        )

    def draw(self, sheet: Sheet) -> None:
        work, em, (_x, _y, w, h) = self.work, sheet.em, sheet.rect
        strokes = drawing.strokes_of(work)
        hint = _("Draw over this one") if any(work.scene.model.inputs) and not strokes else ""
        draw_heading(sheet, _("Draw a digit"), hint if sheet.look.editing else "")
        under = min(4 * em, w / 4.6, h / 7) + 2 * em
        side = max(1, int(min(w, h - HEADING * em - under)))
        self.area = area = Rect((w - side) // 2, round(HEADING * em), side, side)
        below = Rect(0, area.bottom + 0.6 * em, w, under - 0.6 * em)
        inputs = np.array(work.scene.model.inputs) / drawing.ink_of(work)
        if strokes:
            _draw_strokes(sheet, strokes, area, (0, 0), PAD, _PEN * side)
            _draw_crop(sheet, strokes, area)
            _draw_steps(sheet, strokes, inputs, below)
        elif inputs.any():
            sheet.shapes.append(square_picture(area, ink_pixels(sheet.look, inputs)))
            sheet.paragraph(below._replace(h=h - below.y), _example_text(work), "muted", align="centre")
        else:
            sheet.text(area.cx, area.cy, _("Draw here"), "muted", 1.3, align="centre", fit=side)
        sheet.box(area, stroke="axis", width=0.06, radius=0.2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.store.settle()
        self._drawing = event.button() == Qt.MouseButton.LeftButton and self._is_over(event)
        self._add_point(event, new_stroke=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.CrossCursor if self._is_over(event) else Qt.CursorShape.ArrowCursor)
        self._add_point(event, new_stroke=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False
        self.store.settle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            clear_pad(self.store, self.work)
        else:
            event.ignore()

    def _is_over(self, event: QMouseEvent) -> bool:
        return self.area.contains(event.position().x(), event.position().y())

    def _add_point(self, event: QMouseEvent, new_stroke: bool) -> None:
        if self._drawing:
            at = (event.position() - QPointF(self.area.x, self.area.y)) * (PAD / self.area.w)
            with self.store.report_errors(), self.store.merge_edits(id(self)):
                edit_shown(self.store, drawing.with_point(self.work, at.x(), at.y(), new_stroke))


def _example_text(work: Work) -> str:
    (data, rows, tested), row = examples_of(work), current_row(work)
    if row is None or not data.classes:
        return ""
    unseen = tested and row in rows
    text = _("Its label is “{label}”. The network never saw it.") if unseen else _("Its label is “{label}”.")
    return text.format(label=str(data.classes[int(data.y[row])])[:40])


def _draw_strokes(
    sheet: Sheet,
    strokes: tuple[Stroke, ...],
    rect: Rect,
    corner: tuple[float, float],
    extent: float,
    pen: float,
) -> None:
    """The part of the pad that starts at `corner`, in `rect`. The pen stays inside it."""
    low, high = np.add(rect[:2], pen / 2), np.subtract((rect.right, rect.bottom), pen / 2)
    for stroke in strokes:
        placed = (np.reshape(stroke, (-1, 2)) - corner) * (rect.w / extent) + rect[:2]
        points = tuple(map(tuple, placed.clip(low, high).tolist()))
        for start in range(0, max(1, len(points) - 1), _PIECE):
            sheet.shapes.append(
                PenLine(points[start : start + _PIECE + 1], "", sheet.look.colour("ink"), pen)
            )


def _draw_crop(sheet: Sheet, strokes: tuple[Stroke, ...], area: Rect) -> None:
    steps, scale = drawing.prepare_strokes(strokes), area.w / PAD
    half = (steps.extent * scale * (1 - 2 * PEN_RADIUS / BOX) + _PEN * area.w) / 2  # around this pen’s ink
    (left, right), (top, bottom) = (
        (max(start, start + middle * scale - half), min(start + area.w - 1, start + middle * scale + half))
        for start, middle in zip(area[:2], steps.middle, strict=True)
    )
    for x, y in ((left, top), (right, bottom)):
        sheet.rule((x, top), (x, bottom), "accent")
        sheet.rule((left, y), (right, y), "accent")


def _draw_steps(sheet: Sheet, strokes: tuple[Stroke, ...], inputs: Array, area: Rect) -> None:
    steps, em, look = drawing.prepare_strokes(strokes), sheet.em, sheet.look
    side, pitch, pixels = int(area.h - 1.4 * em), min(area.w / 3, 8 * em), math.isqrt(len(inputs))
    crop, scaled, centred = (
        Rect(round(area.cx + k * pitch - side / 2), round(area.y), side, side) for k in (-1, 0, 1)
    )
    corner = (steps.middle[0] - steps.extent / 2, steps.middle[1] - steps.extent / 2)
    _draw_strokes(sheet, strokes, crop, corner, steps.extent, 2 * PEN_RADIUS * side / BOX)
    sheet.shapes.append(square_picture(scaled, ink_pixels(look, steps.scaled)))
    sheet.shapes.append(square_picture(centred, ink_pixels(look, inputs)))
    for rect, name, size in (
        (crop, _("crop"), 0),
        (scaled, _("scale"), BOX),
        (centred, _("centre"), pixels),
    ):
        sheet.box(rect, stroke="line" if size else "accent", width=0.05, radius=0)
        full = f"{name} {size}×{size}" if size else name
        text = full if sheet.measure(f"{_('centre')} 28×28", 0.9) < pitch else name
        sheet.text(rect.cx, rect.bottom + 0.75 * em, text, "muted", 0.9, align="centre", fit=pitch)
        if size:
            sheet.icon(rect.cx - pitch / 2, rect.cy, "next", "muted", 0.9)
