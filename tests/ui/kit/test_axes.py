"""The grid of a plot."""

from actviz.ui.kit.axes import Frame, grid
from actviz.ui.kit.shapes import Rect


def test_no_grid_line_crosses_over_an_axis(user):
    look, frame = user.store.look, Frame(Rect(50, 10, 400, 400), (-4, 4), (-4, 4))
    lines, _labels = grid(look, Rect(0, 0, 500, 500), frame, False, False)
    is_axis = [line.fill == look.colour("axis") for line in lines]
    assert len(lines) > 4 and sum(is_axis) == sum(is_axis[-2:]) == 2
