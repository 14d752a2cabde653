"""Outputs that are added get names that say what they are."""

import pytest

from actviz.state.network import edits
from actviz.state.network.presets import presets
from actviz.state.schema.scene import Scene


@pytest.mark.parametrize(
    ("preset", "name"), [("start", "class 4"), ("textbook", "o3"), ("neuron", "output 2")]
)
def test_an_added_output_is_named_like_its_neighbours(launch, preset, name):
    model = presets()[preset]
    user = launch(Scene(model=model))
    user.store.edit_model(edits.resize(model, len(model.layers), model.sizes[-1] + 1))
    user.settle()
    assert name in user.text()
