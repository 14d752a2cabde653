from actviz.state.network.arithmetic.working import WorkingLine
from actviz.state.notation import Run
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.network.line_fitting import fit_lines


def test_lines_stay_where_they_are_when_they_are_fitted_again(user):
    def write(_max_terms, _symbols):
        return [WorkingLine(tuple((Run(f" + {term}.25"),) for term in range(12)))]

    sheet = Sheet(user.store.look)
    for width in range(300, 900, 20):
        area = Rect(0, 0, width, 240)
        first = fit_lines(sheet, area, write, 0, slack=30)
        assert fit_lines(sheet, area, write, first.layout_index, slack=0) == first
