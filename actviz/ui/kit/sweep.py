"""A play button that moves a number to and fro."""

import time
from collections.abc import Callable

from actviz.ui.kit.live import LazyText
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.store import Store


def sweep_button(
    store: Store,
    text: LazyText,
    quantity: Quantity,
    value_after: Callable[[float, float], float],
    seconds: float,
) -> PlayButton:
    """`value_after(start, passes)` gives the value, and a pass takes `seconds`. Any other change stops it."""
    start = began = last = 0.0

    def tick(first: bool) -> bool:
        nonlocal start, began, last
        if first:
            start, began = quantity.get(), time.monotonic()
        elif quantity.get() != last:
            return False
        quantity.put(value_after(start, (time.monotonic() - began) / seconds))
        last = quantity.get()
        return True

    return PlayButton(store, text, 16, tick)
