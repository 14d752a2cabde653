"""How two states differ."""

from itertools import compress, starmap
from operator import is_not
from typing import Any

import msgspec

from actviz.state.schema.arrays import FrozenArray


def differs_only_in_numbers(before: Any, after: Any) -> bool:
    """Whether all but real numbers is the same: every size, count, name and choice."""
    if type(before) is not type(after):
        return False
    if isinstance(before, float):
        return True
    if isinstance(before, FrozenArray):
        return bool(before.array.shape == after.array.shape)
    if isinstance(before, msgspec.Struct):
        before, after = msgspec.structs.astuple(before), msgspec.structs.astuple(after)
    elif isinstance(before, dict):
        before, after = tuple(before.items()), tuple(after.items())
    elif not isinstance(before, tuple):
        return bool(before == after)
    changed = compress(zip(before, after, strict=False), map(is_not, before, after))
    return len(before) == len(after) and all(starmap(differs_only_in_numbers, changed))
