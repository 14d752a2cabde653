"""The decision map: the data's points over the network's output on the plane."""

from functools import lru_cache

import numpy as np

from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.i18n import N_
from actviz.state.terms import RowTerm, Term
from actviz.state.training.data import data_of, row_of, task_of, training_problem
from actviz.state.training.map import (
    GridPass,
    decisions,
    forward_grid,
    grid_x,
    plane_of,
    selected_unit,
    upsample,
)
from actviz.state.training.row_text import describe_row
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.chips import LINE, Lines, draw_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.colour_map import picture, shade, shade_by_sign
from actviz.ui.kit.live import Explanation
from actviz.ui.kit.markers import followed_ring, place_marks
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Picture, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, series_tone
from actviz.ui.training import map_legend
from actviz.ui.training.points import level, map_cloud, points
from actviz.ui.training.true_curve import true_curve

_TINT = 0.36


class MapView(Plot):
    def __init__(self, store: Store) -> None:
        self._captions: list[tuple[Lines, Rect]] = []
        super().__init__(store, N_("Decision map"))

    def _network(self) -> Network | None:
        return None if training_problem(self.store.work) else self.store.scene.model.network

    def spans(self) -> tuple[Span, Span]:
        """Noise scatters points past a target curve's heights, and must not move the axes."""
        plane = plane_of(self.store.work)
        reach = 1 if data_of(self.store.work).target_curve is None else 1.4
        return plane.x, (reach * plane.y[0], reach * plane.y[1])

    def data_rect(self, sheet: Sheet) -> Rect:
        """Also finds room for the lines of text around the map."""
        work, em, whole = self.store.work, sheet.em, sheet.rect
        plane = plane_of(work)
        above, below = map_legend.lines(sheet, work, self._network())
        named = not data_of(work).on_field
        left = 2.4 * em if max(map(abs, plane.y)) < 1000 else 3.8 * em
        top, bottom = (LINE * (len(above) + named) + 0.5) * em, (LINE * (len(below) + named) + 1.9) * em
        w, h = max(1, whole.w - left - 1), max(1, whole.h - top - bottom)
        stretch = 1.4 if named or plane.up is None else 1
        width, height = min(w, stretch * h), min(h, stretch * w)
        spare = (h - height) / 2
        under = whole.h - spare - LINE * em * len(below)
        self._captions = [(above, whole._replace(y=spare)), (below, whole._replace(y=under))]
        return Rect(left + (w - width) / 2, top + spare, width, height).rounded()

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        work, network, look = self.store.work, self._network(), sheet.look
        task, plane, unit = task_of(work), plane_of(work), self._unit()
        if network is None or (plane.up is None and (unit or not task.data.classes)):
            return
        grid, rect = forward_grid(work, network), frame.rect
        if unit:
            shape = picture(rect, shade_by_sign(look, upsample(grid.z[unit[0] + 1][unit[1], None])[0], 0.55))
        elif task.data.classes:
            shape = _decision_picture(look, grid, len(task.data.classes), rect)
        else:
            levels = upsample(level(task.data, task.quantity(grid.z[-1])))[0].clip(-1, 1)
            high = (levels > 0).astype(np.intp)
            shape = picture(rect, shade(look, map_legend.LOW_HIGH, high, np.abs(levels), 0.6))
        sheet.shapes.append(shape)

    def _unit(self) -> tuple[int, int] | None:
        return selected_unit(self.store.scene)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        work, network = self.store.work, self._network()
        task, plane, unit = task_of(work), plane_of(work), self._unit()
        if task.data.target_curve is not None and not unit:
            sheet.shapes.append(true_curve(sheet.look, frame, task.data.target_curve))
        sheet.shapes += points(sheet.look, frame, task, plane)
        if network and plane.up is None and (unit or not task.data.classes):
            z = forward_grid(work, network).z
            y = z[unit[0] + 1][unit[1], 0] if unit else task.quantity(z[-1][0, 0])
            self._draw_fit(sheet, frame, grid_x(plane), y)
        if (row := self._followed()) is not None:
            place = frame.point(*plane.places(task.data, np.array([row]))[0])
            sheet.shapes.append(place_marks(followed_ring(sheet.look), place))
        self._draw_axis_names(sheet, frame.rect)
        for lines, rect in self._captions:
            draw_chips(sheet, lines, rect)

    def clouds(self) -> list[Cloud]:
        work = self.store.work
        return [map_cloud(self.frame, task_of(work), plane_of(work), 0.6 * self.store.look.em)]

    def explain(self, term: Term) -> Explanation | None:
        """In a race, each map answers for its own network."""
        if isinstance(term, RowTerm) and (network := self._network()):
            return Explanation((), describe_row(self.store.work, self.store.look.notation, term.row, network))
        return None

    def _draw_axis_names(self, sheet: Sheet, rect: Rect) -> None:
        data, plane = data_of(self.store.work), plane_of(self.store.work)
        if not data.on_field:
            names, em = data.features, sheet.em
            up = data.target if plane.up is None else str(names[plane.up])
            sheet.text(rect.x, rect.y - 0.85 * em, f"↑ {up}", "muted", fit=rect.w)
            along = f"{names[plane.along]} →"
            sheet.text(rect.right, rect.bottom + 2.3 * em, along, "muted", align="right", fit=rect.w)

    def _draw_fit(self, sheet: Sheet, frame: Frame, x: Array, y: Array) -> None:
        curve(sheet, frame, x, y, "accent", 0.22)

    def _followed(self) -> int | None:
        return row_of(data_of(self.store.work), self.store.scene.model.inputs)


@lru_cache(maxsize=4)
def _decision_picture(look: Look, grid: GridPass, classes: int, rect: Rect) -> Picture:
    return picture(rect, shade(look, tuple(map(series_tone, range(classes))), *decisions(grid), _TINT))
