import re
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.core.training import score
from actviz.formats.lesson_file import built_in
from actviz.formats.models.work import import_work
from actviz.state import numbers
from actviz.state.network import edits
from actviz.state.network.presets import start_scene
from actviz.state.pages.digits.network import trained_model, with_trained_model
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene
from actviz.state.training.data import task_of
from actviz.state.training.run import epoch_of, networks
from actviz.ui.kit.shapes import Picture
from actviz.ui.pages.digits.layers import OutputBars, UnitPictures
from actviz.ui.pages.digits.pad import Pad
from actviz.ui.pages.digits.unit_detail import UnitDetail
from actviz.ui.pages.train.picture_maps import EntrantPictures, RowPictures
from tests.digit_strokes import SHAPES
from tests.ui.audit import layout_faults, stale_pixels
from tests.ui.user import text_shapes


@pytest.fixture
def user(launch):
    return launch(replace(with_trained_model(start_scene()), page="digits"))


def draw(user, shape, size=0.5, left=0.1, top=0.3):
    pad = user.find(Pad)
    x, y, side, _side = pad.area
    for stroke in shape:
        places = (
            np.array(stroke[::4] + stroke[1:][-1:] if len(stroke) > 8 else stroke) * size + (left, top)
        ) * side
        first, *others = (QPoint(round(x + across), round(y + down)) for across, down in places)
        user.hold(pad, first)
        for point in others:
            user.move(pad, point)
        user.release(pad, others[-1])


def answer(user):
    """The name of the output that is written in bold."""
    return [shape.text for shape in text_shapes(user.find(OutputBars).shapes) if shape.face == "bold"][1]


def select(user, kind, cell):
    user.click(user.find(kind), user.spot(user.find(kind), cell))


def pictures(widget):
    return [shape.rgba for shape in widget.shapes if isinstance(shape, Picture)]


def test_looking_keeps_the_network_and_drawing_replaces_it_until_undo(launch):
    user = launch()
    user.click("Digits")
    select(user, OutputBars, Cell("unit", 1, 7))
    assert "Test accuracy 9" in user.text() and "Output unit 8: “7”" in user.text()
    assert user.scene.model == start_scene().model
    draw(user, SHAPES[7])
    assert answer(user) == "7" and "Undo brings back" in user.notice
    assert user.scene.model.layers == trained_model().layers
    user.press("Ctrl+Z")
    assert user.scene.model == start_scene().model


def test_the_bars_follow_a_stroke_before_it_ends_and_undo_takes_back_one_stroke(user):
    pad, before = user.find(Pad), user.text(user.find(OutputBars))
    start = QPoint(round(pad.area.cx), round(pad.area.y + 20))
    user.hold(pad, start)
    user.move(pad, start + QPoint(-20, 300))
    user.settle()
    assert answer(user) == "1" and user.text(user.find(OutputBars)) != before
    assert "crop scale 20×20 centre 28×28" in user.text(pad)
    user.release(pad, start + QPoint(-20, 300))
    user.click("Clear")
    assert "Draw here" in user.text(pad)
    draw(user, SHAPES[4])
    assert answer(user) == "4" and not stale_pixels(user.window)
    user.press("Ctrl+Z")
    assert len(user.scene.digits.strokes) == 1


def test_an_example_takes_the_drawings_place_and_a_mistake_is_one(user):
    draw(user, SHAPES[1])
    seen = set()
    for _click in range(3):
        user.click("A mistake")
        label = re.search("Its label is “(.)”. The network never saw it", user.text())[1]
        assert label != answer(user)
        seen.add(user.scene.model.inputs)
    user.click("An example")
    assert len(seen | {user.scene.model.inputs}) == 4


def test_a_hidden_unit_shows_its_products_their_sum_and_f(user):
    layer, x = trained_model().layers[0], np.array(user.scene.model.inputs)
    unit = int(user.scene.model.trace.u[0].argmin())
    select(user, UnitPictures, Cell("unit", 0, unit))
    total, detail = layer.weights[unit] @ x, user.find(UnitDetail)
    assert f"({numbers.fixed(total)}) +" in user.text(detail)
    assert f"max(0, {numbers.fixed(total + layer.biases[unit])}) = 0" in user.text(detail)
    (row, column), rect = divmod(int(x.argmax()), 28), detail.pictures[2]
    tip = detail.spot_at(rect.x + (column + 0.5) * rect.w / 28, rect.y + (row + 0.5) * rect.h / 28).tip
    assert tip.startswith(f"Row {row + 1}, column {column + 1}: 1.0 ×")
    assert tip.endswith(numbers.fixed(layer.weights[unit][x.argmax()]))
    faded, full = (
        np.frombuffer(each, np.uint8)
        for each in (pictures(user.find(UnitPictures))[unit], pictures(detail)[1])
    )
    assert faded.min() > 180 > full.min()


def test_an_output_shows_who_spoke_for_and_against_it(user):
    select(user, OutputBars, Cell("unit", 1, 3))
    votes = trained_model().layers[1].weights[3] * user.scene.model.trace.z[0]
    detail = user.text(user.find(UnitDetail))
    assert f"For: {numbers.fixed(votes[votes > 0].sum())} in all unit {votes.argmax() + 1} " in detail
    assert f"Against: {numbers.fixed(votes[votes < 0].sum())} in all unit {votes.argmin() + 1} " in detail
    assert numbers.fixed(votes.min()) in user.texts(user.find(UnitPictures))


def test_another_function_keeps_the_weights_and_training_starts_afresh_as_one_undo_step(user):
    user.click("ReLU")
    user.choose("Sigmoid")
    assert "Hidden · Sigmoid" in user.text() and "Test accuracy 9" not in user.text()
    before = user.scene.model
    assert before.layers[0].weights == trained_model().layers[0].weights
    user.click("Run from scratch")
    noise = pictures(user.find(UnitPictures))
    user.wait(lambda: user.scene.train.run.now.place > (0, 400))
    user.click("Pause")
    assert pictures(user.find(UnitPictures)) != noise and epoch_of(user.scene) < 15
    user.press("Ctrl+Z")
    assert user.scene.model == before


def test_undo_in_a_run_may_bring_back_a_network_that_reads_no_pictures(launch):
    user = launch(size=(1024, 768))
    user.click("Digits")
    before = user.text(user.find(UnitPictures))
    user.click("Run from scratch")
    while user.store.history.past:
        user.store.undo()  # before the run's next frame
    user.settle()
    assert user.scene.model == start_scene().model and user.text(user.find(UnitPictures)) == before


def test_train_shows_the_digits_as_pictures_and_a_race_as_weights(user):
    user.click("Train")
    rows = user.find(RowPictures)
    assert "× " in user.text(rows) and "test 9" in user.text(rows)
    user.double_click(rows, user.spot(rows, rows.keys()[1]))
    assert "Its label is" in user.text(user.find(Pad))
    user.click("Train")
    user.click("Race")
    assert [len(pictures(each)) for each in user.all(EntrantPictures)] == [32] * 3


def test_a_paused_race_shows_the_figures_of_its_present_weights(user, monkeypatch):
    monkeypatch.setattr("actviz.ui.training.training_loop._MEASURE_SECONDS", 1000)
    user.click("Train")
    user.click("Race")
    user.click("Run")
    user.wait(lambda: user.scene.train.run.now.place > (0, 400))
    user.click("Pause")
    for network, each in zip(networks(user.scene), user.all(EntrantPictures), strict=True):
        loss = score(network, *task_of(user.store.work).samples[0]).loss
        assert user.store.look.notation.fixed(loss) in user.text(each)


def test_a_pytorch_model_of_digits_opens_here_on_an_example(launch):
    user = launch(import_work(Path(__file__).parents[3] / "data" / "models" / "digits-torch.onnx").lesson)
    assert f"Its label is “{answer(user)}”." in user.text() and "Test accuracy" not in user.text()
    draw(user, SHAPES[4])
    assert answer(user) == "4"


def other_networks():
    model = replace(trained_model(), seen=None)
    yield edits.without_layer(model, 0)
    yield edits.resize(model, 1, 256)
    yield edits.with_layer_after(model, 1, Function.named("tanh"))
    yield edits.with_function(edits.resize(model, 0, 64), 1, Function.named("identity"))
    yield edits.resize(model, 2, 47)
    yield edits.with_function(model, 0, Function("formula", {}, "ln(x)"))


@pytest.mark.parametrize("model", list(other_networks()), ids=lambda model: str(model.sizes))
def test_any_network_of_pictures_can_be_drawn_for(launch, model):
    user = launch(Scene(page="digits", model=model), size=(1024, 768))
    draw(user, SHAPES[7])
    assert user.scene.model.layers == model.layers and "crop" in user.text()
    assert not layout_faults(user.window)
    select(user, OutputBars, user.find(OutputBars).keys()[-1])
    user.click("An example")
    assert "Output unit" in user.text() and not layout_faults(user.window)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_an_output_s_arithmetic_reaches_its_z_on_a_small_projector(launch, language):
    user = launch(built_in("digits").scenes[4], size=(1024, 768), present=True, language=language)
    assert "1.000 / 1.000" in user.text(user.find(UnitDetail))
