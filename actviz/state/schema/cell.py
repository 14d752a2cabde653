"""The address of one number or unit in a network."""

from typing import Literal

from actviz.core.network import Gradients, LayerArrays
from actviz.state.schema.base import Frozen, Index


class Cell(Frozen, frozen=True):
    """A place in the network. Indices count from 0, and `layer` indexes `Model.layers`."""

    kind: Literal["input", "weight", "bias", "unit", "target"]
    layer: Index = 0
    unit: Index = 0
    source: Index = 0
    """For a weight, the unit that it comes from."""

    @property
    def indices(self) -> tuple[int, int, int | None]:
        """The layer, the unit, and the source if it is a weight."""
        return self.layer, self.unit, self.source if self.kind == "weight" else None

    def pick(self, arrays: Gradients | LayerArrays) -> float:
        """A weight's entry, or else that of the unit's bias."""
        if self.kind == "weight":
            return float(arrays.weights[self.layer][self.unit, self.source])
        return float(arrays.biases[self.layer][self.unit])
