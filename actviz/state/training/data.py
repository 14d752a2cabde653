"""The data that a scene trains on: as measured, and as its network receives it."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from actviz.core import datasets
from actviz.core.arrays import Array
from actviz.core.training import Batch, Indices, train_test_split
from actviz.i18n import N_, _
from actviz.state.network.presets import iris, presets
from actviz.state.schema.base import Words
from actviz.state.schema.encoding import Encoding
from actviz.state.schema.model import Model, input_name
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.seen import Seen, is_seen, seen_rows, union
from actviz.state.schema.table import Table
from actviz.state.schema.target import TargetCurve, target_heights
from actviz.state.schema.train import FIELD, MAX_TEST_SHARE, DataName, PlacedPoint, TrainState
from actviz.state.training.digits import DIGIT_NAMES, full_ink, load_digits, pixel_names
from actviz.state.training.encode import can_encode, encode, encoding_of

MAX_MEASURED_ROWS = 1000
"""The page measures and draws at most this many training rows, and as many test rows."""

DATA_TITLES: dict[DataName, str] = {
    "iris": N_("Iris"),
    "xor": N_("XOR"),
    "clusters": N_("XOR in four clusters"),
    "circles": N_("Circles"),
    "moons": N_("Moons"),
    "blobs": N_("Blobs"),
    "spiral": N_("Spiral"),
    "curve": N_("A curve to fit"),
    "and": N_("AND’s four corners"),
    "or": N_("OR’s four corners"),
    "corners": N_("XOR’s four corners"),
    "points": N_("Points that you place"),
    "digits": N_("Handwritten digits"),
}
GATES: dict[DataName, tuple[int, ...]] = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "corners": (0, 1, 1, 0)}
"""The classes of (0, 0), (0, 1), (1, 0) and (1, 1)."""
_NOT_SEPARABLE = ("xor", "clusters", "circles", "moons", "spiral", "corners")
"""By a straight line."""
LETTERS = "ABCD"
_SQUARES = 320  # along each side of the field, which keeps ids below MAX_IDS
_DATA_FOR_INPUTS: dict[int, DataName] = {1: "curve", 2: "corners"}
_PLANE = (input_name(0), input_name(1))


@dataclass(frozen=True, eq=False)
class Data:
    """Rows after encoding and before scaling. It is compared by identity, so it is a cheap key for caches."""

    source: str
    """Data with the same source have the same rows under the same `ids`, but for noise."""
    x: Array
    y: Array
    features: tuple[Words, ...]
    classes: tuple[Words, ...]
    """Empty for regression."""
    target: str = "y"
    on_field: bool = False
    """Whether it is drawn within ±FIELD, so that the axes hold still while it changes."""
    target_curve: TargetCurve | None = None
    """What the points lie on but for noise, if that is known."""
    indicators: tuple[int, ...] = ()
    """The features that are 0 or 1 for a category."""

    @cached_property
    def ids(self) -> Indices:
        """Each row's number. Placed points come and go, so theirs is that of the small square they lie in."""
        if self.source != "points":
            return np.arange(len(self.y))
        across, up = ((self.x + FIELD) * (_SQUARES / (2 * FIELD))).round().astype(np.intp).T
        return np.asarray(across * (_SQUARES + 1) + up)

    @cached_property
    def middle(self) -> Array:
        """Each feature's mean to three figures of its spread: where the map holds those not on its axes."""
        return np.array(scaling_of(self.x).mean)

    @cached_property
    def full_ink(self) -> float | None:
        """The value of a fully inked pixel. None unless the rows are pictures."""
        return None if self.indicators else full_ink(self.x)

    @cached_property
    def target_range(self) -> tuple[float, float]:
        return float(self.y.min()), float(self.y.max())


def data_name(scene: Scene) -> DataName:
    return scene.train.data or _DATA_FOR_INPUTS.get(len(scene.model.inputs), "iris")


def table_of(work: Work) -> Table | None:
    """The user's table, unless the scene names none or one that the lesson lacks."""
    return work.lesson.tables.get(work.scene.train.table) if work.scene.train.table else None


def data_title(work: Work) -> str:
    table = table_of(work)
    return table.name if table else _(DATA_TITLES[data_name(work.scene)])


def table_encoding(work: Work) -> Encoding | None:
    """The model's own if that suits the scene's table, and otherwise a new one from the training rows."""
    table, train, own = table_of(work), work.scene.train, work.scene.model.encoding
    return _encoding(id(table), table, own, train.test_share, train.seed) if table else None


@lru_cache(maxsize=2)
def _encoding(_identity: int, table: Table, own: Encoding | None, share: float, seed: int) -> Encoding | None:
    if own and can_encode(own, table):
        return own
    return encoding_of(table, train_test_split(len(table.y), share, seed)[0])


def data_of(work: Work) -> Data:
    name, train = data_name(work.scene), work.scene.train
    if table := table_of(work):
        return _from_table(id(table), table, train.table, table_encoding(work))
    if name in datasets.SHAPES:
        return _generate(name, train.size, train.noise, train.curve)
    return _points_data(train) if name == "points" else _fixed_data(name)


@lru_cache(maxsize=2)
def _from_table(_identity: int, table: Table, key: str, encoding: Encoding | None) -> Data:
    """The identity in the key spares the cache a comparison of every byte with an equal table's."""
    classes = tuple(map(Words, table.classes))
    if encoding:
        x, names = encode(encoding, table), encoding.input_names
        return Data(key, x, table.y, names, classes, table.target, indicators=encoding.indicators)
    return Data(key, table.x, table.y, tuple(map(Words, table.features)), classes, table.target)


@cache
def _fixed_data(name: DataName) -> Data:
    if name == "iris":
        return Data(name, iris().x, iris().y, presets()["start"].input_names, presets()["start"].output_names)
    if name == "digits":
        return Data(name, *load_digits(), pixel_names(), DIGIT_NAMES)
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=np.float64)
    return Data(name, corners, np.array(GATES[name], np.float64), _PLANE, (Words("0"), Words("1")))


@lru_cache(maxsize=4)
def _generate(name: str, size: int, noise: float, curve: TargetCurve) -> Data:
    x, y = datasets.generate(name, size, noise, partial(target_heights, curve))
    if name == "curve":
        return Data(name, x, y, (Words("x"),), (), on_field=True, target_curve=curve)
    source = f"{name} {size}" if name == "spiral" else name  # its points all move when it grows
    return Data(source, x, y, _PLANE, tuple(map(Words, LETTERS[: int(y.max()) + 1])), on_field=True)


@lru_cache(maxsize=1)
def _points_data(train: TrainState) -> Data:
    """The state keeps its hash. The points' own would be worked out again at each of a frame's many calls."""
    return _from_points(train.points)


@lru_cache(maxsize=2)
def _from_points(points: tuple[PlacedPoint, ...]) -> Data:
    rows = np.array(points, dtype=np.float64).reshape(-1, 3)
    classes = LETTERS[: int(rows[:, 2].max(initial=1)) + 1]
    return Data("points", rows[:, :2], rows[:, 2], _PLANE, tuple(map(Words, classes)), on_field=True)


@lru_cache(maxsize=4)
def row_of(data: Data, inputs: tuple[float, ...]) -> int | None:
    """The first row that has these features, if any."""
    if len(inputs) != len(data.features):
        return None
    likely = np.arange(len(data.x))
    for feature in np.argsort(inputs)[-8:]:  # the largest, because most pixels are 0 in every row
        likely = likely[data.x[likely, feature] == inputs[feature]]
    return next(iter(likely[(data.x[likely] == inputs).all(axis=1)].tolist()), None)


def scaling_of(x: Array, unscaled: tuple[int, ...] = ()) -> Scaling:
    """Mean and standard deviation, rounded to three figures of the latter for use by hand."""
    rows = x[:: len(x) // (5 * MAX_MEASURED_ROWS) + 1] if len(x) else np.zeros((1, x.shape[1]))
    spread = rows.std(axis=0)
    spread = np.where(spread > np.maximum(1e-15, 1e-14 * np.abs(rows[0])), spread, 1)
    digits = (2 - np.floor(np.log10(spread))).astype(int).tolist()
    mean = rows.mean(axis=0).clip(-1e15, 1e15)
    mean[list(unscaled)], spread[list(unscaled)] = 0, 1
    return Scaling(*(tuple(map(round, part.tolist(), digits)) for part in (mean, spread)))


def mismatch(model: Model, data: Data) -> str:
    """Why `model` cannot train on `data`, or "" if it can."""
    inputs, outputs, classes = model.sizes[0], model.sizes[-1], len(data.classes)
    if inputs != len(data.features):
        return _("Inputs: the network has {has}, but the data needs {needs}").format(
            has=inputs, needs=len(data.features)
        )
    yes_or_no = (classes, outputs) == (2, 1) and model.output != "softmax"
    if outputs != (classes or 1) and not yes_or_no:
        return _("Outputs: the network has {has}, but the data needs {needs}").format(
            has=outputs, needs=classes or 1
        )
    if not classes and model.network.uses_cross_entropy:
        return _("The network gives a probability, but the data needs a quantity")
    return ""


def needs_hidden_layer(work: Work) -> bool:
    """Whether the network has none, and the data is of a kind that it therefore cannot learn."""
    return (
        len(work.scene.model.layers) == 1 and not table_of(work) and data_name(work.scene) in _NOT_SEPARABLE
    )


@dataclass(frozen=True, eq=False)
class Task:
    """Data split into training and test rows, and how a row becomes an input and a target."""

    data: Data
    train_rows: Indices
    test_rows: Indices
    """Held back from training, and never learned from."""
    spent_rows: Indices
    """Held back too, but learned from earlier, so no test."""
    scaling: Scaling | None
    target_scaling: Scaling | None
    outputs: int

    def inputs(self, x: Array) -> Array:
        return self.scaling.apply(x) if self.scaling else x

    def batch(self, rows: Indices) -> Batch:
        x, y = self.inputs(self.data.x[rows]), self.data.y[rows]
        if self.data.classes:
            return x, np.eye(self.outputs)[y.astype(np.intp)] if self.outputs > 1 else y[:, None]
        return x, self.target_scaling.apply(y[:, None]) if self.target_scaling else y[:, None]

    def quantity(self, z: Array) -> Array:
        """A regression's output in the units of the data."""
        scaling = self.target_scaling
        return z.clip(-1e30, 1e30) * scaling.spread[0] + scaling.mean[0] if scaling else z

    def trained_on(self, test_share: float) -> Seen:
        """The record that training adds."""
        return seen_rows(self.data.source, self.data.ids[self.train_rows], test_share)

    @cached_property
    def solid_rows(self) -> Indices:
        """Those that are drawn, other than test rows."""
        return np.concatenate([self.train_rows, self.spent_rows])[:MAX_MEASURED_ROWS]

    @cached_property
    def drawn_rows(self) -> Indices:
        """In the data's order."""
        return np.sort(np.concatenate([self.solid_rows, self.test_rows[:MAX_MEASURED_ROWS]]))

    @cached_property
    def samples(self) -> tuple[Batch, Batch]:
        """The training and test rows that the page measures."""
        return self.batch(self.train_rows[:MAX_MEASURED_ROWS]), self.batch(self.test_rows[:MAX_MEASURED_ROWS])


def seen_of(scene: Scene) -> Seen | None:
    """The rows that the model or its rivals learned from."""
    run = scene.train.run
    rivals = run.seen if run and scene.train.rivals and run.now.place != (0, 0) else None
    return union(rivals, scene.model.seen)


def task_of(work: Work) -> Task:
    """Its batches mean something only if there is no `mismatch`.

    A lower test share waits for the next training, so that no setting picks a lucky few of the test rows.
    """
    seen = seen_of(work.scene)
    held = min(seen.test_share, MAX_TEST_SHARE) if seen else 0
    return _task_with(work, seen, max(work.scene.train.test_share, held))


def training_task(work: Work) -> tuple[Task, Seen | None]:
    """The task for training that starts now, and the record that the weights have from its first step on."""
    seen, share = seen_of(work.scene), work.scene.train.test_share
    seen = union(seen, _trained_on(_task_with(work, seen, share), share))
    return _task_with(work, seen, share), seen


_trained_on = lru_cache(maxsize=2)(Task.trained_on)


def _task_with(work: Work, seen: Seen | None, share: float) -> Task:
    model, train = work.scene.model, work.scene.train
    return _task(data_of(work), seen, share, train.seed, model.scaling, model.target_scaling, model.sizes[-1])


@lru_cache(maxsize=4)
def _task(
    data: Data,
    seen: Seen | None,
    share: float,
    seed: int,
    scaling: Scaling | None,
    target: Scaling | None,
    outputs: int,
) -> Task:
    spent = is_seen(seen, data.source, data.ids)
    train, held = train_test_split(len(data.y), share, seed, spent)
    return Task(data, train, held[~spent[held]], held[spent[held]], scaling, target, outputs)


def training_problem(work: Work) -> str:
    """Why the scene cannot train, or "" if it can."""
    data = data_of(work)
    return mismatch(work.scene.model, data) or ("" if len(data.y) else _("Click on the map to place points"))
