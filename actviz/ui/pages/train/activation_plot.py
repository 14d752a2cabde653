"""A hidden layer's activation, over the sums that the training points really give it."""

import math

import numpy as np
from PySide6.QtGui import QPainter

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state import numbers, plotting
from actviz.state.schema.base import Function
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.scene import Scene
from actviz.state.terms import ZEROS
from actviz.state.training import health
from actviz.state.training.data import task_of, training_problem
from actviz.state.training.map import selected_unit
from actviz.ui.kit.axes import Frame, Span, activation_curve
from actviz.ui.kit.chips import Chip, Lines, area_under_chips, draw_chips, wrap_chips
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Box, Rect, Shape, qcolour
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_BINS = 32
_BARS = 0.28  # their tint
_SUMS = N_("The bars count the units’ sums over the data, and so show which part of the function is in use.")


class ActivationPlot(Plot):
    def __init__(self, store: Store) -> None:
        self._lines: Lines = []
        super().__init__(store, N_("The activation, and the sums that reach it"))

    def _layer(self) -> int:
        unit = selected_unit(self.store.scene)
        scene = self.store.scene
        return unit[0] if unit else scene.explore.linked_layer(scene.model) or 0

    def _function(self) -> Function:
        return self.store.scene.model.layers[self._layer()].function

    def _layer_values(self) -> tuple[Array, Array] | None:
        """u and z of the layer, or of the picked unit."""
        work, unit = self.store.work, selected_unit(self.store.scene)
        if training_problem(work):
            return None
        us, zs = health.training_pass(work.scene.model.network, task_of(work))
        columns = slice(unit[1], unit[1] + 1) if unit else slice(None)
        return us[self._layer()][:, columns], zs[self._layer()][:, columns]

    def spans(self) -> tuple[Span, Span]:
        axes = plotting.axes(Scene(model=self.store.scene.model, explore=ExploreState(layer=self._layer())))
        return axes.x, axes.value

    def data_rect(self, sheet: Sheet) -> Rect:
        work, em, f = self.store.work, sheet.em, self._function().activation
        chips = [Chip(self._function().title, tone="ink", bold=True)]
        for parameter in f.definition.parameters:
            chips.append(Chip(f"{parameter.symbol} =", numbers.fixed(f.parameters[parameter.name]), 3))
        if values := self._layer_values():
            if unit := selected_unit(work.scene):
                size = health.gradient_size(work.scene.model.network, task_of(work), *unit)
                chips.append(Chip(_("gradient"), sheet.look.notation.fixed(size), 4))
            elif not f.definition.learned and (zeros := float((values[1] == 0).mean())):
                chips.append(Chip(_("zeros"), numbers.percent(zeros, 2), 2.6, term=ZEROS))
            bar = Box(Rect.around(0, 0, round(0.6 * em), em), sheet.look.tint("muted", _BARS))
            chips.append(Chip(_("sums {u}").format(u=sheet.look.notation.sum_letter), key=bar, term=_SUMS))
        self._lines = wrap_chips(sheet, chips, sheet.rect.w)
        return area_under_chips(sheet, self._lines, 2.4)

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        """Sums beyond the axis stand on its end bins, in a paler tone."""
        if values := self._layer_values():
            rect, (low, high) = frame.rect, frame.x
            places = (values[0][~np.isnan(values[0])] - low) * (_BINS / (high - low))
            below, *inside, above = np.bincount(
                (places + 1).clip(0, _BINS + 1).astype(np.intp), minlength=_BINS + 2
            ).tolist()
            whole = [below + inside[0], *inside[1:-1], inside[-1] + above]
            sheet.term(_SUMS, rect._replace(y=rect.cy, h=rect.h / 2))
            scale = 0.5 * rect.h / max(1, *whole)
            for counts, strength in ((whole, 0.4 * _BARS), (inside, _BARS))[not (below or above) :]:
                heights = tuple(math.ceil(scale * count) for count in counts)
                sheet.shapes.append(_Bars(rect, heights, sheet.look.tint("muted", strength)))

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        sheet.shapes += activation_curve(sheet.look, frame, self._function().activation)
        draw_chips(sheet, self._lines, sheet.rect)


class _Bars(Shape, frozen=True):
    """Side by side on the bottom of `rect`, with their heights in pixels."""

    rect: Rect
    heights: tuple[int, ...]
    colour: str

    def bounds(self) -> Rect:
        return self.rect._replace(y=self.rect.bottom - max(self.heights) - 1, h=max(self.heights) + 2)

    def paint(self, painter: QPainter) -> None:
        pitch, bottom, colour = self.rect.w / len(self.heights), round(self.rect.bottom), qcolour(self.colour)
        x, width = self.rect.x, max(1, round(pitch - 1))
        for index, height in enumerate(self.heights):
            if height:
                painter.fillRect(round(x + index * pitch), bottom - height, width, height, colour)
