"""Landscapes and their paths, against arithmetic that shares no code with them."""

from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.core.catalogue import CATALOGUE
from actviz.formats.lesson_file import load_work, save_work
from actviz.state.network.edits import editable_cells, with_activation, with_value
from actviz.state.network.presets import start_scene
from actviz.state.pages.shape.landscape import finished_map
from actviz.state.pages.shape.landscape_examples import load_one_unit, load_valley
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.landscape import LandscapeState
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.seen import Seen, is_seen
from actviz.state.training.data import data_of, task_of
from actviz.state.training.descent import amend_landscape, descents_of, go_to_step, point_of, retake_steps
from actviz.state.training.edits import with_data
from actviz.state.training.landscape_edits import landscape_of_cell, with_cells
from actviz.state.training.surface import gradient_at

F = Function.named
BLANK = replace(start_scene(), page="shape").amend("shape", view="landscape")


def work(scene):
    return Work.at(Lesson(scenes=(scene,)))


def valley(**settings):
    return amend_landscape(load_valley(work(BLANK)), **settings)


def one_unit(function, **settings):
    return amend_landscape(load_one_unit(work(BLANK), F(function)), **settings)


def deep(function="tanh", data="moons", **settings):
    scene = with_data(work(BLANK.amend("train", size=20)), data, (3, 2), F(function))
    return amend_landscape(with_cells(scene, Cell("weight", 0, 1, 0), Cell("bias", 1, 1)), **settings)


def paths(scene, steps):
    return [np.array(each.path(steps)) for each in descents_of(work(scene)).entrants]


def mapped(scene):
    return finished_map(descents_of(work(scene)).surfaces[0], scene.shape.landscape.axes)


def loss_by_hand(model, x, t):
    z = x
    for layer in model.layers:
        u = z @ layer.weights.array.T + layer.biases
        z = layer.function.activation(u)
    each = -(t * np.log(z)) if model.output == "softmax" else (z - t) ** 2 / 2
    return each.sum(axis=1).mean()


@pytest.mark.parametrize("data", ["moons", "curve"])
@pytest.mark.parametrize("function", [name for name in CATALOGUE if name != "softmax"])
def test_losses_are_those_of_the_network_with_the_two_values(function, data):
    scene, random = deep(function, data), np.random.default_rng(0)
    cells = [cell for cell in editable_cells(scene.model) if cell.kind != "input"]
    pairs = list(combinations(cells, 2))
    for pair in (pairs[k][:: random.choice([1, -1])] for k in random.choice(len(pairs), 5)):
        points = random.uniform(-1.5, 1.5, (3, 2))
        surface = descents_of(work(with_cells(scene, *pair))).surfaces[0]
        models = (with_value(with_value(scene.model, pair[0], a), pair[1], b) for a, b in points)
        expected = [loss_by_hand(model, *task_of(work(scene)).samples[0]) for model in models]
        assert surface.losses(points) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("rows", ["all", "one"])
def test_paths_are_those_of_pytorch(rows):
    torch = pytest.importorskip("torch")
    scene = deep(rate=0.3, rows=rows, rivals=("momentum", "adam", 0.05))
    rules = [
        lambda free: torch.optim.SGD(free, 0.3),
        lambda free: torch.optim.SGD(free, 0.3, momentum=0.9),
        lambda free: torch.optim.Adam(free, 0.3),
        lambda free: torch.optim.SGD(free, 0.05),
    ]
    x, t = map(torch.tensor, task_of(work(scene)).samples[0])
    order = np.concatenate([np.random.default_rng([0, epoch, 1]).permutation(len(x)) for epoch in range(4)])
    for rule, path in zip(rules, paths(scene, 50), strict=True):
        free = torch.tensor(point_of(scene), dtype=torch.float64, requires_grad=True)
        optimiser, expected = rule([free]), [free.tolist()]
        for row in order[:50]:
            weights = [torch.tensor(layer.weights.array.copy()) for layer in scene.model.layers]
            biases = [torch.tensor(layer.biases, dtype=torch.float64) for layer in scene.model.layers]
            weights[0][1, 0], biases[1][1] = free
            batch = slice(None) if rows == "all" else slice(row, row + 1)
            z = torch.tanh(torch.tanh(x[batch] @ weights[0].T + biases[0]) @ weights[1].T + biases[1])
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(z @ weights[2].T + biases[2], t[batch]).backward()
            optimiser.step()
            expected.append(free.tolist())
        assert np.abs(path - expected).max() < 1e-9
        assert np.ptp(path, axis=0).min() > 0.005


@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adam"])
def test_only_the_two_move(optimiser):
    scene = deep("prelu", optimiser=optimiser, rate=0.1)
    before, after = (each.model.network.parameters() for each in (scene, go_to_step(work(scene), 9)))
    assert (before != after).sum() == 2


def test_steps_one_by_one_through_a_file_equal_steps_at_once(tmp_path):
    scene = start = valley(optimiser="adam", rate=0.5, rivals=(0.1, "momentum", "he"))
    for step in range(1, 5):
        save_work(work(go_to_step(work(scene), step)), tmp_path / "a.actviz")
        scene = load_work(tmp_path / "a.actviz").scene
        assert descents_of(work(scene)).steps == step
    assert scene == go_to_step(work(start), 4)


def test_the_path_goes_when_the_model_leaves_it():
    scene = go_to_step(work(valley()), 5)
    for cell in (Cell("weight"), Cell("bias")):
        moved = replace(scene, model=with_value(scene.model, cell, 0.7))
        assert descents_of(work(moved)).steps == 0
        assert descents_of(work(moved)).entrants[0].start == point_of(moved)


def test_another_rate_takes_the_steps_again_from_the_start():
    scene = go_to_step(work(valley()), 5)
    assert retake_steps(work(scene), amend_landscape(scene, rate=0.3)) == go_to_step(
        work(valley(rate=0.3)), 5
    )


def test_a_step_records_the_rows_that_it_learned_from():
    scene = deep()
    task, data = task_of(work(scene)), data_of(work(scene))
    stepped = go_to_step(work(scene), 1)
    assert scene.model.seen is None
    assert set(np.flatnonzero(is_seen(stepped.model.seen, data.source, data.ids))) == set(task.train_rows)
    assert set(task_of(work(stepped)).test_rows) == set(task.test_rows)
    assert descents_of(work(stepped)).steps == 1


def test_a_step_on_an_input_from_anywhere_spends_every_row():
    scene = deep(rows="input").amend("model", inputs=(0.123, 0.456))
    assert go_to_step(work(scene), 1).model.seen == Seen()


def test_the_slope_from_explore_is_explores_gradient():
    scene = landscape_of_cell(start_scene(), Cell("weight", 0, 1, 2))
    gradients = scene.model.gradients
    slopes = gradient_at(descents_of(work(scene)).surfaces[0], point_of(scene))
    assert slopes == pytest.approx([gradients.weights[0][1, 2], gradients.biases[0][1]], rel=1e-12)


def test_entrants_share_a_surface_only_if_their_other_weights_and_functions_agree():
    def count(scene, *rivals):
        return len(descents_of(work(amend_landscape(scene, rivals=rivals))).surfaces)

    assert [count(deep(), 0.1, "adam"), count(deep(), F("relu")), count(deep(), "he", "zeros")] == [1, 2, 3]
    assert count(valley(), "he", "zeros") == 1
    assert paths(valley(rivals=("zeros",)), 0)[1].tolist() == [[0, 0]]


def test_the_lowest_point_is_where_descent_ends():
    assert mapped(valley()).lowest == pytest.approx(paths(valley(), 500)[0][-1], abs=0.02)


def test_step_gives_terraces_sigmoid_plateaus_and_a_dead_relu_a_plain():
    def losses(scene):
        grid = np.meshgrid(*(np.linspace(*span, 40) for span in scene.shape.landscape.axes))
        return descents_of(work(scene)).surfaces[0].losses(np.stack(grid, axis=-1).reshape(-1, 2))

    assert len(np.unique(losses(one_unit("step")).round(9))) <= 13  # each of 12 points is right or wrong
    far, near = (losses(one_unit("sigmoid", axes=((-1, 1), span))) for span in ((-12, -8), (-2, 2)))
    assert 0 < np.ptp(far) < 0.02 * np.ptp(near)
    dead = one_unit("relu", axes=((-1, 1), (-6, -3.1)))
    assert (mapped(dead).lines, mapped(dead).lowest) == ([], None)
    assert mapped(replace(dead, model=with_activation(dead.model, F("leaky_relu")))).lines


def test_a_path_ends_before_it_diverges():
    scene = one_unit("identity", rate=100)
    last = go_to_step(work(scene), 50)
    assert max(map(abs, point_of(last))) <= 1e6
    assert not descents_of(work(last)).can_step


def test_axes_must_have_a_length():
    with pytest.raises(ValueError, match="low to high"):
        LandscapeState(axes=((1, 1), (0, 1)))
