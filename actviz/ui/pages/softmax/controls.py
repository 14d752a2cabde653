"""The controls of the flow: the bar above it and the sliders under it."""

from functools import partial

from actviz.core.activation import MAX_ABS
from actviz.i18n import N_, _
from actviz.state.pages.softmax import edits
from actviz.state.schema.softmax import (
    MAX_CLASSES,
    MAX_TEMPERATURE,
    MIN_CLASSES,
    MIN_TEMPERATURE,
    SWEEP,
    Detail,
    Source,
    sweep_temperature,
)
from actviz.state.softmax_values import network_problem
from actviz.ui.kit.controls import Button, MenuButton, choice
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Bar, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.overflow import Overflow
from actviz.ui.kit.slider import SliderRow
from actviz.ui.kit.store import Store
from actviz.ui.kit.sweep import sweep_button
from actviz.ui.pages.softmax.flow_picture import COMPARISONS
from actviz.ui.pages.softmax.view import figures_in

DETAILS: dict[Detail, tuple[str, str]] = {
    "bag": (N_("Fruit bag"), N_("From counts to shares to softmax")),
    "curves": (N_("Curves"), N_("Each probability as a curve of the selected logit")),
    "jacobian": (N_("Jacobian"), N_("How each probability responds to each logit")),
    "loss": (N_("Cross-entropy"), N_("The loss for a true class that you choose")),
}
_SOURCES: dict[Source, str] = {
    "own": N_("Your own logits"),
    "network": N_("From the network"),
    "log_counts": N_("Bag: ln(count)"),
    "counts": N_("Bag: count"),
}
_SWEEP_SECONDS = 8


def flow_bar(store: Store) -> Bar:
    def count() -> int:
        return len(figures_in(store).classes)

    def choose_source(source: Source) -> None:
        if source == "network" and (problem := network_problem(store.scene)):
            store.notify(problem)
        else:
            store.amend("softmax", source=source)

    def list_comparisons(menu: Menu) -> None:
        for kind, title in COMPARISONS.items():
            toggled = edits.toggle_comparison(store.scene, kind)
            menu.add(_(title), partial(store.edit, toggled), checked=kind in store.scene.softmax.compare)

    def detail_button(detail: Detail) -> Button:
        return Button(
            store,
            DETAILS[detail][0],
            lambda: store.edit(edits.toggle_detail(store.scene, detail)),
            checked=lambda: store.scene.softmax.detail == detail,
            tip=DETAILS[detail][1],
        )

    bag, *others = map(detail_button, DETAILS)
    subtract = Field(store, "softmax", "subtract_max").switch(
        N_("Subtract the maximum"), N_("As code does. Extreme exponentials always need it")
    )
    details = Overflow(store, N_("Details"), *others, subtract)
    return Bar(
        store,
        choice(
            store,
            N_("Where the logits come from"),
            _SOURCES,
            lambda: store.scene.softmax.source,
            choose_source,
        ),
        Button(
            store,
            N_("Remove the last class"),
            lambda: store.edit(edits.without_class(store.scene, count() - 1)),
            enabled=lambda: count() > MIN_CLASSES,
            icon="minus",
            quiet=True,
        ),
        Button(
            store,
            N_("Add a class"),
            lambda: store.edit(edits.with_class(store.scene)),
            enabled=lambda: count() < MAX_CLASSES,
            icon="plus",
        ),
        Button(store, N_("Reset"), lambda: store.edit(edits.reset(store.scene))),
        None,
        *details.switches,
        bag,
        MenuButton(store, N_("Compare"), list_comparisons, tip=N_("Other outputs for the same logits")),
        details,
    )


def sliders(store: Store) -> Row:
    field = partial(Field, store, "softmax")
    heat = field("temperature").slider(N_("Temperature T"), 0.1, MIN_TEMPERATURE, MAX_TEMPERATURE, SWEEP)
    temperature = heat.slider.quantity
    heat.add(sweep_button(store, N_("Sweep the temperature"), temperature, sweep_temperature, _SWEEP_SECONDS))
    move = field("shift").slider(N_("Shift c"), 0.1, -MAX_ABS, MAX_ABS, (-5, 5))

    def needs_heat() -> bool:
        return store.shows("temperature") or _is_in_use(heat, 1)

    def needs_move() -> bool:
        return store.shows("shift") or _is_in_use(move, 0)

    row = Row(store, (heat.when(needs_heat), 11), (move.when(needs_move), 9), gap=1.6)
    return row.when(lambda: needs_heat() or needs_move())


def _is_in_use(row: SliderRow, neutral: float) -> bool:
    """A value that affects the numbers always shows, and no slider vanishes in the middle of a drag."""
    return row.slider.quantity.get() != neutral or row.slider.hasFocus()
