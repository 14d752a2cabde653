import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.formats.migrations.version_1 import upgrade_lesson
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.scene import PAGES
from actviz.ui.kit.controls import Button
from actviz.ui.kit.layout import Card
from actviz.ui.network.diagram import Diagram
from actviz.ui.pages.explore.function_panel import FunctionPanel
from actviz.ui.scene.render import panels
from tests.ui.audit import layout_faults

START = start_scene().amend("softmax", detail="curves")
SCENES = {page: replace(START, page=page) for page in PAGES if page != "lessons"}
SCENES["race"] = SCENES["train"].amend("train", rivals=(Function.named("tanh"),))
SCENES["detector"] = SCENES["depth"].amend("depth", view="detector")


def places(user):
    return {card: (card.mapTo(user.window, QPoint()), card.size()) for card in user.all(Card)}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_f_fills_the_page_with_each_card_in_turn_and_then_puts_all_back(launch, scene):
    user = launch(scene, size=(1280, 720), present=True)
    user.wait()
    before, waiting = places(user), set(panels(user.window))
    for _card in range(len(waiting)):
        user.press("F")
        card, *others = panels(user.window)
        assert others in ([], [card.companion]) and card.width() > 1240 and card.height() > 450
        assert layout_faults(user.window) == [], card.key
        waiting.remove(card)
    user.press("F")
    assert places(user) == before and user.scene == scene


def test_the_button_follows_the_pointer_to_a_cards_corner(user):
    assert not [each for each in user.all(object) if each.accessibleName() == "Fill the window"]
    for panel, other in ((FunctionPanel, Diagram), (Diagram, FunctionPanel)):
        user.move(user.find(panel), QPoint(40, 40))
        user.settle()
        user.click("Fill the window")
        assert user.find(panel).width() > 1800 and not user.all(other)
        button = user.find(Button, "Show all panels")
        assert button.mapTo(user.window, button.rect().topRight()).x() < user.window.width() - 10
        user.click(button)
        assert user.all(other)


def test_the_button_stays_at_the_corner_when_a_whole_row_of_cards_moves(launch):
    user = launch(replace(start_scene(), page="softmax"), size=(1920, 1080))
    card = next(card for card in user.all(Card) if card.key == "arithmetic")
    user.move(card, QPoint(40, 40))
    user.settle()
    button, tops = user.find(Button, "Fill the window"), set()
    for height in (1080, 1100, 1130):
        user.window.resize(1920, height)
        user.settle()
        tops.add(top := card.mapTo(user.window, QPoint()).y())
        assert button.mapTo(user.window, button.rect().center()).y() == pytest.approx(top, abs=1)
    assert len(tops) == 3


def test_a_card_that_goes_away_or_comes_later_leaves_no_empty_page(launch):
    user = launch(SCENES["train"].with_filling_card("train", "race"))
    assert len(panels(user.window)) == 4
    user.click("Race")
    assert [card.key for card in panels(user.window)] == ["race"]
    user.click("Race")
    assert len(panels(user.window)) == 4


def test_version_1_named_the_cards_in_each_pages_state():
    scene = {"explore": {"panels": "network"}, "softmax": {"detail_only": True}}
    upgrade_lesson({"scenes": [scene]})
    assert scene == {"explore": {}, "softmax": {}, "filled": ["explore:network", "softmax:detail"]}
