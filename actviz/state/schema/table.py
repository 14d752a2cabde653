"""A user's own data, as a lesson carries it."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.schema.base import Frozen, Text
from actviz.state.schema.encoding import Feature
from actviz.state.schema.model import MAX_INPUTS

MAX_ROWS = 100_000
MAX_NUMBERS = 20_000_000
MAX_CATEGORIES = 50
MAX_CLASSES = 16
MAX_VALUE = 1e15
_BLOCK = 1000  # rows that are copied at once: `tobytes` holds the GIL, and so stops the window


class Table(Frozen, frozen=True, dict=True, omit_defaults=True):
    name: Text
    features: tuple[Text, ...]
    target: Text
    classes: tuple[Text, ...]
    """Empty for regression."""
    values: bytes
    """Little-endian float64, row by row: the features, then the class's index or the quantity.

    A gap among a feature's numbers is NaN, and a category is its index.
    """
    categories: tuple[tuple[Text, ...], ...] = ()
    """For each feature, with none for one of numbers. It is empty if all are numbers."""

    def __post_init__(self) -> None:
        rows, rest = divmod(len(self.values), 8 * (len(self.features) + 1))
        if rest or not (0 < rows <= MAX_ROWS and self.features):
            raise ValueError(_("A table needs 1 to 100,000 whole rows, and a feature"))
        check_size(rows, self.categories or [()] * len(self.features))
        if (np.abs(self.x) > MAX_VALUE).any() or not (np.abs(self.y) <= MAX_VALUE).all():
            raise ValueError(_("A table's numbers must be finite and within ±10¹⁵"))
        if len(self.categories) not in (0, len(self.features)) or not all(
            len(set(names)) == len(names) <= MAX_CATEGORIES and np.isin(cells, range(len(names))).all()
            for names, cells in zip(self.categories, self.x.T, strict=False)
            if names
        ):
            raise ValueError(_("A feature of words needs up to 50 categories, and one of them for each row"))
        if self.classes and not (
            2 <= len(self.classes) <= MAX_CLASSES and np.isin(self.y, range(len(self.classes))).all()
        ):
            raise ValueError(_("A table needs 2 to 16 classes, and one of them for each row"))

    def __hash__(self) -> int:
        """Without the values, which would take long."""
        return hash((self.name, self.features, len(self.values)))

    @classmethod
    def of(
        cls,
        name: str,
        features: tuple[str, ...],
        target: str,
        classes: tuple[str, ...],
        x: Array,
        y: Array,
        categories: tuple[tuple[str, ...], ...] = (),
    ) -> Self:
        blocks = (np.column_stack([x[k : k + _BLOCK], y[k : k + _BLOCK]]) for k in range(0, len(x), _BLOCK))
        values = b"".join(block.astype("<f8", copy=False).tobytes() for block in blocks)
        return cls(name, features, target, classes, values, categories if any(categories) else ())

    def categories_of(self, feature: int) -> tuple[str, ...]:
        return self.categories[feature] if self.categories else ()

    @cached_property
    def gaps(self) -> tuple[int, ...]:
        """How many numbers each feature lacks."""
        return tuple(np.isnan(self.x).sum(axis=0).tolist())

    @property
    def x(self) -> Array:
        return self._rows[:, :-1]

    @property
    def y(self) -> Array:
        return self._rows[:, -1]

    @cached_property
    def key(self) -> str:
        """What scenes call this table: the same for the same content."""
        names = (self.name, self.features, self.target, self.classes, self.categories)
        digest = hashlib.sha256(msgspec.msgpack.encode(names))
        digest.update(self.values)
        return digest.hexdigest()[:16]

    @property
    def _rows(self) -> Array:
        return np.frombuffer(self.values, "<f8").reshape(-1, len(self.features) + 1)


def check_size(rows: int, categories: Sequence[tuple[str, ...]]) -> None:
    """Raise ValueError if features with these categories give too many inputs, or too many for the rows."""
    inputs = sum(len(Feature("", names).indicated) or 1 for names in categories)
    if inputs > MAX_INPUTS:
        message = _("The features give {count:,} inputs, and the most is {limit:,}")
        raise ValueError(message.format(count=inputs, limit=MAX_INPUTS))
    if rows * inputs > MAX_NUMBERS:
        message = _("With {inputs:,} inputs, a table can have up to {rows:,} rows")
        raise ValueError(message.format(inputs=inputs, rows=MAX_NUMBERS // inputs))
