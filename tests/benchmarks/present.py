"""A talk: the clicker, the bar, and filling the screen with a card."""

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtGui import QCursor

from actviz.state.network import stepper
from tests.benchmarks.harness import gesture
from tests.benchmarks.lessons import with_scenes


def present(user):
    size = user.window.size()
    user.press("F5")
    user.window.showNormal()
    user.window.resize(size)
    user.settle()


@gesture("explore")
def click_through_the_steps(user):
    user.store.view(stepper.go_to(replace(user.scene, masked=()), 0))
    present(user)
    return lambda index: user.press("Left" if index % 4 > 1 else "Right")


@gesture("explore")
def fill_the_screen_with_a_card(user):
    present(user)
    return lambda _index: user.press("F")


@gesture("explore", continuous=True)
def move_the_pointer_in_present(user):
    present(user)
    return lambda index: user.move(user.window, QPoint(300 + 10 * (index % 20), 300))


@gesture("explore", continuous=True)
def move_the_spotlight(user):
    """Its timer would look at the cursor once a frame."""
    present(user)
    user.press("S")

    def move(index):
        QCursor.setPos(user.window.mapToGlobal(QPoint(300 + 30 * (index % 40), 500)))
        user.window.presenter.spotlight._follow_pointer()

    return move


@gesture("explore")
def blank_the_screen(user):
    present(user)
    return lambda _index: user.press("B")


@gesture("explore")
def list_the_keys(user):
    present(user)
    return lambda _index: user.press("F1")


@gesture("explore")
def skip_a_scene(user):
    with_scenes(user)
    present(user)
    return lambda _index: user.press("Shift+Right")


@gesture("explore")
def enter_and_leave_present(user):
    return lambda index: user.press("Esc" if index % 2 else "F5")
