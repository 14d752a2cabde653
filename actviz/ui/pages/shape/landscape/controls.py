"""The Landscape view's menus and settings. A changed setting takes the same steps again from the start."""

from functools import partial
from itertools import groupby
from operator import attrgetter

from actviz.core.optimisers import OPTIMISERS
from actviz.i18n import N_, _
from actviz.state.network.edits import editable_cells
from actviz.state.pages.shape.landscape_examples import load_one_unit, load_valley
from actviz.state.schema.base import Function
from actviz.state.schema.landscape import MAX_STEPS, Rows
from actviz.state.schema.scene import Scene
from actviz.state.schema.train import MAX_RATE, MAX_RIVALS, Rival
from actviz.state.training.data import training_problem
from actviz.state.training.descent import amend_landscape, cells_of, retake_steps, uses_input
from actviz.state.training.edits import own_setting
from actviz.state.training.landscape_edits import with_cell
from actviz.state.training.rivals import RaceKind, race_kind, rival_name, spare_rivals
from actviz.ui.kit.controls import Label, MenuButton, add_choices, choice
from actviz.ui.kit.layout import Bar, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import NumberBox, Quantity
from actviz.ui.kit.slider import SliderRow
from actviz.ui.kit.store import Store
from actviz.ui.network.names import cell_name, unit_name
from actviz.ui.training.entrants import entrant_name, list_races, list_settings, race_title

_ROWS: dict[Rows, str] = {
    "all": N_("All training points"),
    "one": N_("One point at a time"),
    "input": N_("Explore’s input"),
}
_ONE_UNIT = {
    "step": N_("Terraces: one step unit"),
    "sigmoid": N_("Plateaus: one sigmoid unit"),
    "relu": N_("A flat plain: one ReLU unit"),
}


def _change(store: Store, **settings: object) -> None:
    store.edit(retake_steps(store.work, amend_landscape(store.scene, **settings)))


def entrant_labels(scene: Scene) -> list[str]:
    state = scene.shape.landscape
    own = {
        "rate": rival_name(state.rate),
        "optimiser": rival_name(state.optimiser),
        "initialisation": _("Own weights"),
    }.get(race_kind(state.rivals) or "", entrant_name(scene.model.network))
    return [own, *map(rival_name, state.rivals)]


def examples_button(store: Store) -> MenuButton:
    def load(function: str) -> None:
        store.edit(
            load_one_unit(store.work, Function.named(function)) if function else load_valley(store.work)
        )
        store.notify(_("Loaded an example. Undo brings back your network and data."))

    def fill(menu: Menu) -> None:
        for function, title in ({"": N_("A valley: one output unit")} | _ONE_UNIT).items():
            menu.add(_(title), partial(load, function))

    return MenuButton(store, N_("Examples"), fill)


def _weights_button(store: Store) -> MenuButton:
    def list_cells(menu: Menu, axis: int) -> None:
        model = store.scene.model
        cells = (cell for cell in editable_cells(model) if cell.kind != "input")
        for (layer, unit), own in groupby(cells, attrgetter("layer", "unit")):
            add_choices(
                menu if model.sizes[1:] == (1,) else menu.submenu(unit_name(model, layer, unit)),
                ((cell, cell_name(model, cell)) for cell in own),
                cells_of(store.scene)[axis],
                lambda cell: store.edit(with_cell(store.scene, axis, cell)),
            )

    def fill(menu: Menu) -> None:
        for axis, title in enumerate((_("Horizontal axis"), _("Vertical axis"))):
            list_cells(menu.submenu(title), axis)

    return MenuButton(store, N_("Weights"), fill, tip=N_("The two weights or biases that move"))


def race_button(store: Store) -> MenuButton:
    def rivals() -> tuple[Rival, ...]:
        return store.scene.shape.landscape.rivals

    def spare(kind: RaceKind, racing: tuple[Rival, ...]) -> list[Rival]:
        if kind in ("rate", "optimiser"):
            return spare_rivals(getattr(store.scene.shape.landscape, kind), racing)
        return spare_rivals(own_setting(store.scene, kind), racing)

    def put(index: int, *rival: Rival) -> None:
        store.edit(amend_landscape(store.scene, rivals=(*rivals()[:index], *rival, *rivals()[index + 1 :])))

    def start(kind: RaceKind | None) -> None:
        store.edit(amend_landscape(store.scene, rivals=tuple(spare(kind, ())[:2]) if kind else ()))

    def fill(menu: Menu) -> None:
        menu.add(_("No race"), partial(start, None), checked=not rivals())
        list_races(store, menu, rivals(), start)
        menu.addSeparator()
        for index, rival in enumerate(rivals()):
            list_settings(store, own := menu.submenu(rival_name(rival)), rival, partial(put, index))
            own.addSeparator()
            own.add(_("Leave the race"), partial(put, index))
        if (kind := race_kind(rivals())) and len(rivals()) < MAX_RIVALS and (more := spare(kind, rivals())):
            menu.add(_("Add to the race"), partial(put, len(rivals()), more[0]))

    return MenuButton(store, lambda: race_title(rivals()), fill, tip=N_("What the race varies"))


def rate_slider(store: Store) -> SliderRow:
    def set_rate(rate: float) -> None:
        _change(store, rate=rate)

    rate = Quantity(
        N_("Learning rate"), lambda: store.scene.shape.landscape.rate, set_rate, 0.01, 0, MAX_RATE
    )
    return SliderRow(store, "rate", rate, 0, 8, label=N_("Learning rate η"))


def optimiser_label(store: Store) -> Label:
    """Plain gradient descent needs no name."""
    label = Label(store, lambda: _(OPTIMISERS[store.scene.shape.landscape.optimiser]), "ink")
    return label.when(lambda: store.scene.shape.landscape.optimiser != "sgd")


def settings_bar(store: Store) -> Bar:
    def rows() -> Rows:
        return "input" if uses_input(store.work) else store.scene.shape.landscape.rows

    def choose_rows(chosen: Rows) -> None:
        if chosen != "input" and (problem := training_problem(store.work)):
            store.notify(problem)
        else:
            _change(store, rows=chosen)

    def plan(steps: float) -> None:
        store.edit(amend_landscape(store.scene, planned=steps))

    source, pause = N_("Each step learns from"), N_("Pause at step")
    optimiser = choice(
        store,
        N_("The rule that turns gradients into a step"),
        OPTIMISERS,
        lambda: store.scene.shape.landscape.optimiser,
        lambda optimiser: _change(store, optimiser=optimiser),
    )
    planned = Quantity(pause, lambda: store.scene.shape.landscape.planned, plan, 1, 0, MAX_STEPS)
    return Bar(
        store,
        _weights_button(store),
        Row(store, Label(store, N_("Optimiser")), optimiser),
        Row(store, Label(store, source), choice(store, source, _ROWS, rows, choose_rows)),
        Row(store, Label(store, pause), NumberBox(store, planned, 3.6)),
    )
