"""A race: each entrant's map with its figures, and one legend for all."""

import numpy as np
from PySide6.QtWidgets import QWidget

from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.core.traits import can_die
from actviz.i18n import _
from actviz.state import numbers
from actviz.state.terms import ACCURACY, DEAD, LOSS, TEST, ZEROS
from actviz.state.training import health
from actviz.state.training.data import Task, task_of, training_problem
from actviz.state.training.map import Plane, plane_of
from actviz.state.training.run import networks
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.markers import stroke
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.figure_table import FigureTable, lay_out_columns, lay_out_stacked
from actviz.ui.training.entrants import entrant_names, entrant_tone
from actviz.ui.training.map_legend import key_chips, note_lines


def _can_die(network: Network) -> bool:
    return any(can_die(layer.activation) for layer in network.layers[:-1])


class EntrantMap(DecisionMap):
    """Side by side, maps do without axes."""

    def __init__(self, store: Store, entrant: int) -> None:
        self._entrant = entrant
        super().__init__(store)

    def _network(self) -> Network | None:
        entrants = networks(self.store.scene)
        return None if training_problem(self.store.work) else entrants[min(self._entrant, len(entrants) - 1)]

    def _unit(self) -> None:
        return None

    def draw(self, sheet: Sheet) -> None:
        self.frame = frame = Frame(self.data_rect(sheet), *self.spans())
        self.draw_under(sheet, frame)
        sheet.box(frame.rect, stroke="line", width=0.05, radius=0)
        self.draw_data(sheet, frame)

    def data_rect(self, sheet: Sheet) -> Rect:
        """A square. The figures go beside it or under it, whichever leaves it larger."""
        network, em, (_x, _y, w, h) = self._network(), sheet.em, sheet.rect
        chips, top = self._figures(sheet, network) if network else [], round((LINE + 0.2) * em)
        gap, column = 0.7 * em, lay_out_columns(sheet, chips, 1)

        def side_with(table: FigureTable, beside: bool) -> float:
            if table.w > w or table.h > h - top:
                return 0
            return min(w - table.w - gap, h - top) if beside else min(w, h - top - table.h - 0.2 * em)

        layouts = (
            (column, True),
            (column, False),
            (lay_out_columns(sheet, chips, 2), False),
            (lay_out_stacked(sheet, chips), True),
        )
        table, beside = max(layouts, key=lambda layout: side_with(*layout))
        side = max(1, int(side_with(table, beside)))
        width = side + gap + table.w if beside else max(side, table.w)
        height = max(side, table.h) if beside else side + 0.2 * em + table.h
        rect = Rect(max(0, (w - width) // 2), top + max(0, (h - top - height) // 2), side, side)
        x, y = (rect.right + gap, rect.y) if beside else (rect.x, rect.bottom + 0.2 * em)
        figures = [([[chip]], Rect(x + across, y + down, w, h)) for chip, across, down in table.cells]
        title = [[self._title(sheet, w - rect.x)]] if network else []
        self._captions = [(title, Rect(rect.x, rect.y - top, w - rect.x, top)), *figures]
        return rect

    def _title(self, sheet: Sheet, room: float) -> Chip:
        scene, entrant = self.store.scene, min(self._entrant, len(self.store.scene.train.rivals))
        name, tone = entrant_names(scene, settings=True)[entrant], entrant_tone(scene, entrant)
        if sheet.measure(name, bold=True) > room - 2 * sheet.em:
            name = entrant_names(scene)[entrant]
        return Chip(name, key=stroke(sheet.look, tone, 0.25), tone=tone, bold=True)

    def _figures(self, sheet: Sheet, network: Network) -> list[Chip]:
        """An empty chip keeps the place of one that only another entrant has, so that the maps match."""
        task = task_of(self.store.work)
        train, test = health.scores(network, task)
        chips = [Chip(_("loss"), sheet.look.notation.fixed(train.loss), 3.6, term=LOSS)]
        if task.data.classes:
            chips.append(Chip(_("accuracy"), numbers.percent(train.accuracy), 3.2, term=ACCURACY))
            if len(task.test_rows) and not sheet.look.presenting:
                chips.append(Chip(_("test"), numbers.percent(test.accuracy), 3.2, term=TEST))
        chips.append(Chip(_("zeros"), numbers.percent(health.zero_share(network, task), 2), 2.4, term=ZEROS))
        if "dead" not in self.store.scene.omitted and any(map(_can_die, networks(self.store.scene))):
            dead = health.count(network, task, "dead")
            chips.append(
                Chip(_("dead"), str(dead), 1.2, term=DEAD) if dead or _can_die(network) else Chip("")
            )
        return chips

    def _draw_axis_names(self, sheet: Sheet, rect: Rect) -> None:
        """The legend names them."""

    def _draw_fit(self, sheet: Sheet, frame: Frame, x: Array, y: Array) -> None:
        if np.isfinite(y).all():
            points = map(frame.point, x[::2].tolist(), y[::2].tolist())
            sheet.path(points, stroke=entrant_tone(self.store.scene, self._entrant), width=0.18)


class RaceLegend(Drawn, QWidget):
    """One line for all the maps of a race."""

    def depends(self) -> tuple[Task, Plane]:
        return task_of(self.store.work), plane_of(self.store.work)

    def draw(self, sheet: Sheet) -> None:
        task, plane = self.depends()
        names, notes = task.data.features, note_lines(sheet, task, plane)
        axes = [Chip(f"→ {names[plane.along]}  ↑ {names[plane.up or 0]}")] if plane.held else []
        chips = [*key_chips(sheet.look, task, plane), *axes, *(chip for line in notes for chip in line)]
        lines = wrap_chips(sheet, chips, sheet.rect.w, 3)
        self.setFixedHeight(sheet.look.px(LINE * max(1, len(lines))))
        draw_chips(sheet, lines, sheet.rect)
