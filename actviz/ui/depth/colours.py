"""Arrays of numbers as pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from actviz.core.arrays import Array


def blended(shares: Array, *colours: str) -> NDArray[np.uint32]:
    """RGBA pixels: 0 is the first colour and 1 the last. The others lie evenly between."""
    return _ramp(colours)[(shares * 254 + 0.5).astype(np.uint8)]


@lru_cache(maxsize=32)
def _ramp(colours: tuple[str, ...]) -> NDArray[np.uint32]:
    channels = np.array([list(bytes.fromhex(colour[1:] + "ff")) for colour in colours]).T
    ramp = [np.interp(np.linspace(0, 1, 255), np.linspace(0, 1, len(colours)), each) for each in channels]
    return np.column_stack(ramp).round().astype(np.uint8).view(np.uint32).ravel()
