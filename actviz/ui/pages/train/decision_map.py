"""Picking, placing and removing points on a map, by pointer or by keyboard."""

from bisect import bisect_left

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from actviz.i18n import N_, _
from actviz.state.schema.scene import Work
from actviz.state.schema.train import FIELD
from actviz.state.terms import RowTerm, Term
from actviz.state.training.data import data_name, table_of, task_of, training_problem
from actviz.state.training.edits import with_points, with_row
from actviz.state.training.map import plane_of
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.shapes import Point
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import series_tone
from actviz.ui.training.map_view import MapView
from actviz.ui.training.points import map_cloud, row_at

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_DELETE = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)  # a Mac's delete key is the latter
_STEP = 0.4
_PLACING_KEYS = N_("Arrows move the cross, finely with Shift. Enter places a point, and Delete removes one.")


def is_placing(work: Work) -> bool:
    return data_name(work.scene) == "points" and not table_of(work)


def pen_of(work: Work) -> int | None:
    """The class of the point that a click would place, if it would place one."""
    return work.scene.train.pen if is_placing(work) else None


def open_explore(store: Store) -> None:
    store.view(replace(store.scene, page="explore"))


class DecisionMap(MapView):
    """A click makes a point the network's input, and a double click goes on to Explore."""

    def __init__(self, store: Store) -> None:
        self._cross: Point = (0, 0)
        self._cross_shown = False
        super().__init__(store)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def describe(self) -> str:
        hint = _("Left and Right pick a point. Enter follows it on Explore.")
        return f"{super().describe()} {hint if pen_of(self.store.work) is None else _(_PLACING_KEYS)}".strip()

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        super().draw_data(sheet, frame)
        pen = pen_of(self.store.work)
        if self._cross_shown and pen is not None:
            (x, y), em = frame.point(*self._cross), sheet.em
            for down, across in ARROW_MOVES.values():
                ends = [(x + across * reach * em, y - down * reach * em) for reach in (0.5, 1.3)]
                sheet.rule(ends[0], ends[1], series_tone(pen), 0.2)

    def _nearest(self, x: float, y: float) -> int | None:
        task, plane = task_of(self.store.work), plane_of(self.store.work)
        return row_at(task, map_cloud(self.frame, task, plane, self.store.look.em), self.frame.point(x, y))

    def _place(self, x: float, y: float, pen: int) -> None:
        placed = (*self.store.scene.train.points, (round(x, 2), round(y, 2), pen))
        with self.store.report_errors():
            self.store.edit(with_points(self.store.work, placed))

    def _remove(self, x: float, y: float) -> None:
        work, placed = self.store.work, self.store.scene.train.points
        if is_placing(work) and (row := self._nearest(x, y)) is not None:
            self.store.edit(with_points(work, placed[:row] + placed[row + 1 :]))

    # The pointer

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        store = self.store
        self._show_cross(False)
        if not self.frame.contains(x, y):
            return False
        if event.button() != Qt.MouseButton.LeftButton:
            self._remove(x, y)
        elif (pen := pen_of(store.work)) is not None:
            self._place(x, y, pen)
            return True
        elif (row := self._nearest(x, y)) is not None and not training_problem(store.work):
            store.edit(with_row(store.work, row))
            if event.type() == event.Type.MouseButtonDblClick:
                open_explore(store)
        return False

    def dragged(self, x: float, y: float) -> None:
        pen = pen_of(self.store.work)
        if pen is not None and self.frame.contains(x, y) and self._nearest(x, y) is None:
            self._place(x, y, pen)

    # The keyboard

    def current_term(self) -> Term | None:
        row = self._nearest(*self._cross) if self._cross_shown else self._followed()
        return None if row is None else RowTerm(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, pen = event.key(), pen_of(self.store.work)
        if pen is not None and key in (*ARROW_MOVES, *_ENTER, *_DELETE):
            self._edit_by_key(event, pen)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not training_problem(self.store.work):
            self._follow_next(ARROW_MOVES[key][1])
        elif key in _ENTER:
            open_explore(self.store)
        else:
            event.ignore()

    def _edit_by_key(self, event: QKeyEvent, pen: int) -> None:
        if not self._cross_shown:  # the first key only shows where the next would act
            self._show_cross(True)
        elif event.key() in ARROW_MOVES:
            step = _STEP / 4 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
            (x, y), (down, across) = self._cross, ARROW_MOVES[event.key()]
            x, y = (max(-FIELD, min(FIELD, at)) for at in (x + step * across, y - step * down))
            self._cross = x, y
            self.redraw()
        elif event.key() in _ENTER:
            self._place(*self._cross, pen)
        else:
            self._remove(*self._cross)

    def _follow_next(self, step: int) -> None:
        """Skips rows with the same inputs as the followed one, which would look like no step."""
        task, row = task_of(self.store.work), self._followed()
        rows, x = task.drawn_rows.tolist(), task.data.x
        others = (rows[(bisect_left(rows, row or 0) + step * k) % len(rows)] for k in range(1, len(rows) + 1))
        new = next((each for each in others if row is None or (x[each] != x[row]).any()), rows[0])
        self.store.edit(with_row(self.store.work, new))

    def _show_cross(self, shown: bool) -> None:
        if shown != self._cross_shown:
            self._cross_shown = shown
            self.redraw()
            if shown:
                self.store.notify(_(_PLACING_KEYS))

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_key = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._show_cross(by_key and pen_of(self.store.work) is not None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._show_cross(False)
