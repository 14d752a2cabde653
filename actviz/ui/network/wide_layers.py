"""Wide layers in the diagram: a grid of all their values, and a band in place of their edges."""

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.network import stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.network.pictures import picture_side
from actviz.state.schema.cell import Cell
from actviz.ui.kit.colour_map import Pixels, blend, picture, shade_by_sign
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet, Spot, part
from actviz.ui.network.geometry import Geometry
from actviz.ui.network.grids import UnitGrid
from actviz.ui.network.pictures import ink_pixels

_MIN_RULED = 0.45  # em: smaller cells have no lines between them


def draw_band(sheet: Sheet, left: Rect, right: Rect) -> None:
    """It stands for every edge between two columns."""
    corners = (left.right, left.y), (right.x, right.y), (right.x, right.bottom), (left.right, left.bottom)
    sheet.path(corners, fill="well")


@part
def draw_bands(sheet: Sheet, geometry: Geometry) -> None:
    for layer in filter(geometry.is_banded, range(len(geometry.columns) - 1)):
        draw_band(sheet, geometry.extent(layer), geometry.extent(layer + 1))


def draw_grid(sheet: Sheet, grid: UnitGrid, pixels: Pixels) -> None:
    """One colour for each cell."""
    rect, filled = grid.rect, np.full(grid.rows * grid.columns, blend(np.zeros(1), sheet.look.colour("card")))
    filled[: grid.total] = pixels
    sheet.shapes.append(picture(rect, filled.reshape(-1, grid.columns), smooth=False))
    if rect.w / grid.columns >= _MIN_RULED * sheet.em:
        for x in np.linspace(rect.x, rect.right, grid.columns + 1)[1:-1].tolist():
            sheet.rule((x, rect.y), (x, rect.bottom))
        for y in np.linspace(rect.y, rect.bottom, grid.rows + 1)[1:-1].tolist():
            sheet.rule((rect.x, y), (rect.right, y))
    sheet.box(rect.grow(1), stroke="axis", width=0.05, radius=0)


def value_pixels(sheet: Sheet, figures: Figures, layer: int) -> Pixels:
    """Darker for a larger value, and blank for a hidden one. Layer −1 is the inputs."""
    values = figures.trace.inputs(layer + 1)
    if layer < 0 and picture_side(figures.model):  # as measured, since scaling would blur the picture
        values = np.array(figures.model.inputs) - min(figures.model.inputs)
    return ink_pixels(sheet.look, np.abs(_shares(values, figures.hidden_values(layer))))


def _shares(values: Array, hidden: list[int]) -> Array:
    """Of the largest one that shows."""
    shown = np.where(np.isfinite(values), values, 0)
    shown[hidden] = 0
    return shown / (float(np.abs(shown).max()) or 1)


def draw_grids(sheet: Sheet, geometry: Geometry, figures: Figures, selection: Cell | None) -> None:
    """Each wide column's values, and beside the selected unit's sources its weights."""
    request = geometry.request
    for column, grid in enumerate(geometry.grids):
        if grid:
            draw_grid(sheet, grid, value_pixels(sheet, figures, column - 1))
            count = (_("{count} units") if column else _("{count} inputs")).format(count=f"{grid.total:,}")
            _draw_caption(sheet, grid, count)
            _draw_box_numbers(sheet, geometry, column)
            for unit in geometry.boxes(column):
                sheet.box(grid.cell(unit).grow(1), stroke="muted", width=0.05, radius=0)
            if selection and column in (request.column, request.column - 1):
                _mark(sheet, grid.cell(request.focus(column)))
    if selection and (grid := geometry.weight_grid):
        layer = request.column - 1
        weights = figures.model.layers[layer].weights[request.unit]
        shares = _shares(weights, figures.hidden_weights(layer, request.unit))
        draw_grid(sheet, grid, shade_by_sign(sheet.look, shares[None], 1)[0])
        _draw_caption(sheet, grid, _("Weights into unit {unit}").format(unit=request.unit + 1), _("Weights"))
        _mark(sheet, grid.cell(request.source))


def _mark(sheet: Sheet, cell: Rect) -> None:
    sheet.box(cell.grow(0.22 * sheet.em), stroke="selected", width=0.2, radius=0)
    sheet.box(cell.grow(0.28 * sheet.em), stroke="selected_edge", width=0.08, radius=0)


def _draw_caption(sheet: Sheet, grid: UnitGrid, *wordings: str) -> None:
    """The first that fits."""
    if text := next((each for each in wordings if sheet.measure(each, 0.9) <= grid.rect.w + sheet.em), ""):
        sheet.text(grid.rect.cx, grid.rect.bottom + 0.85 * sheet.em, text, "muted", 0.9, align="centre")


def _draw_box_numbers(sheet: Sheet, geometry: Geometry, column: int) -> None:
    """Under the boxes, which units they are."""
    boxes, extent = geometry.boxes(column), geometry.extent(column)
    if boxes:
        text = f"{boxes.start + 1}–{boxes.stop}" if len(boxes) > 1 else str(boxes.stop)
        text = _("{units} of {count}").format(units=text, count=f"{geometry.request.sizes[column]:,}")
        rect = Rect.around(extent.cx, geometry.bars.bottom - 0.6 * sheet.em, sheet.measure(text, 0.9), 1)
        sheet.text(max(0, rect.x), rect.cy, text, "muted", 0.9)


def grid_spot(geometry: Geometry, x: float, y: float, selected: bool) -> Spot | None:
    """The cell under the pointer. The weights are there only while a unit is `selected`."""
    for column, grid in enumerate(geometry.grids):
        if grid and (unit := grid.index_at(x, y)) is not None:
            cell = Cell("unit", column - 1, unit) if column else Cell("input", 0, unit)
            return Spot(cell, grid.cell(unit), mask=stepper.key("z" if column else "input", cell.layer, unit))
    if selected and (grid := geometry.weight_grid) and (source := grid.index_at(x, y)) is not None:
        cell = Cell("weight", geometry.request.column - 1, geometry.request.unit, source)
        return Spot(cell, grid.cell(source), mask=stepper.cell_key(cell))
    return None
