"""What takes the decision map's place when the data is pictures."""

import math
from collections.abc import Hashable

import numpy as np
from msgspec.structs import replace
from PySide6.QtGui import QMouseEvent

from actviz.core.network import Network
from actviz.core.training import classes_of
from actviz.i18n import N_, _
from actviz.state.schema.scene import Work
from actviz.state.terms import RowTerm
from actviz.state.training.data import data_of, row_of, task_of, training_problem
from actviz.state.training.edits import with_row
from actviz.state.training.samples import row_name
from actviz.ui.kit.axes import Span
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.pictures import ink_pixels, picture_grid, square_picture, weight_pixels
from actviz.ui.pages.train.race import EntrantMap
from actviz.ui.training.map_legend import accuracy_chips
from actviz.ui.training.training_loop import TrainingLoop

_TILE = 4.2  # em, about


def has_pictures(work: Work) -> bool:
    return data_of(work).full_ink is not None


class RowPictures(Canvas):
    """Some test rows with the network's answers. A click makes one the input; a double click opens Digits."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Pictures"))

    def draw(self, sheet: Sheet) -> None:
        work, em, look = self.store.work, sheet.em, sheet.look
        task, network = task_of(work), None if training_problem(work) else work.scene.model.network
        data, tested = task.data, len(task.test_rows) > 0
        title = Chip(_("Test pictures") if tested else _("Training pictures"), tone="ink", bold=True)
        key = [Chip(_("Under each is the answer; × is wrong"))] if network and data.classes else []
        above = wrap_chips(sheet, [title, *key], sheet.rect.w)
        scores = accuracy_chips(network, task) if network and data.classes else []
        below = wrap_chips(sheet, scores, sheet.rect.w)
        top, bottom = (LINE * len(above) + 0.3) * em, sheet.rect.h - LINE * len(below) * em
        draw_chips(sheet, above, sheet.rect)
        draw_chips(sheet, below, sheet.rect._replace(y=bottom))
        area, label = sheet.rect._replace(y=top, h=max(1, bottom - top)), 1.2 * sheet.font_size(1)
        count = math.ceil(area.w / (_TILE * em)) * max(1, round(area.h / (_TILE * em + label - 0.4 * em)))
        rows = (task.test_rows if tested else task.train_rows)[:count]
        answers = []
        if network and data.classes:
            with np.errstate(all="ignore"):
                answers = classes_of(network.propagate(task.inputs(data.x[rows]))[1][-1]).tolist()
        pixels, current = ink_pixels(look, data.x[rows] / (data.full_ink or 1)), self.current()
        for k, rect in enumerate(picture_grid(area, len(rows), 0.4 * em, label)):
            row, whole = int(rows[k]), rect._replace(h=rect.h + label).grow(0.15 * em)
            if row == current:
                sheet.box(whole, "selected", "ink", radius=0.25)
            sheet.shapes.append(square_picture(rect, pixels[k]))
            wrong = bool(answers) and answers[k] != int(data.y[row])
            sheet.box(rect, stroke="error" if wrong else "line", width=0.12 if wrong else 0.05, radius=0)
            if answers:
                text, y = "× " * wrong + str(data.classes[answers[k]]), rect.bottom + label / 2
                sheet.text(rect.cx, y, text, "error" if wrong else "ink", 1, wrong, "centre", rect.w)
            sheet.spot(row, whole, row_name(work, row))
            sheet.term(RowTerm(row), whole)

    def current(self) -> int | None:
        return row_of(data_of(self.store.work), self.store.scene.model.inputs)

    def select(self, key: Hashable) -> None:
        if isinstance(key, int) and not training_problem(self.store.work):
            self.store.edit(with_row(self.store.work, key))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.spot_under(event):
            self.store.view(replace(self.store.scene, page="digits"))


class EntrantPictures(EntrantMap):
    """In a race, the weights of an entrant's first layer."""

    def __init__(self, store: Store, entrant: int, loop: TrainingLoop) -> None:
        self._loop = loop
        super().__init__(store, entrant)
        loop.toggled.connect(self.invalidate)

    def _figures(self, sheet: Sheet, network: Network) -> list[Chip]:
        entrants = self._loop.networks_to_measure()
        return super()._figures(sheet, entrants[min(self._entrant, len(entrants) - 1)])

    def spans(self) -> tuple[Span, Span]:
        return (0, 1), (0, 1)

    def clouds(self) -> list[Cloud]:
        return []

    def current_term(self) -> None:
        return None

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        return False

    def draw(self, sheet: Sheet) -> None:
        area, network = self.data_rect(sheet), self._network()
        if network:
            pixels = weight_pixels(sheet.look, network.layers[0])
            sheet.shapes += map(square_picture, picture_grid(area, len(pixels), 0.1 * sheet.em), pixels)
        for lines, rect in self._captions:
            draw_chips(sheet, lines, rect)
