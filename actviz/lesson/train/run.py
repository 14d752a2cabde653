"""Moving a run forwards and back. It lives in the scene alone, so any edit may come between calls."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from actviz.core.network import Layer, Loss, Network
from actviz.core.training import Score, Trainer, score, shuffled
from actviz.i18n import _
from actviz.lesson import edits
from actviz.lesson.base import Function
from actviz.lesson.model import Model, ModelLayer
from actviz.lesson.scene import Scene, Work
from actviz.lesson.train.data import Task, obstacle, task_of
from actviz.lesson.train.state import MAX_EPOCHS, MAX_MOMENTS, MAX_RECORDS, Learner, Moment, Record, Run

_SLICE = 100
"""Batches times layers between two looks at the clock."""
_TIMELINE_BYTES = 200_000


def run_of(scene: Scene) -> Run | None:
    """The scene's run, unless the network has changed shape since."""
    run, entrants = scene.train.run, 1 + len(scene.train.rivals)
    return run if run and (run.sizes, len(run.now.learners)) == (scene.model.sizes, entrants) else None


def epoch_of(scene: Scene) -> int:
    run = run_of(scene)
    return run.now.epoch if run else 0


def networks(scene: Scene) -> tuple[Network, ...]:
    """The model's network, then those of its rivals."""
    model, run = scene.model, run_of(scene)
    if run and run.now.place != (0, 0):
        return (model.network, *(_network(each, model.sizes, model.loss) for each in run.now.learners[1:]))
    return (model.network, *(_rival(model.network, function) for function in scene.train.rivals))


@lru_cache(maxsize=8)
def _rival(network: Network, function: Function) -> Network:
    *hidden, output = network.layers
    layers = [Layer(layer.weights, layer.biases, function.activation) for layer in hidden]
    return Network([*layers, output], network.loss)


def with_activation(model: Model, function: Function) -> Model:
    """With `function` in every hidden layer."""
    *hidden, output = model.layers
    return replace(model, layers=(*(replace(layer, function=function) for layer in hidden), output))


def advanced(
    work: Work, until: int = MAX_EPOCHS, batches: int | None = None, seconds: float = math.inf
) -> Scene:
    """The scene after training to the epoch `until`, or for `batches` or `seconds` if those run out first.

    How a run is cut into calls never changes its result.
    """
    if reason := obstacle(work):
        raise ValueError(reason)
    deadline, scene, task = time.perf_counter() + seconds, work.scene, task_of(work)
    train, trainers, run = scene.train, _trainers(scene), run_of(scene)
    if not run or run.now.place == (0, 0):
        first = _moment(trainers)
        run = Run(scene.model.sizes, first, (first,), (_record(trainers, task, 0),))
    epoch, row = run.now.place
    moments = [each for each in run.moments if each.place <= (epoch, 0) and not each.row] or [run.moments[0]]
    records = [each for each in run.records if each.epoch <= epoch]
    size = sum(len(each.values) + len(each.memory) for each in run.now.learners)
    most_moments = max(4, min(MAX_MOMENTS, _TIMELINE_BYTES // size))
    rows, step, left = len(task.train_rows), train.batch_size, MAX_EPOCHS**2 if batches is None else batches
    per_slice = max(1, min(_SLICE // (len(trainers) * len(run.sizes)), 1000 // step))
    while left and epoch < min(until, MAX_EPOCHS) and not all(trainer.failure for trainer in trainers):
        count = min(left, per_slice)
        x, t = task.batch(task.train_rows[shuffled(rows, train.seed, epoch)[row : row + count * step]])
        chunk = [(x[start : start + step], t[start : start + step]) for start in range(0, len(x), step)]
        for trainer in trainers:
            trainer.train(chunk)
        if all(trainer.failure for trainer in trainers):
            row = 1  # somewhere in this epoch, wherever the calls were cut
            break
        row, left = row + len(x), left - len(chunk)
        if row >= rows:
            epoch, row = epoch + 1, 0
            if epoch % (stride := _stride(epoch, MAX_RECORDS)) == 0:
                records = [each for each in records if each.epoch % stride == 0][:MAX_RECORDS]
                records.append(_record(trainers, task, epoch))
            if epoch % (stride := _stride(epoch, most_moments)) == 0:
                moments[1:] = [each for each in moments[1:] if each.epoch % stride == 0][: most_moments - 1]
                moments.append(_moment(trainers, epoch))
        if time.perf_counter() > deadline:
            break
    run = Run(run.sizes, _moment(trainers, epoch, row), tuple(moments), tuple(records))
    return _with_network(scene, trainers[0].network).amend("train", run=run)


def _stride(epoch: int, most: int) -> int:
    """The power of two whose multiples up to `epoch` are no more than `most`."""
    return 1 << ((epoch - 1) // most).bit_length()


def _trainers(scene: Scene) -> list[Trainer]:
    train, run, trainers = scene.train, run_of(scene), []
    for index, network in enumerate(networks(scene)):
        saved = run.now.learners[index] if run and run.now.place != (0, 0) else None
        memory = np.frombuffer(saved.memory, "<f8") if saved else None
        trainers.append(Trainer(network, train.optimiser, train.rate, train.l2, memory))
        if saved and not halted(scene):  # once all have failed, each may try again
            trainers[-1].failure = saved.failure
    return trainers


def halted(scene: Scene) -> bool:
    """Whether every network of the run has failed."""
    run = run_of(scene)
    return run is not None and all(learner.failure for learner in run.now.learners)


def failure_text(learner: Learner) -> str:
    if learner.failure == "undefined":
        return _("Stopped on the last finite weights: for some input, f or f′ overflows or is undefined.")
    return learner.failure and _(
        "Diverged: the next step would take a weight past ±1,000,000. Rewind, and lower the learning rate."
    )


def _moment(trainers: Sequence[Trainer], epoch: int = 0, row: int = 0) -> Moment:
    learners = (
        replace(_learner(each.network), memory=each.memory.astype("<f8").tobytes(), failure=each.failure)
        for each in trainers
    )
    return Moment(tuple(learners), epoch, row)


def _record(trainers: Sequence[Trainer], task: Task, epoch: int) -> Record:
    scores = np.array([[score(trainer.network, *rows) for trainer in trainers] for rows in task.samples])
    parts = scores.transpose(2, 0, 1).reshape(4, -1).tolist()  # both losses, then both accuracies
    return Record(epoch, *(tuple(float(f"{v:.5g}") if 0 <= v < 1e300 else None for v in p) for p in parts))


def _learner(network: Network) -> Learner:
    parts = [part.ravel() for layer in network.layers for part in (layer.weights, layer.biases)]
    functions = tuple(Function.of(layer.activation) for layer in network.layers)
    return Learner(functions, np.concatenate(parts).astype("<f8").tobytes())


@lru_cache(maxsize=8)
def _network(learner: Learner, sizes: tuple[int, ...], loss: Loss) -> Network:
    values, layers = np.frombuffer(learner.values, "<f8"), []
    for inputs, units, function in zip(sizes, sizes[1:], learner.functions, strict=False):
        weights, biases, values = np.split(values, [units * inputs, units * (inputs + 1)])
        layers.append(Layer(weights.reshape(units, inputs), biases, function.activation))
    return Network(layers, "natural" if learner.functions[-1].name == "softmax" else loss)


def _with_network(scene: Scene, network: Network) -> Scene:
    model, layers = scene.model, tuple(map(ModelLayer.of, network.layers))
    if layers[-1].function.name != model.output:
        model = edits.with_function(model, len(layers) - 1, layers[-1].function)
    return replace(scene, model=replace(model, layers=layers))


# The timeline


def timeline(scene: Scene) -> tuple[Moment, ...]:
    """The moments that the scene can go to, the furthest included."""
    run = run_of(scene)
    if run and run.now.place > run.moments[-1].place:
        return (*run.moments[: MAX_MOMENTS + 1], run.now)
    return run.moments if run else ()


def weight_changes(scene: Scene) -> list[float]:
    """For each layer, the most that a weight has moved since the first weights. Empty without a run."""
    run = run_of(scene)
    first = _network(run.moments[0].learners[0], run.sizes, scene.model.loss).layers if run else ()
    pairs = zip(first, scene.model.network.layers, strict=False)
    return [float(np.abs(now.weights - then.weights).max()) for then, now in pairs]


def at_moment(scene: Scene, moment: Moment) -> Scene:
    """The later moments stay until training goes on from here."""
    run = run_of(scene)
    if not run or moment.place == run.now.place:
        return scene
    run = replace(run, now=moment, moments=timeline(scene))
    network = _network(moment.learners[0], run.sizes, scene.model.loss)
    return _with_network(scene, network).amend("train", run=run)


def rewound(scene: Scene) -> Scene:
    """At the first weights. The activations stay as chosen, except that what they learned is undone."""
    run = run_of(scene)
    if not run:
        return scene
    first = at_moment(scene, run.moments[0])
    model = first.model
    for k, (now, then) in enumerate(zip(scene.model.layers, first.model.layers, strict=True)):
        if now.function.name != then.function.name or not now.function.activation.definition.learned:
            model = edits.with_function(model, k, now.function)
    return first if model == first.model else replace(first, model=model).amend("train", run=None)


def unplayed(view: Scene, stored: Scene) -> Scene:
    """`view` with the weights and the run of `stored`, if it has only moved along the run planned there.

    A clicker brings such a run back, so it is no work to keep. A run on the user's table may be long, and is.
    """
    run, train = run_of(view), stored.train
    if not train.planned or train.table or epoch_of(view) > train.planned:
        return view
    untouched = not run or _learner(view.model.network).values == run.now.learners[0].values
    if untouched and rewound(view).model.layers == rewound(stored).model.layers:
        return view.amend("model", layers=stored.model.layers).amend("train", run=train.run)
    return view


# Without a window


class Outcome(NamedTuple):
    scene: Scene
    train: Score
    test: Score
    """Both over every row. Accuracy means nothing for regression, and all is NaN without rows."""
    failure: str
    """Why the run stopped early, or ""."""


def train_scene(work: Work, epochs: int, progress: Callable[[int], object] = int) -> Outcome:
    """Train for `epochs` more. `progress` is told now and then how many of them are done."""
    scene, start = work.scene, epoch_of(work.scene)
    while True:
        scene = advanced(replace(work, scene=scene), start + epochs, seconds=0.1)
        progress(epoch_of(scene) - start)
        if halted(scene) or epoch_of(scene) >= min(start + epochs, MAX_EPOCHS):
            break
    task, network, run = task_of(work), scene.model.network, run_of(scene)
    train, test = (score(network, *task.batch(rows)) for rows in (task.train_rows, task.test_rows))
    return Outcome(scene, train, test, failure_text(run.now.learners[0]) if run else "")


def animation_frames(work: Work, count: int) -> Iterator[Scene]:
    """`count` scenes of a run from its first weights to its planned or furthest epoch, or else to 100.

    On a large table the run is shorter, so that it takes seconds. A scene that cannot train is one frame.
    """
    if obstacle(work):
        yield work.scene
        return
    train, moments = work.scene.train, timeline(work.scene)
    per_epoch = math.ceil(len(task_of(work).train_rows) / train.batch_size)
    epochs = max(train.planned, moments[-1].epoch if moments else 0) or 100
    total = min(epochs * per_epoch, 100_000)
    scene, done = rewound(work.scene).amend("train", run=None, planned=math.ceil(total / per_epoch)), 0
    for frame in range(count):
        goal = round(total * ((frame / (count - 1)) ** 1.5 if count > 1 else 1))  # most happens early
        if not halted(scene):
            scene, done = advanced(replace(work, scene=scene), batches=goal - done), goal
        yield scene
