"""Pen strokes as a picture like MNIST's: cropped, scaled into 20×20 pixels, and centred on 28×28."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array

SIDE, BOX = 28, 20
PEN_RADIUS = 1.3
"""In pixels, after scaling. Every drawing gets the usual line width of MNIST, however large it was."""
_FINE = 3  # points along a stroke for each pixel


class DrawnPicture(NamedTuple):
    """The steps from strokes to a picture. Ink runs from 0 to 1."""

    middle: tuple[float, float]
    extent: float
    """The side of the square around `middle` that is kept, in the strokes' units."""
    scaled: Array
    centred: Array


def prepare(strokes: Sequence[Array], min_extent: float) -> DrawnPicture:
    """Each stroke has rows of (x, y), with y downwards. `min_extent` keeps a dot from filling the picture."""
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    middle = (low + high) / 2
    extent = max(float((high - low).max()), min_extent) * BOX / (BOX - 2 * PEN_RADIUS)
    scaled = _rasterise([(stroke - middle) * (BOX / extent) + BOX / 2 for stroke in strokes])
    return DrawnPicture((float(middle[0]), float(middle[1])), extent, scaled, _centre(scaled))


def _rasterise(strokes: Sequence[Array]) -> Array:
    """A pixel's ink follows from the distance between its middle and the nearest point of a stroke."""
    fine = np.zeros((BOX * _FINE + 1,) * 2, np.bool_)
    for stroke in strokes:
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        stops = np.append(np.arange(0, along[-1], 1 / _FINE), along[-1])
        x, y = ((np.interp(stops, along, each) * _FINE).round().astype(np.intp) for each in stroke.T)
        fine[y, x] = True
    # The squared distance is a sum over the two axes, so the nearest point is found one axis at a time.
    squares = (np.arange(BOX)[:, None] + 0.5 - np.arange(len(fine)) / _FINE) ** 2
    across = np.where(fine[:, None, :], squares, np.inf).min(axis=2)
    distance: Array = np.sqrt((squares[:, :, None] + across).min(axis=1))
    return (PEN_RADIUS + 0.5 - distance).clip(0, 1)


def _centre(scaled: Array) -> Array:
    """Moved by whole pixels, so that the centre of mass is at pixel (14, 14)."""
    top, left = (
        BOX + SIDE // 2 - round(np.average(np.arange(BOX), weights=scaled.sum(axis=axis))) for axis in (1, 0)
    )
    field = np.zeros((SIDE + 2 * BOX,) * 2)
    field[top : top + BOX, left : left + BOX] = scaled
    return field[BOX:-BOX, BOX:-BOX]


def to_eight_pixels(picture: Array) -> Array:
    """A 28×28 digit as scikit-learn's are: 8×8, as tall as the picture, and in a bolder line."""
    rows = np.flatnonzero(picture.any(axis=1))
    top = min(max(0, (rows[0] + rows[-1] + 1 - BOX) // 2), SIDE - BOX) if len(rows) else 0
    doubled = picture[top : top + BOX, 4 : 4 + BOX].repeat(2, axis=0).repeat(2, axis=1)
    shares: Array = doubled.reshape(8, 5, 8, 5).mean(axis=(1, 3))
    return (1.3 * shares).clip(0, 1)
