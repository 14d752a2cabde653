"""A short run of the random user. An exception in a slot or a warning from Qt fails it too."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from actviz.formats.lesson_file import built_in
from actviz.ui.export.registry import FORMATS
from actviz.ui.scene.page_table import PAGES
from tests.ui.monkey.monkey import Monkey


def run(monkey, errand=(), then=0):
    """An errand to its end, and then some actions by chance."""

    def follow():
        yield from errand
        ended.append(True)
        yield

    ended, monkey.errand = [], follow()
    while not ended or (then := then - 1) >= 0 or monkey.is_busy():
        monkey.act()
        monkey.check()


def test_a_random_user_sees_right_numbers_and_fresh_drawings_everywhere(launch):
    monkey = Monkey(launch(built_in("start"), (1024, 768)), seed=0)
    errands = monkey.errands
    run(monkey, errands.turn_scene(), then=30)
    for page in PAGES:
        run(monkey, errands.go_to_page(page), then=15)
    for view in ("Curve", "Space", "Landscape"):
        run(monkey, errands.view_shape(view), then=15)
    for errand in ("draw_digit", "write_lesson", "save_and_reopen", "follow_course", "practise", "present"):
        run(monkey, getattr(errands, errand)(), then=15)
    assert {"explore", "softmax", "train", "depth", "digits", "course", "(in Present)"} <= {*monkey.places}
    assert monkey.done["saved and reopened"] and monkey.checks["described in the middle of a drag"]


def test_a_random_user_gets_through_the_file_dialogs(launch):
    monkey = Monkey(launch(size=(1024, 768)), seed=0)
    errands = monkey.errands
    errands.cancelling = errands.damaging = errands.impatience = 0
    names = [name for name, each in FORMATS.items() if name == "figure" or not each.options]
    for name in names:
        run(monkey, errands.export(name))
    for kind in ("model", "table"):
        run(monkey, errands.open_file(kind))
    assert sum(count for thing, count in monkey.done.items() if thing.startswith("exported")) == len(names)
    assert monkey.places["(with an imported model)"] and monkey.places["TablePreview"]


def test_a_click_reaches_a_pop_up_that_lies_over_the_notice(user):
    user.store.notify("A notice")
    user.click("More")
    popup, notice = QApplication.activePopupWidget(), user.window.notice
    popup.move(notice.mapToGlobal(notice.rect().center() + QPoint(5, 0)))
    user.click(popup, QPoint(3, 3))
    assert QApplication.activePopupWidget() is popup
