"""`actviz.load` of each kind of model, small and at the size limits."""

import os
import tempfile
import time
import warnings
from functools import partial
from itertools import pairwise
from pathlib import Path
from timeit import repeat

import numpy as np

import actviz
from tests.benchmarks.harness import job

SIZES = (4, 8, 3), (1024, *[256] * 8, 16)


def pytorch_model(sizes):
    from torch import nn

    layers = [part for shape in pairwise(sizes) for part in (nn.Linear(*shape), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def onnx_file(sizes, path):
    import torch

    torch.onnx.export(pytorch_model(sizes), torch.zeros(1, sizes[0]), path, dynamo=False)
    return path


def scikit_learn_model(sizes):
    from sklearn.neural_network import MLPClassifier

    x = np.random.default_rng(0).normal(size=(32, sizes[0]))
    return MLPClassifier(sizes[1:-1], max_iter=1).fit(x, np.arange(32) % sizes[-1])


def keras_model(sizes):
    os.environ["KERAS_BACKEND"] = "torch"
    import keras

    hidden = [keras.layers.Dense(units, "relu") for units in sizes[1:-1]]
    return keras.Sequential([keras.Input(sizes[:1]), *hidden, keras.layers.Dense(sizes[-1])])


@job
def load_models():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for kind, make in (
            ("ONNX", partial(onnx_file, path=Path(folder, "model.onnx"))),
            ("PyTorch", pytorch_model),
            ("scikit-learn", scikit_learn_model),
            ("Keras", keras_model),
        ):
            for sizes in SIZES:
                load = partial(actviz.load, make(sizes))
                first, *later = repeat(load, timer=time.process_time, number=1, repeat=3)
                yield (
                    f"python: load {kind}, {sizes[0]:,} inputs, hidden {len(sizes) - 2} × {sizes[1]}",
                    f"{1000 * min(later):.0f} ms of processor time, at first {1000 * first:.0f} ms",
                )
