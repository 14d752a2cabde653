"""What the Train page measures on a network, over the task's sample of rows."""

from functools import lru_cache
from typing import Literal

import numpy as np

from actviz.core import traits
from actviz.core.activation import Activation
from actviz.core.arrays import Array
from actviz.core.network import Network
from actviz.core.training import Indices, Score, classes_of, score
from actviz.state.network.presets import is_fitted_preset
from actviz.state.schema.scene import Work
from actviz.state.training.data import Task, task_of, training_problem

Health = Literal["", "dead", "saturated"]
MAX_DEAD_ROWS = 5000
_SATURATED_SHARE = 0.9
_FITTED_ACCURACY = 0.95


def is_fitted(work: Work) -> bool:
    """Whether the network came already trained, so that a run from its weights would show no learning.

    A scene that plans a run has chosen its first weights.
    """
    model, train = work.scene.model, work.scene.train
    if not model.seen or train.planned or (train.run and any(train.run.now.place)) or training_problem(work):
        return False
    return (
        is_fitted_preset(work.scene) or scores(model.network, task_of(work))[0].accuracy >= _FITTED_ACCURACY
    )


@lru_cache(maxsize=4)
def scores(network: Network, task: Task) -> tuple[Score, Score]:
    """On the training rows, and on the test rows."""
    return score(network, *task.samples[0], training_pass(network, task)), test_score(network, task)


@lru_cache(maxsize=4)
def test_score(network: Network, task: Task) -> Score:
    return score(network, *task.samples[1])


@lru_cache(maxsize=4)
def training_pass(network: Network, task: Task) -> tuple[list[Array], list[Array]]:
    with np.errstate(all="ignore"):
        return network.propagate(task.samples[0][0])


@lru_cache(maxsize=4)
def states(network: Network, task: Task) -> tuple[tuple[Health, ...], ...]:
    """A hidden unit is dead if f and f′ are 0 on every row, saturated if f′ is near 0 on nine in ten."""
    us = training_pass(network, task)[0]
    with np.errstate(all="ignore"):
        found = [_health(layer.activation, u) for layer, u in zip(network.layers[:-1], us, strict=False)]
        _confirm_dead(network, task, found)
    return tuple(map(tuple, found))


def _confirm_dead(network: Network, task: Task, found: list[list[Health]]) -> None:
    """A unit that is seldom active may be so only on a row outside the sample."""
    depth = max((k + 1 for k, layer in enumerate(found) if "dead" in layer), default=0)
    if not depth or not len(x := _other_inputs(task)):
        return
    for layer, marks in zip(network.layers[:depth], found, strict=False):
        dead = np.flatnonzero([mark == "dead" for mark in marks])
        u = layer.weighted_sum(x)
        for unit in dead[~traits.inactive(layer.activation, u[:, dead]).all(axis=0)]:
            marks[unit] = ""
        x = layer.activate(u)


@lru_cache(maxsize=1)
def _other_inputs(task: Task) -> Array:
    """Of the rows that the weights learn or learned from, but that are not in the sample."""
    rows = np.concatenate([task.train_rows, task.spent_rows])
    return task.inputs(task.data.x[rows[len(task.samples[0][0]) : MAX_DEAD_ROWS]])


def _health(f: Activation, u: Array) -> list[Health]:
    found: list[Health] = [""] * u.shape[1]
    suspects, steep = np.arange(u.shape[1]), np.zeros(u.shape[1])
    for rows in np.split(u, [len(u) // 6 + 1]):  # a sixth of them is enough to rule out most units
        if len(suspects):
            steep[suspects] += (np.abs(f.slope(rows[:, suspects])) >= traits.FLAT).sum(axis=0)
            suspects = np.flatnonzero(steep <= (1 - _SATURATED_SHARE) * len(u) + 1e-9)
    if len(suspects):
        inactive, flat = traits.inactive(f, u[:, suspects]), traits.saturated(f, u[:, suspects])
        saturated = ((inactive | flat).mean(axis=0) >= _SATURATED_SHARE) & flat.any(axis=0)
        for k, unit in enumerate(suspects.tolist()):
            found[unit] = "dead" if inactive[:, k].all() else "saturated" if saturated[k] else ""
    return found


def count(network: Network, task: Task, state: Health) -> int:
    return sum(layer.count(state) for layer in states(network, task))


def zero_share(network: Network, task: Task) -> float:
    """The share of all hidden outputs that are exactly 0."""
    hidden = training_pass(network, task)[1][:-1]
    return sum(int(np.count_nonzero(z == 0)) for z in hidden) / max(1, sum(z.size for z in hidden))


def gradient_size(network: Network, task: Task, layer: int, unit: int) -> float:
    """The length of the gradient of the training loss on one unit's weights and bias."""
    (x, t), sums = task.samples[0], network.unflatten(np.zeros_like(network.parameters()))
    with np.errstate(all="ignore"):
        network.backpropagate(x, *training_pass(network, task), t, sums)
        return float(np.hypot.reduce([*sums.weights[layer][unit], sums.biases[layer][unit]]) / len(x))


def confusion(network: Network, task: Task) -> Indices:
    """How many rows of each true class (down) get each class (across): the test rows, if there are any."""
    (x, t), classes = task.samples[1 if len(task.test_rows) else 0], len(task.data.classes)
    with np.errstate(all="ignore"):
        given = classes_of(network.propagate(x)[1][-1])
    return np.bincount(classes_of(t) * classes + given, minlength=classes**2).reshape(classes, classes)
