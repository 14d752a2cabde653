"""The selected unit’s sum, beside pixels × weights = products, or the units for and against it."""

import math
from functools import partial

import numpy as np

from actviz.i18n import N_, _
from actviz.state.figure import result
from actviz.state.network.arithmetic.working import Figures
from actviz.state.notation import math as math_run
from actviz.state.pages.digits.working import product_figure, products_of, sums_by_sign, unit_lines
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model
from actviz.ui.kit.colour_map import shade_by_sign
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet, Spot
from actviz.ui.kit.store import Store
from actviz.ui.network.line_fitting import fit_lines
from actviz.ui.network.names import unit_name
from actviz.ui.network.pictures import ink_pixels, picture_limit, square_picture, weight_pixels
from actviz.ui.pages.digits.base import HEADING, DigitsCanvas, draw_heading

_PICTURES = 0.5  # of the width, at most
_SUM = 31  # em that the longest line needs, with its gap


class UnitDetail(DigitsCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Arithmetic"), interactive=False)
        self.pictures: list[Rect] = []
        self._fitted: tuple[object, int] = (None, 0)

    def draw(self, sheet: Sheet) -> None:
        figures, em, cell = self.figures(), sheet.em, self.current()
        area = Rect(0, HEADING * em, sheet.rect.w, sheet.rect.h - HEADING * em)
        tall = area.h > 0.3 * area.w  # the card fills the page, and the sum goes under the pictures
        hint = _("Click a unit or an output to see its sum.") if sheet.look.editing and not tall else ""
        draw_heading(sheet, _title(figures.model, cell), hint)
        self.pictures = []
        width = min(_PICTURES * area.w, max(0.3 * area.w, area.w - _SUM * em))
        part = area._replace(h=0.65 * area.h) if tall else area._replace(w=width)
        right = _draw_votes(sheet, figures, cell, part) if cell.layer else self._draw_products(sheet, part)
        top = 0 if sheet.look.presenting else area.y - 0.4 * em
        lines = Rect(right + 1.5 * em, top, area.w - right - 1.5 * em, sheet.rect.h - top)
        if tall:
            lines = area._replace(y=part.bottom, h=area.h - part.h)
        # While only numbers change, the size may go down but never up again, so that nothing flickers.
        situation = (sheet.look, sheet.rect, cell, [layer.function.name for layer in figures.model.layers])
        start, slack = (self._fitted[1], 0) if self._fitted[0] == situation else (0, 1.5 * em)
        fitted = fit_lines(sheet, lines, partial(unit_lines, figures, cell.layer, cell.unit), start, slack)
        self._fitted = (situation, fitted.layout_index)
        fitted.draw(sheet, lines.x, self.mask_key)

    def _draw_products(self, sheet: Sheet, area: Rect) -> float:
        """Returns the right edge. The products have the weights' colour scale."""
        figures, em, look, unit = self.figures(), sheet.em, sheet.look, self.current().unit
        layer, x = figures.model.network.layers[0], np.nan_to_num(figures.trace.x)
        gap, largest = 2.2 * em, float(np.abs(x).max()) or 1
        side = max(1, int(min(area.h - 1.4 * em, (area.w - 2 * gap) / 3)))
        products = (products_of(figures, 0, unit) / (largest * picture_limit(layer))).clip(-1, 1)
        pictures = (
            ink_pixels(look, x / largest) if x.min() >= 0 else shade_by_sign(look, x[None] / largest, 1),
            weight_pixels(look, layer)[unit],
            shade_by_sign(look, np.append(products, 1)[None], 1)[0, :-1],  # the 1 fixes the scale
        )
        names = _("scaled pixels") if figures.model.scaling else _("pixels"), _("weights"), _("products")
        for k, (pixels, name, sign) in enumerate(zip(pictures, names, ("", "×", "="), strict=True)):
            rect = Rect(round(k * (side + gap)), round(area.y), side, side)
            sheet.shapes.append(square_picture(rect, pixels))
            sheet.box(rect, stroke="line", width=0.05, radius=0)
            sheet.text(
                rect.cx, rect.bottom + 0.75 * em, name, "muted", align="centre", fit=side + gap * (k > 0)
            )
            sheet.runs(rect.x - gap / 2, rect.cy, [math_run(sign)] if sign else [], 1.4, "centre")
            self.pictures.append(rect)
        return self.pictures[-1].right

    def spot_at(self, x: float, y: float) -> Spot | None:
        """Over a picture, the tooltip multiplies the pixel there."""
        for rect in (each for each in self.pictures if each.contains(x, y)):
            figures, unit = self.figures(), self.current().unit
            side = math.isqrt(figures.model.sizes[0])
            row, column = (min(side - 1, int(side * at / rect.w)) for at in (y - rect.y, x - rect.x))
            source = row * side + column
            pixel, weight = figures.z(-1, source), figures.cell(Cell("weight", 0, unit, source))
            product = result(pixel.value * weight.value, product_figure(figures, 0, unit, source))
            place = _("Row {row}, column {column}").format(row=row + 1, column=column + 1)
            sum_text = f"{pixel.operand.text} × {weight.operand.text}" + "".join(run.text for run in product)
            return Spot(None, rect, f"{place}: {sum_text}")
        return super().spot_at(x, y)


def _title(model: Model, cell: Cell) -> str:
    """An output's name is a digit, which without quotes would read as part of the unit's number."""
    is_output = cell.layer == len(model.layers) - 1
    name = _("“{name}”").format(name=model.output_labels[cell.unit]) if is_output else ""
    return unit_name(model, cell.layer, cell.unit, name)


def _draw_votes(sheet: Sheet, figures: Figures, cell: Cell, area: Rect) -> float:
    """The units with the largest products of each sign. Returns the right edge."""
    em, products = sheet.em, np.nan_to_num(products_of(figures, cell.layer, cell.unit))
    half, line = area.w / 2 - 0.6 * em, 1.25 * sheet.font_size(1)
    side = max(1, int(min(area.h - 3 * line - 0.3 * em, max(4.2 * em, half / 4.5))))
    room = max(1, int(half / (max(side, 3.4 * em) + 0.3 * em)))
    pitch, pixels = half / room, weight_pixels(sheet.look, figures.model.network.layers[0])
    titles = _("For: {sum} in all"), _("Against: {sum} in all")
    for sign, title, total in zip((1, -1), titles, sums_by_sign(figures, cell.layer, cell.unit), strict=True):
        left = 0 if sign > 0 else area.w - half
        sheet.text(left, area.y + 0.4 * line, title.format(sum=total.text), total.tone, bold=True, fit=half)
        sheet.rule((left, area.y + line), (left + half, area.y + line), total.tone)
        order = [unit for unit in np.argsort(-sign * products).tolist() if sign * products[unit] > 0]
        shown = [(unit, product_figure(figures, cell.layer, cell.unit, unit)) for unit in order[:room]]
        for place, (unit, product) in enumerate(each for each in shown if each[1].text != "?"):
            rect = Rect(left + (place + 0.5) * pitch - side / 2, area.y + line + 0.3 * em, side, side)
            if cell.layer == 1:
                sheet.shapes.append(square_picture(rect, pixels[unit]))
            name, y = _("unit {unit}").format(unit=unit + 1), rect.bottom + 0.5 * line
            name = name if sheet.measure(name, 0.9) < pitch else f"#{unit + 1}"
            sheet.text(rect.cx, y, name, "muted", 0.9, align="centre", fit=pitch)
            sheet.figure(rect.cx, y + line, product.text, pitch, total.tone, bold=True, align="centre")
            weight, z = (
                figures.cell(Cell("weight", cell.layer, cell.unit, unit)),
                figures.z(cell.layer - 1, unit),
            )
            tip = (
                f"{unit_name(figures.model, cell.layer - 1, unit)}: {weight.operand.text} × {z.operand.text}"
            )
            tip += "".join(run.text for run in result(weight.value * z.value, product))
            sheet.spot(Cell("unit", cell.layer - 1, unit), rect._replace(h=side + 2 * line), tip)
    return area.right
