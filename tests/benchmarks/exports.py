"""The Export menu, practice, and `actviz export` as a whole command."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from actviz.formats.lesson_file import save_lesson
from actviz.formats.settings import Settings
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import MAX_SCENES, Lesson, Work
from actviz.ui.export.registry import FORMATS
from actviz.ui.export.request import ExportRequest
from actviz.ui.kit.quantity import NumberBox
from tests.benchmarks.harness import gesture, job, largest_scene


def _pick(user, entry):
    user.click("Export")
    user.choose(entry)


def _opening(user, entry):
    """Each click is timed by itself."""
    steps = (partial(user.click, "Export"), partial(user.choose, entry), partial(user.press, "Esc"))
    return lambda i: steps[i % 3]()


def _practising(user):
    user.store.edit(start_scene())  # the largest network has no exercises
    _pick(user, "Practise")


@gesture("explore")
def export_menu(user):
    return lambda i: user.press("Esc") if i % 2 else user.click("Export")


@gesture("explore")
def export_preview_of_a_figure(user):
    return _opening(user, "Figure")


@gesture("explore")
def export_preview_of_worksheets(user):
    return _opening(user, "Worksheets")


@gesture("explore")
def export_preview_of_a_web_page(user):
    return _opening(user, "Web page for phones")


@gesture("explore")
def export_size(user):
    _pick(user, "Figure")
    user.click(user.find(NumberBox, "Width in pixels"))
    return lambda i: user.press("Up")


@gesture("explore")
def export_to_the_clipboard(user):
    return _opening(user, "Copy the page")


@gesture("explore")
def open_practice(user):
    user.store.edit(start_scene())
    return _opening(user, "Practise")


@gesture("explore")
def practice_answer(user):
    _practising(user)

    def act(i):
        user.type(str(50 + i))
        user.press("Return")

    return act


@gesture("explore")
def practice_working(user):
    _practising(user)
    user.click("Backward")
    return lambda i: user.click("Show me how" if user.store.window.attempt.is_asking else "Next value")


@job
def export_commands():
    with tempfile.TemporaryDirectory() as folder:
        largest, long = Path(folder, "largest.json"), Path(folder, "long.json")
        save_lesson(Lesson(scenes=(largest_scene(),)), largest)
        save_lesson(
            Lesson(scenes=(start_scene(), replace(start_scene(), page="softmax")) * (MAX_SCENES // 2)), long
        )
        usual = ["a.png", "a.svg", "a.pdf", "a.gif", "a.gif --animate steps", "a.xlsx", "a.py", "a.csv"]
        usual.append("a.html")
        more = ["a.png --size 8192", "a.gif --page train", "a.pdf --worksheets 40", "a.pdf --worksheets 400"]
        for lesson, runs in (("start", usual + more), (largest, usual), (long, ["a.pdf", "a.html"])):
            for name, *options in map(str.split, runs):
                out, start = Path(folder, name), time.perf_counter()
                command = [sys.executable, "-m", "actviz", "export", lesson, out, *options]
                subprocess.run(command, check=True, capture_output=True)
                yield (
                    f"actviz export {Path(lesson).stem} {name} {' '.join(options)}",
                    f"{time.perf_counter() - start:.2f} s, {out.stat().st_size / 1e6:.2f} MB",
                )


@job
def export_steps():
    """The window waits for one step at a time."""
    for network, scene in (("start", start_scene()), ("largest", largest_scene())):
        order = ExportRequest(Work.at(Lesson(scenes=(scene,) * 3)), Settings("en"))
        for name, each in FORMATS.items():
            for suffix in each.suffixes if (network, name) != ("largest", "worksheets") else ():
                with tempfile.TemporaryDirectory() as folder:
                    times = [time.thread_time()]
                    times += [time.thread_time() for _step in each.write(order, Path(folder, "a" + suffix))]
                    longest = max(b - a for a, b in pairwise([*times, time.thread_time()]))
                yield (
                    f"longest step of {name} {suffix}, {network}",
                    f"{1000 * longest:.0f} ms of processor time",
                )
