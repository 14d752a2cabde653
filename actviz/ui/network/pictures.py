"""Inputs and first-layer weights as square pictures, and a grid to lay them out on."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from actviz.core.arrays import Array
from actviz.core.network import Layer
from actviz.ui.kit.colour_map import Pixels, blend, shade_by_sign
from actviz.ui.kit.shapes import Picture, Rect
from actviz.ui.kit.theme import Look

_MAX_SAMPLE = 5000  # weights from which the colour scale is found


def square_picture(rect: Rect, pixels: Pixels) -> Picture:
    """On whole screen pixels, with each of its own as a sharp square."""
    return Picture(rect.rounded(), pixels.tobytes(), math.isqrt(pixels.size), smooth=False)


def ink_pixels(look: Look, ink: Array) -> Pixels:
    """From the card's colour at 0 to the ink's at 1."""
    return blend(ink.clip(0, 1), look.colour("card"), look.colour("ink"))


@lru_cache(maxsize=8)
def picture_limit(layer: Layer) -> float:
    """The size of weight that has full colour. A hundredth of the weights are larger."""
    sample = np.sort(np.abs(layer.weights.ravel()[:: layer.weights.size // _MAX_SAMPLE | 1]))
    return float(sample[len(sample) * 99 // 100] or sample[-1] or 1)


@lru_cache(maxsize=8)
def weight_pixels(look: Look, layer: Layer, strength: float = 1) -> Pixels:
    """A row for each unit, all on one colour scale."""
    return shade_by_sign(look, (layer.weights / picture_limit(layer)).clip(-1, 1), strength)


@lru_cache(maxsize=2)
def blank_units(layer: Layer) -> list[bool]:
    """Those whose weights are all too small to see, as a dead unit's become under L2."""
    return list((np.abs(layer.weights).max(axis=1) < 0.03 * picture_limit(layer)).tolist())


def best_columns(count: int, side_with: Callable[[int], float]) -> int:
    """For the largest squares. Full rows look better, and are worth squares that are a little smaller."""
    return max(range(1, count + 1), key=lambda each: side_with(each) * (1 if count % each else 1.2))


def picture_grid(area: Rect, count: int, gap: float, below: float = 0) -> list[Rect]:
    """The largest `count` squares that fit, row by row, each with `below` of room under it."""

    def side_with(columns: int) -> float:
        return min(area.w / columns - gap, area.h / math.ceil(count / columns) - gap - below)

    columns = best_columns(count, side_with)
    side = max(1, int(side_with(columns)))
    across = min(area.w / columns, 1.25 * side + gap)
    down = min(area.h / math.ceil(count / columns), 1.25 * side + gap + below)
    left, top = area.cx - (across * (columns - 1) + side) / 2, area.y + (down - side - below) / 2
    return [
        Rect(round(left + k % columns * across), round(top + k // columns * down), side, side)
        for k in range(count)
    ]
