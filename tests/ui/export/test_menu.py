"""The Export menu, by clicks and keys."""

import subprocess
import sys

import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog

from actviz import i18n
from actviz.formats.lesson_file import save_lesson
from actviz.formats.settings import Settings
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson, Work
from actviz.ui.export.page_preview import PagePreview
from actviz.ui.export.preview import ExportPreview
from actviz.ui.export.progress import ProgressBar
from actviz.ui.export.writers import render_figure
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.scene.render import render_scene
from actviz.ui.scene.scene_view import SceneView
from tests.benchmarks.harness import largest_scene
from tests.needs import skip_without_japanese_font
from tests.ui.audit import layout_faults
from tests.ui.user import text_shapes

TALK = Lesson(
    scenes=(
        replace(start_scene(), caption=Words("Look"), masked=("z:1:1",)),
        replace(start_scene(), page="softmax"),
    )
)


@pytest.fixture
def user(launch):
    return launch(size=(1280, 800))


def pick(user, entry):
    user.click(i18n._("Export"))
    in_submenu = not any(
        action.text().startswith(i18n._(entry)) for action in QApplication.activePopupWidget().actions()
    )
    user.choose(*["Numbers and code"] * in_submenu, i18n._(entry))


def name_the_file(user, path, wait=True):
    user.find(QFileDialog)
    user.press("Ctrl+A")
    user.type(str(path))
    user.press("Return")
    if wait:
        user.wait(lambda: not user.all(ProgressBar))


def enter(user, box, text):
    user.click(user.find(NumberBox, box))
    user.type(text)


def test_a_panel_at_a_chosen_size(user, tmp_path):
    pick(user, "Figure")
    user.click("Whole page")
    user.choose("Network")
    enter(user, "Width in pixels", "900\t600")  # the last number is still in its box
    user.click("Save the file")
    name_the_file(user, tmp_path / "net")
    assert user.notice == f"Exported net.png to {tmp_path}"
    with Image.open(tmp_path / "net.png") as image:
        assert image.size == (900, 600)
    user.click("PNG")
    user.choose("SVG")
    user.click("Save the file")
    name_the_file(user, tmp_path / "net.v2")
    text = (tmp_path / "net.v2.svg").read_text("utf-8")
    assert "versicolor" in text and "Hidden unit 2" not in text


def test_the_caption_and_the_answers_are_choices(launch, tmp_path):
    user = launch(TALK, size=(1280, 800))
    pick(user, "Figure")
    for button in ("With caption", "With answers", "Save the file"):
        user.click(button)
    name_the_file(user, tmp_path / "a.svg")
    text = (tmp_path / "a.svg").read_text("utf-8")
    assert ">68.1%<" in text and ">Look<" not in text


def previewed(user):
    return [
        text.text
        for part in user.find(PagePreview).renderings()[0].parts
        for text in text_shapes(part.shapes)
    ]


def test_the_preview_of_a_lesson_shows_where_its_run_ends(launch):
    def lesson(planned):
        return Lesson(
            scenes=(replace(start_scene(), page="train").amend("train", planned=planned), *TALK.scenes)
        )

    user = launch(lesson(10_000), size=(1280, 800))
    pick(user, "Whole lesson")
    assert "Computing…" in user.texts() and not previewed(user)
    user.store.edit(Work.at(lesson(17)))
    pick(user, "Whole lesson")
    user.wait(lambda: previewed(user))
    assert "Computing…" not in user.texts() and any("17" in text.split() for text in previewed(user))


@pytest.mark.parametrize(
    ("page", "panel"),
    [("explore", ""), ("explore", "Network"), ("softmax", ""), ("train", ""), ("depth", "")],
)
def test_a_resized_preview_is_what_would_be_saved(launch, page, panel):
    user = launch(replace(start_scene(), page=page), size=(1280, 800))
    pick(user, "Figure")
    if panel:
        user.click("Whole page")
        user.choose(panel)
    for size in ("1200", "1600", "Its own"):
        user.click("Size")
        user.choose(size)
        assert (
            user.find(PagePreview).renderings()[0].image()
            == render_figure(user.find(ExportPreview).request).image()
        ), size


def test_a_preview_leaves_no_page_behind(user):
    def stages():
        return {widget for widget in QApplication.topLevelWidgets() if isinstance(widget, SceneView)}

    before = stages()
    pick(user, "Figure")
    for language in ("日本語", "English"):
        user.click(language)
    user.press("Esc")
    assert stages() <= before


def test_a_chosen_panel_follows_to_another_page(user):
    pick(user, "Figure")
    user.click("Whole page")
    user.choose("Arithmetic")
    user.press("Ctrl+2")
    pick(user, "Figure")
    assert "Probability of “cat”" in previewed(user) and "Logit" not in previewed(user)


def test_the_clipboard(user):
    pick(user, "Copy the page")
    assert QGuiApplication.clipboard().image().size() == QSize(1920, 1080)
    pick(user, "Figure")
    user.click("Size")
    user.choose("1600")
    user.click("Copy")
    assert QGuiApplication.clipboard().image().size() == QSize(1600, 1200)
    pick(user, "Copy the arithmetic")
    assert "-2.180" in QGuiApplication.clipboard().text()
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("way", ["Close", "Explore", "Esc", "Ctrl+2", "F5"])
def test_the_ways_back_to_the_page(user, way):
    pick(user, "Figure")
    assert not user.window.scene_view.isVisible()
    (user.click if way in ("Close", "Explore") else user.press)(way)
    assert user.window.scene_view.isVisible() and "Save the file" not in user.texts()
    assert not user.store.history.past


@pytest.mark.parametrize(
    ("entry", "button"), [("Figure", "Copy"), ("Figure", "日本語"), ("Practise", "日本語")]
)
def test_after_a_click_on_a_button_the_keys_still_mind_what_covers_the_page(user, entry, button):
    before = user.store.work
    pick(user, entry)
    user.click(button)
    user.press("PgDown", "F1", "Esc")
    assert not user.window.scene_view.isVisible() and user.store.work == before
    user.press("Esc")
    assert user.window.scene_view.isVisible()
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("entry", "name"),
    [("Live workbook", "a.xlsx"), ("PyTorch", "a.py"), ("Values of", "a.csv"), ("Arithmetic as", "a.tex")],
)
def test_formats_without_choices_go_straight_to_the_file(user, tmp_path, entry, name):
    pick(user, entry)
    name_the_file(user, tmp_path / "a")
    assert [each.name for each in tmp_path.iterdir()] == [name] and (tmp_path / name).stat().st_size > 100


@pytest.mark.parametrize(("entry", "name"), [("Live workbook", "a.xlsx"), ("NumPy script", "a.py")])
def test_a_format_that_cannot_hide_a_value_offers_the_answers(launch, tmp_path, entry, name):
    user = launch(TALK)
    user.click("Export")
    user.choose("Numbers and code", f"{entry}, with answers")
    name_the_file(user, tmp_path / "a")
    assert (tmp_path / name).exists() and user.scene.masked == ("z:1:1",)


def test_backward_adds_a_page_to_each_worksheet(user, tmp_path):
    pick(user, "Worksheets")
    enter(user, "Number of exercises", "2")
    user.click("Backward")
    user.click("Save the file")
    name_the_file(user, tmp_path / "a")
    assert (tmp_path / "a.pdf").read_bytes().count(b"/Type /Page\n") == 4


def test_worksheets_and_a_key_that_is_in_the_way(user, tmp_path):
    (tmp_path / "a-key.pdf").write_text("mine")
    pick(user, "Worksheets")
    enter(user, "Number of exercises", "2")
    user.click("Save the file")
    name_the_file(user, tmp_path / "a")
    assert "a-key.pdf already exists" in user.notice and (tmp_path / "a-key.pdf").read_text() == "mine"
    user.click("Save the file")
    name_the_file(user, tmp_path / "b")
    assert [(tmp_path / name).read_bytes().count(b"/Type /Page\n") for name in ("b.pdf", "b-key.pdf")] == [
        2,
        2,
    ]


def test_a_network_too_large_for_worksheets_is_explained(launch):
    user = launch(largest_scene())
    pick(user, "Worksheets")
    assert "too large to work by hand" in user.text()


def test_the_window_stays_in_use_and_the_export_can_be_cancelled(user, tmp_path):
    pick(user, "Worksheets")
    enter(user, "Number of exercises", "1000")
    user.click("Save the file")
    name_the_file(user, tmp_path / "a", wait=False)
    user.click("Close")
    user.click("GELU")
    assert user.scene.model.layers[0].function.name == "gelu" and "Writing a.pdf" in user.texts()
    user.click("Cancel the export")
    assert "Cancelled" in user.notice and not user.all(ProgressBar) and not list(tmp_path.iterdir())


_QUITTING = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from actviz.cli import main
from actviz.ui.shell.app import application
from actviz.ui.export.request import ExportRequest
from actviz.ui.export.progress import ProgressBar
from actviz.ui.export.registry import FORMATS
from actviz.ui.shell.window import Window

def export():
    window = next(each for each in application().topLevelWidgets() if isinstance(each, Window))
    order = ExportRequest(window.store.work, window.store.settings, worksheets=1000)
    ProgressBar(window.store, window, "", FORMATS[sys.argv[1]].write(order, Path(sys.argv[2])), "")
    QTimer.singleShot(150, window.close)

QTimer.singleShot(0, application(), export)
sys.exit(main(["start"]))
"""


@pytest.mark.parametrize("name", ["animation", "worksheets"])
def test_quitting_during_an_export_exits_cleanly(tmp_path, name):
    done = subprocess.run(
        [sys.executable, "-c", _QUITTING, name, tmp_path / "a"], capture_output=True, timeout=60
    )
    assert done.returncode == 0 and b"Error" not in done.stderr and not list(tmp_path.iterdir())


_QUITTING_A_PREVIEW = """
import sys
from PySide6.QtCore import QTimer
from actviz.cli import main
from actviz.ui.shell.app import application
from actviz.ui.shell.window import Window

def preview():
    window = next(each for each in application().topLevelWidgets() if isinstance(each, Window))
    window.store.open_temporary_page(sys.argv[1])
    QTimer.singleShot(150, window.close)

QTimer.singleShot(0, application(), preview)
sys.exit(main([sys.argv[2]]))
"""


@pytest.mark.parametrize("name", ["figure", "lesson"])
def test_quitting_in_a_preview_exits_cleanly(tmp_path, name):
    scene = replace(start_scene(), page="train").amend("train", planned=10_000)
    save_lesson(Lesson(scenes=(scene,)), tmp_path / "a.json")
    command = [sys.executable, "-c", _QUITTING_A_PREVIEW, name, tmp_path / "a.json"]
    done = subprocess.run(command, capture_output=True, timeout=60)
    assert done.returncode == 0 and b"Error" not in done.stderr


def test_a_picture_leaves_the_language_alone(user):
    skip_without_japanese_font()
    japanese = render_scene(user.store.work, Settings("ja"), QSize(320, 180)).image()
    assert i18n.language() == "en"
    assert japanese != render_scene(user.store.work, Settings("en"), QSize(320, 180)).image()


@pytest.mark.parametrize(
    ("size", "language"), [((1024, 768), "ja"), ((1024, 768), "en"), ((1920, 1080), "ja")]
)
def test_the_previews_are_laid_out_well(launch, size, language):
    user = launch(TALK, size=size, language=language)
    for entry in ("Figure", "Animation", "Whole lesson", "Worksheets"):
        pick(user, entry)
        assert i18n._("Save the file") in user.texts()
        assert layout_faults(user.window) == []
