import random

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import actviz
from actviz.core.catalogue import CATALOGUE
from actviz.formats.lesson_file import built_in
from actviz.state import numbers
from actviz.state.network import edits
from actviz.state.network.edits import with_activation
from actviz.state.network.presets import iris, presets, start_scene
from actviz.state.network.space_stages import last_click_stage, position_of
from actviz.state.schema.base import Function
from actviz.state.schema.cell import Cell
from actviz.state.training.data import DATA_TITLES, task_of, training_problem
from actviz.state.training.edits import with_data, with_new_weights, with_table
from actviz.state.training.run import advance, epoch_of, has_failed
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.controls import Button
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.train.confusion import Confusion
from actviz.ui.pages.train.decision_map import DecisionMap
from actviz.ui.pages.train.race import EntrantMap
from actviz.ui.pages.train.unit_labels import Resize
from actviz.ui.pages.train.unit_maps import UnitMaps
from actviz.ui.training.loss_chart import LossChart
from tests.scenes import reopened
from tests.ui.audit import layout_faults, stale_pixels
from tests.ui.pages.train.scenes import SMALL, START, F, at, made, table, work


def enter(user, name, text):
    user.click(user.find(NumberBox, name))
    user.type(text)
    user.press("Return")


def test_opening_the_page_keeps_the_network_and_shows_its_true_figures(user):
    user.click("Train")
    assert user.scene.model == start_scene().model
    rows = task_of(user.store.work).train_rows
    x, y = iris().x[rows], iris().y[rows].astype(int)
    network = user.scene.model.network
    accuracy = (network.forward(x).z[-1].argmax(axis=1) == y).mean()
    assert f"training {numbers.percent(accuracy)}" in user.text(user.find(DecisionMap))
    assert f"training {network.backward(x, np.eye(3)[y]).loss:.3f}" in user.text(user.find(LossChart))
    assert "Held at their means: sepal length = 5.843, sepal width = 3.057" in user.text()
    assert user.texts(user.find(UnitMaps)).count("held") == 2


@pytest.mark.parametrize("speed", ["20 epochs/s", "Flat out"])
def test_a_run_gives_the_same_at_any_speed_and_is_one_undo_step(launch, speed):
    user = launch(START.amend("train", planned=8), SMALL)
    user.click("Settings")
    user.click("20 epochs/s")
    user.choose(speed)
    user.click("Run")
    user.wait()
    assert user.scene.model == advance(work(), 8).model
    assert "Epoch 8" in user.text()
    assert f"a = {user.scene.model.layers[0].function.parameters['a']:.3f}" in user.text()
    assert not stale_pixels(user.window)
    user.press("Ctrl+Z")
    assert (user.scene.model, len(user.store.history.past)) == (START.model, 0)


@pytest.mark.parametrize("stop", ["Pause", "Undo", "Explore", "Rewind to the first weights"])
def test_a_run_stops_on(launch, stop):
    user = launch(fresh := with_new_weights(START), SMALL)
    runner = user.window.scene_view.page.loop
    user.click("Run")
    user.wait(lambda: epoch_of(user.scene) > 1)
    user.click(stop)
    scene = user.scene
    user.wait(lambda: not runner.running)
    assert user.scene == scene
    assert (scene.model == fresh.model) == (stop not in ("Pause", "Explore"))


def test_settings_keep_the_weights_and_a_run_goes_on_through_a_new_shape(launch):
    user = launch(made(settings_open=True))
    user.click("One epoch")
    user.wait()
    model = user.scene.model
    for name, text in (("Learning rate", "0.03"), ("Batch size", "5"), ("L2", "0.01"), ("Seed", "4")):
        enter(user, name, text)
    user.click("Adam")
    user.choose("Momentum")
    train = user.scene.train
    assert (train.rate, train.batch_size, train.l2, train.seed, train.optimiser) == (
        0.03,
        5,
        0.01,
        4,
        "momentum",
    )
    assert (user.scene.model, epoch_of(user.scene)) == (model, 1)
    user.click("Run")
    maps = user.find(UnitMaps)
    user.click(maps, user.spot(maps, Resize(1, 1)))
    user.click("Add a layer")
    user.wait(lambda: epoch_of(user.scene) > 2)
    assert user.scene.model.sizes == (2, 5, 5, 2)


def test_the_timeline_and_the_loss_chart_scrub(launch):
    user = launch(advance(work(made()), 10), SMALL)
    chart, slider = user.find(LossChart), user.find(Slider, "slider:timeline")
    user.click(chart, at(chart, 4, 0.3))
    assert user.scene.model == advance(work(made()), 4).model
    user.drag(slider, QPoint(slider.width() // 2, 9), QPoint(slider.width() - 1, 9))
    user.press("Left")
    assert "Epoch 9" in user.text()


def test_divergence_is_explained_in_place(launch):
    user = launch(made("curve", name="identity", optimiser="sgd", rate=5.0), SMALL)
    user.click("Run")
    user.wait(lambda: has_failed(user.scene))
    assert "Diverged" in user.text()
    user.click("Rewind to the first weights")
    assert "Diverged" not in user.text()


def test_a_point_is_followed_on_explore(launch):
    user = launch(START)
    plot = user.find(DecisionMap)
    user.click(plot, at(plot, 6.9, 2.3))
    user.click("Follow on Explore")
    model = user.scene.model
    assert (user.scene.page, model.inputs, model.target) == ("explore", (7.7, 2.6, 6.9, 2.3), (0, 0, 1))


def test_the_keyboard_picks_points(launch):
    user = launch(START, SMALL)
    user.find(DecisionMap).setFocus()
    user.press("Right", "Return")
    assert (user.scene.page, user.scene.model.inputs) == ("explore", tuple(iris().x[72]))


def test_points_are_placed_and_removed_and_a_new_class_gets_an_output(launch):
    user = launch(START, SMALL)
    user.click("Data: Iris")
    user.choose("Points that you place")
    plot = user.find(DecisionMap)
    assert not user.find(Button, "Run").isEnabled()
    frame = plot.frame
    user.drag(plot, at(plot, -2, -2), at(plot, 2, -2))
    assert plot.frame == frame
    first = user.scene.model.layers[0]
    user.click("+ C")
    user.click(plot, at(plot, 0, 2))
    assert [point[2] for point in user.scene.train.points] == [0] * 6 + [2]
    assert (user.scene.model.sizes, user.scene.model.layers[0]) == ((2, 4, 3), first)
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.RightButton, pos=at(plot, 0, 2))
    assert (len(user.scene.train.points), training_problem(user.store.work)) == (6, "")


def test_a_race_starts_from_the_first_weights_and_ending_it_keeps_the_model(launch):
    user = launch(advance(work(made()), 3), SMALL)
    user.click("Race")
    assert (user.scene.model, "Rewound" in user.notice) == (made().model, True)
    user.click("Add to the race")
    user.click("Sigmoid")
    user.choose("GELU")
    user.click("One epoch")
    user.wait()
    for plot, name in zip(user.all(EntrantMap), ("relu", "tanh", "gelu", "leaky_relu"), strict=True):
        alone = advance(work(made(name=name)), 1)
        loss = alone.model.network.backward(*task_of(work(alone)).samples[0]).loss
        assert user.text(plot).startswith(F(name).title)
        assert f"loss {loss:.3f}" in user.text(plot)
    user.click("Race")
    assert user.scene == advance(work(made()), 1)


def test_a_dead_unit_is_marked_and_has_no_gradient(launch):
    scene = made()
    user = launch(replace(scene, model=edits.with_value(scene.model, Cell("bias", 0, 2), -50.0)))
    maps = user.find(UnitMaps)
    assert "dead 1" in user.text(maps)
    user.click(maps, user.spot(maps, Cell("unit", 0, 2)))
    assert "Hidden unit 3: its output" in user.text()
    assert "gradient 0 sums" in user.text()


def test_the_confusion_matrix_counts_true_classes_down_and_predicted_ones_across(launch):
    scene = with_new_weights(START)
    user = launch(scene)
    user.click("Confusion")
    rows = task_of(user.store.work).test_rows
    pairs = list(
        zip(iris().y[rows], scene.model.network.forward(iris().x[rows]).z[-1].argmax(axis=1), strict=True)
    )
    cells = [int(text) for text in user.texts(user.find(Confusion)) if text.isdigit()]
    assert cells == [pairs.count((true, given)) for true in range(3) for given in range(3)]


def test_a_network_that_does_not_fit_is_left_alone_until_asked(launch):
    user = launch(START.amend("train", data="blobs"), SMALL)
    assert "the network has 4, but the data needs 2" in user.text()
    user.click("Fit the network to the data")
    assert (user.scene.model.sizes, user.find(Button, "Run").isEnabled()) == ((2, 4, 3), True)


def test_scaling_is_shown_as_a_step(launch):
    user = launch(START.amend("train", settings_open=True))
    user.click("Scale the data")
    scaling = user.scene.model.scaling
    assert f"(x − {scaling.mean[0]}) / {scaling.spread[0]}" in user.text(user.find(UnitMaps))
    assert user.scene.model.layers == START.model.layers


def test_a_pasted_table_is_trained_on(launch):
    user = launch(START, SMALL)
    QApplication.clipboard().setText("height\tweight\tkind\n" + "1\t2\ta\n3\t5\tb\n4\t4\ta\n2\t7\tb\n" * 3)
    user.press("Ctrl+V")
    user.wait(QApplication.activeModalWidget)
    preview = QApplication.activeModalWidget()
    user.wait(lambda: preview.reading)
    user.press("Return")
    user.wait(lambda: user.scene.train.table)
    user.click("One epoch")
    assert [str(name) for name in user.scene.model.input_names] == ["height", "weight"]
    assert epoch_of(user.scene) == 1


@pytest.mark.parametrize(("language", "size"), [("en", (1280, 720)), ("ja", (1024, 768))])
@pytest.mark.parametrize("name", ["step", "no-activation", "relu-race", "dying-relu"])
def test_a_clicker_carries_the_lesson(launch, name, language, size):
    lesson = built_in(name)
    user = launch(lesson, size, present=True, language=language)
    for index, scene in enumerate(lesson.scenes):
        assert user.store.work.index == index
        user.press(*["PgDown"] * len(scene.masked))
        if scene.train.planned:
            user.press("PgDown")
            user.hurry()
            assert epoch_of(user.scene) == scene.train.planned
        if scene.page == "shape":
            for _stage in range(round(position_of(user.scene)), last_click_stage(user.scene)):
                user.press("PgDown")
                user.hurry()
        if scene.answer and not scene.masked:
            user.press("PgDown")
        assert layout_faults(user.window) == []
        user.press("PgDown")


def states():
    yield work()
    yield work(advance(work(made("spiral", (12, 12), settings_open=True, confusion=True)), 2))
    yield work(advance(work(made("curve", (3, 3, 3), "tanh")), 2))
    yield work(advance(work(START.amend("train", rivals=(F("leaky_relu"), F("sigmoid"), F("swish")))), 2))
    yield work(made("points"))
    yield work(replace(START, model=presets()["neuron"]))
    yield work(START.amend("train", data="moons"))
    yield with_table(work(), table(50, 3, 0))
    yield with_table(work(START.amend("train", confusion=True)), table(3000, 64, 16), (16,) * 8)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("size", "present"),
    [((1920, 1080), False), ((1024, 768), False), ((1024, 768), True), ((1280, 720), True)],
)
def test_nothing_is_clipped_or_overlaps(launch, size, present, language):
    user = launch(START, size, present, language=language)
    for number, state in enumerate(states()):
        user.store.edit(state)
        user.settle()
        assert layout_faults(user.window) == [], number


def random_work(dice):
    formulas = [Function.of(actviz.formula(text)) for text in ("log(x)", "exp(exp(x))", "1/x", "2")]
    functions = [*map(F, CATALOGUE), *formulas * 3]
    hidden = [dice.choice([1, 2, 5, 16]) for _layer in range(dice.choice([0, 1, 2, 8]))]
    scene = START.amend(
        "train",
        rate=dice.choice([0.0, 0.01, 100.0]),
        optimiser=dice.choice(["sgd", "momentum", "adam"]),
        initialisation=dice.choice(["zeros", "he"]),
        test_share=dice.choice([0.0, 0.2, 0.9]),
        size=dice.choice([10, 100]),
        rivals=tuple(dice.sample(functions, dice.choice([0, 0, 0, 1, 3]))),
        confusion=dice.random() < 0.4,
    )
    if dice.random() < 0.5:
        new = work(with_data(work(scene), dice.choice(list(DATA_TITLES)), hidden))
    else:
        shape = dice.choice([1, 2, 40]), dice.choice([1, 2, 64]), dice.choice([0, 2, 16])
        new = with_table(work(scene), table(*shape), hidden)
    model = with_activation(new.scene.model, dice.choice(functions))
    if dice.random() < 0.3:
        model = edits.with_function(model, len(hidden), dice.choice([*functions, F("softmax")]))
    if dice.random() < 0.15:
        model = edits.resize(model, dice.choice([0, len(hidden) + 1]), dice.randint(1, 3))
    view = {
        "unit": dice.choice([None, (0, 0), (9, 9)]),
        "features": dice.choice([None, (1, 0), (5, 5), (99, 0)]),
    }
    new = replace(new, scene=replace(new.scene, model=model).amend("train", **view))
    return new if training_problem(new) else replace(new, scene=advance(new, batches=dice.choice([0, 1, 30])))


@pytest.mark.parametrize("seed", range(2))
def test_any_scene_draws_and_reopens(launch, seed):
    user, dice = launch(START, (1024, 768), present=bool(seed % 2)), random.Random(seed)
    for _scene in range(60):
        user.store.edit(random_work(dice))
        user.settle()
        assert f"Epoch {epoch_of(user.scene)}" in user.text()
        assert reopened(user.scene) == user.scene


def test_the_chart_shows_the_accuracy_of_each_epoch_on_request(launch):
    scene = made("moons")
    user = launch(advance(work(scene), 3), SMALL)
    user.click("Accuracy")
    chart, task = user.find(LossChart), task_of(work(scene))
    curves = [shape for shape in chart.shapes if isinstance(shape, Curve) and len(shape.xy[0]) == 4]
    for drawn, rows in zip(curves, (task.test_rows, task.train_rows), strict=True):
        networks = (advance(work(scene), epoch).model.network for epoch in range(4))
        right = [
            each.forward(task.data.x[rows]).z[-1].argmax(axis=1) == task.data.y[rows] for each in networks
        ]
        assert drawn.xy[1] == pytest.approx(100 * np.mean(right, axis=1), abs=1e-3)
    assert f"training {numbers.percent(right[-1].mean())}" in user.text(chart)
    user.click("Race")
    assert "Training accuracy (%) by epoch" in user.texts()
    user.store.edit(with_data(user.store.work, "curve"))
    user.settle()
    assert "Training loss by epoch" in user.texts() and "Accuracy" not in user.texts()
