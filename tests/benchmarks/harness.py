"""The registers of what the benchmark times. Every other module in this folder adds to them."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from actviz.state.network import edits
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import MAX_DRAWN_UNITS, MAX_HIDDEN_LAYERS


class Gesture(NamedTuple):
    page: str
    name: str
    continuous: bool
    prepare: Callable


GESTURES: list[Gesture] = []
JOBS: list[Callable] = []


def gesture(page, continuous=False):
    """Register `prepare(user)`, which sets up the scene and returns `act(i)`: the i-th input event.

    It runs on the start network and on the largest, already on `page`. A continuous gesture must change
    something at every i. The clock runs from the event to the finished pixels.
    `prepare` may return `(lead_in, act)` instead, where `lead_in(i)` comes first and is not timed.
    """

    def register(prepare):
        GESTURES.append(Gesture(page, prepare.__name__.replace("_", " "), continuous, prepare))
        return prepare

    return register


def job(measure):
    """Register `measure()`, which times something itself and yields (what, result as text) rows."""
    JOBS.append(measure)
    return measure


def largest_scene():
    scene = start_scene()
    model = edits.resize(edits.resize(scene.model, 1, MAX_DRAWN_UNITS), 2, MAX_DRAWN_UNITS)
    for _layer in range(MAX_HIDDEN_LAYERS - 1):
        model = edits.with_layer_after(model, 1, Function.named("prelu"))
    model = edits.randomise(edits.resize(model, 0, 64), 1)
    return replace(scene, model=model).amend("explore", selection=Cell("unit", 1, 5), layer=1)
