"""The Lessons page: the course of built-in lessons, or the open lesson to write."""

from functools import partial
from pathlib import Path

from actviz.i18n import N_
from actviz.state.authoring import leave_lessons_page
from actviz.state.clicker import has_words, on_own_page
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import Card, Page, Row
from actviz.ui.kit.store import Store
from actviz.ui.pages.lessons.editor import LessonEditor, translation_button
from actviz.ui.pages.lessons.gallery import Gallery

_MAX_RECENT = 3


class LessonsPage(Page):
    def __init__(self, store: Store) -> None:
        def is_writing() -> bool:
            return store.window.writing and store.look.editing

        def switch(text: str, writing: bool) -> Button:
            def choose() -> None:
                store.amend_window(writing=writing)

            return Button(store, text, choose, checked=lambda: is_writing() == writing)

        self._gallery = Gallery(store)
        views = switch(N_("The course"), False), switch(N_("Write this lesson"), True)
        translation = translation_button(store).when(is_writing)
        new = Button(store, N_("New lesson"), partial(store.file_chosen.emit, None), icon="plus")
        heading = Label(store, N_("Your lessons")).when(lambda: store.settings.recent)
        files = heading, *(_recent_button(store, place) for place in range(_MAX_RECENT))
        own = Row(store, *files).when(lambda: not is_writing())
        back = Button(
            store, N_("Back to the scene"), lambda: store.view(on_own_page(store.work)), style="primary"
        )
        back.when(lambda: not is_writing() and has_words(store.work.stored))
        for control in (*views, *files, translation, new, back):
            control.background = "window"
        super().__init__(
            store,
            Row(store, *views, None, own, translation, new, back).editor_only(),
            (Card(store, N_("Built-in lessons"), self._gallery).when(lambda: not is_writing()), 1),
            (Deferred(store, LessonEditor, is_writing), 1),
        )

    def advance(self, direction: int) -> bool:
        self.store.view(leave_lessons_page(self.store.work))
        return True

    def ready(self) -> bool:
        editor = self.findChild(LessonEditor)
        return editor.ready() if editor and editor.isVisible() else self._gallery.ready()


def _recent_button(store: Store, place: int) -> Button:
    def path() -> Path:
        return Path(*store.settings.recent[place : place + 1])

    button = Button(
        store, lambda: path().stem, lambda: store.file_chosen.emit(path()), tip=lambda: str(path())
    )
    return button.when(lambda: place < len(store.settings.recent) and path().name)
