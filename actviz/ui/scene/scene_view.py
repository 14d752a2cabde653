"""What an audience sees: the scene's caption above its page. The window and the exports both show this."""

import pkgutil
from functools import partial

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state import clicker
from actviz.state.changes import is_changed
from actviz.state.schema.scene import PageName
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.filling import CardFiller
from actviz.ui.kit.layout import Column, Page
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.shapes import Shape
from actviz.ui.kit.store import Store
from actviz.ui.scene.caption import Caption, has_caption, is_taking_course
from actviz.ui.scene.change_buttons import restore
from actviz.ui.scene.lesson_end import tick_if_finished
from actviz.ui.scene.page_table import page_entry
from actviz.ui.scene.scene_bar import SceneBar, has_scene_bar
from actviz.ui.scene.scene_words import visible_words


def go_to_page(store: Store, page: PageName) -> None:
    with store.defer_drawing():
        store.view(replace(store.scene, page=page))
        store.close_temporary_page()


class SceneView(Column):
    """Each page is made when it is first shown."""

    def __init__(self, store: Store) -> None:
        make_bar = partial(SceneBar, return_to_scene=self.return_to_scene)
        bar = Deferred(store, make_bar, partial(has_scene_bar, store))
        super().__init__(store, Caption(store, self.advance), bar, gap=0)
        self._pages: dict[PageName, Page] = {}
        self._fillers: dict[PageName, CardFiller] = {}
        self._shown: PageName | None = None

    @property
    def page(self) -> Page:
        name = self.store.scene.page
        if name not in self._pages:
            self._pages[name] = pkgutil.resolve_name(page_entry(name).widget)(self.store)
            self._pages[name].hide()
            self.add((self._pages[name], 1))
            if name not in ("lessons", "text"):
                self._fillers[name] = CardFiller(self.store, self._pages[name], name)
        return self._pages[name]

    @property
    def filler(self) -> CardFiller | None:
        """That of the page on screen."""
        return self._fillers.get(self.store.scene.page)

    def sync(self) -> None:
        if self._shown != self.store.scene.page:
            if self._shown:
                if self._pages[self._shown].isAncestorOf(self.window().focusWidget() or self):
                    self.window().setFocus()  # or Qt would pass it on to the first tab
                self._pages[self._shown].hide()
            self._shown = self.store.scene.page
            self.page.setGeometry(self.rect())
            self.page.show()
        if self.filler:
            self.filler.sync()

    # The clicker

    def advance(self, direction: int) -> None:
        """One press of a clicker, forwards (+1) or backwards (−1). It passes over steps that do not show."""
        store = self.store
        if direction < 0 and self._bookmark():
            self.return_to_scene()
            return
        picture, index = self._picture(), store.work.index
        while self._click(direction):
            counter_changed = store.look.editing and store.work.index != index
            if counter_changed or not self.page.ready() or self._picture() != picture:
                break
        else:
            self._mention_end(direction)
            store.amend_window(ended=store.work if direction > 0 else None)
        tick_if_finished(store)

    def skip(self, direction: int) -> None:
        """Go to the start of the next or the previous scene, whatever steps are left."""
        if (after := clicker.skip_scene(self.store.work, direction)) is self.store.work:
            self._mention_end(direction)
        else:
            self.store.edit(after)
            self._set_bookmark(None)
            tick_if_finished(self.store)

    def restart(self) -> None:
        self.store.edit(clicker.show_scene(self.store.work, 0))
        self._set_bookmark(None)

    def _click(self, direction: int) -> bool:
        """False at either end of the lesson."""
        store, before = self.store, self.store.work
        after = clicker.click(before, direction, self.page.advance)
        if after and after.index == before.index:
            (store.view if after.scene.model == before.scene.model else store.edit)(after)
        elif after:
            with store.defer_drawing(), store.merge_edits(object()):
                store.edit(after)
                self._set_bookmark(None)
                if direction < 0:
                    self.page.finish()
                    store.view(clicker.finish(store.work))
        return after is not before

    def _picture(self) -> tuple[dict[Drawn, tuple[Shape, ...]], str]:
        """With the caption's words, which a web page shows without drawing them."""
        widgets = (each for each in self.store.changed.receivers() if isinstance(each, Drawn))
        drawn = {each: tuple(each.shapes) for each in widgets if each.isVisible() and self.isAncestorOf(each)}
        return drawn, visible_words(self.store.work) if has_caption(self.store) else ""

    def _mention_end(self, direction: int) -> None:
        if len(self.store.work.lesson.scenes) > 1 or self.store.look.presenting:
            first, last = _("This is the start of the lesson"), _("This is the end of the lesson")
            self.store.notify(last if direction > 0 else first)

    # Detours

    def is_on_detour(self) -> bool:
        return bool(self._bookmark()) or clicker.is_on_other_page(self.store.work)

    def visit_scene(self, index: int) -> None:
        """Show another scene, and remember the way back."""
        work = self.store.work
        bookmark = self._bookmark() or clicker.Bookmark.of(work)
        if index == bookmark.index:
            self.return_to_scene()
        else:
            self.store.edit(clicker.show_scene(work, index))
            self._set_bookmark(bookmark)

    def return_to_scene(self) -> None:
        store = self.store
        if bookmark := self._bookmark():
            store.edit(bookmark.follow(store.work))
            self._set_bookmark(None)
        elif store.look.editing and is_taking_course(store) and is_changed(store.work):
            restore(store, store.work.index)  # the caption is about the scene's own network
        else:
            store.view(clicker.on_own_page(store.work))

    def _bookmark(self) -> clicker.Bookmark | None:
        bookmark = self.store.window.bookmark
        return bookmark if bookmark and bookmark.leads_back(self.store.work) else None

    def _set_bookmark(self, bookmark: clicker.Bookmark | None) -> None:
        self.store.amend_window(bookmark=bookmark)
