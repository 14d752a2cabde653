"""The function's typeset formulas, and its card of facts."""

import math

from PySide6.QtCore import QSize

from actviz.core.activation import Activation, Definition
from actviz.core.traits import traits
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.network import focus
from actviz.state.terms import PHI, SYMBOL_TERMS
from actviz.ui.kit import typeset
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Label
from actviz.ui.kit.shapes import Drawing, Rect
from actviz.ui.kit.sheet import LEADING, Sheet
from actviz.ui.kit.store import Store

_MAX_SIZE, _APART, _BELOW = 1.35, 1.8, 0.7  # em: the type, and the gap beside or below f
_SYMBOL_NOTES = {
    r"\sigma": N_("σ (sigma) is the sigmoid, 1 / (1 + exp(−x))."),
    r"\Phi": PHI,
}


def symbol_note(store: Store) -> Label:
    """A sentence for each function that the formulas use without defining it."""

    def note() -> str:
        return " ".join(map(_, _notes(focus.function(store.scene).activation.definition)))

    return Label(store, note, size=0.9, wraps=True).editor_only().when(note)


def _notes(definition: Definition) -> list[str]:
    source = "".join(typeset.equations(definition))
    return [note for symbol, note in _SYMBOL_NOTES.items() if symbol in source]


class Formulas(Canvas):
    """f and f′ side by side or stacked, whichever is larger. On a projector, only what stays readable."""

    large = False  # its height follows the formulas
    fixed_height = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Formulas"), interactive=False)

    def depends(self) -> Definition:
        return focus.function(self.store.scene).activation.definition

    def _sources(self) -> tuple[str, str]:
        return typeset.equations(self.depends())

    def draw(self, sheet: Sheet) -> None:
        f, slope = map(typeset.formula, self._sources())
        width, height = sheet.rect.w / sheet.em, sheet.rect.h / sheet.em
        min_size = self._min_size()
        max_size = max(_MAX_SIZE, min_size)
        beside = min(
            max_size, (width - _APART) / (f.width + slope.width), height / max(f.height, slope.height)
        )
        stacked = min(
            max_size, width / max(f.width, slope.width), (height - _BELOW) / (f.height + slope.height)
        )
        function, editing = focus.function(self.store.scene), sheet.look.editing
        fitting = [each for each in (f, slope) if min(width / each.width, height / each.height) >= min_size]
        if function.formula and not editing and (f not in fitting or self._sources()[0].endswith("dots")):
            sheet.text(0, sheet.rect.cy, function.title, bold=True, fit=sheet.rect.w)
        elif max(beside, stacked) < min_size:
            # The editor, where there is one, already shows a typed f.
            for each in fitting[-1:] if editing else fitting[:1]:
                sheet.formula(0, sheet.rect.cy, each, min_size)
        elif beside >= stacked:
            left = max(sheet.formula(0, sheet.rect.cy, f, beside) + _APART * sheet.em, sheet.rect.cx)
            sheet.formula(min(left, (width - slope.width * beside) * sheet.em), sheet.rect.cy, slope, beside)
        else:
            top = (height - _BELOW - stacked * (f.height + slope.height)) / 2
            _draw_from(sheet, top, f, stacked)
            _draw_from(sheet, top + stacked * f.height + _BELOW, slope, stacked)
        if len(sheet.shapes) == 2:
            for symbol, shape in zip(("f", "f′"), sheet.shapes, strict=True):
                sheet.term(SYMBOL_TERMS[symbol], shape.bounds())

    def _min_size(self) -> float:
        """Exponents are 0.7 times the size, and must not fall below a projector's smallest text."""
        return (1.43 if "^" in "".join(self._sources()) else 1) if self.store.look.presenting else 0.6

    def sizeHint(self) -> QSize:
        look, (f, slope), size = self.store.look, map(typeset.formula, self._sources()), self._min_size()
        size = size if look.presenting else 1
        room, stacked = self.width() / look.em, size * (f.height + slope.height) + _BELOW + 0.1
        beside = size * (f.width + slope.width) + _APART <= room
        if not look.presenting:
            return QSize(0, look.px(4 if beside else max(4, min(stacked, 5.5))))
        if beside:  # one line is drawn larger, and needs room for the tail of its f
            return QSize(0, look.px(max(2, size * max(f.height, slope.height) + 0.3)))
        if size * max(f.width, slope.width) <= room and stacked < 6.5:
            return QSize(0, look.px(stacked))
        if size * f.width <= room:
            return QSize(0, look.px(size * f.height + 0.3))
        return QSize(0, look.px(1.5) if self.depends().typed else 1)


def _draw_from(sheet: Sheet, top: float, formula: typeset.Formula, size: float) -> None:
    """With its top edge `top` em down, wherever its baseline then falls."""
    rect = Rect(0, *(round(sheet.em * ems) for ems in (top, size * formula.width, size * formula.height)))
    sheet.shapes.append(Drawing(rect, formula.svg, sheet.look.colour("ink")))


def facts(f: Activation) -> list[tuple[str, str]]:
    definition, measured = f.definition, traits(f)

    def number(value: float) -> str:
        return numbers.trimmed(value)

    centred = _("Yes") if measured.zero_centred else _("No: standard normal inputs give a mean of {mean}")
    rows = [
        (_("Range"), _("{low} to {high}").format(low=number(measured.lowest), high=number(measured.highest))),
        (_("Largest slope"), number(measured.largest_slope)),
        (
            _("Zero-centred"),
            centred.format(mean=number(measured.mean)) if math.isfinite(measured.mean) else "",
        ),
        (_("Used in"), _(definition.use)),
        (_("Weakness"), _(definition.weakness)),
        (_("Origin"), _(definition.origin)),
    ]
    return [row for row in rows if row[1]]


class About(Canvas):
    fixed_height = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("About this function"), interactive=False)
        self._height = 0

    def depends(self) -> tuple[Activation, bool]:
        """The function, and whether the card has a whole column, in which each text stands under its name."""
        scene = self.store.scene
        return focus.function(scene).activation, scene.filling_card("explore") == "function"

    def draw(self, sheet: Sheet) -> None:
        f, stacked = self.depends()
        rows, pad, size = facts(f), 0.6 * sheet.em, 1.15 if stacked and sheet.rect.w > 20 * sheet.em else 1
        left = pad if stacked else 2 * pad + max(sheet.measure(name, bold=True) for name, _text in rows)
        sheet.box(sheet.rect, "well")
        y = pad
        for name, text in rows:
            sheet.text(pad, y + LEADING * sheet.em / 2, name, "muted", bold=True)
            y += LEADING * sheet.em * stacked
            room = Rect(left, y, max(sheet.rect.w - left - pad, 5 * sheet.em), 9 * sheet.em)
            y += sheet.paragraph(room, text, size=size) + pad * stacked
        self._height = round(y + pad * (not stacked))

    def sizeHint(self) -> QSize:
        return QSize(0, self._height or self.store.look.px(9))
