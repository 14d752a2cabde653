"""The longest pause of the event loop while files at the size limits are saved, opened and previewed."""

import io
import json
import os
import pkgutil
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import xlsxwriter
from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, Qt, QTimer
from xlsxwriter.utility import xl_col_to_name

from actviz.core.formulas.formula import formula
from actviz.formats import recovery
from actviz.formats.lesson_file import save_lesson
from actviz.paths import user_folder
from actviz.state.network import edits
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import MAX_FORMULAS, Function
from actviz.state.schema.model import MAX_HIDDEN_LAYERS, MAX_INPUTS, MAX_UNITS
from actviz.state.schema.scene import MAX_SCENES, Lesson, Work
from actviz.state.schema.table import MAX_NUMBERS, MAX_ROWS, Table
from actviz.state.training.edits import with_data, with_table
from actviz.state.training.run import advance
from actviz.ui.scene.page_table import PAGES
from tests.benchmarks.harness import job, largest_scene
from tests.benchmarks.lessons import numbered
from tests.benchmarks.tables import previewed, write_pixels, write_table
from tests.formats.test_released import CORPUS
from tests.random_lessons import table
from tests.ui.user import User
from tests.voyage import voyage_text


def longest_pause(act, busy):
    """By the clock, and by the process's processor time, which other programs do not lengthen."""
    loop, timer, turns = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), []

    def turn():
        turns.append((time.perf_counter(), time.process_time()))
        if len(turns) == 1:
            act()
        elif busy():
            ending[0] = len(turns) + 20  # the last drawing counts too
        elif len(turns) > ending[0]:
            loop.quit()

    ending = [20]
    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    clock, processor = 1000 * np.diff(turns, axis=0).max(axis=0)
    return (
        f"{turns[-1][0] - turns[0][0]:.1f} s, longest pause {clock:.0f} ms ({processor:.0f} ms of processor)"
    )


def launch():
    """With its pages imported, as the application does after its first frame."""
    for page in PAGES.values():
        pkgutil.resolve_name(page.widget)
    return User.launch()


def blank():
    return Work.at(Lesson(scenes=(start_scene(),)))


def with_rows(rows):
    work = with_table(blank(), rows)
    return replace(work.lesson, scenes=numbered(work.scene, 2))


def with_gaps(rows):
    x = np.where(rows.x > 2, np.nan, rows.x)
    return Table.of(rows.name, rows.features, rows.target, rows.classes, x, rows.y)


def widest_networks(count=30):
    """As many as fit in a file, over all the scenes that it can have."""
    model = edits.resize(edits.resize(start_scene().model, 0, MAX_INPUTS), 1, MAX_UNITS)
    for _layer in range(MAX_HIDDEN_LAYERS - 1):
        model = edits.with_layer_after(model, 1, Function.named("relu"))
    for layer in range(2, MAX_HIDDEN_LAYERS + 1):
        model = edits.resize(model, layer, MAX_UNITS)
    models = [edits.randomise(model, seed) for seed in range(count)]
    scenes = numbered(start_scene(), MAX_SCENES)
    return Lesson(scenes=tuple(replace(each, model=models[k % count]) for k, each in enumerate(scenes)))


def long_runs():
    scene = with_data(blank(), "corners", (8, 8))
    scene = advance(replace(blank(), scene=replace(scene, page="train")), 200)
    return Lesson(scenes=numbered(scene, MAX_SCENES))


def longest_formulas():
    texts = (" + ".join(f"{k}.{term}*tanh(x)" for term in range(23)) for k in range(MAX_FORMULAS))
    pins = [Function.of(formula(text)) for text in texts]
    pairs = zip(pins[::2], pins[1::2], strict=True)
    return Lesson(scenes=(start_scene(), *(start_scene().amend("explore", pins=pair) for pair in pairs)))


def of_version_1():
    lesson = json.loads((CORPUS[1] / "lessons" / "race.json").read_bytes())
    run = lesson["scenes"][0]["train"]["run"]
    run["moments"], run["records"] = run["moments"][-1:] * 100, run["records"][-1:] * 200
    return json.dumps(lesson | {"scenes": lesson["scenes"] * MAX_SCENES}).encode()


LESSONS = {
    "a usual lesson, as a control": lambda: Lesson(scenes=numbered(start_scene(), 5)),
    "100,000 × 200 with gaps": lambda: with_rows(with_gaps(table(MAX_ROWS, MAX_NUMBERS // MAX_ROWS))),
    "19,531 × 1,024": lambda: with_rows(table(MAX_NUMBERS // MAX_INPUTS, MAX_INPUTS)),
    "200 scenes of the largest drawn network": lambda: Lesson(scenes=numbered(largest_scene(), MAX_SCENES)),
    "200 scenes of the widest networks": widest_networks,
    "200 long runs": long_runs,
    "200 long races of version 1": of_version_1,
    "300 long formulas": longest_formulas,
}


def lesson_pauses(lesson, folder):
    path = folder / "large.actviz"
    path.write_bytes(lesson) if isinstance(lesson, bytes) else save_lesson(lesson, path)
    user = launch()
    documents, store = user.window.documents, user.store

    def timed(act):
        return longest_pause(act, lambda: documents.busy)

    def edit():
        store.amend("explore", seed=store.scene.explore.seed + 1)

    def drafts():
        return recovery.drafts(user_folder() / "recovery")

    yield f"open {path.stat().st_size / 1e6:.0f} MB", timed(lambda: documents.open(path))
    assert documents.current.path == path
    yield "write its draft", longest_pause(edit, lambda: not drafts())
    yield "leave it unsaved", timed(documents.new)
    yield "recover it", timed(lambda: documents.recover(drafts()[0]))
    yield "save it", timed(documents.save)
    assert user.notice.startswith("Saved")
    user.quit()


def write_texts(path):
    text = "A review, as long as it may be. " * 60
    path.write_text(
        "text,size,class\n" + "".join(f'"{k} {text}",{k % 97}.5,{k % 2}\n' for k in range(MAX_ROWS))
    )


def write_sheet(path, rows, columns):
    """XlsxWriter would take minutes, so it writes one row, which is then repeated."""
    with xlsxwriter.Workbook(sample := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, 1)
    numbers = np.random.default_rng(0).integers(1000, size=(101, columns)).tolist()
    cells = [
        "".join(f'<c r="{xl_col_to_name(k)}#"><v>{v}</v></c>' for k, v in enumerate(row)) for row in numbers
    ]
    data = "".join(f'<row r="#">{cells[k % 101]}</row>'.replace("#", str(k + 1)) for k in range(rows))
    with (
        zipfile.ZipFile(sample) as small,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for name in small.namelist():
            before, row, after = small.read(name).decode().partition("<sheetData>")
            large.writestr(name, before + row + (data + after.partition("</row>")[2] if row else ""))


TABLES = {
    "100,000 long texts.csv": write_texts,
    "100,000 × 200.csv": lambda path: write_table(path, MAX_ROWS, 200),
    "25,000 × 784 pixels.csv": lambda path: write_pixels(path, 25_000),
    "100,000 rows with words.csv": lambda path: path.write_text(voyage_text(MAX_ROWS)),
    "100,000 × 100.xlsx": lambda path: write_sheet(path, MAX_ROWS, 100),
}


def table_pauses(path):
    user, dialogs = launch(), []
    user.waits_for_files = False
    yield "preview", longest_pause(lambda: dialogs.append(previewed(user, path)), lambda: dialogs[0].busy)
    yield (
        "use it",
        longest_pause(lambda: user.click("Use this table", wait=False), lambda: user.window.documents.busy),
    )
    assert user.store.work.lesson.tables
    user.quit()


def measure(cases, pauses):
    """PAUSES in the environment picks the cases whose names hold it."""
    for name, make in cases.items():
        if os.environ.get("PAUSES", "") in name:
            with tempfile.TemporaryDirectory() as folder:
                yield from ((f"{name}: {what}", took) for what, took in pauses(make, Path(folder, name)))
            recovery.discard(user_folder() / "recovery")


@job
def pauses_with_lessons():
    yield from measure(LESSONS, lambda make, path: lesson_pauses(make(), path.parent))


@job
def pauses_with_tables():
    def pauses(write, path):
        write(path)
        return table_pauses(path)

    yield from measure(TABLES, pauses)


@job
def pauses_with_settings():
    user = launch()
    documents = user.window.documents
    yield (
        "write the settings",
        longest_pause(lambda: user.store.configure(display="a"), lambda: documents.busy),
    )
    user.quit()
