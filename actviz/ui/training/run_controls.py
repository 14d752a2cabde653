"""Running, pausing and scrubbing."""

from bisect import bisect_left
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from actviz.i18n import N_, _
from actviz.state.terms import EPOCH
from actviz.state.training.data import training_problem
from actviz.state.training.edits import with_new_weights
from actviz.state.training.health import is_fitted
from actviz.state.training.run import epoch_of, failure_text, run_of
from actviz.state.training.timeline import go_to_checkpoint, timeline
from actviz.ui.kit.controls import HEIGHT, Button, Label, MenuButton
from actviz.ui.kit.layout import Row
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.slider import Slider
from actviz.ui.kit.store import Store
from actviz.ui.training.rate_menu import add_rates
from actviz.ui.training.settings import summary
from actviz.ui.training.training_loop import TrainingLoop

_SETTINGS = N_(
    "The optimiser is the rule that turns gradients into a step. The learning rate sets the step’s size."
)


def run_bar(store: Store, loop: TrainingLoop) -> Row:
    def can_run() -> bool:
        return not training_problem(store.work)

    def offers_rates() -> bool:
        """Present has no Settings button."""
        return store.look.presenting and not store.look.bare

    settings = partial(summary, store)
    return Row(
        store,
        rewind_button(store, loop),
        RunButton(store, loop),
        Button(store, N_("One epoch"), loop.one_epoch, enabled=can_run, icon="skip", quiet=True),
        EpochCounter(store),
        (_Timeline(store), 1),
        (Label(store, settings, term=_SETTINGS).when(lambda: not offers_rates()), int(store.look.bare)),
        MenuButton(store, settings, partial(add_rates, store)).when(offers_rates),
    )


def training_controls(store: Store, loop: TrainingLoop) -> tuple[QWidget, ...]:
    """The fewest, for a page other than Train, whose settings they use."""
    return rewind_button(store, loop), RunButton(store, loop), EpochCounter(store)


def failure_label(store: Store) -> Label:
    """Says why training has stopped, and is hidden otherwise."""

    def text() -> str:
        run = run_of(store.scene)
        return failure_text(run.now.learners[0].failure) if run else ""

    return Label(store, text, "error", bold=True, wraps=True).when(text)


def rewind_button(store: Store, loop: TrainingLoop) -> Button:
    def has_run() -> bool:
        run = run_of(store.scene)
        return run is not None and run.now.place != (0, 0)

    text = N_("Rewind to the first weights")
    return Button(store, text, loop.rewind, enabled=has_run, icon="rewind", quiet=True)


class RunButton(Button):
    """From a fitted network it starts with new weights, so that there is learning to see."""

    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        self._loop = loop
        super().__init__(
            store,
            lambda: _("Pause") if loop.running else self._start_text(),
            self._toggle,
            icon=lambda: "pause" if loop.running else "play",
            enabled=lambda: not training_problem(store.work),
            style="primary",
        )
        loop.toggled.connect(self.sync)

    def _start_text(self) -> str:
        return _("Run from scratch") if is_fitted(self.store.work) else _("Run")

    def _toggle(self) -> None:
        store = self.store
        if not is_fitted(store.work):
            self._loop.toggle()
            return
        with store.merge_edits(id(self)):
            store.edit(with_new_weights(store.scene))
            self._loop.toggle()
        store.settle()
        store.notify(_("Learning from random weights. Undo brings back the trained ones."))

    def sizeHint(self) -> QSize:
        look = self.store.look
        widest = max(Sheet(look).measure(text, bold=True) for text in (self._start_text(), _("Pause")))
        return QSize(round(widest) + look.px(3), look.px(HEIGHT))


class EpochCounter(Drawn, QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def depends(self) -> int:
        return epoch_of(self.store.scene)

    def draw(self, sheet: Sheet) -> None:
        sheet.term(EPOCH, sheet.rect.grow(-0.2 * sheet.em))
        x = 0.5 * sheet.em + sheet.text(0.5 * sheet.em, sheet.rect.cy, _("Epoch"), "muted") + 0.4 * sheet.em
        sheet.figure(x, sheet.rect.cy, f"{self.depends():,}", sheet.rect.w - x, size=1.3, bold=True)

    def sizeHint(self) -> QSize:
        look = self.store.look
        return QSize(round(Sheet(look).measure(_("Epoch"))) + look.px(5.4), look.px(HEIGHT))


class _Timeline(Slider):
    """Its value is an index into the run's checkpoints, whose number grows."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "timeline", Quantity(N_("Timeline"), self._place, self._go, step=1), 0, 0)

    def _place(self) -> int:
        run = run_of(self.store.scene)
        return bisect_left(run.checkpoints, run.now.place, key=attrgetter("place")) if run else 0

    def _go(self, index: float) -> None:
        if checkpoints := timeline(self.store.scene):
            checkpoint = checkpoints[max(0, min(int(index), len(checkpoints) - 1))]
            self.store.edit(go_to_checkpoint(self.store.scene, checkpoint))

    def sync(self) -> None:
        self.set_high(max(0, len(timeline(self.store.scene)) - 1))
        super().sync()
