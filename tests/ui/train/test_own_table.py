"""A network made for the user's table, on Train and on Explore."""

import numpy as np
import pytest

from actviz.lesson import numbers
from actviz.lesson.tables.table import Table
from actviz.lesson.train.edits import with_table


@pytest.fixture
def owner(user):
    x = np.random.default_rng(0).normal((40, 20, 10), (14, 12, 6), (60, 3)).round()
    rents = Table.of("Rents", ("area", "age", "walk"), "rent", (), x, x @ (2000, -500, -300) + 30_000)
    user.store.edit(with_table(user.store.work, rents))
    user.settle()
    return user


def test_reset_keeps_the_network_that_fits_the_table(owner):
    owner.click("Explore")
    first = owner.texts()
    owner.click("Randomise")
    owner.click("Reset")
    assert "3 → 4 → 1" in first and set(first) <= set(owner.texts())


def test_a_feature_is_held_at_the_mean_that_its_scaling_shows(owner):
    owner.store.amend("train", features=(0, 1))
    owner.settle()
    mean = numbers.short(owner.scene.model.scaling.mean[2])
    assert f"walk={mean}" in owner.reads() and f"(x−{mean})" in owner.reads()
