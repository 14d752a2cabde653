import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from actviz.state.network import edits
from actviz.state.network.presets import start_scene
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training.edits import with_table
from actviz.ui.kit.shapes import Box, Line
from actviz.ui.network.diagram import Diagram
from actviz.ui.network.headings import Heading
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.function_panel import FunctionPanel
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.explore.matrices import Matrices
from tests.benchmarks.harness import largest_scene
from tests.ui.user import SHIFT

WEIGHT = Cell("weight", 0, 1, 0)  # −0.4, from sepal length, 6.1, into the selected unit
YELLOW = "#ffe9a8"


@pytest.fixture
def diagram(user):
    return user.find(Diagram)


def pick(user, canvas, key, **options):
    user.click(canvas, user.spot(canvas, key), **options)


def weight(user):
    return edits.value_at(user.scene.model, WEIGHT)


def test_it_opens_on_the_reference_network(user, diagram):
    u_and_z = ["1.160", "−2.180", "−0.545", "2.790", "−0.800", "−0.200", "−2.360", "0.103", "0.681", "0.217"]
    biases = [f"b = {b}" for b in ("−0.4", "−0.8", "1.7", "2.8", "−2.4", "1.5")]
    assert {*u_and_z, *biases, "setosa", "68.1%", "sum = 1", "Output · Softmax"} <= set(user.texts(diagram))
    assert "Iris row 72: versicolor" in user.texts()


@pytest.mark.parametrize(
    ("typed", "u"),
    [("1/3", "2.293"), ("0,5", "3.310"), ("1e-3", "0.266"), ("−2", "−11.940"), ("０．５", "3.310")],
)
def test_typing_replaces_a_weight_and_recomputes(user, diagram, typed, u):
    pick(user, diagram, WEIGHT)
    user.type(typed)
    user.press("Return")
    assert u in user.texts(diagram) and "68.1%" not in user.texts(diagram)


def test_a_japanese_input_method_can_type_a_weight(user, diagram):
    pick(user, diagram, WEIGHT)
    event = QInputMethodEvent()
    event.setCommitString("０．５")
    QApplication.sendEvent(diagram, event)
    user.press("Return")
    assert "3.310" in user.texts(diagram)


def test_tab_commits_and_moves_on_through_the_weights_to_the_bias(user, diagram):
    pick(user, diagram, WEIGHT)
    for value in "12345":
        user.type(value)
        user.press("Tab")
    user.press("Shift+Tab")
    assert "= 1.0 × 6.1 + 2.0 × 2.8 + 3.0 × 4.0 + 4.0 × 1.3 + 5.0 = 33.900" in user.text(
        user.find(Arithmetic)
    )


def test_a_click_elsewhere_commits_and_escape_cancels(user, diagram):
    pick(user, diagram, WEIGHT)
    user.type("9")
    user.press("Esc")
    assert weight(user) == -0.4 and "9" not in user.texts(diagram)
    for typed, elsewhere in (("1", diagram), ("2", user.find(Arithmetic)), ("3", user.find(FunctionPanel))):
        pick(user, diagram, WEIGHT)
        user.type(typed)
        user.click(elsewhere, QPoint(5, 60))
        assert weight(user) == float(typed)


def test_a_click_on_a_button_commits_first(user, diagram):
    pick(user, diagram, WEIGHT)
    user.type("1")
    user.click("ReLU")
    assert weight(user) == 1 and not diagram.editor


@pytest.mark.parametrize(("typed", "cause"), [("abc", "not a number"), ("1e9", "1,000,000"), ("1/0", "by 0")])
def test_a_bad_entry_is_refused_in_place(user, diagram, typed, cause):
    pick(user, diagram, WEIGHT)
    user.type(typed)
    user.press("Tab")
    assert cause in user.notice and diagram.editor.text() == typed
    user.click(diagram, QPoint(5, 60))
    assert "−0.4" in user.texts(diagram) and not user.store.history.past


@pytest.mark.parametrize("cell", [WEIGHT, Cell("bias", 1, 2), Cell("input", 0, 3)])
def test_drag_wheel_and_arrows_change_any_number(user, diagram, cell):
    start, before = user.spot(diagram, cell), edits.value_at(user.scene.model, cell)

    def change():
        return round(edits.value_at(user.scene.model, cell) - before, 9)

    user.drag(diagram, start, start + QPoint(70, 0))
    assert change() == 1 and "68.1%" not in user.texts(diagram)
    user.wheel(diagram, start, -2)
    assert change() == 0.8
    user.press("Up", "Shift+Down")
    assert change() == 0.89
    user.press(*["Ctrl+Z"] * 4)
    assert change() == 0 and "68.1%" in user.texts(diagram)


def test_an_unlabelled_edge_can_be_grabbed(user, diagram):
    start, end = (user.spot(diagram, Cell("unit", layer, 0)) for layer in (0, 1))
    middle = (start + end) / 2
    user.drag(diagram, middle, middle + QPoint(0, -56))
    assert user.scene.model.layers[1].weights[0][0] == 0
    assert "Output unit 1: setosa" in user.texts()


def test_edges_show_sign_without_colour_and_size_by_width(diagram):
    lines = [shape for shape in diagram.shapes if isinstance(shape, Line)]
    assert [(line.colour, line.dashed) for line in lines] == [("#c4520a", True)] * 2 + [
        ("#0b66b2", False)
    ] * 2
    assert lines[1].width > lines[2].width > lines[3].width > lines[0].width


def test_an_output_shows_each_exponential_the_sum_and_the_probability(user, diagram):
    pick(user, diagram, Cell("unit", 1, 1))
    arithmetic = user.text(user.find(Arithmetic))
    assert "exp(−2.360) + exp(−0.469) + exp(−1.615) ≈ 0.094 + 0.626 + 0.199 = 0.919" in arithmetic
    assert "0.626 / 0.919 ≈ 0.681" in arithmetic


def test_a_switch_labels_every_weight(user, diagram):
    user.click("Weights")
    assert len({spot.key for spot in diagram.spots if getattr(spot.key, "kind", "") == "weight"}) == 28


def test_any_iris_row_can_be_picked(user, diagram):
    user.click("Iris row 72: versicolor")
    user.choose("virginica", "143:")
    assert "Iris row 143: virginica" in user.texts() and {"5.8", "2.7", "5.1", "1.9"} <= set(
        user.texts(diagram)
    )
    user.wheel(diagram, user.spot(diagram, Cell("input")), 1)
    assert "Your own input" in user.texts()


@pytest.mark.parametrize(
    ("preset", "shape", "heading"),
    [
        ("4 → 3 → 4 → 3", "4 → 3 → 4 → 3", "Hidden 2 · ReLU"),
        ("XOR", "2 → 2 → 1", "Output · Identity"),
        ("One neuron", "2 → 1", "Output · Sigmoid"),
    ],
)
def test_presets(user, preset, shape, heading):
    user.click("4 → 4 → 3")
    user.choose(preset)
    assert {shape, heading} <= set(user.texts())


def test_layers_and_units_come_and_go_with_their_own_activations(user, diagram):
    for column, path in [
        (1, ["Add a unit"]),
        (1, ["Add a hidden layer"]),
        (2, ["Activation", "tanh"]),
        (3, ["Sigmoid"]),
    ]:
        pick(user, diagram, Heading(column))
        user.choose(*path)
    assert {"4 → 5 → 5 → 3", "Hidden 1 · PReLU", "Hidden 2 · tanh", "Output · Sigmoid"} <= set(user.texts())
    assert "−2.180" in user.texts(diagram) and "sum = 1" not in user.texts(diagram)
    user.click("GELU")
    assert {"Hidden 1 · PReLU", "Hidden 2 · GELU"} <= set(user.texts())
    for column, entry in [(2, "Remove this layer"), (1, "Remove a unit"), (2, "Softmax")]:
        pick(user, diagram, Heading(column))
        user.choose(entry)
    assert user.scene.model == start_scene().model


def test_the_largest_network_shows_detail_around_the_selection(launch):
    user = launch(largest_scene())
    diagram = user.find(Diagram)
    pick(user, diagram, Cell("unit", 6, 14))
    assert "Hidden layer 7, unit 15" in user.texts()
    assert user.store.look.notation.fixed(user.scene.model.trace.u[6][14]) in user.texts(diagram)
    pick(user, diagram, Heading(7))
    entries = {action.text(): action.isEnabled() for action in QApplication.activePopupWidget().actions()}
    assert entries["Add a unit"] and not entries["Add a hidden layer"]


def test_randomise_and_reset_are_separate(user, diagram):
    user.click("Randomise")
    first = user.texts(diagram)
    user.click("4 → 4 → 3")
    user.choose("Reset")
    assert "68.1%" in user.texts(diagram) and "68.1%" not in first
    user.click("Randomise")
    assert user.texts(diagram) == first, "the same seed"


def test_the_matrix_edits_the_same_numbers_and_lights_the_edge(user, diagram):
    user.click("Matrices")
    matrices, cell = user.find(Matrices), Cell("weight", 0, 2, 1)
    pick(user, matrices, cell)
    user.type("2")
    user.press("Return")
    assert "6.150" in user.texts(diagram) and "6.150" in user.texts(matrices)
    assert any(isinstance(s, Line) and s.colour == YELLOW for s in diagram.shapes)
    [lit] = [s.rect for s in matrices.shapes if isinstance(s, Box) and s.fill == YELLOW]
    assert lit.contains(*user.spot(matrices, cell).toTuple())


def test_blocks_copy_and_paste_with_a_spreadsheet(user, diagram):
    user.click("Matrices")
    matrices, clipboard = user.find(Matrices), QApplication.clipboard()
    pick(user, matrices, Cell("weight", 0, 0, 3))
    pick(user, matrices, Cell("bias", 0, 1), modifiers=SHIFT)
    user.press("Ctrl+C")
    assert clipboard.text() == "0.7\t-0.4\n0.6\t-0.8\n"
    clipboard.setText("0\t0\t0\t0\t7\r\n0\t0\t0\t0\tseven\r\n")
    user.press("Ctrl+A", "Ctrl+V")
    assert "Row 2, column 5" in user.notice and "1.160" in user.texts(diagram)
    clipboard.setText("0\t0\t0\t0\t7\r\n")
    user.press("Ctrl+V")
    assert "7.000" in user.texts(diagram)


def test_an_overflow_is_explained(launch):
    scene = largest_scene()
    model = replace(scene.model, inputs=(1e6,) * 64)
    for layer in range(8):
        model = edits.with_function(model, layer, type(model.layers[0].function).named("relu_squared"))
    assert "is undefined or too large" in launch(replace(scene, model=model)).text()


@pytest.mark.parametrize("present", [False, True])
@pytest.mark.parametrize("backward", [False, True])
def test_any_number_of_a_crowded_network_can_be_typed(launch, present, backward):
    user = launch(largest_scene().amend("explore", backward=backward), (1024, 768), present)
    user.find(Diagram).setFocus()
    for cell in list(edits.editable_cells(user.scene.model))[::211]:
        user.find(Diagram).select(cell)
        user.type("7")
        user.press("Return")
        assert edits.value_at(user.scene.model, cell) == 7, cell


def test_the_rows_of_a_table_can_be_picked_and_show_their_scaling(launch):
    x = np.array([[10.0, 1], [20, 3], [30, 5], [40, 7]] * 5)
    table = Table.of("marks", ("Attendance %", "Hours"), "result", ("fail", "pass"), x, (x[:, 0] > 25) * 1.0)
    work = with_table(Work.at(Lesson(scenes=(start_scene(),))), table)
    user = launch(replace(work.lesson, scenes=(replace(work.scene, page="explore"),)))
    user.click(next(text for text in user.texts() if text.startswith("Row ")))
    user.choose("Row 3: pass")
    diagram = user.find(Diagram)
    pick(user, diagram, Cell("input"))
    assert {"Row 3: pass", "Input → scaled"} <= set(user.texts()) and "(x − μ) / σ = (30.0 −" in user.text()
    assert any(text.startswith("Attendance") for text in user.texts(diagram))


def test_zooming_a_plot_does_not_change_how_the_arithmetic_is_laid_out(launch):
    user, bias = launch(size=(860, 700)), Cell("bias", 1, 1)
    diagram, arithmetic = user.find(Diagram), user.find(Arithmetic)
    pick(user, diagram, bias)
    roomy = list(arithmetic.shapes)
    for typed in ("-1e-9", "1.7"):  # long figures make it smaller, and it stays so
        user.type(typed)
        user.press("Return")
    before = list(arithmetic.shapes)
    user.wheel(user.find(FunctionPlot), QPoint(100, 50), 1)
    user.wheel(diagram, user.spot(diagram, bias), 1)
    user.press("Ctrl+Z")
    assert list(arithmetic.shapes) == before != roomy
