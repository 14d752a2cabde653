"""The network that the page shows: the scene's own if it reads pictures, or else the built-in one."""

from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace

from actviz.core.network import Layer, unflatten
from actviz.paths import RESOURCES
from actviz.state.network.pictures import picture_side
from actviz.state.pages.digits.examples import next_example
from actviz.state.schema.base import Function
from actviz.state.schema.model import Model, ModelLayer, one_hot, output_name
from actviz.state.schema.scene import Lesson, Scene, Work
from actviz.state.schema.seen import seen_rows
from actviz.state.schema.train import TrainState
from actviz.state.training.data import data_of
from actviz.state.training.digits import DIGIT_NAMES, PICTURE_UNITS, pixel_names, with_picture_settings
from actviz.state.training.edits import with_data, with_new_weights
from actviz.state.training.pixel_scaling import with_unit_pixels
from actviz.state.training.samples import has_rows

NETWORK_PATH = RESOURCES / "data" / "digits-network.npz"
EPOCHS = 15
"""For which the built-in network was trained."""


@cache
def trained_model() -> Model:
    """`.scripts/generate.py digits` writes the file."""
    with np.load(NETWORK_PATH) as file:
        values, rows, example, label = (file[name] for name in ("values", "rows", "example", "label"))
    weights, biases, _learned = unflatten(values, (len(example), PICTURE_UNITS, len(DIGIT_NAMES)))
    functions = (Function.named(name).activation for name in ("relu", "softmax"))
    return Model(
        tuple(map(ModelLayer.of, map(Layer, weights, biases, functions))),
        tuple(example.tolist()),
        one_hot(int(label), len(DIGIT_NAMES)),
        pixel_names(),
        DIGIT_NAMES,
        seen=seen_rows("digits", rows, TrainState().test_share),
    )


def reads_pictures(work: Work) -> bool:
    """A network that was made for a table of 64 other measurements does not."""
    return bool(picture_side(work.scene.model) and (not has_rows(work) or data_of(work).full_ink))


def _digits_training() -> TrainState:
    return with_picture_settings(TrainState(data="digits"))


def with_trained_model(scene: Scene) -> Scene:
    scene = replace(scene, model=trained_model(), train=_digits_training(), masked=())
    return scene.amend("explore", layer=0, step=None, axes=None)


def first_scene(model: Model, keep_inputs: bool) -> Scene:
    """For someone's own model. One with pixels in and ten unnamed outputs reads digits, on this page.

    If they have the built-in digits' size, those are its data.
    """
    unnamed = tuple(map(output_name, range(len(DIGIT_NAMES))))
    if not (picture_side(model) and model.output_names in (unnamed, DIGIT_NAMES)):
        return Scene(model=model)
    scene = Scene(page="digits", model=replace(model, output_names=DIGIT_NAMES))
    if len(model.inputs) == len(pixel_names()):
        train = replace(_digits_training(), l2=0.0)  # L2 would erase a dead unit's weights, or revive it
        scene = replace(scene, model=with_unit_pixels(scene.model), train=train)
    return scene if keep_inputs else next_example(Work.at(Lesson(scenes=(scene,)))) or scene


def shown_work(work: Work) -> Work:
    """Only looking at the page replaces no network. An edit of this work does."""
    return replace(work, scene=_shown_scene(work.scene, reads_pictures(work)))


@lru_cache(maxsize=2)
def _shown_scene(scene: Scene, own: bool) -> Scene:
    return scene.amend("explore", step=None) if own else with_trained_model(scene)


def from_scratch(work: Work) -> Scene:
    """With new weights and a planned run. A model without data of its own gets the built-in digits."""
    if has_rows(work):
        scene = with_new_weights(work.scene)
    else:
        scene = with_data(work, "digits", work.scene.model.sizes[1:-1])
    return scene.amend("train", planned=work.scene.train.planned or EPOCHS)
