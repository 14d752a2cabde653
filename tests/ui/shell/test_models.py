"""Opening one's own model in the window, and a table for it."""

import shutil
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import actviz
from actviz.cli import main
from actviz.formats.lesson_file import load_work
from actviz.formats.models.work import import_work
from actviz.state.network.edits import with_function
from actviz.state.network.presets import iris, start_scene
from actviz.state.schema.base import Function
from actviz.state.training.data import task_of
from actviz.ui.shell.model_bar import ModelBar
from tests.formats.models.test_onnx import EXPECTED, SAMPLES
from tests.ui.monkey.freshness import stale_parts, visible_widgets
from tests.ui.shell.test_documents import drop
from tests.ui.tables.test_table_preview import preview

SPECIES = ("setosa", "versicolor", "virginica")


def drop_model(user, path):
    drop(user, path)
    user.wait(lambda: "Opening" not in user.notice)


def open_table(user, path, names=SPECIES, columns=4):
    rows = [
        ",".join([*map(str, x[:columns]), names[int(y)]]) for x, y in zip(iris().x, iris().y, strict=True)
    ]
    path.write_text("\n".join([",".join([*"abcd"[:columns], "species"]), *rows]), "utf-8")
    drop(user, path)
    user.wait()
    QTest.keyClick(preview(user), Qt.Key.Key_Return)
    user.wait()


def accuracy(user):
    x, target = task_of(user.store.work).batch(np.arange(150))
    return np.mean(user.scene.model.network.forward(x).z[-1].argmax(axis=1) == target.argmax(axis=1))


def test_logits_stay_until_the_offer_of_a_softmax_is_taken(user):
    user.press("Ctrl+O")
    user.name_file(SAMPLES / "iris-torch.onnx")
    user.wait(lambda: "Opening" not in user.notice)
    logits = user.scene.model
    assert (logits.sizes, logits.output) == ((4, 8, 3), "identity")
    assert "iris-torch.onnx" in user.window.windowTitle()
    user.click("Add softmax")
    assert user.scene.model.trace.z[-1].sum() == pytest.approx(1)
    assert np.array_equal(user.scene.model.trace.u[-1], logits.trace.z[-1])
    assert not user.all(ModelBar)
    user.press("Ctrl+Z")
    assert user.scene.model == logits
    user.click("Close")
    user.press("Ctrl+N")
    user.press("Ctrl+Z")
    assert not user.all(ModelBar)


def test_the_window_answers_while_a_model_opens_and_a_later_choice_wins(user, monkeypatch):
    started, may_finish, finished = (threading.Event() for _each in range(3))

    def call_slowly(read):
        started.set()
        may_finish.wait(30)
        opened = read()
        finished.set()
        return opened

    monkeypatch.setattr("actviz.ui.shell.documents.call_in_worker", call_slowly)
    user.waits_for_files = False
    drop(user, SAMPLES / "iris-torch.onnx")
    user.wait(lambda: started.is_set() and user.notice == "Opening iris-torch.onnx…")
    user.press("Ctrl+N")
    may_finish.set()
    user.wait(finished.is_set)
    QTest.qWait(50)
    assert "onnx" not in user.window.windowTitle() + user.notice


def test_what_was_replaced_is_told(user):
    drop_model(user, SAMPLES / "digits-torch.onnx")
    assert user.shows_wrapped("Log-softmax is shown as softmax.")


@pytest.mark.parametrize("name", EXPECTED)
def test_the_window_gives_the_models_own_output(name):
    case = EXPECTED[name]
    model = import_work(SAMPLES / name, case["x"][0]).scene.model
    expected = np.exp(case["y"][0]) if case["gives"] == "log-probabilities" else case["y"][0]
    assert model.trace.z[-1] == pytest.approx(expected, abs=1e-5)
    assert bool(model.scaling) == ("sklearn" in name)


def test_saving_writes_a_lesson_and_leaves_the_model_alone(user, tmp_path):
    path = shutil.copy(SAMPLES / "iris-sklearn.onnx", tmp_path / "mine.onnx")
    drop_model(user, path)
    assert set(SPECIES) <= set(user.texts())
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine.actviz")
    assert path.read_bytes() == (SAMPLES / "iris-sklearn.onnx").read_bytes()
    assert load_work(tmp_path / "mine.actviz").scene.model == user.scene.model


def test_a_refused_file_changes_nothing(user, tmp_path):
    before = user.scene
    (tmp_path / "mine.pt").write_bytes(b"PK")
    drop_model(user, tmp_path / "mine.pt")
    assert "torch.onnx.export" in user.notice
    assert user.scene == before


@pytest.mark.parametrize(
    ("name", "classes"),
    [("iris-sklearn.onnx", SPECIES), ("iris-torch.onnx", SPECIES), ("iris-torch.onnx", "012")],
)
def test_a_table_leaves_the_weights_and_the_scaling(name, classes, user, tmp_path):
    drop_model(user, SAMPLES / name)
    before = user.scene.model
    open_table(user, tmp_path / "iris.csv", classes)
    assert (user.scene.model.layers, user.scene.model.scaling) == (before.layers, before.scaling)
    assert "keeps its weights" in user.notice
    assert accuracy(user) > 0.9


def test_classes_are_matched_by_name(user, tmp_path):
    drop_model(user, SAMPLES / "iris-sklearn.onnx")
    open_table(user, tmp_path / "two.csv", ("virginica", "versicolor", "virginica"))
    assert tuple(map(str, user.scene.model.output_names)) == SPECIES
    assert 0.6 < accuracy(user) <= 2 / 3


@pytest.mark.parametrize("table", [{"columns": 3}, {"names": ("rose", "setosa", "virginica")}])
def test_a_table_that_does_not_fit_is_refused(table, user, tmp_path):
    drop_model(user, SAMPLES / "iris-sklearn.onnx")
    before = user.scene
    open_table(user, tmp_path / "other.csv", **table)
    assert "does not fit the model" in user.notice
    assert user.scene == before


def test_the_command_line_exports_a_model(tmp_path, capsys):
    assert main(["export", str(SAMPLES / "iris-sklearn.onnx"), str(tmp_path / "model.svg")]) == 0
    assert "<svg" in (tmp_path / "model.svg").read_text("utf-8")
    assert main(["export", str(SAMPLES / "digits-torch.onnx"), str(tmp_path / "model.py")]) == 0
    assert "Log-softmax is shown as softmax." in capsys.readouterr().err


def test_show_takes_a_model_and_a_sample_of_any_shape(monkeypatch):
    shown, case = [], EXPECTED["digits-torch.onnx"]
    monkeypatch.setattr("actviz.commands.window._open", lambda opened, _settings: shown.append(opened[1]))
    actviz.show(SAMPLES / "digits-torch.onnx", np.reshape(case["x"][0], (1, 28, 28)))
    assert shown[0].scene.model.trace.z[-1] == pytest.approx(np.exp(case["y"][0]), abs=1e-5)
    with pytest.raises(ValueError, match="one sample of 784 numbers"):
        actviz.show(SAMPLES / "digits-torch.onnx", case["x"])


def test_a_menu_of_the_old_scene_closes_when_a_model_has_been_read(user):
    user.click("4 → 4 → 3")
    assert QApplication.activePopupWidget()
    user.window.documents.open(SAMPLES / "iris-torch.onnx")
    user.settle()
    assert not QApplication.activePopupWidget()


def test_one_bar_serves_every_model_that_was_opened(user):
    for _model in range(3):
        drop_model(user, SAMPLES / "iris-torch.onnx")
    user.click("Close")
    assert len(user.window.findChildren(ModelBar)) == 1 and not user.all(ModelBar)
    user.press("Ctrl+Z")
    assert "Add softmax" in user.texts()


@pytest.mark.parametrize("width", [860, 1024])
def test_the_bar_is_as_tall_as_its_text_when_its_buttons_come_and_go(launch, width):
    user = launch(size=(width, 768))
    drop_model(user, SAMPLES / "digits-torch.onnx")
    bar, imported, heights = user.find(ModelBar), user.scene.model, set()
    logits = with_function(imported, len(imported.layers) - 1, Function.named("identity"))
    for model in (logits, start_scene().model, logits, imported):
        user.store.edit_model(model)
        user.settle()
        heights.add(bar.height())
        assert bar.isVisible() and not stale_parts(user.window, visible_widgets(user.window))
    assert len(heights) > 1
