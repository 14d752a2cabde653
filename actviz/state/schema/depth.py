"""The state of the Depth page."""

from typing import Annotated, Literal

from msgspec import Meta

from actviz.core.depth import Stack
from actviz.core.detector import LEVELS, SIDE, Motif
from actviz.core.initialisation import Initialisation
from actviz.i18n import _
from actviz.state.schema.base import Frozen, Function, Index, Text, refuse_softmax

MAX_LAYERS = 100
MAX_WIDTH = 256
MAX_COMPARED = 4
MAX_GAIN = 10
MAX_WEIGHT = 100

Measure = Literal["gradient", "mean", "spread", "zeros", "saturated"]
Weight = Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
Place = Annotated[int, Meta(ge=0, lt=SIDE)]


class Photo(Frozen, frozen=True):
    """The user's picture, made small and grey."""

    name: Text
    columns: Annotated[int, Meta(ge=1, le=SIDE)]
    levels: bytes
    """Rows from the top, a byte a pixel: brightness in hundredths."""

    def __post_init__(self) -> None:
        rows, rest = divmod(len(self.levels), self.columns)
        if rest or not 1 <= rows <= SIDE or max(self.levels) > LEVELS:
            raise ValueError(_("A picture needs 1 to 128 whole rows of levels from 0 to 100"))


class DepthState(Frozen, frozen=True):
    view: Literal["layers", "detector"] = "layers"
    # Many layers
    functions: Annotated[tuple[Function, ...], Meta(min_length=1, max_length=MAX_COMPARED)] = tuple(
        map(Function.named, ("sigmoid", "tanh", "relu"))
    )
    layers: Annotated[int, Meta(ge=1, le=MAX_LAYERS)] = 10
    units: Annotated[int, Meta(ge=1, le=MAX_WIDTH)] = 100
    initialisation: Initialisation = "he"
    gain: Annotated[float, Meta(ge=0, le=MAX_GAIN)] = 1.0
    seed: Index = 0
    normalised: bool = False
    """Batch normalisation in every layer."""
    measure: Measure = "gradient"
    """What the chart plots."""
    layer: Annotated[int, Meta(ge=0, lt=MAX_LAYERS)] = 0
    """The layer whose figures show. Any beyond the last means the last."""
    # The detector
    motif: Motif | None = "house"
    """None shows `photo`."""
    photo: Photo | None = None
    filter: Annotated[tuple[Weight, ...], Meta(min_length=9, max_length=9)] = (-1.0, 0.0, 1.0) * 3
    """Row by row."""
    bias: Weight = -0.2
    function: Function = Function.named("relu")
    pixel: tuple[Place, Place] = (90, 26)
    """The row and column whose arithmetic shows."""

    def __post_init__(self) -> None:
        refuse_softmax((self.function, *self.functions))

    @property
    def stack(self) -> Stack:
        return Stack(self.layers, self.units, self.initialisation, self.gain, self.seed, self.normalised)
