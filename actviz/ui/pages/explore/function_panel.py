"""The left panel: picker, formulas, sliders and the two plots."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from actviz.core.catalogue import MAIN
from actviz.i18n import N_
from actviz.state.network import focus
from actviz.ui.kit.controls import Label
from actviz.ui.kit.layout import Card, Column
from actviz.ui.kit.store import Store
from actviz.ui.pages.explore.formula_editor import FormulaEditor
from actviz.ui.pages.explore.function_facts import About, Formulas, symbol_note
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.explore.parameters import Parameters
from actviz.ui.pages.explore.picker import Picker
from actviz.ui.pages.explore.spread_controls import SpreadControls


class FunctionPanel(Card):
    """One column. When it fills the window, it is a strip of controls above the plots, side by side."""

    def __init__(self, store: Store) -> None:
        title = Label(store, lambda: focus.function(store.scene).title, "ink", 1.25, bold=True)
        picker = Picker(store)
        picker.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        spread = SpreadControls(store).when(lambda: store.scene.explore.spread)
        title.when(lambda: _needs_title(store))
        self._naming = Column(store, picker.editor_only(), FormulaEditor(store), title)
        parts = (
            self._naming,
            Column(store, Formulas(store), symbol_note(store), gap=0),
            Column(store, Parameters(store), spread),
        )
        self._controls = Column(store, *parts)
        about = Column(store, About(store), None).when(lambda: store.scene.explore.about)
        slope_plot = FunctionPlot(store, slope=True).when(lambda: _has_room_for_slope(store))
        slope_plot.when(lambda: "slope" not in store.scene.omitted)
        self._plots = Column(store, about, FunctionPlot(store, slope=False), slope_plot)
        super().__init__(store, N_("Function"), self._controls, (self._plots, 1))
        self._arranged_for: object = None

    def sync(self) -> None:
        super().sync()
        look, explore = self.store.look, self.store.scene.explore
        wide, editing = _fills_page(self.store), look.editing
        sliders = bool(explore.spread or focus.function(self.store.scene).activation.parameters)
        if self._arranged_for == (situation := (wide, look, bool(explore.spread), sliders)):
            return
        self._arranged_for = situation
        directions, alignments = QBoxLayout.Direction, Qt.AlignmentFlag
        # The picker stays under the pointer, however tall the picked function's formulas are.
        self._controls.box.setAlignment(self._naming, alignments.AlignTop if editing else alignments(0))
        for column, shares in (
            (self._controls, ((10, 10, 10) if editing else (0, 14, 10 * sliders)) if wide else (0, 0, 0)),
            (self._plots, (7, 12 if explore.spread else 8, 8) if wide else (0, 8, 5)),
        ):
            column.box.setDirection(directions.LeftToRight if wide else directions.TopToBottom)
            column.box.setSpacing(look.px(1.5 if wide else 0.3))
            for index, share in enumerate(shares):
                column.box.setStretch(index, share)


def _fills_page(store: Store) -> bool:
    return store.scene.filling_card("explore") == "function"


def _needs_title(store: Store) -> bool:
    """Whenever no button of the picker names the function. A typed one has no name but its formula."""
    definition = focus.function(store.scene).activation.definition
    return not definition.typed and (store.look.presenting or store.look.bare or definition.group != MAIN)


def _has_room_for_slope(store: Store) -> bool:
    explore = store.scene.explore
    extras = explore.about + bool(explore.spread)
    return _fills_page(store) or extras < (2 if store.size.height() >= store.look.px(52) else 1)
