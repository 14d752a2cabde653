"""A test figure comes only from rows that never trained the weights."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.core.training import Trainer
from actviz.formats.lesson_file import load_work
from actviz.state.network import edits
from actviz.state.network.presets import iris, start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training import health
from actviz.state.training.data import data_of, task_of, training_problem
from actviz.state.training.edits import (
    learn_from_input,
    with_data,
    with_new_weights,
    with_points,
    with_rivals,
    with_row,
    with_table,
)
from actviz.state.training.run import advance, epoch_of, networks, run_of
from actviz.state.training.samples import with_preset
from actviz.state.training.timeline import go_to_checkpoint, timeline, to_first_weights
from actviz.state.training.whole_run import train_scene
from tests.scenes import reopened

NOISE = Path(__file__).parents[2] / "data" / "version-1" / "noise.json"
START = Work.at(Lesson(scenes=(start_scene(),)))


def at(work, scene):
    return replace(work, scene=scene)


def setting(work, **changes):
    return at(work, work.scene.amend("train", **changes))


def trained(work, epochs=2):
    return at(work, advance(work, epoch_of(work.scene) + epochs))


def rows(work):
    return set(task_of(work).test_rows.tolist())


def coin_flips(seed, count=60, features=8):
    draw = np.random.default_rng(seed)
    x, y = draw.normal(size=(count, features)), draw.integers(0, 2, count)
    table = Table.of("coins", tuple("abcdefgh"[:features]), "side", ("heads", "tails"), x, y)
    return with_table(START, table, (16,), Function.named("tanh"))


class Witness:
    """Watches what the trainers are really given, and follows each set of weights through the edits."""

    def __init__(self, work, monkeypatch):
        self.work, self.learned, self.moments, self.rivals, fed = work, frozenset(), {}, frozenset(), []
        train, self.fed = Trainer.train, fed

        def watched(trainer, batches):
            fed.extend(row.tobytes() for x, _t in batches for row in x)
            train(trainer, batches)

        monkeypatch.setattr(Trainer, "train", watched)

    def names(self):
        """What each row is known by. A generated row stays itself whatever its noise."""
        data = data_of(self.work)
        return list(range(len(data.y))) if self.work.scene.train.data == "moons" else list(map(bytes, data.x))

    def train(self, batches):
        run, task = run_of(self.work.scene), task_of(self.work)
        if not run or run.now.place == (0, 0):
            self.moments, self.rivals = {(0, 0): self.learned}, self.learned
        name_of = dict(zip(map(bytes, task.inputs(task.data.x)), self.names(), strict=True))
        for _batch in range(batches):
            self.work = at(self.work, advance(self.work, batches=1))
            new = {name_of[row] for row in self.fed}
            self.fed.clear()
            self.learned, self.rivals = self.learned | new, self.rivals | new
            self.moments[run_of(self.work.scene).now.place] = self.learned

    def go(self, move):
        run = run_of(self.work.scene)
        self.work = at(self.work, scene := move(self.work.scene))
        place = run_of(scene).now.place if run_of(scene) else (0, 0)
        if run and place != run.now.place:
            self.learned = self.rivals = self.moments[place]

    def edit(self, draw):
        work, scene, model = self.work, self.work.scene, self.work.scene.model
        points, count = list(scene.train.points), len(data_of(work).y)
        match draw.choice([*"tttsspznnmmwrceeuuoWR"]):
            case "t":
                self.train(draw.randint(1, 14))
            case "s":
                self.work = setting(work, seed=draw.randrange(5))
            case "p":
                self.work = setting(work, test_share=draw.choice([0, 0.05, 0.2, 0.3, 0.5, 0.9]))
            case "z":
                self.work = setting(work, size=draw.randint(10, 60), noise=draw.choice([0, 0.1, 0.11]))
            case "n" if scene.train.data == "points":
                points.insert(draw.randrange(count), (draw.randint(-6, 6) / 2, draw.randint(-6, 6) / 2, 0))
                del points[draw.randrange(count)]
                self.work = at(work, with_points(work, points))
            case "m" if moments := timeline(scene):
                self.go(lambda scene: go_to_checkpoint(scene, draw.choice(moments)))
            case "w":
                self.go(to_first_weights)
            case "r" if scene.train.rivals:
                self.work = at(work, with_rivals(scene, []))
            case "r":
                self.go(lambda scene: with_rivals(scene, [Function.named("relu")]))
            case "e":
                row = draw.choice([*rows(work), draw.randrange(count)])
                work = at(work, with_row(work, row))
                self.work = at(work, replace(work.scene, model=learn_from_input(work, 0.1)))
                self.learned |= {self.names()[row]}
            case "u":
                self.work = at(work, replace(scene, model=edits.resize(model, 1, draw.choice([15, 16]))))
            case "o":
                self.work = at(work, reopened(scene))
            case "W":
                self.work, self.learned = at(work, with_new_weights(scene)), frozenset()
            case "R":
                self.work = at(work, replace(scene, model=edits.randomise(model, draw.randrange(99))))
                self.learned = frozenset()


@pytest.mark.parametrize("seed", range(24))
def test_no_sequence_of_edits_tests_on_a_row_that_was_learned(seed, monkeypatch):
    draw, work = random.Random(seed), coin_flips(seed, 40)
    if seed % 3:
        places = draw.sample([(x / 2, y / 2) for x in range(-6, 7) for y in range(-6, 7)], 40)
        work = setting(START, size=40, points=tuple((*place, draw.randrange(2)) for place in places))
        work = at(work, with_data(work, "points" if seed % 3 == 1 else "moons", (16,)))
    witness, tested = Witness(work, monkeypatch), 0
    for _edit in range(80):
        witness.edit(draw)
        scene, names = witness.work.scene, witness.names()
        racing = scene.train.rivals and run_of(scene) and run_of(scene).now.place != (0, 0)
        learned = witness.learned | (witness.rivals if racing else set())
        assert not {names[row] for row in rows(witness.work)} & learned
        tested += bool(learned and rows(witness.work))
    assert tested


def test_no_setting_changes_the_weights_or_the_test_score_of_memorised_coin_flips():
    work = load_work(NOISE)
    network = work.scene.model.network
    train, test = health.scores(network, task_of(work))
    assert train.accuracy == 1 and test.accuracy < 0.7
    for seed in range(12):
        for share in (0, 0.02, 0.05, 0.2, 0.5, 0.9):
            changed = setting(work, seed=seed, test_share=share)
            assert networks(changed.scene) == (network,)
            assert health.scores(network, task_of(changed))[1] == pytest.approx(test)
    assert train_scene(setting(work, seed=1), 20).test.accuracy < 0.7


def test_a_new_test_share_applies_to_further_training_and_after_a_rewind():
    work = trained(coin_flips(0))
    assert len(rows(trained(setting(work, test_share=0.1)))) == 6
    more = trained(setting(work, test_share=0.5))
    assert rows(more) == rows(work) and len(task_of(more).train_rows) == 30
    assert len(rows(at(more, to_first_weights(more.scene)))) == 30


@pytest.mark.parametrize("preset", ["start", "worked"])
@pytest.mark.parametrize("work", [START, with_table(START, iris())], ids=["built in", "own copy"])
def test_a_preset_fitted_to_all_of_iris_has_no_test_rows_until_it_gets_new_weights(work, preset):
    work = at(work, with_preset(work.scene, preset))
    assert not training_problem(work) and not rows(work) and not rows(trained(work))
    assert len(task_of(work).drawn_rows) == 150
    assert len(rows(trained(at(work, with_new_weights(work.scene))))) == 30


def test_a_step_on_a_test_row_costs_that_row_and_one_on_a_typed_input_costs_all():
    work = trained(coin_flips(0))
    row = min(rows(work))
    work = at(work, with_row(work, row))
    assert rows(at(work, replace(work.scene, model=learn_from_input(work, 0.1)))) == rows(work) - {row}
    work = at(work, work.scene.amend("model", inputs=(0.0,) * 8))
    assert not rows(at(work, replace(work.scene, model=learn_from_input(work, 0.1))))


def test_placing_points_during_a_run_keeps_the_test_share():
    work, draw = at(START, with_data(START, "points")), random.Random(0)
    for _point in range(50):
        point = (draw.uniform(-3, 3), draw.uniform(-3, 3), draw.randrange(2))
        work = trained(at(work, with_points(work, [*work.scene.train.points, point])), 1)
    assert len(rows(work)) == 10


@pytest.mark.parametrize("change", [{"seed": 1}, {"test_share": 0.5}])
def test_an_old_file_saved_after_a_change_of_setting_has_no_test_rows_until_a_rewind(change, tmp_path):
    old = json.loads(NOISE.read_bytes())
    old["scenes"][0]["train"] |= change
    (tmp_path / "old.json").write_text(json.dumps(old))
    work = load_work(tmp_path / "old.json")
    assert not rows(work) and rows(at(work, to_first_weights(work.scene)))
