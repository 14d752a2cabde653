"""The networks to start from, and the Iris measurements (Anderson 1935; Fisher 1936)."""

import csv
from functools import cache

import msgspec
import numpy as np

from actviz.i18n import N_
from actviz.paths import RESOURCES
from actviz.state.schema.arrays import ArrayStore
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene
from actviz.state.schema.seen import Seen
from actviz.state.schema.table import Table

PRESET_TITLES = {
    "start": N_("4 → 4 → 3, Iris"),
    "worked": N_("4 → 3 → 4 → 3, Iris"),
    "xor": N_("XOR"),
    "neuron": N_("One neuron"),
    "textbook": N_("2 → 2 → 2, sigmoids and squared error"),
}
_FITTED = ("start", "worked", "xor")


@cache
def presets() -> dict[str, Model]:
    data = (RESOURCES / "data" / "presets.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, Model], dec_hook=ArrayStore().decode)


def start_scene() -> Scene:
    return Scene(model=presets()["start"], explore=ExploreState(selection=Cell("unit", 0, 1)))


def is_fitted_preset(scene: Scene) -> bool:
    """Whether the weights, though perhaps edited, are those of a preset that has nothing left to learn."""
    model, name = scene.model, scene.explore.preset
    if model.seen != Seen() or name not in _FITTED:
        return False
    preset = presets()[name]
    return (model.input_names, model.output_names) == (preset.input_names, preset.output_names)


@cache
def iris() -> Table:
    """Its translated names are those of `presets()["start"]`."""
    header, *rows = csv.reader((RESOURCES / "data" / "iris.csv").read_text("utf-8").splitlines())
    classes = tuple(dict.fromkeys(row[-1] for row in rows))
    x = np.array([row[:-1] for row in rows], dtype=np.float64)
    y = np.array([classes.index(row[-1]) for row in rows], dtype=np.float64)
    return Table.of("Iris", tuple(header[:-1]), header[-1], classes, x, y)
