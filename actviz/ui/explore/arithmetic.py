"""The selected unit's arithmetic, as large as fits."""

from typing import NamedTuple

from actviz.i18n import N_, _
from actviz.lesson.arithmetic.lines import working_lines
from actviz.lesson.arithmetic.working import Line
from actviz.lesson.explore import focus, stepper
from actviz.lesson.notation import Runs
from actviz.ui.explore.diagram import undefined_at
from actviz.ui.explore.names import unit_name
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Button
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_STAGE_NAMES = {
    "inputs": N_("Only the inputs are known"),
    "products": N_("Multiply by the weights"),
    "u": N_("Add up, with the bias"),
    "z": N_("Apply the activation"),
    "exp": N_("Take each exponential"),
    "total": N_("Add up the exponentials"),
    "loss": N_("Compare with the target"),
    "delta": N_("Find δ by the chain rule"),
    "gradient": N_("Find the gradients"),
}


class _Fit(NamedTuple):
    size: float
    most: int = 64
    symbols: bool = True
    joined: bool = False
    """Whether a line that continues the one above starts on the same row."""


# From the fullest and largest to the most frugal.
_FITS = (
    *(_Fit(size, joined=joined) for size in (1.45, 1.3, 1.15, 1) for joined in (False, True)),
    *(_Fit(1, most, symbols) for most in (16, 8, 4, 2, 1) for symbols in (True, False)),
)


class Arithmetic(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Arithmetic"), interactive=False)
        self._fitted: tuple[object, int] = (None, 0)
        tip = N_("Work out this network by hand, and have each value checked")
        self._practice = Button(store, N_("Practice"), self._open_practice, tip=tip)
        self._practice.setParent(self)
        self._practice.editing()

    def _open_practice(self) -> None:
        from actviz.ui.practice import open_practice

        open_practice(self.store, self.window())

    def depends(self) -> object:
        return focus.network_view(self.store.scene)

    def draw(self, sheet: Sheet) -> None:
        scene, em = self.store.scene, sheet.em
        top = self._draw_title(sheet)
        if problem := undefined_at(scene.model):
            sheet.paragraph(sheet.rect._replace(y=top + em, h=sheet.rect.h - top - em), problem, "error", 1.2)
            return
        # While only numbers change, the size may go down but never up again, so that nothing flickers.
        _model, *view = focus.network_view(scene)
        functions = [layer.function.name for layer in scene.model.layers]
        situation = (sheet.look, sheet.rect, scene.model.sizes, functions, view)
        start, slack = (self._fitted[1], 0) if self._fitted[0] == situation else (0, 1.5 * em)
        lines: dict[tuple[int, bool], list[Line]] = {}
        for index, (size, most, symbols, joined) in enumerate(_FITS[start:], start):
            if (most, symbols) not in lines:
                lines[most, symbols] = working_lines(scene, sheet.look.notation, most, symbols)
            shown = _joined(lines[most, symbols]) if joined else lines[most, symbols]
            rows = broken_rows(sheet, shown, size, sheet.rect.w - (slack if size > 1 else 0))
            pitch = max(1.45 * size * em, 2.05 * sheet.look.floor)
            wide = joined and any(x + sheet.measure_runs(runs, size) > sheet.rect.w for x, runs in rows)
            if len(rows) * pitch <= sheet.rect.h - top and not wide:
                self._fitted = (situation, index)
                break
        rows = rows[: int((sheet.rect.h - top) / pitch)]
        pitch = min((sheet.rect.h - top) / max(1, len(rows)), 2.1 * size * em)
        for index, (x, runs) in enumerate(rows):
            width = sheet.runs(x, top + (index + 0.47) * pitch, runs, size)
            # A line's result is its last run.
            for line in (line for line in shown if line.mask and line.chunks[-1][-1] is runs[-1]):
                sheet.spot(None, Rect(x, top + index * pitch, width, pitch), mask=line.mask)

    def _draw_title(self, sheet: Sheet) -> float:
        scene, look, y = self.store.scene, sheet.look, 0.7 * sheet.em
        name = unit_name(scene.model, *focus.selected_unit(scene))
        room = sheet.rect.w - sheet.text(
            0, y, name, "muted", 1 if look.presenting else 1.15, True, fit=0.6 * sheet.rect.w
        )
        right, button = sheet.rect.w, self._practice.sizeHint().width()
        if not (look.presenting or look.bare):
            self._practice.setGeometry(self.width() - button, 0, button, look.px(1.5))
            right, room = right - button - 0.8 * sheet.em, room - button - 0.8 * sheet.em
        now, index = stepper.stage(scene), stepper.place(scene)
        if now and index is not None:
            shares = now.kind == "z" and scene.model.layers[now.layer].function.name == "softmax"
            count = f"{index + 1} / {len(stepper.stages(scene))}"
            text = (_("Divide by the total") if shares else _(_STAGE_NAMES[now.kind])) + f"   {count}"
            text = text if sheet.measure(text, bold=True) < room - sheet.em else count
            sheet.text(right, y, text, "accent", bold=True, align="right")
        elif not (look.presenting or look.bare):
            hint = _("Click a unit to see its sum. Drag a number, or click it and type.")
            if sheet.measure(hint, 0.9) < room - sheet.em:
                sheet.text(right, y, hint, "muted", 0.9, align="right")
        return 1.5 * sheet.em


def _joined(lines: list[Line]) -> list[Line]:
    """Each continuation becomes one unbreakable chunk of its line, so it moves down whole if it must."""
    joined: list[Line] = []
    for line in lines:
        joined.append(Line((*joined.pop().chunks, line.runs), mask=line.mask) if line.continues else line)
    return joined


def broken_rows(sheet: Sheet, lines: list[Line], size: float, width: float) -> list[tuple[float, Runs]]:
    """The lines broken into rows, each with its indent."""
    rows: list[tuple[float, Runs]] = []
    indent = 0.0
    for line in lines:
        if not line.continues:
            indent = sheet.measure_runs(line.chunks[0][:1], size)
        x = indent if line.continues else 0.1 * sheet.em
        rows.append((x, ()))
        for chunk in line.chunks:
            extent = sheet.measure_runs(chunk, size)
            if rows[-1][1] and x + extent > width:
                x = indent + sheet.em
                rows.append((x, ()))
            rows[-1], x = (rows[-1][0], rows[-1][1] + chunk), x + extent
    return rows
