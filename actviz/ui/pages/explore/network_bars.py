"""The controls above the diagram: the network and its input, the stepper, and the backward pass."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal

from msgspec.structs import replace

from actviz.core.network import Loss
from actviz.i18n import N_, _
from actviz.state.network import edits, stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.network.presets import PRESET_TITLES
from actviz.state.schema.base import next_seed
from actviz.state.schema.model import one_hot
from actviz.state.schema.scene import Scene
from actviz.state.training import samples
from actviz.state.training.update import take_step
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices, choice
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Bar, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.overflow import Overflow
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.store import Store
from actviz.ui.network.layer_menu import fill_layer_menu
from actviz.ui.network.names import column_name
from actviz.ui.pages.explore.sample_picker import sample_picker

_STEP_SIZES: dict[Literal["unit", "layer"], str] = {"unit": N_("By unit"), "layer": N_("By layer")}


def network_bar(store: Store) -> Bar:
    def shape() -> str:
        sizes = store.scene.model.sizes
        return " → ".join(map(str, sizes if len(sizes) <= 5 else (*sizes[:2], "…", sizes[-1])))

    def randomise() -> None:
        seed = next_seed(store.scene.explore.seed)
        store.edit(
            replace(store.scene, model=edits.randomise(store.scene.model, seed)).amend("explore", seed=seed)
        )
        store.notify(_("Random weights from seed {seed}").format(seed=seed))

    field = partial(Field, store, "explore")
    views = Overflow(
        store,
        N_("Details"),
        field("all_weights").switch(N_("Weights"), N_("Label every weight")),
        field("matrices").switch(N_("Matrices"), N_("The selected layer as matrices")),
        field("loss").switch(N_("Loss"), N_("The target and the loss")),
        field("backward").switch(N_("Backward"), N_("The loss, δ and the gradients")),
        field("fixed_biases").switch(N_("Fixed biases"), N_("A step changes only the weights")),
    )
    return Bar(
        store,
        MenuButton(store, shape, partial(_fill_network_menu, store), tip=N_("Presets, layers and units")),
        sample_picker(store),
        Button(store, N_("Randomise"), randomise, tip=N_("New weights from the next seed")),
        None,
        *views.switches,
        views,
        Button(
            store,
            N_("Step through"),
            lambda: store.edit(_toggle_stepping(store)),
            checked=lambda: store.scene.explore.step is not None,
            tip=N_("Hide the values, then reveal them one at a time"),
        ),
    )


def _toggle_stepping(store: Store) -> Scene:
    scene = store.scene
    return stepper.go_to(scene, 0) if scene.explore.step is None else scene.amend("explore", step=None)


def _fill_network_menu(store: Store, menu: Menu) -> None:
    def choose(name: str) -> None:
        had_table = store.scene.train.table
        store.edit(samples.with_preset(store.scene, name))
        if had_table:
            store.notify(_("This network comes with its own data. Undo brings back your table."))

    for name, title in PRESET_TITLES.items():
        menu.add(_(title), partial(choose, name))
    menu.add(_("Reset the weights and the input"), lambda: store.edit(samples.reset(store.work)))
    menu.addSeparator()
    model = store.scene.model
    for column, size in enumerate(model.sizes):
        fill_layer_menu(menu.submenu(f"{column_name(model, column)} ({size})"), store, column)


def pass_bar(store: Store, step: Callable[[int], bool]) -> Bar:
    """The loss and the backward pass on the left and the stepper on the right, each while it is on."""

    def backward() -> bool:
        return store.scene.explore.backward

    def loss() -> bool:
        return store.scene.explore.shows_loss

    def stepping() -> bool:
        return store.scene.explore.step is not None

    return Bar(
        store,
        *(control.editor_only().when(loss) for control in _loss_controls(store)),
        *(control.when(backward) for control in _update_controls(store)),
        Label(store, partial(_loss_text, store), "ink", 1.1, bold=True).when(loss),
        None,
        Label(store, N_("∇ is the gradient"), "accent").when(backward),
        _stepper(store, step).editor_only().when(stepping),
    ).when(lambda: loss() or stepping())


def _stepper(store: Store, step: Callable[[int], bool]) -> Row:
    def play(first: bool) -> bool:
        if first and not stepper.move(store.scene, 1):
            store.view(stepper.go_to(store.scene, 0))
            return True
        return step(1) and can(1)

    def can(direction: int) -> bool:
        return 0 <= (stepper.place(store.scene) or 0) + direction < len(stepper.stages(store.scene))

    return Row(
        store,
        choice(
            store,
            N_("The size of a step"),
            _STEP_SIZES,
            lambda: store.scene.explore.step_by,
            lambda by: store.view(stepper.regroup(store.scene, by)),
        ),
        PlayButton(store, N_("Play the steps"), 1400, play),
        Button(store, N_("Back"), partial(step, -1), enabled=partial(can, -1), icon="previous"),
        Button(store, N_("Next step"), partial(step, 1), enabled=partial(can, 1), icon="next"),
    )


def _loss_controls(store: Store) -> tuple[Button, ...]:
    def target_name() -> str:
        model = store.scene.model
        return _("Target: {unit}").format(unit=model.output_names[model.target.index(max(model.target))])

    def list_targets(menu: Menu) -> None:
        model = store.scene.model
        targets = [(one_hot(k, len(model.target)), str(name)) for k, name in enumerate(model.output_names)]
        add_choices(menu, targets, model.target, lambda target: store.amend("model", target=target))

    loss = Field(store, "model", "loss")
    losses: dict[Loss, str] = {"natural": N_("Cross-entropy"), "squared": N_("Squared error")}
    return (
        MenuButton(store, target_name, list_targets).when(lambda: store.scene.model.output == "softmax"),
        choice(store, N_("Loss"), losses, loss.get, loss.set).when(
            lambda: store.scene.model.output == "sigmoid"
        ),
    )


def _update_controls(store: Store) -> tuple[Button | Label | NumberBox, ...]:
    rate = Field(store, "explore", "learning_rate").quantity(N_("Learning rate"), 0.01, 0, 100)
    return (
        Label(store, N_("Learning rate η")).editor_only(),
        NumberBox(store, rate).editor_only(),
        Button(store, N_("Take one step"), partial(_take_gradient_step, store), style="primary"),
    )


def _take_gradient_step(store: Store) -> None:
    with store.report_errors():
        store.edit(take_step(store.work))


def _loss_text(store: Store) -> str:
    figures, last = Figures(store.scene, store.look.notation), store.scene.explore.last_step
    loss = figures.loss()
    before = f"{figures.computed(last[0]).text} → " if last and math.isclose(last[1], loss.exact) else ""
    return _("Loss E: {loss}").format(loss=before + loss.text)
