"""The selected layer as u = Wz + b. It edits like a spreadsheet, and copies and pastes blocks with one."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from actviz.i18n import N_, _
from actviz.lesson.arithmetic.working import Figure, Figures, result, window
from actviz.lesson.explore import blocks, focus, stepper
from actviz.lesson.explore.state import Cell
from actviz.lesson.notation import Run, math
from actviz.ui.explore.network_canvas import NetworkCanvas
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_Entry = Callable[[int, int], tuple[Figure, Cell]]


class Matrices(NetworkCanvas):
    """Arrows move, and with Shift mark a block. Alt with ↑ or ↓ changes the number."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Matrices"))
        self._corners: tuple[Cell, Cell] | None = None

    def _block(self) -> tuple[range, range] | None:
        """The marked rows and columns. The mark lasts while the selection is at one of its corners."""
        if not self._corners or self._corners[1] != self.current() or not self.quantity(self._corners[0]):
            return None
        rows, columns = zip(
            *(blocks.place_of(self.store.scene.model, cell) for cell in self._corners), strict=True
        )
        return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)

    def draw(self, sheet: Sheet) -> None:
        scene, notation, em = self.store.scene, sheet.look.notation, sheet.em
        figures, (layer, unit) = Figures(scene, notation), focus.selected_unit(scene)
        sources, units = scene.model.sizes[layer : layer + 2]
        top, tallest = 2.3 * em, max(sources, units)
        size = max(
            1,
            min(
                1.25, (sheet.rect.h - top) / (1.5 * tallest * em), sheet.rect.w / ((3.6 * sources + 20) * em)
            ),
        )
        self._size, self._cell = size, ((2.1 + 0.5 * notation.digits) * size * em, 1.5 * size * em)
        most_rows = max(1, int((sheet.rect.h - top) / self._cell[1] + 0.01))
        most_columns = max(1, int((sheet.rect.w - 9.2 * em) / self._cell[0]) - 3)
        rows = window(units, most_rows, unit)
        columns = window(sources, most_columns, focus.selected_source(scene))
        inputs = window(sources, most_rows, focus.selected_source(scene))

        def number(cell: Cell) -> tuple[Figure, Cell]:
            return figures.cell(cell), cell

        def z(row: int, _column: int) -> tuple[Figure, Cell]:
            return figures.z(layer - 1, row), Cell("unit", layer - 1, row) if layer else Cell("input", 0, row)

        width = (min(len(columns), sources) + 3) * self._cell[0] + 9.2 * em
        x, one = max(0, (sheet.rect.w - width) / 2), range(1)
        parts: list[tuple[str, Run, range, range, tuple[int, int], _Entry]] = [
            (
                "",
                notation.u(layer),
                rows,
                one,
                (units, 1),
                lambda j, _i: (figures.u(layer, j), Cell("unit", layer, j)),
            ),
            (
                _relation(figures, layer),
                notation.symbol("W", layer),
                rows,
                columns,
                (units, sources),
                lambda j, i: number(Cell("weight", layer, j, i)),
            ),
            ("", notation.z(layer - 1), inputs, one, (sources, 1), z),
            (
                "+",
                notation.symbol("b", layer),
                rows,
                one,
                (units, 1),
                lambda j, _i: number(Cell("bias", layer, j)),
            ),
        ]
        for sign, name, down, across, shape, entry in parts:
            middle = (top + sheet.rect.h) / 2
            if sign:
                sheet.runs(x + 1.1 * em, middle, [math(sign)], 1.3, "centre")
            x += 2.2 * em if sign else 0.3 * em
            rect = Rect(
                x + 0.5 * em,
                middle - len(down) * self._cell[1] / 2,
                len(across) * self._cell[0],
                len(down) * self._cell[1],
            )
            self._draw_matrix(sheet, rect, down, across, entry)
            part = (len(down), len(across)) != shape
            extent = f" {down.start + 1}–{down.stop}" + (
                f" × {across.start + 1}–{across.stop}" if shape[1] > 1 else ""
            )
            sheet.runs(
                rect.cx, rect.y - 1.1 * em, [name, Run(extent * part, "muted")], 1 if part else 1.3, "centre"
            )
            x = rect.right + 0.55 * em

    def _draw_matrix(self, sheet: Sheet, rect: Rect, rows: range, columns: range, entry: _Entry) -> None:
        (width, height), block, model = self._cell, self._block(), self.store.scene.model
        for side, turn in (
            (rect.x - 0.3 * sheet.em, 0.4 * sheet.em),
            (rect.right + 0.3 * sheet.em, -0.4 * sheet.em),
        ):
            corners = (
                (side + turn, rect.y + 1),
                (side, rect.y + 1),
                (side, rect.bottom - 1),
                (side + turn, rect.bottom - 1),
            )
            sheet.path(corners, stroke="ink", width=0.09)
        for down, row in enumerate(rows):
            for across, column in enumerate(columns):
                figure, cell = entry(row, column)
                place = Rect(rect.x + across * width, rect.y + down * height, width, height)
                chosen = cell == self.current()
                if block and cell.kind in ("weight", "bias"):
                    chosen = all(
                        at in span for at, span in zip(blocks.place_of(model, cell), block, strict=True)
                    )
                if chosen:
                    sheet.box(
                        place.grown(-1), "selected", "ink" if cell == self.current() else "", radius=0.25
                    )
                tone, room = "ink" if chosen else figure.tone, width - 0.4 * sheet.em
                sheet.figure(
                    place.right - 0.25 * sheet.em,
                    place.cy,
                    figure.text,
                    room,
                    tone,
                    self._size,
                    cell.kind != "unit",
                    "right",
                )
                sheet.spot(cell, place, mask="" if cell.kind == "unit" else stepper.cell_key(cell))

    def keys(self) -> list[Hashable]:
        model, (layer, _unit) = self.store.scene.model, focus.selected_unit(self.store.scene)
        rows, columns = range(model.sizes[layer + 1]), range(model.sizes[layer] + 1)
        return [blocks.cell_at(model, layer, row, column) for row in rows for column in columns]

    def _extend(self, to: Cell) -> None:
        anchor = self._corners[0] if self._corners and self._block() else self.current()
        if {anchor.kind, to.kind} <= {"weight", "bias"}:
            self._corners = (anchor, to)
        self.select(to)
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position().x(), event.position().y())
        if spot and isinstance(spot.key, Cell) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._extend(spot.key)
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._corners = None
            self.redraw()
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        model, (layer, _unit) = self.store.scene.model, focus.selected_unit(self.store.scene)
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._mark_all()
        elif event.key() in _MOVES and not event.modifiers() & Qt.KeyboardModifier.AltModifier:
            (row, column), (down, across) = blocks.place_of(model, self.current()), _MOVES[event.key()]
            row = max(0, min(row + down, model.sizes[layer + 1] - 1))
            to = blocks.cell_at(model, layer, row, max(0, column + across))
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._extend(to)
            else:
                self._corners = None
                self.select(to)
        else:
            super().keyPressEvent(event)

    def _mark_all(self) -> None:
        first, *_between, last = self.keys()
        assert isinstance(first, Cell) and isinstance(last, Cell)
        self._corners = (last, first)
        self.select(first)
        self.redraw()

    def copy(self) -> None:
        if block := self._block():
            QGuiApplication.clipboard().setText(
                blocks.copied(self.store.scene.model, self.current().layer, *block)
            )
        else:
            super().copy()

    def paste(self, corner: Cell | None = None) -> None:
        block, layer = self._block(), self.current().layer
        super().paste(
            blocks.cell_at(self.store.scene.model, layer, block[0].start, block[1].start) if block else None
        )

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        if key is not None and not self._block():
            self.select(key)
        menu.add(_("Select all"), self._mark_all, keys="Ctrl+A")
        menu.add(_("Copy"), self.copy, keys="Ctrl+C", enabled=self.quantity(self.current()) is not None)
        menu.add(_("Paste"), self.paste, keys="Ctrl+V")


def _relation(figures: Figures, layer: int) -> str:
    """ "≈" if, in any row, the figures shown miss the u that is shown."""
    sources, units = map(range, figures.model.sizes[layer : layer + 2])
    zs = [figures.z(layer - 1, i).value for i in sources]
    for unit in units:
        products = (figures.cell(Cell("weight", layer, unit, i)).value * zs[i] for i in sources)
        by_hand = sum(products) + figures.cell(Cell("bias", layer, unit)).value
        if "≈" in result(by_hand, figures.u(layer, unit))[0].text:
            return "≈"
    return "="
