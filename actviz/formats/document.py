"""An opened lesson's tie to its file, which tells whether there is unsaved work."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from actviz.formats.lesson_file import BUILT_IN_FOLDER, load_work, save_work
from actviz.i18n import _
from actviz.lesson.authoring import edited
from actviz.lesson.scene import Lesson, Scene, Work

Stamp = tuple[int, int]
"""A file's time of change and its size."""


@dataclass
class Document:
    lesson: Lesson | None
    """As opened or last saved. None for recovered work whose lesson was changed."""
    view: Scene | None
    path: Path | None = None
    """None until it is first saved, as for a built-in lesson."""
    stamp: Stamp | None = None
    token: str = field(default_factory=lambda: os.urandom(8).hex())

    @classmethod
    def of(cls, work: Work) -> "Document":
        return cls(work.lesson, work.view)

    def lesson_changed(self, work: Work) -> bool:
        """Tables do not count: one matters only through a scene that uses it."""
        return not self.lesson or replace(work.lesson, tables=self.lesson.tables) != self.lesson

    def unsaved(self, work: Work) -> bool:
        return self.lesson_changed(work) or (
            _view_is_work(work) and (not self.view or edited(work.view, self.view))
        )

    def changed_on_disk(self) -> bool:
        return bool(self.path and _stamp(self.path) not in (None, self.stamp))

    def name(self, work: Work) -> str:
        """Empty if it has neither a file nor a title."""
        return self.path.name if self.path else " ".join(str(work.lesson.title).split())[:80]

    def save(self, work: Work, path: Path) -> None:
        if _is_built_in(path):
            raise ValueError(_("The built-in lessons cannot be overwritten. Choose another folder."))
        save_work(work, path)
        self.lesson, self.view, self.path, self.stamp = work.lesson, work.view, path.absolute(), _stamp(path)


Opened = tuple[Document, Work]


def open_document(path: Path) -> Opened:
    stamp, work = _stamp(path), load_work(path)
    return Document(work.lesson, work.view, None if _is_built_in(path) else path.absolute(), stamp), work


def new_document(scene: Scene) -> Opened:
    work = Work.at(Lesson(scenes=(scene,)))
    return Document.of(work), work


def _view_is_work(work: Work) -> bool:
    """A run that a clicker would bring back is not."""
    if not work.stored.train.planned:
        return edited(work.view, work.stored)
    from actviz.lesson.train.timeline import unplayed

    return edited(unplayed(work.view, work.stored), work.stored)


def _is_built_in(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent == BUILT_IN_FOLDER.resolve()


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
