"""A signal for what happens in every frame. Qt's own takes several times as long to reach a Python slot."""

import sys
from collections.abc import Callable

from shiboken6 import isValid

Slot = Callable[[], object]


class FastSignal:
    """As with Qt's, a slot ends with its object, and one that fails does not stop the others."""

    def __init__(self) -> None:
        self._owners: dict[Slot, object] = {}

    def connect(self, slot: Slot) -> None:
        self._owners[slot] = getattr(slot, "__self__", None)

    def disconnect(self, slot: Slot) -> None:
        self._owners.pop(slot, None)

    def receivers(self) -> list[object]:
        return list(filter(isValid, self._owners.values()))

    def emit(self) -> None:
        for slot, owner in list(self._owners.items()):
            if not isValid(owner):
                self.disconnect(slot)
                continue
            try:
                slot()
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
