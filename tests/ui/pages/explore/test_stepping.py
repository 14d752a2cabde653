from actviz.formats.lesson_file import built_in
from actviz.state.schema.cell import Cell
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.network.diagram import Diagram
from actviz.ui.network.headings import Heading
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.function_plot import FunctionPlot


def test_a_unit_is_revealed_as_products_sum_and_activation(user):
    diagram, arithmetic = user.find(Diagram), user.find(Arithmetic)
    user.click("Step through")
    assert "1.160" not in user.text() and "68.1" not in user.text() and "sum = ?" in user.texts(diagram)
    user.click("Next step")
    assert "= 0.61 + 3.64 + (−3.6) + 0.91 + (−0.4) = ?" in user.text(arithmetic)
    user.click("Next step")
    assert user.texts(diagram).count("1.160") == 1
    user.click("Next step")
    assert user.texts(diagram).count("1.160") == 2
    user.click("Back")
    assert user.texts(diagram).count("1.160") == 1


def test_by_layer_ends_with_exponentials_total_and_bars(user):
    arithmetic = user.find(Arithmetic)
    user.click("Step through")
    user.click("By unit")
    user.choose("By layer")
    user.press(*["PgDown"] * 6)
    assert "0.094 + 0.626 + 0.199 = ?" in user.text(arithmetic)
    user.press("PgDown")
    assert "= 0.919" in user.text(arithmetic) and "68.1%" not in user.texts()
    user.press("PgDown")
    assert "68.1%" in user.texts() and not user.find(Button, "Next step").isEnabled()


def test_an_edit_in_mid_pass_keeps_the_place(user):
    diagram = user.find(Diagram)
    user.click("Step through")
    user.press("PgDown", "PgDown")
    user.wheel(diagram, user.spot(diagram, Cell("bias")), 1)
    assert user.texts(diagram).count("1.260") == 1 and "3 / 22" in user.text()


def test_playing_moves_on_by_itself(user):
    user.click("Step through")
    user.click("Play the steps")
    user.wait(lambda: "3 / 22" in user.text())
    assert "1.160" in user.texts()


def test_a_masked_value_is_hidden_everywhere_until_clicked(user):
    diagram = user.find(Diagram)
    user.right_click(diagram, user.spot(diagram, "u:0:1"))
    user.choose("Hide as")
    assert "2.180" not in user.text()
    user.click(diagram, user.spot(diagram, "u:0:1"))
    assert user.text().count("2.180") == 4


def test_the_backward_pass_shows_the_chain_rule_and_marks_the_slope(user):
    user.click("Backward")
    assert {"−0.319", "−0.102", "∇ −0.621", "Loss E: 0.385"} <= set(user.texts())
    assert "= 0.250 × [0.6 × 0.103 + 1.4 × (−0.319) + (−0.1) × 0.217] ≈ −0.102" in user.text(
        user.find(Arithmetic)
    )
    assert "f′(−2.180) = 0.250" in user.text(user.find(FunctionPlot, "Plot of f′(x)"))
    user.click("Target: versicolor")
    user.choose("setosa")
    assert "Loss E: 2.276" in user.texts()


def test_a_hidden_delta_labels_the_weights_that_it_uses(user):
    diagram = user.find(Diagram)

    def labelled():
        return {spot.key for spot in diagram.spots if getattr(spot.key, "kind", "") == "weight"}

    user.click("Backward")
    outgoing = {Cell("weight", 1, unit, 1) for unit in range(3)}
    assert labelled() == outgoing | {Cell("weight", 0, 1, 0)}
    assert {"0.6", "1.4", "−0.1"} <= set(user.texts(diagram))
    user.click(diagram, user.spot(diagram, Cell("weight", 0, 1, 0)))
    assert labelled() == outgoing | {Cell("weight", 0, 1, source) for source in range(4)}


def test_a_question_about_the_species_is_not_answered_by_the_toolbar(launch):
    user = launch(built_in("forward-pass"))
    user.store.view(user.store.work.at_scene(4))
    user.settle()
    assert "Iris row 1: ?" in user.texts()
    assert "exp(6.0916) + exp(0.3042) + exp(−4.136) ≈ 442.128 + 1.356 + 0.016" in user.text(
        user.find(Arithmetic)
    )
    user.press(*["PgDown"] * len(user.scene.masked))
    assert "Iris row 1: setosa" in user.texts()


def test_the_stepper_continues_backwards(user):
    user.click("Backward")
    user.click("Step through")
    user.press(*["PgDown"] * 21)
    assert "68.1%" in user.texts() and "Loss E: ?" in user.texts()
    user.press("PgDown", "PgDown")
    assert "Loss E: 0.385" in user.texts() and "−0.319" not in user.texts()
    user.press("PgDown", "PgDown")
    assert "= 0.681 − 1.0 = −0.319" in user.text(user.find(Arithmetic))


def test_one_step_shows_the_loss_before_and_after(user):
    user.click("Backward")
    user.click("Take one step")
    assert f"Loss E: 0.385 → {user.scene.model.gradients.loss:.3f}" in user.texts()
    assert user.scene.model.gradients.loss < 0.384 and "−0.394" in user.texts(user.find(Diagram))


def test_a_textbook_exercise_with_sigmoid_outputs_and_squared_error(user):
    """The widely used 2→2→2 exercise, whose loss is 0.298371 and whose w₅ becomes 0.358916."""
    diagram = user.find(Diagram)
    user.click("4 → 4 → 3")
    user.choose("2 → 2 → 2")
    user.click("Backward")
    user.click(diagram, user.spot(diagram, Cell("input")))
    for value in [
        ".05",
        ".1",
        ".15",
        ".2",
        ".35",
        ".25",
        ".3",
        ".35",
        ".4",
        ".45",
        ".6",
        ".5",
        ".55",
        ".6",
        ".01",
        ".99",
    ]:
        user.type(value)
        user.press("Tab")
    user.click(user.find(NumberBox, "Learning rate"))
    user.type("0.5")
    user.click("View")
    user.choose("Decimal places", "0.666667")
    user.click("Take one step")
    assert "Loss E: 0.298371 →" in user.text()
    user.click(diagram, user.spot(diagram, Cell("unit", 1, 0)))
    assert "0.358916" in user.texts(diagram)


def test_a_line_of_arithmetic_and_the_probe_can_be_masked_too(user):
    diagram, arithmetic, plot = (
        user.find(Diagram),
        user.find(Arithmetic),
        user.find(FunctionPlot, "Plot of f(x)"),
    )
    user.click(diagram, user.spot(diagram, Cell("unit", 1, 1)))
    user.click("Tools")
    user.choose("Probe")
    for widget, at, shown in (
        (arithmetic, user.spot(arithmetic, "total:1:0"), "0.919"),
        (plot, plot.rect().center(), "f(1.0) = 1.000"),
    ):
        user.right_click(widget, at)
        user.choose("Hide as")
        assert shown not in user.text()
        user.click(widget, at)
        assert shown in user.text()


def test_a_sigmoid_output_can_take_either_loss(user):
    diagram = user.find(Diagram)
    user.click(diagram, user.spot(diagram, Heading(2)))
    user.choose("Sigmoid")
    user.click("Backward")
    assert {"Loss E: 1.227", "Probability"} <= set(user.texts())
    user.click("Cross-entropy")
    user.choose("Squared error")
    assert {"Loss E: 0.207", "Value"} <= set(user.texts())
