"""What is said about each stage. Each sentence is true of the network on screen."""

from actviz.core.breaks import break_at_zero
from actviz.i18n import N_, _
from actviz.state.network.space_stages import SpaceStage
from actviz.state.pages.shape.space import MAX_SHOWN_UNITS
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Work
from actviz.state.training import health
from actviz.state.training.data import task_of

_EFFECTS = {
    "": N_("{function} bends the plane"),
    "corner": N_("{function} folds the plane"),
    "jump": N_("{function} tears the plane apart"),
    "identity": N_("With no activation, the grid stays straight"),
}


def stage_name(model: Model, stage: SpaceStage, output_letter: str) -> str:
    if stage.layer in (-1, len(model.layers) - 1):
        return _("Input") if stage.layer < 0 else _("Output")
    if stage.is_sum:
        return f"W{output_letter if stage.layer else 'x'} + b"
    return model.layers[stage.layer].function.title


def stage_heading(work: Work, stage: SpaceStage, brief: bool) -> str:
    model = work.scene.model
    last = len(model.layers) - 1
    if stage.layer < 0:
        return _("Input") if brief else _("The input plane, with the network’s border")
    if stage.layer == last:
        return (
            _("The output: one number for each class") if model.sizes[-1] > 1 else _("The output: one number")
        )
    if stage.is_sum:
        if brief:
            return _("Wx + b: no bend")
        return (
            _("Weights stretch and turn; they add no bend")
            if stage.layer
            else _("Wx + b stretches; lines stay straight")
        )
    function = model.layers[stage.layer].function
    effect = "identity" if function.name == "identity" else break_at_zero(function.activation)
    text = _(_EFFECTS[effect]).format(function=function.title)
    units, task = model.sizes[last], task_of(work)
    solved = len(task.data.classes) == 2 and health.scores(model.network, task)[0].accuracy == 1
    if stage.layer < last - 1 or units > MAX_SHOWN_UNITS or not solved:
        return text
    whole = (
        _("{effect}. Now one flat cut is enough")
        if units == 3
        else _("{effect}. Now one straight line is enough")
    )
    return whole.format(effect=text)
