"""The sliders of a spread of inputs, and the shares of its outputs that are zero or saturated."""

from msgspec.structs import replace
from PySide6.QtCore import QSize

from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.network import focus
from actviz.state.notation import Run
from actviz.state.pages.explore.spread import squash
from actviz.state.schema.explore import Spread
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.layout import Column
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.slider import SliderRow
from actviz.ui.kit.store import Store


class SpreadControls(Column):
    def __init__(self, store: Store) -> None:
        rows = _row(store, "mean", N_("Input mean"), -5, 5), _row(store, "width", N_("Input width"), 0.1, 6)
        self._names = [row.label for row in rows]
        super().__init__(store, *rows, _Shares(store), gap=0.25)

    def restyle(self) -> None:
        """The names are equally wide, so that the tracks start together."""
        super().restyle()
        for name in self._names:
            name.setMinimumWidth(max(each.sizeHint().width() for each in self._names))


def _spread(store: Store) -> Spread:
    return store.scene.explore.spread or Spread()


def _row(store: Store, field: str, name: str, low: float, high: float) -> SliderRow:
    quantity = Quantity(
        name,
        lambda: getattr(_spread(store), field),
        lambda value: store.amend("explore", spread=replace(_spread(store), **{field: value})),
        minimum=low,
        maximum=high,
    )
    return SliderRow(store, field, quantity, low, high)


class _Shares(Canvas):
    large = False
    fixed_height = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("outputs"), interactive=False)

    def depends(self) -> tuple[float, float]:
        squashed = squash(focus.function(self.store.scene).activation, _spread(self.store))
        return squashed.zero_share, squashed.saturated_share

    def draw(self, sheet: Sheet) -> None:
        zeros, saturated = (
            (Run(name + " ", "muted"), Run(numbers.percent(share), bold=True))
            for name, share in zip((_("zeros"), _("saturated")), self.depends(), strict=True)
        )
        end = sheet.runs(0.1 * sheet.em, sheet.rect.cy, zeros)
        left = min(max(end + 1.5 * sheet.em, sheet.rect.cx), sheet.rect.w - sheet.measure_runs(saturated))
        sheet.runs(left, sheet.rect.cy, saturated)

    def sizeHint(self) -> QSize:
        return QSize(0, self.store.look.px(1.4))
