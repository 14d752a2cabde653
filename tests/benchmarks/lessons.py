"""The Lessons page, lesson files and recovery."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from actviz.formats.lesson_file import built_in, built_in_names, load_lesson, save_lesson
from actviz.state.schema.base import Words
from actviz.state.schema.scene import MAX_SCENES, Lesson
from actviz.ui.kit.controls import Button
from actviz.ui.pages.lessons.fields import WordsBox
from actviz.ui.pages.lessons.gallery import Gallery
from actviz.ui.pages.lessons.scene_list import SceneList
from tests.benchmarks.explore import clicking, dragging, sliding, to_and_fro
from tests.benchmarks.harness import gesture, job, largest_scene
from tests.random_lessons import table
from tests.ui.user import User


def numbered(scene, count):
    return tuple(replace(scene, title=Words(f"Scene {k}"), caption=Words("Why?")) for k in range(count))


def with_scenes(user, count=MAX_SCENES - 10):
    work = user.store.work
    user.store.view(replace(work, lesson=Lesson(scenes=numbered(work.view, count))))
    user.store.amend_window(writing=user.scene.page == "lessons")
    user.wait()
    return user.find(SceneList) if user.scene.page == "lessons" else None


@gesture("explore")
def open_the_lessons_page(user):
    return clicking(user, "Lessons", "Explore")


@gesture("lessons", continuous=True)
def hover_over_the_gallery(user):
    gallery = user.find(Gallery)
    return lambda index: user.move(gallery, user.spot(gallery, index % gallery.count()))


@gesture("lessons", continuous=True)
def drag_a_scene(user):
    scenes = with_scenes(user)
    start, step = user.spot(scenes, 0), user.spot(scenes, 1) - user.spot(scenes, 0)
    user.hold(scenes, start)
    return lambda index: user.move(scenes, start + step * to_and_fro(index, 4))


@gesture("lessons", continuous=True)
def scroll_the_scenes(user):
    bar = with_scenes(user).scroll_bar
    return dragging(user, bar, QPoint(bar.width() // 2, 10), QPoint(0, bar.height() // 40))


@gesture("lessons", continuous=True)
def type_a_title(user):
    with_scenes(user)
    box = user.find(WordsBox, "Title of the scene")
    user.click(box)
    return lambda index: QTest.keyClick(box, "word "[index % 5])


@gesture("lessons", continuous=True)
def type_mathematics(user):
    with_scenes(user)
    box = user.find(WordsBox, "Answer, if any")
    user.click(box)
    return lambda index: QTest.keyClick(box, "$e^x$ "[index % 6])


@gesture("lessons")
def add_and_delete_a_scene(user):
    with_scenes(user)
    return clicking(user, "Add scene", "Delete the scene")


@gesture("lessons")
def open_the_editor(user):
    return clicking(user, "Write this lesson", "The course")


@gesture("lessons")
def arrange_scenes(user):
    with_scenes(user, MAX_SCENES - 20)
    return clicking(user, "Duplicate", "Move the scene up", "Move the scene down", "Add text")


@gesture("lessons")
def write_the_other_language(user):
    with_scenes(user)
    return lambda _index: user.click(next(b for b in user.all(Button) if b.text().startswith("Write the ")))


@gesture("explore")
def add_and_keep_a_scene(user):
    with_scenes(user)
    steps = (
        partial(user.press, "Ctrl+K"),
        partial(user.click, "Randomise"),
        partial(user.press, "Ctrl+Shift+K"),
    )
    return lambda index: steps[index % 3]()


@gesture("explore")
def change_scene(user):
    with_scenes(user)
    return lambda _index: user.window.scene_view.advance(1)


@gesture("explore")
def open_the_file_menu(user):
    return lambda index: user.press("Esc") if index % 2 else user.click("File", wait=False)


@gesture("explore", continuous=True)
def drag_slider_with_the_largest_table(user):
    """Long enough for recovery to write the table, and the view several times."""
    lesson = replace(user.store.work.lesson, tables={"k": table(100_000, 64)})
    user.store.edit(replace(user.store.work, lesson=lesson, scene=user.scene.amend("train", table="k")))
    return sliding(user, "a")


def timed(run, clock=time.perf_counter):
    start = clock()
    run()
    return f"{1000 * (clock() - start):.0f} ms"


@job
def lessons_built_in():
    user = User.launch()

    def settled(act):
        return timed(lambda: (act(), user.settle()), time.thread_time)

    for name in built_in_names():
        yield (
            f"open {name} (processor time)",
            settled(lambda name=name: user.window.documents.open_built_in(name)),
        )
        times = [
            settled(lambda index=index: user.store.edit(user.store.work.at_scene(index)))
            for index in range(1, len(built_in(name).scenes))
        ]
        yield f"  each further scene of {name}", ", ".join(times)
    user.quit()
    command = [sys.executable, "-m", "actviz", "lessons"]
    yield "actviz lessons", timed(lambda: subprocess.run(command, check=True, capture_output=True))


@job
def lessons_in_files():
    start = built_in("start")
    tabled = start.scenes[0].amend("train", table="k")
    lessons = {
        "5 scenes": start,
        "50 scenes": Lesson(scenes=numbered(start.scenes[0], 50)),
        "200 scenes of the largest network": Lesson(scenes=numbered(largest_scene(), MAX_SCENES)),
        "a table of 100,000 × 64": Lesson(scenes=(tabled,), tables={"k": table(100_000, 64)}),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "lesson.json"
        for name, lesson in lessons.items():
            yield f"save a lesson with {name}", timed(lambda lesson=lesson: save_lesson(lesson, path))
            took = timed(lambda: load_lesson(path))
            tracemalloc.start()
            load_lesson(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield f"open it ({path.stat().st_size / 1e6:.2f} MB)", f"{took}, at most {peak / 1e6:.0f} MB"
