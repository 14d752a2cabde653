"""Gestures on the Explore page and on the window as a whole."""

from PySide6.QtCore import QPoint

from actviz.state.network import focus
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import Spread
from actviz.ui.kit.overflow import Overflow
from actviz.ui.kit.slider import Slider
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.explore.matrices import Matrices
from tests.benchmarks.harness import gesture


def to_and_fro(index, steps=30):
    """0, 1, … steps, … 1, 0, 1 …: never the same twice running."""
    return abs((index + 1 + steps) % (2 * steps) - steps)


def dragging(user, widget, start, step):
    user.hold(widget, start)
    return lambda index: user.move(widget, start + step * to_and_fro(index))


def sliding(user, name):
    slider = user.find(Slider, f"slider:{name}")
    return dragging(
        user, slider, QPoint(slider.width() // 5, slider.height() // 2), QPoint(slider.width() // 45, 0)
    )


def dragging_cell(user, canvas, kind):
    layer, unit = focus.selected_unit(user.scene)
    cell = Cell(kind) if kind == "input" else Cell(kind, layer, unit)
    user.store.view(focus.select(user.scene, cell))
    user.settle()
    return dragging(user, canvas, user.spot(canvas, cell), QPoint(user.store.look.px(0.4), 0))


def clicking(user, *names):
    return lambda index: user.click(names[index % len(names)], wait=False)


@gesture("explore", continuous=True)
def drag_slider(user):
    return sliding(user, "a")


@gesture("explore", continuous=True)
def point_at_symbols(user):
    diagram = user.find(Diagram)
    layer, unit = focus.selected_unit(user.scene)
    keys = f"u:{layer}:{unit}", Cell("weight", layer, unit), Cell("input"), f"z:{layer}:{unit}"
    places = [user.spot(diagram, key) for key in keys]
    return lambda index: user.move(diagram, places[index % len(places)])


@gesture("explore", continuous=True)
def drag_slider_with_six_pins(user):
    pins = tuple(map(Function.named, ("relu", "gelu", "mish", "tanh", "elu", "softplus")))
    user.store.edit(
        focus.pick_function(user.scene, Function.named("swish")).amend("explore", pins=pins, shade=True)
    )
    user.settle()
    return sliding(user, "beta")


@gesture("explore", continuous=True)
def drag_spread(user):
    user.store.amend("explore", spread=Spread())
    user.settle()
    return sliding(user, "mean")


@gesture("explore", continuous=True)
def drag_weight(user):
    return dragging_cell(user, user.find(Diagram), "weight")


@gesture("explore", continuous=True)
def drag_weight_going_backward(user):
    user.click("Backward")
    return drag_weight(user)


@gesture("explore", continuous=True)
def drag_input(user):
    return dragging_cell(user, user.find(Diagram), "input")


@gesture("explore", continuous=True)
def drag_matrix_cell(user):
    user.click("Matrices")
    return dragging_cell(user, user.find(Matrices), "weight")


@gesture("explore", continuous=True)
def drag_probe(user):
    plot = user.find(FunctionPlot, "Plot of f(x)")
    return dragging(
        user, plot, QPoint(*map(round, plot.frame.point(-2, -0.5))), QPoint(plot.width() // 60, 0)
    )


@gesture("explore", continuous=True)
def pan(user):
    plot = user.find(FunctionPlot, "Plot of f(x)")
    return dragging(user, plot, QPoint(*map(round, plot.frame.point(-2, 3))), QPoint(7, 2))


@gesture("explore", continuous=True)
def zoom(user):
    plot = user.find(FunctionPlot, "Plot of f(x)")
    return lambda index: user.wheel(plot, plot.rect().center(), 0.3 if index % 60 < 30 else -0.3, wait=False)


@gesture("explore", continuous=True)
def hover(user):
    diagram = user.find(Diagram)
    return lambda index: user.move(
        diagram, QPoint(diagram.width(), diagram.height()) * (to_and_fro(index) / 31)
    )


@gesture("explore")
def select_unit(user):
    diagram = user.find(Diagram)
    cells = [Cell("unit", layer, unit) for unit in (0, 2) for layer in (0, len(user.scene.model.layers) - 1)]
    return lambda index: user.click(diagram, user.spot(diagram, cells[index % 4]), wait=False)


@gesture("explore")
def step(user):
    user.click("Step through")
    return clicking(user, "Next step")


@gesture("explore")
def change_function(user):
    return clicking(user, "Step", "Sigmoid", "tanh", "GELU", "Swish", "Mish", "Leaky ReLU", "PReLU")


@gesture("explore")
def randomise(user):
    return clicking(user, "Randomise")


@gesture("explore")
def undo_and_redo(user):
    user.click("Randomise")
    return clicking(user, "Undo", "Redo")


@gesture("explore")
def switch_views(user):
    names = ("Weights", "Matrices", "Backward")
    switches = [each for more in user.all(Overflow) for each in more.switches if each._text in names]
    return lambda index: switches[index % len(switches)].clicked.emit()


@gesture("explore")
def change_page(user):
    return clicking(user, "Softmax", "Train", "Depth", "Lessons", "Explore")


@gesture("explore")
def change_language(user):
    return clicking(user, "日本語", "English")


@gesture("explore")
def change_theme(user):
    return lambda index: user.store.configure(theme="light" if index % 2 else "dark")


@gesture("explore", continuous=True)
def drag_slider_of_panel_alone(user):
    user.store.view(user.scene.with_filling_card("explore", "function"))
    user.settle()
    return sliding(user, "a")
