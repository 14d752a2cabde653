"""Ready-made inputs for the presets: the Iris rows, and the four corners of XOR."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from actviz.lesson.explore import Cell
from actviz.lesson.model import Model, one_hot
from actviz.lesson.presets import iris, presets, start_scene
from actviz.lesson.scene import Scene


class Sample(NamedTuple):
    inputs: tuple[float, ...]
    target: tuple[float, ...]


_XOR = tuple(Sample((float(a), float(b)), (float(a ^ b),)) for a in (0, 1) for b in (0, 1))


@cache
def _iris() -> tuple[Sample, ...]:
    rows = zip(iris().x.tolist(), iris().y.tolist(), strict=True)
    return tuple(Sample(tuple(x), one_hot(int(y), 3)) for x, y in rows)


def is_iris(model: Model) -> bool:
    return model.input_names == presets()["start"].input_names


def samples(model: Model) -> tuple[Sample, ...]:
    if is_iris(model):
        return _iris()
    return _XOR if len(model.inputs) == 2 and model.output_names == presets()["xor"].output_names else ()


def current_sample(scene: Scene) -> int | None:
    """The sample that the inputs are, if any."""
    rows, inputs, last = samples(scene.model), scene.model.inputs, scene.explore.sample
    if last < len(rows) and rows[last].inputs == inputs:  # two Iris rows are the same
        return last
    return next((index for index, row in enumerate(rows) if row.inputs == inputs), None)


def with_sample(scene: Scene, index: int) -> Scene:
    inputs, target = samples(scene.model)[index]
    target = target if len(target) == len(scene.model.target) else scene.model.target
    return replace(scene, model=replace(scene.model, inputs=inputs, target=target)).amend(
        "explore", sample=index
    )


def with_preset(scene: Scene, name: str) -> Scene:
    fresh = replace(scene, model=presets()[name], masked=())
    selection = Cell("unit") if name != "start" else start_scene().explore.selection
    step = None if scene.explore.step is None else 0
    return fresh.amend("explore", preset=name, seed=0, layer=0, selection=selection, step=step, axes=None)
