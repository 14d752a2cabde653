"""The Softmax page. With the largest network it has ten classes, every comparison and a full bag."""

import time
from itertools import cycle

from PySide6.QtCore import QPoint

from actviz.state.animation import sweep_frames
from actviz.state.network.presets import start_scene
from actviz.state.pages.softmax.edits import with_masks
from actviz.state.schema.softmax import ANIMALS, MAX_DRAWS, MAX_FRUIT, Bag
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.softmax.bag import FruitBag
from actviz.ui.pages.softmax.flow import Flow
from actviz.ui.pages.softmax.jacobian import Jacobian
from actviz.ui.pages.softmax.plots import Curves
from tests.benchmarks.harness import gesture, job
from tests.softmax_scenes import COMPARISONS, scene_of


def _scene_view(user, **state):
    if user.scene.model != start_scene().model:
        state |= {"logits": ANIMALS, "compare": COMPARISONS, "bag": Bag((MAX_FRUIT,) * 3, MAX_DRAWS - 9000)}
    user.store.amend("softmax", **state)
    user.settle()


def _dragging(user, widget, start, stride):
    offsets = cycle([*range(1, 16), *range(14, -16, -1), *range(-14, 1)])
    user.hold(widget, start)
    return lambda _i: user.move(widget, start + QPoint(stride * next(offsets), 0))


def _dragging_a_logit(user, **state):
    _scene_view(user, **state)
    flow = user.find(Flow)
    return _dragging(user, flow, user.spot(flow, ("u", 1)), user.store.look.px(0.4))


def _dragging_across(user, widget):
    return _dragging(user, widget, widget.rect().center(), widget.width() // 40)


@gesture("softmax", continuous=True)
def drag_a_logit(user):
    return _dragging_a_logit(user)


@gesture("softmax", continuous=True)
def drag_with_the_jacobian(user):
    return _dragging_a_logit(user, detail="jacobian")


@gesture("softmax", continuous=True)
def drag_with_the_loss(user):
    return _dragging_a_logit(user, detail="loss")


@gesture("softmax", continuous=True)
def drag_on_the_curves(user):
    _scene_view(user, detail="curves")
    return _dragging_across(user, user.find(Curves))


@gesture("softmax", continuous=True)
def drag_the_temperature(user):
    _scene_view(user)
    return _dragging_across(user, user.find(Slider, "slider:temperature"))


@gesture("softmax", continuous=True)
def drag_the_shift(user):
    _scene_view(user)
    return _dragging_across(user, user.find(Slider, "slider:shift"))


@gesture("softmax", continuous=True)
def drag_a_count(user):
    _scene_view(user, detail="bag", source="log_counts")
    bag, em = user.find(FruitBag), user.store.look.em
    start = user.spot(bag, (1, 0))
    user.hold(bag, start)
    return lambda i: user.move(bag, start - QPoint(round(0.35 * em * (1 + i % 4)), 0))


@gesture("softmax", continuous=True)
def reveal_a_column(user):
    _scene_view(user)
    hidden = with_masks(user.scene, "exp", "total", "z")
    return lambda i: user.window.scene_view.advance(1) if i % 4 else user.store.view(hidden)


@gesture("softmax")
def open_a_detail(user):
    """Three of them are in a menu. Opening it is a click of its own."""
    _scene_view(user)
    entries = ("Curves", "Jacobian", "Cross-entropy", "")

    def open_menu(i):
        if entries[i % 4]:
            user.click("Details")

    return open_menu, lambda i: user.choose(entries[i % 4]) if entries[i % 4] else user.click("Fruit bag")


@gesture("softmax")
def add_and_remove_a_class(user):
    _scene_view(user)
    return lambda i: user.click("Add a class" if i % 2 else "Remove the last class")


@gesture("softmax")
def select_in_the_jacobian(user):
    _scene_view(user, detail="jacobian")
    heat = user.find(Jacobian)
    return lambda i: user.click(heat, user.spot(heat, (i % 3, i % 2)))


@gesture("softmax")
def draw_from_the_bag(user):
    _scene_view(user, detail="bag", source="log_counts")
    return lambda _i: user.click("Draw 1,000")


@job
def softmax_sweep():
    for count in (60, 600):
        start = time.perf_counter()
        sweep_frames(scene_of(), count)
        yield f"sweep_frames, {count} frames", f"{1000 * (time.perf_counter() - start):.1f} ms"
