"""What a trackpad sends: inverted turns, momentum, pinches, and taps that move a little."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from actviz.state.schema.cell import Cell
from actviz.ui.kit.controls import Button
from actviz.ui.kit.slider import Slider
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.function_plot import FunctionPlot
from tests.ui.user import NONE

PHASE = Qt.ScrollPhase


def on_an_input(user):
    diagram = user.find(Diagram)
    return diagram, user.spot(diagram, Cell("input", 0, 0)), lambda: user.scene.model.inputs[0]


def on_a_knob(user):
    slider = user.find(Slider, "slider:a")
    knob = list(slider.shapes)[-1].rect
    return slider, QPoint(round(knob.cx) + 5, round(knob.cy)), slider.quantity.get


def on_a_plot(user):
    plot = user.all(FunctionPlot)[0]
    return plot, QPointF(*plot.frame.point(-2, 2)).toPoint(), lambda: 1 / (plot.frame.x[1] - plot.frame.x[0])


def scroll(user, widget, at, turn, phase=PHASE.ScrollUpdate, inverted=False, modifiers=NONE):
    places = QPointF(at), QPointF(widget.mapToGlobal(at))
    event = QWheelEvent(
        *places, QPoint(), QPoint(0, turn), Qt.MouseButton.NoButton, modifiers, phase, inverted
    )
    QApplication.sendEvent(widget.surface(), event)
    user.settle()


@pytest.mark.parametrize("place", [on_an_input, on_a_knob, on_a_plot])
def test_fingers_moving_up_raise_and_momentum_does_nothing(user, place):
    widget, at, value = place(user)
    start = value()
    scroll(user, widget, at, -120, inverted=True)
    raised = value()
    assert raised > start
    scroll(user, widget, at, 2400, PHASE.ScrollMomentum)
    assert value() == raised
    scroll(user, widget, at, -120)
    assert value() == pytest.approx(start)


@pytest.mark.parametrize("place", [on_an_input, on_a_knob, on_a_plot])
def test_a_tap_with_jitter_changes_nothing_but_a_drag_does(user, place):
    widget, at, _value = place(user)
    start = user.scene.model, user.scene.explore.axes
    user.drag(widget, at, at + QPoint(4, -4), steps=2)
    assert (user.scene.model, user.scene.explore.axes) == start
    user.drag(widget, at, at + QPoint(40, 0))
    assert (user.scene.model, user.scene.explore.axes) != start


@pytest.mark.parametrize("place", [on_an_input, on_a_knob])
def test_a_pinch_on_windows_changes_no_number(user, place):
    widget, at, value = place(user)
    start = value()
    scroll(user, widget, at, 240, modifiers=Qt.KeyboardModifier.ControlModifier)
    assert value() == start


def test_a_pinch_zooms_about_the_pointer(user):
    plot, at, zoom = on_a_plot(user)
    start, under = zoom(), plot.frame.data(at.x(), at.y())
    inside = QPointF(plot.mapTo(user.window, at))
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(
        kind, device, 2, inside, inside, QPointF(plot.mapToGlobal(at)), 0.25, QPointF()
    )
    QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()
    assert zoom() == pytest.approx(1.25 * start)
    assert plot.frame.data(at.x(), at.y()) == pytest.approx(under)


def test_a_button_is_clicked_only_by_a_press_and_a_release_on_it(user):
    button, start = user.find(Button, "Randomise"), user.scene
    inside, outside = button.rect().center(), QPoint(button.width() // 2, 3 * button.height())
    user.drag(button, inside, outside)
    user.drag(button, QPoint(-3, -3), inside)
    assert user.scene == start
    user.drag(button, inside, inside + QPoint(5, 0))
    assert user.scene.model != start.model
