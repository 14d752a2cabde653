"""A run from start to end, without a window: for the command line and for animations."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from actviz.core.training import Score, score
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.train import MAX_EPOCHS
from actviz.state.training.data import task_of
from actviz.state.training.run import advance, epoch_of, failure_text, has_failed, run_of
from actviz.state.training.timeline import timeline, to_first_weights


class TrainingResult(NamedTuple):
    scene: Scene
    train: Score
    test: Score
    """Both over every row. Accuracy means nothing for regression, and all is NaN without rows."""
    failure: str
    """Why the run stopped early, or ""."""


def train_scene(work: Work, epochs: int, progress: Callable[[int], object] = int) -> TrainingResult:
    """Train for `epochs` more. `progress` is told now and then how many of them are done."""
    scene, start = work.scene, epoch_of(work.scene)
    while True:
        scene = advance(replace(work, scene=scene), start + epochs, seconds=0.1)
        progress(epoch_of(scene) - start)
        if has_failed(scene) or epoch_of(scene) >= min(start + epochs, MAX_EPOCHS):
            break
    task, network, run = task_of(replace(work, scene=scene)), scene.model.network, run_of(scene)
    train, test = (score(network, *task.batch(rows)) for rows in (task.train_rows, task.test_rows))
    return TrainingResult(scene, train, test, failure_text(run.now.learners[0].failure) if run else "")


def animation_frames(work: Work, count: int) -> Iterator[Scene]:
    """`count` scenes of a run from its first weights to its planned or furthest epoch, or else to 100.

    On a large table the run is shorter, so that it takes seconds.
    """
    train, checkpoints = work.scene.train, timeline(work.scene)
    per_epoch = math.ceil(len(task_of(work).train_rows) / train.batch_size)
    epochs = max(train.planned, checkpoints[-1].epoch if checkpoints else 0) or 100
    total = min(epochs * per_epoch, 100_000)
    scene = to_first_weights(work.scene).amend("train", run=None, planned=math.ceil(total / per_epoch))
    done = 0
    for frame in range(count):
        goal = round(total * (frame / (count - 1)) ** 1.5)  # most happens early
        if not has_failed(scene):
            scene, done = advance(replace(work, scene=scene), batches=goal - done), goal
        yield scene
