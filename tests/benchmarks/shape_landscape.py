"""The Landscape view, on 300 rows. Its start network is one unit, and its largest 2 → 8 → 8 → 2."""

import time

from PySide6.QtCore import QPoint

from actviz.state.network.edits import value_at, with_value
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.training.descent import amend_landscape, go_to_step
from actviz.state.training.edits import with_data
from actviz.state.training.landscape_edits import with_cells
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.shape.landscape.contour_plot import ContourPlot
from tests.benchmarks.explore import clicking
from tests.benchmarks.harness import gesture, job
from tests.benchmarks.shape_curve import dragging, training_rate
from tests.state.training.test_descent import valley, work
from tests.ui.user import User


def _scene(large):
    scene = valley(rivals=(0.2, 6.0)).amend("train", data="moons", noise=0.8)
    if large:
        scene = with_data(work(scene), "moons", (8, 8), Function.named("tanh"))
        scene = with_cells(scene, Cell("weight"), Cell("weight", source=1))
    return scene


def _show(user, steps=0):
    user.store.edit(go_to_step(work(_scene(len(user.scene.model.layers) > 2)), steps))
    user.wait()
    return user.find(ContourPlot)


@gesture("shape", continuous=True)
def move_the_landscapes_start(user):
    plot = _show(user)
    return dragging(user, plot, QPoint(plot.width() // 4, plot.height() // 3), QPoint(12, 4))


@gesture("shape", continuous=True)
def drag_the_landscapes_rate(user):
    _show(user, 20)
    slider = user.find(Slider)
    return dragging(user, slider, QPoint(slider.width() // 4, slider.height() // 2), QPoint(8, 0))


@gesture("shape", continuous=True)
def zoom_the_landscape(user):
    """The axes never repeat, so no cache helps."""
    plot = _show(user, 20)
    return lambda i: user.wheel(plot, plot.rect().center(), 0.31 if i % 24 < 12 else -0.3, wait=False)


@gesture("shape")
def step_on_the_landscape(user):
    _show(user)
    return clicking(user, "One step")


@job
def show_and_run_a_landscape():
    for large in (False, True):
        user, bias = User.launch(_scene(large)), Cell("bias")
        name = "Landscape of " + " → ".join(map(str, user.scene.model.sizes))
        user.wait()
        start = time.perf_counter()
        user.store.edit_model(with_value(user.scene.model, bias, value_at(user.scene.model, bias) + 0.1))
        user.window.repaint()
        rough = time.perf_counter() - start
        user.wait()
        yield (
            f"{name}: a new one",
            f"{1000 * rough:.0f} ms, refined after {time.perf_counter() - start:.2f} s",
        )
        user.quit()
        user.settle()
        under_way = go_to_step(work(amend_landscape(_scene(large), rate=0.1)), 40)
        yield f"{name}: a race of three", training_rate(under_way, PlayButton)
