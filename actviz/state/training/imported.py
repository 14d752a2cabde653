"""Opening a table for a model that was trained elsewhere, whose weights and scaling must stay."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.schema.base import Words
from actviz.state.schema.model import Model, output_name
from actviz.state.schema.scaling import Scaling
from actviz.state.schema.scene import Work
from actviz.state.schema.table import MAX_CLASSES, Table
from actviz.state.training.data import Data, data_of, mismatch, table_encoding
from actviz.state.training.edits import attach_table, with_row
from actviz.state.training.pixel_scaling import scaling_after
from actviz.state.training.samples import has_rows


def with_table_for_model(work: Work, table: Table) -> tuple[Work, str]:
    """And how the two were matched: by name where the model has names, and otherwise by order."""
    before = work.scene.model
    table = _order_classes(_order_features(table, before), before)
    ink = data_of(work).full_ink if has_rows(work) else None
    work = attach_table(work, table)
    data = data_of(work)
    if cause := mismatch(before, data):
        raise _refusal(cause)
    outputs = data.classes or (Words(data.target),)
    model = replace(
        before,
        input_names=data.features,
        output_names=outputs[-before.sizes[-1] :],  # one sigmoid stands for the second of two classes
        encoding=table_encoding(work),
        scaling=_scaling_for(before, ink, data) if ink else before.scaling,
    )
    work = replace(work, scene=replace(work.scene, model=model).amend("train", run=None, unit=None))
    notes = [_("The model keeps its weights and its scaling.")]
    if model.input_names != before.input_names:
        notes.append(_("The columns go to its inputs in order."))
    if data.classes and model.output_names != before.output_names:
        notes.append(_("Its outputs are taken to be: {names}").format(names=_join(model.output_names)))
    return replace(work, scene=with_row(work, 0)), "\n".join(notes)


def _scaling_for(model: Model, ink: float, data: Data) -> Scaling | None:
    """In place of one for pictures with this full ink. Pixels below 0 have been normalised already."""
    if data.full_ink:
        return scaling_after((0.0, data.full_ink / ink), len(model.inputs), model.scaling)
    same_for_every_pixel = model.scaling and len(set(model.scaling.mean)) == 1
    return None if same_for_every_pixel and data.x.min() < 0 else model.scaling


def _order_features(table: Table, model: Model) -> Table:
    names = list(map(str, model.input_names))
    if len(set(names)) < len(names) or not set(names) <= set(table.features):
        return table
    order = [table.features.index(name) for name in names]
    categories = tuple(map(table.categories_of, order))
    return Table.of(
        table.name, tuple(names), table.target, table.classes, table.x[:, order], table.y, categories
    )


def _order_classes(table: Table, model: Model) -> Table:
    count = model.sizes[-1]
    if not table.classes or not 2 <= count <= MAX_CLASSES:
        return table
    is_named = model.output_names != tuple(map(output_name, range(count)))
    names = tuple(map(str, model.output_names if is_named else range(count)))
    if not set(table.classes) <= set(names):
        if set(table.classes) & set(names) and is_named:  # by order, a class could get another's output
            raise _refusal(_("Its classes are {names}").format(names=_join(names)))
        return table
    y = np.array([names.index(name) for name in table.classes], np.float64)[table.y.astype(np.intp)]
    return Table.of(table.name, table.features, table.target, names, table.x, y, table.categories)


def _join(names: Sequence[object]) -> str:
    return ", ".join(map(str, names))


def _refusal(cause: str) -> ValueError:
    message = _(
        "The table does not fit the model. {cause}. To train a new network, start a new lesson first."
    )
    return ValueError(message.format(cause=cause))
