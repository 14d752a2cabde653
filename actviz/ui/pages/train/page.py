"""The Train page: the controls of the run, over either one network's pictures or a race."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from actviz.i18n import N_, _
from actviz.state.schema.train import MAX_RIVALS
from actviz.state.training.data import data_of, mismatch, needs_hidden_layer, table_of
from actviz.state.training.edits import build_network, with_hidden_layer
from actviz.state.training.run import failure_text, run_of
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import GUTTER, Card, Column, Page, Row
from actviz.ui.kit.store import Store
from actviz.ui.pages.train import bars
from actviz.ui.pages.train.activation_plot import ActivationPlot
from actviz.ui.pages.train.confusion import Confusion
from actviz.ui.pages.train.data_bar import DataSliders, data_bar, has_wide_window, paste_table
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.picture_maps import EntrantPictures, RowPictures, has_pictures
from actviz.ui.pages.train.race import EntrantMap, RaceLegend
from actviz.ui.pages.train.unit_maps import UnitMaps
from actviz.ui.training.entrants import entrant_names
from actviz.ui.training.loss_chart import LossChart
from actviz.ui.training.run_controls import run_bar
from actviz.ui.training.settings import settings_bar, settings_button
from actviz.ui.training.training_loop import TrainingLoop


class TrainPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.loop = TrainingLoop(self)
        self.add(
            _controls(store, self.loop),
            (Deferred(store, partial(_single, loop=self.loop), lambda: not store.scene.train.rivals), 1),
            (Deferred(store, partial(_Race, loop=self.loop), lambda: store.scene.train.rivals), 1),
        )
        QShortcut(QKeySequence.StandardKey.Paste, self, partial(paste_table, store, self))

    def advance(self, direction: int) -> bool:
        return self.loop.step_plan(direction)

    def ready(self) -> bool:
        return self.loop.ready()


def _problem_text(store: Store) -> str:
    scene, run = store.scene, run_of(store.scene)
    if reason := mismatch(scene.model, data_of(store.work)):
        return reason
    if run and (failed := [k for k, learner in enumerate(run.now.learners) if learner.failure]):
        names = ", ".join(entrant_names(scene)[k] for k in failed)
        return (f"{names}: " if scene.train.rivals else "") + failure_text(
            run.now.learners[failed[0]].failure
        )
    if scene.train.table and not table_of(store.work):
        return _("This lesson lacks the scene’s table, so built-in data stands in.")
    return ""


def _controls(store: Store, loop: TrainingLoop) -> Card:
    def is_mismatched() -> bool:
        return bool(mismatch(store.scene.model, data_of(store.work)))

    fit = Button(
        store,
        N_("Fit the network to the data"),
        lambda: store.edit(build_network(store.work)),
        style="primary",
    )
    problem = partial(_problem_text, store)
    trouble = Row(
        store,
        (Label(store, problem, "error", bold=True, wraps=True).when(lambda: not is_mismatched()), 1),
        (Label(store, problem, "ink", wraps=True).when(is_mismatched), 1),  # no error: the button settles it
        fit.when(is_mismatched),
    )
    reason = N_("Without a hidden layer the border is a straight line, which cannot separate this data.")
    add = Button(store, N_("Use a hidden layer"), lambda: store.edit(with_hidden_layer(store.work)))
    advice = Row(store, Label(store, reason, "ink"), add, None).editor_only()
    advice.when(lambda: needs_hidden_layer(store.work) and not problem())
    row = run_bar(store, loop)
    details = bars.details_menu(store)
    buttons = (*details.switches, details, bars.race_button(store), settings_button(store))
    row.add(*(each.editor_only() for each in buttons))
    settings = Deferred(store, settings_bar, lambda: store.scene.train.settings_open).editor_only()
    return Card(store, "", row, settings, trouble.when(problem), advice)


def _single(store: Store, loop: TrainingLoop) -> Row:
    def shows_confusion() -> bool:
        return bool(data_of(store.work).classes) and (
            store.scene.train.confusion or not bars.has_hidden(store)
        )

    detail = Card(
        store,
        lambda: _("Confusion matrix") if shows_confusion() else _("Activation"),
        (ActivationPlot(store).when(lambda: bars.has_hidden(store) and not shows_confusion()), 1),
        (Confusion(store).when(shows_confusion), 1),
        key="detail",
    ).when(lambda: bars.has_hidden(store) or shows_confusion())
    data = Card(
        store,
        lambda: _("Pictures") if has_pictures(store.work) else _("Decision map"),
        data_bar(store).editor_only(),
        (DecisionMap(store).when(lambda: not has_pictures(store.work)), 1),
        (Deferred(store, RowPictures, lambda: has_pictures(store.work)), 1),
        DataSliders(store),
        key="decision map",
    )
    network = Card(store, N_("Network"), bars.network_bar(store).editor_only(), (UnitMaps(store, loop), 1))
    curves = Card(store, N_("Learning curves"), (LossChart(store), 1))
    return Row(store, (data, 42), (_NetworkAndCharts(store, network, curves, detail), 58), gap=GUTTER)


class _NetworkAndCharts(Column):
    """The network over its two charts. A learned activation gets more room, as does a regression's loss."""

    def __init__(self, store: Store, network: Card, curves: Card, detail: Card) -> None:
        self._charts = Row(store, curves, detail, gap=GUTTER)
        super().__init__(store, network, self._charts, gap=GUTTER)
        self.sync()

    def sync(self) -> None:
        learned = any(
            layer.activation.definition.learned for layer in self.store.scene.model.network.layers[:-1]
        )
        down, across = (56, 48) if learned else (60, 54) if data_of(self.store.work).classes else (50, 64)
        _share(self, down)
        _share(self._charts, across)


def _share(pair: Column, first: int) -> None:
    """Give the first of two widgets so many per cent of the room."""
    pair.box.setStretch(0, first)
    pair.box.setStretch(1, 100 - first)


def _entrants(store: Store, kind: Callable[[Store, int], EntrantMap]) -> Row:
    maps = (kind(store, k).when(partial(bars.is_racing, store, k)) for k in range(MAX_RIVALS + 1))
    return Row(store, *((each, 1) for each in maps), gap=1.2)


class _Race(Column):
    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        super().__init__(store, gap=GUTTER)

        def pictures() -> bool:
            return has_pictures(store.work)

        maps = _entrants(store, EntrantMap).when(lambda: not pictures())
        weights = Deferred(store, partial(_entrants, kind=partial(EntrantPictures, loop=loop)), pictures)
        legend = RaceLegend(store).when(lambda: not pictures())
        field = Card(store, N_("Race"), bars.race_bar(store).editor_only(), (maps, 1), (weights, 1), legend)
        self.add(field, Card(store, N_("Learning curves"), (LossChart(store, loop), 1)))

    def _beside(self) -> bool:
        """Two maps would leave a wide window half empty, so there the chart stands beside them."""
        return len(self.store.scene.train.rivals) == 1 and has_wide_window(self.store)

    def sync(self) -> None:
        layout, share = (Row, 66) if self._beside() else (Column, 65)
        self.box.setDirection(layout.direction)
        _share(self, share)
