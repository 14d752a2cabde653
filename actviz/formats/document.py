"""An open lesson's file: what counts as unsaved, and what Save writes where."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from actviz.formats.lesson_file import BUILT_IN_FOLDER, is_built_in, open_work, save_work
from actviz.formats.models import is_model
from actviz.i18n import _
from actviz.state.authoring import without_words
from actviz.state.changes import changed_scenes, is_edited, keep_changes
from actviz.state.network.presets import start_scene
from actviz.state.precompute import precompute
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson, Scene, Work
from actviz.state.schema.seen import IMPORTED
from actviz.state.schema.table import Table
from actviz.state.training.edits import with_table

Stamp = tuple[int, int]
"""A file's time of change and its size."""


@dataclass
class Document:
    lesson: Lesson | None
    """As opened or last saved. None for recovered work whose lesson was changed."""
    changes: dict[int, Scene]
    """The changed scenes, as opened or last saved."""
    path: Path | None = None
    """None until it is first saved, as for a built-in lesson."""
    stamp: Stamp | None = None
    token: str = field(default_factory=lambda: os.urandom(8).hex())

    @classmethod
    def of(cls, work: Work) -> "Document":
        return cls(work.lesson, changed_scenes(work))

    def lesson_changed(self, work: Work) -> bool:
        """Tables do not count: one matters only through a scene that uses it."""
        return not self.lesson or replace(work.lesson, tables=self.lesson.tables) != self.lesson

    def unsaved(self, work: Work) -> bool:
        if self.lesson_changed(work):
            return True
        now, saved = changed_scenes(work), self.changes
        return now.keys() != saved.keys() or any(is_edited(now[index], saved[index]) for index in now)

    def path_to_overwrite(self) -> Path | None:
        """Where Save writes without asking. It refuses a file that something else has changed meanwhile."""
        if self.path and _stamp(self.path) not in (None, self.stamp):
            message = _("{name} has changed on disk since it was opened. Choose another name to keep both.")
            raise ValueError(message.format(name=self.path.name))
        return self.path

    def name(self, work: Work) -> str:
        """Empty if it has neither a file nor a title."""
        return self.path.name if self.path else " ".join(str(work.lesson.title).split())[:80]

    def save(self, work: Work, path: Path) -> None:
        if _is_built_in(path):
            raise ValueError(_("The built-in lessons cannot be overwritten. Choose another folder."))
        save_work(work, path)
        self.lesson, self.changes = work.lesson, changed_scenes(work)
        self.path, self.stamp = path.absolute(), _stamp(path)


Opened = tuple[Document, Work]


def open_document(path: Path) -> Opened:
    stamp, work = _stamp(path), open_work(path)
    own_path = None if _is_built_in(path) or is_model(path) else path.absolute()
    return Document(work.lesson, changed_scenes(work), own_path, stamp), work


def share_lesson(opened: Opened, known: Iterable[Lesson]) -> Opened:
    """With an equal lesson that is in memory already. Comparing two copies of a large one takes long."""
    document, work = opened
    lesson = next((each for each in known if each == work.lesson), work.lesson)
    document.lesson = document.lesson and lesson
    return document, replace(work, lesson=lesson)


def new_document(scene: Scene) -> Opened:
    work = Work.at(Lesson(scenes=(scene,)))
    return Document.of(work), work


def own_document(work: Work, title: str) -> Opened:
    """A new lesson that starts with the view of `work` as an unsaved change."""
    lesson = Lesson(title=Words(title), scenes=(start_scene(),), tables=work.lesson.tables)
    return Document(lesson, {}), Work(lesson, 0, replace(without_words(work.view), masked=()))


class TableInUse(NamedTuple):
    work: Work
    report: str
    document: Document | None
    """If a new lesson has begun."""


def use_table(work: Work, table: Table, report: str) -> TableInUse:
    """In a built-in lesson this starts a lesson of one's own, and leaves the built-in one unchanged."""
    document = None
    if work.scene.model.seen == IMPORTED:
        from actviz.state.training.imported import with_table_for_model

        work, notes = with_table_for_model(work, table)
        report = f"{notes}\n{report}"
    elif is_built_in(work.lesson):
        document, own = own_document(work, table.name)
        work = with_table(own, table)
        report += "\n" + _("This is now a lesson of your own. Undo returns to the built-in one.")
    else:
        work = with_table(work, table)
    precompute(work)
    return TableInUse(work, report, document)


def work_to_save(work: Work) -> Work:
    """A single scene without title or caption is saved as shown. A prepared talk keeps its changes apart."""
    if len(work.lesson.scenes) == 1 and work.stored == without_words(work.stored):
        return keep_changes(work, 0)
    return work


def describe_changes(work: Work) -> str:
    numbers = ", ".join(str(index + 1) for index in sorted(changed_scenes(work)))
    message = _("There are changes to scene {numbers}. A talk shows them until you press Restore.")
    return message.format(numbers=numbers) if numbers else ""


def _is_built_in(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent == BUILT_IN_FOLDER.resolve()


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
