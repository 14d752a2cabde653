"""The selected layer as u = Wz + b. It edits like a spreadsheet, and blocks can be copied to and from one."""

from collections.abc import Hashable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from actviz.i18n import N_, _
from actviz.state.network import blocks, edits, focus
from actviz.state.schema.cell import Cell
from actviz.ui.kit.canvas import ARROW_MOVES
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.network_canvas import NetworkCanvas
from actviz.ui.pages.explore.equation import Equation


class Matrices(NetworkCanvas):
    """Arrows move, and with Shift mark a block. Alt with ↑ or ↓ changes the number."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Matrices"))

    def depends(self) -> object:
        return super().depends(), self.store.window.matrix_block

    def _mark(self, corners: tuple[Cell, Cell] | None) -> None:
        self.store.amend_window(matrix_block=corners)

    def _block(self) -> tuple[range, range] | None:
        """The marked rows and columns. The mark lasts while the selection is at one of its corners."""
        corners = self.store.window.matrix_block
        if not corners or corners[1] != self.current() or not self.quantity(corners[0]):
            return None
        rows, columns = zip(*(blocks.place_of(self.store.scene.model, cell) for cell in corners), strict=True)
        return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)

    def draw(self, sheet: Sheet) -> None:
        scene, block = self.store.scene, self._block()

        def is_marked(cell: Cell) -> bool:
            if block and cell.kind in ("weight", "bias"):
                row, column = blocks.place_of(scene.model, cell)
                return row in block[0] and column in block[1]
            return cell == focus.highlighted(scene)

        Equation(sheet, scene, is_marked).draw()

    def keys(self) -> list[Hashable]:
        layer, _unit = focus.selected_unit(self.store.scene)
        cells = edits.editable_cells(self.store.scene.model, self.current())
        return [cell for cell in cells if cell.layer == layer and cell.kind != "input"]

    def _extend(self, to: Cell) -> None:
        corners = self.store.window.matrix_block
        anchor = corners[0] if corners and self._block() else self.current()
        if {anchor.kind, to.kind} <= {"weight", "bias"}:
            self._mark((anchor, to))
        self.select(to)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_under(event)
        if spot and isinstance(spot.key, Cell) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._extend(spot.key)
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._mark(None)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        model, (layer, _unit) = self.store.scene.model, focus.selected_unit(self.store.scene)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._mark_all()
        elif event.key() in ARROW_MOVES and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            (row, column), (down, across) = blocks.place_of(model, self.current()), ARROW_MOVES[event.key()]
            row = max(0, min(row + down, model.sizes[layer + 1] - 1))
            to = blocks.cell_at(model, layer, row, max(0, column + across))
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._extend(to)
            else:
                self._mark(None)
                self.select(to)
        else:
            super().keyPressEvent(event)

    def _mark_all(self) -> None:
        first, *_between, last = self.keys()
        assert isinstance(first, Cell) and isinstance(last, Cell)
        self._mark((last, first))
        self.select(first)

    def copy(self) -> None:
        if block := self._block():
            QGuiApplication.clipboard().setText(
                blocks.copy_block(self.store.scene, self.current().layer, *block)
            )
        else:
            super().copy()

    def _paste_corner(self) -> Cell:
        if not (block := self._block()):
            return super()._paste_corner()
        return blocks.cell_at(self.store.scene.model, self.current().layer, block[0].start, block[1].start)

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        if key is not None and not self._block():
            self.select(key)
        menu.add(_("Select all"), self._mark_all, keys="Ctrl+A")
        menu.add(_("Copy"), self.copy, keys="Ctrl+C", enabled=self.quantity(self.current()) is not None)
        menu.add(_("Paste"), self.paste, keys="Ctrl+V")
