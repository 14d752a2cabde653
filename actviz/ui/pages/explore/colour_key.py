"""One line under the diagram that says what its colours mean."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from actviz.i18n import N_, _
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.shapes import Box, Line, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_POSITIVE = N_("With a positive weight, a larger input raises the next unit’s sum.")
_NEGATIVE = N_("With a negative weight, a larger input lowers the next unit’s sum.")
_SELECTED = N_("What you clicked last. Every panel marks it in this colour.")


class ColourKey(Drawn, QWidget):
    _accessible_name = N_("Key to the colours")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def depends(self) -> None:
        return None

    def constant(self) -> bool:
        return True

    def draw(self, sheet: Sheet) -> None:
        colour, half = sheet.look.colour, round(0.5 * sheet.em)
        ends, square = ((-half, 0), (half, 0)), Rect(-half, -half, 2 * half, 2 * half)
        dashes = Sheet(sheet.look)
        for side in (-half, half):
            dashes.line((0.2 * side, 0), (1.1 * side, 0), "negative", 0.2)
        swatch = Box(square, colour("selected"), colour("selected_edge"), 1, half / 2)
        chips = (
            Chip(_("positive weight"), key=Line(*ends, colour("positive"), 0.2 * sheet.em), term=_POSITIVE),
            Chip(_("negative weight"), key=dashes.group(square.grow(2)), term=_NEGATIVE),
            Chip(_("selected"), key=swatch, term=_SELECTED),
            Chip(_("Point at a symbol to see what it means"), tone="accent"),
        )
        draw_chips(sheet, wrap_chips(sheet, chips, sheet.rect.w, 1), sheet.rect)

    def sizeHint(self) -> QSize:
        return QSize(0, self.store.look.px(LINE))
