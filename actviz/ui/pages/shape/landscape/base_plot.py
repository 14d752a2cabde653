"""What the two kinds of plot share: the model's point, which the pointer and the arrow keys move."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.i18n import N_
from actviz.state.notation import Run
from actviz.state.pages.shape.landscape_update import cell_symbol
from actviz.state.schema.base import Span
from actviz.state.training.descent import Descents, cells_of, descents_of, has_landscape, point_of, start_at
from actviz.state.training.landscape_edits import shown_axes
from actviz.state.training.surface import Pair
from actviz.ui.kit.axes import Frame, round_up
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

POINT_RADIUS = 0.62  # em
_POINT = N_("Where the network’s weights stand now. Drag it to start somewhere else.")


def edge_point(frame: Frame, start: Pair, end: Pair) -> Point:
    """`end` in pixels, or else the place where the way to it leaves the plot."""
    shares = (
        (min(high, max(low, b)) - a) / (b - a) if a != b else 1
        for a, b, (low, high) in zip(start, end, (frame.x, frame.y), strict=True)
    )
    share = min(shares)
    return frame.point(start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]))


def draw_arrow(sheet: Sheet, start: Point, end: Point, tone: str) -> bool:
    """From the edge of the point at `start`. False if it is too short for that, and so left out."""
    length, em = math.dist(start, end), sheet.em
    head = min(0.75 * em, length - POINT_RADIUS * em)
    if head < 0.25 * em:
        return False
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y, half = end[0] - dx * head, end[1] - dy * head, 0.48 * head
    sheet.line(start, (x + dx, y + dy), tone, 0.17)
    sheet.path([end, (x - dy * half, y + dx * half), (x + dy * half, y - dx * half)], tone)
    return True


def draw_point(sheet: Sheet, at: Point) -> None:
    sheet.disc(*at, POINT_RADIUS * sheet.em, "selected", "ink", 0.11)
    sheet.term(_POINT, Rect(*at, 0, 0).grow(POINT_RADIUS * sheet.em))


class LandscapePlot(Plot):
    margins = (2.6, 2.1, 0.5, 1.7)
    keys_hint = N_("The arrow keys move the point. PageDown takes a step.")

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    @property
    def descents(self) -> Descents:
        return descents_of(self.store.work)

    @property
    def axes(self) -> tuple[Span, Span]:
        return shown_axes(self.store.scene, self.descents)

    def depends(self) -> object:
        scene = self.store.scene
        return self.descents, scene.shape.landscape, scene.masked

    def symbol(self, axis: int) -> Run:
        scene = self.store.scene
        return cell_symbol(scene.model, self.store.look.notation, cells_of(scene)[axis])

    def draw_axis_names(self, sheet: Sheet, frame: Frame, up: Run) -> list[Rect]:
        """In two corners. Returns the room that they take."""
        rect, em = frame.rect, sheet.em
        names, places = (self.symbol(0), up), []
        for name, corner in zip(names, ((rect.right, rect.bottom), (rect.x, rect.y)), strict=True):
            place = Rect.around(*corner, sheet.measure_runs((name,), 1.5) + 0.7 * em, 2.3 * em)
            places.append(place := place.move_inside(rect.grow(-0.3 * em)))
            sheet.box(place, "card", radius=0.3)
            sheet.runs(place.cx, place.cy - 0.1 * em, (name,), 1.5, "centre")
        return places

    def point_at(self, x: float, y: float) -> Pair:
        """The two numbers that a place on the plot stands for."""
        raise NotImplementedError

    def _start_at(self, point: Pair) -> None:
        """What changes is kept on the axes, and rounded so that it can be checked by hand."""
        across, up = (
            old if new == old else min(high, max(low, round(new, math.ceil(math.log10(300 / (high - low))))))
            for new, old, (low, high) in zip(point, point_of(self.store.scene), self.axes, strict=True)
        )
        self.store.edit(start_at(self.store.scene, (across + 0.0, up + 0.0)))

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        moves = event.button() == Qt.MouseButton.LeftButton and self.frame.contains(x, y)
        if moves:
            self.dragged(x, y)
        return moves

    def dragged(self, x: float, y: float) -> None:
        if has_landscape(self.store.scene):  # an undo in the middle of a drag may have taken it away
            self._start_at(self.point_at(x, y))

    def current_term(self) -> str:
        return _POINT

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROW_MOVES:
            event.ignore()
            return
        (down, right), (x, y) = ARROW_MOVES[event.key()], point_of(self.store.scene)
        across, up = (round_up((high - low) / 100) for low, high in self.axes)
        if not event.isAutoRepeat():
            self.store.settle()
        with self.store.merge_edits(id(self)):
            self._start_at((x + right * across, y - down * up))
