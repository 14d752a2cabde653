"""The sums of the units on screen, for the ringed point. Their weights and biases can be dragged."""

from collections.abc import Hashable

from actviz.i18n import N_, _
from actviz.state.masks import masks_of
from actviz.state.network.focus import nearest_cell
from actviz.state.network.space_stages import current_stage
from actviz.state.network.stepper import cell_key
from actviz.state.notation import ABOUT, EQUALS, Run, Runs, call, math
from actviz.state.pages.shape.curve_formula import FormulaPiece, NumberWriter, addend
from actviz.state.pages.shape.space import shown_units
from actviz.state.schema.cell import Cell
from actviz.state.terms import Kind, NetworkTerm, unit_term
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.names import cell_name
from actviz.ui.network.network_canvas import NetworkCanvas

_ROW = 2.0  # em
_SIZES = (1.4, 1.25, 1.1, 1)
_MAX_TERMS = 4

_Piece = tuple[Run, Cell | None, str]
"""With its cell and its mask, if it is a number."""
_Row = tuple[list[_Piece], list[_Piece], list[_Piece]]
"""The sum, its value, and the activation's."""


class Equations(NetworkCanvas):
    shows_focus = True

    def __init__(self, store: Store) -> None:
        self._cell = Cell("unit")
        super().__init__(store, N_("Weights"))

    def _layer(self) -> int:
        return max(0, current_stage(self.store.scene).layer)

    def sync(self) -> None:
        scene = self.store.scene
        rows = max(len(shown_units(scene, layer)) for layer in range(len(scene.model.layers)))
        self.setFixedHeight(self.store.look.px(_ROW * rows))
        super().sync()

    def depends(self) -> object:
        scene = self.store.scene
        return scene.model, scene.masked, self._layer(), scene.shape.space.units, self._cell

    def current(self) -> Cell:
        return nearest_cell(self._cell, self.store.scene.model.sizes)

    def select(self, key: Hashable) -> None:
        if isinstance(key, Cell):
            self._cell = key
            self.sync()

    def draw(self, sheet: Sheet) -> None:
        size, rows, widths = self._fit(sheet)
        for index, row in enumerate(rows):
            y, left = sheet.rect.cy + _ROW * sheet.em * (index - (len(rows) - 1) / 2), 0.2 * sheet.em
            for pieces, width in zip(row, widths, strict=False):
                self._draw_pieces(sheet, left, y, pieces, size)
                left += width

    def _fit(self, sheet: Sheet) -> tuple[float, list[_Row], list[float]]:
        """As large as fits. Failing that, it leaves out terms, and then the activation."""
        layer = self._layer()
        for terms, columns in ((_MAX_TERMS, 3), (3, 3), (3, 2), (2, 2), (1, 2)):
            rows = [self._write(layer, unit, terms) for unit in shown_units(self.store.scene, layer)]
            for size in _SIZES:
                widths = [
                    max(sheet.measure_runs((piece[0] for piece in pieces), size) for pieces in column)
                    for column in zip(*rows, strict=True)
                ][:columns]
                # Room for a longer value, so that the next column holds still.
                widths[1] = (
                    max(widths[1], sheet.measure(f" = {sheet.look.notation.fixed(-10)}", size, True))
                    + sheet.em
                )
                if sum(widths) < sheet.rect.w - 0.4 * sheet.em:
                    return size, rows, widths
        return size, rows, widths

    def _write(self, k: int, unit: int, max_terms: int) -> _Row:
        scene, notation = self.store.scene, self.store.look.notation
        layer, writer = scene.model.network.layers[k], NumberWriter(scene, notation)
        shown = range(min(max_terms, scene.model.sizes[k]))
        pieces = [FormulaPiece(notation.u(k, unit))]
        weights = writer.write(layer.weights[unit], shown, lambda j: Cell("weight", k, unit, j))
        for j, weight in enumerate(weights):
            source = (
                notation.z(k - 1, j)
                if k
                else math("x", str(j + 1), "′" if scene.model.scaling else "", term=unit_term((-1, j)))
            )
            pieces += [*(addend(weight) if j else (weight,)), FormulaPiece(Run(" ")), FormulaPiece(source)]
        pieces += [FormulaPiece(Run(" + ⋯"))] * (len(shown) < scene.model.sizes[k])
        pieces += addend(writer.write(layer.biases, range(unit, unit + 1), lambda j: Cell("bias", k, j))[0])
        pieces.insert(1, FormulaPiece(ABOUT if writer.rounded else EQUALS))
        softmax = layer.activation.name == "softmax"
        bent: Runs = (notation.z(k, unit), *(() if softmax else (EQUALS, *call("f", notation.u(k, unit)))))
        return (
            [(run, cell, cell_key(cell) if cell else "") for run, cell in pieces],
            self._result("u", k, unit, ABOUT if writer.rounded else EQUALS),
            [*((run, None, "") for run in bent), *self._result("z", k, unit, EQUALS)],
        )

    def _result(self, kind: Kind, k: int, unit: int, relation: Run) -> list[_Piece]:
        scene, key = self.store.scene, f"{kind}:{k}:{unit}"
        value = float(getattr(scene.model.trace, kind)[k][unit])
        text = "?" if masks_of(scene).hides(value, key) else self.store.look.notation.fixed(value)
        return [(relation, None, ""), (Run(text, bold=True, term=NetworkTerm(kind, k, (unit,))), None, key)]

    def _draw_pieces(self, sheet: Sheet, x: float, y: float, pieces: list[_Piece], size: float) -> None:
        pad = 0.15 * sheet.em
        for run, cell, mask in pieces:
            width = sheet.measure_runs((run,), size)
            place = Rect.around(x + width / 2, y, width + 2 * pad, 1.6 * sheet.em)
            if cell and self.hasFocus() and cell == self.current():
                sheet.box(place, "selected", radius=0.25)
            if mask:
                sheet.spot(
                    cell,
                    place,
                    cell_name(self.store.scene.model, cell) if cell else _("For the ringed point"),
                    mask,
                )
            x += sheet.runs(x, y, (run,), size)
