"""What the captions of the lessons on the Explore and Softmax pages say, against their computed scenes."""

import math
import re

import numpy as np
import pytest
from msgspec.structs import replace

from actviz import activation
from actviz.core import traits
from actviz.formats.lesson_file import built_in, built_in_names
from actviz.state import numbers, plotting
from actviz.state.network import edits, focus, stepper
from actviz.state.network.presets import presets, start_scene
from actviz.state.notation import Notation
from actviz.state.pages.explore.spread import squash
from actviz.state.pages.softmax.figures import SoftmaxFigures
from actviz.state.schema.base import Words
from actviz.state.schema.softmax import SWEEP
from actviz.state.softmax_values import tally

NAMES = (
    "start",
    "forward-pass",
    "softmax-shares",
    "soft-argmax",
    "output-layers",
    "squashing",
    "tanh",
    "relu-family",
    "loss",
    "training",
    "backpropagation",
)
X = np.linspace(-8, 8, 1601)


def captions(scene):
    return scene.caption.en, scene.caption.ja


def says(scene, *figures):
    """The caption gives these computed figures, in both languages."""
    for caption in captions(scene):
        given = re.findall(r"−?\d+(?:[.,]\d+)?%?", caption)
        assert set(figures) <= set(given), (figures, caption)


def fixed(*values):
    return [numbers.fixed(value) for value in values]


def short(*values):
    return [numbers.trimmed(value) for value in values]


def flow(scene):
    return SoftmaxFigures(replace(scene, masked=()), Notation())


def beside(scene, kind):
    assert kind in scene.softmax.compare
    return [figure.exact for figure in flow(scene).compared(kind)]


def f(scene):
    return focus.function(scene).activation


def pins(scene):
    return [pin.activation for pin in scene.explore.pins]


def outputs(scene):
    return squash(f(scene), scene.explore.spread).outputs


def selected(scene, values):
    layer, unit = focus.selected_unit(scene)
    return values[layer][unit]


@pytest.mark.parametrize("name", NAMES)
def test_it_is_in_both_languages_and_asks_before_it_reveals(name):
    lesson = built_in(name)
    assert 3 <= len(lesson.scenes) <= 9
    words = [lesson.title, lesson.summary, *(scene.title for scene in lesson.scenes)]
    assert all(each.en and each.ja for each in words + [s.caption for s in lesson.scenes[name == "start" :]])
    assert all("?" in s.caption.en and "？" in s.caption.ja for s in lesson.scenes if s.masked)


@pytest.mark.parametrize("name", built_in_names())
def test_a_japanese_number_stands_against_its_counter(name):
    texts = [words.ja for s in built_in(name).scenes for words in (s.title, s.caption, s.answer)]
    assert [
        text for text in texts if re.search("[0-9] (つ|個|回|層|倍|本|度|分の|画素|エポック)", text)
    ] == []


@pytest.mark.parametrize("name", built_in_names())
def test_a_caption_names_its_subject_and_nothing_that_a_view_may_lack(name):
    bare_answer = r"^(It|They|No:|Not at all|Nothing|Exactly|Only|So|Both are|About half|Half)\b"
    for caption in (scene.caption for scene in built_in(name).scenes):
        assert not re.search(bare_answer + r"|yellow|Undo|\bpin\b|Switch to", caption.en)
        assert not re.search(
            "^(ちょうど|わずか|やはり|そこで|どれも|どちらも)|黄色|元に戻せ|固定", caption.ja
        )


def test_start():
    first, relu, swish, softmax, _last = built_in("start").scenes[:5]
    assert first.title and replace(first, title=Words(), caption=Words()) == start_scene()
    says(relu, *fixed(selected(relu, relu.model.trace.u)))
    assert f(relu).name == "relu" and selected(relu, relu.model.trace.z) == 0
    assert (f(swish).name, pins(swish)[0].name) == ("swish", "relu")
    assert softmax.model == first.model and all(
        f(first).definition.title in each for each in captions(softmax)
    )
    assert flow(softmax).us.max() < 0 and flow(softmax).zs == pytest.approx(first.model.trace.z[-1])
    assert softmax.softmax.selected != np.argmax(flow(softmax).zs), "the selection gives the answer away"


def test_forward_pass():
    unit, steps, silent, output, other, matrix = built_in("forward-pass").scenes[:6]
    layer = unit.model.layers[0]
    says(unit, *short(*unit.model.inputs, *layer.weights[0], *layer.biases))
    assert f(unit).name == "relu" and unit.model.trace.z[0] == pytest.approx([2 * 0.8 - 0.5 + 0.2])
    assert steps.model == presets()["worked"] and (steps.explore.step, steps.explore.step_by) == (0, "unit")
    says(silent, *fixed(selected(silent, silent.model.trace.u), selected(silent, silent.model.trace.z)))
    weight = focus.selection(output)
    assert edits.with_value(output.model, weight, 99.0).trace.z[-1] == pytest.approx(output.model.trace.z[-1])
    says(output, *short(edits.value_at(output.model, weight)), numbers.percent(output.model.trace.z[-1][1]))
    says(other, *short(other.model.inputs[2]))
    assert other.model.layers == steps.model.layers and other.model.trace.z[-1].argmax() == 0
    assert matrix.explore.matrices


def test_softmax_shares():
    bag, draws, negative, counts, logs = built_in("softmax-shares").scenes[:5]
    shares = [count / sum(bag.softmax.bag.counts) for count in bag.softmax.bag.counts]
    says(bag, *short(*bag.softmax.bag.counts))
    says(draws, *short(*shares), f"{draws.softmax.bag.draws:,}")
    assert tally(draws.softmax.bag).drawn == pytest.approx([300, 500, 200], abs=40)
    says(negative, *short(*flow(negative).us))
    assert beside(negative, "shares")[2] < 0 < flow(negative).zs[2]
    says(counts, *short(*flow(counts).us, *beside(counts, "shares")))
    says(logs, *fixed(*flow(counts).zs))
    assert flow(logs).zs == pytest.approx(shares) and np.exp(flow(logs).us) == pytest.approx([3, 5, 2])


def test_soft_argmax():
    plain, cold, hot, shifted, huge = built_in("soft-argmax").scenes[:5]
    zs = flow(plain).zs
    assert beside(plain, "argmax") == [1, 0, 0] and zs[0] > zs[1] > zs[2] > 0
    says(cold, *short(cold.softmax.temperature, 1 / cold.softmax.temperature), *fixed(zs[0]))
    assert flow(cold).zs == pytest.approx(beside(cold, "argmax"), abs=0.01)
    says(hot, *short(hot.softmax.temperature))
    assert all(abs(after - 1 / 3) < abs(z - 1 / 3) for z, after in zip(zs, flow(hot).zs, strict=True))
    assert hot.softmax.temperature < SWEEP[1] / 2  # the slider has room to get hotter
    assert flow(hot.amend("softmax", temperature=SWEEP[1])).zs == pytest.approx([1 / 3] * 3, abs=0.1)
    growth = flow(shifted).total().exact / flow(plain).total().exact
    says(shifted, *short(shifted.softmax.shift, round(growth)), *fixed(flow(shifted).zs[0]))
    assert flow(shifted).zs == pytest.approx(zs) == flow(huge).zs
    says(huge, *short(flow(huge).us.max()))
    assert flow(huge).exp(huge.softmax.selected).exact == 1
    with pytest.raises(OverflowError):
        math.exp(flow(huge).us.max())


def test_output_layers():
    one, several, quantity, two, curve = built_in("output-layers").scenes[:5]
    assert flow(one).slope(0, 1).exact < 0 and sum(flow(one).zs) == pytest.approx(1)
    assert one.softmax.logits == several.softmax.logits == quantity.softmax.logits
    says(
        quantity,
        *short(round(sum(beside(several, "sigmoid")), 1)),
        *map(numbers.short, beside(quantity, "identity")[::2]),
    )
    says(two, *short(*flow(two).us))
    assert flow(two).zs[0] == pytest.approx(beside(two, "sigmoid")[0]) == flow(curve).zs[0]
    says(curve, *fixed(flow(curve).zs[0]))


def test_squashing():
    step, smooth, narrow, wide, saturated = built_in("squashing").scenes[:5]
    assert f(step)([-0.1, 0, 0.5, 3]).tolist() == [0, 1, 1, 1]
    for scene in (step, smooth):
        says(scene, *short(scene.explore.probe), "3")
        assert plotting.axes(scene).x[1] > 3
    assert 0 < f(smooth)(0.5) < f(smooth)(3) < 1
    assert np.histogram(outputs(narrow), 5, (0, 1))[0].argmax() == 2
    assert wide.explore.spread.width == 6 * narrow.explore.spread.width
    assert (abs(outputs(wide) - 0.5) > 0.48).mean() > 0.5
    assert squash(f(wide), wide.explore.spread).saturated_share > 0.5
    says(saturated, *short(f(saturated).derivative(0), saturated.explore.probe))
    assert traits.saturated(f(saturated), np.array([-4.1, -3.5, 3.5, 4.1])).tolist() == [1, 0, 0, 1]


def test_tanh():
    both, doubled, same, steep, off_centre, centred = built_in("tanh").scenes[:6]
    assert [*f(both)([-40, 40]), *pins(both)[0]([-40, 40])] == pytest.approx([0, 1, -1, 1])
    assert {pins(s)[0].name for s in (both, doubled, same, steep)} == {"tanh"}, "its colour changes"
    assert pins(same)[1].name == f(steep).name == "sigmoid"
    assert f(doubled)([-40, 40]) == pytest.approx([-1, 1]) and f(doubled)(1) < pins(doubled)[0](1)
    says(same, *short(f(same).parameters["k"]))
    assert f(same)(X) == pytest.approx(np.tanh(X)) == pins(same)[0](X)
    peak = pins(steep)[0].derivative(X).max()
    says(steep, *short(peak))
    assert f(steep).derivative(X).max() == f(steep).derivative(steep.explore.probe) == peak / 4
    assert pins(steep)[0].derivative(2) < f(steep).derivative(2), "it is steeper only near 0"
    says(off_centre, *short(outputs(off_centre).mean()))
    assert outputs(off_centre).min() > 0 and off_centre.explore.spread == centred.explore.spread
    assert (outputs(centred).mean(), (outputs(centred) > 0).mean()) == pytest.approx((0, 0.5))
    assert np.histogram(outputs(centred), 5, (-1, 1))[0].argmax() == 2


def test_relu_family():
    relu, leaky, family, straight, silu, sharp = built_in("relu-family").scenes[:6]
    says(relu, *short(relu.explore.probe))
    says(leaky, *short(f(relu).derivative(-2), pins(leaky)[0].derivative(-2), f(leaky).parameters["a"]))
    assert f(leaky)(leaky.explore.probe) == -0.5
    five = {g.name: g for g in (f(family), *pins(family))}
    assert five.keys() == {"leaky_relu", "prelu", "gelu", "swish", "mish"}
    edge = plotting.axes(family).x[1]
    assert all((g(edge), g.derivative(edge)) == pytest.approx((edge, 1), abs=0.04) for g in five.values())
    assert all(-0.4 < five[name](X).min() < -0.1 < five[name](-8) for name in ("gelu", "swish", "mish"))
    assert f(straight)(X) == pytest.approx(X / 2) and f(silu).parameters == {"beta": 1}
    says(sharp, *short(f(sharp).parameters["beta"]), "0.03")
    assert abs(f(sharp)(X) - np.maximum(X, 0)).max() < 0.03


def test_backpropagation():
    unit, steps, gate, before, after = built_in("backpropagation").scenes[:5]
    z, gradients = unit.model.trace.z[0][0], unit.model.gradients
    says(unit, *fixed(z), *short(*unit.model.target))
    assert gradients.weights[0][0] == pytest.approx((z - 1) * np.array(unit.model.inputs))
    model = steps.model
    says(steps, numbers.percent(model.trace.z[-1][1]))
    assert stepper.stage(steps).kind == "loss" and model.target == (0, 1, 0)
    assert model.gradients.deltas[-1] == pytest.approx(model.trace.z[-1] - model.target)
    says(gate, *fixed(selected(gate, gate.model.trace.u)))
    assert selected(gate, gate.model.gradients.deltas) == 0 != selected(gate, model.gradients.deltas)
    says(before, *fixed(before.model.gradients.loss))
    stepped = edits.take_gradient_step(before.model, before.explore.learning_rate)
    assert after.model.trace.z[-1] == pytest.approx(stepped.trace.z[-1])
    losses = [scene.model.gradients.loss for scene in (before, after)]
    says(after, *fixed(*losses), *(numbers.percent(s.model.trace.z[-1][1]) for s in (before, after)))
    assert losses[1] < losses[0] and after.explore.last_step == pytest.approx(losses)


def test_the_card_of_gelu_s_approximation_bounds_its_error():
    approximate = activation("gelu_tanh")
    assert f"{abs(approximate(X) - activation('gelu')(X)).max():.4f}" in approximate.definition.weakness
