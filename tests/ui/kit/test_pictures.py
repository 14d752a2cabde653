"""Qt draws the edge of a picture that lies between pixels in two ways, by the area that is being painted."""

import pytest
from msgspec.structs import replace

from actviz.state.network.presets import start_scene
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.shapes import Picture

START = start_scene()
SCENES = {
    "detector": replace(START, page="depth").amend("depth", view="detector"),
    "example": replace(START, page="shape").amend("shape", view="curve"),
    **{page: replace(START, page=page) for page in ("train", "digits")},
}


@pytest.mark.parametrize("name", SCENES)
def test_pictures_lie_on_whole_pixels(launch, name):
    user = launch(SCENES[name], (1023, 767))

    def rects():
        return [shape.rect for each in user.all(Drawn) for shape in each.shapes if isinstance(shape, Picture)]

    user.wait(rects)
    for size in ((1023, 767), (1280, 720), (1365, 700)):
        user.window.resize(*size)
        user.settle()
        assert not [rect for rect in rects() if any(side % 1 for side in rect)]
