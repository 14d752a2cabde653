"""The function picker: nine in one click, the rest in a searchable pop-up."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from actviz.core import trees
from actviz.core.activation import Definition
from actviz.core.catalogue import CATALOGUE, MAIN
from actviz.core.formulas.formula import EXAMPLE, formula
from actviz.core.formulas.tokens import FormulaError
from actviz.i18n import N_, _
from actviz.state.network import focus
from actviz.state.schema.base import Function
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.layout import Card, Column, Row
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.formula_box import formula_button
from actviz.ui.network.function_menu import GROUPS, typed_in


class Picker(Column):
    def __init__(self, store: Store) -> None:
        self._more = Button(store, N_("More"), self._open, checked=self._beyond_main, icon="down")
        buttons = [*(_button(store, each, partial(_pick, store)) for each in GROUPS[MAIN]), self._more]
        super().__init__(store, gap=0.35)
        self.box.addLayout(grid := QGridLayout())
        for index, button in enumerate(buttons):
            grid.addWidget(button, *divmod(index, 5))
            grid.setColumnStretch(index % 5, 1)

    def _beyond_main(self) -> bool:
        return focus.function(self.store.scene).activation.definition.group != MAIN

    def _open(self) -> None:
        popup = _AllFunctions(self.store, self)
        popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        popup.show()


class _AllFunctions(Card):
    """Typing searches every function, or is offered as a formula. Enter takes the first match."""

    def __init__(self, store: Store, parent: QWidget) -> None:
        self._search = QLineEdit(placeholderText=_("Search"), clearButtonEnabled=True)
        self._search.setAccessibleName(_("Search"))
        self._search.setMinimumHeight(store.look.px(2))
        self._list = Column(store, gap=0.35)
        own = Button(
            store,
            N_("Your own formula…"),
            self.close,
            checked=lambda: focus.function(store.scene).formula,
            tip=N_("Type any function of x. Each other letter becomes a slider"),
        )
        own.clicked.connect(partial(_start_typing, store))
        super().__init__(store, N_("All functions"), Row(store, (self._search, 1), own), self._list, None)
        self.setParent(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._search.textChanged.connect(self._fill)
        self._search.returnPressed.connect(self._take_first)
        self._fill()
        self.resize(max(parent.width(), store.look.px(28)), self.sizeHint().height())
        self._search.setFocus()

    def draw(self, sheet: Sheet) -> None:
        sheet.box(sheet.rect, "card", "axis", width=0.05, radius=0)

    def _matches(self) -> list[Definition]:
        wanted = _search_key(self._search.text())
        if not wanted or re.search(r"[+*/^|\\=<>]", self._search.text()):
            return []
        names = {
            each: [_search_key(text) for text in (each.name, _(each.title))] for each in CATALOGUE.values()
        }
        found = [
            each for each in names if any(wanted in text for text in (*names[each], _search_key(_(each.use))))
        ]
        return sorted(found, key=lambda each: (wanted not in names[each], wanted not in "".join(names[each])))

    def _formulas(self) -> tuple[str, Sequence[str]]:
        """A heading or an error, and the formulas that the text can mean. A function's name is no formula."""
        text, matches = self._search.text(), self._matches()
        words = re.fullmatch(r"[\w\s-]*", text)
        try:
            f = formula(text)
        except FormulaError as mistake:
            return (
                ("", ()) if matches or (words and not mistake.readings) else (mistake.cause, mistake.readings)
            )
        if matches and (text.strip().isalpha() or not trees.varies(f.definition.value.tree)):
            return "", ()
        return _("Your own formula"), [f.definition.typed]

    def _fill(self) -> None:
        store, (title, formulas), rows = self.store, self._formulas(), list[QWidget]()
        groups = {N_("Matches"): self._matches()} if self._search.text() else dict(list(GROUPS.items())[1:])
        if title:
            rows.append(Label(store, lambda: title, bold=bool(formulas), wraps=True))
            rows += [formula_button(store, text, self._choose_formula) for text in formulas]
            groups = {group: definitions for group, definitions in groups.items() if definitions}
        for group, definitions in groups.items():
            rows.append(Label(store, group if definitions else N_("No function matches"), bold=True))
            buttons: list[QWidget] = [_button(store, each, self._choose) for each in definitions]
            buttons += [QWidget() for _gap in range(-len(buttons) % 3)]
            even = [(button, 1) for button in buttons]  # but a long name gets the room that it needs
            rows += [Row(store, *even[start : start + 3], gap=0.35) for start in range(0, len(even), 3)]
        self._list.replace(*rows)

    def _take_first(self) -> None:
        title, formulas = self._formulas()
        if len(formulas) == 1:
            self._choose_formula(formulas[0])
        elif not title and (matches := self._matches()):
            self._choose(Function.named(matches[0].name))

    def _choose_formula(self, text: str) -> None:
        try:
            self._choose(Function.of(formula(text)))
        except FormulaError:  # this reading is itself ambiguous
            self._search.setText(text)

    def _choose(self, function: Function) -> None:
        self.close()
        _pick(self.store, function)


def _search_key(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _pick(store: Store, function: Function) -> None:
    store.edit(focus.pick_function(store.scene, function))


def _start_typing(store: Store) -> None:
    """Go back to the latest typed formula, so that a look at a built-in does not lose it."""
    history = store.history
    recent = (focus.function(work.scene) for work in reversed([*history.past, *history.future, history.now]))
    formulas = [*(function for function in recent if function.formula), *typed_in(store.scene)]
    _pick(store, formulas[0] if formulas else Function.of(formula(EXAMPLE)))
    store.focus_requested.emit("formula")


def _button(store: Store, definition: Definition, choose: Callable[[Function], object]) -> Button:
    return Button(
        store,
        definition.title,
        lambda: choose(Function.named(definition.name)),
        checked=lambda: focus.function(store.scene).name == definition.name,
        tip=definition.use,
    )
