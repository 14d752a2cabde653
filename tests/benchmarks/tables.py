"""Reading tables, the preview, and `actviz train`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import xlsxwriter

from actviz.formats.tables import read_file
from actviz.state.tables.guess import likely_targets, suggest_columns
from actviz.state.tables.tabulate import make_table
from actviz.ui.tables.importing import open_table
from actviz.ui.tables.preview import TablePreview
from tests.benchmarks.harness import gesture, job
from tests.ui.user import User
from tests.voyage import voyage_text

SAMPLE = Path(__file__).parents[1] / "data" / "tables" / "clean.csv"
# The peak is read where Linux reports it.
COMMAND = """
import pathlib, re, sys, time
from actviz.cli import main
status, report = main(sys.argv[1:]), pathlib.Path("/proc/self/status")
peak = int(re.findall(r"VmHWM:\\s*(\\d+)", report.read_text())[0]) // 1024 if report.exists() else "?"
print(f"{'refused' if status else 'done'} after {time.process_time():.1f} s of processor time, {peak} MB")
"""


def write_table(path, rows, features):
    x = np.random.default_rng(0).normal(size=(1000, features)).round(4)
    block = [[*row, "abc"[int(np.argmax(row[:3]))]] for row in x.tolist()]
    header = [*(f"f{k}" for k in range(features)), "kind"]
    if path.suffix == ".csv":
        lines = [",".join(map(str, row)) + "\n" for row in (header, *block)]
        path.write_text(lines[0] + "".join(lines[1:]) * (rows // 1000))
        return path
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([header, *block * (rows // 1000)]):
            sheet.write_row(index, 0, row)
    return path


def write_pixels(path, rows):
    x = (np.random.default_rng(0).normal(size=(100, 784)) * 150 - 120).clip(0, 255).astype(int)
    lines = [",".join(map(str, [k % 10, *row])) + "\n" for k, row in enumerate(x.tolist())]
    path.write_text(
        ",".join(["label", *(f"pixel{k}" for k in range(784))]) + "\n" + "".join(lines) * (rows // 100)
    )


def command(*words):
    done = subprocess.run(
        [sys.executable, "-c", COMMAND, "train", *map(str, words)], capture_output=True, text=True
    )
    return done.stdout.splitlines()[-1]


def previewed(user, path):
    open_table(user.store, user.window, path)
    return user.window.findChild(TablePreview)


@gesture("train")
def change_the_task_in_the_preview(user):
    dialog = previewed(user, SAMPLE)
    user.wait(lambda: not dialog.busy)
    return lambda i: user.click(("Regression", "Classification")[i % 2])


@job
def tables_from_the_command_line():
    yield "actviz train, 30 × 4", command(SAMPLE)
    with tempfile.TemporaryDirectory() as folder:
        for name, rows, features in (
            ("a.csv", 100_000, 64),
            ("b.csv", 1_000_000, 16),
            ("c.xlsx", 20_000, 64),
        ):
            path = write_table(Path(folder, name), rows, features)
            yield (
                f"actviz train --epochs 0, {rows:,} × {features} {path.suffix}",
                command(path, "--epochs", 0),
            )
        yield (
            "actviz train --save, 100,000 × 64",
            command(Path(folder, "a.csv"), "--save", Path(folder, "a.json")),
        )


@job
def train_on_categories_and_pictures():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows in (60, 100_000):
            path.write_text(voyage_text(rows))
            yield f"actviz train, {rows:,} rows with categories and gaps", command(path)
        for rows in (100, 25_000):
            write_pixels(path, rows)
            yield f"actviz train, {rows:,} pictures of 784 pixels", command(path)


@job
def reading_words():
    with tempfile.TemporaryDirectory() as folder:
        words = Path(folder, "words.csv")
        words.write_text(voyage_text(100_000))
        for path in (write_table(Path(folder, "numbers.csv"), 100_000, 4), words):
            start, grid = time.process_time(), read_file(path)
            make_table(grid, suggest_columns(grid, *likely_targets(grid)))
            yield (
                f"reading 100,000 × 4, {path.stem}",
                f"{time.process_time() - start:.2f} s of processor time",
            )


@job
def tables_in_the_preview():
    with tempfile.TemporaryDirectory() as folder:
        user = User.launch()
        path = write_table(Path(folder, "a.csv"), 100_000, 64)
        turns, dialog = [time.perf_counter()], previewed(user, path)
        while dialog.busy:
            user.settle()
            time.sleep(0.005)
            turns.append(time.perf_counter())
        yield (
            "preview of 100,000 × 64",
            f"{turns[-1] - turns[0]:.1f} s, longest pause {1000 * max(np.diff(turns)):.0f} ms",
        )
        start = time.thread_time()
        user.click("Use this table")
        yield "using 100,000 × 64", f"{1000 * (time.thread_time() - start):.0f} ms of processor time"
        user.quit()
