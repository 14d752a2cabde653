"""The strip with a scene's title and caption, and the buttons that go through the lesson."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt

from actviz.i18n import N_, _
from actviz.state.answers import shows_answer
from actviz.state.changes import changed_scenes, is_changed
from actviz.state.clicker import has_words, show_scene, skip_scene
from actviz.state.schema.scene import Work
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices
from actviz.ui.kit.layout import GUTTER, Row
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.menu import Action, Menu
from actviz.ui.kit.prose import Prose
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.scene.change_buttons import add_scene, change_buttons
from actviz.ui.scene.lesson_end import (
    built_in_name,
    has_ended,
    is_at_end,
    next_lesson_title,
    open_next_lesson,
)
from actviz.ui.scene.scene_words import SceneWords, draw_prose, strip_prose

_TITLE_HEIGHT, _BUTTON_HEIGHT = 1.7, 1.65  # em


def has_caption(store: Store) -> bool:
    """Only over the page that it is about. A first scene with only a title leaves the room to the page."""
    scene = store.scene
    on_its_page = scene.page == store.work.stored.page != "lessons"
    return on_its_page and (has_words(scene) or bool(scene.title and store.work.index))


def scene_menu(store: Store, commands: Sequence[Action] = ()) -> MenuButton:
    """The scene counter, which opens the list of scenes. In the header it also says what the strip would."""

    def fill(menu: Menu) -> None:
        work, changed = store.work, changed_scenes(store.work)
        titles = [
            (index, _marked(f"{index + 1}  {str(scene.title)[:80]}", index in changed))
            for index, scene in enumerate(work.lesson.scenes)
        ]
        add_choices(menu, titles, work.index, lambda index: store.edit(show_scene(store.work, index)))
        menu.add_group(*commands)

    def position() -> str:
        return _marked(scene_position(store.work), bool(commands) and is_changed(store.work))

    button = MenuButton(store, position, fill, tip=N_("The scenes of this lesson"))
    return button.when(lambda: len(store.work.lesson.scenes) > 1)


def scene_position(work: Work) -> str:
    return f"{work.index + 1} / {len(work.lesson.scenes)}"


def _marked(text: str, changed: bool) -> str:
    return f"{text} · {_('Changed')}" if changed else text


def _caption_key(work: Work) -> tuple[str, int, bool]:
    """A closed caption opens again when there is something new in it."""
    return work.document, work.index, shows_answer(work)


def _has_text(work: Work) -> bool:
    """Whether the strip has anything below the title."""
    return work.scene.page != "text" and bool(work.scene.caption or work.scene.answer)


def _is_closed(store: Store) -> bool:
    return store.look.editing and store.window.closed_caption == _caption_key(store.work)


def is_taking_course(store: Store) -> bool:
    """A student changes a scene because its caption says so, and has no reason to store that."""
    return not store.window.writing and built_in_name(store.work.lesson.title) is not None


def _has_steps_to_skip(work: Work) -> bool:
    """Next takes dozens of clicks through a pass."""
    stepping = work.scene.page == "explore" and work.scene.explore.step is not None
    return stepping and work.index < len(work.lesson.scenes) - 1


class Strip(Row):
    """Words above the page, with buttons at the end of their first line."""

    def __init__(self, store: Store, words: Drawn, *buttons: Button) -> None:
        self._buttons = buttons
        super().__init__(store, (words, 1), *buttons)
        words.background = "window"
        for button in buttons:
            button.background = "window"
            self.box.setAlignment(button, Qt.AlignmentFlag.AlignTop)

    def restyle(self) -> None:
        super().restyle()
        px = self.store.look.px
        self.box.setContentsMargins(px(GUTTER + 0.4), px(0.4), px(GUTTER), 0)
        for button in self._buttons:
            button.setFixedHeight(px(_BUTTON_HEIGHT))


class Caption(Strip):
    def __init__(self, store: Store, advance: Callable[[int], None]) -> None:
        def forward_text() -> str:
            if not has_ended(store):
                return _("Next")
            return _("Next lesson") if next_lesson_title(store) else _("All lessons")

        back = Button(store, N_("Back"), partial(advance, -1), icon="previous", quiet=True)
        forward = Button(
            store,
            forward_text,
            lambda: open_next_lesson(store) if has_ended(store) else advance(1),
            enabled=lambda: has_ended(store) or not is_at_end(store),
            icon="next",
            style="primary",
            tip=lambda: str(next_lesson_title(store) or ""),
        )
        super().__init__(store, _CaptionText(store), back.editor_only(), forward.editor_only())
        self.when(lambda: has_caption(store))


class _TitleControls(Row):
    """They lie in the title's line, so that the caption and the page hold still when one appears."""

    def __init__(self, store: Store) -> None:
        def toggle() -> None:
            closed = None if _is_closed(store) else _caption_key(store.work)
            store.amend_window(closed_caption=closed)

        def changed() -> bool:
            return is_changed(store.work)

        keep, restore = change_buttons(store, lambda: store.work.index)
        add = Button(store, N_("Add scene"), partial(add_scene, store), tip=N_("Add the view as a scene"))
        reopen = Button(store, N_("Show the caption"), toggle)
        close = Button(store, N_("Close the caption"), toggle, icon="close", quiet=True)
        skip = Button(store, N_("Skip the steps"), lambda: store.edit(skip_scene(store.work, 1)))
        self._parts = (
            Label(store, N_("Changed")).when(changed),
            add.when(lambda: changed() and store.window.writing),
            keep.when(lambda: changed() and not is_taking_course(store)),
            restore.when(changed),
            skip.when(lambda: _has_steps_to_skip(store.work)),
            reopen.when(lambda: _has_text(store.work) and _is_closed(store)),
            close.when(lambda: _has_text(store.work) and not _is_closed(store)),
            scene_menu(store),
        )
        for part in self._parts:
            part.background = "window"
        super().__init__(store, *self._parts, gap=0.4)

    def restyle(self) -> None:
        super().restyle()
        for widget in (self, *self._parts):
            widget.setFixedHeight(self.store.look.px(_BUTTON_HEIGHT))

    def hidden_parts(self) -> list[bool]:
        return [part.isHidden() for part in self._parts]

    def needed_width(self) -> int:
        """The caption may ask before the parts have heard of a change, so Qt must forget their old sizes."""
        for part in self._parts:
            part.updateGeometry()
        return self.sizeHint().width()


class _CaptionText(SceneWords):
    large = False  # its height follows the caption
    fixed_height = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Caption"), interactive=False)
        self._controls = _TitleControls(store)
        self._controls.setParent(self)
        self._controls.hide()

    def depends(self) -> object:
        store, scene = self.store, self.store.scene
        controls = self._controls.hidden_parts()  # not their conditions, which they follow late in a drag
        words = scene.title, scene.caption, scene.answer, scene.page, _has_steps_to_skip(store.work)
        return words, shows_answer(store.work), _is_closed(store), scene_position(store.work), controls

    def _prose(self, sheet: Sheet) -> Prose | None:
        """Its size is the same for every scene. A narrow window has no room for more."""
        if not _has_text(self.store.work) or _is_closed(self.store):
            return None
        return strip_prose(sheet, self.store.scene, self.width(), 1.15 if self.width() > 75 * sheet.em else 1)

    def draw(self, sheet: Sheet) -> None:
        work, rect, em = self.store.work, sheet.rect, sheet.em
        middle, taken = _TITLE_HEIGHT / 2 * em, 0.0
        self._controls.setVisible(sheet.look.editing)
        if sheet.look.editing:
            taken = self._controls.needed_width()
            self._controls.setGeometry(round(rect.right - taken), 0, round(taken), self._controls.height())
        elif not sheet.look.bare:
            taken = sheet.text(rect.right, middle, scene_position(work), "muted", align="right")
        if work.scene.page != "text":
            sheet.text(0, middle, str(work.scene.title), "accent", 1.25, bold=True, fit=rect.w - taken - em)
        if prose := self._prose(sheet):
            draw_prose(sheet, 0, _TITLE_HEIGHT * em, prose, shows_answer(work))

    def sizeHint(self) -> QSize:
        sheet = Sheet(self.store.look)
        prose = self._prose(sheet)
        return QSize(0, round(_TITLE_HEIGHT * sheet.em + (prose.height if prose else 0)) + 1)
