"""The data's points over what a network makes of the plane."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.i18n import N_, _
from actviz.lesson.scene import Work
from actviz.lesson.train.data import (
    SAMPLE,
    Data,
    Task,
    data_name,
    data_of,
    obstacle,
    row_of,
    table_of,
    task_of,
)
from actviz.lesson.train.edits import following, with_points
from actviz.lesson.train.map import Plane, decisions, magnified, plane_of, refined, sweep, sweep_x
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Group, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, series
from actviz.ui.train import map_legend
from actviz.ui.train.chips import LINE, Lines, draw_lines
from actviz.ui.train.marks import Scatter, marker, picture, shaded, signed

_STEPS: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}
_TINT = 0.36
_GRADES = 9  # of colour, for points that have a quantity


def placing(work: Work) -> bool:
    return data_name(work.scene) == "points" and not table_of(work)


def open_explore(store: Store) -> None:
    store.view(replace(store.scene, page="explore"))


class DecisionMap(Plot):
    """A click makes a point the network's input, and a double click goes on to Explore."""

    def __init__(self, store: Store) -> None:
        self._captions: list[tuple[Lines, Rect]] = []
        super().__init__(store, N_("Decision map"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def _network(self) -> Network | None:
        return None if obstacle(self.store.work) else self.store.scene.model.network

    def spans(self) -> tuple[Span, Span]:
        plane = plane_of(self.store.work)
        return plane.x, plane.y

    def data_rect(self, sheet: Sheet) -> Rect:
        """Also finds room for the lines of text around the map."""
        work, em, whole = self.store.work, sheet.em, sheet.rect
        plane = plane_of(work)
        above, below = map_legend.lines(sheet, work, self._network())
        named = not plane.data.on_field
        left = 2.4 * em if max(map(abs, plane.y)) < 1000 else 3.8 * em
        top, bottom = (LINE * (len(above) + named) + 0.5) * em, (LINE * (len(below) + named) + 1.9) * em
        w, h = max(1, whole.w - left - 1), max(1, whole.h - top - bottom)
        stretch = 1 if plane.data.on_field and plane.up is not None else 1.4
        width, height = min(w, stretch * h), min(h, stretch * w)
        spare = (h - height) / 2
        under = whole.h - spare - LINE * em * len(below)
        self._captions = [(above, whole._replace(y=spare)), (below, whole._replace(y=under))]
        return Rect(*map(round, (left + (w - width) / 2, top + spare, width, height)))

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        work, network, look = self.store.work, self._network(), sheet.look
        task, plane, unit = task_of(work), plane_of(work), self._unit()
        if network is None or (plane.up is None and (unit or not task.data.classes)):
            return
        over = sweep(network, task, plane)
        if unit:
            pixels = signed(look, refined(over.z[unit[0] + 1][unit[1], None])[0], 0.55)
        elif task.data.classes:
            tones = tuple(map(series, range(len(task.data.classes))))
            best, lead = decisions(network, over)
            # However unsure the network is, its border shows.
            side = np.minimum(lead * (8 / max(float(lead.max()), 1e-6)), 1)
            pixels = shaded(look, tones, best, 0.3 * side + 0.7 * lead, _TINT)
        else:
            level = refined(_level(task.data, task.quantity(over.z[-1])))[0].clip(-1, 1)
            pixels = shaded(look, map_legend.LOW_HIGH, (level > 0).astype(np.intp), np.abs(level), 0.6)
        sheet.shapes.append(picture(frame.rect, pixels))

    def _unit(self) -> tuple[int, int] | None:
        return magnified(self.store.scene)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        work, network, em = self.store.work, self._network(), sheet.em
        task, plane, unit = task_of(work), plane_of(work), self._unit()
        sheet.shapes.append(_points(sheet.look, frame, task, plane))
        if network and plane.up is None and (unit or not task.data.classes):
            z = sweep(network, task, plane).z
            y = z[unit[0] + 1][unit[1], 0] if unit else task.quantity(z[-1][0, 0])
            self._draw_fit(sheet, frame, sweep_x(plane), y)
        if (row := self._followed()) is not None:
            x, y = frame.point(*plane.places(np.array([row]))[0])
            sheet.disc(x, y, 0.72 * em, stroke="ink", width=0.36)
            sheet.disc(x, y, 0.65 * em, stroke="selected", width=0.22)
        self._draw_axis_names(sheet, frame.rect, plane)
        for lines, rect in self._captions:
            draw_lines(sheet, lines, rect)

    def _draw_axis_names(self, sheet: Sheet, rect: Rect, plane: Plane) -> None:
        if not plane.data.on_field:
            names, em = plane.data.features, sheet.em
            up = plane.data.target if plane.up is None else str(names[plane.up])
            sheet.text(rect.x, rect.y - 0.85 * em, f"↑ {up}", "muted", fit=rect.w)
            along = f"{names[plane.along]} →"
            sheet.text(rect.right, rect.bottom + 2.3 * em, along, "muted", align="right", fit=rect.w)

    def _draw_fit(self, sheet: Sheet, frame: Frame, x: Array, y: Array) -> None:
        curve(sheet, frame, x, y, "accent", 0.22)

    # Following and placing points

    def _followed(self) -> int | None:
        return row_of(data_of(self.store.work), self.store.scene.model.inputs)

    def _nearest(self, x: float, y: float) -> int | None:
        rows = task_of(self.store.work).drawn_rows
        offsets = _pixels(self.frame, plane_of(self.store.work).places(rows)) - self.frame.point(x, y)
        distances = np.hypot(*offsets.T)
        return int(rows[distances.argmin()]) if (distances < self.store.look.em).any() else None

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        store, train = self.store, self.store.scene.train
        if not self.frame.contains(x, y):
            return False
        row = self._nearest(x, y)
        if event.button() != Qt.MouseButton.LeftButton:
            if placing(store.work) and row is not None:
                store.edit(with_points(store.work, train.points[:row] + train.points[row + 1 :]))
        elif placing(store.work) and train.pen is not None:
            return self._place(x, y, train.pen)
        elif row is not None and not obstacle(store.work):
            store.edit(following(store.work, row))
            if event.type() == event.Type.MouseButtonDblClick:
                open_explore(store)
        return False

    def dragged(self, x: float, y: float) -> None:
        pen = self.store.scene.train.pen
        if pen is not None and self.frame.contains(x, y) and self._nearest(x, y) is None:
            self._place(x, y, pen)

    def _place(self, x: float, y: float, pen: int) -> bool:
        points = (*self.store.scene.train.points, (round(x, 2), round(y, 2), pen))
        try:
            self.store.edit(with_points(self.store.work, points))
        except ValueError as error:
            self.store.notify(str(error))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and Right go through the points, and Enter to Explore."""
        if event.key() in _STEPS and not obstacle(self.store.work):
            rows, row = task_of(self.store.work).drawn_rows.tolist(), self._followed()
            x = task_of(self.store.work).data.x
            index, step = 0 if row is None else bisect_left(rows, row), _STEPS[event.key()]
            others = (rows[(index + step * k) % len(rows)] for k in range(1, len(rows) + 1))
            new = next((each for each in others if row is None or (x[each] != x[row]).any()), rows[0])
            self.store.edit(following(self.store.work, new))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            open_explore(self.store)
        else:
            event.ignore()

    def restyle(self) -> None:
        super().restyle()
        self.setAccessibleDescription(_("Left and Right pick a point. Enter follows it on Explore."))


def _pixels(frame: Frame, places: Array) -> Array:
    rect, corner, size = frame.rect, (frame.x[0], frame.y[1]), (np.ptp(frame.x), -np.ptp(frame.y))
    return np.asarray(((places - corner) / size).clip(0, 1) * (rect.w, rect.h) + (rect.x, rect.y))


def _level(data: Data, quantity: Array) -> Array:
    """From −1 at the lowest target to 1 at the highest."""
    low, high = data.target_range
    level: Array = (quantity.clip(low, high) - (low + high) / 2) / max((high - low) / 2, 1e-15)
    return level


@lru_cache(maxsize=8)
def _points(look: Look, frame: Frame, task: Task, plane: Plane) -> Group:
    data, shapes = task.data, []
    count = len(task.drawn_rows)
    radius = min(frame.rect.w, frame.rect.h) / 100 * min(3, max(0.7, 4.6 / max(count, 1) ** 0.25))
    radius = max(0.2 * look.em, min(radius, 0.6 * look.em))
    if data.classes or plane.up is None:
        tones = [series(k) for k in range(len(data.classes))] or ["muted"]
    else:
        low, high = map_legend.LOW_HIGH
        tones = [look.tint(high, k / (_GRADES - 1), low) for k in range(_GRADES)]
    for rows, hollow in ((task.train_rows[:SAMPLE], False), (task.test_rows[:SAMPLE], True)):
        places, y = _pixels(frame, plane.places(rows)), data.y[rows]
        kinds = y if data.classes else np.round((_level(data, y) + 1) / 2 * (len(tones) - 1))
        for kind in sorted(set(kinds.astype(int).tolist())):  # np.unique would import numpy.ma, slowly
            mark = marker(look, kind if data.classes else 0, tones[kind], radius, hollow)
            shapes.append(Scatter(mark, places[kinds == kind].tobytes()))
    return Group(frame.rect.grown(look.em), tuple(shapes))
