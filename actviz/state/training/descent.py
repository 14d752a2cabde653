"""Gradient descent in only two weights or biases, for the Landscape view. The model stands at its end."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from actviz.core.arrays import Array
from actviz.core.optimisers import Optimiser
from actviz.core.training import Failure, Trainer
from actviz.state.network.edits import value_at, with_value
from actviz.state.schema.cell import Cell
from actviz.state.schema.landscape import MAX_STEPS, LandscapeState, StepsTaken
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene, Work
from actviz.state.training.data import Task, training_problem, training_task
from actviz.state.training.edits import seen_with_input
from actviz.state.training.rivals import entrant_rules, kind_of, rival_network
from actviz.state.training.samples import Sample
from actviz.state.training.surface import Pair, Surface, surface_of

MAX_REDRAWN_STEPS = 60
"""A change of a setting takes up to so many of the steps again, which fits in a frame."""


class Descent:
    """One entrant's steps, which are worked out when they are first asked for."""

    def __init__(
        self, surface: Surface, start: Pair, optimiser: Optimiser, rate: float, seed: int | None
    ) -> None:
        """With a `seed`, each step learns from one row."""
        self.surface, self.start = surface, start
        self.optimiser, self.rate, self._seed = optimiser, rate, seed
        self._trainer = Trainer(surface.network_at(start), optimiser, rate, only=surface.indices)
        self._points, self._averages = [start], [self._running_averages()]

    def surface_at(self, step: int) -> Surface:
        """The surface whose slope the next step follows, after `step` steps."""
        return self.surface if self._seed is None else self.surface.one_row(self._seed, step)

    def path(self, steps: int) -> list[Pair]:
        """The start, and the point after each step. It is shorter if a step has failed."""
        trainer = self._trainer
        while len(self._points) <= steps and not trainer.failure:
            trainer.train([self.surface_at(len(self._points) - 1).rows])
            if not trainer.failure:
                self._points.append(tuple(trainer.network.parameters()[self.surface.indices].tolist()))
                self._averages.append(self._running_averages())
        return self._points[: steps + 1]

    def failure(self, steps: int) -> Failure:
        """Why it cannot take so many steps, if it cannot."""
        return self._trainer.failure if len(self.path(steps)) <= steps else ""

    def averages(self, steps: int) -> Array:
        """What the optimiser remembers after so many steps: a row for each of the two."""
        return self._averages[len(self.path(steps)) - 1]

    def _running_averages(self) -> Array:
        memory, size = self._trainer.memory, len(self._trainer.network.parameters())
        return memory[: len(memory) // size * size].reshape(-1, size).T[self.surface.indices]


_descent = lru_cache(maxsize=16)(Descent)


class Descents(NamedTuple):
    entrants: tuple[Descent, ...]
    """The model, then its rivals."""
    steps: int
    """How many they have taken."""

    @property
    def surfaces(self) -> list[Surface]:
        """Each one once. Another activation or other held weights make another surface."""
        return list(dict.fromkeys(entrant.surface for entrant in self.entrants))

    @property
    def can_step(self) -> bool:
        return self.steps < MAX_STEPS and not all(each.failure(self.steps + 1) for each in self.entrants)


def has_cell(model: Model, cell: Cell) -> bool:
    if cell.kind not in ("weight", "bias") or cell.layer >= len(model.layers):
        return False
    sources = model.sizes[cell.layer] if cell.kind == "weight" else 1
    return cell.unit < model.sizes[cell.layer + 1] and cell.source < sources


def has_landscape(scene: Scene) -> bool:
    """Whether the scene names two numbers of its network. A wide network would take too long to map."""
    cells, model = scene.shape.landscape.cells, scene.model
    return bool(
        cells and cells[0] != cells[1] and not model.is_large and all(has_cell(model, c) for c in cells)
    )


def cells_of(scene: Scene) -> tuple[Cell, Cell]:
    assert scene.shape.landscape.cells
    return scene.shape.landscape.cells


def point_of(scene: Scene) -> Pair:
    across, up = cells_of(scene)
    return value_at(scene.model, across), value_at(scene.model, up)


def uses_input(work: Work) -> bool:
    """Whether the loss is that of the model's own input, as it also is if the data does not fit."""
    return work.scene.shape.landscape.rows == "input" or bool(training_problem(work))


def descents_of(work: Work) -> Descents:
    """If the model has been moved off its path, they start afresh where it stands."""
    model = work.scene.model
    rows = Sample(tuple(model.trace.x.tolist()), model.target) if uses_input(work) else training_task(work)[0]
    return _descents(model, work.scene.shape.landscape, work.scene.train.seed, rows)


@lru_cache(maxsize=4)
def _descents(model: Model, state: LandscapeState, seed: int, rows: Task | Sample) -> Descents:
    assert state.cells
    cells, order = state.cells, seed if state.rows == "one" else None
    networks = [model.network, *(rival_network(model.network, each, seed) for each in state.rivals)]
    surfaces = [surface_of(network, cells, rows) for network in networks]
    rules = entrant_rules(state.optimiser, state.rate, state.rivals)
    now = start = value_at(model, cells[0]), value_at(model, cells[1])
    steps = 0
    if taken := state.taken:
        end = _descent(surfaces[0], taken.start, *rules[0], order).path(taken.count)[-1]
        if np.allclose(end, now, rtol=1e-6, atol=1e-9):  # another machine may round otherwise
            start, steps = taken.start, taken.count
    starts = [start] + [
        tuple(network.parameters()[surfaces[0].indices].tolist())
        if kind_of(rival) == "initialisation"
        else start
        for rival, network in zip(state.rivals, networks[1:], strict=True)
    ]
    entrants = zip(surfaces, starts, rules, strict=True)
    return Descents(tuple(_descent(surface, first, *rule, order) for surface, first, rule in entrants), steps)


# Edits


def amend_landscape(scene: Scene, **changes: object) -> Scene:
    return scene.amend("shape", landscape=replace(scene.shape.landscape, **changes))


def start_at(scene: Scene, point: Pair) -> Scene:
    model = scene.model
    for cell, value in zip(cells_of(scene), point, strict=True):
        model = with_value(model, cell, value)
    return amend_landscape(replace(scene, model=model), taken=None)


def go_to_step(work: Work, step: int) -> Scene:
    """Going back leaves `Model.seen` as it is: the path does not record what the start had learned from."""
    own, step = descents_of(work).entrants[0], max(0, min(step, MAX_STEPS))
    scene = start_at(work.scene, own.path(step)[-1])
    if not step:
        return scene
    seen = seen_with_input(work) if uses_input(work) else training_task(work)[1]
    return amend_landscape(scene.amend("model", seen=seen), taken=StepsTaken(own.start, step))


def retake_steps(work: Work, changed: Scene) -> Scene:
    """`changed` has other settings than the work's scene. It goes the same number of steps from the start."""
    descents = descents_of(work)
    rewound = replace(work, scene=start_at(changed, descents.entrants[0].start))
    return go_to_step(rewound, min(descents.steps, MAX_REDRAWN_STEPS))


def awaits_steps(work: Work) -> bool:
    """Whether the scene shows a landscape, and has not reached its planned step."""
    scene = work.scene
    if not (scene.shows_landscape and has_landscape(scene)):
        return False
    return descents_of(work).steps < scene.shape.landscape.planned and descents_of(work).can_step


def without_planned_steps(view: Scene, stored: Scene) -> Scene:
    """`view` at the point of `stored`, if it has only moved along the path that is planned there."""
    now, then = view.shape.landscape, stored.shape.landscape
    if not (then.planned and now.cells == then.cells and has_landscape(view) and has_landscape(stored)):
        return view
    first, start = (
        each.taken.start if each.taken else point_of(s) for each, s in ((then, stored), (now, view))
    )
    if first != start or (now.taken and now.taken.count > then.planned):
        return view
    view = start_at(view, point_of(stored)).amend("model", seen=stored.model.seen)
    return amend_landscape(view, taken=then.taken)
