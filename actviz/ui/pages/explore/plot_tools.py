"""The menu of what can be laid over the plots, and the button that resets their zoom."""

from functools import partial

from PySide6.QtWidgets import QLayout

from actviz.i18n import N_, _
from actviz.state.network import focus
from actviz.state.schema.base import Function
from actviz.state.schema.explore import Spread
from actviz.ui.kit.controls import Button, MenuButton
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store

# Each has a name, a description, and a field of the Explore state with its values for on and off.
_TOOLS = (
    (N_("Probe"), N_("A point to drag along the curve, with its tangent"), "probe", 1.0, None),
    (N_("Shade"), N_("Shade the saturated and inactive ranges"), "shade", True, False),
    (N_("Squash"), N_("See what f does to a spread of inputs"), "spread", Spread(), None),
    (N_("About"), N_("Range, slope, uses, weakness and origin"), "about", True, False),
)


class PlotTools(Row):
    """It lies on the plot of f, so that it takes no room from it."""

    def __init__(self, store: Store) -> None:
        fit = Button(
            store, N_("Fit"), lambda: store.amend_view("explore", axes=None), tip=N_("Reset the zoom")
        )
        tools = MenuButton(store, N_("Tools"), self._list)
        super().__init__(store, tools, fit.when(lambda: store.scene.explore.axes))
        self.box.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

    def _list(self, menu: Menu) -> None:
        store, scene = self.store, self.store.scene
        function, pins = focus.function(scene), scene.explore.pins
        for name, tip, key, on, off in _TOOLS:
            field = Field(store, "explore", key)
            is_on = field.get() is not off
            menu.add(f"{_(name)}: {_(tip)}", partial(field.set, off if is_on else on), is_on)
        menu.addSeparator()
        text = f"{_('Pin')}: {_('Keep this curve to compare with others, up to six')}"
        menu.add(text, partial(self._toggle_pin, function), function in pins, focus.can_pin(scene))
        for pin in pins:
            menu.add(_("Unpin {name}").format(name=pin.label()), partial(self._toggle_pin, pin))
        if len(pins) > 1:
            menu.add(_("Unpin all"), lambda: store.amend("explore", pins=()))

    def _toggle_pin(self, function: Function) -> None:
        self.store.edit(focus.toggle_pin(self.store.scene, function))
