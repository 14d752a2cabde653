"""The Landscape view's layout, and its steps by button and by clicker."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from actviz.i18n import N_, _
from actviz.state.schema.train import MAX_RIVALS
from actviz.state.training.descent import (
    Descents,
    awaits_steps,
    descents_of,
    go_to_step,
    has_landscape,
    retake_steps,
)
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import GUTTER, Card, Row
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.function_button import function_button
from actviz.ui.pages.shape.landscape import controls
from actviz.ui.pages.shape.landscape.contour_plot import ContourPlot
from actviz.ui.pages.shape.landscape.slope_plot import SlopePlot
from actviz.ui.pages.shape.landscape.update import LossFigure, NextStep
from actviz.ui.pages.shape.views import HEADING_SIZE, ShapeView, view_bar
from actviz.ui.training.settings import settings_button
from actviz.ui.training.training_loop import TrainingLoop

_SINGLE_STEPS = 3
"""Of a planned path, a clicker takes so many steps one by one. The next press runs the rest."""
_TICK = 25  # ms


class LandscapeView(ShapeView):
    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        self.store, self._owed, self._has_goal = store, 0.0, False
        self._run = PlayButton(store, N_("Run"), _TICK, self._tick, prominent=True)
        bar = view_bar(
            store,
            controls.examples_button(store).editor_only(),
            function_button(store, lambda scene: store.edit(retake_steps(store.work, scene))),
            Button(
                store,
                N_("Back to the start"),
                partial(self._go_to, 0),
                enabled=lambda: self._descents.steps,
                icon="rewind",
                quiet=True,
            ),
            self._run,
            Button(
                store,
                N_("One step"),
                partial(self._step, 1),
                enabled=lambda: self._descents.can_step,
                icon="skip",
            ),
            controls.race_button(store).editor_only(),
            settings_button(store).editor_only(),
        )
        bar.add(controls.settings_bar(store).editor_only().when(lambda: store.scene.train.settings_open))
        maps = (
            Deferred(store, partial(ContourPlot, index=k), partial(self._has_surface, k))
            for k in range(MAX_RIVALS + 1)
        )
        one = Card(store, N_("One weight"), (SlopePlot(store), 1)).when(lambda: not self._has_surface(1))
        two = Card(store, N_("Two weights"), (Row(store, *((each, 1) for each in maps), gap=0.6), 1))
        rule = Row(store, (controls.rate_slider(store), 1), controls.optimiser_label(store), gap=0.8)
        title = Label(store, self._step_title, "ink", HEADING_SIZE, bold=True)
        title.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred
        )  # so the slider holds still
        heading = Row(store, (title, 22), (rule.hide_in_figures(), 50), (LossFigure(store), 28), gap=1)
        update = Card(store, N_("The next step"), heading, NextStep(store), gap=0.2)
        super().__init__(store, loop, bar, (Row(store, (one, 34), (two, 66), gap=GUTTER), 1), update)

    @property
    def _descents(self) -> Descents:
        return descents_of(self.store.work)

    def _step_title(self) -> str:
        return _("The next step: no. {number}").format(number=self._descents.steps + 1)

    def _has_surface(self, index: int) -> bool:
        scene = self.store.scene
        return not index or (
            scene.shows_landscape and has_landscape(scene) and index < len(self._descents.surfaces)
        )

    # Steps

    def _go_to(self, step: int) -> None:
        if self._run.playing:
            self._run.toggle_play()
        self.store.edit(go_to_step(self.store.work, step))

    def _step(self, direction: int) -> None:
        self._go_to(self._descents.steps + direction)

    def _tick(self, first: bool) -> bool:
        """The first steps are the longest, so they come slowly. An undo ends the run."""
        store = self.store
        if first:
            self._owed, self._has_goal = 1, awaits_steps(store.work)
        elif store.history.future:
            return False
        if self._owed >= 1 and self._descents.can_step:
            self._owed -= 1
            store.edit(go_to_step(store.work, self._descents.steps + 1))
        self._owed += min(1, 0.15 + self._descents.steps / 40)
        return awaits_steps(store.work) if self._has_goal else self._descents.can_step

    def advance(self, direction: int) -> bool:
        """A lesson has only its planned steps. A hidden value is a question about the next step."""
        work, steps = self.store.work, self._descents.steps
        planned = work.scene.shape.landscape.planned
        is_lesson = len(work.lesson.scenes) > 1 and (
            work.stored.shows_landscape or self.store.look.presenting
        )
        if direction < 0:
            if not steps or (is_lesson and not 0 < steps <= planned):
                return False
            self._go_to(min(steps - 1, _SINGLE_STEPS) if steps <= planned else steps - 1)
        elif work.scene.masked or not (awaits_steps(work) or (not is_lesson and self._descents.can_step)):
            return False
        elif not awaits_steps(work) or steps < _SINGLE_STEPS:
            self._step(1)
        elif self._run.playing:
            self._go_to(planned)
        else:
            self._run.toggle_play()
        return True

    def finish(self) -> None:
        if awaits_steps(self.store.work):
            self._go_to(self.store.scene.shape.landscape.planned)

    def ready(self) -> bool:
        mapping = any(plot.runner.busy for plot in self.findChildren(ContourPlot))
        return not (mapping or (self._run.playing and self._has_goal))
