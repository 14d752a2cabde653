"""The large plot: it follows the slider, its cube can be turned, and a perceptron's line can be dragged."""

from collections.abc import Callable, Hashable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.masks import masks_of
from actviz.state.network.space_stages import SpaceStage, amend_space, position_of
from actviz.state.pages.shape import convex
from actviz.state.pages.shape.space import MAX_SHOWN_UNITS, shown_units, turn_of, warp_of
from actviz.state.pages.shape.space_edits import line_of, with_line
from actviz.state.schema.shape import MAX_TILT, Turn
from actviz.state.training import health
from actviz.state.training.data import MAX_MEASURED_ROWS, task_of
from actviz.state.training.map import plane_of
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.markers import stroke
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.space.headings import stage_heading
from actviz.ui.pages.shape.space.plot import CREASE_TONE, SpacePlot
from actviz.ui.pages.shape.views import HEADING_SIZE, HEADING_Y
from actviz.ui.training.map_legend import key_chips

_ACCURACY = "space:accuracy"
_DEGREES_PER_EM, _DEGREES_PER_KEY = 7, 5
_HANDLE = N_("Drag this ring to turn the line. The weights follow.")


class MainPlot(SpacePlot):
    max_points = 2 * MAX_MEASURED_ROWS

    def __init__(self, store: Store) -> None:
        self._drag: Callable[[QPointF], None] | None = None
        self._moved = False
        super().__init__(store, N_("The plane, layer by layer"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def position(self) -> float:
        return position_of(self.store.scene)

    def heading(self, stage: SpaceStage) -> str:
        if len(self.store.scene.model.layers) == 1:
            return _("With no hidden layer, the border is straight")
        return stage_heading(self.store.work, stage, brief=False)

    def area(self) -> Rect:
        area = super().area()
        return area._replace(h=max(1, area.h - LINE * self.store.look.em))

    def draw(self, sheet: Sheet) -> None:
        super().draw(sheet)
        for index, (x, y) in enumerate(self._handles() if not sheet.look.bare else ()):
            sheet.disc(x, y, 0.55 * sheet.em, "card", "ink", 0.18)
            sheet.spot(index, Rect.around(x, y, 2 * sheet.em, 2 * sheet.em))
            sheet.term(_HANDLE, Rect.around(x, y, 1.2 * sheet.em, 1.2 * sheet.em))
        lines = wrap_chips(sheet, self._legend(sheet), sheet.rect.w, 1)
        draw_chips(sheet, lines, sheet.rect._replace(y=sheet.rect.h - LINE * sheet.em))

    def draw_heading(self, sheet: Sheet, room: float | None = None) -> None:
        scene, y = self.store.scene, HEADING_Y * sheet.em
        accuracy = health.scores(scene.model.network, task_of(self.store.work))[0].accuracy
        text = "?" if _ACCURACY in masks_of(scene).keys else numbers.percent(accuracy)
        width = sheet.measure(numbers.percent(1), 1.3, True)
        place = Rect(sheet.rect.right - width, 0, width, 2 * y)
        sheet.figure(place.right, y, text, width, size=1.3, bold=True, align="right")
        sheet.spot(None, place, _("The share of the training points that it gets right"), _ACCURACY)
        right = place.x - 0.45 * sheet.em
        right -= sheet.text(right, y, _("Accuracy"), "muted", HEADING_SIZE, align="right")
        super().draw_heading(sheet, right - sheet.em)

    def _legend(self, sheet: Sheet) -> list[Chip]:
        work, stage, look = self.store.work, self.nearest_stage(), sheet.look
        chips, count, warp = [], work.scene.model.sizes[stage.layer + 1], warp_of(work)
        if count > MAX_SHOWN_UNITS:
            first, second = (unit + 1 for unit in shown_units(work.scene, stage.layer))
            text = _("Only units {first} and {second} of {count} are shown")
            chips.append(Chip(text.format(first=first, second=second, count=count), tone="ink", bold=True))
        chips += [
            *key_chips(look, task_of(work), plane_of(work)),
            Chip(
                _("border"),
                key=stroke(look, "ink", 0.18),
                term=N_("Where the network’s answer changes class."),
            ),
        ]
        if len(warp.split(warp.x).creases):
            key, meaning = stroke(look, CREASE_TONE, 0.11), N_("Where a unit’s sum is 0.")
            chips.append(Chip(f"{look.notation.sum_letter} = 0", key=key, term=meaning))
        if look.editing and line_of(work.scene.model):
            chips.append(Chip(_("Drag the line, or turn it by a ring"), tone="accent"))
        elif look.editing and count == 3:
            chips.append(Chip(_("Drag to turn"), tone="accent"))
        return chips

    # A perceptron's line

    def _handles(self) -> list[Array]:
        """Two places on the line, in pixels."""
        stage = self.nearest_stage()
        camera = self.camera(stage)
        scores = self.scores(stage, camera) if line_of(self.store.scene.model) else None
        for piece in convex.borders(*scores) if scores else ():
            start, end = np.array(sorted(camera.polygon(piece)))[[0, -1]]
            return [start + share * (end - start) for share in (0.15, 0.85)]
        return []

    def _input_at(self, x: float, y: float) -> Array:
        """As the network receives it. The line cannot be dragged out of sight."""
        frame = self.camera(self.nearest_stage()).frame
        inside = Rect(x, y, 0, 0).move_inside(frame.rect.grow(-0.03 * frame.rect.w))
        return task_of(self.store.work).inputs(np.array(frame.data(inside.x, inside.y)))

    def _drag_line(self, pressed: QPointF, normal: Array) -> Callable[[QPointF], None]:
        """A ring turns it about the other ring. Anywhere else, it follows the pointer without turning."""
        model, spot = self.store.scene.model, self.spot_at(pressed.x(), pressed.y())
        ring = spot.key if spot and isinstance(spot.key, int) else None
        pivot = np.zeros(2) if ring is None else self._input_at(*self._handles()[1 - ring])

        def across(at: QPointF) -> Array:
            return np.asarray((self._input_at(at.x(), at.y()) - pivot)[::-1] * (1, -1))

        side = 0 if ring is None else np.sign(across(pressed) @ normal)

        def move(to: QPointF) -> None:
            direction = side * across(to) if side else normal if normal.any() else np.ones(2)
            if self.store.scene.model.sizes == model.sizes:
                with self.store.merge_edits(id(self)):
                    self.store.edit_model(with_line(model, self._input_at(to.x(), to.y()), direction))

        return move

    # Turning the cube

    def _is_solid(self) -> bool:
        return self.camera(self.nearest_stage()).is_solid

    def _turn(self, start: Turn, right: float, down: float) -> None:
        around, tilt = round(start[0] + right) % 360, max(-MAX_TILT, min(MAX_TILT, round(start[1] + down)))
        self.store.view(amend_space(self.store.scene, turn=(float(around), float(tilt))))

    def _drag_cube(self, pressed: QPointF) -> Callable[[QPointF], None]:
        start, rate = turn_of(self.store.scene, self.nearest_stage()), _DEGREES_PER_EM / self.store.look.em
        return lambda to: self._turn(start, rate * (to - pressed).x(), rate * (to - pressed).y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_MOVES and self._is_solid():
            down, right = (_DEGREES_PER_KEY * each for each in ARROW_MOVES[event.key()])
            self._turn(turn_of(self.store.scene, self.nearest_stage()), right, down)
        else:
            event.ignore()

    # The pointer

    def keys(self) -> list[Hashable]:
        return []

    def cursor_at(self, event: QMouseEvent) -> Qt.CursorShape:
        shape = super().cursor_at(event)
        draggable = line_of(self.store.scene.model) or self._is_solid()
        return Qt.CursorShape.OpenHandCursor if draggable and shape == Qt.CursorShape.ArrowCursor else shape

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self.store.settle()
        self._drag, self._moved = None, False
        if event.button() == Qt.MouseButton.LeftButton:
            if line := line_of(self.store.scene.model):
                self._drag = self._drag_line(event.position(), line[0])
            elif self._is_solid():
                self._drag = self._drag_cube(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons():
            self._moved = True
            self._drag(event.position())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None
        self.store.settle()
        if not self._moved:
            super().mouseReleaseEvent(event)
