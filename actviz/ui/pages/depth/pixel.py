"""One pixel worked out: its patch, the filter to edit, the sum, and its place on the activation."""

from collections.abc import Hashable, Iterator

from actviz.i18n import N_, _
from actviz.state.notation import Run, math, sign_tone
from actviz.state.pages.depth.detector import (
    FILTER,
    OUTPUT,
    PIXEL,
    U_MASK,
    Z_MASK,
    arithmetic,
    detection,
    patch,
    pixel,
)
from actviz.state.schema.depth import MAX_WEIGHT
from actviz.state.terms import NamedTerm
from actviz.ui.kit.axes import Frame, Span, activation_curve
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.depth.pictures import DetectorCanvas

_CELL = N_("Filter, row {row}, column {column}")
_WEIGHT = N_("This weight multiplies the pixel in the same place. Drag it, or click it and type.")
_DOT = N_("The chosen pixel: its response across, and its output up.")


class Filter(DetectorCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Filter"))

    def draw(self, sheet: Sheet) -> None:
        state, em, notation = self.store.scene.depth, sheet.em, sheet.look.notation
        room = sheet.rect
        size = max(1.1, min(room.w / 21, room.h / 10) / em)
        top = gap = 1.5 * size * em
        width = max(1, min((room.w - gap) / 2, 1.25 * (room.h - top)))
        height = min(1.25 * width, room.h - top)
        pixels = Rect.around(room.cx - (width + gap) / 2, room.cy + top / 2, width, height)
        weights = pixels._replace(x=pixels.right + gap)
        for rect, words, symbol in (
            (pixels, _("Pixels"), math("x", term=PIXEL)),
            (weights, _("Filter"), math("w", term=FILTER)),
        ):
            heading = Run(words + " ", "muted", bold=True), symbol
            sheet.runs(rect.cx, rect.y - 0.58 * top, heading, size, "centre")
        for cell, value in zip(_cells(pixels), patch(state), strict=True):
            sheet.box(cell, "#" + f"{round(255 * value):02x}" * 3, "line", 0.05, 0.25)
            ink = "#000000" if value > 0.46 else "#ffffff"
            sheet.figure(cell.cx, cell.cy, f"{value:.2f}", cell.w - 2, ink, size, align="centre")
        sheet.text(room.cx, pixels.cy, "×", "muted", 1.3 * size, align="centre")
        for index, (cell, weight) in enumerate(zip(_cells(weights), state.filter, strict=True)):
            tone = sign_tone(weight)
            sheet.box(cell, "selected" if index == self.current() else "card", tone)
            sheet.figure(cell.cx, cell.cy, notation.short(weight), cell.w - 4, tone, size, True, "centre")
            sheet.spot(index, cell)
            sheet.term(NamedTerm.of(_CELL, _WEIGHT, row=index // 3 + 1, column=index % 3 + 1), cell)

    def quantity(self, key: Hashable) -> Quantity | None:
        if not isinstance(key, int):
            return None

        def put(value: float) -> None:
            old = self.store.scene.depth.filter
            self.store.amend("depth", filter=(*old[:key], value, *old[key + 1 :]))

        return Quantity(
            lambda: _(_CELL).format(row=key // 3 + 1, column=key % 3 + 1),
            lambda: self.store.scene.depth.filter[key],
            put,
            minimum=-MAX_WEIGHT,
            maximum=MAX_WEIGHT,
        )


def _cells(rect: Rect) -> Iterator[Rect]:
    w, h = rect.w / 3, rect.h / 3
    return (Rect(rect.x + k % 3 * w, rect.y + k // 3 * h, w, h).grow(-0.03 * min(w, h)) for k in range(9))


class PixelSum(DetectorCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Arithmetic"), interactive=False)

    def draw(self, sheet: Sheet) -> None:
        scene, rect = self.store.scene, sheet.rect
        symbols, figures, output = arithmetic(scene.depth, scene.masked, sheet.look.notation)
        size = max(1, min(rect.h / 4.5, rect.w / 13) / sheet.em)  # by the room alone, so nothing jumps
        indent = sheet.measure_runs(symbols[:1], size)
        lines = [(0, symbols), (indent, figures), (0, output)]
        if indent + sheet.measure_runs(figures, size) > rect.w:
            lines[1:2] = [(indent, figures[:4]), (indent, figures[4:])]
        if sheet.measure_runs(output, size) > rect.w:
            lines[-1:] = [(0, output[:-2]), (indent, output[-2:])]
        pitch = min(rect.h / len(lines), 2.2 * size * sheet.em)
        for row, (x, runs) in enumerate(lines):
            sheet.runs(x + 2, rect.cy + (row - (len(lines) - 1) / 2) * pitch, runs, size)


class PixelPlot(Plot):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Plot of f(x)"))

    def depends(self) -> object:
        return self.store.scene.depth, self.store.scene.masked

    def spans(self) -> tuple[Span, Span]:
        return (-3.2, 3.2), (-1.3, 3.2)

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        state, rect, em = self.store.scene.depth, frame.rect, sheet.em
        sheet.shapes += activation_curve(sheet.look, frame, state.function.activation)
        sheet.runs(
            rect.x + 0.5 * em,
            rect.y + 0.8 * em,
            [math(f"f({sheet.look.notation.sum_letter})", term=OUTPUT)],
            1.2,
        )
        found, at = detection(state), pixel(state)
        u, z = float(found.u[at]), float(found.z[at])
        if frame.contains(u, z) and {U_MASK, Z_MASK}.isdisjoint(self.store.scene.masked):
            sheet.disc(*frame.point(u, z), 0.45 * em, "selected", "ink", 0.1)
            sheet.term(_DOT, Rect.around(*frame.point(u, z), em, em))
