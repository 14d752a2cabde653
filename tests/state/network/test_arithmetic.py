"""The written-out arithmetic is checked the way a student would: by calculating with the figures shown."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import actviz
from actviz.core.catalogue import CATALOGUE
from actviz.state.network import edits, focus, stepper
from actviz.state.network.arithmetic.backward import backward_lines
from actviz.state.network.arithmetic.forward import forward_lines
from actviz.state.network.presets import start_scene
from actviz.state.notation import Notation
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Scene
from actviz.state.training import samples

CALCULATOR = {name: getattr(math, name) for name in ("exp", "tanh", "sin", "pi", "sqrt")}
CALCULATOR |= {"ln": math.log, "Phi": lambda x: math.erfc(-x / math.sqrt(2)) / 2}
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def written(line):
    return "".join(r.text + "_" * bool(r.sub) + r.sub + "^" * bool(r.sup) + r.sup for r in line.runs)


def calculate(text):
    """The value of a side made only of figures, or None if it has symbols."""
    text = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: "e" + power[1].translate(LOWERED), text)
    text = re.sub(r" \(\d+ more terms\)", "", text)
    for old, new in zip("−×^½[]Φ√π", ["-", "*", "**", "0.5", "(", ")", "Phi", "sqrt", "pi"], strict=True):
        text = text.replace(old, new)
    try:
        return eval(text, dict(CALCULATOR))
    except (NameError, SyntaxError, ValueError, OverflowError):
        return None


def check_by_hand(lines):
    """Every = between figures is exact, and every ≈ is close. Returns how many it checked."""
    statements, checked = [], 0
    for line in lines:
        statements.append((statements.pop() if line.continues else "") + written(line))
    for statement in statements:
        parts = re.split(" ([=≈]) ", statement)
        for left, relation, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            a, b = calculate(left), calculate(right)
            if a is not None and b is not None:
                checked += 1
                tolerance = {"rel": 1e-11, "abs": 1e-13} if relation == "=" else {"rel": 0.06, "abs": 0.02}
                assert a == pytest.approx(b, **tolerance), statement
    return checked


def test_the_start_unit_reads_as_in_the_design():
    assert list(map(written, forward_lines(start_scene(), Notation()))) == [
        "u_2^2 = w_21^2z_1^1 + w_22^2z_2^1 + w_23^2z_3^1 + w_24^2z_4^1 + b_2^2",
        " = (−0.4) × 6.1 + (−0.9) × 2.8 + 0.7 × 4.0 + 0.6 × 1.3 + (−0.8) = −2.180",
        "z_2^2 = f(u_2^2) = 0.25 × (−2.180) = −0.545",
    ]


def test_the_worked_example_in_both_notations():
    scene = focus.select(samples.with_preset(start_scene(), "worked"), Cell("unit", 2, 0))
    assert written(forward_lines(scene, Notation())[0]) == (
        "u_1^4 = w_11^4z_1^3 + w_12^4z_2^3 + w_13^4z_3^3 + w_14^4z_4^3 + b_1^4"
    )
    assert written(forward_lines(scene, Notation("za"))[0]).startswith("z_1^[3] = w_11^[3]a_1^[2] + ")


@pytest.mark.parametrize("output", ["softmax", "sigmoid", "identity"])
@given(
    st.sampled_from(list(CATALOGUE)),
    st.integers(0, 999),
    st.tuples(st.integers(0, 1), st.integers(0, 2)),
    st.sampled_from([1, 2, 64]),
    st.booleans(),
)
def test_every_line_can_be_checked_by_hand(output, hidden, seed, place, most, stepping):
    scene = focus.pick_function(start_scene(), Function.named(hidden))
    model = edits.with_function(edits.randomise(scene.model, seed), 1, Function.named(output))
    scene = replace(scene, model=replace(model, inputs=(0.6, -1.2, 0.25, 1.0)))
    scene = focus.select(scene, Cell("unit", *place))
    assert check_by_hand(backward_lines(scene, Notation(), most)) >= 2
    if stepping:
        summed = stepper.Stage("u", place[0], range(place[1], place[1] + 1))
        scene = stepper.go_to(scene, stepper.stages(scene).index(summed))
    assert check_by_hand(forward_lines(scene, Notation(), most)) >= 1


@given(st.lists(st.floats(-9, 10), min_size=3, max_size=3), st.booleans())
def test_a_calculator_confirms_exp_ln_and_the_share_to_the_last_digit(logits, symbols):
    scene = focus.select(start_scene(), Cell("unit", 1, 1))
    for unit, logit in enumerate(logits):
        bias = scene.model.layers[1].biases[unit] + logit - scene.model.trace.u[1][unit]
        scene = replace(scene, model=edits.with_value(scene.model, Cell("bias", 1, unit), float(bias)))
    *_sums, total, share = (
        re.split(" [=≈] ", written(line)) for line in forward_lines(scene, Notation(), symbols=symbols)
    )
    loss, _delta, gradient, *_update = (
        re.split(" [=≈] ", written(line)) for line in backward_lines(scene, Notation())
    )
    steps = [share[-2:], loss[-2:], gradient[-2:]]
    if "Σ" not in total[1]:
        steps += zip(total[1].split(" + "), total[2].split(" + "), strict=True)
    for asked, answer in steps:
        assert calculate(asked) == pytest.approx(calculate(answer), abs=0.002), asked


def test_huge_logits_show_the_subtraction_of_the_largest():
    scene = start_scene()
    scene = replace(scene, model=edits.with_value(scene.model, Cell("bias", 1, 0), 1000))
    lines = forward_lines(focus.select(scene, Cell("unit", 1, 0)), Notation())
    assert "exp(1000.040 − 1000.040)" in written(lines[2])
    assert written(lines[3]).endswith("1.000")


def test_soft_targets_show_every_term_of_the_cross_entropy():
    scene = samples.with_preset(start_scene(), "textbook").amend("model", loss="natural", target=(0.1, 0.9))
    lines = backward_lines(focus.select(scene, Cell("unit", 1, 0)), Notation())
    assert written(lines[0]).count("× ln(") == 4 and "more" not in written(lines[0]) and check_by_hand(lines)


def test_one_squared_error_has_one_pair_of_brackets():
    network = actviz.Network([actviz.Layer([[1.0]], [0.5], actviz.activation("identity"))])
    scene = Scene(model=Model.of(network, [2.0])).amend("explore", backward=True)
    assert any("½ × (2.500 − 1.0)" in written(line) for line in backward_lines(scene, Notation()))
