"""Filling the caches on a thread, so that the first frame of a large table finds its rows ready."""

from actviz.state.changes import changed_scenes
from actviz.state.schema.scene import Work
from actviz.state.training.data import table_of, task_of, training_problem
from actviz.state.training.map import plane_of


def precompute(work: Work) -> None:
    changed_scenes(work)
    if table_of(work) and not training_problem(work):
        task = task_of(work)
        _cached = task.samples, task.drawn_rows, task.data.full_ink, plane_of(work)
