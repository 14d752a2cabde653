"""A model from elsewhere as a lesson of one scene."""

import os
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from actviz.core.arrays import finite_array
from actviz.formats.models import import_model
from actviz.formats.models.functions import shorten
from actviz.formats.text import encodable
from actviz.i18n import _
from actviz.state.network.edits import with_function
from actviz.state.pages.digits.network import first_scene
from actviz.state.schema.base import Function, Words
from actviz.state.schema.model import Model, one_hot
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.seen import IMPORTED
from actviz.state.schema.table import MAX_VALUE


def import_work(source: object, x: ArrayLike | None = None) -> Work:
    """With one raw sample of any shape as the input. The summary tells how the model was adapted."""
    imported = import_model(source)
    name = encodable(Path(source).name) if isinstance(source, str | os.PathLike) else type(source).__name__
    mean, spread = imported.mean.tolist(), imported.spread.tolist()
    scaling = Scaling(tuple(map(shorten, mean, spread)), tuple(map(shorten, spread, spread)))
    given = x is not None
    if x is None:  # every input is about 1 after scaling, so that each weight has a part in the sums
        x = [shorten(m + s, 1e5 * s) for m, s in zip(mean, spread, strict=True)]
    inputs = finite_array(x, "x").ravel()
    if len(inputs) != len(mean) or abs(inputs).max() > MAX_VALUE:
        raise ValueError(_("x must be one sample of {count} numbers").format(count=len(mean)))
    try:
        model = Model.of(imported.network, scaling.apply(inputs))
    except ValueError as error:
        raise ValueError(_("Could not open {name}: {cause}").format(name=name, cause=error)) from error
    model = replace(
        model,
        inputs=tuple(inputs.tolist()),
        target=one_hot(int(np.argmax(model.trace.z[-1])), model.sizes[-1]),
        input_names=tuple(map(Words, imported.input_names)) or model.input_names,
        output_names=tuple(map(Words, imported.class_names)) or model.output_names,
        scaling=scaling if any(scaling.mean) or set(scaling.spread) != {1} else None,
        seen=IMPORTED,
    )
    scene, notes = first_scene(model, keep_inputs=given), list(imported.notes)
    if scene.page == "digits" and model.output == "identity":  # it would train on the squared error of logits
        softmax = with_function(scene.model, len(model.layers) - 1, Function.named("softmax"))
        scene = replace(scene, model=softmax)
        notes.append(_("Softmax is added after the model’s logits."))
    return Work.at(Lesson(title=Words(name), summary=Words("\n".join(notes)[:2000]), scenes=(scene,)))
