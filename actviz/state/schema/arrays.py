"""Read-only arrays that can be part of a scene, and how msgspec writes and reads them."""

import hashlib
import math
from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from actviz.core.activation import MAX_ABS
from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.schema.base import Frozen, Index, Number

MAX_INLINE = 1024
"""A file keeps an array of more numbers apart from the scenes, once."""


class FrozenArray:
    """Compared and hashed by content, at the speed of `bytes`."""

    def __init__(self, values: ArrayLike = ()) -> None:
        array = np.asarray(values, "<f8")
        self.data = (array + 0.0).tobytes()  # adding 0 turns −0 into 0
        self.array: Array = np.frombuffer(self.data, "<f8").reshape(array.shape)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FrozenArray) and (self.data, len(self)) == (other.data, len(other))

    def __hash__(self) -> int:
        return hash(self.data)

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return FrozenArray, (self.array,)  # a plain copy would be writable

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: int) -> Any:
        return self.array[index]

    @cached_property
    def rows(self) -> tuple[tuple[float, ...], ...]:
        return tuple(map(tuple, self.array.tolist()))

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]


class _Reference(Frozen, frozen=True):
    key: Annotated[str, msgspec.Meta(max_length=40)]
    shape: Annotated[tuple[Index, ...], msgspec.Meta(min_length=1, max_length=2)]


class ArrayStore:
    """msgspec's `enc_hook` and `dec_hook` for a file, whose large arrays are in `packed` by their keys."""

    def __init__(self, packed: dict[str, bytes] | None = None) -> None:
        self.packed = packed or {}
        self._decoded: dict[_Reference, FrozenArray] = {}

    def encode(self, array: FrozenArray) -> object:
        """A small matrix becomes rows, and a small vector packed numbers."""
        if array.array.size <= MAX_INLINE:
            return array.rows if array.array.ndim == 2 else array.data
        self.packed[array.key] = array.data
        return _Reference(array.key, array.array.shape)

    def decode(self, _type: type, value: object) -> FrozenArray:
        if isinstance(value, dict):
            return self._look_up(_convert(value, _Reference))
        if isinstance(value, str | bytes):
            return FrozenArray(_unpack(_convert(value, bytes)))
        rows = _convert(value, tuple[tuple[Number, ...], ...])
        if len(set(map(len, rows))) > 1:
            raise ValueError(_("{name} must be real numbers, in rows of equal length").format(name="weights"))
        return FrozenArray(rows)

    def _look_up(self, reference: _Reference) -> FrozenArray:
        if reference not in self._decoded:
            key, shape = reference.key, reference.shape
            values = _unpack(self.packed.get(key, b""))
            if len(values) != math.prod(shape):
                raise ValueError(_("“arrays” has no array “{key}” of that shape").format(key=key))
            if len(shape) == 2 and not (np.abs(values) <= MAX_ABS).all():
                raise ValueError(_("The window shows numbers up to ±1,000,000"))
            self._decoded[reference] = FrozenArray(values.reshape(shape))
        return self._decoded[reference]


def _unpack(data: bytes) -> Array:
    if len(data) % 8:
        raise ValueError(_("the packed numbers are damaged"))
    return np.frombuffer(data, "<f8")


def _convert(value: object, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None  # to which msgspec adds the place in the file
