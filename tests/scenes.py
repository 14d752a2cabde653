"""Scenes that many tests need: a wide one, and any one after saving."""

from itertools import pairwise

import msgspec
import numpy as np

import actviz
from actviz.state.schema.arrays import ArrayStore
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene


def wide_scene(*sizes):
    random = np.random.default_rng(0)
    names = ["relu"] * (len(sizes) - 2) + ["softmax"]
    layers = [
        actviz.Layer(random.normal(0, 0.05, (units, inputs)), np.zeros(units), actviz.activation(name))
        for (inputs, units), name in zip(pairwise(sizes), names, strict=True)
    ]
    return Scene(model=Model.of(actviz.Network(layers), random.random(sizes[0])))


def reopened(scene):
    store = ArrayStore()
    data = msgspec.json.encode(scene, enc_hook=store.encode)
    return msgspec.json.decode(data, type=Scene, dec_hook=store.decode)
