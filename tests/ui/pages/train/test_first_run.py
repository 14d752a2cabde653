"""A fitted preset has nothing to learn, so its first run and its race start from random weights."""

import pytest

from actviz.formats.lesson_file import built_in, built_in_names
from actviz.state.network import edits
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Work
from actviz.state.training.data import needs_hidden_layer
from actviz.state.training.run import advance, epoch_of, networks
from actviz.state.training.samples import with_preset
from actviz.ui.kit.controls import Button
from tests.ui.pages.train.scenes import SMALL, START


@pytest.mark.parametrize("preset", ["start", "worked", "xor"])
def test_the_first_run_learns_and_one_undo_brings_the_preset_back(launch, preset):
    scene = with_preset(START, preset).amend("train", speed=0)
    user = launch(scene, SMALL)
    assert user.shows_wrapped("These weights are already trained.")
    user.click("Run from scratch")
    assert "Undo" in user.notice
    user.wait(lambda: epoch_of(user.scene) >= 80)
    user.click("Pause")
    first, *_between, last = user.scene.train.run.records
    assert first.train_accuracy[0] < 0.5 and last.train_accuracy[0] > 0.9
    assert user.find(Button, "Run").isEnabled()
    user.press("Ctrl+Z")
    assert user.scene == scene


def test_an_edited_preset_still_counts_and_one_epoch_keeps_its_weights(launch):
    model = edits.with_value(START.model, Cell("weight", 0, 1, 0), -0.5)
    user = launch(START.amend("model", layers=model.layers), SMALL)
    assert user.find(Button, "Run from scratch")
    user.click("One epoch")
    user.wait()
    assert user.scene.train.run.records[0].train[0] < 0.6 and user.find(Button, "Run")


@pytest.mark.parametrize("scene", [with_preset(START, "textbook"), START.amend("train", planned=5)])
def test_an_exercise_and_a_planned_run_keep_their_weights(launch, scene):
    user = launch(scene, SMALL)
    user.click("Run")
    user.click("Rewind to the first weights")
    assert user.scene.model.layers == scene.model.layers


def test_a_race_from_a_fitted_preset_shares_fresh_weights(launch):
    user = launch(START, SMALL)
    user.click("Race")
    first, *rivals = (each.layers[0].weights for each in networks(user.scene))
    assert len(rivals) == 2 and all((first == each).all() for each in rivals)
    assert (first != START.model.network.layers[0].weights).all() and "Undo" in user.notice
    user.press("Ctrl+Z")
    assert user.scene == START


def test_the_digit_network_is_trained_from_scratch_too(launch):
    user = launch(START, SMALL)
    user.click("Digits")
    user.click("An example")
    user.click("Train")
    user.click("Run from scratch")
    user.click("Pause")
    assert user.scene.train.run.records[0].train_accuracy[0] < 0.3


def test_a_lesson_s_single_neuron_has_data_that_it_learns():
    for name in built_in_names():
        lesson = built_in(name)
        for index, scene in enumerate(lesson.scenes):
            if scene.model.sizes == (2, 1) and scene.page == "explore" and name != "no-activation":
                work = Work.at(lesson, index)
                first, *_between, last = advance(work, 100).train.run.records
                assert not needs_hidden_layer(work), (name, index)
                assert first.train_accuracy[0] < last.train_accuracy[0] == 1, (name, index)


def test_xor_without_a_hidden_layer_says_why_and_offers_one(launch):
    user = launch(with_preset(START, "neuron").amend("train", speed=0), SMALL)
    assert "Without a hidden layer" not in user.text()
    user.store.amend("train", data="corners")
    user.settle()
    assert "Without a hidden layer" in user.text()
    user.click("Use a hidden layer")
    assert "Without a hidden layer" not in user.text()
    user.click("Run")
    user.wait(lambda: user.scene.train.run.records[-1].train_accuracy[0] == 1, 10)
