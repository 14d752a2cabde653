"""The Digits page's gestures, an epoch against scikit-learn and PyTorch, and a lesson's size."""

import math
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.formats.lesson_file import load_work, save_work
from actviz.state.network.presets import start_scene
from actviz.state.pages.digits.drawing import with_strokes
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.data import task_of
from actviz.state.training.edits import with_data, with_rivals
from actviz.state.training.run import advance, epoch_of
from actviz.ui.pages.digits.layers import OutputBars, UnitPictures
from actviz.ui.pages.digits.pad import Pad
from tests.benchmarks.explore import clicking
from tests.benchmarks.harness import gesture, job
from tests.benchmarks.train import _dragging, _spin
from tests.digit_strokes import SHAPES, on_pad
from tests.ui.user import User


@gesture("digits", continuous=True)
def draw_a_stroke(user):
    """A figure of eight that grows, so that the crop changes too."""
    user.click("Clear")
    user.store.notify("")
    pad = user.find(Pad)

    def path(i):
        reach = pad.area.w * (0.25 + i / 1200)
        return QPoint(
            round(pad.area.cx + 0.6 * reach * math.sin(i / 6)), round(pad.area.cy - reach * math.cos(i / 12))
        )

    return _dragging(user, pad, path)


@gesture("digits", continuous=True)
def draw_with_an_output_selected(user):
    bars = user.find(OutputBars)
    user.click(bars, user.spot(bars, bars.keys()[8]))
    return draw_a_stroke(user)


@gesture("digits")
def pick_a_mistake(user):
    return clicking(user, "A mistake", "An example")


@gesture("digits")
def select_a_unit(user):
    pictures = user.find(UnitPictures)
    return lambda i: user.click(pictures, user.spot(pictures, Cell("unit", 0, i)))


@gesture("digits")
def clear_the_pad(user):
    return clicking(user, "An example", "Clear")


@gesture("explore")
def open_digits(user):
    return clicking(user, "Digits", "Explore")


def _untrained(units):
    scene = replace(start_scene(), page="digits").amend("train", rate=0.003, batch_size=40, speed=0)
    work = Work.at(Lesson(scenes=(scene,)))
    return replace(work, scene=with_data(work, "digits", (units,), Function.named("relu")))


def _pytorch(x, y, units, epochs, fused=None):
    """In its usual float32, on one thread like the others."""
    import torch

    torch.set_num_threads(1)
    x, y = torch.tensor(x, dtype=torch.float32), torch.tensor(y, dtype=torch.long)
    network = torch.nn.Sequential(torch.nn.Linear(784, units), torch.nn.ReLU(), torch.nn.Linear(units, 10))
    optimiser = torch.optim.Adam(network.parameters(), 0.003, fused=fused)

    def train():
        for _epoch in range(epochs):
            for rows in torch.randperm(len(x)).split(40):
                optimiser.zero_grad()
                torch.nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
                optimiser.step()

    return train


@job
def digits_epoch_against_scikit_learn_and_pytorch():
    """actviz's time includes measuring the loss on 2,000 rows after each epoch."""
    from sklearn.neural_network import MLPClassifier

    for units in (32, 128):
        work, epochs = _untrained(units), 3
        task = task_of(work)
        x, y = task.data.x[task.train_rows], task.data.y[task.train_rows]
        work = replace(work, scene=advance(work, 1))
        peer = MLPClassifier((units,), batch_size=40, learning_rate_init=0.003, alpha=0, max_iter=epochs)
        peers = {
            "scikit-learn": partial(peer.fit, x, y),
            "scikit-learn in float32": partial(peer.fit, x.astype(np.float32), y),
            "PyTorch": _pytorch(x, y, units, epochs),
            "PyTorch with fused Adam": _pytorch(x, y, units, epochs, fused=True),
        }
        calls = partial(advance, work, 1 + epochs), *peers.values()
        with warnings.catch_warnings(action="ignore"):  # in turns, because the machine's speed drifts
            seconds = [
                [timeit(call, timer=time.process_time, number=1) for call in calls] for _turn in range(3)
            ]
        ours, *theirs = 1000 * np.median(seconds, axis=0) / epochs
        ratios = (f"{name} {ms:.0f} ms, {ms / ours:.2f}×" for name, ms in zip(peers, theirs, strict=True))
        yield f"an epoch of 4,000 digits, 784→{units}→10", "; ".join([f"{ours:.0f} ms", *ratios])


@job
def digits_frames_in_training():
    scene = _untrained(32).scene.amend("train", planned=1000)
    train = replace(scene, page="train")
    race = with_rivals(train, [Function.named("tanh"), Function.named("sigmoid")])
    for name, each in (("Digits", scene), ("Train", train), ("a race of three", race)):
        user, frames = User.launch(each), []
        user.click("Run")
        user.store.changed.connect(lambda frames=frames: frames.append(None))
        used = time.thread_time()
        _spin(2)
        used, epochs = time.thread_time() - used, epoch_of(user.scene)
        user.quit()
        user.settle()
        yield (
            f"digits flat out on {name}",
            f"{len(frames) / 2:.0f} frames/s, {epochs / 2:.0f} epochs/s, on {used / 2:.0%} of a core",
        )


@job
def digits_lesson_of_ten_scenes():
    work = _untrained(32)
    work = replace(work, scene=advance(work, 8))
    lesson = Lesson(scenes=tuple(with_strokes(work, on_pad(shape)) for shape in SHAPES.values()))
    with tempfile.TemporaryDirectory() as folder:
        save_work(Work.at(lesson), path := Path(folder) / "ten.actviz")
        seconds = timeit(partial(load_work, path), timer=time.process_time, number=1)
        yield (
            "ten scenes with an Adam run",
            f"{path.stat().st_size / 1e6:.2f} MB, read in {1000 * seconds:.0f} ms",
        )
