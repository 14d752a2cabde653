"""Copying scenes into the open lesson, from a built-in one or from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from actviz.formats.course import COURSE
from actviz.formats.lesson_file import LESSON_SUFFIXES, built_in, built_in_summary, load_lesson
from actviz.i18n import _
from actviz.state import authoring
from actviz.state.own_data import describe_copied_tables, excerpt
from actviz.state.schema.scene import Lesson, Scene
from actviz.ui.kit import file_dialog
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import in_thread
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


def insert_scenes(store: Store, scenes: Scene | Lesson) -> None:
    lesson = scenes if isinstance(scenes, Lesson) else Lesson(scenes=(scenes,))
    with store.report_errors():
        store.edit(authoring.insert_scenes(store.work, lesson))
        store.notify(describe_copied_tables(lesson))


def fill_copy_menu(store: Store, parent: QWidget, menu: Menu) -> None:
    def offer_scenes(lesson: Lesson) -> None:
        scenes = Menu(store.look, parent)
        _add_scenes(store, scenes, lambda: lesson)
        scenes.open_at(parent.mapToGlobal(parent.rect().center()))

    def offer_file(path: Path) -> None:
        job = in_thread(partial(_read, path))
        JobRunner(parent).start(job, offer_scenes, lambda error: store.notify(str(error)))

    kinds = file_dialog.kind(_("Lessons"), LESSON_SUFFIXES)
    title = _("Copy scenes from another lesson")
    menu.add(_("A lesson file…"), partial(file_dialog.ask_to_open, parent, title, kinds, offer_file))
    menu.addSeparator()
    for number, unit in enumerate(COURSE, 1):
        lessons = menu.submenu(f"{number} {_(unit.title)}")
        for name in unit.lessons:
            scenes = lessons.submenu(str(built_in_summary(name).title))
            scenes.aboutToShow.connect(partial(_add_scenes, store, scenes, partial(built_in, name)))


def _read(path: Path) -> Lesson:
    lesson = load_lesson(path)
    excerpt(lesson, lesson.scenes)  # encodes its tables now, so that the click need not
    return lesson


def _add_scenes(store: Store, menu: Menu, load: Callable[[], Lesson]) -> None:
    """A lesson is read only when its menu first opens."""
    if not menu.isEmpty():
        return
    lesson = load()

    def copy(*scenes: Scene) -> None:
        insert_scenes(store, excerpt(lesson, scenes))

    for number, scene in enumerate(lesson.scenes, 1):
        menu.add(f"{number} {scene.title or scene.caption}", partial(copy, scene))
    menu.addSeparator()
    menu.add(_("Every scene"), partial(copy, *lesson.scenes))
