"""No navigation discards work, and a saved file carries no table that it does not use."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from actviz.formats import recovery
from actviz.formats.lesson_file import built_in, load_lesson, load_work
from actviz.state.network.edits import with_value
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Lesson
from actviz.state.training.run import epoch_of
from actviz.ui.kit.play import PlayButton
from actviz.ui.pages.lessons.scene_list import SceneList
from actviz.ui.scene.caption import Caption
from tests.own_tables import unpack
from tests.random_lessons import table
from tests.ui.audit import layout_faults
from tests.ui.shell.test_documents import drop, hidden, open_file, talk


def train_one_epoch(user):
    user.window.scene_view.page.loop.one_epoch()
    user.wait()


def bring_table(user, folder):
    rows = "".join(f"{k}.5,{k * k % 7},{'ab'[k % 2]}\n" for k in range(20))
    (folder / "marks.csv").write_text("hours,sleep,kind\n" + rows)
    drop(user, folder / "marks.csv")
    user.wait(lambda: "Predict: kind" in user.text())
    user.click("Use this table")
    user.wait(lambda: not QApplication.activeModalWidget())


def test_changes_are_there_on_coming_back_and_are_marked_until_kept_or_restored(launch):
    user = launch(talk("a"), size=(1024, 768))
    strip, page = user.find(Caption), user.window.scene_view.page
    place = page.geometry()
    user.click("GELU")
    assert "Changed" in user.texts(strip) and page.geometry() == place and not layout_faults(user.window)
    user.press("PgDown")
    assert hidden(user.scene) == "prelu" and "Changed" not in user.texts()
    user.press("PgUp")
    assert hidden(user.scene) == "gelu" and user.store.work.lesson == talk("a")
    user.click("Restore")
    assert hidden(user.scene) == "prelu" and not user.window.isWindowModified()
    user.press("Ctrl+Z")
    user.click("Keep")
    assert hidden(user.store.work.stored) == "gelu" and "Changed" not in user.texts()


def test_a_student_who_follows_a_caption_is_not_asked_to_keep_anything(launch):
    user = launch(built_in("start"))
    user.click("Sigmoid")
    assert {"Changed", "Keep", "Restore"} & set(user.texts()) == {"Changed", "Restore"}
    user.click("Restore")
    assert hidden(user.scene) == "prelu" and "Changed" not in user.texts()
    for name in ("Sigmoid", "Lessons", "Write this lesson", "Explore", "Keep"):
        user.click(name)
    assert hidden(user.store.work.stored) == "sigmoid"


def test_going_on_to_the_next_lesson_keeps_a_students_changes_without_a_notice(launch, own_home):
    user = launch(built_in("start"))
    user.click("Sigmoid")
    user.press(*["Shift+PgDown"] * (len(built_in("start").scenes) - 1))
    user.click("Next lesson")
    assert user.store.work.lesson != built_in("start") and not user.notice
    assert len(recovery.drafts(own_home / "recovery")) == 1
    user.press("Ctrl+Z")
    assert hidden(user.store.work.shown(0)) == "sigmoid"


def test_present_names_keys_that_every_laptop_has(launch):
    user = launch(talk("a"))
    user.press("F5")
    assert "→ goes on · ← goes back" in user.notice
    for key, index in (("Right", 1), ("Left", 0)):
        user.press(key)
        assert user.store.work.index == index


def test_a_slider_that_is_playing_does_not_change_the_next_scene(launch):
    user = launch(talk("a"))
    play = user.all(PlayButton)[0]
    user.click(play)
    user.press("PgDown")
    user.wait(lambda: not play.playing, seconds=5)
    assert user.scene == talk("a").scenes[1]


def test_the_audience_sees_no_mark(launch):
    user = launch(talk("a"))
    user.click("GELU")
    user.press("F5")
    assert not {"Changed", "Keep", "Restore"} & set(user.texts())


def test_the_scene_menu_marks_changes_and_restores_every_scene(launch):
    user = launch(Lesson(scenes=(start_scene(),) * 3))
    for name in ("GELU", "Mish"):
        user.click(name)
        assert " · Changed" in "".join(user.texts())
        user.press("PgDown")
    user.click("3 / 3")
    entries = [action.text() for action in QApplication.activePopupWidget().actions()]
    assert entries[:3] == ["1 · Changed", "2 · Changed", "3"]
    user.choose("Restore every scene")
    user.press("PgUp")
    assert hidden(user.scene) == "prelu" and not user.window.isWindowModified()


def test_the_list_marks_and_keeps_the_changes_of_a_scene_that_is_not_on_screen(launch):
    user = launch(talk("a"))
    user.click("GELU")
    user.press("PgDown", "Ctrl+7")
    user.click("Write this lesson")
    scenes = user.find(SceneList)
    assert user.texts(scenes).count("Changed") == 1
    user.click(scenes, user.spot(scenes, 0))
    user.click("Keep")
    assert list(map(hidden, user.store.work.lesson.scenes)) == ["gelu", "prelu"]
    assert "Changed" not in user.texts()


def test_the_changes_of_every_scene_are_in_the_draft_and_in_the_file(launch, tmp_path):
    user = launch(replace(talk("a"), scenes=talk("a").scenes * 2))
    for name in ("GELU", "Mish"):
        user.click(name)
        user.press("PgDown")
    user.quit()
    later = launch()
    later.window.documents.start(None)
    later.press("Ctrl+S")
    later.name_file(tmp_path / "a.json")
    assert "changes to scene 1, 2" in later.notice and not later.window.isWindowModified()
    open_file(later, tmp_path / "a.json")
    assert "3 / 4" in later.texts() and set(map(hidden, later.store.work.lesson.scenes)) == {"prelu"}
    for name in ("mish", "gelu"):
        later.press("PgUp")
        assert hidden(later.scene) == name and not later.window.isWindowModified()
    later.click("Restore")
    assert later.window.isWindowModified()


def test_an_old_files_table_and_run_survive_turning_the_scene(user, tmp_path):
    path = unpack("trained-view", tmp_path)
    before = load_work(path)
    open_file(user, path)
    user.press("PgDown")
    assert user.store.work.index == 1
    user.press("PgUp", "Ctrl+S")
    after = load_work(path)
    assert after == before and after.lesson.tables and after.scene.train.run
    assert (
        f"all {len(after.lesson.tables[after.scene.train.table].y)} rows of the table “marks”" in user.notice
    )


def test_an_old_file_opens_with_its_hidden_table_and_is_saved_without(user, tmp_path):
    path = unpack("hidden-table", tmp_path)
    open_file(user, path)
    user.press("Ctrl+S")
    assert "“marks” is left out" in user.notice and b"marks" not in path.read_bytes()
    assert load_work(path).scene.model == user.scene.model
    user.click("Train")
    assert "Data: marks" in user.texts()


def test_a_table_in_a_built_in_lesson_starts_a_lesson_of_ones_own(launch, tmp_path):
    user = launch(built_in("start"))
    user.click("GELU")
    bring_table(user, tmp_path)
    assert "a lesson of your own" in user.notice
    train_one_epoch(user)
    user.press("PgDown", "PgUp", "Ctrl+S")
    user.name_file(tmp_path / "mine.json")
    lesson = load_lesson(tmp_path / "mine.json")
    assert (lesson.title, [epoch_of(scene) for scene in lesson.scenes]) == (Words("marks"), [1])
    assert "all 20 rows of the table “marks”" in user.notice
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.store.work.lesson == built_in("start") and hidden(user.scene) == "gelu"


def test_in_ones_own_lesson_each_scene_can_have_its_own_table(launch, own_home):
    user = launch(talk("a"))
    for seed in (1, 2):
        user.window.documents.use_table(table(seed=seed), "")
        user.settle()
        user.press("Shift+PgDown")
    user.quit()
    work = recovery.read(recovery.drafts(own_home / "recovery")[0].folder)[1]
    assert [work.lesson.tables[work.shown(k).train.table] for k in (0, 1)] == [table(seed=1), table(seed=2)]


def test_a_table_that_a_preset_replaced_stays_in_the_window_but_not_in_the_file(launch, tmp_path):
    user = launch(built_in("start"))
    bring_table(user, tmp_path)
    user.click("Explore")
    user.click("2 → 4 → 2")
    user.choose("4 → 3 → 4 → 3")
    assert "Undo brings back your table" in user.notice
    user.press("Ctrl+K", "Ctrl+S")
    user.name_file(tmp_path / "talk.json")
    assert load_lesson(tmp_path / "talk.json").tables == {}
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert len(load_lesson(tmp_path / "talk.json").tables) == 1


@pytest.mark.parametrize(("further", "epoch"), [(False, 0), (True, 3)])
def test_the_clicker_rewinds_its_own_run_but_not_one_that_went_further(launch, further, epoch):
    planned = replace(start_scene(), page="train").amend("train", planned=2)
    user = launch(Lesson(scenes=(start_scene(), planned)))
    user.press("PgDown", "PgDown")
    user.wait()
    if further:
        train_one_epoch(user)
    user.press("PgUp", "PgUp", "PgDown")
    assert (user.store.work.index, epoch_of(user.scene), user.window.isWindowModified()) == (
        1,
        epoch,
        further,
    )


def test_the_title_makes_room_for_restore_when_the_first_change_comes_within_a_drag(launch):
    user = launch(built_in("start"), (1024, 768))
    user.hold(user.window, corner := QPoint(2, 400))
    user.store.announce()
    user.store.edit_model(with_value(user.scene.model, Cell("weight"), 7.5))
    user.release(user.window, corner)
    user.store.settle()
    user.settle()
    assert "Changed" in user.texts() and "Restore" in user.texts()
