"""Each caption of "gradient-descent", and the zigzag of "off-centre", is true of its scene."""

import numpy as np
from msgspec.structs import replace

from actviz.core.formulas.formula import formula
from actviz.formats.lesson_file import built_in
from actviz.state.network.edits import with_activation
from actviz.state.schema.base import Function
from actviz.state.training.descent import amend_landscape, start_at
from tests.lessons.causes import removes_cause
from tests.state.training.test_descent import mapped, paths, valley


def scene_of(number):
    return built_in("gradient-descent").scenes[number - 1]


def planned_paths(scene):
    return paths(scene, scene.shape.landscape.planned)


def lengths(path):
    return np.hypot(*np.diff(path, axis=0).T)


def distances(path):
    return np.hypot(*(path - paths(valley(), 500)[0][-1]).T)


def test_the_first_step_raises_the_weight_and_later_ones_shrink():
    (path,) = planned_paths(scene_of(2))
    assert np.array_equal(paths(scene_of(1), 1)[0], path[:2])
    assert path[1, 0] > path[0, 0]
    assert (np.diff(lengths(path)) < 0).all()


def test_a_small_rate_creeps():
    usual, small = planned_paths(scene_of(3))
    assert np.hypot(*(usual - small[-1]).T).argmin() == 3


def test_a_large_rate_keeps_jumping():
    large, usual = paths(scene_of(4), 500)
    steps = np.diff(large, axis=0)
    assert ((steps[1:] * steps[:-1]).sum(axis=1) < 0).all(), "each step turns back"
    assert lengths(large).min() > 1 > 1e-4 > lengths(usual)[-1]


def test_momentum_and_adam_arrive_first_and_swing_past():
    sgd, *others = map(distances, planned_paths(scene_of(5)))
    assert sgd.min() > 1
    for each in others:
        arrival = np.argmax(each < 0.4)
        assert arrival > 0
        assert each[arrival:].max() > 0.7 > 0.2 > each[-1]


def test_only_the_step_stays_at_the_start():
    assert [bool(lengths(path).any()) for path in planned_paths(scene_of(6))] == [True, False, True]


@removes_cause("gradient-descent", "the unit is inactive for every point, so the ground is flat")
def test_a_dead_relu_moves_once_it_is_on_or_leaks():
    dead = scene_of(7)
    leaky = replace(dead, model=with_activation(dead.model, Function.named("leaky_relu")))
    scenes = dead, amend_landscape(dead, rate=100), start_at(dead, (1.0, -1.0)), leaky
    assert [bool(lengths(paths(each, 3)[0]).any()) for each in scenes] == [False, False, True, True]


def test_sigmoid_inputs_move_both_weights_the_same_way():
    scene = built_in("off-centre").scenes[5]
    centred = Function.of(formula("sigmoid(x) - 0.5"))
    sigmoid, tanh, shifted = planned_paths(
        amend_landscape(scene, rivals=(*scene.shape.landscape.rivals, centred))
    )
    opposed = [(np.diff(path, axis=0).prod(axis=1) < 0).sum() for path in (sigmoid, tanh, shifted)]
    assert opposed[0] == 0 < min(opposed[1:])
    assert min(*lengths(sigmoid)[:3], *lengths(tanh)[:3]) > 0.5  # a clicker takes these one by one
    assert np.sign(mapped(scene).lowest - sigmoid[0]).tolist() == [1, -1]
    assert lengths(sigmoid).sum() > 4 * np.hypot(*(sigmoid[-1] - sigmoid[0]))
