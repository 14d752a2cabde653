"""The learning rates that Present offers."""

from actviz.state import numbers, questions
from actviz.ui.kit.controls import add_choices
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


def add_rates(store: Store, menu: Menu) -> None:
    rate = questions.learning_rate(store.scene) or 0
    rates = [(each, numbers.trimmed(each, 6)) for each in sorted({*questions.USUAL_RATES, rate})]
    add_choices(menu, rates, rate, lambda new: store.edit(questions.with_learning_rate(store.scene, new)))
