"""Letting one card fill its page. Every card with a key can, on any page, with no code of the page's."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt

from actviz.i18n import _
from actviz.state.schema.scene import PageName
from actviz.ui.kit.controls import Button
from actviz.ui.kit.layout import Card, Column, Page
from actviz.ui.kit.store import Store


class CardFiller(QObject):
    """Hides what stands beside the card that the scene names. A card of controls, which has no key, stays."""

    def __init__(self, store: Store, page: Page, name: PageName) -> None:
        super().__init__(page)
        self._store, self._page, self._name = store, page, name
        self.card: Card | None = None
        """The card that fills the page."""
        self._covered: list[Column] = []
        self._button: _FillButton | None = None
        page.card_entered.connect(self._offer)

    def cards(self) -> list[Card]:
        """Those that the page shows when none fills it, in the order of the layouts."""
        return [card for card in _cards_in(self._page) if card.key and self._is_wanted(card)]

    def fill(self, card: Card | None) -> None:
        self._store.view(self._store.scene.with_filling_card(self._name, card.key if card else ""))

    def fill_next(self) -> None:
        """Each card in turn, then all together."""
        order = [None, *self.cards(), None]
        self.fill(order[order.index(self.card) + 1])

    def sync(self) -> None:
        if not self._arrange():  # the page may make the card later in this change
            self._store.draw_when_ready(self._arrange_again)

    def _arrange_again(self) -> None:
        self._arrange()

    def _arrange(self) -> bool:
        """False if the page lacks the card that the scene names."""
        key = self._store.scene.filling_card(self._name)
        if not (self.card.key == key and self._is_wanted(self.card) if self.card else not key):
            self._release()
            if card := next((card for card in self.cards() if card.key == key), None):
                self._enlarge(card)
        return bool(self.card or not key)

    def _enlarge(self, card: Card) -> None:
        self.card = card
        for part, parent in pairwise([*_path(card, self._page), self._page]):
            part.set_filling(True)
            self._covered += [
                other
                for other in parent.findChildren(Column, options=Qt.FindChildOption.FindDirectChildrenOnly)
                if other not in (part, card.companion) and not (isinstance(other, Card) and not other.key)
            ]
        for other in self._covered:
            other.set_covered(True)
        self._offer(None)

    def _release(self) -> None:
        card, self.card, covered, self._covered = self.card, None, self._covered, []
        if card:
            for part in _path(card, self._page):
                part.set_filling(False)
            for other in covered:
                other.set_covered(False)
            self._offer(None)

    def _is_wanted(self, card: Card) -> bool:
        return all(part.is_wanted() for part in _path(card, self._page))

    def _offer(self, pointed_at: Card | None) -> None:
        """The button stands at the corner of the card that fills the page, or else of the one pointed at."""
        card = self.card or (pointed_at if pointed_at and pointed_at.key else None)
        if card and not self._store.look.bare:
            self._button = self._button or _FillButton(self._store, self._page, self)
        if self._button:
            self._button.move_to(card)


def _path(card: Card, page: Page) -> list[Column]:
    """The card and what holds it, up to the page."""
    path: list[Column] = [card]
    while isinstance(parent := path[-1].parentWidget(), Column) and parent is not page:
        path.append(parent)
    return path


def _cards_in(column: Column) -> Iterator[Card]:
    for index in range(column.box.count()):
        child = item.widget() if (item := column.box.itemAt(index)) else None
        if isinstance(child, Card):
            yield child
        elif isinstance(child, Column):
            yield from _cards_in(child)


class _FillButton(Button):
    def __init__(self, store: Store, page: Page, filler: CardFiller) -> None:
        self._card: Card | None = None
        self._watched: list[Column] = []
        super().__init__(
            store,
            lambda: _("Show all panels") if filler.card else _("Fill the window"),
            lambda: filler.fill(None if filler.card else self._card),
            icon=lambda: "shrink" if filler.card else "expand",
            quiet=True,
        )
        self._page = page
        self.setParent(page)
        self.editor_only()

    def move_to(self, card: Card | None) -> None:
        for part in self._watched:
            part.removeEventFilter(self)
        self._card, self._watched = card, _path(card, self._page) if card else []
        for part in self._watched:  # a card gets no event when its whole row moves
            part.installEventFilter(self)
        self._place()
        self.set_covered(card is None)
        self.setVisible(bool(card) and self.is_wanted())  # the first time, no layout shows it
        self.sync()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        elif event.type() == QEvent.Type.HideToParent:
            self.move_to(None)
        return False

    def _place(self) -> None:
        if self._card:
            corner = self._card.mapTo(self._page, QPoint(self._card.width(), 0))
            side = self.sizeHint().width()
            self.setGeometry(corner.x() - side, max(0, corner.y() - side // 2), side, side)
            self.raise_()

    def sizeHint(self) -> QSize:
        """It fits between the contents of neighbouring cards."""
        return QSize(self.store.look.px(1.6), self.store.look.px(1.6))
