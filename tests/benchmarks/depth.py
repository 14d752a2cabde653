"""The Depth page. Beside the largest network, it has its own largest settings."""

import time

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.depth.layer_figures import LayerFigures
from actviz.ui.pages.depth.pictures import DetectorPictures
from actviz.ui.pages.depth.pixel import Filter
from tests.benchmarks.harness import gesture, job
from tests.ui.user import User

SLOWEST = tuple(map(Function.named, ("gelu", "mish", "swish", "sigmoid")))
LARGEST = {"layers": 100, "units": 256, "functions": SLOWEST, "function": SLOWEST[0]}


def scene_view(user, view):
    user.store.amend("depth", view=view, **LARGEST if len(user.scene.model.layers) > 2 else {})
    user.wait()


def sweeping(user, widget, y=None, shares=(0.1, 0.95), steps=40):
    def point(i):
        share = shares[0] + (shares[1] - shares[0]) * abs(i % (2 * steps) - steps) / steps
        return QPoint(round(share * widget.width()), y or widget.height() // 2)

    user.hold(widget, point(-1))
    return lambda i: (user.release if i == 199 else user.move)(widget, point(i))


def register_slider(view, key, shares):
    def prepare(user):
        scene_view(user, view)
        return sweeping(user, user.find(Slider, f"slider:{key}"), shares=shares, steps=20)

    prepare.__name__ = f"drag_the_{key}_slider"
    gesture("depth", continuous=True)(prepare)


for _key in ("layers", "units", "gain"):
    register_slider("layers", _key, (0.1, 0.95))
register_slider("detector", "bias", (0.2, 0.8))


@gesture("depth", continuous=True)
def pick_a_layer(user):
    scene_view(user, "layers")
    return sweeping(user, user.find(Chart), shares=(0.13, 0.95), steps=9)


@gesture("depth", continuous=True)
def pick_a_pixel(user):
    scene_view(user, "detector")
    return sweeping(user, user.find(DetectorPictures), shares=(0.06, 0.28))


@gesture("depth", continuous=True)
def drag_a_filter_weight(user):
    scene_view(user, "detector")
    grid = user.find(Filter)
    start = user.spot(grid, 4)
    user.hold(grid, start)
    step = QPoint(user.store.look.px(0.35), 0)
    return lambda i: (user.release if i == 199 else user.move)(grid, start + step * (1 + abs(i % 20 - 10)))


@gesture("depth")
def change_the_measure(user):
    scene_view(user, "layers")
    table = user.find(LayerFigures)
    return lambda i: user.click(table, QPoint(round(table.width() * (0.47 + 0.15 * (i % 4))), 10))


@gesture("depth")
def switch_normalisation(user):
    scene_view(user, "layers")
    return lambda i: user.click("Normalise")


@gesture("depth")
def change_the_view(user):
    scene_view(user, "layers")
    return lambda i: user.click(("Detector", "Many layers")[i % 2])


@job
def depth_computation():
    for name, settings in (
        ("10 × 100 units, 3 activations", {}),
        ("100 × 256 units, 4 activations", LARGEST),
    ):
        user = User.launch(replace(start_scene(), page="depth"))
        user.wait()
        user.store.amend("depth", seed=1, **settings)
        turns = []
        while not user.window.scene_view.page.ready():
            start = time.thread_time()
            QApplication.processEvents()
            turns.append(1000 * (time.thread_time() - start))
            time.sleep(0.001)
        user.quit()
        yield f"depth: {name}", f"{sum(turns):.0f} ms of processor time, at most {max(turns):.0f} ms at once"
