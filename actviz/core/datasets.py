"""Generated data. The points lie within about ±3, and are the same for the same size and noise."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from actviz.core.arrays import Array

Points = tuple[Array, Array]
"""One row of features for each point; and its class, counted from 0, or its quantity."""

CURVE_REACH = 3
CurveName = Literal["ripples", "wave", "bump", "parabola", "corner", "jump"]
CURVES: dict[CurveName, Callable[[Array], Array]] = {
    "ripples": lambda x: np.sin(2 * x) + 0.3 * x,
    "wave": lambda x: 2 * np.sin(x),
    "bump": lambda x: 3 * np.exp(-(x**2)) - 1,
    "parabola": lambda x: 0.4 * x**2 - 1.8,
    "corner": lambda x: np.abs(x) - 1.5,
    "jump": lambda x: np.where(x < 0, -1.5, 1.5),
}


def _xor(size: int, random: "np.random.Generator") -> Points:
    quadrant = np.arange(size) % 4
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[quadrant]
    return signs * random.uniform(0.25, 2.6, (size, 2)), _cycle_classes(size, 2)


def _clusters(size: int, random: "np.random.Generator") -> Points:
    """XOR with room between its corners, so that two hidden units can solve it."""
    corners, classes = _xor(size, random)
    return 1.6 * np.sign(corners) + random.normal(0, 0.3, (size, 2)), classes


def _circles(size: int, random: "np.random.Generator") -> Points:
    outer, along = _cycle_classes(size, 2), random.random(size)
    radius = np.where(outer, 2 + 0.6 * along, 1.25 * np.sqrt(along))
    return _polar(radius, random.uniform(0, 2 * np.pi, size)), outer


def _moons(size: int, random: "np.random.Generator") -> Points:
    lower = _cycle_classes(size, 2)
    arc = _polar(np.ones(size), random.uniform(0, np.pi, size)) - [0.5, 0.25]
    return arc * (1 - 2 * lower[:, None]) * [1.7, 2.6], lower


def _blobs(size: int, random: "np.random.Generator") -> Points:
    blob = _cycle_classes(size, 3)
    centres = _polar(np.full(size, 1.6), np.pi / 2 + blob * 2 * np.pi / 3)
    return centres + random.normal(0, 0.4, (size, 2)), blob


def _spiral(size: int, random: "np.random.Generator") -> Points:
    arm, along = _cycle_classes(size, 3), np.linspace(0, 1, size)
    return _polar(0.3 + 2.5 * along, 2 * np.pi * (along + arm / 3)), arm


def _curve(size: int, random: "np.random.Generator") -> Points:
    """Points along the x axis, to which `generate` adds a curve's heights."""
    return random.uniform(-CURVE_REACH, CURVE_REACH, (size, 1)), np.zeros(size)


def _cycle_classes(size: int, classes: int) -> Array:
    return np.arange(size, dtype=np.float64) % classes


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


SHAPES: dict[str, Callable[[int, "np.random.Generator"], Points]] = {
    "xor": _xor,
    "clusters": _clusters,
    "circles": _circles,
    "moons": _moons,
    "blobs": _blobs,
    "spiral": _spiral,
    "curve": _curve,
}


def generate(
    name: str, size: int, noise: float, curve: Callable[[Array], Array] = CURVES["ripples"]
) -> Points:
    """`noise` is the standard deviation of the noise on each point's position, or on the curve's height."""
    random = np.random.default_rng(0)
    x, y = SHAPES[name](size, random)
    if name == "curve":
        return x, curve(x[:, 0]) + noise * random.normal(size=size)
    return x + noise * random.normal(size=x.shape), y
