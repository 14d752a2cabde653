"""The three small plots: each unit's line, that line bent, and its weighted share."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QMouseEvent

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.notation import Runs, math
from actviz.state.pages.shape.curve import Joint, Unit, curves_of, draws_curve, followed_unit, shown_layer
from actviz.state.pages.shape.curve_edits import tilt_line, with_share
from actviz.state.schema.model import Model
from actviz.state.schema.train import FIELD
from actviz.state.terms import Term, unit_term
from actviz.state.training.map import plane_of
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.sheet import Place, Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.curve.base_plot import MAX_COLOURED, CurvePlot, unit_tone
from actviz.ui.pages.shape.curve_bundle import curve_bundle
from actviz.ui.pages.shape.views import HEADING_Y, draw_heading

_U_REACH = 5.5
_MAX_SHARE_REACH = 50
_LINE = N_("A unit’s sum is a straight line. The weight w is its slope, and the bias b its height at 0.")
_SUM = N_("A unit’s sum: each output of the layer before times its weight w, plus the bias b.")
_BEND = N_("A unit’s output: its sum after the activation function f.")
_SHARE = N_("A unit’s share of the network’s output: its own output times its weight v.")
_KNOB = N_("Drag it up or down to change this unit’s weight.")


class _Values(NamedTuple):
    heading: str
    symbols: Runs
    layer: int
    ys: Array
    """A column for each of that layer's units."""


class _UnitPlot(CurvePlot):
    """Its axes do not follow the weights, so they hold still in a drag and in training."""

    def values(self) -> _Values:
        raise NotImplementedError

    def knob(self) -> tuple[float, float] | None:
        """Where the selected unit's curve can be dragged."""
        return None

    def spans(self) -> tuple[Span, Span]:
        return (-FIELD, FIELD), (-_U_REACH, _U_REACH)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        (heading, symbols, layer, ys), x, unit = self.values(), self.curves.x, followed_unit(self.store.scene)
        selected, count = unit[1] if unit and unit[0] == layer else None, ys.shape[1]
        if count > MAX_COLOURED:
            sheet.shapes.append(curve_bundle(frame, x, ys.T, sheet.look.colour("axis")))
        else:
            for index in (k for k in range(count) if k != selected):
                curve(sheet, frame, x, ys[:, index], unit_tone(index, count), 0.1)
        if selected is not None:
            curve(sheet, frame, x, ys[:, selected], unit_tone(selected, count), 0.26)
            if not sheet.look.bare and (knob := self.knob()):
                self.draw_knob(sheet, "knob", frame.point(*knob), unit_tone(selected, count), _KNOB)
        width = sheet.runs(sheet.rect.right - 0.2 * sheet.em, HEADING_Y * sheet.em, symbols, 1.15, "right")
        draw_heading(sheet, heading, sheet.rect.w - width - 0.6 * sheet.em)

    def _unit_near(self, x: float, y: float) -> Unit | None:
        """That of the curve beside a point of the data."""
        _heading, _symbols, layer, ys = self.values()
        distances = np.fmin(
            np.abs(self.frame.pys(ys[np.abs(self.curves.x - x).argmin()]) - self.frame.py(y)), 1e9
        )
        return (layer, int(distances.argmin())) if distances.min() < self.store.look.em else None

    def term_at(self, x: float, y: float) -> Term | None:
        unit = self._unit_near(*self.frame.data(x, y)) if self.frame.rect.contains(x, y) else None
        return super().term_at(x, y) or (unit and unit_term(unit))

    def places_of(self, term: Term) -> list[Place]:
        """A unit's place is its curve."""
        _heading, _symbols, layer, ys = self.values()
        for index in (k for k in range(ys.shape[1]) if term == unit_term((layer, k))):
            points = zip(self.curves.x[::4].tolist(), ys[::4, index].tolist(), strict=True)
            pieces = (piece for piece in pairwise(points) if all(self.frame.contains(*end) for end in piece))
            return [(self.frame.point(*start), self.frame.point(*end)) for start, end in pieces]
        return super().places_of(term)

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        """Take hold of the knob, or else select the nearest curve."""
        if self.spot_under(event):
            return True
        self.follow(self._unit_near(x, y))
        return False


class LinePlot(_UnitPlot):
    def __init__(self, store: Store) -> None:
        self._pivot: Joint | None = None
        super().__init__(store, N_("Each unit draws a line"))

    def values(self) -> _Values:
        layer, notation = shown_layer(self.store.scene), self.store.look.notation
        u, z = notation.letters
        if layer:
            heading, symbols = _("Sums of bent lines"), math(f"{u} = Σ w {z} + b", term=_SUM)
        else:
            heading, symbols = _("Each unit draws a line"), math(f"{u} = w x + b", term=_LINE)
        return _Values(heading, (symbols,), layer, self.curves.trace.u[layer])

    def _joint(self) -> Joint | None:
        unit = followed_unit(self.store.scene)
        return next((each for each in self.curves.joints if each.unit == unit and not each.unit[0]), None)

    def knob(self) -> tuple[float, float] | None:
        if not (joint := self._joint()):
            return None
        return joint.x + _arm(joint), _arm(joint) * self.store.scene.model.layers[0].weights[joint.unit[1]][0]

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        self._pivot = self._joint()  # rounding would make it creep if it were read at every move
        return super().pressed(x, y, event)

    def dragged(self, x: float, y: float) -> None:
        if self._pivot and self._pivot.unit == followed_unit(self.store.scene):
            self.store.edit_model(tilt_line(self.store.scene.model, self._pivot, y / _arm(self._pivot)))


def _arm(joint: Joint) -> int:
    """From a joint to the knob that tilts its line."""
    return 1 if joint.x < FIELD - 1.15 else -1


class BendPlot(_UnitPlot):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("The activation bends it"))

    def values(self) -> _Values:
        scene = self.store.scene
        layer, (u, z) = shown_layer(scene), self.store.look.notation.letters
        function = scene.model.layers[layer].function
        heading = _("{function} bends it").format(function="f" if function.formula else function.title)
        if function.name == "identity":
            heading = _("Identity leaves it straight")
        return _Values(heading, (math(f"{z} = f({u})", term=_BEND),), layer, self.curves.trace.z[layer])

    def spans(self) -> tuple[Span, Span]:
        f = self.store.scene.model.network.layers[shown_layer(self.store.scene)].activation
        z = np.nan_to_num(f.value(np.linspace(-_U_REACH, _U_REACH, 45))).clip(-2 * _U_REACH, 2 * _U_REACH)
        low, high = min(0, float(z.min().round(1))), max(0.5, float(z.max().round(1)))
        return (-FIELD, FIELD), (low - 0.08 * (high - low), high + 0.08 * (high - low))


@lru_cache(maxsize=2)
def _highest_peak(model: Model) -> float:
    """Of the shares that turn back within the plot. A ramp may run out of it."""
    if not draws_curve(model):
        return 0
    sizes = np.abs(curves_of(model.network).shares)
    peaks = sizes.max(axis=0)
    return float(peaks[peaks > np.maximum(sizes[0], sizes[-1])].max(initial=0))


class SharePlot(_UnitPlot):
    def __init__(self, store: Store) -> None:
        self._held: tuple[int, float] | None = None
        super().__init__(store, N_("Its weight scales it"))

    def values(self) -> _Values:
        layer, (u, z) = shown_layer(self.store.scene), self.store.look.notation.letters
        if layer < len(self.store.scene.model.layers) - 2:
            symbols = (math(f"{u} = Σ w {z} + b", term=_SUM),)
            return _Values(_("The next layer"), symbols, layer + 1, self.curves.trace.u[layer + 1])
        return _Values(_("Its weight scales it"), (math(f"v {z}", term=_SHARE),), layer, self.curves.shares)

    def depends(self) -> object:
        return super().depends(), self.store.work.stored.model

    def spans(self) -> tuple[Span, Span]:
        """With room for the peaks that the scene opens with."""
        work = self.store.work
        reach = 2.2 * max(map(abs, plane_of(work).y))
        if shown_layer(work.scene) == len(work.stored.model.layers) - 2:
            reach = max(reach, min(1.1 * _highest_peak(work.stored.model), _MAX_SHARE_REACH))
        return (-FIELD, FIELD), (-reach, reach)

    def _knob_place(self) -> tuple[int, int] | None:
        """A row and the selected unit's column: where z is about ±1, or less to keep the share in sight."""
        unit, layers = followed_unit(self.store.scene), self.store.scene.model.layers
        if not unit or unit[0] != len(layers) - 2:
            return None
        wanted = 1 / max(1, 1.1 * abs(layers[-1].weights[0][unit[1]]) / self.frame.y[1])
        sizes = np.nan_to_num(np.abs(self.curves.trace.z[-2][:, unit[1]]))
        row = int((np.abs(sizes - wanted) + 0.01 * np.abs(self.curves.x)).argmin())
        return (row, unit[1]) if sizes[row] > 0.01 else None

    def knob(self) -> tuple[float, float] | None:
        place = self._knob_place()
        return place and (self.curves.x[place[0]], self.curves.shares[place])

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        place = self._knob_place()
        self._held = place and (place[1], self.curves.trace.z[-2][place])
        return super().pressed(x, y, event)

    def dragged(self, x: float, y: float) -> None:
        if self._held and self._knob_place() and self._held[0] < self.store.scene.model.sizes[-2]:
            self.store.edit_model(with_share(self.store.scene.model, *self._held, y))
