"""The network written out, with numbers that can be dragged and typed; and its loss."""

from collections.abc import Hashable
from functools import cache, partial

from actviz.core.breaks import break_at_zero
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.masks import masks_of
from actviz.state.network.focus import nearest_cell
from actviz.state.network.stepper import cell_key
from actviz.state.pages.shape.curve import Unit, curves_of, followed_unit
from actviz.state.pages.shape.curve_edits import with_followed
from actviz.state.pages.shape.curve_formula import Summand, write_unit, written_units
from actviz.state.schema.cell import Cell
from actviz.state.terms import unit_term
from actviz.state.training import health
from actviz.state.training.data import task_of
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.names import cell_name
from actviz.ui.network.network_canvas import NetworkCanvas
from actviz.ui.pages.shape.views import HEADING_SIZE, HEADING_Y

_SIZES = (1.5, 1.3, 1.15, 1)
_MAX_TERMS, _ROWS = 6, 2
_TOP, _ROW = 1.9, 2.2  # em

_TermRow = list[tuple[float, float, Summand]]
"""Each term with its left edge and its width."""


class CurveFormula(NetworkCanvas):
    shows_focus = True

    def __init__(self, store: Store) -> None:
        self._cell = Cell("unit")
        super().__init__(store, N_("The whole network"))

    def restyle(self) -> None:
        super().restyle()
        self.setFixedHeight(self.store.look.px(_TOP + _ROWS * _ROW))

    def depends(self) -> object:
        scene = self.store.scene
        return scene.model, scene.masked, scene.shape, task_of(self.store.work), self._cell

    def current(self) -> Cell:
        return nearest_cell(self._cell, self.store.scene.model.sizes)

    def select(self, key: Hashable) -> None:
        if isinstance(key, Cell):
            self._cell, output = key, len(self.store.scene.model.layers) - 1
            if key.layer < output:
                self.store.view(with_followed(self.store.scene, (key.layer, key.unit)))
            elif key.kind == "weight":
                self.store.view(with_followed(self.store.scene, (output - 1, key.source)))
            self.sync()

    def draw(self, sheet: Sheet) -> None:
        self._draw_scores(sheet)
        units = written_units(self.store.scene)
        count = _ROWS // len(units)
        for line, unit in enumerate(units):
            size, rows = self._fit_rows(sheet, unit, count)
            for number, row in enumerate(rows):
                y = (_TOP + _ROW * (line + number + 0.5 + (count - len(rows)) / 2)) * sheet.em
                for x, width, term in row:
                    self._draw_term(sheet, term, Rect(x, y - sheet.em, width, 2 * sheet.em), size)

    # The heading

    def _draw_scores(self, sheet: Sheet) -> None:
        scene, task, em = self.store.scene, task_of(self.store.work), sheet.em
        train, test = health.scores(scene.model.network, task)
        y, right = HEADING_Y * em, sheet.rect.right
        scores = [(_("Loss"), train.loss, "curve:loss")]
        if len(task.test_rows):
            scores = [(_("Test loss"), test.loss, "curve:test_loss"), *scores]
        for name, loss, mask in scores:
            text = (
                "?" if mask in masks_of(scene).keys else numbers.fixed(loss, sheet.look.notation.digits + 1)
            )
            room = sheet.measure(numbers.fixed(10, sheet.look.notation.digits + 2), 1.3, True)
            sheet.figure(right - room, y, text, room, size=1.3, bold=True)
            sheet.spot(
                None, Rect(right - room, 0, room, 2 * y), _("The mean of ½(y − t)² over the points"), mask
            )
            right -= room + 0.4 * em
            right -= sheet.text(right, y, name, "muted", HEADING_SIZE, align="right") + 0.6 * em
        sheet.text(0, y, self._heading(), size=HEADING_SIZE, bold=True, fit=right)

    def _heading(self) -> str:
        network = self.store.scene.model.network
        *hidden, _output = network.layers
        if len(hidden) == 1 or not all(break_at_zero(layer.activation) for layer in hidden):
            return _("The whole network")
        return _("{units} units make {joints} joints").format(
            units=sum(len(layer.biases) for layer in hidden),
            joints=len({round(joint.x, 6) for joint in curves_of(network).joints}),
        )

    # The formula

    def _fit_rows(self, sheet: Sheet, unit: Unit, count: int) -> tuple[float, list[_TermRow]]:
        """As large as fits in `count` rows. If no size does, some terms are left out."""
        write = cache(partial(write_unit, self.store.scene, sheet.look.notation, unit))
        terms = self.store.scene.model.sizes[unit[0]]
        tries = [(size, terms) for size in _SIZES if terms <= _MAX_TERMS]
        tries += [(size, kept) for size in _SIZES[2:] for kept in range(min(terms, _MAX_TERMS), 0, -1)]
        for size, kept in tries:
            if len(rows := _break_rows(sheet, write(kept), size)) <= count:
                break
        return size, rows[:count]

    def _draw_term(self, sheet: Sheet, term: Summand, rect: Rect, size: float) -> None:
        model, x, pad = self.store.scene.model, rect.x, 0.1 * sheet.em
        if term.unit and term.unit == followed_unit(self.store.scene):
            sheet.box(rect._replace(w=rect.w + pad), "selected", radius=0.3)
        sheet.term(term.unit and unit_term(term.unit), rect)
        for run, cell in term.pieces:
            width = sheet.measure_runs((run,), size)
            if cell:
                place = Rect(x - pad, rect.y, width + 2 * pad, rect.h)
                sheet.spot(cell, place, cell_name(model, cell), cell_key(cell))
                if self.hasFocus() and cell == self.current():
                    sheet.rule((place.x, place.bottom - pad), (place.right, place.bottom - pad), "ink", 0.125)
            x += sheet.runs(x, rect.cy, (run,), size)


def _break_rows(sheet: Sheet, terms: list[Summand], size: float) -> list[_TermRow]:
    """Later rows start under the first term after the equals sign."""
    rows: list[_TermRow] = [[]]
    x = 0.2 * sheet.em
    for term in terms:
        width = sheet.measure_runs((piece.run for piece in term.pieces), size)
        if x + width > sheet.rect.w - 0.3 * sheet.em and len(rows[0]) > 1:
            rows.append([])
            x = rows[0][1][0]
        rows[-1].append((x, width, term))
        x += width
    return rows
