"""An export goes on in its own language after the window has changed to the other."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from actviz.formats.settings import Settings
from actviz.state.network.presets import start_scene
from actviz.ui.kit.drawn_text import text_shapes
from actviz.ui.scene.render import SLIDE, SceneRenderer
from tests.needs import skip_without_japanese_font


def words(rendering):
    return [text.text for part in rendering.parts for text in text_shapes(part.shapes)]


@pytest.mark.parametrize("page", ["explore", "softmax", "train", "digits"])
def test_a_layout_that_is_still_due_is_drawn_in_the_language_of_its_own_window(launch, page):
    skip_without_japanese_font()
    user = launch(replace(start_scene(), page=page), size=(1024, 768))
    work = user.store.work
    with closing(SceneRenderer(work, Settings(language="ja"))) as renderer:
        exported = words(renderer.rendering(work))
        shown = set(user.texts())
        user.window.scene_view.page.box.setContentsMargins(40, 40, 40, 40)
        renderer.resize(SLIDE.transposed())
        renderer.resize(SLIDE)
        user.settle()
        assert words(renderer.rendering(work)) == exported
    assert not [text for text in {*user.texts()} - shown if any("ぁ" <= each <= "鿿" for each in text)]
