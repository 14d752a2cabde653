"""The array types, and the check on numbers that come from outside."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actviz.i18n import _

Array = NDArray[np.float64]
BoolArray = NDArray[np.bool_]


def finite_array(value: ArrayLike, name: str) -> Array:
    """A float copy of `value`, or a ValueError that says what is wrong with it."""
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "biufO":
            raise TypeError
        array = given.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        message = _("{name} must be real numbers, in rows of equal length")
        raise ValueError(message.format(name=name)) from None
    if np.count_nonzero(np.isfinite(array)) < array.size:  # `all` takes longer on a small array
        raise ValueError(_("{name} must be finite, without NaN or infinity").format(name=name))
    return array
