"""Stepping through the passes: the order of the stages, and which values are still hidden."""

from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from actviz.state.masks import Masks, masks_of
from actviz.state.network import focus
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import is_wide
from actviz.state.schema.scene import Scene

Kind = Literal["inputs", "products", "u", "z", "exp", "total", "loss", "delta", "gradient"]
BACKWARD: tuple[Kind, ...] = ("loss", "delta", "gradient")


class Stage(NamedTuple):
    """Reveals one kind of value for some units of a layer."""

    kind: Kind
    layer: int
    units: range


def key(kind: str, layer: int = 0, unit: int = 0, source: int | None = None) -> str:
    """The name of a value in `Scene.masked`, such as "u:0:1"."""
    return f"{kind}:{layer}:{unit}" + ("" if source is None else f":{source}")


def cell_key(cell: Cell) -> str:
    return key(cell.kind, *cell.indices)


def stages(scene: Scene) -> tuple[Stage, ...]:
    explore, softmax = scene.explore, scene.model.output == "softmax"
    return _stages(
        scene.model.sizes, softmax, explore.step_by == "unit", explore.shows_loss, explore.backward
    )


@lru_cache(maxsize=8)
def _stages(
    sizes: tuple[int, ...], softmax: bool, by_unit: bool, loss: bool, backward: bool
) -> tuple[Stage, ...]:
    def each(kinds: tuple[Kind, ...], layer: int, by_unit: bool) -> list[Stage]:
        all_units = range(sizes[layer + 1])
        singly = by_unit and not is_wide(len(all_units))
        groups = [range(unit, unit + 1) for unit in all_units] if singly else [all_units]
        return [Stage(kind, layer, units) for units in groups for kind in kinds]

    last = len(sizes) - 2
    order = [Stage("inputs", 0, range(0))]
    for layer in range(last + 1):
        if softmax and layer == last:
            order += each(("products", "u"), layer, by_unit) + each(("exp", "total", "z"), layer, False)
        else:
            order += each(("products", "u", "z"), layer, by_unit)
    if loss:
        order += each(("loss",), last, False)
    if backward:
        for layer in range(last, -1, -1):
            order += each(("delta", "gradient"), layer, by_unit)
    return tuple(order)


def place(scene: Scene) -> int | None:
    return None if scene.explore.step is None else min(scene.explore.step, len(stages(scene)) - 1)


def stage(scene: Scene) -> Stage | None:
    index = place(scene)
    return None if index is None else stages(scene)[index]


def going_backward(scene: Scene) -> bool:
    """Whether the arithmetic to show is that of the backward pass."""
    now = stage(scene)
    return scene.explore.backward and (now is None or now.kind in BACKWARD)


def hidden_keys(scene: Scene) -> Masks:
    """What is masked or not yet reached."""
    index, masks = place(scene), masks_of(scene)
    if index is None:
        return masks
    return masks._replace(keys=masks.keys | _revealed_by(stages(scene)[index + 1 :]))


@lru_cache(maxsize=8)
def _revealed_by(later: tuple[Stage, ...]) -> frozenset[str]:
    return frozenset(key(each.kind, each.layer, unit) for each in later for unit in each.units)


def with_answers(scene: Scene, stepping: bool = False) -> Scene:
    """With no masks. If `stepping`, values that the stepper has not reached stay hidden."""
    return replace(scene if stepping else scene.amend("explore", step=None), masked=())


def go_to(scene: Scene, index: int) -> Scene:
    """Go to a stage, and select one of its units."""
    _kind, layer, units = stages(scene)[index]
    selected_layer, unit = focus.selected_unit(scene)
    if layer != selected_layer or unit not in units:
        scene = focus.select(scene, Cell("unit", layer, units.start))
    return scene.amend("explore", step=index, selection_cleared=False)


def move(scene: Scene, direction: int) -> Scene | None:
    """One stage on or back, or None if the pass is not being stepped or ends here."""
    index = place(scene)
    if index is None or not 0 <= index + direction < len(stages(scene)):
        return None
    return go_to(scene, index + direction)


def regroup(scene: Scene, by: Literal["unit", "layer"]) -> Scene:
    """Stepping by unit or by layer, from the same point of the pass."""
    now, scene = stage(scene), scene.amend("explore", step_by=by)
    if now is None:
        return scene
    return go_to(scene, next(index for index, each in enumerate(stages(scene)) if each[:2] == now[:2]))
