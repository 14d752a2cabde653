"""Explore's "Take one step": by its button, or as a scene plans it for the clicker."""

import math
from contextlib import suppress

from msgspec.structs import replace

from actviz.state.network.edits import take_gradient_step
from actviz.state.schema.scene import Scene, Work
from actviz.state.training.edits import learn_from_input


def take_step(work: Work) -> Scene:
    """With the weights after one step of gradient descent, which is then no longer planned."""
    scene = work.scene
    model = learn_from_input(work, scene.explore.learning_rate)
    losses = scene.model.gradients.loss, model.gradients.loss
    last_step = losses if math.isfinite(sum(losses)) else None
    return replace(scene, model=model).amend("explore", last_step=last_step, step_planned=False)


def take_planned_step(work: Work) -> Scene | None:
    """None if no step is planned, or if it would take a weight out of bounds."""
    scene = work.scene
    if scene.page == "explore" and scene.explore.backward and scene.explore.step_planned:
        with suppress(ValueError):
            return take_step(work)
    return None


def before_planned_step(view: Scene, stored: Scene) -> Scene:
    """`view` with the weights of `stored`, if it has only taken the step that is planned there."""
    if view.explore.step_planned or not stored.explore.step_planned or view.model.sizes != stored.model.sizes:
        return view
    before = view.amend("model", layers=stored.model.layers, seen=stored.model.seen)
    with suppress(ValueError):
        after = take_gradient_step(before.model, view.explore.learning_rate, view.explore.fixed_biases)
        if after.layers == view.model.layers:
            return before.amend("explore", step_planned=True, last_step=stored.explore.last_step)
    return view
