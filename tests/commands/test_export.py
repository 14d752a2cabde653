"""`actviz export`, with its files read back by other programs."""

import os
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageSequence

from actviz.cli import main
from actviz.formats.lesson_file import save_lesson
from actviz.formats.settings import Settings
from actviz.state.network.presets import presets, start_scene
from actviz.state.practice.easy_network import make_easy_network
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson, Scene, Work
from actviz.ui.export.registry import FORMATS
from actviz.ui.export.request import ExportRequest
from tests.needs import needs_program, skip_without_japanese_font

SVG = "{http://www.w3.org/2000/svg}"
ACCENT, SELECTED, NEGATIVE = (0x5B, 0x34, 0xC4), (0xFF, 0xE9, 0xA8), (0xC4, 0x52, 0x0A)
NASTY = ("=1+1", "<b>x</b>", "a_b$", '"); print(1)')


@pytest.fixture
def export(qapp, tmp_path, monkeypatch, capsys):
    """export("out.png --size 640", scenes) gives the file, in a folder of its own."""
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")

    def run(words, *scenes, fails=""):
        if scenes:
            save_lesson(Lesson(scenes=scenes), tmp_path / "lesson.json")
        try:
            status = main(["export", str(tmp_path / "lesson.json") if scenes else "start", *words.split()])
        except SystemExit as stop:
            status = stop.code
        errors = capsys.readouterr().err
        assert bool(status) == bool(fails) and fails in errors and errors.count("\n") == bool(fails), errors
        return tmp_path / "out" / words.split()[0]

    return run


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def pdf_pages(path):
    return [" ".join(page.split()) for page in output("pdftotext", "-raw", path, "-").split("\f")[:-1]]


def svg_texts(path):
    return [each.text for each in ET.parse(path).iter(SVG + "text")]


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def has(image, colour):
    return (np.asarray(image) == colour).all(axis=-1).any()


def test_a_page_has_the_app_s_numbers_and_colours_but_no_controls(export):
    image = pixels(export("a.png"))
    assert image.shape == (1080, 1920, 3) and all(has(image, each) for each in (ACCENT, SELECTED, NEGATIVE))
    texts = svg_texts(export("a.svg"))
    assert {"−2.180", "68.1%", "versicolor", "PReLU", " = 0.25"} <= set(texts)
    assert not {"Randomise", "Pin", "Sigmoid", "Export"} & set(texts)


@pytest.mark.parametrize(
    ("size", "shape"), [("640x480", (480, 640)), ("800", (450, 800)), ("300X900", (900, 300))]
)
def test_sizes(export, size, shape):
    assert pixels(export(f"a.PNG --size {size}")).shape[:2] == shape


def test_a_panel_by_name_or_number(export):
    texts = svg_texts(export("a.svg --panel network"))
    assert "68.1%" in texts and "Hidden unit 2" not in texts
    assert svg_texts(export("b.svg --panel 2")) == texts


@pytest.mark.parametrize("page", ["explore", "softmax", "train", "depth"])
def test_no_text_in_an_svg_is_clipped_away(export, page):
    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+", text), dtype=float)

    root = ET.parse(export(f"a.svg --page {page} --size 1000")).getroot()
    clips = {
        f"url(#{each.get('id')})": numbers(each[0].get("d")).reshape(-1, 2)
        for each in root.iter(SVG + "clipPath")
    }
    for clipped in root.iterfind(".//*[@clip-path]"):
        corners, (across, _b, _c, down, *shift) = (
            clips[clipped.get("clip-path")],
            numbers(clipped[0].get("transform")),
        )
        for text in clipped.iter(SVG + "text"):
            start = np.array([across * float(text.get("x")), down * float(text.get("y"))]) + shift
            assert (corners.min(axis=0) - 1 <= start).all() and (start <= corners.max(axis=0) + 1).all(), (
                text.text
            )


def test_hidden_values_stay_hidden_until_revealed(export):
    scene = replace(start_scene(), masked=("input:0:0",)).amend("explore", step=0)
    assert not {"6.1", "68.1%"} & set(svg_texts(export("a.svg", scene)))
    texts = svg_texts(export("a.svg --reveal", scene))
    assert {"6.1", "68.1%"} <= set(texts) and "?" not in texts


def test_an_svg_needs_no_font(export):
    skip_without_japanese_font()
    path = export("a.svg --lang ja --panel network")
    root = ET.parse(path).getroot()
    assert "バーシカラー" in svg_texts(path)
    assert {each.get("fill-opacity") for each in root.iter(SVG + "text")} == {"0"}
    assert len(list(root.iter(SVG + "path"))) > len(svg_texts(path))
    assert not list(root.iter(SVG + "image"))


@needs_program("pdftoppm")
def test_a_pdf_is_vectors_with_its_fonts_and_looks_like_the_png(export):
    skip_without_japanese_font()
    path = export("a.pdf --scene 1 --lang ja")
    fonts = output("pdffonts", path).splitlines()[2:]
    assert fonts and all(line.split()[-5] == "yes" for line in fonts)
    assert output("pdfimages", "-list", path).splitlines()[2:] == []
    assert "バーシカラー" in pdf_pages(path)[0]
    output("pdftoppm", "-r", "144", "-png", "-singlefile", path, "poppler")
    theirs, ours = pixels("poppler.png"), pixels(export("a.png --lang ja"))
    assert np.abs(theirs - ours).mean() < 2.5
    formulas = np.s_[80:165, 30:600]
    assert (255 - theirs[formulas]).sum() == pytest.approx((255 - ours[formulas]).sum(), rel=0.15)


@needs_program("pdftotext")
def test_a_lesson_is_a_scene_a_page(export):
    pages = ["explore", "softmax", "train", "depth"]
    scenes = [
        replace(start_scene(), page=page, title=Words(page), caption=Words(f"About {page[:3]}."))
        for page in pages
    ]
    texts = pdf_pages(export("all.pdf", *scenes))
    assert [re.findall("About [a-z]+", text)[0] for text in texts] == [f"About {page[:3]}" for page in pages]
    (one,) = pdf_pages(export("one.pdf --scene 2 --no-caption", *scenes))
    assert "cat" in one and "About" not in one


@needs_program("pdftotext")
def test_a_lesson_shows_where_each_planned_run_ends(export):
    scene = replace(start_scene(), page="train").amend("train", planned=17)
    diverging = scene.amend("train", optimiser="sgd", rate=100.0, l2=10.0)
    trained, stopped = pdf_pages(export("all.pdf", scene, diverging))
    assert "Epoch 17" in trained and "Diverged" in stopped


def test_a_gif_moves_loops_and_keeps_the_colours(export):
    path = export("a.gif --size 640", start_scene())
    with Image.open(path) as gif:
        assert gif.info["loop"] == 0
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert len({frame.tobytes() for frame in frames}) > 25
    assert all(has(frame, ACCENT) and has(frame, SELECTED) for frame in frames[::10])
    assert np.abs(frames[0] - pixels(export("a.png --size 640", start_scene()))).mean() < 1
    assert path.stat().st_size < 400_000


@needs_program("pdftotext")
@pytest.mark.parametrize(("language", "title"), [("en", "Exercise {}"), ("ja", "問題 {}")])
def test_worksheets_keep_the_answers_for_the_key(export, language, title):
    if language == "ja":
        skip_without_japanese_font()
    model = presets()["worked"]
    path = export(f"w.pdf --worksheets 3 --seed 5 --lang {language}", Scene(model=model))
    sheets, keys = pdf_pages(path), pdf_pages(path.with_name("w-key.pdf"))
    assert len(sheets) == len(keys) == 3 and "(A4)" in output("pdfinfo", path)
    for number, (sheet, key) in enumerate(zip(sheets, keys, strict=True), 1):
        assert sheet.startswith(title.format(number))
        for share in make_easy_network(model, 5, number).trace.z[-1]:
            assert f"{share:.3f}" in key and f"{share:.3f}" not in sheet


@needs_program("pdftotext")
def test_names_stay_plain_text(export):
    names = tuple(map(Words, NASTY))
    scene = replace(start_scene(), title=Words("<i>&\x07"), caption=Words("</svg> &amp; \x01"))
    scene = scene.amend("model", input_names=names[::-1], output_names=names[:3])
    texts = " ".join(svg_texts(export("a.svg", scene)))
    assert all(name in texts for name in (*NASTY, "</svg> &amp;"))
    for words in ("a.pdf", "w.pdf --worksheets 1"):
        assert all(name in pdf_pages(export(words, scene))[0] for name in NASTY)


def test_the_formats_that_are_not_drawn(export):
    assert "xl/workbook.xml" in zipfile.ZipFile(export("a.xlsx")).namelist()
    assert "0.68" in output(sys.executable, export("a.py"))
    assert "import torch" in export("b.py --torch").read_text("utf-8")
    assert "versicolor" in export("a.csv --trace").read_text("utf-8-sig")
    assert "PReLU" in export("b.csv").read_text("utf-8-sig")
    assert "-2.180" in export("a.tex").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.doc", "End it with one of .png"),
        ("a.png --scene 0", "no scene 0"),
        ("a.png --scene 99", "no scene 99"),
        ("a.png --panel 9", "it has: 1 Function, 2 Network, 3 Arithmetic"),
        ("a.png --size 0x5", "from 64 to 8,192"),
        ("a.png --size 99999x99999", "from 64 to 8,192"),
        ("a.gif --size 4000", "up to 2560"),
        ("a.gif --animate zeta", "no animation “zeta”"),
        ("a.png --worksheets 3", "--worksheets does not apply"),
        ("a.pdf --worksheets 0", "from 1 to 1,000"),
        ("a.xlsx --panel 1", "--panel does not apply"),
        ("a.csv --torch", "--torch does not apply"),
        ("missing/a.png", "Could not write a.png"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_no_file(export, tmp_path, words, cause):
    export(words, fails=cause)
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("name", FORMATS)
def test_cancelling_keeps_the_old_file(qapp, tmp_path, name):
    path = tmp_path / f"old{FORMATS[name].suffixes[0]}"
    path.write_text("old")
    steps = FORMATS[name].write(ExportRequest(Work.at(Lesson(scenes=(start_scene(),))), Settings("en")), path)
    next(steps)
    steps.close()
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(("name", "qt"), [("a.png", True), ("a.xlsx", False)])
def test_it_needs_no_display_and_loads_qt_only_to_draw(tmp_path, name, qt):
    code = "import sys; from actviz.cli import main; print(main(sys.argv[1:]), 'PySide6' in sys.modules)"
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    command = [sys.executable, "-c", code, "export", "start", tmp_path / name]
    done = subprocess.run(command, env=environment | {"QT_QPA_PLATFORM": ""}, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-2:], done.stderr) == (0, ["0", str(qt)], "")


@pytest.mark.parametrize("words", ["out.csv --trace", "out.tex", "out.svg"])
def test_a_hidden_value_is_exported_only_with_reveal(export, words):
    scene = replace(start_scene(), masked=("u:0:1",))
    assert "2.18" not in re.sub("<[^>]*>", " ", export(words, scene).read_text("utf-8"))
    assert "2.18" in re.sub("<[^>]*>", " ", export(f"{words} --reveal", scene).read_text("utf-8"))


@pytest.mark.parametrize("words", ["out.xlsx", "out.py", "out.py --torch"])
def test_a_file_that_calculates_needs_reveal_while_the_network_hides_a_value(export, tmp_path, words):
    scene = start_scene().amend("softmax", source="network")
    for mask in ("weight:0:0:0", "softmax:z"):
        export(words, replace(scene, masked=(mask,)), fails="--reveal")
        assert not list((tmp_path / "out").iterdir())
    assert export(f"{words} --reveal", replace(scene, masked=("z:0:1",))).exists()
    assert export(words, replace(scene, masked=("depth:0",))).exists()


def test_the_probed_point_of_a_curve_is_hidden_in_its_table(export):
    scene = replace(start_scene(), masked=("probe:value",)).amend("explore", probe=0.0)
    assert [row[:4] for row in export("out.csv", scene).read_text("utf-8").split() if "?" in row] == ["0,?,"]


def test_unreadable_settings_are_mentioned_and_the_export_goes_on(own_home, tmp_path, capsys):
    own_home.mkdir(exist_ok=True)
    (own_home / "settings.json").write_text("{", "utf-8")
    assert not main(["export", "start", str(tmp_path / "out.csv")])
    assert "settings.json: it is cut short at line 1" in capsys.readouterr().err
