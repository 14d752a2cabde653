"""The cards that unfold on request."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from actviz.i18n import N_, _
from actviz.state.pages.softmax.edits import clear_draws, with_draws
from actviz.state.schema.softmax import MAX_DRAWS, Detail
from actviz.ui.kit.controls import HEIGHT, Button, Label, MenuButton, add_choices
from actviz.ui.kit.layout import Card, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.play import PlayButton
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.bag import FruitBag
from actviz.ui.pages.softmax.controls import DETAILS
from actviz.ui.pages.softmax.jacobian import Jacobian
from actviz.ui.pages.softmax.plots import Curves, LossCurve
from actviz.ui.pages.softmax.view import figures_in


class _Title(Label):
    """As tall as a button, so that it stands in one place with or without them."""

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.store.look.px(HEIGHT))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())


def detail_card(store: Store, detail: Detail) -> Card:
    def title() -> str:
        if detail != "curves":
            return _(DETAILS[detail][0])
        figures = figures_in(store)
        return _("As the logit of “{name}” moves").format(name=figures.logits[figures.selected].name)

    controls = _bag_buttons(store) if detail == "bag" else [_true_class(store)] if detail == "loss" else []
    view = {"bag": FruitBag, "curves": Curves, "jacobian": Jacobian, "loss": LossCurve}[detail](store)
    top = Row(store, _Title(store, title, size=1.15, bold=True), None, *controls)
    return Card(store, DETAILS[detail][0], top, (view, 1), gap=0.3, key="detail")


def _bag_buttons(store: Store) -> list[QWidget]:
    def draws() -> int:
        return store.scene.softmax.bag.draws

    def draw(more: int) -> bool:
        store.edit(with_draws(store.scene, more))
        return can_draw()

    def can_draw() -> bool:
        return draws() < MAX_DRAWS

    return [
        Button(store, N_("Draw one"), lambda: draw(1), enabled=can_draw),
        Button(store, N_("Draw 1,000"), lambda: draw(1000), enabled=can_draw, style="primary"),
        PlayButton(store, N_("Keep drawing, ever faster"), 120, lambda _first: draw(1 + draws() // 20)),
        Button(
            store,
            N_("Clear the tally"),
            lambda: store.edit(clear_draws(store.scene)),
            enabled=draws,
            icon="reset",
            quiet=True,
        ),
    ]


def _true_class(store: Store) -> MenuButton:
    def text() -> str:
        figures = figures_in(store)
        return _("True class: {name}").format(name=figures.logits[figures.true_class].name)

    def fill(menu: Menu) -> None:
        figures = figures_in(store)
        names = [(k, str(logit.name)) for k, logit in enumerate(figures.logits)]
        add_choices(menu, names, figures.true_class, lambda k: store.amend("softmax", true_class=k))

    return MenuButton(store, text, fill)
