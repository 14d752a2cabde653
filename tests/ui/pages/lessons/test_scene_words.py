"""Mathematics, answers and text scenes: on screen, by clicker and in exports."""

import random
import re

import numpy as np
import pytest
from msgspec.structs import replace

from actviz.cli import main
from actviz.formats.lesson_file import built_in, save_lesson
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson
from actviz.ui.kit.shapes import Drawing
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.typeset import MIN_SCRIPT
from actviz.ui.scene.caption import Caption
from actviz.ui.scene.scene_words import SceneWords, strip_prose
from tests.ui.audit import layout_faults

QUESTION = replace(start_scene(), title=Words("One"), caption=Words("Why $e^{-x}$?"), answer=Words("Decay"))
LAST = replace(start_scene(), title=Words("Two"), caption=Words("The end"))


def formulas(user):
    return [shape for words in user.all(SceneWords) for shape in words.shapes if isinstance(shape, Drawing)]


@pytest.mark.parametrize("page", ["explore", "text"])
def test_an_answer_takes_one_click_each_way_and_is_no_change(launch, page):
    user = launch(Lesson(scenes=(replace(QUESTION, page=page), LAST)), (1024, 768), present=True)
    height = user.find(Caption).height()
    assert "Decay" not in user.text() + user.find(SceneWords).describe() and len(formulas(user)) == 1
    user.press("PgDown")
    assert "Decay" in user.text() and user.find(Caption).height() == height
    assert not user.window.isWindowModified() and layout_faults(user.window) == []
    user.press("PgDown")
    assert "The end" in user.text()
    user.press("PgUp")
    assert "Decay" in user.text()
    user.press("PgUp")
    assert "Why" in user.text() and "Decay" not in user.text()


def test_an_answer_comes_with_the_last_hidden_value(launch):
    user = launch(Lesson(scenes=(replace(QUESTION, masked=("u:0:0", "u:0:1")), LAST)))
    shown = []
    for key in ("PgDown", "PgDown", "PgUp"):
        user.press(key)
        shown.append("Decay" in user.text())
    assert shown == [False, True, False]


def test_a_click_on_the_question_mark_reveals_and_keeping_hides_it_again(launch):
    user = launch(Lesson(scenes=(QUESTION, LAST)))
    user.click(words := user.find(SceneWords), user.spot(words, "answer"))
    assert "Decay" in user.text()
    user.click("GELU")
    user.click("Keep")
    assert "Decay" not in user.text()


@pytest.mark.parametrize(
    "text", ["$5 or $10", "$x^$", r"$\frac{1}$", "$" + "{" * 40 + "x" + "}" * 40 + "$", r"$\def\a{x}\a$"]
)
def test_what_is_not_mathematics_stays_as_typed(launch, text):
    user = launch(replace(start_scene(), caption=Words(text)))
    assert text in user.text() and not formulas(user)


@pytest.mark.parametrize("page", ["softmax", "text"])
def test_random_captions_stay_in_their_room(launch, page):
    user, chance = launch(replace(QUESTION, page=page), (1024, 768)), random.Random(1)
    pieces = [
        "word ",
        "活性化関数は",
        r"$\frac{e^{u_i}}{\sum_j e^{u_j}}$ ",
        "$x_1$",
        "$" + "x+" * 90 + "1$",
        "\n",
        "$",
    ]
    for count in (3, 10, 30, 60):
        text = Words("".join(chance.choices(pieces, k=count)))
        user.store.view(replace(user.scene, caption=text, answer=text, answered=True))
        user.settle()
        faults = layout_faults(user.window, allow_elision=True)
        assert [fault for fault in faults if "Caption" in fault or "TextSlide" in fault] == []


def test_a_closed_caption_gives_the_page_its_room_until_there_is_news(launch):
    user = launch(Lesson(scenes=(QUESTION, LAST)), (1024, 768))
    height = user.window.scene_view.page.height()
    user.click("Close the caption")
    assert "Why" not in user.text() and user.window.scene_view.page.height() > height
    assert layout_faults(user.window) == []
    user.click("Show the caption")
    assert "Why" in user.text()
    user.click("Close the caption")
    user.click("Next")
    assert "Decay" in user.text()


def test_the_counter_opens_the_list(launch):
    user = launch(Lesson(scenes=(QUESTION, LAST)))
    user.click("1 / 2")
    user.choose("2 Two")
    assert "The end" in user.text()


def test_exports_typeset_the_mathematics_and_hold_the_answer_back(qapp, tmp_path):
    def export(name, *options):
        assert main(["export", str(tmp_path / "a.actviz"), str(tmp_path / name), *options]) == 0
        return (tmp_path / name).read_text("utf-8")

    slide = replace(LAST, page="text", caption=Words("<b>$a<b$ costs $5"))
    save_lesson(Lesson(scenes=(QUESTION, slide)), tmp_path / "a.actviz")
    _start, asked, answered, text = export("a.html").split("<header ")
    assert 'aria-label="e^{-x}"' in asked and "Decay" not in asked and "Decay" in answered
    assert "&lt;b&gt;<svg" in text and 'aria-label="a&lt;b"' in text and "costs $5" in text
    assert len(export("answered.svg", "--reveal")) > len(export("asked.svg"))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_hidden_answer_never_stands_alone_on_a_line(launch, language):
    sheet = Sheet(launch(language=language).store.look)
    for scene in (scene for name in ("start", "softmax-shares") for scene in built_in(name).scenes):
        for width in range(900, 1400, 37) if scene.answer else ():
            prose = strip_prose(sheet, scene, width, 1)
            assert 0.5 * prose.pixels < prose.start_of(1)[0] < width - 1.3 * prose.pixels


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_no_part_of_a_fraction_is_below_the_smallest_text(launch, size):
    """The script is the same glyph as the last formula's, whose size is known."""
    user = launch(replace(QUESTION, caption=Words(r"$\frac{1}{1+e^{x^x}}$ and $x$")), size, present=True)
    (fraction, plain), look = formulas(user), user.store.look

    def glyph_heights(drawing):
        zoom = drawing.rect.h / float(re.search(r'viewBox="\S+ \S+ \S+ (\S+)"', drawing.svg)[1])
        outlines = [re.findall(r"-?[\d.]+", path) for path in re.findall(r' d="([^"]*)"', drawing.svg)]
        return [zoom * np.ptp(list(map(float, numbers[1::2]))) for numbers in outlines]

    pixels = look.font_size(1.15 if size[0] > 1024 else 1 / MIN_SCRIPT)
    assert glyph_heights(fraction)[-1] / glyph_heights(plain)[0] * pixels > 0.95 * look.floor
    assert layout_faults(user.window) == []
