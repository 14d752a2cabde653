"""The Space view's layout and controls."""

from functools import partial

from actviz.i18n import N_, _
from actviz.state.network.space_stages import (
    amend_space,
    at_last_stage,
    last_click_stage,
    position_of,
    stages,
)
from actviz.state.pages.shape.space import MAX_SHOWN_UNITS, shown_units
from actviz.state.pages.shape.space_edits import with_hidden_layers, with_plane_data
from actviz.state.schema.train import DataName
from actviz.state.training.data import DATA_TITLES, GATES, data_name, data_of, data_title, table_of
from actviz.state.training.edits import with_new_weights
from actviz.ui.kit.controls import Button, MenuButton, add_axis_choices, add_choices
from actviz.ui.kit.layout import GUTTER, Bar, Card, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.function_button import function_button
from actviz.ui.pages.shape.space.equations import Equations
from actviz.ui.pages.shape.space.main_plot import MainPlot
from actviz.ui.pages.shape.space.plot import SpacePlot
from actviz.ui.pages.shape.space.stage_slider import StageMover, StageSlider
from actviz.ui.pages.shape.space.truth_table import TruthTable
from actviz.ui.pages.shape.views import ShapeView, view_bar
from actviz.ui.training.run_controls import failure_label, training_controls
from actviz.ui.training.training_loop import TrainingLoop

_DATA: tuple[DataName, ...] = ("clusters", "xor", "circles", "moons", "blobs", "spiral", *GATES)
_HIDDEN = ((), (1,), (2,), (3,), (4,), (8,), (2, 2), (3, 3), (8, 2), (8, 3))


class SpaceView(ShapeView):
    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        def is_deep() -> bool:
            return len(store.scene.model.layers) > 1

        def is_gate() -> bool:
            return not is_deep() and data_of(store.work).source in GATES

        super().__init__(store, loop)
        self.mover = StageMover(self)
        bar = view_bar(
            store,
            _data_button(store).editor_only(),
            function_button(store, store.edit),
            _network_button(store),
            *training_controls(store, loop),
        )
        gates = Bar(store, *(_gate_button(store, name) for name in GATES))
        left = Column(
            store,
            (Card(store, N_("Input"), (SpacePlot(store, N_("Input")), 1)).when(is_deep), 1),
            (Card(store, "Wx + b", (SpacePlot(store, "Wx + b", 1), 1)).when(is_deep), 1),
            (Card(store, N_("Truth table"), gates, (TruthTable(store), 1)).when(is_gate), 1),
            gap=GUTTER,
        ).when(lambda: is_deep() or is_gate())
        slider = Row(
            store, self._play_button(store), (StageSlider(store, self.mover), 1), _units_button(store)
        )
        main = Card(
            store,
            N_("Space"),
            failure_label(store),
            (MainPlot(store), 1),
            slider.hide_in_figures().when(is_deep),
        )
        weights = Card(store, N_("Weights"), Equations(store))
        weights.when(
            lambda: store.shows("weights") or not is_deep() or store.scene.masked or store.work.stored.masked
        )
        right = Column(store, (main, 1), weights, gap=GUTTER)
        self.add(bar, (Row(store, (left, 28), (right, 72), gap=GUTTER), 1))

    def _play_button(self, store: Store) -> Button:
        mover = self.mover

        def toggle() -> None:
            last = len(stages(store.scene.model)) - 2
            if mover.busy:
                mover.cancel()
            else:
                mover.place(position_of(store.scene) if position_of(store.scene) < last else 0)
                mover.move_to(last)

        text = N_("Play from the input to the last hidden layer")
        button = Button(store, text, toggle, icon=lambda: "pause" if mover.busy else "play", quiet=True)
        mover.toggled.connect(button.sync)
        return button

    def advance(self, direction: int) -> bool:
        """First the planned training, then the stages from the scene's own on."""
        stored = self.store.work.stored
        first = stored.shape.space.stage if stored.caption else 0
        step = partial(self.mover.step, direction, first, last_click_stage(self.store.scene))
        return (super().advance(1) or step()) if direction > 0 else (step() or super().advance(-1))

    def finish(self) -> None:
        self.mover.cancel()
        self.store.view(at_last_stage(self.store.scene))

    def ready(self) -> bool:
        return super().ready() and not self.mover.busy


def _choose_data(store: Store, name: DataName) -> None:
    if table_of(store.work) or name != data_name(store.scene):
        store.edit(with_plane_data(store.work, name))


def _data_button(store: Store) -> MenuButton:
    def fill(menu: Menu) -> None:
        for name in _DATA:
            chosen = not table_of(store.work) and name == data_name(store.scene)
            menu.add(_(DATA_TITLES[name]), partial(_choose_data, store, name), checked=chosen)

    return MenuButton(store, lambda: _("Data: {name}").format(name=data_title(store.work)), fill)


def _gate_button(store: Store, name: DataName) -> Button:
    text = "XOR" if name == "corners" else name.upper()
    return Button(
        store,
        lambda: text,
        partial(_choose_data, store, name),
        checked=lambda: data_name(store.scene) == name,
    )


def _network_button(store: Store) -> MenuButton:
    def write(*sizes: int) -> str:
        return " → ".join(map(str, sizes))

    def choose(hidden: tuple[int, ...]) -> None:
        if hidden != store.scene.model.sizes[1:-1]:
            store.edit(with_hidden_layers(store.work, hidden))
            store.notify(_("A new network, so new weights. Undo brings back the old ones."))

    def fill(menu: Menu) -> None:
        classes = len(data_of(store.work).classes)
        options = [
            (each, write(2, *each, classes) if each else _("Perceptron: no hidden layer")) for each in _HIDDEN
        ]
        add_choices(menu, options, store.scene.model.sizes[1:-1], choose)
        menu.addSeparator()
        menu.add(_("New weights"), lambda: store.edit(with_new_weights(store.scene)))

    return MenuButton(store, lambda: write(*store.scene.model.sizes), fill, tip=N_("Network"))


def _units_button(store: Store) -> MenuButton:
    """One pair serves every wide layer."""

    def fill(menu: Menu) -> None:
        sizes = store.scene.model.sizes[1:]
        names, shown = map(str, range(1, max(sizes) + 1)), shown_units(store.scene, sizes.index(max(sizes)))
        add_axis_choices(menu, names, shown, lambda units: store.view(amend_space(store.scene, units=units)))

    button = MenuButton(store, N_("Choose units"), fill)
    return button.when(lambda: max(store.scene.model.sizes) > MAX_SHOWN_UNITS)
