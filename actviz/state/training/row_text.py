"""One point of the data in words, with what a network makes of it."""

import numpy as np

from actviz.core.network import Network
from actviz.core.training import classes_of
from actviz.i18n import _
from actviz.state.masks import hides_network
from actviz.state.names import short_names
from actviz.state.network.arithmetic.prediction import amount
from actviz.state.notation import Notation
from actviz.state.schema.scene import Work
from actviz.state.training.data import data_of, task_of, training_problem


def describe_row(work: Work, notation: Notation, row: int, network: Network) -> str:
    """While a value of the network is hidden, its answer is left out."""
    task, data = task_of(work), data_of(work)
    name = _("Test point {number:,}") if row in task.test_rows else _("Training point {number:,}")
    if data.classes:
        truth = _("class “{name}”").format(name=_class_name(work, int(data.y[row])))
    else:
        truth = f"{data.target[:40]} = {_quantity(notation, data.y[row])}"
    lines = [f"{name.format(number=row + 1)}: {truth}"]
    if not (training_problem(work) or hides_network(work.scene)):
        lines.append(_describe_answer(work, notation, row, network))
    if row in task.test_rows:
        lines.append(_("Training never uses it."))
    return "\n".join(lines)


@np.errstate(all="ignore")
def _describe_answer(work: Work, notation: Notation, row: int, network: Network) -> str:
    task, data = task_of(work), data_of(work)
    outputs = network.forward(task.inputs(data.x[[row]])).z[-1]
    if not data.classes:
        return _("The network gives {value}.").format(value=_quantity(notation, task.quantity(outputs)[0, 0]))
    if not network.uses_cross_entropy:
        return _("The network answers “{name}”.").format(name=_class_name(work, classes_of(outputs)[0]))
    shares = outputs[0] if outputs.size > 1 else (1 - outputs[0, 0], outputs[0, 0])
    share = notation.percent(float(shares[int(data.y[row])]))
    return _("The network gives this class a probability of {share}.").format(share=share)


def _class_name(work: Work, index: int) -> str:
    return short_names(tuple(map(str, data_of(work).classes)))[index][:40]


def _quantity(notation: Notation, value: float) -> str:
    return notation.short(float(value)) if abs(value) < 1000 else amount(float(value))
