"""What a question from the class may change, on whichever page is showing.

"What if…?" asks about the whole of a training run, so a change takes it back to its first weights.
"""

from actviz.state.network import focus
from actviz.state.schema.base import Function
from actviz.state.schema.scene import Scene
from actviz.state.training.descent import amend_landscape
from actviz.state.training.edits import with_own_setting, with_rivals
from actviz.state.training.timeline import to_first_weights

USUAL_RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)


def function(scene: Scene) -> Function | None:
    """The activation that the page is about, if it has one."""
    match scene.page:
        case "explore":
            return focus.function(scene)
        case _ if (scene.shows_training or scene.shows_landscape) and len(scene.model.layers) > 1:
            return scene.model.layers[0].function
        case "depth":
            return scene.depth.function if scene.depth.view == "detector" else scene.depth.functions[0]
    return None


def with_function(scene: Scene, new: Function) -> Scene:
    match scene.page:
        case "explore":
            return focus.pick_function(scene, new)
        case "depth" if scene.depth.view == "detector":
            return scene.amend("depth", function=new)
        case "depth":
            return scene.amend("depth", functions=tuple(dict.fromkeys((new, *scene.depth.functions[1:]))))
    scene = with_own_setting(to_first_weights(scene) if scene.shows_training else scene, new)
    return with_rivals(scene, scene.train.rivals) if scene.train.rivals and scene.shows_training else scene


def learning_rate(scene: Scene) -> float | None:
    """None if nothing on the page learns."""
    if scene.page == "explore" and scene.explore.backward:
        return scene.explore.learning_rate
    if scene.shows_landscape:
        return scene.shape.landscape.rate
    return scene.train.rate if scene.shows_training else None


def with_learning_rate(scene: Scene, rate: float) -> Scene:
    if scene.page == "explore":
        return scene.amend("explore", learning_rate=rate)
    if scene.shows_landscape:
        return amend_landscape(scene, rate=rate)
    return to_first_weights(scene).amend("train", rate=rate)
