"""Which values show as "?". Masking a value also hides every computed result that equals it.

Given values are hidden only by their own masks: inputs, weights, biases, typed logits and counts.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene, Work
from actviz.state.softmax_values import SoftmaxValues

PROBE_VALUE, PROBE_SLOPE = "probe:value", "probe:slope"
ONLY = "only:"
"""A key's prefix that hides only that value and not equal ones, as for a blank in an exercise."""
_GIVEN = ("input:", "weight:", "bias:")
_COMPUTED = ("u:", "z:", "exp:", "total:", "loss:", "delta:", "gradient:")
_SAME = 1e-10  # the relative difference between two ways to work out one number


class Masks(NamedTuple):
    keys: frozenset[str] = frozenset()
    values: tuple[float, ...] = ()
    """Sorted, and without 0: unrelated results share it, and hiding them all would give the answer away."""

    @classmethod
    def of(cls, keys: Iterable[str], values: Iterable[float]) -> "Masks":
        return cls(frozenset(keys), tuple(sorted({float(v) for v in values if v and math.isfinite(v)})))

    def hides(self, value: float, *keys: str) -> bool:
        """Whether a result reads "?", for being one of the hidden numbers or for one of its `keys`."""
        if not self.keys.isdisjoint(keys):
            return True
        place = bisect_left(self.values, value)
        return any(math.isclose(value, v, rel_tol=_SAME) for v in self.values[max(0, place - 1) : place + 1])


_NO_MASKS = Masks()


def masks_of(scene: Scene) -> Masks:
    return _masks_of(scene) if scene.masked else _NO_MASKS


@lru_cache(maxsize=4)
def _masks_of(scene: Scene) -> Masks:
    keys = (key.removeprefix(ONLY) for key in scene.masked)
    return Masks.of(keys, (value for key in scene.masked for value in values_at(scene, key)))


def masks_hiding(scene: Scene, key: str) -> tuple[str, ...]:
    """The masks that must go for the value under `key` to show."""
    if not scene.masked:
        return ()
    given = key.startswith(_GIVEN) or (key.startswith("softmax:u") and scene.softmax.source != "network")
    same = Masks.of((), () if given else values_at(scene, key))
    return tuple(
        mask
        for mask in scene.masked
        if mask in (key, ONLY + key) or (same.values and any(map(same.hides, values_at(scene, mask))))
    )


def reveal_value(scene: Scene, key: str) -> Scene:
    gone = masks_hiding(scene, key)
    return replace(scene, masked=tuple(mask for mask in scene.masked if mask not in gone))


def carry_masks(scene: Scene, model: Model) -> tuple[str, ...]:
    """The masks of `scene` that name the same values with `model`. Another network's would hide others."""
    old = scene.model
    if len(old.layers) == len(model.layers) and old.input_names[0] == model.input_names[0]:
        return scene.masked
    return tuple(key for key in scene.masked if not key.removeprefix(ONLY).startswith(_GIVEN + _COMPUTED))


def drop_stale_masks(before: Work, after: Work) -> Work:
    """After an edit that puts another network into a scene, without the masks of the old one."""
    old, new = before.scene, after.scene
    same_scene = (before.document, before.index, before.stored) == (after.document, after.index, after.stored)
    if new.masked and same_scene and new.masked == old.masked and new.model != after.stored.model:
        return replace(after, scene=replace(new, masked=carry_masks(old, new.model)))
    return after


def hides_network(scene: Scene) -> bool:
    """Whether working the network out would show a hidden value."""
    model, masks = scene.model, masks_of(scene)
    results = np.concatenate([*model.trace.u, *model.trace.z]).tolist()
    return any(_in_network(model, key) for key in masks.keys) or any(map(masks.hides, results))


def values_at(scene: Scene, key: str) -> Sequence[float]:
    """The numbers that a key stands for. There are none for a picture's key, or for an unknown one."""
    if key in (PROBE_VALUE, PROBE_SLOPE) and scene.explore.probe is not None:
        f = scene.explore.shown_function(scene.model).activation
        return [float((f.slope if key == PROBE_SLOPE else f.value)(np.array(scene.explore.probe)))]
    if key.startswith("softmax:"):
        kind, _colon, place = key.removeprefix("softmax:").partition(":")
        values = _softmax_values(scene).values(kind)
        return [value for k, value in enumerate(values) if place in ("", str(k))]
    return _in_network(scene.model, key)


_softmax_values = lru_cache(maxsize=1)(SoftmaxValues)


def _in_network(model: Model, key: str) -> list[float]:
    kind, *places = key.split(":")
    if not all(map(str.isdecimal, places)):
        return []
    try:
        match kind, *map(int, places):
            case "input", 0, int(unit):
                return [model.inputs[unit], model.trace.x[unit]]
            case "weight", int(layer), int(unit), int(source):
                return [model.layers[layer].weights[unit][source]]
            case "bias", int(layer), int(unit):
                return [model.layers[layer].biases[unit]]
            case "u" | "z", int(layer), int(unit):
                return [getattr(model.trace, kind)[layer][unit]]
            case "total", int(layer), 0:
                with np.errstate(over="ignore"):
                    return [np.exp(model.trace.u[layer]).sum()]
            case "loss", _, 0:
                return [model.gradients.loss]
            case "delta", int(layer), int(unit):
                return [model.gradients.deltas[layer][unit]]
            case "gradient", int(layer), int(unit):
                return list(model.gradients.weights[layer][unit])
    except IndexError:  # the network has shrunk since
        pass
    return []
