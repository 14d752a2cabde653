"""Writing the open lesson: its scenes on the left, and the selected one with its texts on the right."""

from functools import partial

from actviz.i18n import N_, _
from actviz.state import authoring
from actviz.state.authoring import Field
from actviz.ui.kit.controls import Button, Label, MenuButton
from actviz.ui.kit.layout import GUTTER, Bar, Card, Column, Row
from actviz.ui.kit.store import Store
from actviz.ui.pages.lessons.copying import fill_copy_menu, insert_scenes
from actviz.ui.pages.lessons.fields import WordsBox
from actviz.ui.pages.lessons.preview import ScenePreview
from actviz.ui.pages.lessons.scene_list import SceneList
from actviz.ui.pages.lessons.thumbnails import Thumbnails
from actviz.ui.scene.change_buttons import add_scene, change_buttons


class LessonEditor(Row):
    def __init__(self, store: Store) -> None:
        super().__init__(store, gap=GUTTER)
        self._thumbnails = Thumbnails(store, self)
        self._scenes = SceneList(store, self._thumbnails)
        self._title = WordsBox(store, "title", N_("Title of the scene"))
        self.add((self._lesson_card(), 36), (self._scene_card(), 64))

    def ready(self) -> bool:
        return not self._thumbnails.runner.busy

    def _lesson_card(self) -> Card:
        store, scenes = self.store, self._scenes
        return Card(
            store,
            N_("This lesson"),
            WordsBox(store, "lesson_title", N_("Title of the lesson")),
            WordsBox(store, "summary", N_("Summary of the lesson"), 2),
            (Row(store, (scenes, 1), scenes.scroll_bar, gap=0.2), 1),
            Label(
                store, N_("Set up a view on any page, then add it here or with Ctrl+K."), size=0.9, wraps=True
            ),
            Bar(
                store,
                Button(store, N_("Add scene"), partial(add_scene, store), tip=N_("Add the view as a scene")),
                Button(store, N_("Add text"), self._add_text, tip=N_("Add a scene of only a title and text")),
                MenuButton(
                    store,
                    N_("Copy from"),
                    partial(fill_copy_menu, store, self),
                    tip=N_("Copy scenes from another lesson"),
                ),
            ),
            gap=0.4,
        )

    def _add_text(self) -> None:
        insert_scenes(self.store, authoring.text_scene(self.store.work))
        self._title.setFocus()

    def _scene_card(self) -> Card:
        store = self.store

        def labelled(field: Field, label: str, hint: str, lines: int) -> Column:
            return Column(store, Label(store, label, size=0.9), WordsBox(store, field, hint, lines), gap=0.1)

        caption_hint = N_("Caption: a question for the class, or what to notice")
        caption = labelled(
            "caption", N_("Caption. Mathematics goes between $ signs: $e^{-x}$"), caption_hint, 4
        )
        answer = labelled("answer", N_("Answer. It appears with the reveal"), N_("Answer, if any"), 4)
        return Card(
            store,
            N_("This scene"),
            self._scene_buttons(),
            (ScenePreview(store, self._thumbnails), 1),
            self._title,
            Row(store, (caption, 3), (answer, 2)),
            gap=0.4,
        )

    def _scene_buttons(self) -> Bar:
        store, scenes = self.store, self._scenes
        icon_button = partial(Button, store, quiet=True)

        def mover(text: str, icon: str, step: int) -> Button:
            return icon_button(
                text,
                lambda: scenes.move_to(scenes.current() + step),
                enabled=lambda: 0 <= scenes.current() + step < scenes.count(),
                icon=icon,
            )

        return Bar(
            store,
            Button(store, N_("Go to scene"), lambda: scenes.open(scenes.current()), style="primary"),
            *change_buttons(store, scenes.current),
            None,
            Button(
                store, N_("Duplicate"), lambda: insert_scenes(store, authoring.selected_scene(store.work))
            ),
            mover(N_("Move the scene up"), "up", -1),
            mover(N_("Move the scene down"), "down", 1),
            icon_button(
                N_("Delete the scene"), scenes.delete, enabled=lambda: scenes.count() > 1, icon="trash"
            ),
        )


def translation_button(store: Store) -> Button:
    def text() -> str:
        """It says "Edit" if the lesson has a translation, and else "Write"."""
        title, japanese = store.work.lesson.title, store.look.language == "ja"
        if title.en and title.ja:
            return _("Edit the English") if japanese else _("Edit the Japanese")
        return _("Write the English") if japanese else _("Write the Japanese")

    return Button(
        store,
        text,
        lambda: store.amend_window(translating=not store.window.translating),
        checked=lambda: store.window.translating,
        tip=N_("Edit the titles and captions in the other language"),
    )
