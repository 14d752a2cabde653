"""The selected cell of the network, and the function that is linked to it.

Other pages and edits reshape the network, so a stored index is clamped when it is read.
"""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from actviz.state.network import edits
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import MAX_PINS
from actviz.state.schema.model import is_wide
from actviz.state.schema.scene import Scene


def selection(scene: Scene) -> Cell:
    """The selected cell, or the nearest one that exists."""
    return nearest_cell(scene.explore.selection, scene.model.sizes)


@lru_cache(maxsize=8)
def nearest_cell(cell: Cell, sizes: tuple[int, ...]) -> Cell:
    """`cell`, or the nearest one in a network of these sizes."""
    layer = len(sizes) - 2 if cell.kind == "target" else min(cell.layer, len(sizes) - 2)
    if cell.kind == "input":
        return Cell("input", 0, min(cell.unit, sizes[0] - 1))
    return Cell(cell.kind, layer, min(cell.unit, sizes[layer + 1] - 1), min(cell.source, sizes[layer] - 1))


def highlighted(scene: Scene) -> Cell | None:
    """The selection, unless it was cleared. A step of the stepper always has one."""
    return None if scene.explore.selection_cleared and scene.explore.step is None else selection(scene)


def clear_selection(scene: Scene) -> Scene:
    """What is kept is a unit, so that no key can change a number unseen."""
    return scene.amend("explore", selection=Cell("unit", *selected_unit(scene)), selection_cleared=True)


def selected_unit(scene: Scene) -> tuple[int, int]:
    """The layer and unit whose arithmetic shows. While an input is selected, `source` remembers the unit."""
    cell = selection(scene)
    if cell.kind == "input":
        return 0, min(scene.explore.selection.source, scene.model.sizes[1] - 1)
    return cell.layer, cell.unit


def selected_source(scene: Scene) -> int:
    """For a unit with a wide layer before it, the source that adds the most to its sum."""
    cell, model = selection(scene), scene.model
    if cell.kind in ("unit", "bias") and is_wide(model.sizes[cell.layer]):
        values = model.trace.inputs(cell.layer)
        with np.errstate(all="ignore"):
            return int(np.abs(model.layers[cell.layer].weights[cell.unit] * values).argmax())
    return cell.unit if cell.kind == "input" else cell.source


def network_view(scene: Scene) -> tuple[object, ...]:
    """All that the network's views show, so that a zoom or a probe does not redraw them."""
    explore = scene.explore
    stepping = explore.step, explore.step_by, explore.backward, explore.learning_rate, explore.fixed_biases
    return (
        scene.model,
        scene.masked,
        explore.selection,
        explore.selection_cleared,
        explore.all_weights,
        explore.loss,
        stepping,
    )


def select(scene: Scene, cell: Cell) -> Scene:
    if cell.kind == "input":
        layer, unit = selected_unit(scene)
        cell = replace(cell, source=unit if layer == 0 else 0)
    hidden = cell.layer < len(scene.model.layers) - 1
    layer = cell.layer if hidden else scene.explore.layer
    return scene.amend("explore", selection=cell, selection_cleared=False, layer=layer)


def function(scene: Scene) -> Function:
    return scene.explore.shown_function(scene.model)


def with_function(scene: Scene, new: Function) -> Scene:
    layer = scene.explore.linked_layer(scene.model)
    if layer is None:
        return scene.amend("explore", function=new)
    scene = replace(scene, model=edits.with_function(scene.model, layer, new))
    return scene.amend("explore", function=new) if len(scene.model.layers) == 1 else scene


def add_layer(scene: Scene, column: int) -> Scene:
    """A hidden layer after `column`, with the function of the nearest one, or else the one chosen last."""
    *hidden, _output = scene.model.layers
    new = hidden[max(0, column - 1)].function if hidden else scene.explore.function
    return replace(scene, model=edits.with_layer_after(scene.model, column, new))


def remove_layer(scene: Scene, layer: int) -> Scene:
    """Its function is remembered, for a layer that is added when none is left."""
    removed = scene.model.layers[layer].function
    return replace(scene, model=edits.without_layer(scene.model, layer)).amend("explore", function=removed)


def with_parameter(scene: Scene, name: str, value: float) -> Scene:
    return with_function(scene, Function.of(function(scene).activation.with_parameters(**{name: value})))


def pick_function(scene: Scene, new: Function) -> Scene:
    """With another function, and the axes fitted to it. Picking the current one keeps its settings."""
    old = function(scene)
    if (old.name, old.formula) == (new.name, new.formula):
        return scene
    return with_function(scene, new).amend("explore", axes=None)


def can_pin(scene: Scene) -> bool:
    return function(scene) in scene.explore.pins or len(scene.explore.pins) < MAX_PINS


def toggle_pin(scene: Scene, pin: Function) -> Scene:
    pins = scene.explore.pins
    return scene.amend("explore", pins=tuple(p for p in pins if p != pin) if pin in pins else (*pins, pin))
