"""The settings of training. None of them touches the weights."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from actviz.core.initialisation import INITIALISATIONS
from actviz.core.optimisers import OPTIMISERS
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.questions import USUAL_RATES
from actviz.state.schema.train import MAX_BATCH, MAX_EPOCHS, MAX_TEST_SHARE
from actviz.state.training.data import data_of, training_problem
from actviz.state.training.edits import with_scaling
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices, choice, plain_tip
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Bar, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.store import Store

_SPEEDS = (1, 5, 20, 100, 0)
_MEANINGS = {
    "rate": N_("How far each step moves the weights"),
    "optimiser": N_("The rule that turns gradients into a step"),
    "batch_size": N_("How many points each step learns from. An epoch uses every training point once"),
    "l2": N_("How strongly each step pulls the weights towards 0"),
    "test_share": N_(
        "The share of the points that is kept out of training, to test on. "
        "For trained weights, a lower share applies when training goes on"
    ),
    "initialisation": N_("How new weights are drawn. The present ones stay"),
    "seed": N_("Decides new weights, their test points and the order of the batches"),
    "speed": N_("How fast a run is shown. The result is the same"),
    "planned": N_("In a lesson, PageDown runs to this epoch before it goes on. 0 is none"),
}


def summary(store: Store) -> str:
    """A figure has no controls to read the settings from, so there it says more."""
    train = store.scene.train
    optimiser, rate = _(OPTIMISERS[train.optimiser]), numbers.trimmed(train.rate, 6)
    text = f"{optimiser} · {_('Learning rate')} {rate}"
    if store.look.bare:
        text = _("{optimiser}, learning rate {rate}, batch size {batch}, seed {seed}").format(
            optimiser=optimiser, rate=rate, batch=train.batch_size, seed=train.seed
        )
    return f"{text} · L2 = {numbers.trimmed(train.l2, 6)}" if train.l2 else text


class _SettingRow(Row):
    """A name and its control, set apart from the next, with the meaning as a tooltip."""

    def __init__(self, field: Field, name: str, control: QWidget) -> None:
        super().__init__(field.store, Label(field.store, name), control, gap=0.3)
        self._meaning = _MEANINGS[field.name]

    def restyle(self) -> None:
        super().restyle()
        self.box.setContentsMargins(0, 0, self.store.look.px(0.5), 0)
        self.setToolTip(plain_tip(_(self._meaning)))


def _scaling_tip(store: Store) -> str:
    if data_of(store.work).full_ink:
        return _("Before the network, divide each pixel by the value of full ink")
    return _("Before the network, subtract each input’s mean and divide by its standard deviation")


def _speed_text(speed: int) -> str:
    if speed == 1:
        return _("1 epoch/s")
    return _("{count} epochs/s").format(count=speed) if speed else _("Flat out")


def _speed_row(store: Store) -> Row:
    field = Field(store, "train", "speed")

    def fill(menu: Menu) -> None:
        speeds = [(each, _speed_text(each)) for each in _SPEEDS]
        add_choices(menu, speeds, field.get(), lambda each: store.amend_view("train", speed=each))

    return _SettingRow(field, N_("Speed"), MenuButton(store, lambda: _speed_text(field.get()), fill))


def settings_bar(store: Store) -> Bar:
    def number(key: str, name: str, step: float, low: float, high: float, width: float = 3.6) -> Row:
        field = Field(store, "train", key)
        return _SettingRow(field, name, NumberBox(store, field.quantity(name, step, low, high), width))

    def one_of(key: str, name: str, options: Mapping[Any, str]) -> Row:
        field = Field(store, "train", key)
        return _SettingRow(field, name, choice(store, _MEANINGS[key], options, field.get, field.set))

    def fill_rates(menu: Menu) -> None:
        rates = [(rate, numbers.trimmed(rate, 4)) for rate in USUAL_RATES]
        add_choices(menu, rates, store.scene.train.rate, Field(store, "train", "rate").set)

    rate = number("rate", N_("Learning rate"), 0.001, 0, 100, 4.2)
    rate.add(MenuButton(store, N_("Usual learning rates"), fill_rates, icon="more"))
    return Bar(
        store,
        rate,
        one_of("optimiser", N_("Optimiser"), OPTIMISERS),
        number("batch_size", N_("Batch size"), 1, 1, MAX_BATCH),
        number("l2", N_("L2"), 0.001, 0, 10, 4.2),
        number("test_share", N_("Test share"), 0.05, 0, MAX_TEST_SHARE),
        one_of("initialisation", N_("Initialisation"), INITIALISATIONS),
        number("seed", N_("Seed"), 1, 0, 1_000_000),
        _speed_row(store),
        number("planned", N_("Pause at epoch"), 10, 0, MAX_EPOCHS, 4.2),
        Button(
            store,
            N_("Scale the data"),
            lambda: store.edit(with_scaling(store.work, not store.scene.model.scaling)),
            checked=lambda: store.scene.model.scaling,
            enabled=lambda: not training_problem(store.work),
            tip=partial(_scaling_tip, store),
        ),
    )


def settings_button(store: Store) -> Button:
    def toggle() -> None:
        store.amend_view("train", settings_open=not store.scene.train.settings_open)

    return Button(store, N_("Settings"), toggle, checked=lambda: store.scene.train.settings_open)
