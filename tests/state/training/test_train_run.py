import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import actviz
from actviz.core import traits
from actviz.formats.lesson_file import built_in
from actviz.state.network import edits
from actviz.state.network.edits import with_activation
from actviz.state.network.presets import presets, start_scene
from actviz.state.pages.shape.space_edits import with_plane_data
from actviz.state.schema.arrays import ArrayStore, FrozenArray
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training import health
from actviz.state.training.data import task_of, training_problem
from actviz.state.training.edits import spiral_solver, with_data, with_new_weights, with_table
from actviz.state.training.map import FINE, decisions, forward_grid, plane_of
from actviz.state.training.run import advance, epoch_of, has_failed, networks
from actviz.state.training.timeline import go_to_checkpoint, timeline, to_first_weights, without_replay
from actviz.state.training.whole_run import animation_frames, train_scene
from tests import random_lessons
from tests.scenes import reopened

F = Function.named


def work(scene):
    return Work.at(Lesson(scenes=(scene,)))


def made(data="moons", hidden=(4,), name="prelu", **settings):
    return with_data(work(start_scene().amend("train", size=60, **settings)), data, hidden, F(name))


def test_iris_reaches_95_percent_on_nine_of_ten_seeds_with_the_defaults():
    scenes = [with_new_weights(start_scene().amend("train", seed=seed)) for seed in range(10)]
    assert sum(train_scene(work(scene), 100).train.accuracy >= 0.95 for scene in scenes) >= 9


@pytest.mark.parametrize("seed", range(3))
def test_the_preset_solves_the_spiral(seed):
    outcome = train_scene(work(spiral_solver(work(start_scene().amend("train", seed=seed)))), 200)
    assert min(outcome.train.accuracy, outcome.test.accuracy) >= 0.95


@pytest.mark.parametrize(
    "settings",
    [{}, {"optimiser": "momentum", "batch_size": 7}, {"optimiser": "sgd", "rate": 30.0, "name": "identity"}],
)
def test_the_result_is_the_same_however_a_run_is_cut_and_reopened(settings):
    random = np.random.default_rng(0)
    scene = start = made(rivals=(F("tanh"), F("relu_squared")), **settings)
    while epoch_of(scene) < 230:
        scene = reopened(advance(work(scene), 230, batches=int(random.integers(1, 90))))
    assert scene == advance(work(start), 230)


def test_a_rival_trains_as_it_would_alone():
    raced = networks(advance(work(made(rivals=(F("tanh"),))), 10))[1]
    alone = advance(work(made(name="tanh")), 10).model.network
    for a, b in zip(raced.layers, alone.layers, strict=True):
        np.testing.assert_array_equal(a.weights, b.weights)


def test_going_on_from_any_moment_gives_the_same_end():
    end = advance(work(made()), 12)
    assert [moment.epoch for moment in timeline(end)] == list(range(13))
    for moment in timeline(end):
        earlier = reopened(go_to_checkpoint(end, moment))
        assert go_to_checkpoint(earlier, timeline(earlier)[-1]).model == end.model
        assert advance(work(earlier), 12) == end


def test_rewinding_restores_the_first_weights_and_keeps_the_chosen_activation():
    start = made()
    end = advance(work(start), 5)
    assert end.model.layers[0].function != F("prelu")
    assert to_first_weights(end).model == start.model
    switched = to_first_weights(replace(end, model=with_activation(end.model, F("tanh"))))
    assert switched.model == with_activation(start.model, F("tanh"))


def test_a_long_run_stays_small():
    scene = advance(work(replace(start_scene(), model=presets()["xor"])), 7000)
    assert len(scene.train.run.records) <= 201
    assert len(timeline(scene)) <= 102
    assert len(msgspec.json.encode(scene, enc_hook=ArrayStore().encode)) < 100_000


def test_a_diverging_run_stops_on_weights_that_can_be_saved_and_can_go_on_after_a_rewind():
    outcome = train_scene(work(made("curve", name="identity", optimiser="sgd", rate=5.0)), 50)
    assert "lower the learning rate" in outcome.failure
    assert reopened(outcome.scene) == outcome.scene
    assert not has_failed(advance(work(to_first_weights(outcome.scene).amend("train", rate=0.01)), 5))


def test_a_formula_without_a_value_stops_the_run_and_says_so():
    scene = made()
    scene = replace(scene, model=with_activation(scene.model, Function.of(actviz.formula("log(x)"))))
    outcome = train_scene(work(scene), 3)
    assert "undefined" in outcome.failure
    assert outcome.scene.model.layers == scene.model.layers


def test_an_edited_weight_is_trained_on_and_a_new_shape_starts_a_new_run():
    scene = advance(work(made()), 5).amend("train", rate=0.0)
    edited = replace(scene, model=edits.with_value(scene.model, Cell("weight"), 7.0))
    assert advance(work(edited), 6).model.layers[0].weights[0][0] == 7
    assert epoch_of(replace(scene, model=edits.resize(scene.model, 1, 5))) == 0


def test_a_table_of_large_quantities_is_scaled_where_it_can_be_seen_and_learned():
    x = np.random.default_rng(0).normal([5e4, 0.001], [1e3, 1e-4], (200, 2))
    table = Table.of("Houses", ("area", "ratio"), "price", (), x, 40 * x[:, 0] + 2e8 * x[:, 1])
    start = with_table(work(start_scene()), table)
    model, task = train_scene(start, 60).scene.model, task_of(start)
    assert model.output_labels[0].startswith("(price − ")
    assert (
        np.abs(task.quantity(model.network.forward(model.scaling.apply(x)).z[-1])[:, 0] - table.y).mean()
        < 2000
    )


def test_a_missing_table_falls_back_to_built_in_data():
    assert training_problem(work(start_scene().amend("train", table="lost"))) == ""


def test_a_network_that_does_not_fit_is_refused_with_the_cause():
    with pytest.raises(ValueError, match="has 4, but the data needs 2"):
        train_scene(work(start_scene().amend("train", data="moons")), 1)


def test_frames_run_from_the_first_weights_to_the_end_of_the_run():
    start = made()
    end = advance(work(start), 30)
    frames = list(animation_frames(work(end), 6))
    assert (len(frames), frames[0].model, frames[-1].model) == (6, start.model, end.model)


@pytest.mark.parametrize(
    ("field", "value"), [("values", FrozenArray([0])), ("functions", ()), ("memory", FrozenArray([[0]]))]
)
def test_a_damaged_run_is_refused(field, value):
    run = advance(work(made()), 1).train.run
    with pytest.raises(ValueError, match="does not match"):
        replace(run, now=replace(run.now, learners=(replace(run.now.learners[0], **{field: value}),)))


@pytest.mark.parametrize("name", ["relu", "tanh", "sigmoid", "step", "leaky_relu", "hardtanh"])
def test_units_are_marked_by_the_rule_on_every_row(name):
    scene = advance(work(made(hidden=(12, 12), name=name, rate=0.6)), 10)
    task, network = task_of(work(scene)), scene.model.network
    for found, u in zip(health.states(network, task), network.forward(task.samples[0][0]).u, strict=False):
        dead, flat = traits.inactive(F(name).activation, u), traits.saturated(F(name).activation, u)
        assert [state == "dead" for state in found] == dead.all(axis=0).tolist()
        mostly = ((dead | flat).mean(axis=0) >= 0.9) & flat.any(axis=0)
        assert [state == "saturated" for state in found] == mostly.tolist()


def test_the_map_shows_the_class_that_the_network_gives_with_the_other_features_at_their_means():
    scene = advance(work(start_scene()), 20)
    network, plane = scene.model.network, plane_of(work(scene))
    best, _lead = decisions(forward_grid(work(scene), network))
    assert (plane.along, plane.up) == (2, 3)
    shares = (np.arange(FINE) + 0.5) / FINE
    across, up = np.meshgrid(np.interp(shares, (0, 1), plane.x), np.interp(shares, (0, 1), plane.y[::-1]))
    x = np.column_stack([np.full(up.size, 5.843), np.full(up.size, 3.057), across.ravel(), up.ravel()])
    assert (network.forward(x).z[-1].argmax(axis=1) == best.ravel()).mean() > 0.995


@pytest.mark.parametrize("name", ["dying-relu", "relu-race"])
def test_playing_a_planned_run_is_no_edit_but_anything_more_is(name):
    for stored in (scene for scene in built_in(name).scenes if scene.train.planned):
        start = to_first_weights(stored)
        played = advance(work(start), 2)
        assert without_replay(played, stored) == without_replay(start, stored) == stored
        changed = replace(start, model=edits.with_value(start.model, Cell("weight"), 7.0))
        for view in (
            changed,
            advance(work(changed), 2),
            replace(played, model=changed.model),
            played.amend("train", rate=0.123),
            advance(work(stored), stored.train.planned + 1),
        ):
            assert without_replay(view, stored) != stored


def test_other_data_keeps_the_epoch_to_pause_at():
    planned = work(start_scene().amend("train", planned=40))
    assert with_data(planned, "moons").train.planned == 40
    assert with_plane_data(planned, "circles").train.planned == 40
    assert with_table(planned, random_lessons.table(20, 2)).scene.train.planned == 40
