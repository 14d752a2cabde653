"""Choosing the two numbers of a landscape and what it shows of them. Explore leads there too."""

import numpy as np
from msgspec.structs import replace

from actviz.core.activation import MAX_ABS
from actviz.state.network.edits import value_at
from actviz.state.schema.base import Span
from actviz.state.schema.cell import Cell
from actviz.state.schema.landscape import LandscapeState
from actviz.state.schema.scene import Scene
from actviz.state.training.descent import Descents, amend_landscape, cells_of

_REACH = 3
_RATES = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.001)


def _span_around(value: float, reach: float = _REACH) -> Span:
    middle = float(np.clip(round(value), reach - MAX_ABS, MAX_ABS - reach))
    return middle - reach, middle + reach


def with_cells(scene: Scene, across: Cell, up: Cell) -> Scene:
    """The axes are centred on their values."""
    axes = tuple(_span_around(value_at(scene.model, cell)) for cell in (across, up))
    return amend_landscape(scene, cells=(across, up), axes=axes, taken=None)


def with_cell(scene: Scene, axis: int, cell: Cell) -> Scene:
    """If it is on the other axis already, the two change places."""
    cells = list(cells_of(scene))
    if cell == cells[1 - axis]:
        cells.reverse()
    cells[axis] = cell
    return with_cells(scene, *cells)


def landscape_of_cell(scene: Scene, cell: Cell) -> Scene:
    """The Landscape view of a weight or bias, with Explore's input and target.

    So its slope is the gradient that Explore works out. A weight is paired with its unit's bias.
    The learning rate makes the first step long enough to see.
    """
    cell = cell if cell.kind == "weight" else replace(cell, source=0)
    partner = Cell("bias" if cell.kind == "weight" else "weight", cell.layer, cell.unit)
    slopes = cell.pick(scene.model.gradients), partner.pick(scene.model.gradients)
    rate = next((rate for rate in _RATES if rate * np.hypot(*slopes) <= 1), _RATES[-1])
    state = LandscapeState(rows="input", rate=rate)
    return with_cells(
        replace(scene, page="shape").amend("shape", view="landscape", landscape=state), cell, partner
    )


def shown_axes(scene: Scene, descents: Descents) -> tuple[Span, Span]:
    """The scene's own, moved if the path starts off them, as it may after the weights changed elsewhere."""
    across, up = (
        (low, high) if low <= value <= high else _span_around(value, max(1, (high - low) / 2))
        for (low, high), value in zip(scene.shape.landscape.axes, descents.entrants[0].start, strict=True)
    )
    return across, up
