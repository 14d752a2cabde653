"""The large plot: the network's curve beside its target, with joints to drag."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.core import traits
from actviz.core.datasets import CURVE_REACH
from actviz.i18n import N_, _
from actviz.state.notation import math
from actviz.state.pages.shape.curve import Joint, Unit, followed_unit, trace_at
from actviz.state.pages.shape.curve_edits import draw_stroke, move_end, move_joint
from actviz.state.schema.model import Model
from actviz.state.terms import SYMBOL_TERMS, TRUE_CURVE, Term, unit_term
from actviz.state.training.data import task_of
from actviz.state.training.map import plane_of
from actviz.ui.kit.axes import Frame, Span, curve
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.live import Explanation
from actviz.ui.kit.markers import place_marks, stroke
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.explanations import explain_term
from actviz.ui.pages.shape.curve.base_plot import MAX_COLOURED, CurvePlot, unit_tone
from actviz.ui.pages.shape.views import HEADING_Y, draw_heading
from actviz.ui.training.map_legend import key_chips
from actviz.ui.training.points import map_cloud, points
from actviz.ui.training.true_curve import true_curve, true_curve_key

_MAX_NUMBERED = 12  # units in a layer
_STEP = 0.05  # of an arrow key
_JOINT = N_("Its joint: here its sum crosses 0. Drag it, and the weights follow.")
_END = N_("The end of the network’s curve. Drag it up or down to tilt the last piece.")


class SumPlot(CurvePlot):
    """The joints of the first layer are round, and later ones square."""

    margins = (2.0, 2.1, 1.3, 1.9 + LINE)
    keys_hint = N_("Left and Right pick a joint. Up and Down move it, and so do Left and Right with Shift.")

    def __init__(self, store: Store) -> None:
        self._drag: Callable[[float, float], None] | None = None
        self._pen: Point = (0, 0)
        self._pressed_in: object = None
        super().__init__(store, N_("Add them up"))

    def depends(self) -> object:
        return super().depends(), task_of(self.store.work)

    def spans(self) -> tuple[Span, Span]:
        plane = plane_of(self.store.work)
        return plane.x, plane.y

    def _is_drawing(self) -> bool:
        return isinstance(self.store.scene.train.curve, tuple)

    def _shows_points(self) -> bool:
        """Many points without noise would only hide the target."""
        return bool(self.store.scene.train.noise) or self.store.scene.train.size < 100

    # Drawing

    def _active_stretches(self, frame: Frame, unit: Unit) -> list[Rect]:
        """Where the unit's u is positive."""
        x, positive = self.curves.x, self.curves.trace.u[unit[0]][:, unit[1]] > 0
        edges = np.flatnonzero(np.diff(positive, prepend=False, append=False)).reshape(-1, 2)
        ends = ((frame.px(x[first]), frame.px(x[after - 1])) for first, after in edges)
        return [frame.rect._replace(x=left, w=right - left) for left, right in ends]

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        if unit := followed_unit(self.store.scene):
            for rect in self._active_stretches(frame, unit):
                sheet.box(rect, sheet.look.tint("selected", 0.4), radius=0)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        work, curves, unit = self.store.work, self.curves, followed_unit(self.store.scene)
        sheet.runs(frame.rect.x + 0.4 * sheet.em, frame.rect.y + 0.7 * sheet.em, (math("y"),), 1.3)
        sheet.shapes.append(true_curve(sheet.look, frame, work.scene.train.curve))
        if self._shows_points():
            sheet.shapes += points(sheet.look, frame, task_of(work), plane_of(work))
        curve(sheet, frame, curves.x, curves.y, "accent", 0.26)
        if not sheet.look.bare and len(work.scene.model.layers) == 2 and np.isfinite(end := self._end()):
            self.draw_knob(sheet, "end", frame.point(CURVE_REACH, end), "accent", _END)
        self._draw_joints(sheet, frame, unit)
        width = draw_heading(sheet, _("Add them up"), sheet.rect.w)
        self._draw_hint(sheet, sheet.rect.w - width - sheet.em)
        self._draw_legend(sheet, frame, unit)

    def _end(self) -> float:
        return float(trace_at(self.store.scene.model.network, np.array([CURVE_REACH])).z[-1][0, 0])

    def _draw_joints(self, sheet: Sheet, frame: Frame, selected: Unit | None) -> None:
        """Where they crowd, they have no number. The selected unit's come last, and so lie on top."""
        joints, sizes, em = self.curves.joints, self.store.scene.model.sizes, sheet.em
        places = [frame.point(joint.x, joint.y) for joint in joints]
        xy = np.reshape(places, (-1, 2))
        dots: dict[tuple[int, str], list[Point]] = defaultdict(list)
        numbered = []
        for joint, at in zip(joints, places, strict=True):
            (layer, index), count = joint.unit, sizes[joint.unit[0] + 1]
            tone = unit_tone(index, count) if count <= MAX_COLOURED else "accent"
            sheet.spot(joint, Rect.around(*at, 1.8 * em, 1.8 * em))
            has_room = count <= _MAX_NUMBERED and (np.abs(xy - at).max(axis=1) < 1.4 * em).sum() == 1
            if joint.unit == selected or has_room:
                numbered.append((joint.unit == selected, layer, index, tone, at))
            else:
                dots[layer, tone].append(at)
        for (layer, tone), group in dots.items():
            dot = Sheet(sheet.look)
            dot.box(Rect.around(0, 0, 0.8 * em, 0.8 * em), tone, "card", 0.075, 0.08 if layer else 1)
            sheet.shapes.append(place_marks(dot.shapes[0], *group))
        for is_selected, layer, index, tone, at in sorted(numbered):
            fill, edge = ("selected", "ink") if is_selected else ("card", tone)
            sheet.box(Rect.around(*at, 1.6 * em, 1.6 * em), fill, edge, 0.125, 0.25 if layer else 1)
            sheet.text(*at, str(index + 1), bold=True, align="centre")

    def _draw_hint(self, sheet: Sheet, room: float) -> None:
        hint = _("Drag a joint, and the weights follow")
        if self._is_drawing():
            hint = _("Drag away from the joints to draw the target")
        if sheet.look.editing:
            sheet.text(sheet.rect.right, HEADING_Y * sheet.em, hint, "muted", align="right", fit=room)

    def _draw_legend(self, sheet: Sheet, frame: Frame, unit: Unit | None) -> None:
        look, work = sheet.look, self.store.work
        chips = [Chip(_("network"), key=stroke(look, "accent", 0.26), term=SYMBOL_TERMS["y"])]
        if self._shows_points():
            chips += key_chips(look, task_of(work), plane_of(work))
        else:
            chips.append(Chip(_("target"), key=true_curve_key(look), term=TRUE_CURVE))
        if unit:
            f = work.scene.model.network.layers[unit[0]].activation
            switches = traits.inactive(f, np.array([-1.0, 1.0])).tolist() == [True, False]
            text = _("unit {number} is on") if switches else _("unit {number} has {u} > 0")
            swatch = Sheet(look)
            swatch.box(Rect.around(0, 0, look.em, look.em), look.tint("selected", 0.6), "line", radius=0.15)
            label = text.format(number=unit[1] + 1, u=look.notation.sum_letter)
            chips.append(
                Chip(label, key=swatch.shapes[0], term=N_("Where the selected unit’s sum is above 0."))
            )
        area = Rect(frame.rect.x, sheet.rect.bottom - LINE * look.em, frame.rect.w, LINE * look.em)
        draw_chips(sheet, wrap_chips(sheet, chips, area.w, 1), area)

    # The pointer

    def clouds(self) -> list[Cloud]:
        work, joints, em = self.store.work, self.curves.joints, self.store.look.em
        places = [self.frame.point(joint.x, joint.y) for joint in joints]
        data = [map_cloud(self.frame, task_of(work), plane_of(work), 0.6 * em)] * self._shows_points()
        return [Cloud([unit_term(joint.unit) for joint in joints], places, 1.6 * em, 1.6 * em), *data]

    def explain(self, term: Term) -> Explanation:
        return explain_term(self.store.work, self.store.look.notation, term, _(_JOINT))

    def idle_cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.CrossCursor if self._is_drawing() else super().idle_cursor()

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        """Each move of a drag starts from the network as it is now, so that rounding does not add up."""
        spot, model, self._drag = self.spot_under(event), self.store.scene.model, None
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if spot and isinstance(spot.key, Joint):
            self.follow(spot.key.unit)
            held = self.frame.data(spot.rect.cx, spot.rect.cy)
            self._drag = partial(self._drag_joint, model, spot.key, (held[0] - x, held[1] - y))
        elif spot:
            self._drag = lambda _x, y: self.store.edit_model(move_end(model, self._inside(0, y)[1]))
        elif self._is_drawing():
            self._pen, self._drag = (x, y), self._draw_target
        else:
            self.follow(None)
        self._pressed_in = self.store.work.document, self.store.work.index, model.sizes
        return self._drag is not None

    def dragged(self, x: float, y: float) -> None:
        work = self.store.work
        if self._drag and self._pressed_in == (work.document, work.index, work.scene.model.sizes):
            self._drag(x, y)

    def _inside(self, x: float, y: float) -> Point:
        x, y = self.frame.data(*self.frame.point(x, y))
        return round(x, 2), round(y, 2)

    def _drag_joint(self, model: Model, joint: Joint, offset: Point, x: float, y: float) -> None:
        self.store.edit_model(move_joint(model, joint, *self._inside(x + offset[0], y + offset[1])))

    def _draw_target(self, x: float, y: float) -> None:
        start, self._pen = self._pen, (x, y)
        self.store.amend("train", curve=draw_stroke(self.store.scene.train.curve, start, (x, y)))

    # The keyboard

    def current_term(self) -> Term | None:
        unit = followed_unit(self.store.scene)
        return unit and unit_term(unit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        joints, unit = self.curves.joints, followed_unit(self.store.scene)
        if event.key() not in ARROW_MOVES or not joints:
            event.ignore()
            return
        (down, across), units = ARROW_MOVES[event.key()], list(dict.fromkeys(joint.unit for joint in joints))
        if unit not in units:
            self.follow(units[0])
        elif across and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.follow(units[(units.index(unit) + across) % len(units)])
        else:
            joint = next(joint for joint in joints if joint.unit == unit)
            offset = _STEP * across, -_STEP * down
            if not event.isAutoRepeat():
                self.store.settle()
            with self.store.merge_edits(id(self)):
                self._drag_joint(self.store.scene.model, joint, offset, joint.x, joint.y)
