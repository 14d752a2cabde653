"""The state of the Shape page's Landscape view."""

from typing import Annotated, Literal

from msgspec import Meta

from actviz.core.optimisers import Optimiser
from actviz.i18n import _
from actviz.state.schema.base import Frozen, Number, Span, refuse_softmax
from actviz.state.schema.cell import Cell
from actviz.state.schema.train import Rate, Rivals

MAX_STEPS = 500
MIN_SPAN = 1e-3

Steps = Annotated[int, Meta(ge=0, le=MAX_STEPS)]
Rows = Literal["all", "one", "input"]


class StepsTaken(Frozen, frozen=True):
    """The path is worked out from this. It counts only while it ends at the model's own two values."""

    start: tuple[Number, Number]
    count: Steps


class LandscapeState(Frozen, frozen=True):
    cells: tuple[Cell, Cell] | None = None
    """The weights or biases across and up. Only these two move."""
    axes: tuple[Span, Span] = ((-4, 4), (-4, 4))
    rows: Rows = "all"
    """What a step learns from: all training rows, one of them at a time, or the model's input and target."""
    rate: Rate = 1.0
    optimiser: Optimiser = "sgd"
    rivals: Rivals = ()
    taken: StepsTaken | None = None
    planned: Steps = 0
    """The step that a clicker goes to, and at which a run pauses. 0 is none."""

    def __post_init__(self) -> None:
        refuse_softmax(self.rivals)
        if not all(high - low >= MIN_SPAN for low, high in self.axes):
            raise ValueError(_("Each axis of the landscape must go from low to high"))
