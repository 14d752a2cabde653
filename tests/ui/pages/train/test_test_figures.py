"""What the Train page shows of test rows, and what it says when there are none."""

import json

import pytest

from actviz.formats.lesson_file import load_work
from actviz.state.training.data import task_of
from actviz.ui.kit.axes import Curve
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.training.loss_chart import LossChart
from tests.state.training.test_test_rows import NOISE
from tests.ui.pages.train.test_train_page import enter


def test_the_iris_preset_says_why_it_has_no_test_figure_and_new_weights_bring_one(user):
    user.click("Train")
    said = user.texts(user.find(DecisionMap))
    assert "No test: these weights may have seen every point" in " ".join(said)
    assert not {"test", "test point"} & {*said, *user.texts(user.find(LossChart))}
    user.click("New weights")
    assert {"test", "test point"} <= set(user.texts(user.find(DecisionMap)))
    assert "No test" not in user.text(user.find(DecisionMap))


def test_the_seed_and_the_test_share_leave_trained_weights_and_their_test_rows_alone(user):
    for button in ("Train", "New weights", "One epoch", "Settings"):
        user.click(button)
    model, rows = user.scene.model, set(task_of(user.store.work).test_rows)
    enter(user, "Seed", "7")
    enter(user, "Test share", "0.6")
    assert (user.scene.model, set(task_of(user.store.work).test_rows)) == (model, rows)
    assert "only the 30 that these weights never learned from" in " ".join(user.texts(user.find(DecisionMap)))


@pytest.mark.parametrize(("seed", "curves"), [(0, 2), (1, 1)])
def test_an_old_run_shows_its_test_curve_only_if_its_test_rows_give_it(launch, tmp_path, seed, curves):
    old = json.loads(NOISE.read_bytes())
    old["scenes"][0]["train"]["seed"] += seed
    (tmp_path / "old.json").write_text(json.dumps(old))
    user = launch(load_work(tmp_path / "old.json").lesson)
    assert sum(isinstance(shape, Curve) for shape in user.find(LossChart).shapes) == curves
