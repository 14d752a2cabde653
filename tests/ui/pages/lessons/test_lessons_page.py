import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from actviz.formats.course import COURSE
from actviz.formats.lesson_file import built_in, built_in_names, save_lesson
from actviz.i18n import _
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import MAX_SCENES, Lesson, Work
from actviz.state.training.edits import with_table
from actviz.ui.kit.controls import Button
from actviz.ui.kit.shapes import Picture
from actviz.ui.pages.lessons.fields import WordsBox
from actviz.ui.pages.lessons.gallery import Gallery
from actviz.ui.pages.lessons.preview import ScenePreview
from actviz.ui.pages.lessons.scene_list import SceneList
from tests.random_lessons import table, trained_work
from tests.ui.audit import layout_faults

CAPTION = "Caption: a question for the class, or what to notice"


def lesson(titles):
    return Lesson(scenes=tuple(replace(start_scene(), title=Words(each, f"題{each}")) for each in titles))


@pytest.fixture
def author(launch):
    return write(launch(lesson("ABC")))


def write(user):
    user.click("Lessons")
    user.click("Write this lesson")
    return user


def listed(user):
    return "".join(text for text in user.texts(user.find(SceneList)) if text in ("A", "B", "C"))


def pick(user, index):
    scenes = user.find(SceneList)
    user.click(scenes, user.spot(scenes, index))


def pictures(canvas):
    return [shape.rgba for shape in canvas.shapes if isinstance(shape, Picture)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("size", "present"),
    [((1920, 1080), False), ((1024, 768), False), ((1024, 768), True), ((1280, 720), True)],
)
def test_every_built_in_has_a_picture_and_nothing_is_clipped(launch, language, size, present):
    user = launch(built_in("start"), size=size, present=present, language=language)
    user.press("Ctrl+7")
    gallery = user.find(Gallery)
    user.wait(gallery.ready)
    expected = 0 if present and size == (1024, 768) else len(built_in_names())  # there, titles stand alone
    assert len(set(pictures(gallery))) == expected, "run: python .scripts/generate.py pictures"
    user.move(gallery, QPoint(1, 1))
    for index, name in enumerate(built_in_names()):
        user.move(gallery, user.spot(gallery, index))
        user.settle()
        assert user.shows_wrapped(built_in(name).summary, gallery)
        assert layout_faults(user.window) == []


def test_a_built_in_starts_by_click_or_by_keys(author):
    author.click("The course")
    gallery, names = author.find(Gallery), built_in_names()
    author.click(gallery, author.spot(gallery, 0))
    assert author.scene == built_in("start").scenes[0]
    author.click("Lessons")
    gallery.setFocus()
    author.press("End", "Up", "Down", "Right", "Return")
    assert author.scene == built_in(names[-1]).scenes[0]


def test_each_scene_gets_its_own_picture(launch):
    trained = trained_work()
    scenes = (start_scene(), replace(start_scene(), page="softmax"), replace(trained.scene, page="train"))
    user = launch(replace(trained.lesson, scenes=scenes))
    write(user)
    user.click("Explore")  # in the middle of drawing them
    user.click("Lessons")
    user.wait()
    drawn = pictures(user.find(SceneList))
    assert len(set(drawn)) == 3 and all(len(set(each)) > 50 for each in drawn)


def test_a_picture_that_fails_says_so_and_the_others_still_come(launch, monkeypatch):
    def refuse_softmax(work):
        if work.scene.page == "softmax":
            raise ValueError("cannot be drawn")

    monkeypatch.setattr("actviz.ui.scene.render._fill_caches", refuse_softmax)
    user = launch(Lesson(scenes=(replace(start_scene(), page="softmax"), start_scene())))
    write(user)
    user.wait()
    scenes = user.find(SceneList)
    assert user.texts(scenes).count("No picture") == 1 and len(pictures(scenes)) == 1


def test_the_pictures_follow_the_theme(author):
    def brightness():
        author.wait()
        drawn = pictures(author.find(SceneList))
        author.click("The course")
        author.wait()
        drawn += pictures(author.find(Gallery))
        author.click("Write this lesson")
        assert len(drawn) > len(built_in_names())
        return [np.frombuffer(each, np.uint8)[1::4].mean() for each in drawn]

    assert min(brightness()) > 128
    author.store.configure(theme="dark")
    assert max(brightness()) < 128


def test_the_view_that_is_added_is_the_page_last_seen(author):
    author.click("Softmax")
    author.click("Lessons")
    author.click("Add scene")
    assert [scene.page for scene in author.store.work.lesson.scenes] == [
        "explore",
        "softmax",
        "explore",
        "explore",
    ]
    assert "Scene 2" in author.texts()
    author.press("PgDown")
    assert author.scene.page == "softmax"


def test_a_change_reaches_the_scene_only_by_keeping_it(author):
    assert not author.find(Button, "Keep").isEnabled()
    author.click("Explore")
    author.click("GELU")
    author.click("Lessons")
    assert "Changed" in author.texts() and author.store.work.lesson == lesson("ABC")
    author.click("Keep")
    stored = author.store.work.lesson.scenes[0]
    assert (stored.page, str(stored.title), stored.model.layers[0].function.name) == ("explore", "A", "gelu")
    assert "Current" in author.texts()


def test_scenes_move_by_button_key_and_drag_and_undo_puts_them_back(author):
    scenes = author.find(SceneList)
    author.click("Move the scene down")
    assert listed(author) == "BAC"
    pick(author, 2)
    author.press("Alt+Up")
    assert listed(author) == "BCA"
    author.drag(scenes, author.spot(scenes, 0), author.spot(scenes, 2) + QPoint(0, 200))
    assert listed(author) == "CAB" and str(author.store.work.stored.title) == "A"
    author.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert listed(author) == "ABC"


def test_all_but_the_last_scene_can_be_deleted(author):
    pick(author, 1)
    author.click("Delete the scene")
    assert listed(author) == "AC"
    pick(author, 1)
    author.press("Up", "Del", "Del")
    assert listed(author) == "C" and str(author.scene.title) == "C"
    assert not author.find(Button, "Delete the scene").isEnabled()


def test_going_to_a_scene(author):
    scenes = author.find(SceneList)
    author.double_click(scenes, author.spot(scenes, 2))
    assert author.scene == lesson("ABC").scenes[2]
    author.click("Lessons")
    pick(author, 0)
    author.press("Down", "Return")
    assert author.scene == lesson("ABC").scenes[1]


def test_typing_is_one_undo_step_and_keeps_the_translation(author):
    author.click(author.find(WordsBox, "Title of the scene"))
    author.press("Ctrl+A", "Backspace", "Backspace")
    author.type("New <b>")
    assert author.store.work.stored.title == Words("New <b>", "題A") and "New <b>" in author.texts()
    author.press("Return")
    author.type("Why?")
    author.press("Ctrl+Z")
    assert author.find(WordsBox, CAPTION).toPlainText() == "" and "New <b>" in author.texts()
    author.press("Ctrl+Y", "Ctrl+1")
    assert "Why?" in author.texts()


def test_a_translation_can_be_added(author):
    box = author.find(WordsBox, "Title of the lesson")
    author.click(box)
    author.type("Peach")
    author.click("Write the Japanese")
    assert (box.toPlainText(), box.placeholderText()) == ("", "Peach")
    author.click(box)
    author.type("もも")
    assert author.store.work.lesson.title == Words("Peach", "もも")
    assert "Edit the Japanese" in author.texts()


def test_a_paste_is_cut_to_what_a_file_holds(author):
    QApplication.clipboard().setText("line\n" * 1000)
    author.click(author.find(WordsBox, "Title of the scene"))
    author.press("Ctrl+A", "Ctrl+V")
    QApplication.clipboard().clear()
    assert str(author.scene.title) == "line " * 400 and layout_faults(author.window, allow_elision=True) == []


def test_the_longest_lesson_scrolls_and_takes_no_more(launch):
    user = launch(lesson(f"S{k}" for k in range(MAX_SCENES)), size=(1024, 768))
    write(user)
    user.wheel(user.find(SceneList), QPoint(50, 50), -1)
    assert "S0" not in user.texts(user.find(SceneList)) and "S4" in user.texts()
    pick(user, 4)
    user.press("End")
    assert "S199" in user.texts() and layout_faults(user.window) == []
    user.click("Add scene")
    assert user.notice == "A lesson holds up to 200 scenes"


def test_the_gallery_forgets_a_focus_that_it_lost_while_hidden(user):
    user.click("Lessons")
    user.wait()
    gallery = user.find(Gallery)
    unfocused = user.texts(gallery)
    gallery.setFocus()
    assert user.texts(gallery) != unfocused
    user.press("Ctrl+1")
    user.window.setFocus()
    user.press("Ctrl+7")
    assert user.texts(gallery) == unfocused


def test_a_duplicate_follows_its_original_and_takes_its_changes(author):
    author.click("Explore")
    author.click("GELU")
    author.click("Lessons")
    author.click("Duplicate")
    first, copy = author.store.work.lesson.scenes[:2]
    assert listed(author) == "AABC" and first == lesson("A").scenes[0]
    assert copy.model.layers[0].function.name == "gelu"
    pick(author, 2)
    author.click("Duplicate")
    assert listed(author) == "AABBC"
    author.press("Ctrl+Z", "Ctrl+Z")
    assert listed(author) == "ABC"


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_new_lesson_starts_with_text_and_the_preview_names_faulty_mathematics(launch, language):
    user = launch(size=(1024, 768), language=language)
    user.press("Ctrl+N", "Ctrl+7")
    user.click(_("Add text"))
    user.type("Welcome")
    user.press("Return")
    user.type("Take $x^$")
    assert user.text(user.find(ScenePreview)).count("$x^$") == 2 and layout_faults(user.window) == []
    user.click(_("Go to scene"))
    assert len(user.store.work.lesson.scenes) == 1 and "Welcome Take" in user.text()


def test_a_scene_is_copied_from_a_built_in_lesson(author):
    source = built_in(COURSE[1].lessons[0])
    author.click("Copy from")
    author.choose("2 ", str(source.title), "2 ")
    assert author.store.work.lesson.scenes[1] == source.scenes[1] and listed(author) == "ABC"


def test_a_scene_from_a_file_brings_its_table_only_if_it_uses_it(author, tmp_path):
    work = with_table(Work.at(lesson("T")), table(20, 2))
    bystander = start_scene().amend("train", table=work.scene.train.table)
    save_lesson(replace(work.lesson, scenes=(bystander, work.scene)), tmp_path / "other.actviz")
    for entry, tables in (("1", {}), ("2", work.lesson.tables)):
        author.click("Copy from")
        author.choose("A lesson file")
        author.name_file(tmp_path / "other.actviz")
        author.wait(QApplication.activePopupWidget)
        author.choose(entry)
        assert author.store.work.lesson.tables == tables
    assert "All 20 rows" in author.notice


def test_adding_and_presenting_start_from_the_selected_scene(author):
    pick(author, 1)
    author.click("Add scene")
    assert [str(scene.title) for scene in author.store.work.lesson.scenes] == ["A", "B", "", "C"]
    pick(author, 0)
    author.press("F5")
    assert author.scene == lesson("A").scenes[0]


def test_a_text_scene_comes_back_as_text_after_an_edit_on_another_page(author):
    author.click("Add text")
    author.type("Part two")
    author.click("Explore")
    author.click("GELU")
    author.click("Lessons")
    author.click("Go to scene")
    assert "Part two" in author.text() and "GELU" not in author.text()


def test_drawing_a_scene_s_picture_leaves_an_open_menu_alone(author):
    author.click("Copy from")
    menu = QApplication.activePopupWidget()
    QTest.qWait(600)
    assert QApplication.activePopupWidget() is menu is not None
    author.press("Esc")
    author.wait()


def test_a_scroll_bar_never_rewraps_a_caption(author):
    """Japanese lines are taller, so narrower text can be less tall. The bar came and went for ever."""
    box = author.find(WordsBox, CAPTION)
    author.click(box)
    bar, width = box.verticalScrollBar(), box.viewport().width()
    assert not bar.isEnabled()
    author.press(*["Return"] * 8)
    assert bar.isEnabled() and bar.value() > 0 and box.viewport().width() == width
    author.press("Ctrl+A", "Backspace")
    assert not bar.isEnabled() and box.viewport().width() == width
