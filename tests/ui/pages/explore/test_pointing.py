"""The opening screen, symbols that explain themselves, and clearing the selection."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.formats.lesson_file import built_in
from actviz.state.changes import is_changed
from actviz.state.network.arithmetic.working import Figures
from actviz.state.network.presets import start_scene
from actviz.state.notation import Notation
from actviz.state.schema.cell import Cell
from actviz.state.terms import NetworkTerm
from actviz.state.training.samples import with_preset
from actviz.ui.kit.controls import Button
from actviz.ui.kit.shapes import Box
from actviz.ui.kit.slider import SliderRow
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.function_plot import FunctionPlot
from actviz.ui.pages.explore.matrices import Matrices
from actviz.ui.pages.softmax.working import Working
from actviz.ui.pages.train.unit_maps import UnitMaps
from tests.ui.audit import layout_faults, stale_pixels
from tests.ui.pointing import lit_widgets, point

LAPTOP = (1366, 768)


def is_highlighting(user, widget):
    selected = user.store.look.colour("selected")
    return any(isinstance(shape, Box) and shape.fill == selected for shape in widget.shapes)


def test_the_opening_screen_says_what_to_try_and_rare_switches_show_only_while_on(launch):
    user = launch(built_in("start"), (800, 600))
    assert user.shows_wrapped("Try it: drag the slider a") and user.find(Button, "Next")
    assert "positive weight negative weight selected" in user.text()
    assert not {"Pin", "Shade", "Matrices", "Backward"} & set(user.texts())
    user.click("Details")
    user.choose("Matrices: The selected layer")
    assert user.find(Matrices)
    user.click(user.find(Button, "Matrices"))
    assert not user.all(Matrices) and "Matrices" not in user.texts()


def test_a_symbol_is_explained_and_lit_everywhere_until_the_pointer_leaves(launch):
    user = launch(size=LAPTOP)
    arithmetic, before = user.find(Arithmetic), user.store.work
    words = point(user, arithmetic, arithmetic.places_of(NetworkTerm("u", 0, (1,)))[0])
    assert "Hidden unit 2 The sum" in words and "The raised 2 is the layer, not a power" in words
    assert lit_widgets(user) == {arithmetic, user.find(Diagram), *user.all(FunctionPlot)}
    assert not point(user, arithmetic, (arithmetic.width() - 2, arithmetic.height() - 2))
    assert user.store.work == before


@pytest.mark.parametrize("letters", ["uz", "za", "az"])
def test_the_sum_is_explained_in_every_notation(launch, letters):
    user = launch(start_scene().amend("explore", backward=True), LAPTOP)
    user.store.configure(notation=replace(user.store.look.notation, letters=letters))
    diagram, symbol = user.find(Diagram), user.store.look.notation.u(0, 1)
    assert "The sum" in point(user, diagram, diagram.places_of(symbol.term)[0])


@pytest.mark.parametrize(("masked", "value"), [((), "= −2.4"), (("weight:1:2:3",), "= ?")])
def test_an_edge_tells_its_weight_unless_that_is_masked(launch, masked, value):
    user = launch(replace(start_scene(), masked=masked), LAPTOP)
    diagram = user.find(Diagram)
    [((x0, y0), (x1, y1))] = diagram.places_of(NetworkTerm("w", 1, (2, 3)))
    words = point(user, diagram, ((x0 + x1) / 2, (y0 + y1) / 2))
    assert "Hidden unit 4 → Output unit 3" in words and value in words and ("2.4" in words) != bool(masked)


def test_moving_from_term_to_term_leaves_no_pixels_behind(launch):
    user = launch(size=LAPTOP)
    diagram = user.find(Diagram)
    user.window.explainer.pointer_timer.setInterval(0)
    for key in ("z:1:0", "u:0:1", Cell("input")):
        user.move(diagram, user.spot(diagram, key))
        user.settle()
    assert "An input to the network" in user.text(user.window.explainer) and not stale_pixels(user.window)


def test_a_dot_names_its_unit_and_a_change_puts_the_words_away(launch):
    user = launch(size=LAPTOP)
    plot = user.all(FunctionPlot)[0]
    assert "Hidden unit 3 Its dot" in point(user, plot, plot.places_of(NetworkTerm("unit", 0, (2,)))[0])
    assert user.find(Diagram) in lit_widgets(user)
    user.store.edit(with_preset(user.scene, "xor"))
    assert not user.window.explainer.isVisible()


def test_a_parameter_a_logit_and_an_edge_on_train_explain_themselves(launch):
    user = launch(size=LAPTOP)
    label = user.find(SliderRow).label
    assert "A parameter" in point(user, label, label.terms[0][1]) and user.find(Arithmetic) in lit_widgets(
        user
    )
    user.click("Softmax")
    working = user.find(Working)
    assert any("logit" in point(user, working, rect) for _term, rect in working.terms)
    user.click("Train")
    maps = user.find(UnitMaps)
    [((x0, y0), (x1, _y1))] = maps.places_of(NetworkTerm("w", 0, (0, 0)))
    assert "sepal length → Hidden unit 1" in point(user, maps, ((x0 + x1) / 2, y0))


def test_an_input_bears_the_symbol_that_the_formula_uses(launch):
    user = launch(with_preset(start_scene(), "xor"), LAPTOP)
    assert "z1 1 = x1" in user.text(user.find(Diagram))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_opening_screen_labels_its_inputs_in_a_small_window(launch, language):
    user = launch(built_in("start"), (1024, 768), language=language)
    assert "z41" in user.text(user.find(Diagram)).replace(" ", "") and not layout_faults(user.window)


def test_sigma_and_phi_are_defined_where_they_are_used(launch):
    user = launch(size=LAPTOP)
    for function, note in (("Swish", "σ (sigma) is the sigmoid"), ("GELU", "Φ(x) is the chance")):
        assert not user.shows_wrapped(note)
        user.click(function)
        assert user.shows_wrapped(note)


@pytest.mark.parametrize("by_key", [False, True])
def test_a_selection_is_cleared_by_the_background_or_esc(launch, by_key):
    user = launch(size=LAPTOP)
    diagram, arithmetic = user.find(Diagram), user.find(Arithmetic)
    user.click(diagram, user.spot(diagram, Cell("bias", 0, 2)))
    user.press("Esc") if by_key else user.click(diagram, QPoint(2, diagram.height() - 2))
    assert not any(is_highlighting(user, each) for each in (diagram, *user.all(FunctionPlot)))
    assert "Hidden, any unit j" in user.text(arithmetic)
    user.press("Up")
    assert not is_changed(user.store.work)
    user.click(diagram, user.spot(diagram, Cell("unit", 0, 0)))
    assert is_highlighting(user, diagram) and "Hidden unit 1" in user.text(arithmetic)


def test_a_unit_whose_output_is_hidden_or_not_yet_worked_out_has_a_dot_on_neither_plot(launch):
    def dots():
        return [bool(plot.places_of(NetworkTerm("unit", 0, (1,)))) for plot in user.all(FunctionPlot)]

    user = launch(scene := built_in("start").scenes[1], LAPTOP)
    assert dots() == [False, False]
    user.store.view(scene := replace(scene, masked=()))
    assert dots() == [True, True]
    for step in range(12):
        user.store.view(scene.amend("explore", step=step))
        assert dots() == [Figures(user.scene, Notation()).z(0, 1).text != "?"] * 2
