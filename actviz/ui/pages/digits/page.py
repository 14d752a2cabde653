"""The Digits page: a pad to draw on, the first layer's weights as pictures, and the outputs."""

from functools import partial

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.network.edits import with_activation
from actviz.state.pages.digits import examples
from actviz.state.pages.digits.network import from_scratch, reads_pictures, shown_work
from actviz.state.schema.base import Function
from actviz.state.training import health
from actviz.state.training.data import task_of
from actviz.state.training.run import run_of
from actviz.state.training.samples import has_rows
from actviz.ui.kit.controls import Button, Label, MenuButton
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import GUTTER, Bar, Card, Page, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.network.function_menu import list_functions
from actviz.ui.pages.digits.base import edit_shown
from actviz.ui.pages.digits.layers import OutputBars, UnitPictures
from actviz.ui.pages.digits.pad import Pad, clear_pad
from actviz.ui.pages.digits.unit_detail import UnitDetail
from actviz.ui.training.run_controls import (
    failure_label,
    training_controls,
)
from actviz.ui.training.training_loop import TrainingLoop


class DigitsPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.loop = TrainingLoop(self)
        pad = Card(store, N_("Draw a digit"), (Pad(store), 1), _pad_bar(store))
        units = Card(
            store,
            N_("Weight pictures"),
            (UnitPictures(store, self.loop), 1),
            failure_label(store).when(partial(_is_training, store)),
            _network_bar(store, self.loop),
        )
        outputs = Card(store, N_("Output"), (OutputBars(store), 1), Label(store, partial(_accuracy, store)))
        self.add(
            (Row(store, (pad, 30), (units, 47), (outputs, 23), gap=GUTTER), 72),
            (Card(store, N_("Arithmetic"), UnitDetail(store)), 28),
        )

    def advance(self, direction: int) -> bool:
        return _is_training(self.store) and self.loop.step_plan(direction)

    def ready(self) -> bool:
        return self.loop.ready()


def _is_training(store: Store) -> bool:
    """Whether the network on the page has a run, or a plan for one."""
    work = store.work
    return bool(run_of(work.scene) or work.scene.train.planned) and reads_pictures(work) and has_rows(work)


def _accuracy(store: Store) -> str:
    work = shown_work(store.work)
    if not (examples.examples_of(work).tested and examples.has_labels(work)):
        return ""
    accuracy = health.test_score(work.scene.model.network, task_of(work)).accuracy
    return _("Test accuracy {share}").format(share=numbers.percent(accuracy))


def _pad_bar(store: Store) -> Bar:
    def pick(wrong: bool) -> None:
        if scene := examples.next_example(shown_work(store.work), wrong):
            edit_shown(store, scene)
        else:
            store.notify(_("The network gets every example right."))

    return Bar(
        store,
        Button(store, N_("Clear"), lambda: clear_pad(store, shown_work(store.work))),
        Button(store, N_("An example"), partial(pick, False)),
        Button(
            store,
            N_("A mistake"),
            partial(pick, True),
            enabled=lambda: examples.has_labels(shown_work(store.work)),
            tip=N_("An example that the network gets wrong"),
        ),
    )


def _network_bar(store: Store, loop: TrainingLoop) -> Bar:
    def function() -> Function:
        return shown_work(store.work).scene.model.layers[0].function

    def choose(new: Function) -> None:
        scene = shown_work(store.work).scene
        edit_shown(store, replace(scene, model=with_activation(scene.model, new)).amend("explore", axes=None))

    def fill(menu: Menu) -> None:
        list_functions(store, menu, function(), choose)

    def retrain() -> None:
        with store.merge_edits(retrain):
            edit_shown(store, from_scratch(shown_work(store.work)))
            loop.start(store.scene.train.planned)
        store.settle()

    def run_controls(store: Store) -> Row:
        return Row(store, *training_controls(store, loop))

    functions = MenuButton(store, lambda: function().title, fill, tip=N_("Activation"))
    tip = N_("Draw new weights and watch them learn. The Train page has the settings, the curves and races")
    return Bar(
        store,
        functions.when(lambda: len(shown_work(store.work).scene.model.layers) > 1),
        Button(store, N_("Run from scratch"), retrain, tip=tip).when(
            lambda: store.look.editing or not _is_training(store)
        ),
        None,
        Deferred(store, run_controls, partial(_is_training, store)),
    )
