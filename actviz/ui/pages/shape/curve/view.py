"""The Curve view's layout and controls."""

from functools import partial

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state.pages.shape import curve_edits
from actviz.state.pages.shape.curve import followed_unit, shown_layer
from actviz.state.pages.shape.curve_edits import MAX_CURVE_UNITS, with_followed
from actviz.ui.kit.controls import Button, MenuButton
from actviz.ui.kit.layout import GUTTER, Card, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.curve.formula import CurveFormula
from actviz.ui.pages.shape.curve.sum_plot import SumPlot
from actviz.ui.pages.shape.curve.target_controls import target_button, target_entry
from actviz.ui.pages.shape.curve.unit_plots import BendPlot, LinePlot, SharePlot
from actviz.ui.pages.shape.function_button import function_button
from actviz.ui.pages.shape.views import ShapeView, view_bar
from actviz.ui.training.run_controls import failure_label, training_controls
from actviz.ui.training.training_loop import TrainingLoop


class CurveView(ShapeView):
    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        bar = view_bar(
            store,
            target_button(store).editor_only(),
            function_button(store, store.edit),
            *_unit_controls(store),
            *training_controls(store, loop),
        )
        units = Card(
            store, N_("Each unit"), (LinePlot(store), 1), (BendPlot(store), 1), (SharePlot(store), 1)
        )
        total = Card(store, N_("Sum"), target_entry(store), failure_label(store), (SumPlot(store), 1))
        right = Column(store, (total, 1), Card(store, N_("Formula"), CurveFormula(store)), gap=GUTTER)
        super().__init__(store, loop, bar, (Row(store, (units, 32), (right, 68), gap=GUTTER), 1))


def _unit_controls(store: Store) -> tuple[Button, MenuButton, Button]:
    """They act on the selected unit's layer."""

    def count() -> int:
        return store.scene.model.sizes[shown_layer(store.scene) + 1]

    def text() -> str:
        hidden = store.scene.model.sizes[1:-1]
        return (
            _("1 unit") if hidden == (1,) else _("{count} units").format(count=" + ".join(map(str, hidden)))
        )

    def add() -> None:
        scene, layer = store.scene, shown_layer(store.scene)
        model = curve_edits.add_unit(scene.model, layer, scene.train.curve)
        store.edit(with_followed(replace(scene, model=model), (layer, count())))

    def remove() -> None:
        scene, layer = store.scene, shown_layer(store.scene)
        model = curve_edits.remove_unit(scene.model, followed_unit(scene) or (layer, count() - 1))
        store.edit(with_followed(replace(scene, model=model), (layer, count() - 2)))

    return (
        Button(store, N_("Remove the unit"), remove, enabled=lambda: count() > 1, icon="minus", quiet=True),
        MenuButton(store, text, partial(_list_layers, store), tip=N_("Network")),
        Button(
            store, N_("Add a unit"), add, enabled=lambda: count() < MAX_CURVE_UNITS, icon="plus", quiet=True
        ),
    )


def _list_layers(store: Store, menu: Menu) -> None:
    is_deep = len(store.scene.model.layers) > 2

    def toggle() -> None:
        model = (curve_edits.remove_layers if is_deep else curve_edits.add_layer)(store.scene.model)
        store.edit(with_followed(replace(store.scene, model=model), None if is_deep else (1, 1)))

    menu.add(_("Second layer"), toggle, checked=is_deep)
