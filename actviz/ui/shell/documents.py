"""The open lesson's file: opening, saving and recovery. Nothing here asks a question or loses work."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QDateTime, QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from actviz.formats.document import (
    Document,
    Opened,
    TableInUse,
    describe_changes,
    new_document,
    open_document,
    share_lesson,
    use_table,
    work_to_save,
)
from actviz.formats.lesson_file import (
    LESSON_SUFFIXES,
    built_in_names,
    built_in_titled,
    is_built_in,
    is_lesson,
    lesson_path,
)
from actviz.formats.models import MODEL_SUFFIX, is_model
from actviz.formats.recovery import Draft
from actviz.formats.settings import load_settings
from actviz.i18n import _
from actviz.state.clicker import on_own_page
from actviz.state.network.presets import start_scene
from actviz.state.own_data import describe_tables
from actviz.state.precompute import precompute
from actviz.state.schema.scene import Work
from actviz.state.schema.seen import IMPORTED
from actviz.state.schema.table import Table
from actviz.ui.kit import file_dialog
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.scene.change_buttons import commit_typing
from actviz.ui.shell.autosave import Autosave
from actviz.ui.shell.file_jobs import FileJobs
from actviz.worker import call_in_worker

_MAX_RECENT = 10


class Documents(QObject):
    def __init__(self, store: Store, window: QMainWindow) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        self._documents = {store.work.document: Document.of(store.work)}
        self._seen, self._may_close = store.work, False
        self._saved_settings = store.settings
        self._jobs = FileJobs(store, self)
        self._autosave = Autosave(self)
        self._autosave.failed.connect(self._warn)
        store.changed.connect(self._follow)
        store.built_in_chosen.connect(self.open_built_in)
        store.file_chosen.connect(self._open_or_create)
        store.table_accepted.connect(self.use_table)

    @property
    def current(self) -> Document:
        return self._documents[self._store.work.document]

    @property
    def busy(self) -> bool:
        return self._jobs.busy or self._autosave.busy

    def add_submenus(self, menu: Menu) -> None:
        recent, unsaved = menu.submenu(_("Recent files")), menu.submenu(_("Unsaved work"))
        for path in map(Path, load_settings().recent[:_MAX_RECENT]):
            recent.add(f"{path.name}  ({path.parent.name})", partial(self.open, path))
        for draft in self._autosave.drafts():
            if draft.folder.name != self.current.token:
                time = QDateTime.fromSecsSinceEpoch(int(draft.time)).toString("yyyy-MM-dd hh:mm")
                unsaved.add(f"{time}  {draft.name or _('Untitled')}", partial(self.recover, draft))
        for submenu in (recent, unsaved):
            submenu.setEnabled(not submenu.isEmpty())

    # Opening

    def start(self, opened: Opened | None) -> None:
        """Give a new window its first lesson: `opened`, or else the work, file or scene that was left."""
        if opened:
            self._switch(opened, undoable=False)
            return
        for draft in self._autosave.drafts():
            if not draft.set_aside:
                with self._store.report_errors():
                    self._switch(self._autosave.claim(draft), undoable=False)
                    self._store.notify(_("Your unsaved work is back."))
                    return
        path = Path(self._store.settings.left_open)
        with suppress(OSError), self._store.report_errors():
            if path.is_file():
                self._switch(opened := open_document(path), undoable=False)
                reopened = _("Reopened {name}.").format(name=path.name)
                self._store.notify(f"{reopened} {self._opening_remark(*opened)}".strip())
                return
        self._resume_course()

    def _resume_course(self) -> None:
        name, index = place = self._store.settings.course_place
        if name in built_in_names() and place != self._course_place():
            document, work = open_document(lesson_path(name))
            work = work.at_scene(min(index, len(work.lesson.scenes) - 1))
            self._switch((document, work), undoable=False, remark=_("This is where you left off."))

    def _course_place(self) -> tuple[str, int] | None:
        work = self._store.work
        name = None if self.current.path else built_in_titled(work.lesson.title)
        return (name, work.index) if name else None

    def new(self) -> None:
        def start_writing() -> None:
            self._switch(new_document(start_scene()))
            self._store.amend_window(writing=True)

        self._jobs.after_saving(start_writing)

    def open(self, path: Path) -> None:
        read = partial(open_document, path.absolute())
        self._open(path.name, partial(call_in_worker, read) if is_model(path) else read)

    def _open_or_create(self, path: Path | None) -> None:
        self.open(path) if path else self.new()

    def open_built_in(self, name: str) -> None:
        """One that is open and half done goes on where it is."""
        work = self._store.work
        if self._course_place() == (name, work.index) and 0 < work.index < len(work.lesson.scenes) - 1:
            self._store.view(on_own_page(work))
        else:
            self._jobs.after_saving(lambda: self._switch(open_document(lesson_path(name))))

    def recover(self, draft: Draft) -> None:
        self._open(draft.name or _("Untitled"), partial(self._autosave.claim, draft))

    def _open(self, name: str, read: Callable[[], Opened]) -> None:
        def read_and_prepare() -> Opened:
            opened = share_lesson(read(), known.values())
            precompute(opened[1])
            return opened

        history = self._store.history
        known = {id(work.lesson): work.lesson for work in (history.now, *history.past, *history.future)}
        self._jobs.open(name, read_and_prepare, self._switch)

    def use_table(self, table: Table, report: str) -> None:
        def take(result: TableInUse) -> None:
            if self._store.work is not before:  # it is quick by now
                result = use_table(self._store.work, table, report)
            if result.document:
                self._switch((result.document, result.work), remark=result.report)
            else:
                self._store.edit(result.work)
                self._store.notify(result.report)

        before = self._store.work
        self._jobs.open(table.name, partial(use_table, before, table, report), take)

    def ask_to_open(self) -> None:
        from actviz.formats.tables import SUFFIXES

        kinds = file_dialog.kind(_("Lessons, tables and models"), (*LESSON_SUFFIXES, *SUFFIXES, MODEL_SUFFIX))
        file_dialog.ask_to_open(self._window, _("Open a lesson, a table or a model"), kinds, self.open_file)

    def open_file(self, path: Path) -> None:
        from actviz.ui.tables.importing import open_table

        if is_model(path) or is_lesson(path):
            self.open(path)
        else:
            open_table(self._store, self._window, path)

    def _switch(self, opened: Opened, undoable: bool = True, remark: str = "") -> None:
        self._jobs.cancel_opening()
        while menu := QApplication.activePopupWidget():  # opened while the file was read, for the old scene
            menu.close()
        store, (document, work) = self._store, opened
        left_unsaved = self.current.unsaved(store.work)
        lessons = store.work.lesson, work.lesson
        within_course = left_unsaved and not self.current.path and all(map(is_built_in, lessons))
        # Work that was open in this window before is still in its history, under the key that it had.
        keys = {each.token: key for key, each in self._documents.items()}
        key = keys.get(document.token, document.token)
        self._documents.setdefault(key, document)
        (store.edit if undoable else store.view)(replace(work, document=key))
        store.amend_window(writing=bool(document.path) or not document.lesson)
        reachable = {"", key, *(each.document for each in (*store.history.past, *store.history.future))}
        self._documents = {key: each for key, each in self._documents.items() if key in reachable}
        self._remember(self.current)
        if work.scene.model.seen == IMPORTED and not document.path:
            from actviz.ui.shell.model_bar import ModelBar

            ModelBar(store, self._window)
        if left_unsaved and not within_course:
            kept = _("Your changes are kept: Undo returns to them, and so does File → Unsaved work.")
            remark = remark or kept
        store.notify(remark or self._opening_remark(document, work))
        if left_unsaved:
            self._autosave.flush_soon()  # a failure replaces the notice

    def _opening_remark(self, document: Document, work: Work) -> str:
        """What might surprise about a file that was just opened."""
        drafts = self._autosave.drafts() if document.path else []
        if not document.path or any(draft.folder.name == document.token for draft in drafts):
            return ""
        if any(draft.name == document.path.name for draft in drafts):
            message = _("{name} has unsaved work from before, under File → Unsaved work.")
            return message.format(name=document.path.name)
        return describe_changes(work)

    # Saving

    def save(self) -> None:
        self._jobs.after_saving(self._overwrite)

    def _overwrite(self) -> None:
        with self._store.report_errors():
            if path := self.current.path_to_overwrite():
                self._save_to(path)
                return
        self.save_as()

    def save_as(self) -> None:
        name = file_dialog.stem(self._store.work.lesson.title) or "lesson"
        kinds = file_dialog.kind(_("Lessons"), LESSON_SUFFIXES)
        suggested = self.current.path or Path(name + LESSON_SUFFIXES[0])
        file_dialog.ask_to_save(self._window, _("Save the lesson"), kinds, suggested, self._save_to)

    def _save_to(self, path: Path) -> None:
        commit_typing()
        store, document, before = self._store, self.current, self._store.work
        work = work_to_save(before)

        def write() -> str:
            document.save(work, path)
            lines = (_("Saved {name}").format(name=path.name), *describe_tables(work), describe_changes(work))
            return "\n".join(filter(None, lines))

        def finish(report: str) -> None:
            if store.work.lesson is before.lesson:  # what was edited meanwhile stays a change
                store.view(work if store.work is before else replace(store.work, lesson=work.lesson))
            self._autosave.keep(self.current, store.work)
            self._autosave.flush_soon()
            self._remember(document)
            self._follow()
            store.notify(report)

        self._jobs.save(path.name, write, finish)

    def close(self) -> bool:
        """False during a save, after which the window closes; and the first time that work would be lost."""
        if self._jobs.saving:
            self._jobs.after_saving(self._window.close)
            return False
        settings = self._store.settings
        path, place = str(self.current.path or ""), self._course_place() or settings.course_place
        if (path, place) != (settings.left_open, settings.course_place):
            self._store.configure(left_open=path, course_place=place)
        if not self._autosave.flush() and not self._may_close:
            self._may_close = True
            self._store.notify(_("Unsaved work cannot be kept. Save it now, or close again to lose it."))
            return False
        self._jobs.cancel_opening()
        self._autosave.release()
        return True

    # Shared by opening and saving

    def _remember(self, document: Document) -> None:
        if document.path:
            recent = dict.fromkeys((str(document.path), *load_settings().recent))
            self._store.configure(recent=tuple(recent)[:_MAX_RECENT])

    def _warn(self, cause: str) -> None:
        self._store.notify(_("Unsaved work cannot be kept, so save it soon: {cause}").format(cause=cause))

    def _follow(self) -> None:
        work, seen = self._store.work, self._seen
        if work.document != seen.document:
            self._autosave.keep(self._documents[seen.document], seen, set_aside=True)
        if work is not seen:
            self._seen, self._may_close = work, False
            self._autosave.keep(self.current, work)
        if (settings := self._store.settings) is not self._saved_settings:
            self._autosave.keep_settings(settings, since=self._saved_settings)
            self._saved_settings = settings
        name = self.current.name(work).replace("[*]", "[*][*]")  # Qt's mark for "modified"
        self._window.setWindowTitle((name or _("Untitled")) + "[*] — actviz")
        if (unsaved := self.current.unsaved(work)) != self._window.isWindowModified():
            self._window.setWindowModified(unsaved)  # each call is a round trip to the window manager

    def accept_drop(self, event: QDropEvent) -> None:
        """For a drag that enters the window, and for its drop."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # with a move, the file manager would delete the file
        event.setAccepted(bool(paths))
        if paths and event.type() == QEvent.Type.Drop:
            self.open_file(paths[0])
