"""The loss against one weight, with its tangent and the next step."""

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.masks import masks_of
from actviz.state.notation import math
from actviz.state.pages.shape.landscape import cut
from actviz.state.pages.shape.landscape_update import SLOPE_MASKS, hides_step
from actviz.state.training.descent import point_of
from actviz.state.training.surface import Pair, gradient_at
from actviz.ui.kit.axes import Frame, Span, curve, round_up
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.landscape.base_plot import (
    POINT_RADIUS,
    LandscapePlot,
    draw_arrow,
    draw_point,
    edge_point,
)
from actviz.ui.pages.shape.views import draw_heading
from actviz.ui.training.entrants import entrant_tones

_TANGENT = 0.3  # of the plot, to each side of the point
_LANDING = N_("Where one step leads, if only this weight changes.")


class SlopePlot(LandscapePlot):
    def __init__(self, store: Store) -> None:
        self._x: Array = np.zeros(0)
        self._losses: Array = np.zeros(0)
        self._next = 0.0
        self._taken: list[Rect] = []
        """By the axes' names and the tangent, which the label avoids."""
        super().__init__(store, N_("The loss against one weight"))

    def point_at(self, x: float, y: float) -> Pair:
        return x, point_of(self.store.scene)[1]

    def draw(self, sheet: Sheet) -> None:
        (own, *_rivals), steps = self.descents
        (value, held), self._next = point_of(self.store.scene), own.path(steps + 1)[-1][0]
        self._x, self._losses = cut(own.surface_at(steps), self.axes[0], held, value, self._next)
        super().draw(sheet)

    def spans(self) -> tuple[Span, Span]:
        highest = self._losses[np.isfinite(self._losses)].max(initial=1e-6)
        top = round_up(1.05 * highest, (1, 1.5, 2, 3, 4, 6, 8))
        return self.axes[0], (0, top)

    def _loss_at(self, value: float) -> float:
        return float(np.interp(value, self._x, self._losses))

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        scene, (value, _held) = self.store.scene, point_of(self.store.scene)
        self._taken = self.draw_axis_names(sheet, frame, math("E"))
        curve(sheet, frame, self._x, self._losses, "accent", 0.24)
        heading = _("One weight: the slope says which way")
        if self.descents.entrants[0].surface_at(0) is not self.descents.surfaces[0]:
            heading = _("One weight, for this step’s point")
        draw_heading(sheet, heading, sheet.rect.w)
        if frame.contains(value, loss := self._loss_at(value)):
            at = frame.point(value, loss)
            if SLOPE_MASKS[0] not in masks_of(scene).keys:
                self._draw_tangent(sheet, frame, value, loss)
            if not hides_step(scene, 0):
                self._draw_step(sheet, frame, at)
            draw_point(sheet, at)

    def _draw_tangent(self, sheet: Sheet, frame: Frame, value: float, loss: float) -> None:
        (own, *_rivals), steps = self.descents
        slope = float(gradient_at(own.surface_at(steps), point_of(self.store.scene))[0])
        if np.isfinite(slope):
            (left, right), (low, high) = frame.x, frame.y
            reach = _TANGENT / np.hypot(1 / (right - left), slope / (high - low))
            sides = ((value + side, loss + slope * side) for side in (-reach, reach))
            start, end = (edge_point(frame, (value, loss), side) for side in sides)
            sheet.line(start, end, "ink", 0.1, dashed=True)
            self._taken += [Rect.around(x, y, 1, 1) for x, y in np.linspace(start, end, 40).tolist()]

    def _draw_step(self, sheet: Sheet, frame: Frame, at: Point) -> None:
        scene, em = self.store.scene, sheet.em
        tone = entrant_tones(scene.model, scene.shape.landscape.rivals)[0]
        end, loss = (frame.point(self._next, 0)[0], at[1]), self._loss_at(self._next)
        if frame.contains(self._next, loss):
            sheet.line(end, landing := frame.point(self._next, loss), tone, 0.075, dashed=True)
            sheet.disc(*landing, 0.36 * em, tone)
            sheet.term(_LANDING, Rect.around(*landing, em, em))
        if draw_arrow(sheet, at, end, tone):
            self._draw_label(sheet, frame, _("one step"), tone, at, end)
        elif self._next == point_of(scene)[0]:
            self._draw_label(sheet, frame, _("no step"), tone, at, end)

    def _draw_label(self, sheet: Sheet, frame: Frame, text: str, tone: str, at: Point, end: Point) -> None:
        """Beside the arrow's tip if the curve leaves room there, and else above or below the arrow."""
        em, width = sheet.em, sheet.measure(text, bold=True)
        side = 1 if end[0] >= at[0] else -1
        beside = at[0] + side * (max(abs(end[0] - at[0]), POINT_RADIUS * em) + 0.5 * em + width / 2)
        middle = (at[0] + end[0]) / 2
        centres = [
            (beside, at[1]),
            *((x, at[1] + dy * em) for dy in (-1.4, 1.4, -2.6) for x in (beside, middle)),
        ]
        rects = [Rect.around(*centre, width, 1.3 * em).move_inside(frame.rect) for centre in centres]

        def is_clear(rect: Rect) -> bool:
            room = rect.grow(0.3 * em)
            xs = np.linspace(frame.data(room.x, 0)[0], frame.data(room.right, 0)[0], 9)
            ys = frame.pys(np.interp(xs, self._x, self._losses))
            covers = rect.grow(POINT_RADIUS * em).contains(*at) or rect.contains(middle, at[1])
            covers = covers or any(map(rect.overlaps, self._taken))
            return not covers and bool((ys < room.y).all() or (ys > room.bottom).all())

        if rect := next(filter(is_clear, rects), None):
            sheet.box(rect, "card", radius=0)
            sheet.text(rect.x, rect.cy, text, tone, bold=True)
