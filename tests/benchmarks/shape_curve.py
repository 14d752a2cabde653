"""The Curve view. Its start network has 4 units, and its largest 64."""

import time

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from actviz.state.pages.shape.curve_edits import add_layer, to_heights
from actviz.state.schema.cell import Cell
from actviz.state.training.run import advance
from actviz.ui.pages.shape.curve.formula import CurveFormula
from actviz.ui.pages.shape.curve.sum_plot import SumPlot
from actviz.ui.pages.shape.curve.unit_plots import SharePlot
from actviz.ui.training.run_controls import RunButton
from tests.benchmarks.explore import clicking
from tests.benchmarks.harness import gesture, job
from tests.ui.pages.shape.test_curve_view import curve_scene
from tests.ui.user import User


def _show(user, function="relu"):
    """Trained a little, so that every unit has a share."""
    user.store.edit(curve_scene(64 if len(user.scene.model.layers) > 2 else 4, function))
    user.store.edit(advance(user.store.work, 50))
    user.settle()
    return user.find(SumPlot)


def dragging(user, widget, start, step):
    user.hold(widget, start)
    return lambda i: user.move(widget, start + step * (1 + abs(i % 60 - 30)) + QPoint(0, i // 30))


def _drag_joint(user, plot):
    joints = plot.curves.joints
    return dragging(user, plot, user.spot(plot, joints[len(joints) // 2]), QPoint(4, -3))


@gesture("shape", continuous=True)
def drag_a_joint(user):
    return _drag_joint(user, _show(user))


@gesture("shape", continuous=True)
def drag_a_joint_with_gelu(user):
    return _drag_joint(user, _show(user, "gelu"))


@gesture("shape", continuous=True)
def drag_a_joint_of_two_layers(user):
    plot = _show(user)
    user.store.edit_model(add_layer(user.scene.model))
    return _drag_joint(user, plot)


@gesture("shape", continuous=True)
def drag_a_units_height(user):
    _show(user)
    plot = user.find(SharePlot)
    return dragging(user, plot, user.spot(plot, "knob"), QPoint(0, 2))


@gesture("shape", continuous=True)
def drag_a_number_of_the_formula(user):
    _show(user)
    written = user.find(CurveFormula)
    return dragging(user, written, user.spot(written, Cell("bias", 1)), QPoint(-user.store.look.px(0.5), 0))


@gesture("shape", continuous=True)
def draw_the_target(user):
    plot = _show(user)
    user.store.amend("train", curve=to_heights("wave"))
    return dragging(user, plot, QPoint(*map(round, plot.frame.point(-2, 1))), QPoint(12, 2))


@gesture("shape")
def remove_and_add_a_unit(user):
    _show(user)
    return clicking(user, "Remove the unit", "Add a unit")


@gesture("shape")
def change_the_view_and_load_its_example(user):
    return clicking(
        user, "Load an example", "Space", "Load an example", "Landscape", "Load an example", "Curve"
    )


def training_rate(scene, button=RunButton):
    user, frames = User.launch(scene), []
    user.store.changed.connect(lambda: frames.append(None))
    user.click(user.find(button))
    start, used = time.perf_counter(), time.thread_time()
    while time.perf_counter() < start + 3:
        QApplication.processEvents()
        time.sleep(0.001)
    used = time.thread_time() - used
    user.quit()
    user.settle()
    return f"{len(frames) / 3:.0f} frames/s, {1000 * used / len(frames):.0f} ms of processor time each"


@job
def train_on_the_curve_view():
    for units, function in ((4, "relu"), (64, "relu"), (64, "sigmoid")):
        yield (
            f"Curve: training {units} {function} units at 1920×1080",
            training_rate(curve_scene(units, function)),
        )
