"""A part of a page that costs nothing until it is needed."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from actviz.ui.kit.layout import Column
from actviz.ui.kit.store import Store


class Deferred(Column):
    """Shows what `make` gives while `condition` holds, and makes it the first time that it does."""

    def __init__(
        self, store: Store, make: Callable[[Store], QWidget], condition: Callable[[], object]
    ) -> None:
        super().__init__(store)
        self._make = make
        self.when(condition)

    def sync(self) -> None:
        if not self.box.count():
            self.add(content := self._make(self.store))
            content.show()  # at once, for a figure
