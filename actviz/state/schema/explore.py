"""The state of the Explore page."""

from typing import Annotated, Literal

from msgspec import Meta

from actviz.i18n import _
from actviz.state.schema.base import Frozen, Function, Index, Number, Span
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model

MAX_PINS = 6


class Spread(Frozen, frozen=True):
    """Normally distributed inputs, to show what f does to them."""

    mean: Annotated[float, Meta(ge=-5, le=5)] = 0.0
    width: Annotated[float, Meta(ge=0.1, le=6)] = 2.0


class Axes(Frozen, frozen=True):
    x: Span
    value: Span
    slope: Span

    def __post_init__(self) -> None:
        if any(high - low < 1e-6 for low, high in (self.x, self.value, self.slope)):
            raise ValueError(_("Each axis must run from low to high"))


class ExploreState(Frozen, frozen=True):
    # The function panel
    layer: Index = 0
    """The layer whose activation the panel shows and sets."""
    function: Function = Function.named("relu")
    """What the panel shows when the network has nothing but a softmax layer."""
    pins: Annotated[tuple[Function, ...], Meta(max_length=MAX_PINS)] = ()
    probe: Number | None = None
    shade: bool = False
    about: bool = False
    spread: Spread | None = None
    axes: Axes | None = None
    """None fits the axes to the function."""
    # The network panel
    preset: Annotated[str, Meta(max_length=40)] = "start"
    """What Reset returns to."""
    seed: Index = 0
    sample: Index = 71
    """The row of the sample list that was picked last."""
    selection: Cell = Cell("unit")
    selection_cleared: bool = False
    """Nothing is highlighted. `selection` is kept, because the matrices show its layer."""
    all_weights: bool = False
    matrices: bool = False
    # The stepper
    step: Index | None = None
    """An index into `stepper.stages`. None shows every value."""
    step_by: Literal["unit", "layer"] = "unit"
    loss: bool = False
    """The target and the loss without the gradients. `backward` shows them anyway."""
    backward: bool = False
    learning_rate: Annotated[float, Meta(ge=0, le=100)] = 0.01
    fixed_biases: bool = False
    """Whether an update leaves the biases as they are, as many published exercises do."""
    step_planned: bool = False
    """The clicker takes one step of gradient descent before it leaves the scene."""
    last_step: tuple[float, float] | None = None
    """The loss before and after the last update."""

    @property
    def shows_loss(self) -> bool:
        return self.loss or self.backward

    def linked_layer(self, model: Model) -> int | None:
        """The layer that the function panel sets: a hidden one, or a lone layer that is not softmax."""
        if hidden := len(model.layers) - 1:
            return min(self.layer, hidden - 1)
        return None if model.output == "softmax" else 0

    def shown_function(self, model: Model) -> Function:
        layer = self.linked_layer(model)
        return self.function if layer is None else model.layers[layer].function
