"""The data's points on a map: drawing them, and finding the one under the pointer."""

from functools import lru_cache

import numpy as np

from actviz.core.arrays import Array
from actviz.state.terms import RowTerm
from actviz.state.training.data import MAX_MEASURED_ROWS, Data, Task
from actviz.state.training.map import Plane
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.markers import Scatter, marker
from actviz.ui.kit.shapes import Group, Point, Shape
from actviz.ui.kit.theme import Look, series_tone
from actviz.ui.training.map_legend import quantity_tone

_GRADES = 9  # of colour, for points that have a quantity
_MAX_UNGROUPED = 100  # so few points are painted sooner than a cached picture of the whole map


def point_cloud(task: Task, pixels: Array, reach: float) -> Cloud:
    """`pixels` are the places of the task's drawn rows."""
    return Cloud(_row_terms(task), pixels, 2 * reach, 2 * reach)


def map_cloud(frame: Frame, task: Task, plane: Plane, reach: float) -> Cloud:
    return point_cloud(task, _pixels(frame, plane.places(task.data, task.drawn_rows)), reach)


def row_at(task: Task, cloud: Cloud, at: Point) -> int | None:
    index = cloud.index_at(*at)
    return None if index is None else int(task.drawn_rows[index])


@lru_cache(maxsize=1)
def _row_terms(task: Task) -> list[RowTerm]:
    return list(map(RowTerm, task.drawn_rows.tolist()))


def _pixels(frame: Frame, places: Array) -> Array:
    rect, (left, right), (low, high) = frame
    shares = (places - (left, high)) / (right - left, low - high)
    return np.asarray(shares.clip(0, 1) * (rect.w, rect.h) + (rect.x, rect.y))


def level(data: Data, quantity: Array) -> Array:
    """From −1 at the lowest target to 1 at the highest."""
    low, high = data.target_range
    levels: Array = (quantity.clip(low, high) - (low + high) / 2) / max((high - low) / 2, 1e-15)
    return levels


@lru_cache(maxsize=8)
def points(look: Look, frame: Frame, task: Task, plane: Plane) -> tuple[Shape, ...]:
    data, shapes = task.data, []
    count = len(task.drawn_rows)
    radius = min(frame.rect.w, frame.rect.h) / 100 * min(3, max(0.7, 4.6 / max(count, 1) ** 0.25))
    radius = round(4 * max(0.2 * look.em, min(radius, 0.6 * look.em))) / 4
    if data.classes or plane.up is None:
        tones = [series_tone(k) for k in range(len(data.classes))] or ["muted"]
    else:
        tones = [quantity_tone(look, k / (_GRADES - 1)) for k in range(_GRADES)]
    for rows, hollow in ((task.solid_rows, False), (task.test_rows[:MAX_MEASURED_ROWS], True)):
        places, y = _pixels(frame, plane.places(data, rows)), data.y[rows]
        kinds = y if data.classes else np.round((level(data, y) + 1) / 2 * (len(tones) - 1))
        for kind in sorted(set(kinds.astype(int).tolist())):  # np.unique would import numpy.ma, slowly
            mark = marker(look, kind if data.classes else 0, tones[kind], radius, hollow)
            shapes.append(Scatter(mark, places[kinds == kind].tobytes()))
    return tuple(shapes) if count <= _MAX_UNGROUPED else (Group(frame.rect.grow(look.em), tuple(shapes)),)
