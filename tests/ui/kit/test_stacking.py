"""What lies over a card stays over it."""

from PySide6.QtCore import QPoint

from actviz.ui.kit.layout import Card
from actviz.ui.kit.live import Drawn
from tests.ui.audit import describe_stale_pixels


def test_a_card_in_which_something_moves_does_not_paint_over_its_fill_button(launch):
    user = launch(size=(1024, 768))
    user.move(user.find(Card, "Network"), QPoint(5, 5))
    user.settle()
    for card in user.all(Card):
        for child in (each for each in user.all(Drawn, card) if each.parent() is card):
            child.move(child.pos() + QPoint(0, 1))
        card.update()
        user.settle()
    assert not describe_stale_pixels(user.window)
