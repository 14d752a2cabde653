from actviz.state.schema.cell import Cell
from actviz.ui.pages.train.unit_maps import UnitMaps
from tests.ui.monkey.freshness import stale_parts, visible_widgets


def test_a_weight_is_no_longer_marked_once_its_editor_has_lost_the_keyboard(user):
    user.click("Train")
    maps = user.find(UnitMaps)
    maps.setFocus()
    maps.select(Cell("weight", 0, 1, 0))
    user.press("Return")
    assert maps.editor
    user.window.setFocus()
    user.settle()
    assert not maps.editor and not stale_parts(user.window, visible_widgets(user.window))
