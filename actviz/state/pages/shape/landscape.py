"""What the Landscape view shows of a surface: its contours, and a cut along one weight."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from contourpy import contour_generator

from actviz.core.arrays import Array
from actviz.core.training import Indices
from actviz.state.jobs import finish_job
from actviz.state.schema.base import Span
from actviz.state.training.surface import Pair, Surface

Axes = tuple[Span, Span]

_LEVELS = np.linspace(0, 1, 15)[1:-1] ** 2.5  # shares of the range of the loss, closer near the bottom
# Each is a budget in values of u, with the fewest and the most points along an axis.
_ROUGH, _FINE, _CUT = (100_000, 7, 41), (12_000_000, 41, 201), (36_000, 31, 241)


@dataclass(frozen=True, eq=False)
class ContourMap:
    bands: list[list[Array]]
    """The polygons between each contour and the next, from the lowest up. None cover an undefined loss."""
    lines: list[Array]
    lowest: Pair | None
    """Unless that lies at the edge, or is no single point."""


def _side(surface: Surface, budget: tuple[int, int, int], dimensions: int) -> int:
    values, fewest, most = budget
    return int(np.clip((values / surface.cost) ** (1 / dimensions), fewest, most))


def _grid(axes: Axes, side: int) -> Array:
    return np.stack(np.meshgrid(*(np.linspace(*span, side) for span in axes)), axis=-1).reshape(-1, 2)


@lru_cache(maxsize=8)
def rough_map(surface: Surface, axes: Axes) -> ContourMap:
    """Quick enough to show at once."""
    side = _side(surface, _ROUGH, 2)
    return _with_contours(axes, surface.losses(_grid(axes, side)).reshape(side, side), None)


def fine_map(surface: Surface, axes: Axes) -> Generator[None, None, ContourMap]:
    """A job."""
    side, parts = _side(surface, _FINE, 2), []
    points = _grid(axes, side)
    for start in range(0, len(points), surface.chunk):
        parts.append(surface.losses(points[start : start + surface.chunk]))
        yield
    losses = np.concatenate(parts).reshape(side, side)
    best, lowest = np.nan_to_num(losses, nan=np.inf), None
    rows, columns = np.nonzero(best <= best.min() + 1e-9)
    if len(rows) == 1 and 0 < rows[0] < side - 1 and 0 < columns[0] < side - 1:
        (x, y), (width, height) = points[best.argmin()], np.diff(axes)[:, 0] / side
        for reach in (3, 1, 0.3):  # in cells of the grid
            near = _grid(
                ((x - reach * width, x + reach * width), (y - reach * height, y + reach * height)), 7
            )
            x, y = lowest = near[np.nan_to_num(surface.losses(near), nan=np.inf).argmin()].tolist()
            yield
    return _with_contours(axes, losses, lowest and (lowest[0], lowest[1]))


@lru_cache(maxsize=8)
def finished_map(surface: Surface, axes: Axes) -> ContourMap:
    """The fine map, for a figure, which cannot wait for a job."""
    return finish_job(fine_map(surface, axes))


def _with_contours(axes: Axes, losses: Array, lowest: Pair | None) -> ContourMap:
    finite = losses[np.isfinite(losses)]
    x, y = (np.linspace(*span, len(losses)) for span in axes)
    tracer = contour_generator(
        x, y, np.ma.masked_invalid(losses), line_type="Separate", fill_type="OuterOffset"
    )
    levels = _levels(finite) if len(finite) and np.ptp(finite) > 1e-12 * finite.max() else []
    bands = [list(map(_join_rings, *tracer.filled(*ends))) for ends in pairwise([-np.inf, *levels, np.inf])]
    return ContourMap(bands, [np.asarray(line) for level in levels for line in tracer.lines(level)], lowest)


def _levels(losses: Array) -> list[float]:
    """Halfway between levels by height and by area, so that a steep wall does not take them all.

    They are raised a little, because a contour that lay exactly on a plain would follow its rounding errors.
    """
    by_height, by_area = np.ptp(losses) * _LEVELS, np.quantile(losses, _LEVELS**0.8) - losses.min()
    return sorted(set((losses.min() + np.sqrt(by_height * by_area) * (1 + 1e-6)).tolist()))


def _join_rings(points: Array, offsets: Indices) -> Array:
    """An outline and its holes as one polygon, which returns to its first point after each."""
    return np.insert(points, offsets[1:].astype(np.intp), points[0], axis=0)


@lru_cache(maxsize=4)
def cut(surface: Surface, span: Span, held: float, *through: float) -> tuple[Array, Array]:
    """The loss against the first number, with the second `held`. It is exact at each value in `through`."""
    x = np.union1d(np.linspace(*span, _side(surface, _CUT, 1)), np.clip(through, *span))
    return x, surface.losses(np.column_stack([x, np.full(len(x), held)]))
