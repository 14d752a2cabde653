"""The practice view: the diagram and the given numbers above, the question and its marking below."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy

from actviz.i18n import N_, _
from actviz.state.practice.attempt import Attempt, resume_attempt
from actviz.state.practice.exercise import MAX_EXERCISES, MAX_SEED, Blank, Exercise, make_exercise
from actviz.state.practice.marking import read_answer
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.layout import GUTTER, Bar, Card, Page, Row
from actviz.ui.kit.quantity import NumberBox, Quantity
from actviz.ui.kit.store import Store
from actviz.ui.pages.practice.diagram import ExerciseDiagram
from actviz.ui.pages.practice.panels import Feedback, Givens, Question, attempt_in, givens_width
from actviz.ui.scene.temporary_page import close_button


class Practice(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._box = _AnswerBox(store)
        self._box.returnPressed.connect(self._check)
        diagram = ExerciseDiagram(store, self._turn_to)
        self._givens = Card(store, "", Givens(store))
        self._givens.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._next = Button(store, N_("Next exercise"), self._next_exercise, icon="next", style="primary")
        self._go_on = Button(
            store,
            N_("Next value"),
            lambda: self._set_attempt(self.attempt.go_on()),
            icon="next",
            style="primary",
        )
        asking = Row(
            store,
            self._box,
            Button(store, N_("Check"), self._check, style="primary"),
            Button(store, N_("Show me how"), lambda: self._set_attempt(self.attempt.give_up())),
        )
        finished = Row(store, Label(store, self._score, "ink", 1.25, bold=True), self._next, gap=1)
        question = Row(
            store,
            Question(store),
            asking.when(lambda: self.attempt.is_asking),
            self._go_on.when(lambda: self.attempt.open and not self.attempt.is_asking),
            None,
            finished.when(lambda: not self.attempt.open),
        )
        lower = Card(store, "", question, Feedback(store))
        upper = Row(store, (Card(store, "", diagram), 1), self._givens, gap=GUTTER)
        self.add(Card(store, "", self._bar()), (upper, 1), lower)

    def _bar(self) -> Bar:
        store = self.store
        number = Quantity(
            N_("Exercise"),
            lambda: self.exercise.number,
            lambda new: self._begin(number=new),
            1,
            1,
            MAX_EXERCISES,
        )
        seed = Quantity(
            N_("Seed"), lambda: self.exercise.seed, lambda new: self._begin(seed=new), 1, 0, MAX_SEED
        )
        meaning = N_("Another seed gives other numbers. A worksheet’s seed gives that worksheet’s exercises.")
        return Bar(
            store,
            Label(store, N_("Practice"), "accent", 1.25, bold=True),
            Label(store, number.name),
            NumberBox(store, number),
            Label(store, seed.name, term=meaning),
            NumberBox(store, seed, 4.8),
            Button(
                store,
                N_("Backward"),
                lambda: self._begin(toggle=True),
                checked=lambda: self.exercise.backward,
                tip=N_("Go on to the loss, δ, gradients and new weights"),
            ),
            None,
            Label(store, self._progress, "ink", bold=True),
            close_button(store),
        )

    @property
    def attempt(self) -> Attempt:
        return attempt_in(self.store)

    @property
    def exercise(self) -> Exercise:
        return self.attempt.exercise

    def sync(self) -> None:
        self._givens.setFixedWidth(self.store.look.px(givens_width(self.exercise.model) + 1.6))
        self.setFocusProxy(
            self._box if self.attempt.is_asking else self._go_on if self.attempt.open else self._next
        )

    def _set_attempt(self, attempt: Attempt, focus: bool = True) -> None:
        self.store.amend_window(attempt=attempt)
        self._box.selectAll()
        if focus:
            self.setFocus()

    def _begin(self, seed: float | None = None, number: float | None = None, toggle: bool = False) -> None:
        """Go to another exercise, or `toggle` this one's backward pass."""
        now = self.exercise
        wanted = (
            round(now.seed if seed is None else seed),
            round(number or now.number),
            now.backward != toggle,
        )
        with self.store.report_errors():
            exercise = make_exercise(self.store.scene, *wanted)
            self._set_attempt(resume_attempt(self.attempt, exercise), focus=toggle)

    def _next_exercise(self) -> None:
        self._begin(number=self.exercise.number % MAX_EXERCISES + 1)
        self._box.setFocus()

    def _turn_to(self, blank: Blank) -> None:
        self._set_attempt(self.attempt.turn_to(blank))

    def _check(self) -> None:
        try:
            answer = read_answer(self._box.text())
        except ValueError as error:
            self.store.notify(str(error) if self._box.text().strip() else _("Type a number first"), self._box)
        else:
            self.store.notify("")
            self._set_attempt(self.attempt.answer(answer))

    def _progress(self) -> str:
        total = len(self.exercise.blanks)
        return _("{done} of {total} done").format(done=total - len(self.attempt.open), total=total)

    def _score(self) -> str:
        return _("Finished. You found {found} of {total} values yourself.").format(
            found=len(self.attempt.found.keys() & self.exercise.blanks), total=len(self.exercise.blanks)
        )


class _AnswerBox(NumberBox):
    """It shows no stored number, and only Enter submits what was typed."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, Quantity(N_("Your answer"), float, float), 7)
        self._question: object = None

    def sync(self) -> None:
        attempt = attempt_in(self.store)
        if self._question != (question := (attempt.exercise, attempt.at, attempt.open)):
            self._question = question
            self.clear()

    def commit(self) -> bool:
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.returnPressed.emit()
        elif event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)
