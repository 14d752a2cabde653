"""The File menu. The processes' side of recovery is in test_recovery.py."""

import shutil
import warnings
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from actviz.formats import recovery
from actviz.formats.lesson_file import built_in, lesson_path, load_lesson, load_work, save_lesson
from actviz.formats.settings import load_settings
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson
from actviz.ui.kit.quantity import NumberBox
from tests.random_lessons import mutated, random_lesson, trained_work
from tests.ui.user import LEFT, NONE


def talk(title):
    return Lesson(
        title=Words(title),
        scenes=tuple(replace(start_scene(), caption=Words(f"{title} {k}")) for k in (1, 2)),
    )


@pytest.fixture
def files(tmp_path):
    for name in "ab":
        save_lesson(talk(name), tmp_path / f"{name}.json")
    return tmp_path / "a.json", tmp_path / "b.json"


def open_file(user, path):
    user.press("Ctrl+O")
    user.name_file(path)


def hidden(scene):
    return scene.model.layers[0].function.name


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    for kind in (QDragEnterEvent, QDropEvent):
        with warnings.catch_warnings(action="ignore"):  # newer Qt prefers a QPointF, which older Qt refuses
            event = kind(
                QPoint(300, 700), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, data, LEFT, NONE
            )
        QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()
    assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def test_a_students_network_is_saved_as_its_scene(user, tmp_path):
    user.click("GELU")
    assert user.window.isWindowModified()
    user.press("Ctrl+S")
    user.name_file(tmp_path / "mine")
    assert [hidden(scene) for scene in load_lesson(tmp_path / "mine.actviz").scenes] == ["gelu"]
    assert user.window.windowHandle().title() == "mine.actviz — actviz"
    assert user.notice == "Saved mine.actviz"


def test_save_keeps_the_view_and_leaves_a_talks_scenes_alone(user, launch, files):
    open_file(user, files[0])
    user.press("PgDown")
    assert not user.window.isWindowModified()
    user.click("GELU")
    user.press("Ctrl+S")
    assert "changes to scene 2" in user.notice and not user.window.isWindowModified()
    assert load_lesson(files[0]) == talk("a")
    later = launch()
    open_file(later, files[0])
    assert hidden(later.scene) == "gelu" and "2 / 2" in later.texts() and "changes to scene 2" in later.notice
    later.press("Ctrl+Shift+K", "Ctrl+S")
    assert [hidden(scene) for scene in load_lesson(files[0]).scenes] == ["prelu", "gelu"]


def test_the_first_view_added_to_a_new_lesson_is_its_first_scene(user):
    user.press("Ctrl+N")
    for number, name in enumerate(("GELU", "Mish"), 1):
        user.click(name)
        user.press("Ctrl+K")
        assert f"Added as scene {number}" in user.notice
    assert [hidden(scene) for scene in user.store.work.lesson.scenes] == ["gelu", "mish"]


def test_save_suggests_the_title_in_the_folder_that_was_used_last(user, files):
    open_file(user, files[0])
    drop(user, lesson_path("dying-relu"))
    user.press("Ctrl+S")
    (suggested,) = user.find(QFileDialog).selectedFiles()
    assert Path(suggested) == files[0].with_name("dying-relu.actviz")


def test_a_run_that_the_clicker_made_is_no_unsaved_work(launch):
    user = launch(replace(start_scene(), page="train").amend("train", planned=3))
    user.press("PgDown")
    user.wait(lambda: user.scene.train.run and user.scene.train.run.now.epoch == 3)
    assert not user.window.isWindowModified()
    user.click("New weights")
    assert user.window.isWindowModified()


def test_save_takes_a_number_that_is_still_being_typed(user, files):
    open_file(user, files[0])
    user.click(user.find(NumberBox))
    user.type("0.75")
    user.press("Ctrl+S")
    assert load_work(files[0]).scene.model.layers[0].function.parameters == {"a": 0.75}


def test_undo_across_an_open_saves_each_lesson_to_its_own_file(user, files):
    open_file(user, files[0])
    user.press("Ctrl+K")
    open_file(user, files[1])
    user.press("Ctrl+Z", "Ctrl+S")
    assert len(load_lesson(files[0]).scenes) == 3 and load_lesson(files[1]) == talk("b")
    user.press("Ctrl+Y")
    assert user.window.windowHandle().title() == "b.json — actviz"


def test_undo_after_save_as_keeps_the_new_file(user, files, tmp_path):
    open_file(user, files[0])
    user.press("Ctrl+K", "Ctrl+K", "Ctrl+Shift+S")
    user.name_file(tmp_path / "copy.json")
    user.press("Ctrl+Z", "Ctrl+S")
    assert load_lesson(files[0]) == talk("a") and len(load_lesson(tmp_path / "copy.json").scenes) == 3


def test_work_that_another_lesson_displaced_is_in_the_menu_also_after_quitting(user, launch, files, own_home):
    open_file(user, files[0])
    user.click("GELU")
    user.press("Ctrl+N")
    assert "Your changes are kept" in user.notice and hidden(user.scene) == "prelu"
    for window in range(2):
        if window:
            user.press("Ctrl+N")
            user.quit()
            user = launch()
        user.click("File")
        user.choose("Unsaved work", "2")
        assert hidden(user.scene) == "gelu" and user.window.windowHandle().title() == "a.json* — actviz"
    user.press("Ctrl+S")
    assert hidden(load_work(files[0]).scene) == "gelu"
    assert recovery.drafts(own_home / "recovery") == []


def test_opening_a_file_mentions_its_unsaved_work(user, launch, files):
    open_file(user, files[0])
    user.press("Ctrl+K")
    user.quit()
    later = launch()
    open_file(later, files[0])
    assert later.store.work.lesson == talk("a") and "a.json has unsaved work" in later.notice


def test_a_living_windows_work_is_not_offered_to_another(user, launch, own_home):
    user.click("GELU")
    user.wait(lambda: recovery.drafts(own_home / "recovery"))
    other = launch()
    other.click("File")
    with pytest.raises(AssertionError, match="disabled"):
        other.choose("Unsaved work")


def test_a_table_and_its_run_are_recovered(user, launch):
    user.store.edit(
        replace(trained_work(), lesson=replace(user.store.work.lesson, tables=trained_work().lesson.tables))
    )
    before = user.store.work
    user.quit()
    later = launch()
    later.window.documents.start(None)
    assert (later.scene, later.store.work.lesson) == (before.scene, before.lesson)


def test_only_the_newest_drafts_are_kept(user, own_home, monkeypatch):
    monkeypatch.setattr(recovery, "MAX_DRAFTS", 3)
    for name in ("GELU", "Mish", "Swish", "tanh"):
        user.click(name)
        user.press("Ctrl+N")
    kept = [hidden(recovery.read(draft.folder)[1].scene) for draft in recovery.drafts(own_home / "recovery")]
    assert kept == ["tanh", "swish", "mish"]


def test_closing_warns_once_if_the_work_cannot_be_kept(user, own_home):
    (own_home / "recovery").write_text("in the way")
    user.click("GELU")
    user.wait(lambda: "cannot be kept" in user.notice)
    user.press("Ctrl+Q")
    assert user.window.isVisible() and "close again" in user.notice
    user.press("Ctrl+Q")
    assert not user.window.isVisible()


def test_a_file_that_another_window_changed_is_not_overwritten(user, files, tmp_path):
    open_file(user, files[0])
    user.press("Ctrl+K")
    save_lesson(talk("theirs"), files[0])
    user.press("Ctrl+S")
    assert "a.json has changed on disk" in user.notice
    user.name_file(tmp_path / "ours.json")
    assert load_lesson(files[0]) == talk("theirs") and len(load_lesson(tmp_path / "ours.json").scenes) == 3


def test_a_built_in_is_never_overwritten(user):
    before = built_in("start")
    open_file(user, lesson_path("start"))
    user.press("Ctrl+K", "Ctrl+S")
    QApplication.activeModalWidget().setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.name_file(lesson_path("start"))
    assert "cannot be overwritten" in user.notice and built_in("start") == before


def test_a_failed_save_says_why_and_the_work_stays_unsaved(user, files):
    open_file(user, files[0])
    user.press("Ctrl+K")
    shutil.rmtree(files[0].parent)
    user.press("Ctrl+S")
    assert user.notice.startswith("Could not write a.json") and user.window.isWindowModified()


def test_a_damaged_file_is_refused_and_the_open_work_stays(user, files):
    user.click("GELU")
    files[0].write_bytes(files[0].read_bytes()[:500])
    drop(user, files[0])
    assert "a.json: it is cut short" in user.notice and hidden(user.scene) == "gelu"


def test_dropped_files_open_and_become_recent_in_every_window(user, launch, files):
    other = launch()
    drop(user, files[0])
    drop(other, files[1])
    assert "a 1" in user.texts() and load_settings().recent == tuple(map(str, reversed(files)))
    other.click("File")
    other.choose("Recent files", "a.json")
    assert "a 1" in other.texts()


@pytest.mark.parametrize("bring", [drop, open_file])
def test_a_table_is_previewed(user, tmp_path, bring):
    (tmp_path / "t.csv").write_text(
        "height,width,kind\n" + "".join(f"{k}.5,{k % 7},{'ab'[k % 2]}\n" for k in range(20))
    )
    bring(user, tmp_path / "t.csv")
    user.wait(lambda: "Predict: kind" in user.text())


@pytest.mark.parametrize("bring", [drop, open_file])
def test_a_lesson_opens_under_any_suffix(user, files, bring):
    bring(user, files[0].rename(files[0].with_suffix(".txt")))
    assert "a 1" in user.texts()


def test_opening_a_lesson_in_the_middle_of_training_leaves_the_new_one_alone(launch, files):
    user = launch(replace(start_scene(), page="train").amend("train", planned=100_000))
    user.press("PgDown")
    user.wait(lambda: user.scene.train.run)
    drop(user, files[0])
    user.press("Ctrl+4")
    user.wait()
    assert user.scene == replace(talk("a").scenes[0], page="train")


def test_whatever_opens_also_draws(user, tmp_path):
    path, drawn = tmp_path / "mutant.json", 0
    for seed in range(120):
        if seed % 6 == 0:
            save_lesson(random_lesson(seed), path)
            original = path.read_bytes()
        else:
            path.write_bytes(mutated(original, seed))
        before = user.store.work
        user.window.documents.open(path)
        user.settle()
        if user.store.work is not before:
            drawn += 1
            for index in range(len(user.store.work.lesson.scenes)):
                user.store.view(user.store.work.at_scene(index))
                user.settle()
                assert len(user.texts(user.window.scene_view.page)) > 3
    assert drawn > 25
