"""The first layer's units as pictures of their weights, and the outputs as bars."""

import numpy as np

from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.figure import Figure
from actviz.state.network import stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.notation import sign_tone
from actviz.state.pages.digits.working import product_figure, products_of
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model
from actviz.state.schema.table import MAX_CLASSES
from actviz.state.training import health
from actviz.state.training.data import task_of
from actviz.state.training.samples import has_rows
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.names import column_name, unit_name
from actviz.ui.network.pictures import blank_units, picture_grid, square_picture, weight_pixels
from actviz.ui.pages.digits.base import HEADING, DigitsCanvas, draw_heading
from actviz.ui.training.training_loop import TrainingLoop

_SILENT = 0.01  # of the layer's largest |z|
_FADED = 0.22  # of the colours' full strength


def _title(model: Model, layer: int) -> str:
    return f"{column_name(model, layer + 1)} · {model.layers[layer].function.title}"


class UnitPictures(DigitsCanvas):
    """Under each is its z; or, while a unit of the next layer is selected, what it adds to that one."""

    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        self._loop = loop
        super().__init__(store, N_("Weight pictures"))
        loop.toggled.connect(self.invalidate)

    def draw(self, sheet: Sheet) -> None:
        figures, em, look, selected = self.figures(), sheet.em, sheet.look, self.current()
        model, count = figures.model, figures.model.sizes[1]
        zs = [figures.z(0, unit) for unit in range(count)]
        votes = selected.layer == 1
        shown = [product_figure(figures, 1, selected.unit, unit) for unit in range(count)] if votes else zs
        values = products_of(figures, 1, selected.unit) if votes else figures.trace.z[0]
        known = np.array([each.text != "?" for each in shown]) & np.isfinite(values)
        shares = np.where(known, values, 0) / (np.abs(values[known]).max(initial=0) or 1)
        largest = max((abs(z.exact) for z in zs if z.text != "?"), default=0)
        zeros = {unit for unit, z in enumerate(zs) if z.text == "0"}
        dead = zeros and zeros & self._dead_units()
        draw_heading(sheet, _title(model, 0), *self._notes(figures, len(zeros), len(dead)))
        area = Rect(0, HEADING * em, sheet.rect.w, sheet.rect.h - HEADING * em)
        below = 0.45 * em + 1.15 * sheet.font_size(1)
        rects = picture_grid(area, count, 0.45 * em, below)
        if not (labelled := rects[0].w >= 2 * em):
            below = 0.3 * em
            rects = picture_grid(area, count, 0.2 * em, below)
        pixels = [weight_pixels(look, model.network.layers[0], strength) for strength in (1, _FADED)]
        digits, sign = look.notation.digits, numbers.MINUS * bool((shares < 0).any())
        while digits > 1 and sheet.measure(f"{sign}0.{'0' * digits}", bold=True) > rects[0].w - 0.4 * em:
            digits -= 1
        blank = blank_units(model.network.layers[0])
        for unit, (rect, z, figure) in enumerate(zip(rects, zs, shown, strict=True)):
            cell, share = Cell("unit", 0, unit), float(shares[unit])
            whole = Rect(rect.x, rect.y, rect.w, rect.h + below).grow(0.2 * em)
            if cell == selected:
                sheet.box(whole, "selected", "ink", radius=0.25)
            silent = z.text != "?" and abs(z.exact) <= _SILENT * largest
            sheet.shapes.append(square_picture(rect, pixels[silent][unit]))
            if blank[unit]:
                sheet.box(rect, stroke="grid", width=0.05, radius=0)
                sheet.text(rect.cx, rect.cy, "w ≈ 0" * labelled, "muted", 0.9, align="centre", fit=rect.w)
            tone = sign_tone(share) if votes or share < 0 else "accent"
            bar = Rect(rect.x, rect.bottom + 0.1 * em, rect.w, (0.3 if labelled else 0.2) * em)
            sheet.box(bar, "well", radius=0)
            if width := round(abs(share) * bar.w):
                sheet.box(Rect(bar.x, bar.y, width, bar.h), tone, radius=0)
            if labelled:
                text = _shorten(figure, digits)
                tone = "muted" if silent else tone if votes else "ink"
                if unit in dead:
                    text, tone = _("dead"), "error"
                y = bar.bottom + 0.6 * sheet.font_size(1)
                sheet.figure(rect.cx, y, text, rect.w + 0.2 * em, tone, 1, not silent, "centre")
            tip = f"{unit_name(model, 0, unit)}: {look.notation.output_letter} = {z.text}"
            if unit in dead:
                sheet.box(rect, stroke="error", width=0.05, radius=0)
                tip += "\n" + _("Dead: f and f′ are 0 for every training point")
            sheet.spot(cell, whole, tip, "" if votes else self.mask_key(stepper.key("z", 0, unit)))

    def _dead_units(self) -> set[int]:
        work = self.work
        if not has_rows(work) or len(work.scene.model.layers) == 1:
            return set()
        training = self._loop.running and work.scene.model == self.store.scene.model  # not after an undo
        network = self._loop.networks_to_measure()[0] if training else work.scene.model.network
        return {
            unit for unit, state in enumerate(health.states(network, task_of(work))[0]) if state == "dead"
        }

    def _notes(self, figures: Figures, zeros: int, dead: int) -> list[str]:
        """From the fullest to the shortest."""
        model, selected, z = figures.model, self.current(), figures.notation.output_letter
        if selected.layer == 1:
            name = model.output_labels[selected.unit][:20] if len(model.layers) == 2 else selected.unit + 1
            return [_("What each unit adds to “{name}”: w × {z}").format(name=name, z=z), f"w × {z}"]
        what = _("Each unit’s weights, and its {z}").format(z=z)
        count = _("{count} of {total} are exactly 0").format(count=zeros, total=model.sizes[1])
        counts = [_("{zeros}, {dead} of them dead").format(zeros=count, dead=dead)] * bool(dead) + [count]
        return [f"{what} · {counts[0]}", *counts] if zeros else [what]


def _shorten(figure: Figure, digits: int) -> str:
    """A power of ten has no room under a picture. The tooltip has it."""
    if figure.text == "?":
        return "?"
    return "≈0" if 0 < abs(figure.exact) < 0.5 * 10**-digits else numbers.fixed(figure.exact, digits)


class OutputBars(DigitsCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Output"))

    def draw(self, sheet: Sheet) -> None:
        figures, em, selected = self.figures(), sheet.em, self.current()
        model, layer = figures.model, len(figures.model.layers) - 1
        draw_heading(sheet, _title(model, layer))
        values, names = np.nan_to_num(figures.trace.z[-1]), model.output_labels
        units = sorted(np.argsort(-values, kind="stable")[:MAX_CLASSES].tolist())
        zs = [figures.z(layer, unit) for unit in units]
        asked, probable = any(z.text == "?" for z in zs), model.output in ("softmax", "sigmoid")
        full = 1 if probable else max((abs(z.exact) for z in zs if z.text != "?"), default=0) or 1
        pitch = min((sheet.rect.h - HEADING * em) / len(units), 3.2 * em)
        size = max(1, min(1.4, 0.55 * pitch / em))
        left = min(max(sheet.measure(names[unit], size, True) for unit in units), 0.35 * sheet.rect.w) + em
        room = sheet.measure("100.0%", size, True) + 0.25 * em * max(0, sheet.look.notation.digits - 3)
        for row, (unit, z) in enumerate(zip(units, zs, strict=True)):
            cell, rect = Cell("unit", layer, unit), Rect(0, HEADING * em + row * pitch, sheet.rect.w, pitch)
            if cell == selected:
                sheet.box(rect, "selected", "ink", radius=0.25)
            best = not asked and unit == values.argmax()
            sheet.text(0.4 * em, rect.cy, names[unit], size=size, bold=best, fit=left - 0.9 * em)
            track = Rect(left, rect.cy - 0.28 * pitch, max(1, rect.w - left - room - 0.9 * em), 0.56 * pitch)
            share = 0 if z.text == "?" else values[unit] / full
            sheet.bar(track, abs(share), "accent" if share > 0 else "negative")
            text = z.text if z.text == "?" or not probable else _percent(figures, z.exact)
            sheet.figure(rect.right - 0.4 * em, rect.cy, text, room, size=size, bold=best, align="right")
            tip = f"{unit_name(model, layer, unit)}: {figures.notation.output_letter} = {z.text}"
            sheet.spot(cell, rect, tip, self.mask_key(stepper.key("z", layer, unit)))


def _percent(figures: Figures, share: float) -> str:
    """A column of powers of ten would hide which outputs matter. Selecting one gives its value."""
    step = 10.0 ** -max(2, figures.notation.digits)
    if 0 < share < step or 1 - step < share < 1:
        return ("<" if share < step else ">") + figures.notation.percent(min(max(share, step), 1 - step))
    return figures.notation.percent(share)
