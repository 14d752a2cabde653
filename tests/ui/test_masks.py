"""A value hidden as "?" shows nowhere. The tests find what is maskable, so they cover new values."""

import re
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from actviz.formats.csv_export import curves_csv, trace_csv
from actviz.formats.latex import arithmetic_latex
from actviz.state import masks, numbers
from actviz.state.network import edits
from actviz.state.network.presets import presets, start_scene
from actviz.state.notation import Notation
from actviz.state.pages.shape.curve_edits import curve_model
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import PAGES, Lesson
from actviz.state.schema.softmax import Bag, Comparison
from actviz.state.training.descent import go_to_step
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.shapes import Group, Line, Text
from actviz.ui.network.diagram import Diagram
from actviz.ui.network.explanations import explain_term
from actviz.ui.pages.explore.matrices import Matrices
from actviz.ui.pages.softmax.bag import FruitBag
from actviz.ui.pages.softmax.flow import Flow
from tests.softmax_scenes import scene_of
from tests.state.training.test_descent import deep, work
from tests.ui.pages.shape.test_space_view import space_scene
from tests.ui.user import text_shapes

NOTATION = Notation(digits=6)
NUMBER = re.compile(r"([−-]?\d+\.(\d+))(%?)")


def network(*functions):
    """Two units a layer, with numbers that share no digits by chance. Every sum is positive: ReLU copies."""
    random, model = np.random.default_rng(3), presets()["xor"]

    def row():
        return tuple(random.uniform(0.2, 0.9, 2).round(5).tolist())

    layers = tuple(
        replace(
            model.layers[0], weights=FrozenArray([row(), row()]), biases=row(), function=Function.named(name)
        )
        for name in functions
    )
    model = replace(model, layers=layers, inputs=row(), target=(1.0, 0.0), output_names=model.input_names)
    return replace(start_scene(), model=model).amend("explore", all_weights=True, selection=Cell("unit"))


def views():
    """Each entry is one set of numbers, in every view that shows some of them."""
    relu = network("relu", "softmax").amend("softmax", source="network", compare=("identity", "sigmoid"))
    output = relu.amend("explore", selection=Cell("unit", 1, 1))
    tanh = network("tanh", "identity").amend("explore", backward=True)
    tanh = tanh.amend("explore", probe=0.75, pins=(Function.named("sigmoid"),))
    own = scene_of(2.71234, 1.41321, 0.57216, compare=get_args(Comparison), shift=0.3)
    bag = scene_of(source="log_counts", detail="bag", bag=Bag((3, 7, 13), 997))
    depth = replace(start_scene(), page="depth").amend("depth", layers=3, units=8, bias=-0.12347)
    model = curve_model(Function.named("tanh"), (-1.234, -1.618), (-2.718, 1.414), 3.142)
    model = edits.with_value(model, Cell("weight"), 1.732)
    model = edits.with_value(model, Cell("weight", 0, 1), 2.236)
    curve = replace(start_scene(), page="shape", model=model).amend("train", data="curve")
    space = space_scene().amend("model", inputs=(0.234, -0.567))
    cells = [cell for cell in edits.editable_cells(space.model) if cell.kind != "input" and not cell.layer]
    for cell, value in zip(cells, (1.732, 2.236, 1.414, -1.618, 2.718, 3.142), strict=True):
        space = replace(space, model=edits.with_value(space.model, cell, value))
    small = edits.randomise(edits.resize(start_scene().model, 0, 64), 3)
    small = replace(small, inputs=tuple(np.random.default_rng(1).uniform(0, 0.4, 64).round(4).tolist()))
    digits = replace(start_scene(), page="digits", model=small)
    return {
        "forward": [relu, output, output.amend("explore", matrices=True), replace(relu, page="softmax")],
        "backward": [tanh, tanh.amend("explore", selection=Cell("bias", 1, 1))],
        "softmax": [own.amend("softmax", detail=detail) for detail in ("curves", "jacobian", "loss")],
        "bag": [bag],
        "curve": [curve],
        "landscape": [go_to_step(work(deep(optimiser="momentum", rate=0.37)), 3)],
        "space": [space],
        "layers": [depth],
        "detector": [depth.amend("depth", view="detector")],
        "digits": [digits, digits.amend("explore", selection=Cell("unit", 1, 1))],
        "train": [replace(network("tanh", "softmax"), page=page) for page in ("explore", "train")],
    }


def show(user, scene, *masked):
    user.store.view(replace(scene, masked=masked))
    user.wait()
    return user.all(Drawn, user.window.scene_view.page)


def maskable(user, scenes):
    """Each mask, with the numbers that stand in its spots."""
    found = {}
    for scene in scenes:
        for widget in show(user, scene):
            for spot in filter(lambda spot: spot.mask, widget.spots):
                inside = [
                    t.text for t in text_shapes(widget.shapes) if spot.rect.contains(t.x + 2, t.baseline)
                ]
                found.setdefault(spot.mask, []).append((scene, widget, inside))
    return found


def everything_written(user, widgets):
    yield from user.texts(user.window.scene_view.page)
    for canvas in (widget for widget in widgets if isinstance(widget, Canvas)):
        spots = (canvas.spot_at(spot.rect.cx, spot.rect.cy) for spot in canvas.spots)
        yield from (spot.tip for spot in spots if spot)
    for widget in widgets:
        terms = {term for term, _rect in widget.terms}.union(*(cloud.terms[:5] for cloud in widget.clouds()))
        for term in terms:
            symbol, text = widget.explain(term) or explain_term(user.store.work, NOTATION, term)
            yield from (text, *(run.text for run in symbol))
    for widget in user.all(QWidget, user.window.scene_view.page):
        yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription())
    if user.scene.page == "explore":
        yield arithmetic_latex(user.scene, NOTATION)


def spellings(value, texts):
    """The texts that have `value` rounded to four or more figures, also as a percentage."""
    return [
        text
        for text in texts
        for figure, decimals, percent in NUMBER.findall(text)
        if len(figure.lstrip("−-0.").replace(".", "")) >= 4
        and abs(numbers.read_shown(figure) - value * (100 if percent else 1)) <= 0.501 * 10 ** -len(decimals)
    ]


def marks(shapes):
    for shape in shapes:
        if isinstance(shape, Group):
            yield from marks(shape.shapes)
        elif not isinstance(shape, Text):
            yield shape


def marks_on(user, scene, *masked):
    return {mark for widget in show(user, scene, *masked) for mark in marks(widget.shapes)}


@pytest.fixture
def user(launch):
    user = launch(notation=NOTATION)
    user.window.setUpdatesEnabled(False)  # the shapes are read, not the pixels
    return user


def test_every_page_is_searched():
    assert {scene.page for scenes in views().values() for scene in scenes} == set(PAGES) - {"lessons"}


@pytest.mark.parametrize("name", [name for name in views() if name != "train"])
def test_a_hidden_value_is_written_nowhere(user, name):
    scenes = views()[name]
    found = maskable(user, scenes)
    assert found
    for mask, places in found.items():
        values, written = list(masks.values_at(scenes[0], mask)), []
        before = [text for _scene, _widget, inside in places for text in inside]
        for scene in scenes:
            written += everything_written(user, show(user, scene, mask))
        assert any("?" in text for text in written), mask
        if not values:  # a picture, or a row of figures
            values = [
                numbers.read_shown(text) for text in before if NUMBER.fullmatch(text) and "%" not in text
            ]
        elif not mask.startswith("gradient"):  # the diagram rounds those that it has no room for
            assert any(spellings(value, before) for value in values), f"{mask} stands for another number"
        written += [trace_csv(user.scene, NOTATION).decode(), curves_csv(user.scene).decode()][
            : 1 + ("probe" in mask)
        ]
        assert not [(mask, text) for value in values for text in spellings(value, written)]


@pytest.mark.parametrize("name", ["forward", "backward", "softmax"])
def test_no_bar_or_mark_follows_a_hidden_value(user, name):
    """Change each maskable number that can be edited, and hide all that changes with it."""
    scenes = views()[name]
    found, tried = maskable(user, scenes), set()
    for mask, [(scene, widget, _inside), *_others] in found.items():
        show(user, scene)
        key = next(spot.key for spot in widget.spots if spot.mask == mask)
        if not (isinstance(widget, Canvas) and (quantity := widget.quantity(key))):
            continue
        if (kind := tuple(mask.split(":")[:2])) in tried:  # one weight of each layer is enough
            continue
        tried.add(kind)
        quantity.put(-7.31234)
        edited = user.scene
        if edited.softmax.source != scene.softmax.source:
            continue
        values = {key: masks.values_at(scene, key) for key in found}
        changed = [key for key, old in values.items() if not old or old != masks.values_at(edited, key)]
        for view in scenes:
            other = replace(view, model=edited.model).amend("softmax", logits=edited.softmax.logits)
            assert not marks_on(user, view, *changed) ^ marks_on(user, other, *changed), (mask, view.page)
    assert tried


def test_a_hidden_weights_edge_tells_nothing_on_train(user):
    scene, cell = views()["train"][1], Cell("weight", 0, 1, 0)
    other = replace(scene, model=edits.with_value(scene.model, cell, -3))

    def changed_edges(*masked):
        return [m for m in marks_on(user, scene, *masked) ^ marks_on(user, other, *masked) if type(m) is Line]

    assert changed_edges() and not changed_edges("weight:0:1:0")


def test_the_peachs_probability_hides_and_shows_in_both_places(user):
    show(user, scene_of(source="log_counts", detail="bag"))
    bag, flow = user.find(FruitBag), user.find(Flow)
    user.right_click(bag, user.spot(bag, "softmax:bag:0"))
    user.choose("Hide as")
    assert "0.300000" not in user.text() and "? 3.000000 / 10.000000 =" in user.text()
    user.click(flow, user.spot(flow, "softmax:z:0"))
    assert user.texts().count("0.300000") == 2


def test_a_hidden_zero_leaves_other_zeros_and_a_hidden_result_leaves_what_was_typed(user):
    dead = replace(start_scene().model.layers[0], function=Function.named("relu"), biases=(-99,) * 4)
    scene = start_scene().amend("model", layers=(dead, *start_scene().model.layers[1:]))
    show(user, scene, "z:0:1")
    assert user.texts(user.find(Diagram)).count("?") == 1
    show(user, scene_of(2.5, 1.5, compare=("identity",)), "softmax:identity")
    assert user.texts(user.find(Flow)).count("2.5") == 1


def test_the_probe_and_a_unit_at_the_same_place_hide_together(user):
    scene = network("tanh", "identity")
    u, z = float(scene.model.trace.u[0][0]), float(scene.model.trace.z[0][0])
    for mask in ("z:0:0", "probe:value"):
        assert not spellings(z, everything_written(user, show(user, scene.amend("explore", probe=u), mask)))


def test_a_hidden_weight_is_copied_as_a_question_mark(user):
    scene = network("tanh", "identity").amend("explore", matrices=True, selection=Cell("weight", 0, 0, 1))
    show(user, scene, "weight:0:0:1")
    user.find(Matrices).setFocus()
    user.press("Ctrl+C")
    assert QGuiApplication.clipboard().text() == "?"
    user.press("Ctrl+A", "Ctrl+C")
    assert QGuiApplication.clipboard().text().split("\t")[1] == "?"


def test_the_clicker_shows_one_number_with_one_click(launch):
    scene = replace(network("relu", "softmax"), masked=("u:0:0", "z:0:0", "z:1:0"))
    user = launch(Lesson(scenes=(scene,)))
    user.press("PgDown")
    assert user.scene.masked == ("z:1:0",)
    user.press("PgUp")
    assert user.scene == scene
