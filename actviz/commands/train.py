"""`actviz train TABLE`: train a network on a table, without a window."""

import json
import math
import re
import sys
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from actviz.commands.arguments import integer_type, number_type
from actviz.commands.table_options import add_table_arguments, read_table
from actviz.formats.files import clean_up_if_terminated
from actviz.formats.lesson_file import is_replaceable, save_work
from actviz.i18n import _
from actviz.state import numbers
from actviz.state.network.presets import start_scene
from actviz.state.own_data import describe_tables
from actviz.state.schema.base import Function, Words
from actviz.state.schema.model import MAX_DRAWN_UNITS, MAX_UNITS
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.train import MAX_BATCH, MAX_EPOCHS, MAX_TEST_SHARE, TrainState
from actviz.state.tables.tabulate import TableResult
from actviz.state.training.baseline import baseline_of
from actviz.state.training.data import task_of
from actviz.state.training.digits import PICTURE_UNITS, full_ink, with_picture_settings
from actviz.state.training.edits import with_table
from actviz.state.training.run import epoch_of
from actviz.state.training.stopping import MIN_ROWS, best_epochs
from actviz.state.training.whole_run import TrainingResult, train_scene

_MAX_EPOCHS, _MAX_STEPS = 300, 20_000
"""Of a run without --epochs."""


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser)
    add, usual = parser.add_argument, TrainState()
    add("--hidden", metavar="4,2", type=_sizes, help=_("the units in each hidden layer, or 0 for none"))
    add("--activation", metavar="NAME", default="tanh", help=_("the hidden layers’ activation (tanh)"))
    add(
        "--epochs",
        metavar="N",
        type=integer_type(0, MAX_EPOCHS),
        help=_("chosen on rows set aside from the training rows"),
    )
    add("--batch-size", metavar="N", type=integer_type(1, MAX_BATCH), help=_("10, or more for a large table"))
    add(
        "--rate",
        metavar="R",
        type=number_type(0, 100),
        help=_("the learning rate (0.01, or 0.002 for pixels)"),
    )
    add(
        "--test-share",
        metavar="P",
        type=number_type(0, MAX_TEST_SHARE),
        default=usual.test_share,
        help=_("the share of rows held back for testing (0.2)"),
    )
    add(
        "--seed",
        metavar="N",
        type=integer_type(0, 1_000_000),
        default=0,
        help=_("decides all that is random (0)"),
    )
    add("--save", metavar="FILE", type=Path, help=_("write a lesson with the data and the trained network"))
    add("--force", action="store_true", help=_("let --save replace a file that is not its own output"))
    add("--json", action="store_true", help=_("print the results as JSON"))


@clean_up_if_terminated()
def run(arguments: Namespace) -> None:
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    function = Function.named(arguments.activation)
    if arguments.save:
        _check_destination(arguments)
    read = read_table(arguments)
    table = read.table
    usual = TrainState(batch_size=max(10, min(100, len(table.y) // 100)))
    roomy = (min(MAX_DRAWN_UNITS, max(8, len(table.features), 2 * len(table.classes))),)
    if not table.categories and full_ink(table.x):
        usual, roomy = with_picture_settings(usual), (PICTURE_UNITS,)
    scene = replace(start_scene(), train=usual).amend(
        "train",
        seed=arguments.seed,
        test_share=arguments.test_share,
        batch_size=arguments.batch_size or usual.batch_size,
        rate=usual.rate if arguments.rate is None else arguments.rate,
    )
    hidden = roomy if arguments.hidden is None else arguments.hidden
    work = with_table(Work.at(Lesson(scenes=(scene,))), table, hidden, function)
    report = partial(print, file=sys.stderr if arguments.json else sys.stdout, flush=True)
    report(read.summary, *read.notes, sep="\n")
    with threadpool_limits(1, "blas"):  # threads only slow such small products down
        epochs = _choose_epochs(work, report) if arguments.epochs is None else arguments.epochs
        with tqdm(total=epochs, desc=_("Epochs"), unit="", file=sys.stderr) as bar:
            outcome = train_scene(work, epochs, lambda done: bar.update(done - bar.n))
    if outcome.failure:
        message = _("Training failed in epoch {epoch}. Try a lower --rate or another --activation")
        raise ValueError(message.format(epoch=epoch_of(outcome.scene) + 1))
    if arguments.save:
        _save(replace(work, scene=outcome.scene), Words(table.name), arguments)
    print((_as_json if arguments.json else _as_text)(read, replace(work, scene=outcome.scene), outcome))


def _choose_epochs(work: Work, report: Callable[[str], object]) -> int:
    from tqdm import tqdm

    rows = len(task_of(work).train_rows)
    epochs = min(_MAX_EPOCHS, math.ceil(_MAX_STEPS / math.ceil(rows / work.scene.train.batch_size)))
    if rows >= MIN_ROWS:
        with tqdm(total=epochs, desc=_("Choosing the epochs"), unit="", file=sys.stderr, leave=False) as bar:
            epochs = best_epochs(work, epochs, bar.update)
        report(_("Epochs: {count}, chosen on rows set aside from the training rows").format(count=epochs))
    return epochs


def _save(work: Work, title: Words, arguments: Namespace) -> None:
    _check_destination(arguments)  # again, as the file may have changed during the training
    work = Work.at(replace(work.lesson, title=title, scenes=(replace(work.scene, title=title),)))
    save_work(work, arguments.save, replaceable=True)
    print(_("Saved {name}").format(name=arguments.save), *describe_tables(work), sep="\n", file=sys.stderr)


def _check_destination(arguments: Namespace) -> None:
    """Before the training, which would be lost."""
    path, table = arguments.save, arguments.table
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(_("--save needs a file name in a folder that exists: {path}").format(path=path))
    if path.exists() and table.exists() and path.samefile(table):
        raise ValueError(_("--save would overwrite the table"))
    if path.exists() and not (arguments.force or is_replaceable(path)):
        message = _(
            "{name} exists, and is not an unchanged output of --save. Choose another name, or add --force"
        )
        raise ValueError(message.format(name=path))


def _as_text(read: TableResult, work: Work, outcome: TrainingResult) -> str:
    message = (
        _("{part}: loss {loss}, accuracy {accuracy}") if read.table.classes else _("{part}: loss {loss}")
    )
    lines = [
        message.format(part=part, loss=numbers.fixed(score.loss), accuracy=numbers.percent(score.accuracy))
        for part, score in ((_("Training rows"), outcome.train), (_("Test rows"), outcome.test))
        if not math.isnan(score.loss)
    ]
    model, (guess, score) = outcome.scene.model, baseline_of(task_of(work))
    if guess is None:
        lines.append(_("Always guessing the mean: loss {loss}").format(loss=numbers.fixed(score)))
    else:
        message = _("Always guessing “{name}”: accuracy {accuracy}")
        lines.append(message.format(name=guess, accuracy=numbers.percent(score)))
    return "\n".join([" → ".join(map(str, model.sizes)) + f" ({model.layers[0].function.title})", *lines])


def _as_json(read: TableResult, work: Work, outcome: TrainingResult) -> str:
    table, task = read.table, task_of(work)
    scores = {
        f"{part}_{name}": value if math.isfinite(value) and (table.classes or name == "loss") else None
        for part, score in (("train", outcome.train), ("test", outcome.test))
        for name, value in score._asdict().items()
    }
    facts = {
        "rows": len(table.y),
        "rows_left_out": int((~read.kept).sum()),
        "features": table.features,
        "inputs": [name.en for name in task.data.features],
        "target": table.target,
        "classes": table.classes,
        "task": "classification" if table.classes else "regression",
        "train_rows": len(task.train_rows),
        "test_rows": len(task.test_rows),
        "layers": work.scene.model.sizes,
        "epochs": epoch_of(work.scene),
        "batch_size": work.scene.train.batch_size,
    }
    baseline = {"baseline_accuracy": None, "baseline_loss": None} | {
        "baseline_accuracy" if table.classes else "baseline_loss": baseline_of(task).score
    }
    return json.dumps({**facts, **scores, **baseline, "notes": read.notes})


def _sizes(text: str) -> tuple[int, ...]:
    words = re.findall(r"[^\s,、]+", unicodedata.normalize("NFKC", text))
    return () if words == ["0"] else tuple(map(integer_type(1, MAX_UNITS), words))
