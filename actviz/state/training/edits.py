"""Choosing data and rivals, and making the network fit."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from actviz.core.initialisation import first_weights
from actviz.core.network import Layer
from actviz.i18n import _
from actviz.state.network import edits
from actviz.state.network.pictures import picture_side
from actviz.state.schema.base import Function, Words, next_seed
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import MAX_HIDDEN_LAYERS, MAX_UNITS, Model, ModelLayer, one_hot
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.seen import Seen, seen_rows, union
from actviz.state.schema.table import Table
from actviz.state.schema.train import MAX_SIZE, DataName, PlacedPoint, Record, Rival, TrainState
from actviz.state.training.data import (
    data_of,
    mismatch,
    row_of,
    scaling_of,
    table_encoding,
    table_of,
    task_of,
)
from actviz.state.training.digits import PICTURE_UNITS, with_picture_settings
from actviz.state.training.rivals import RaceKind, kind_of
from actviz.state.training.timeline import to_first_weights

_USUAL_UNITS = 4


def with_table(
    work: Work, table: Table, hidden: Sequence[int] | None = None, function: Function | None = None
) -> Work:
    """On the Train page, with `table` as the data and a new network that fits it and scales its inputs.

    `hidden` and `function` are as for `build_network`. Set the seed and the test share beforehand.
    """
    work = attach_table(work, table)
    return replace(work, scene=build_network(work, hidden, function))


def attach_table(work: Work, table: Table) -> Work:
    """On the Train page, with `table` as the data. Tables that no scene names any more are dropped."""
    key, named = table.key, {scene.train.table for scene in (*work.lesson.scenes, *work.changes.values())}
    tables = {name: each for name, each in work.lesson.tables.items() if name in named} | {key: table}
    scene = replace(work.scene, page="train").amend("train", table=key, features=None)
    return replace(work, lesson=replace(work.lesson, tables=tables), scene=scene)


def with_data(
    work: Work, name: DataName, hidden: Sequence[int] | None = None, function: Function | None = None
) -> Scene:
    """With built-in data, and a new network that fits it."""
    scene = work.scene.amend("train", data=name, table="", features=None)
    return build_network(replace(work, scene=scene), hidden, function)


def build_network(work: Work, hidden: Sequence[int] | None = None, function: Function | None = None) -> Scene:
    """With a new network for the scene's data. Hidden sizes and activation default to the model's.

    Between pictures and other data, neither the sizes nor the settings carry over.
    """
    work = replace(work, scene=work.scene.amend("model", encoding=None))
    scene, data, encoding = work.scene, data_of(work), table_encoding(work)
    pictures = data.full_ink is not None
    if hidden is None and pictures != bool(picture_side(scene.model) and scene.model.is_large):
        hidden = (PICTURE_UNITS if pictures else _USUAL_UNITS,)
        scene = replace(scene, train=with_picture_settings(scene.train, pictures))
    elif hidden is None:
        hidden = scene.model.sizes[1:-1]
    elif len(hidden) > MAX_HIDDEN_LAYERS or not all(1 <= units <= MAX_UNITS for units in hidden):
        raise ValueError(_("Use up to 8 hidden layers of 1 to 256 units"))
    kept = [layer.function for layer in scene.model.layers[:-1]] or [scene.explore.function]
    functions = [function or kept[min(k, len(kept) - 1)] for k in range(len(hidden))]
    functions.append(Function.named("softmax" if data.classes else "identity"))
    sizes = (len(data.features), *hidden, len(data.classes) or 1)
    layers, names = _initialise_layers(scene, sizes, functions), data.classes or (Words(data.target),)
    model = Model(layers, (0.0,) * sizes[0], one_hot(0, sizes[-1]), data.features, names)
    scene = replace(scene, model=replace(model, encoding=encoding, seen=None))
    scene = scene.amend("explore", layer=0, selection=Cell("unit"), step=None)
    scene = scene.amend("train", run=None, unit=None)
    scene = with_scaling(replace(work, scene=scene), table_of(work) is not None)
    return with_row(replace(work, scene=scene), 0) if len(data.y) else scene


def _initialise_layers(
    scene: Scene, sizes: Sequence[int], functions: Sequence[Function]
) -> tuple[ModelLayer, ...]:
    layers, train = [], scene.train
    for weights, function in zip(
        first_weights(train.initialisation, sizes, train.seed), functions, strict=True
    ):
        fresh = Function.named(function.name) if function.activation.definition.learned else function
        layers.append(ModelLayer.of(Layer(weights, np.zeros(len(weights)), fresh.activation)))
    return tuple(layers)


def with_new_weights(scene: Scene) -> Scene:
    """Drawn from the seed, or from the next seed if the run already starts from those."""
    model = scene.model
    functions = [layer.function for layer in model.layers]
    if _initialise_layers(scene, model.sizes, functions) == to_first_weights(scene).model.layers:
        scene = scene.amend("train", seed=next_seed(scene.train.seed))
    scene = scene.amend("model", layers=_initialise_layers(scene, model.sizes, functions), seen=None)
    return scene.amend("train", run=None)


def learn_from_input(work: Work, rate: float) -> Model:
    """After Explore's one step. If its input is a row of the data, only that row is lost for testing."""
    model = edits.take_gradient_step(work.scene.model, rate, work.scene.explore.fixed_biases)
    return replace(model, seen=seen_with_input(work))


def seen_with_input(work: Work) -> Seen | None:
    """`Model.seen` after learning from the model's own input, which may be any row unless the data has it."""
    before, data = work.scene.model, data_of(work)
    if row_of(data, before.inputs) is None:
        return Seen()
    ids = data.ids[(data.x == before.inputs).all(axis=1)]
    share = before.seen.test_share if before.seen else 0.0
    return union(before.seen, seen_rows(data.source, ids, share))


def with_scaling(work: Work, scaled: bool) -> Scene:
    """Standardise the inputs, and a regression's target, by the training rows; or stop doing so.

    The 0 or 1 of a category stays as it is. Pixels are only divided by full ink, so they stay a picture.
    """
    data, rows = data_of(work), task_of(work).train_rows[:5000]
    scaling, count = None, len(data.features)
    if scaled and data.full_ink:
        scaling = Scaling((0.0,) * count, (data.full_ink,) * count)
    elif scaled:
        scaling = scaling_of(data.x[rows], data.indicators)
    scene = work.scene.amend("model", scaling=scaling)
    if data.classes:
        return scene
    target = scaling_of(data.y[rows, None]) if scaled else None
    return scene.amend("model", target_scaling=target)


def with_row(work: Work, row: int) -> Scene:
    """With a row of the data as the model's input and target."""
    task = task_of(work)
    target = task.batch(np.array([row]))[1][0].clip(-1e15, 1e15)
    return work.scene.amend("model", inputs=tuple(task.data.x[row].tolist()), target=tuple(target.tolist()))


def with_rivals(scene: Scene, rivals: Sequence[Rival]) -> Scene:
    """A race is fair only from the first weights, so a new rival rewinds. Ending one keeps the model."""
    start = to_first_weights(scene) if rivals else scene
    run = scene.train.run
    if run and not rivals:
        now, *kept = (replace(each, learners=each.learners[:1]) for each in (run.now, *run.checkpoints))
        records = tuple(Record(each.epoch, *(part[:1] for part in each.parts)) for each in run.records)
        run = replace(run, now=now, checkpoints=tuple(kept), records=records)
    return start.amend("train", rivals=tuple(rivals), run=None if rivals else run)


def own_setting(scene: Scene, kind: RaceKind) -> Rival:
    """What the model has in place of a rival's setting."""
    setting: Rival = scene.model.layers[0].function if kind == "activation" else getattr(scene.train, kind)
    return setting


def with_own_setting(scene: Scene, setting: Rival) -> Scene:
    """An initialisation draws new weights."""
    if isinstance(setting, Function):
        return replace(scene, model=edits.with_activation(scene.model, setting)).amend("explore", axes=None)
    scene = replace(scene, train=replace(scene.train, **{kind_of(setting): setting}))
    return with_new_weights(scene) if kind_of(setting) == "initialisation" else scene


def spiral_solver(work: Work) -> Scene:
    """The spiral, with a network and settings that learn it."""
    scene = replace(work.scene, train=TrainState(seed=work.scene.train.seed, speed=100, noise=0.05))
    return with_data(replace(work, scene=scene), "spiral", (12, 12), Function.named("tanh"))


def with_hidden_layer(work: Work) -> Scene:
    """A new network with one of tanh units. A few ReLU units would often fail on XOR."""
    return build_network(work, (_USUAL_UNITS,), Function.named("tanh"))


def with_points(work: Work, points: Sequence[PlacedPoint]) -> Scene:
    """With these placed points. A new class gets an output unit, and every other weight stays."""
    if len(points) > MAX_SIZE:
        raise ValueError(_("The map holds up to 1,000 points"))
    scene = work.scene.amend("train", points=tuple(points))
    data, model = data_of(replace(work, scene=scene)), scene.model
    if mismatch(model, data) and not mismatch(model, data_of(work)):
        model = edits.resize(model, len(model.layers), len(data.classes))
        scene = replace(scene, model=replace(model, output_names=data.classes))
    return scene
