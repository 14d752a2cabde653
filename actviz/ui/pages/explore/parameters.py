"""A slider, number box, reset and sweep for each parameter of the function."""

from collections.abc import Mapping

from actviz.core.activation import Parameter
from actviz.i18n import _
from actviz.state.network import focus
from actviz.state.terms import PARAMETER
from actviz.ui.kit.controls import Button
from actviz.ui.kit.layout import Column
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.slider import SliderRow
from actviz.ui.kit.store import Store
from actviz.ui.kit.sweep import sweep_button

_SWEEP_SECONDS = 4  # from one end of a slider to the other


class Parameters(Column):
    def __init__(self, store: Store) -> None:
        super().__init__(store, gap=0.3)
        self._shown: tuple[Parameter, ...] = ()

    def sync(self) -> None:
        definition = focus.function(self.store.scene).activation.definition
        if definition.parameters != self._shown:
            self._shown = definition.parameters
            self.replace(*(_parameter_row(self.store, each) for each in self._shown))


def _parameter_row(store: Store, parameter: Parameter) -> SliderRow:
    name = parameter.name

    def values() -> Mapping[str, float]:
        """They may lack this parameter: the function changes just before its row is removed."""
        return focus.function(store.scene).activation.parameters

    def set_value(value: float) -> None:
        if name in values():
            store.edit(focus.with_parameter(store.scene, name, value))

    quantity = Quantity(
        lambda: name,
        lambda: values().get(name, parameter.default),
        set_value,
        parameter.step,
        parameter.minimum,
    )
    row = SliderRow(store, name, quantity, parameter.low, parameter.high, parameter.symbol)
    row.label.term = PARAMETER
    reset = Button(
        store,
        lambda: _("Reset {name}").format(name=name),
        lambda: set_value(parameter.default),
        icon="reset",
        quiet=True,
    )
    sweep = sweep_button(
        store, lambda: _("Sweep {name}").format(name=name), quantity, parameter.sweep, _SWEEP_SECONDS
    )
    row.add(reset.editor_only(), sweep)
    return row
