"""Networks with more units than a diagram writes out."""

import re

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.formats.workbook import workbook
from actviz.state.network import edits, focus, stepper
from actviz.state.network.arithmetic.lines import working_lines
from actviz.state.notation import Notation
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.edits import with_table
from actviz.ui.kit.shapes import Group, Line, Picture
from actviz.ui.network.diagram import Diagram
from actviz.ui.network.headings import Heading
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.matrices import Matrices
from actviz.ui.pages.train.unit_labels import Resize
from actviz.ui.pages.train.unit_maps import UnitMaps
from tests.scenes import wide_scene
from tests.ui.pages.train.scenes import table


def pictures(canvas):
    return [shape for shape in canvas.shapes if isinstance(shape, Picture)]


def cell_of(picture, index):
    (x, y, w, _h), (row, column) = picture.rect, divmod(index, picture.columns)
    side = w / picture.columns
    return QPoint(int(x + (column + 0.5) * side), int(y + (row + 0.5) * side))


def lines(shapes):
    return sum(lines(each.shapes) if isinstance(each, Group) else isinstance(each, Line) for each in shapes)


def written(scene):
    return ["".join(run.text for run in line.runs) for line in working_lines(scene, Notation())]


@pytest.mark.parametrize("sizes", [(784, 32, 10), (1024, 256, 256, 16), (64, 16, 10), (1, 64, 1), (20, 256)])
def test_no_mesh_is_drawn_and_the_selection_is_written_out(launch, sizes):
    user = launch(wide_scene(*sizes), size=(1024, 768))
    for layer, count in enumerate(sizes[1:]):
        scene = focus.select(user.scene, Cell("unit", layer, count - 1))
        user.store.view(scene.amend("explore", backward=layer == 1, all_weights=layer == 0))
        user.settle()
        diagram = user.find(Diagram)
        assert 0 < lines(diagram.shapes) < 60 and pictures(diagram)
        assert Notation().fixed(scene.model.trace.u[layer][-1]) in user.texts(diagram)


def test_a_click_on_a_grid_selects_that_unit_input_or_weight(launch):
    user = launch(wide_scene(784, 32, 10))
    diagram = user.find(Diagram)
    user.click(diagram, cell_of(pictures(diagram)[1], 21))
    assert "Hidden unit 22" in user.texts() and "Weights into unit 22" in user.texts()
    user.click(diagram, cell_of(pictures(diagram)[2], 405))
    user.type("2.5")
    user.press("Return")
    assert user.scene.model.layers[0].weights[21][405] == 2.5
    assert "2.5" in user.texts(diagram)
    assert re.search(r"terms 406 to 410.* 2\.5 ×", user.text(user.find(Arithmetic)))
    user.click(diagram, cell_of(pictures(diagram)[0], 783))
    user.type("7")
    user.press("Tab")
    assert user.scene.model.inputs[783] == 7 and user.scene.explore.selection == Cell("weight")


@pytest.mark.parametrize("seed", range(5))
def test_the_terms_and_the_rest_add_up_by_hand(seed):
    scene = wide_scene(784, 32, 10)
    scene = focus.select(scene, Cell("unit", 0, 6 * seed))
    products = scene.model.layers[0].weights[6 * seed] * np.array(scene.model.inputs)
    rule, filled, _z = written(scene)
    first, last = map(int, re.search(r"terms (\d+) to (\d+)", rule).groups())
    assert first <= np.abs(products).argmax() + 1 <= last, "the largest term is among them"
    *figures, count, bias, u = (float(n.replace("−", "-")) for n in re.findall(r"−?[\d.]+", filled))
    assert count == 779
    assert figures[-1] == pytest.approx(products.sum() - products[first - 1 : last].sum(), abs=6e-4)
    assert np.dot(figures[:-1:2], figures[1::2]) + figures[-1] + bias == pytest.approx(u, abs=4e-3)


@pytest.mark.parametrize("key", ["weight:0:0:700", "input:0:700"])
def test_a_hidden_number_hides_the_rest_and_leaves_no_trace_in_the_grids(launch, key):
    scene = replace(focus.select(wide_scene(784, 32, 10), Cell("weight")), masked=(key,))
    assert "? (779 more terms)" in written(scene)[1]
    user, index = launch(scene), 2 if key.startswith("weight") else 0
    before = pictures(user.find(Diagram))[index]
    cell = Cell("weight", 0, 0, 700) if index else Cell("input", 0, 700)
    user.store.edit_model(edits.with_value(scene.model, cell, 9))
    user.settle()
    assert pictures(user.find(Diagram))[index] == before


def test_a_wide_layer_is_stepped_as_a_whole(launch):
    scene = wide_scene(1024, 256, 256, 3).amend("explore", step_by="unit", backward=True)
    assert len(stepper.stages(scene)) < 30
    user = launch(stepper.go_to(scene, 0))
    assert len(set(np.frombuffer(pictures(user.find(Diagram))[1].rgba, np.uint32))) == 1, "not yet known"


def test_the_matrices_mark_a_whole_wide_layer(launch):
    user = launch(wide_scene(784, 32, 10).amend("explore", matrices=True))
    user.find(Matrices).setFocus()
    user.press("Ctrl+A")
    assert user.store.window.matrix_block == (Cell("bias", 0, 31), Cell("weight"))


def test_the_layer_menu_reaches_the_limits(launch):
    user = launch()
    for column, size in ((1, "256"), (0, "1,024")):
        diagram = user.find(Diagram)
        user.click(diagram, user.spot(diagram, Heading(column)))
        user.choose("Number of units", size)
    assert user.scene.model.sizes == (1024, 256, 3)
    assert {"1,024 inputs", "256 units"} <= set(user.texts())


def test_train_shows_wide_layers_as_maps_and_bands(launch):
    user = launch(replace(wide_scene(784, 128, 10), page="train"))
    assert {"784 inputs", "784 × 128"} <= set(user.texts()) and not lines(user.find(UnitMaps).shapes)
    user.click("Fit the network to the data")
    maps = user.find(UnitMaps)
    user.click(maps, user.spot(maps, Resize(1)))
    user.choose("Number of units", "256")
    user.click(maps, user.spot(maps, Cell("unit", 0, 200)))
    assert user.scene.train.unit == (0, 200) and "4 × 256" in user.texts(maps)


def test_a_workbook_is_refused_past_its_limit():
    with pytest.raises(ValueError, match="has 101,632 weights"):
        workbook(wide_scene(784, 128, 10).amend("explore", backward=True), Notation())


@pytest.mark.parametrize("present", [False, True])
def test_train_names_sixteen_classes(launch, present):
    work = with_table(Work.at(Lesson(scenes=(wide_scene(2, 4, 2),))), table(64, 2, 16))
    user = launch(replace(work.lesson, scenes=(work.scene,)), size=(1024, 768), present=present)
    assert set(map(str, work.scene.model.output_names)) <= set(user.texts(user.find(UnitMaps)))
