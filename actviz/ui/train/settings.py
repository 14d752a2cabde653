"""The settings of training. None of them touches the weights."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from actviz.core.initialisation import INITIALISATIONS
from actviz.i18n import N_, _
from actviz.lesson import numbers, train_edits
from actviz.lesson.train import MAX_BATCH, MAX_EPOCHS, MAX_TEST_SHARE
from actviz.lesson.train_data import obstacle
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices, choice
from actviz.ui.kit.layout import Bar, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import NumberBox, Quantity
from actviz.ui.kit.store import Store

_OPTIMISERS = {"sgd": N_("SGD"), "momentum": N_("Momentum"), "adam": N_("Adam")}
_RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


def setting(store: Store, field: str, name: str, step: float, least: float, most: float) -> Quantity:
    return Quantity(name, partial(_get, store, field), partial(_set, store, field), step, least, most)


def _get(store: Store, field: str) -> Any:
    return getattr(store.scene.train, field)


def _set(store: Store, field: str, value: object) -> None:
    store.amend("train", **{field: value})


def summary(store: Store) -> str:
    """For a figure, which has no controls to read them from."""
    train = store.scene.train
    return _("{optimiser}, learning rate {rate}, batch size {batch}, seed {seed}").format(
        optimiser=_(_OPTIMISERS[train.optimiser]),
        rate=numbers.short(train.rate, 6, least=0),
        batch=train.batch_size,
        seed=train.seed,
    )


def settings_bar(store: Store) -> Bar:
    def number(field: str, name: str, step: float, least: float, most: float, width: float = 3.6) -> Row:
        return Row(
            store,
            Label(store, name),
            NumberBox(store, setting(store, field, name, step, least, most), width),
            gap=0.3,
        )

    def one_of(field: str, name: str, options: Mapping[Any, str]) -> Row:
        menu = choice(store, name, options, partial(_get, store, field), partial(_set, store, field))
        return Row(store, Label(store, name), menu, gap=0.3)

    def fill_rates(menu: Menu) -> None:
        rates = [(rate, numbers.short(rate, 4, least=0)) for rate in _RATES]
        add_choices(menu, rates, store.scene.train.rate, partial(_set, store, "rate"))

    rate = number("rate", N_("Learning rate"), 0.001, 0, 100, 4.2)
    rate.add(MenuButton(store, N_("Usual learning rates"), fill_rates, icon="more"))
    return Bar(
        store,
        rate,
        one_of("optimiser", N_("Optimiser"), _OPTIMISERS),
        number("batch_size", N_("Batch size"), 1, 1, MAX_BATCH),
        number("l2", N_("L2"), 0.001, 0, 10, 4.2),
        number("test_share", N_("Test share"), 0.05, 0, MAX_TEST_SHARE),
        one_of("initialisation", N_("Initialisation"), INITIALISATIONS),
        number("seed", N_("Seed"), 1, 0, 1_000_000),
        number("planned", N_("Pause at epoch"), 10, 0, MAX_EPOCHS, 4.2),
        Button(
            store,
            N_("Scale the data"),
            lambda: store.edit(train_edits.with_scaling(store.work, not store.scene.model.scaling)),
            checked=lambda: store.scene.model.scaling,
            enabled=lambda: not obstacle(store.work),
            tip=N_("Before the network, subtract each input’s mean and divide by its standard deviation"),
        ),
    )
