"""Coverage-guided fuzzing of a reader: `python -m tests.fuzz READER SECONDS`, with atheris installed.

An input fails if it takes over 2 s or 1 GB, or raises anything but the reader's own refusal.
"""

import contextlib
import io
import math
import os
import random
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import atheris
import msgspec
from PIL import Image

with atheris.instrument_imports(include=["actviz"]):
    from actviz.formats import recovery
    from actviz.formats.lesson_file import load_work, save_work
    from actviz.formats.migrations import version_1  # noqa: F401 (so that it is instrumented)
    from actviz.formats.models import builder, onnx_reader  # noqa: F401 (the same)
    from actviz.formats.models.work import import_work
    from actviz.formats.picture import read_photo
    from actviz.formats.settings import load_settings, save_settings
    from actviz.formats.tables import read_file
    from actviz.state import authoring, numbers
    from actviz.state.network.blocks import paste_block
    from actviz.state.network.presets import start_scene
    from actviz.state.own_data import excerpt
    from actviz.state.precompute import precompute
    from actviz.state.schema.cell import Cell
    from actviz.state.schema.scene import Lesson, Work
    from actviz.ui.kit.prose import set_prose, unreadable_math
    from actviz.ui.shell.app import windowless_application
    from tests.core.formulas.test_formula import use_fully
    from tests.formats.tables.test_tables import SAMPLES, understood
    from tests.formats.test_released import CORPUS, DATA, unpack
    from tests.formulas import HEAVY, random_formula

BLANK = Work.at(Lesson(scenes=(start_scene(),)))
ODD_VALUES = (None, True, 0, 1, -1, 2, 17, 0.5, 1e-320, 1e6, 1e15, 1e308, 10**6, 2**63, "", "a", [], [[]], {})


@contextlib.contextmanager
def refusable():
    try:
        yield
    except ValueError as error:
        assert not str(error)[0].islower(), error  # Python's and numpy's messages start small


def text_of(path):
    return path.read_text("utf-8", "ignore")


def use(work, path):
    """What opens can be turned to, copied from, and saved whole."""
    for index in range(len(work.lesson.scenes)):
        precompute(work.at_scene(index))
    authoring.insert_scenes(BLANK, excerpt(work.lesson, work.lesson.scenes[:1]))
    save_work(work, path)
    assert [each.model for each in load_work(path).lesson.scenes] == [
        each.model for each in work.lesson.scenes
    ]


def lesson(path):
    opened = None
    with refusable():
        opened = load_work(path)
    if opened:
        use(opened, path)


def old_lesson(path):
    lesson(path)


def draft(path):
    folder, opened = path.with_name("drafts") / "draft", None
    if not folder.exists():
        folder.mkdir(parents=True)
        for member in (*(CORPUS[2] / "draft").iterdir(), *(DATA / "version-1" / "draft").iterdir()):
            unpack(member, folder)
    path.replace(folder / "work.msgpack")
    recovery.drafts(folder.parent)
    with refusable():
        opened = recovery.read(folder)
    if opened:
        opened[0].unsaved(opened[1])
        with refusable():
            use(opened[1], path)


def settings(path):
    path.replace(path.with_name("settings.json"))
    save_settings(read := load_settings())
    assert load_settings() == read


def table(path):
    with refusable():
        understood(read_file(path))


def xls(path):
    table(path)


def workbook(path):
    """The input is the XML of a sheet, which is packed here: a changed zip would only fail its checksum."""
    sheet = path.read_bytes()
    name, part = SHEETS[b"office:" in sheet[:200]]
    with zipfile.ZipFile(name) as sample, zipfile.ZipFile(path, "w") as changed:
        for each in sample.namelist():
            changed.writestr(each, sheet if each == part else sample.read(each))
    table(path)


def model(path):
    with refusable():
        import_work(path)


def picture(path):
    with refusable():
        read_photo(path)


def number(path):
    with refusable():
        value = numbers.parse(text_of(path))
        assert math.isclose(numbers.parse(numbers.exact(value)), value)


def weights(path):
    with refusable():
        paste_block(BLANK.scene.model, Cell("weight"), text_of(path))


def formula(path):
    use_fully(text_of(path))


def caption(path):
    windowless_application()
    unreadable_math(text := text_of(path)[:2000])
    assert math.isfinite(set_prose((text,), 20, 600, 200, 16).height)


def small_lessons(version):
    files = (each.read_bytes() for each in (CORPUS[version] / "lessons").iterdir())
    return [data for data in (msgspec.json.format(each, indent=-1) for each in files) if len(data) < 70_000]


def drawn_picture(kind):
    Image.radial_gradient("L").resize((12, 8)).save(file := io.BytesIO(), kind)
    return file.getvalue()


def sample_xlsx():
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate((SAMPLES / "clean.csv").read_text().splitlines()[::3]):
            sheet.write_row(row, 0, [float(cell) if cell[0].isdigit() else cell for cell in line.split(",")])
        sheet.merge_range("G2:G4", "merged")
    return file


def encoded(*texts):
    return [text.encode() for text in texts]


SHEETS = (sample_xlsx(), "xl/worksheets/sheet1.xml"), (SAMPLES / "libreoffice.ods", "content.xml")
SEEDS = {
    lesson: small_lessons(2),
    old_lesson: small_lessons(1),
    draft: [(each / "draft" / "work.msgpack").read_bytes() for each in (CORPUS[2], DATA / "version-1")],
    settings: [path.read_bytes() for path in DATA.glob("version-*/settings.json")],
    table: [path.read_bytes() for path in DATA.glob("*tables/*") if path.stat().st_size < 4000],
    xls: [(SAMPLES / "old-excel.xls").read_bytes()],
    workbook: [zipfile.ZipFile(name).read(part) for name, part in SHEETS],
    model: [path.read_bytes() for path in (DATA / "models").glob("iris*.onnx")],
    picture: [drawn_picture(kind) for kind in ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")],
    number: encoded("0.5", "−1/3", "1e-3", "０．５", "2×10⁻⁴", "1,5"),
    weights: encoded("1\t2\n3\t4", "[[0.5, -1],\n [2e-3, 1/3]]", "1,5; 2,5"),
    formula: encoded(*HEAVY, *(random_formula(random.Random(k), 3) for k in range(40))),
    caption: encoded(
        r"So $\sigma'(0) = \frac{1}{4}$ costs \$5, $$\sum_{i=1}^n \sqrt[3]{x_i}$$ です",
        r"$\left(\begin{matrix}a & b \\ c & d\end{matrix}\right) \hat{y} \text{if} \color{red}{x}$",
        r"$f = \begin{cases} \dfrac{1}{2} \hspace{2em} \overline{x} \\ \mathbf{W} \binom{n}{k} \end{cases}$",
    ),
}
CODECS = {lesson: msgspec.json, old_lesson: msgspec.json, draft: msgspec.msgpack, settings: msgspec.json}


def places(value):
    """Every container and key in plain data, but only the start of a long list."""
    keys = value if isinstance(value, dict) else range(len(value))[:3] if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def change_a_value(codec, data, seed):
    """Changed bytes seldom stay valid, so most changes to a structured file are made to its values."""
    chance, plain = random.Random(seed), codec.decode(data)
    found = list(places(plain))
    parent, key = chance.choice(found)
    alike = [other[name] for other, name in found if name == key]
    if chance.random() < 0.15:
        del parent[key]
    else:
        parent[key] = codec.decode(codec.encode(chance.choice(chance.choice([alike, ODD_VALUES]))))
    return codec.encode(plain)


def main(name, seconds):
    reader = next(each for each in SEEDS if each.__name__ == name)
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ACTVIZ_HOME"] = folder
        corpus, path = Path(folder, "corpus"), Path(folder, "Input")  # a message may start with it
        corpus.mkdir()
        for index, seed in enumerate(SEEDS[reader]):
            (corpus / str(index)).write_bytes(seed)

        def attempt(data):
            path.write_bytes(data)
            reader(path)

        def mutate(data, max_size, seed):
            with contextlib.suppress(ValueError, IndexError, TypeError, RecursionError, msgspec.MsgspecError):
                if reader in CODECS and seed % 4:
                    return change_a_value(CODECS[reader], data, seed)[:max_size]
            return atheris.Mutate(data, max_size)

        limits = ["-seed=1", "-timeout=2", "-rss_limit_mb=1000", "-len_control=100"]
        options = [*limits, f"-max_total_time={seconds}", f"-artifact_prefix={tempfile.gettempdir()}/"]
        atheris.Setup([name, str(corpus), *options], attempt, custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
