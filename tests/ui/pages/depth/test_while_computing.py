"""Between an edit and its result, the page shows what a fresh drawing would."""

import pytest
from msgspec.structs import replace

from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from tests.ui.monkey.freshness import stale_parts, visible_widgets


@pytest.mark.parametrize("card", ["outputs of each layer", "layer by layer", "one layer’s figures"])
def test_a_filling_card_keeps_its_size_and_still_follows_each_edit(launch, card):
    user = launch(replace(start_scene(), page="depth").with_filling_card("depth", card), (1024, 768))
    assert user.window.scene_view.filler.card
    for changes in ({"functions": (Function.named("tanh"),)}, {"layers": 4}, {"gain": 2.0}):
        user.wait()
        user.store.amend("depth", **changes)
        assert not stale_parts(user.window, visible_widgets(user.window))
