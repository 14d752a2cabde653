"""The selected unit's arithmetic, as large as fits."""

import math
from functools import partial

import numpy as np

from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.masks import masks_of
from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.lines import working_lines
from actviz.state.network.arithmetic.prediction import target_units
from actviz.state.network.arithmetic.working import Figures
from actviz.state.training.landscape_edits import landscape_of_cell
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Button
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.layer_table import output_rule, sum_rule
from actviz.ui.network.line_fitting import fit_lines
from actviz.ui.network.names import column_name, unit_name
from actviz.ui.scene.temporary_page import open_practice

_STEP_NAMES = {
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


class Arithmetic(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Arithmetic"), interactive=False)
        self._fitted: tuple[object, int] = (None, 0)
        tip = N_("Work out this network by hand, and have each value checked")
        self._practice = Button(store, N_("Practice"), partial(open_practice, store), tip=tip)
        self._practice.setParent(self)
        self._practice.editor_only()
        tip = N_("See the loss against the selected weight or bias")
        self._landscape = Button(store, N_("Landscape"), self._show_landscape, tip=tip)
        self._landscape.setParent(self)
        self._landscape.editor_only().when(self._has_landscape)

    def _has_landscape(self) -> bool:
        scene = self.store.scene
        return focus.selection(scene).kind in ("weight", "bias") and not scene.model.is_large

    def _show_landscape(self) -> None:
        self.store.edit(landscape_of_cell(self.store.scene, focus.selection(self.store.scene)))

    def depends(self) -> object:
        return focus.network_view(self.store.scene), masks_of(self.store.scene)

    def draw(self, sheet: Sheet) -> None:
        scene, em = self.store.scene, sheet.em
        top = self._draw_title(sheet)
        if problem := _undefined_message(Figures(scene, sheet.look.notation)):
            sheet.paragraph(sheet.rect._replace(y=top + em, h=sheet.rect.h - top - em), problem, "error", 1.2)
            return
        if not focus.highlighted(scene):
            self._draw_rule(sheet, (top + sheet.rect.h) / 2)
            return
        # While only numbers change, the size may go down but never up again, so that nothing flickers.
        _model, *view = focus.network_view(scene)
        functions = [layer.function.name for layer in scene.model.layers]
        situation = (sheet.look, sheet.rect, scene.model.sizes, functions, view)
        start, slack = (self._fitted[1], 0) if self._fitted[0] == situation else (0, 1.5 * em)
        area = sheet.rect._replace(y=top, h=sheet.rect.h - top)
        fitted = fit_lines(sheet, area, partial(working_lines, scene, sheet.look.notation), start, slack)
        self._fitted = (situation, fitted.layout_index)
        fitted.draw(sheet)

    def _draw_rule(self, sheet: Sheet, y: float) -> None:
        """What every unit of the layer does, while none is selected."""
        scene = self.store.scene
        layer, _unit = focus.selected_unit(scene)
        rules = sum_rule(sheet.look.notation, layer), output_rule(scene.model, sheet.look.notation, layer)
        for row, runs in enumerate(rules):
            sheet.runs(0.1 * sheet.em, y + (row - 0.5) * 2.6 * sheet.em, runs, 1.45)

    def _draw_title(self, sheet: Sheet) -> float:
        scene, look, y = self.store.scene, sheet.look, 0.7 * sheet.em
        measure = target_units(scene)
        name = unit_name(scene.model, *focus.selected_unit(scene), measure.name if measure else "")
        if not focus.highlighted(scene):
            layer = column_name(scene.model, focus.selected_unit(scene)[0] + 1)
            name = _("{layer}, any unit {index}").format(layer=layer, index="j")
        room = sheet.rect.w - sheet.text(
            0, y, name, "muted", 1 if look.presenting else 1.15, True, fit=0.6 * sheet.rect.w
        )
        right, buttons = sheet.rect.w, [self._practice, *[self._landscape] * self._has_landscape()]
        for button in buttons if look.editing else ():
            width = button.sizeHint().width()
            button.setGeometry(round(right) - width, 0, width, look.px(1.5))
            right, room = right - width - 0.8 * sheet.em, room - width - 0.8 * sheet.em
        now, index = stepper.stage(scene), stepper.place(scene)
        if now and index is not None:
            shares = now.kind == "z" and scene.model.layers[now.layer].function.name == "softmax"
            count = f"{index + 1} / {len(stepper.stages(scene))}"
            text = (_("Divide by the total") if shares else _(_STEP_NAMES[now.kind])) + f"   {count}"
            text = text if sheet.measure(text, bold=True) < room - sheet.em else count
            sheet.text(right, y, text, "accent", bold=True, align="right")
        elif not (look.presenting or look.bare):
            hint = _("Click a unit to see its sum. Drag a number, or click it and type.")
            if sheet.measure(hint, 0.9) < room - sheet.em:
                sheet.text(right, y, hint, "muted", 0.9, align="right")
        return 1.5 * sheet.em


def _undefined_message(figures: Figures) -> str:
    """A message if the forward pass gives inf or NaN, naming the first such unit."""
    model = figures.model
    for layer, z in enumerate(model.trace.z):
        if not all(map(math.isfinite, z.tolist())):
            unit = int(np.argmin(np.isfinite(z)))
            u = figures.u(layer, unit)
            return _("{unit}: {function} is undefined or too large at {u}").format(
                unit=unit_name(model, layer, unit),
                function=model.layers[layer].function.title,
                u="?" if u.text == "?" else numbers.short(u.exact),
            )
    return ""
