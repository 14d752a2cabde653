"""A digit classifier from PyTorch, whose script normalised the pixels outside the model."""

from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.formats.models.work import import_work
from actviz.state.schema.cell import Cell
from actviz.state.schema.table import Table
from actviz.state.training import health
from actviz.state.training.data import task_of
from actviz.state.training.digits import load_digits
from actviz.state.training.imported import with_table_for_model
from actviz.ui.pages.digits.layers import UnitPictures
from actviz.ui.pages.train.unit_maps import UnitMaps
from actviz.ui.shell.model_bar import ModelBar
from tests.ui.audit import layout_faults
from tests.ui.pointing import point

torch = pytest.importorskip("torch")
MNIST = (0.1307, 0.3081)
USUAL = [(0, 1), (0, 1 / 255), (0.5, 0.5), MNIST]


@cache
def trained(mean, spread):
    """The model, and the digits as it takes them."""
    x, y = torch.tensor((load_digits()[0] - mean) / spread).float(), torch.tensor(load_digits()[1]).long()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    nn = torch.nn
    model = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 10))
    optimiser = torch.optim.Adam(model.parameters(), 0.02 if (mean, spread) == MNIST else 0.003)
    for rows in torch.randperm(5000).repeat(2).split(100):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(x[rows]), y[rows]).backward()
        optimiser.step()
    return model.requires_grad_(False), x


def dead_in_pytorch(step, layer):
    model, x = trained(*step)
    return (model[: 2 * layer + 2](x) == 0).all(dim=0).tolist()


@pytest.mark.parametrize("step", USUAL)
def test_without_a_sample_the_usual_normalisations_are_found(step):
    model, x = trained(*step)
    assert task_of(import_work(model)).batch(np.arange(9))[0] == pytest.approx(x[:9].numpy(), abs=1e-4)


@pytest.mark.parametrize("step", [*USUAL, (0.2, 0.4)])
def test_a_sample_tells_the_normalisation_and_keeps_its_logits(step):
    model, x = trained(*step)
    work = import_work(model, x[0])
    assert task_of(work).batch(np.arange(9))[0] == pytest.approx(x[:9].numpy(), abs=1e-4)
    assert work.scene.model.trace.u[-1] == pytest.approx(model(x[0]).numpy(), abs=1e-4)
    assert work.scene.model.output == "softmax"


@pytest.mark.parametrize("table_step", [(0, 1), (0, 1 / 255), MNIST])
def test_a_table_in_any_units_reaches_the_model_as_in_training(table_step):
    (model, x), (pixels, labels) = trained(*MNIST), (each[::100] for each in load_digits())
    pixels = ((pixels - table_step[0]) / table_step[1]).round(6)
    table = Table.of("mine", tuple(map(str, range(784))), "y", tuple("0123456789"), pixels, labels)
    work = with_table_for_model(import_work(model), table)[0]
    assert task_of(work).batch(np.arange(50))[0] == pytest.approx(x[::100].numpy(), abs=1e-4)


def test_the_dead_units_are_pytorchs_even_where_a_thousand_rows_would_give_more():
    work = import_work(trained(*MNIST)[0])
    network, task = work.scene.model.network, task_of(work)
    expected = [dead_in_pytorch(MNIST, layer) for layer in (0, 1)]
    assert [[state == "dead" for state in layer] for layer in health.states(network, task)] == expected
    in_sample = sum((z == 0).all(axis=0).sum() for z in health.training_pass(network, task)[1][:-1])
    assert in_sample > sum(map(sum, expected)) > 0


def test_digits_marks_the_dead_units_and_train_goes_on_from_the_weights(launch):
    user = launch(import_work(trained(*MNIST)[0]).lesson)
    dead = dead_in_pytorch(MNIST, 0)
    assert ["Dead" in spot.tip for spot in user.find(UnitPictures).spots] == dead
    assert f"{sum(dead)} of them dead" in user.text() and not layout_faults(user.window)
    layers = user.scene.model.layers
    user.click("Train")
    assert "Handwritten digits" in user.text() and user.scene.model.layers == layers
    assert health.scores(user.scene.model.network, task_of(user.store.work))[0].accuracy > 0.85
    user.click("One epoch")
    user.wait(lambda: user.scene.train.run.now.epoch == 1)
    before, after = (each[0].weights.array for each in (layers, user.scene.model.layers))
    assert (before != after).any() and before[dead] == pytest.approx(after[dead], abs=1e-6)


def test_the_guess_is_shown_and_can_be_changed(launch):
    user = launch(import_work(trained(*MNIST)[0]).lesson)
    before = user.scene.model
    ModelBar(user.store, user.window).show()
    user.settle()
    user.click("Pixels: (x − 0.1307) / 0.3081")
    user.choose("0 to 1")
    assert user.scene.model == replace(before, scaling=None)


def test_pointing_on_train_names_the_dead_units_of_the_second_layer(launch):
    user = launch(import_work(trained(*MNIST)[0]).lesson, (1024, 768))
    user.click("Train")
    user.wait()
    maps = user.find(UnitMaps)
    spots = [spot for spot in maps.spots if isinstance(spot.key, Cell) and spot.key.layer == 1]
    said = {spot.key.unit: point(user, maps, spot.rect) for spot in spots if spot.key.kind == "unit"}
    dead = [unit for unit, words in said.items() if "Dead" in words and f"unit {unit + 1}" in words]
    assert dead and dead == np.flatnonzero(dead_in_pytorch(MNIST, 1)).tolist()
