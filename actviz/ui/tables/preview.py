"""The preview: a table's columns as understood, with the target, the features and the task to change."""

import dataclasses
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from actviz.formats.tables import AmbiguousNumber, Mark, ReadOptions
from actviz.formats.tables.draft import Read, Reading, TableDraft, apply_choice
from actviz.i18n import N_, _
from actviz.state.tables.columns import ColumnChoice
from actviz.state.tables.guess import suggest_columns
from actviz.state.tables.tabulate import TableResult
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices, choice
from actviz.ui.kit.guard import guarded
from actviz.ui.kit.jobs import in_thread, raise_if_cancelled
from actviz.ui.kit.layout import Bar, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.tables.preview_options import options_bar
from actviz.ui.tables.preview_table import PreviewTable, brief

_MARKS: dict[Mark, str] = {".": N_("Decimal point: 1.5"), ",": N_("Decimal comma: 1,5")}
_GAPS = {True: N_("Gaps: fill them"), False: N_("Gaps: leave their rows out")}


class TablePreview(QDialog):
    """Opens itself when the table is read, or sooner if that takes a while. A refusal becomes a notice."""

    def __init__(self, store: Store, window: QWidget, title: str, read: Read) -> None:
        super().__init__(window)
        self.store, self._title, self._read = store, title, read
        self._runner = JobRunner(self)
        self.table = PreviewTable(store.look)
        self.table.horizontalHeader().sectionClicked.connect(self._toggle)
        self._build()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Use your own table"))
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Window, palette.base().color())
        self.setPalette(palette)
        self.resize(
            min(window.width() * 9 // 10, store.look.px(66)),
            min(window.height() * 9 // 10, store.look.px(42)),
        )
        self._open_timer = QTimer(self, singleShot=True, interval=150)
        self._open_timer.timeout.connect(self.open)
        self._open_timer.start()
        self.finished.connect(lambda: self._set_draft(None))
        self._load(self.draft.options)

    def _build(self) -> None:
        store = self.store
        tasks = [
            Button(
                store, text, partial(self._amend_choice, classify=on), checked=partial(self._classifies, on)
            )
            for text, on in ((N_("Classification"), True), (N_("Regression"), False))
        ]
        choices = Bar(
            store,
            MenuButton(store, self._target_text, self._list_targets, tip=N_("The column to predict")),
            MenuButton(store, N_("Features"), self._list_features, tip=N_("The columns to predict it from")),
            *tasks,
            choice(store, "", _GAPS, self._fills_gaps, lambda fill: self._amend_choice(fill_gaps=fill)).when(
                self._has_gaps
            ),
        )
        marks = Bar(
            store,
            *(
                Button(store, text, partial(self._set_decimal, mark), checked=partial(self._is_decimal, mark))
                for mark, text in _MARKS.items()
            ),
        )
        options = options_bar(store, lambda: self.draft, self._load)
        self._use = Button(store, N_("Use this table"), self._accept, enabled=self._result, style="primary")
        title = Label(store, lambda: self._title, "ink", 1.25, bold=True)
        hint = Label(store, N_("Click a column’s name to use it or leave it out."))
        content = Column(
            store,
            Row(store, title, (options.when(lambda: self.reading), 1)),
            choices.when(lambda: self.reading and not self.reading.likely_targets),
            Label(store, lambda: self.draft.question, "ink", bold=True, wraps=True).when(
                lambda: self.draft.question
            ),
            marks.when(lambda: self.draft.question or self.draft.options.decimal),
            Label(store, self._target_question, "ink", bold=True, wraps=True).when(self._target_question),
            (self.table, 1),
            Label(store, self._problem, "error", bold=True, wraps=True).when(self._problem),
            Label(store, self._summary, "ink", bold=True, wraps=True).when(self._summary),
            Label(store, self._notes, wraps=True).when(self._notes),
            Row(
                store,
                hint.when(lambda: self.reading and not self.reading.likely_targets),
                None,
                Button(store, N_("Cancel"), self.reject),
                self._use,
            ),
            gap=0.5,
            margin=1,
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(content)

    # What it shows

    @property
    def draft(self) -> TableDraft:
        return self.store.window.table_drafts.get(id(self)) or TableDraft()

    @property
    def reading(self) -> Reading | None:
        return self.draft.reading

    @property
    def busy(self) -> bool:
        return self._runner.busy

    def _result(self) -> TableResult | None:
        outcome = self.reading and self.reading.outcome
        return outcome if isinstance(outcome, TableResult) else None

    def _problem(self) -> str:
        outcome = self.reading and self.reading.outcome
        asking = self.draft.question or self._target_question()
        return outcome if isinstance(outcome, str) and not asking else ""

    def _target_question(self) -> str:
        if self.reading and self.reading.likely_targets:
            return f"{self.reading.outcome}\n" + _("Click the name of the column to predict.")
        return ""

    def _summary(self) -> str:
        if result := self._result():
            return brief(result.summary)
        return _("Reading…") if self.busy and not self.reading else ""

    def _notes(self) -> str:
        result = self._result()
        return "\n".join(map(brief, result.notes[:6])) if result else ""

    def _target_text(self) -> str:
        reading = self.reading
        return _("Predict: {name}").format(
            name=reading.grid.columns[reading.choice.target].name if reading else ""
        )

    def _has_gaps(self) -> bool:
        now = self.reading
        return now is not None and any(now.grid.columns[k].has_gaps for k in now.choice.features)

    def _fills_gaps(self) -> bool:
        return not self.reading or self.reading.choice.fill_gaps

    def _classifies(self, on: bool) -> bool:
        return self.reading is not None and self.reading.choice.classify == on

    def _is_decimal(self, mark: Mark) -> bool:
        return self.draft.options.decimal == mark

    def _list_targets(self, menu: Menu) -> None:
        if reading := self.reading:
            names = enumerate(column.name for column in reading.grid.columns)
            add_choices(menu, names, reading.choice.target, self._retarget)

    def _list_features(self, menu: Menu) -> None:
        if reading := self.reading:
            for index, column in enumerate(reading.grid.columns):
                possible = column.usable and index != reading.choice.target
                menu.add(
                    column.name, partial(self._toggle, index), index in reading.choice.features, possible
                )

    # What the user changes

    def _set_decimal(self, mark: Mark) -> None:
        self._load(self.draft.options._replace(decimal=mark))

    def _toggle(self, index: int) -> None:
        reading = self.reading
        if reading and reading.likely_targets:
            self._retarget(index)
        elif reading and index != reading.choice.target and reading.grid.columns[index].usable:
            self._amend_choice(features=tuple(sorted({*reading.choice.features} ^ {index})))

    def _retarget(self, index: int) -> None:
        """The features are suggested afresh, but for those that the user added or left out."""
        if reading := self.reading:
            grid, old = reading.grid, reading.choice
            usual, new = {*suggest_columns(grid, old.target).features}, suggest_columns(grid, index)
            features = ({*new.features} | ({*old.features} - usual)) - (usual - {*old.features}) - {index}
            self._choose(new._replace(features=tuple(sorted(features)), fill_gaps=old.fill_gaps))

    def _amend_choice(self, **changes: Any) -> None:
        if self.reading:
            self._choose(self.reading.choice._replace(**changes))

    def _choose(self, choice: ColumnChoice) -> None:
        if self.draft.stale:
            self._update(choice=choice)
            self._load(self.draft.options)
        elif reading := self.reading:
            self._runner.start(
                in_thread(partial(apply_choice, reading.grid, choice)), self._take, self._refuse
            )
            self._update(choice=choice, reading=reading._replace(choice=choice))

    def _load(self, options: ReadOptions) -> None:
        draft = dataclasses.replace(self.draft, options=options, question="", stale=True)
        job = in_thread(partial(draft.reread, self._read, raise_if_cancelled))
        self._runner.start(job, self._take, self._refuse)
        self._set_draft(draft)

    def _take(self, reading: Reading) -> None:
        self.table.show_reading(reading, self.width() - 2 * self.store.look.em)
        self._update(reading=reading, stale=False, choice=self.draft.choice and reading.choice)
        self._open_now()

    def _refuse(self, error: Exception) -> None:
        question = str(error) if isinstance(error, AmbiguousNumber) else self.draft.question
        if self.reading or question:
            reading = self.reading and self.reading._replace(outcome=str(error))
            self._update(question=question, reading=reading)
            self._open_now()
        else:
            self._open_timer.stop()
            self.reject()
            self.store.notify(f"{self._title}: {error}")

    def _open_now(self) -> None:
        self._open_timer.stop()
        if not self.isVisible():
            self.open()
            self.table.setFocus()

    def _update(self, **changes: Any) -> None:
        self._set_draft(dataclasses.replace(self.draft, **changes))

    def _set_draft(self, draft: TableDraft | None) -> None:
        drafts = {key: other for key, other in self.store.window.table_drafts.items() if key != id(self)}
        self.store.amend_window(table_drafts=drafts | ({id(self): draft} if draft else {}))

    def _accept(self) -> None:
        if self.busy:  # the last change is still being worked out
            QTimer.singleShot(20, self, self._accept)
        elif result := self._result():
            self.accept()
            self.store.table_accepted.emit(
                result.table, "\n".join(map(brief, (result.summary, *result.notes)))
            )

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._use.click()
        else:
            super().keyPressEvent(event)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._runner.cancel()
        super().hideEvent(event)
