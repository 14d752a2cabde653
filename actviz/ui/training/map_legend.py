"""The figures above a decision map, and the legend under it."""

from functools import lru_cache

import numpy as np

from actviz.core.network import Network
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.names import short_names
from actviz.state.network.arithmetic.prediction import amount
from actviz.state.schema.scene import Work
from actviz.state.terms import ACCURACY, BASELINE, TEST, TRAINING, TRUE_CURVE
from actviz.state.training import health
from actviz.state.training.baseline import baseline_of
from actviz.state.training.data import MAX_MEASURED_ROWS, Task, row_of, table_of, task_of
from actviz.state.training.map import Plane, plane_of, selected_unit
from actviz.ui.kit.chips import Chip, Lines, wrap_chips
from actviz.ui.kit.markers import followed_ring, marker
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look, series_tone
from actviz.ui.network.names import unit_name
from actviz.ui.training.true_curve import true_curve_key

LOW_HIGH = (series_tone(0), series_tone(2))
"""The colours of a low and a high quantity."""
_CLASS = N_("A point’s marker and colour show its true class.")
_VALUE = N_("A point’s colour shows its true value.")


def quantity_tone(look: Look, share: float) -> str:
    """Of a point whose quantity is `share` of the way from the lowest to the highest."""
    return look.tint(LOW_HIGH[1], share, LOW_HIGH[0])


def lines(sheet: Sheet, work: Work, network: Network | None) -> tuple[Lines, Lines]:
    task, width = task_of(work), sheet.rect.w
    above = accuracy_chips(network, task) if network and task.data.classes else []
    if above and table_of(work):
        guess, score = baseline_of(task, MAX_MEASURED_ROWS)
        name = short_names(tuple(map(str, task.data.classes)))[task.data.classes.index(guess)]
        above.append(Chip(_("always “{name}”").format(name=name), numbers.percent(score), 3.4, term=BASELINE))
    if network and (unit := selected_unit(work.scene)):
        above = [Chip(_("{unit}: its output").format(unit=unit_name(work.scene.model, *unit)), tone="ink")]
    if not len(task.data.y):
        above = [Chip(_("Click on the map to place points"), tone="accent", bold=True)]
    ringed = sheet.look.bare and row_of(task.data, work.scene.model.inputs) is not None
    return wrap_chips(sheet, above, width), _legend(sheet.look, width, task, plane_of(work), ringed)


@lru_cache(maxsize=1)
def _legend(look: Look, width: float, task: Task, plane: Plane, ringed: bool) -> Lines:
    """In an exported figure no button explains the ringed point, so the legend does."""
    sheet, ring = Sheet(look, width), Chip(_("the network’s input"), key=followed_ring(look, 0.7))
    return wrap_chips(sheet, key_chips(look, task, plane) + [ring] * ringed, width, 9) + note_lines(
        sheet, task, plane
    )


def accuracy_chips(network: Network, task: Task) -> list[Chip]:
    train, test = (numbers.percent(each.accuracy) for each in health.scores(network, task))
    chips = [
        Chip(_("Accuracy"), tone="ink", bold=True, term=ACCURACY),
        Chip(_("training"), train, 3.4, term=TRAINING),
    ]
    return [*chips, Chip(_("test"), test, 3.4, term=TEST)] if len(task.test_rows) else chips


def key_chips(look: Look, task: Task, plane: Plane) -> list[Chip]:
    data, radius = task.data, 0.38 * look.em
    chips = [
        Chip(name, key=marker(look, k, series_tone(k), radius), term=_CLASS)
        for k, name in enumerate(short_names(tuple(map(str, data.classes))))
    ]
    if not data.classes and plane.up is not None:
        chips = [Chip(data.target[:24])] + [
            Chip(amount(value), key=marker(look, 0, quantity_tone(look, share), radius), term=_VALUE)
            for value, share in zip(np.linspace(*data.target_range, 3).tolist(), (0, 0.5, 1), strict=True)
        ]
    if data.target_curve is not None:
        chips = [Chip(_("true curve"), key=true_curve_key(look), term=TRUE_CURVE)]
    hollow = Chip(_("test point"), key=marker(look, 0, "muted", radius, hollow=True), term=TEST)
    return [*chips, hollow] if len(task.test_rows) else chips


def note_lines(sheet: Sheet, task: Task, plane: Plane) -> Lines:
    """Where the other features are held, whether only some rows are shown, and why test rows are missing."""
    data, notes = task.data, []
    if plane.held:
        held = (f"{data.features[k]} = {numbers.trimmed(value)}" for k, value in plane.held)
        each = _("Held at their means: {values}").format(values=", ".join(held))
        short = len(plane.held) < 20 and len(sheet.wrap(each, sheet.rect.w)) <= 2
        notes.append(each if short else _("The other features are held at their means"))
    if len(task.drawn_rows) < len(data.y):
        shown = len(task.drawn_rows)
        notes.append(
            _("Points and figures are from {shown:,} of the {rows:,} rows").format(
                shown=shown, rows=len(data.y)
            )
        )
    if len(task.spent_rows):
        notes.append(_test_note(len(task.test_rows)))
    return [[Chip(line)] for note in notes for line in sheet.wrap(note, sheet.rect.w)]


def _test_note(count: int) -> str:
    if count:
        return _("Test points: only the {count:,} that these weights never learned from").format(count=count)
    return _("No test: these weights may have seen every point")
