"""A frame skips what a change cannot affect, and still shows what a fresh drawing would."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage, QPainter

from actviz.state.difference import differs_only_in_numbers
from actviz.state.network import edits, focus
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.damage import find_damage
from actviz.ui.kit.layout import Row
from actviz.ui.kit.shapes import Box, Rect, show_all
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.slider import Slider
from actviz.ui.kit.theme import Look
from actviz.ui.network.diagram import Diagram


def test_a_part_runs_again_only_for_other_arguments_or_another_look(qapp):
    calls, look = [], Look()

    @part
    def draw(sheet, text):
        calls.append(text)
        sheet.spot(text, sheet.rect)
        return sheet.text(0, 0, text)

    sheet, frames = Sheet(look), []
    for text, now in [("a", look), ("a", look), ("b", look), ("a", look), ("a", Look("dark"))]:
        sheet = sheet.follow_with(now, 100, 50)
        frames.append((draw(sheet, text), sheet.shapes, sheet.spots))
    assert calls == ["a", "b", "a", "a"]
    assert frames[0] == frames[1] == frames[3] != frames[4]


@pytest.mark.parametrize("seed", range(30))
def test_painting_only_the_damage_gives_the_whole_new_picture(qapp, seed):
    """Shapes come, go, repeat and change places in the stack."""
    random = np.random.default_rng(seed)
    pool = [Box(Rect(*random.integers(1, 40, 4).tolist()), f"#{40 * k + 10:02x}8040") for k in range(6)]

    def paint(image, shapes, area):
        with QPainter(image) as painter:
            painter.setClipRect(area)
            painter.fillRect(area, "white")
            show_all(painter, shapes)

    screen, whole = (QImage(90, 90, QImage.Format.Format_RGB32) for _ in range(2))
    before, areas = [], []
    screen.fill("white")
    for _frame in range(12):
        after = [pool[k] for k in random.integers(0, 6, random.integers(3, 6))]
        for area in find_damage(before, areas, after):
            paint(screen, after, area)
        paint(whole, before := after, whole.rect())
        assert screen == whole and areas == [shape.area() for shape in after]
    assert find_damage(before, areas, list(before)) == []


def test_only_real_numbers_may_differ():
    scene = start_scene()
    weight = replace(scene, model=edits.with_value(scene.model, Cell("weight", 1, 2, 3), 7.5))
    assert differs_only_in_numbers(scene, weight)
    assert differs_only_in_numbers(scene, focus.with_parameter(scene, "a", -0.5))
    for other in (
        replace(scene, model=edits.resize(scene.model, 1, 5)),
        focus.with_function(scene, Function.named("leaky_relu")),
        focus.select(scene, Cell("unit", 0, 3)),
        scene.amend("explore", probe=1.0),
        replace(scene, masked=("u:0:0",)),
    ):
        assert not differs_only_in_numbers(scene, other)


@pytest.mark.parametrize("dragged", ["slider", "weight"])
def test_each_frame_of_a_drag_has_the_pixels_of_a_new_window(launch, dragged):
    user = launch(focus.select(start_scene(), Cell("weight", 0, 1, 0)), size=(1366, 768))
    widget = user.find(Slider, "slider:a") if dragged == "slider" else user.find(Diagram)
    start = QPoint(30, 10) if dragged == "slider" else user.spot(widget, Cell("weight", 0, 1, 0))
    user.hold(widget, start)
    for step in range(1, 7):
        user.move(widget, start + QPoint(15 * step, 0))
    screen, page = user.window.screen(), user.window.scene_view.page
    area = page.rect().translated(page.mapTo(user.window, QPoint()))
    shown = screen.grabWindow(user.window.winId()).copy(area).toImage()
    assert shown == page.grab().toImage().convertToFormat(shown.format())
    text, scene = user.text(user.find(Diagram)), user.scene
    user.release(widget, start + QPoint(90, 0))
    fresh = launch(scene, size=(1366, 768))
    assert scene != start_scene() and text == fresh.text(fresh.find(Diagram))


@pytest.mark.parametrize("ending", ["rest", "release"])
def test_a_button_catches_up_with_a_drag(launch, ending):
    """The sample's button names the Iris row again once its input is back."""
    user = launch()
    diagram = user.find(Diagram)
    start = user.spot(diagram, Cell("input"))

    def names_the_row():
        return any("Iris row 72" in button.text() for button in user.all(Button))

    user.hold(diagram, start)
    user.move(diagram, start + QPoint(70, 0))
    assert not names_the_row()
    user.move(diagram, start)
    if ending == "rest":
        user.wait(names_the_row, seconds=10)
    user.release(diagram, start)
    assert names_the_row()


@pytest.mark.parametrize(
    "text", ["−2.180", "4.2×10⁻¹⁸", "Row 72: AVA office", "ユニット 12", "x²", "1e\u0301"]
)
def test_text_on_the_screen_is_the_text_of_an_export(user, text):
    sheet = Sheet(user.store.look)
    sheet.text(5, 20, text.replace("2", "9"), bold=True)
    sheet.text(5, 50, text, bold=True)
    images = []
    for method in ("paint", "show"):
        images.append(image := QImage(300, 70, QImage.Format.Format_RGB32))
        image.fill("white")
        with QPainter(image) as painter:
            for shape in sheet.shapes:
                getattr(shape, method)(painter)
    assert images[0] == images[1]


def test_a_widget_never_reads_a_state_that_its_condition_rules_out(launch):
    """Showing its neighbour resizes it, so it must be hidden first."""
    user, read = launch(size=(1024, 768)), set()
    store = user.store

    def page():
        read.add(store.scene.page)
        return store.scene.page

    neighbour = Label(store, lambda: "neighbour").when(lambda: store.scene.page != "explore")
    label = Label(store, page).when(lambda: store.scene.page == "explore")
    row = Row(store, (neighbour, 1), (label, 1))
    row.setParent(user.window)
    row.resize(400, 40)
    row.show()
    user.press("Ctrl+2")
    assert user.texts(row) == ["neighbour"] and read == {"explore"}


@pytest.mark.parametrize("seed", range(8))
def test_a_box_covers_only_pixels_that_get_its_fill(user, seed):
    random = np.random.default_rng(seed)
    fill = random.choice(["#ff0000", "#ff0000", "#80ff0000"])
    box = Box(Rect(3, 3, 50, 40), str(fill), "#000000", random.uniform(1, 4), random.uniform(0, 30))
    image = QImage(56, 46, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        show_all(painter, [box])
    covered = {image.pixel(x, y) for x in range(56) for y in range(46) if box.covers(QRect(x, y, 1, 1))}
    assert covered == ({0xFFFF0000} if fill == "#ff0000" else set())


def test_a_hidden_label_is_measured_without_asking_for_its_text(user):
    texts = ["The next step"]
    label = Label(user.store, lambda: texts[0])
    label.setParent(user.window)
    label.show()
    size = label.sizeHint()
    label.hide()
    texts.clear()
    assert label.sizeHint() == size
