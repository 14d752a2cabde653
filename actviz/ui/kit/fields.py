"""Controls that are tied to one field of a part of the scene."""

from functools import partial
from typing import Any, NamedTuple

from actviz.state.schema.scene import Part
from actviz.ui.kit.axes import Span
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.slider import SliderRow
from actviz.ui.kit.store import Store


class Field(NamedTuple):
    store: Store
    part: Part
    name: str

    def get(self) -> Any:
        return getattr(getattr(self.store.scene, self.part), self.name)

    def set(self, value: object) -> None:
        self.store.amend(self.part, **{self.name: value})

    def quantity(self, title: str, step: float, low: float, high: float) -> Quantity:
        return Quantity(title, self.get, self.set, step, low, high)

    def slider(
        self, title: str, step: float, low: float, high: float, ends: Span | None = None, symbol: str = ""
    ) -> SliderRow:
        """With `ends`, the slider covers less than can be typed."""
        quantity = self.quantity(title, step, low, high)
        return SliderRow(self.store, self.name, quantity, *ends or (low, high), symbol)

    def switch(self, text: str, tip: str = "", on: object = True, off: object = False) -> Button:
        def toggle() -> None:
            self.set(on if self.get() is off else off)

        return Button(self.store, text, toggle, checked=lambda: self.get() is not off, tip=tip)

    def tab(self, text: str, value: object, tip: str = "") -> Button:
        """One of several buttons that set what is looked at."""
        show = partial(self.store.amend_view, self.part, **{self.name: value})
        return Button(self.store, text, show, checked=lambda: self.get() == value, tip=tip)
