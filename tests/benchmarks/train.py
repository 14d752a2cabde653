"""The Train page's gestures, and training itself against scikit-learn."""

import gc
import time
import tracemalloc
import warnings
from functools import partial
from timeit import timeit

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtWidgets import QApplication

from actviz.state.network.edits import with_activation
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training.data import data_of, mismatch
from actviz.state.training.edits import with_data, with_table
from actviz.state.training.run import advance, epoch_of
from actviz.ui.kit.controls import Button
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.unit_maps import UnitMaps
from tests.benchmarks.explore import clicking
from tests.benchmarks.harness import gesture, job
from tests.ui.user import User

SHAPES = {"4,2": (4, 2), "8×6": (8,) * 6}


def _table(rows, features=64, classes=16):
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    x = random.normal(size=(classes, features))[y] + random.normal(size=(rows, features))
    names = (
        tuple(f"{word} {k}" for k in range(count)) for word, count in (("x", features), ("class", classes))
    )
    return Table.of("Large", next(names), "class", next(names), x, y)


def _trained(user, epochs=3):
    """The largest network gets a table of its own size."""
    if mismatch(user.scene.model, data_of(user.store.work)):
        user.store.edit(with_table(user.store.work, _table(2000)))
    user.store.edit(advance(user.store.work, epochs))
    user.settle()


def _dragging(user, widget, path):
    user.hold(widget, path(0))
    return lambda i: user.move(widget, path(i + 1))


def _first_frame(user, name):
    """The click and the frame that answers it, without the frames that follow."""
    return lambda i: (user.click(name, wait=False), user.window.scene_view.page.loop.pause())


def _along(user, key):
    """A new value at each move, and more of them than any cache holds, as in a real drag."""
    slider = user.find(Slider, f"slider:{key}")
    stops = np.linspace(0.02, 0.98, min(21, slider.maximum() + 1)) * slider.width()
    return _dragging(user, slider, lambda i: QPoint(round(stops[i % len(stops)]), slider.height() // 2))


@gesture("train", continuous=True)
def scrub_the_timeline(user):
    _trained(user, 60)
    return _along(user, "timeline")


@gesture("train", continuous=True)
def scrub_with_gelu(user):
    user.store.edit(replace(user.scene, model=with_activation(user.scene.model, Function.named("gelu"))))
    return scrub_the_timeline(user)


@gesture("train", continuous=True)
def drag_the_noise(user):
    user.store.edit(with_data(user.store.work, "spiral"))
    user.settle()
    return _along(user, "noise")


@gesture("train", continuous=True)
def place_points(user):
    user.store.edit(with_data(user.store.work, "points"))
    user.settle()
    plot = user.find(DecisionMap)
    return _dragging(
        user, plot, lambda i: QPoint(*map(round, plot.frame.point(i % 15 * 0.4 - 3, i // 15 * 0.4 - 3)))
    )


@gesture("explore")
def open_train_for_the_first_time(user):
    _trained(user)
    return clicking(user, "Train", "Explore")


@gesture("train")
def leave_for_explore_and_return(user):
    _trained(user)
    return lambda i: user.click("Train" if i % 2 else "Explore", wait=False)


@gesture("train")
def one_epoch(user):
    _trained(user)
    return _first_frame(user, "One epoch")


@gesture("train")
def start_a_run(user):
    _trained(user)
    return _first_frame(user, "Run")


@gesture("train")
def start_and_end_a_race(user):
    _trained(user)
    return clicking(user, "Race")


@gesture("train")
def new_weights(user):
    _trained(user)
    return clicking(user, "New weights")


@gesture("train")
def open_the_settings(user):
    _trained(user)
    return clicking(user, "Settings")


@gesture("train")
def enlarge_a_unit(user):
    _trained(user)
    maps = user.find(UnitMaps)
    key = maps.keys()[-2]
    return lambda i: user.click(maps, user.spot(maps, key))


@gesture("train")
def change_the_data(user):
    return lambda i: user.store.edit(with_data(user.store.work, ("spiral", "iris", "curve")[i % 3]))


def _playground(hidden):
    """250 points, batches of 10, tanh, SGD."""
    work = Work.at(Lesson(scenes=(replace(start_scene(), page="train"),)))
    scene = with_data(work, "circles", hidden, Function.named("tanh"))
    return replace(
        work, scene=scene.amend("train", size=250, test_share=0, optimiser="sgd", rate=0.03, speed=0)
    )


@job
def train_against_scikit_learn():
    from sklearn.neural_network import MLPClassifier

    for name, hidden in SHAPES.items():
        work, epochs = _playground(hidden), 200
        data = data_of(work)
        options = {"batch_size": 10, "learning_rate_init": 0.03, "momentum": 0, "alpha": 0, "random_state": 0}
        peer = MLPClassifier(
            hidden, "tanh", solver="sgd", max_iter=epochs, n_iter_no_change=epochs, **options
        )
        calls = partial(peer.fit, data.x, data.y), partial(advance, work, epochs)
        with warnings.catch_warnings(action="ignore"):  # in turns, because the machine's speed drifts
            seconds = [[timeit(call, number=1) for call in calls] for _turn in range(7)]
        theirs, ours = 1000 * np.median(seconds, axis=0) / epochs
        assert peer.n_iter_ == epochs
        yield f"an epoch, hidden {name}", f"{ours:.2f} ms; scikit-learn {theirs:.2f} ms; {theirs / ours:.1f}×"


def _spin(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


@job
def train_flat_out():
    for name, hidden in SHAPES.items():
        user, frames = User.launch(_playground(hidden).scene), []
        user.store.changed.connect(lambda frames=frames: frames.append(None))
        start, used = time.perf_counter(), time.thread_time()
        user.click("Run")
        _spin(5)
        seconds, used, epochs = (
            time.perf_counter() - start,
            time.thread_time() - used,
            epoch_of(user.scene),
        )
        user.quit()
        user.settle()
        yield (
            f"flat out at 1920×1080, hidden {name}",
            f"{epochs / seconds:.0f} epochs/s, {len(frames) / seconds:.0f} frames/s, "
            f"on {used / seconds:.0%} of a core",
        )


@job
def train_pause_on_100000_rows():
    """A click waits for at most one turn of the event loop, and then for its own handling."""
    for name, hidden, table in (
        ("4 features, hidden 4,2", (4, 2), _table(100_000, 4, 3)),
        ("64 features, hidden 16×8", (16,) * 8, _table(100_000)),
    ):
        user = User.launch()
        user.store.edit(with_table(user.store.work, table, hidden))
        user.store.amend_view("train", speed=0)
        user.click("Run from scratch")
        gc.collect()
        gc.freeze()  # as the application does
        turns = [_timed(QApplication.processEvents) for _turn in range(150)]
        click = _timed(partial(user.click, user.find(Button, "Pause")))
        user.quit()
        user.settle()
        gc.unfreeze()
        (usual, _used), (worst, used) = np.percentile(turns, (50, 100), axis=0) + click
        yield (
            f"pause on 100,000 rows, {name}",
            f"{usual:.0f} ms after a usual frame begins, {worst:.0f} ms after the slowest "
            f"({used:.0f} ms of processor time)",
        )


def _timed(call):
    """Milliseconds by the clock, and of processor time."""
    start, used = time.perf_counter(), time.thread_time()
    call()
    return 1000 * (time.perf_counter() - start), 1000 * (time.thread_time() - used)


@job
def train_memory():
    user, levels = User.launch(_playground((4, 2)).scene), []
    user.click("Run")
    tracemalloc.start()
    for _scene_view in range(4):
        _spin(8)
        levels.append(f"{tracemalloc.get_traced_memory()[0] / 1e6:.1f} MB at {epoch_of(user.scene):,}")
    tracemalloc.stop()
    user.quit()
    user.settle()
    yield "Python's memory in a run, by epoch", "; ".join(levels)
