"""The loss of a network as a function of two of its weights or biases, with all the others held."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from actviz.core.arrays import Array
from actviz.core.network import Loss, Network, unflatten
from actviz.core.training import Batch, Indices, shuffle_rows
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.cell import Cell
from actviz.state.schema.train import Learner
from actviz.state.training.data import Task
from actviz.state.training.run import learner_of, network_of
from actviz.state.training.samples import Sample

Pair = tuple[float, float]
"""The values of the two."""

_CHUNK = 40_000  # values of u at a time, which stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Surface:
    """It is compared by identity, so it is a cheap key for caches."""

    network: Network
    """With 0 for the two."""
    cells: tuple[Cell, Cell]
    rows: Batch

    @cached_property
    def indices(self) -> Indices:
        return parameter_indices(self.network.sizes, self.cells)

    @cached_property
    def cost(self) -> int:
        """How many values of u one loss takes."""
        return len(self.rows[0]) * sum(self.network.sizes[1 + min(cell.layer for cell in self.cells) :])

    @property
    def chunk(self) -> int:
        """How many losses take about a millisecond."""
        return max(1, _CHUNK // self.cost)

    def network_at(self, point: Pair) -> Network:
        learner = _with_values(learner_of(self.network), self.indices, point)
        return network_of(learner, self.network.sizes, self.network.loss)

    def one_row(self, seed: int, step: int) -> "Surface":
        """For the row that a step learns from, if each takes one. The order is that of Train."""
        (x, t), count = self.rows, len(self.rows[0])
        row = shuffle_rows(count, seed, step // count)[step % count]
        return Surface(self.network, self.cells, (x[row : row + 1], t[row : row + 1]))

    @np.errstate(all="ignore")
    def losses(self, points: Array) -> Array:
        """For each row of `points`. NaN stands for any loss that is undefined or too large to draw."""
        chunks = (points[start : start + self.chunk] for start in range(0, len(points), self.chunk))
        losses = np.concatenate([self._losses(chunk) for chunk in chunks])
        return np.where(losses < 1e100, losses, np.nan)

    def _losses(self, points: Array) -> Array:
        """Arrays are indexed [point, row, unit]. Up to the first of the two, all points share one pass."""
        (x, t), count = self.rows, len(points)
        z = x[None]
        for k, layer in enumerate(self.network.layers):
            u = layer.weighted_sum(z.reshape(-1, z.shape[2])).reshape(len(z), len(x), -1)
            for cell, values in zip(self.cells, points.T[:, :, None], strict=True):
                if cell.layer == k:
                    u = u if len(u) == count else u.repeat(count, axis=0)
                    u[:, :, cell.unit] += values * z[:, :, cell.source] if cell.kind == "weight" else values
            needs_z = k < len(self.network.layers) - 1 or not self.network.uses_cross_entropy
            z = layer.activate(u.reshape(-1, u.shape[2])).reshape(u.shape) if needs_z else u
        each = self.network.losses(
            u.reshape(-1, t.shape[1]), z.reshape(-1, t.shape[1]), np.tile(t, (count, 1))
        )
        return np.asarray(each.reshape(count, -1).mean(axis=1))


@lru_cache(maxsize=2)
def gradient_at(surface: Surface, point: Pair) -> Array:
    gradients = surface.network_at(point).backward(*surface.rows)
    return np.array([cell.pick(gradients) for cell in surface.cells])


@lru_cache(maxsize=4)
def parameter_indices(sizes: tuple[int, ...], cells: tuple[Cell, Cell]) -> Indices:
    """In `Network.parameters()`."""
    count = sum((inputs + 1) * units for inputs, units in pairwise(sizes))
    places = unflatten(np.arange(count, dtype=np.float64), sizes)
    return np.array([cell.pick(places) for cell in cells], np.intp)


def _with_values(learner: Learner, indices: Indices, point: Pair) -> Learner:
    values = learner.values.array.copy()
    values[indices] = point
    return replace(learner, values=FrozenArray(values))


def surface_of(network: Network, cells: tuple[Cell, Cell], rows: Task | Sample) -> Surface:
    """Networks that differ only in the two get the very same surface. A sample's inputs are scaled."""
    held = _with_values(learner_of(network), parameter_indices(network.sizes, cells), (0, 0))
    return _surface(held, network.sizes, network.loss, cells, rows)


@lru_cache(maxsize=12)
def _surface(
    held: Learner, sizes: tuple[int, ...], loss: Loss, cells: tuple[Cell, Cell], rows: Task | Sample
) -> Surface:
    batch = rows.samples[0] if isinstance(rows, Task) else (np.array([rows.inputs]), np.array([rows.target]))
    return Surface(network_of(held, sizes, loss), cells, batch)
