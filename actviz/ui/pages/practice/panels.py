"""The text of Practice: the given numbers, the question, and the feedback on an answer."""

from msgspec.structs import replace
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy

from actviz.i18n import N_, _
from actviz.state.figure import Figure, result
from actviz.state.network.arithmetic.rules import needs_slope
from actviz.state.network.arithmetic.working import visible_range
from actviz.state.notation import EQUALS, Runs
from actviz.state.practice.attempt import Attempt
from actviz.state.practice.givens import backward_rule, given_lines
from actviz.state.schema.model import Model
from actviz.state.terms import Term
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.live import Explanation, LazyText
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import series_tone
from actviz.ui.network import layer_table
from actviz.ui.network.explanations import explain_term
from actviz.ui.network.line_fitting import break_rows

_VERDICTS = {
    "right": N_("Right."),
    "shown": N_("It goes like this."),
    "close": N_("Nearly. Keep at least two decimals at every step, and round to the nearest."),
    "wrong": N_("Not yet. Check each product and its sign, and try again."),
    "no bias": N_("Not yet. That is what comes out without the bias. Add b after the products."),
    "transposed": N_(
        "Not yet. That is what a transposed weight gives. A weight's first index is the unit that it goes to."
    ),
    "no activation": N_("Not yet. That is what comes out without the activation: {u} in place of {z}."),
    "no exp": N_("Not yet. That is a plain share of the {u}. Softmax takes exp of each {u} first."),
    "no half": N_("Not yet. That is twice the loss. Take half of the sum of the squares."),
    "no minus": N_("Not yet. That is what comes out without the minus sign. A loss is never negative."),
    "log10": N_("Not yet. That is what the logarithm to base 10 gives. Use the natural logarithm, ln."),
    "target first": N_("Not yet. That is what t − {z} gives. Subtract the target from the output."),
    "no slope": N_("Not yet. That is what comes out without the derivative. Multiply by f′({u})."),
    "extra slope": N_("Not yet. With cross-entropy the derivative cancels, and δ is just {z} − t."),
    "slope at output": N_("Not yet. That is what f′({z}) gives. The derivative is taken at {u}."),
    "one path": N_("Not yet. That counts only one unit of the next layer. Add up w × δ over all of them."),
    "new weights": N_(
        "Not yet. That is what the new weights give. Every δ uses the weights before the update."
    ),
    "no input": N_("Not yet. That is δ alone. Multiply it by the value that this weight carries."),
    "own output": N_("Not yet. That is δ times this unit's own output. Use the value that comes in."),
    "uphill": N_("Not yet. That step goes up the slope. Subtract η times the gradient."),
    "no rate": N_("Not yet. That is what comes out without the learning rate. Multiply the gradient by η."),
}
_WRONG_OUTPUT = N_("Not yet. Put the unit's {u} into the rule for {z}, and try again.")
_CLOSE_BACKWARD = N_("Nearly. Keep four decimals at every step, and round to the nearest.")


def attempt_in(store: Store) -> Attempt:
    assert store.window.attempt, "open_practice begins one"
    return store.window.attempt


class AttemptCanvas(Canvas):
    def __init__(self, store: Store, name: LazyText) -> None:
        super().__init__(store, name, interactive=False)

    @property
    def attempt(self) -> Attempt:
        return attempt_in(self.store)

    def depends(self) -> object:
        return self.attempt

    def explain(self, term: Term) -> Explanation:
        work = replace(self.store.work, scene=self.attempt.scene)
        return explain_term(work, self.attempt.exercise.with_digits(self.store.look.notation), term)


def givens_width(model: Model) -> float:
    """In em. It is the same for every layer, so that the diagram holds still."""
    return max(17, *(0.9 * layer_table.table_width(model, k) for k in range(len(model.layers))))


class Givens(AttemptCanvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("The layer's weights and rule"))

    def draw(self, sheet: Sheet) -> None:
        attempt, notation, em, width = self.attempt, sheet.look.notation, sheet.em, sheet.rect.w
        model, at, layer = attempt.exercise.model, attempt.at, attempt.at.layer
        roomy = at.is_backward or sheet.rect.h > (19 + 2.2 * max(model.sizes)) * em
        size, pitch = (1.3, 2.5 * em) if roomy else (1.1, 2.1 * em)
        sheet.text(0, 0.8 * em, layer_table.layer_title(model, layer), "muted", size / 1.1, True, fit=width)
        y = 1.5 * em
        forward = [layer_table.sum_rule(notation, layer), layer_table.output_rule(model, notation, layer)]
        for rule in [backward_rule(model, at, notation)] if at.is_backward else forward:
            sheet.runs(0.1 * em, y + pitch / 2, rule, min(size, (width - em) / sheet.measure_runs(rule)))
            y += pitch
        slope = at.kind == "delta" and needs_slope(model, layer)
        if slope or not (at.is_backward or model.layers[layer].function.name == "softmax"):
            layer_table.draw_function(sheet, model, layer, Rect(0, y, width, 1.4 * pitch), slope)
            y += 1.4 * pitch
        for x, runs in break_rows(sheet, given_lines(attempt, notation), 1.1, width):
            sheet.runs(x, y + 1.05 * em, runs, 1.1)
            y += 2.1 * em
        if not at.is_backward:
            count = model.sizes[layer + 1]
            pitch = max(1.7 * em, min(pitch, (sheet.rect.h - y - 0.5 * em) / (count + 1)))
            units = visible_range(count, max(1, int((sheet.rect.h - y - 0.4 * em) / pitch) - 1), at.unit)
            layer_table.draw_table(sheet, model, layer, Rect(0, y + 0.4 * em, width, pitch), units, at.unit)


class Question(AttemptCanvas):
    """The symbol of the value, and once it is known the value too."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("The value to find"))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def _runs(self) -> Runs:
        at, exercise, notation = self.attempt.at, self.attempt.exercise, self.store.look.notation
        runs = at.symbol(notation)
        if self.attempt.is_asking:
            return *runs, EQUALS
        shown = exercise.with_digits(notation).fixed(value := at.value(exercise.model))
        return *runs, *result(value, Figure(shown, value))

    def redraw(self) -> None:
        self.updateGeometry()
        super().redraw()

    def draw(self, sheet: Sheet) -> None:
        sheet.runs(sheet.rect.w - 2, sheet.rect.cy, self._runs(), 1.6, "right")

    def sizeHint(self) -> QSize:
        look = self.store.look
        width = round(Sheet(look).measure_runs(self._runs(), 1.6)) + look.px(0.5)
        return QSize(max(look.px(4.4), width), look.px(2.8))


class Feedback(AttemptCanvas):
    """The verdict in words, and under it the working of a value that is now known."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, lambda: self._words()[0])
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def _words(self) -> tuple[str, str]:
        last, notation = self.attempt.last, self.store.look.notation
        if not last:
            hint = _("Work out the value by hand, type it and press Enter. Click any “?” to go there.")
            return hint, "muted"
        blank, verdict = last
        special = {
            "wrong": blank.kind == "z" and _WRONG_OUTPUT,
            "close": blank.is_backward and _CLOSE_BACKWARD,
        }
        text = _(special.get(verdict) or _VERDICTS[verdict])
        tone = series_tone(0) if verdict == "right" else "muted" if verdict == "shown" else "error"
        return text.format(u=notation.sum_letter, z=notation.output_letter), tone

    def redraw(self) -> None:
        self.restyle()  # the verdict is its accessible name
        super().redraw()

    def draw(self, sheet: Sheet) -> None:
        attempt, em, (text, tone) = self.attempt, sheet.em, self._words()
        top = sheet.paragraph(sheet.rect, text, tone, 1.2, bold=tone != "muted")
        if attempt.last and attempt.last[0] not in attempt.open:
            lines = attempt.exercise.working(attempt.last[0], sheet.look.notation)
            for size in (1.3, 1.15, 1):
                rows = break_rows(sheet, lines, size, sheet.rect.w)
                pitch = max(1.7 * size * em, 2.05 * sheet.look.floor)
                if top + len(rows) * pitch <= sheet.rect.h:
                    break
            for index, (x, runs) in enumerate(rows):
                sheet.runs(x, top + (index + 0.5) * pitch, runs, size)

    def sizeHint(self) -> QSize:
        return QSize(0, self.store.look.px(6.2))
