"""The preview's cells: the target is yellow, and what is left out is grey."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from actviz.formats.tables.draft import Reading
from actviz.i18n import _
from actviz.state.numbers import MINUS
from actviz.ui.kit.fonts import Face, font
from actviz.ui.kit.guard import guarded
from actviz.ui.kit.native import scroll_bar_style
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.text import elide
from actviz.ui.kit.theme import Look

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_MAX_FITTED_COLUMNS = 100  # measuring more would hold up the window
_ROOT = QModelIndex()
_TEXT, _INK, _FONT, _BACKGROUND, _ALIGN = map(
    int,
    (_Role.DisplayRole, _Role.ForegroundRole, _Role.FontRole, _Role.BackgroundRole, _Role.TextAlignmentRole),
)


class _Cells(QAbstractTableModel):
    def __init__(self, view: QTableView, look: Look, reading: Reading) -> None:
        super().__init__(view)
        self._view, self.look, self.reading = view, look, reading
        self._struck = QFont(font("regular", look.em))
        self._struck.setStrikeOut(True)

    @guarded
    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.reading.grid.lines)

    @guarded
    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.reading.grid.columns)

    @guarded
    def data(self, index: _Index, role: int = _TEXT) -> object:
        reading, row, column = self.reading, index.row(), index.column()
        if role == _TEXT:
            cells = reading.grid.columns[column]
            return cells.cell(row)[:100] if cells.codes[row] >= 0 else cells.cell(row).replace("-", MINUS)
        if role == _INK:
            return QColor(self.look.colour("ink" if reading.kept[row] and reading.uses(column) else "muted"))
        if role == _BACKGROUND and not (reading.kept[row] and reading.uses(column)):
            return QColor(self.look.colour("well"))
        if role == _BACKGROUND and column in (reading.likely_targets or [reading.choice.target]):
            return QColor(self.look.colour("selected"))
        if role == _FONT and not reading.kept[row]:
            return self._struck
        return Qt.AlignmentFlag.AlignCenter if role == _ALIGN else None

    @guarded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> object:
        if role not in (_TEXT, _INK, _FONT):
            return None
        reading, across = self.reading, orientation == Qt.Orientation.Horizontal
        used = across and reading.uses(section)
        face: Face = "bold" if used else "regular"
        if role == _TEXT:
            if across:
                lines = reading.grid.columns[section].name, reading.role(section)
                room = self._view.columnWidth(section) - 0.6 * self.look.em
                return "\n".join(elide(line, face, self.look.em, room) for line in lines)
            return str(reading.grid.lines[section])
        if role == _INK:
            return QColor(self.look.colour("accent" if used else "muted"))
        return font(face, self.look.em)


class PreviewTable(QTableView):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self.setAccessibleName(_("The table as it was understood"))
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()  # until there are rows
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(look.px(1.7))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().setResizeContentsPrecision(0)
        self.verticalHeader().setFixedWidth(look.px(4))
        self.horizontalHeader().setFixedHeight(look.px(3.3))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)  # Qt takes two lines as one
        self.horizontalHeader().setCursor(Qt.CursorShape.PointingHandCursor)
        colour = look.colour
        self.setStyleSheet(
            f"QTableView {{ border: 1px solid {colour('line')}; gridline-color: {colour('line')} }}"
            f"QHeaderView::section, QTableCornerButton::section {{ background: {colour('card')};"
            f" border: none; border-right: 1px solid {colour('line')};"
            f" border-bottom: 1px solid {colour('line')} }}" + scroll_bar_style(look)
        )
        self.setFont(font("regular", look.em))

    def show_reading(self, reading: Reading, room: int) -> None:
        """The columns share `room` pixels, unless they need more."""
        cells, sheet, columns = self.model(), Sheet(self._look), reading.grid.columns
        if isinstance(cells, _Cells) and cells.reading.grid is reading.grid:
            cells.reading = reading
            self.viewport().update()
            self.horizontalHeader().viewport().update()
            return
        self.setModel(_Cells(self, self._look, reading))
        self.verticalHeader().show()
        if cells:
            cells.deleteLater()
        if len(columns) > _MAX_FITTED_COLUMNS:
            self.horizontalHeader().setDefaultSectionSize(self._look.px(8))
            return
        texts = ((column.name, reading.role(k), column.cell(0)[:40]) for k, column in enumerate(columns))
        needs = [max(sheet.measure(text, bold=True) for text in each) + sheet.em for each in texts]
        needs = [max(6.5 * sheet.em, min(need, 16 * sheet.em)) for need in needs]
        room -= self._look.px(4) + self.verticalScrollBar().sizeHint().width() + 4
        spare = max(0, room - sum(needs)) / len(needs)
        for index, need in enumerate(needs):
            self.setColumnWidth(index, int(need + spare))


def brief(text: str, max_length: int = 240) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
