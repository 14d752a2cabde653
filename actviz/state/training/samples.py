"""Ready-made inputs: the Iris rows, the four corners of XOR, and the rows of the Train page's data."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.names import short_names
from actviz.state.network.arithmetic.prediction import amount
from actviz.state.network.presets import iris, presets, start_scene
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import Model, one_hot
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.train import DataName
from actviz.state.training.data import data_of, mismatch, row_of
from actviz.state.training.edits import build_network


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
    target = scene.model.target if scene.model.refuses(target) else target
    return scene.amend("model", inputs=inputs, target=target).amend("explore", sample=index)


def has_rows(work: Work) -> bool:
    """Whether the Train page has data of its own, and the network is still made for it."""
    train, model = work.scene.train, work.scene.model
    if not (train.table or train.data):
        return False
    data = data_of(work)
    return bool(len(data.x)) and data.features == model.input_names and not mismatch(model, data)


def current_row(work: Work) -> int | None:
    return row_of(data_of(work), work.scene.model.inputs)


def answer(work: Work) -> float | None:
    """What the data gives for the inputs, if they are one of its rows."""
    row = current_row(work) if has_rows(work) else None
    return None if row is None else float(data_of(work).y[row])


def row_name(work: Work, row: int) -> str:
    data = data_of(work)
    names = short_names(tuple(map(str, data.classes)))
    text = names[int(data.y[row])] if names else amount(data.y[row])
    return _("Row {row}: {answer}").format(row=row + 1, answer=text)


def with_preset(scene: Scene, name: str) -> Scene:
    """With its network, and on Train with the data that it is made for."""
    if name == "xor":  # from most seeds, two ReLU units never learn it
        scene = scene.amend("train", seed=1)
    data: DataName | None = "and" if name == "neuron" else None  # one neuron cannot learn XOR
    return _with_preset_network(scene, name).amend("train", data=data, table="", features=None, unit=None)


def _with_preset_network(scene: Scene, name: str) -> Scene:
    fresh = replace(scene, model=presets()[name], masked=())
    selection = Cell("unit") if name != "start" else start_scene().explore.selection
    step = None if scene.explore.step is None else 0
    return fresh.amend("explore", preset=name, seed=0, layer=0, selection=selection, step=step, axes=None)


def reset(work: Work) -> Scene:
    """Back to the preset, unless the network was made for Train's data: then to its first weights."""
    scene = work.scene
    name = scene.explore.preset if scene.explore.preset in presets() else "start"
    ours, its = ((model.input_names, model.output_names) for model in (scene.model, presets()[name]))
    if not has_rows(work):
        return with_preset(scene, name)
    return build_network(work) if ours != its else _with_preset_network(scene, name)
