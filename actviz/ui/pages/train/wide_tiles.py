"""What Train's diagram shows of wide layers, and in place of maps when the inputs are a picture."""

import math

from actviz.i18n import _
from actviz.state.network.arithmetic.working import Figures
from actviz.ui.kit.shapes import PictureGrid, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.network.geometry import is_banded
from actviz.ui.network.grids import square_grid
from actviz.ui.network.pictures import weight_pixels
from actviz.ui.network.wide_layers import draw_band, draw_grid, value_pixels
from actviz.ui.pages.train.unit_layout import Columns, around


def draw_bands(sheet: Sheet, sizes: tuple[int, ...], columns: Columns) -> None:
    """Each says how many weights it stands for, if it has room."""
    for layer in (k for k in range(len(sizes) - 1) if is_banded(sizes, k)):
        left, right = (around(tiles).grow(0.2 * sheet.em) for tiles in columns[layer : layer + 2])
        draw_band(sheet, left, right)
        lines = f"{sizes[layer]:,} × {sizes[layer + 1]:,}", _("weights")
        if max(sheet.measure(line, 0.9) for line in lines) < right.x - left.right:
            for line, down in zip(lines, (-0.6, 0.6), strict=True):
                x, y = (left.right + right.x) / 2, (left.cy + right.cy) / 2 + down * sheet.em
                sheet.text(x, y, line, "muted", 0.9, align="centre")


def draw_inputs(sheet: Sheet, figures: Figures, tile: Rect) -> None:
    """The current input, all in one tile."""
    grid = square_grid(tile, figures.model.sizes[0])
    draw_grid(sheet, grid, value_pixels(sheet, figures, -1))
    text = _("{count} inputs").format(count=f"{grid.total:,}")
    if sheet.measure(text, 0.9) < min(tile.w + sheet.em, 2 * tile.cx):
        sheet.text(tile.cx, grid.rect.bottom + 0.9 * sheet.em, text, "muted", 0.9, align="centre")


def draw_picture_units(sheet: Sheet, figures: Figures, columns: Columns) -> None:
    """The first layer's weights as pictures, and each later unit's z as a shade."""
    for layer, tiles in enumerate(columns[1:]):
        if layer:
            pixels, side = value_pixels(sheet, figures, layer), 1
        else:
            pixels = weight_pixels(sheet.look, figures.model.network.layers[0])
            side = math.isqrt(pixels.shape[1])
        insides = tuple(tile.grow(-1) for tile in tiles)
        sheet.shapes.append(PictureGrid(around(tiles), insides, pixels.tobytes(), side))
