"""The choices for a drawn export, above a picture of what they give."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from actviz.i18n import N_, _
from actviz.state.animation import animations
from actviz.state.network import stepper
from actviz.state.practice.exercise import MAX_EXERCISES, MAX_SEED
from actviz.state.schema.scene import Scene, Work
from actviz.ui.export import saving
from actviz.ui.export.page_preview import LessonPreview, PagePreview, WorksheetPreview
from actviz.ui.export.registry import FORMATS
from actviz.ui.export.request import (
    FIGURE_SIZE,
    GIF_SIZE,
    MAX_GIF_SIDE,
    MAX_SIDE,
    MIN_SIDE,
    ExportRequest,
    in_view,
    whole_lesson,
)
from actviz.ui.kit.controls import Button, Label, MenuButton, add_choices, choice
from actviz.ui.kit.layout import Bar, Card, Page
from actviz.ui.kit.live import LazyText, translate
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import NumberBox, Quantity
from actviz.ui.kit.store import Store
from actviz.ui.scene.render import SceneRenderer
from actviz.ui.scene.temporary_page import close_button

_PREVIEWS: dict[str, type[PagePreview]] = {
    "lesson": LessonPreview,
    "web": LessonPreview,
    "worksheets": WorksheetPreview,
}
_SIZES = {
    (1280, 720): "16:9",
    (1920, 1080): "16:9",
    (3840, 2160): "16:9",
    (1600, 1200): "4:3",
    (1200, 1200): "1:1",
}


class ExportPreview(Page):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store)
        self._name, self._format = name, FORMATS[name]
        self._default_size = GIF_SIZE if name == "animation" else FIGURE_SIZE
        self._max_side = MAX_GIF_SIDE if name == "animation" else MAX_SIDE
        self._panel_cache: tuple[Work, dict[str, LazyText]] | None = None
        self._preview = _PREVIEWS.get(name, PagePreview)(store, lambda: self.request)
        title = Label(store, self._format.title, "accent", 1.25, bold=True)
        bar = Bar(store, title, *self._choices(), None, *self._actions(), close_button(store))
        self.add(Card(store, "", bar), (self._preview, 1))

    @property
    def request(self) -> ExportRequest:
        """The user's choices, but for a panel or an animation that this scene lacks."""
        request = ExportRequest(in_view(self.store.work), self.store.settings, self._default_size)
        request = request._replace(backward=request.work.scene.explore.backward)._replace(**self._chosen())
        kinds = list(animations(request.work.scene)) or [""]
        return request._replace(
            panel=request.panel if request.panel and request.panel in self._panels() else "",
            animation=request.animation if request.animation in kinds else kinds[0],
        )

    def sync(self) -> None:
        if self.store.look.presenting:
            self.store.close_temporary_page()

    def _chosen(self) -> Mapping[str, Any]:
        return self.store.window.export_choices.get(self._name, {})

    def _choose(self, field: str, value: object) -> None:
        choices = {**self.store.window.export_choices, self._name: {**self._chosen(), field: value}}
        self.store.amend_window(export_choices=choices)

    def _choices(self) -> Iterator[QWidget]:
        store, options = self.store, self._format.options
        if "animation" in options:
            yield self._list(
                "animation",
                N_("What moves"),
                lambda: animations(store.work.view),
                lambda name: animations(store.work.view).get(name, ""),
            )
        if "panel" in options:
            yield self._list(
                "panel", N_("The page or one panel"), lambda: ["", *self._panels()], self._panel_title
            )
        if "size" in options:
            yield MenuButton(store, N_("Size"), self._list_sizes)
            yield self._side(0, N_("Width in pixels"))
            yield Label(store, lambda: "×")
            yield self._side(1, N_("Height in pixels"))
        if "caption" in options:
            captioned = self._switch("caption", N_("With caption"))
            yield captioned.when(
                lambda: any(each.caption for each in self._scenes()) and not self.request.panel
            )
        if "reveal" in options:
            revealed = self._switch("reveal", N_("With answers"))
            yield revealed.when(
                lambda: any(scene.answer or stepper.hidden_keys(scene).keys for scene in self._scenes())
            )
        if "worksheets" in options:
            yield from self._number("worksheets", N_("Number of exercises"), 1, MAX_EXERCISES)
            yield from self._number("seed", N_("Seed"), 0, MAX_SEED)
            yield self._switch("backward", N_("Backward"))

    def _actions(self) -> Iterator[QWidget]:
        def set_suffix(suffix: str) -> None:
            store.amend_window(figure_suffix=suffix)

        def possible() -> bool:
            return not isinstance(self._preview.renderings(), str)

        store = self.store
        if self._name == "figure":
            yield Button(store, N_("Copy"), self._copy, enabled=possible)
            kinds = {suffix: partial(str.upper, suffix[1:]) for suffix in self._format.suffixes}
            yield choice(store, N_("File format"), kinds, lambda: store.window.figure_suffix, set_suffix)
        yield Button(store, N_("Save the file"), self._save, enabled=possible, style="primary")

    def _copy(self) -> None:
        self.setFocus()  # buttons take no focus, so a number may still be in its box
        if not isinstance(renderings := self._preview.renderings(), str):
            saving.copy_picture(self.store, renderings[0])

    def _save(self) -> None:
        self.setFocus()
        suffix = self.store.window.figure_suffix if self._name == "figure" else self._format.suffixes[0]
        saving.save(self.store, self.window(), self._name, self.request, suffix)

    def _scenes(self) -> tuple[Scene, ...]:
        """The scenes to export. None while the preview is closed, when its conditions still run."""
        work = self.store.work
        if self.store.window.temporary_page != self._name:
            return ()
        return whole_lesson(work).scenes if isinstance(self._preview, LessonPreview) else (work.view,)

    def _switch(self, field: str, text: str) -> Button:
        def on() -> bool:
            return bool(getattr(self.request, field))

        return Button(self.store, text, lambda: self._choose(field, not on()), checked=on)

    def _panels(self) -> dict[str, LazyText]:
        """Finding them takes a drawing of the page, so ask only when one is chosen or the list opens."""
        work = in_view(self.store.work)
        if not self._panel_cache or self._panel_cache[0] != work:
            self._panel_cache = work, {}  # drawing lays the window out, whose buttons then ask again
            with closing(SceneRenderer(work, self.store.settings)) as renderer:
                self._panel_cache = work, renderer.panel_names()
        return self._panel_cache[1]

    def _panel_title(self, name: str) -> str:
        return translate(self._panels()[name]) if name else _("Whole page")

    def _list(
        self, field: str, tip: str, names: Callable[[], Iterable[str]], title: Callable[[str], str]
    ) -> MenuButton:
        def fill(menu: Menu) -> None:
            titles = [(name, title(name)) for name in names()]
            add_choices(menu, titles, getattr(self.request, field), partial(self._choose, field))

        return MenuButton(self.store, lambda: title(getattr(self.request, field)), fill, tip=tip)

    def _list_sizes(self, menu: Menu) -> None:
        sizes = [(size, f"{size[0]} × {size[1]}  ({shape})") for size, shape in _SIZES.items()]
        allowed = [
            (self._default_size, _("Its own shape")),
            *(each for each in sizes if max(each[0]) <= self._max_side),
        ]
        add_choices(menu, allowed, self.request.size, partial(self._choose, "size"))

    def _side(self, index: int, name: str) -> NumberBox:
        def sides() -> list[int]:
            renderings = self._preview.renderings()
            size = QSize(*self._default_size) if isinstance(renderings, str) else renderings[0].size
            return [size.width(), size.height()]

        def put(value: float) -> None:
            new = sides()
            new[index] = round(value)
            self._choose("size", tuple(new))

        return NumberBox(
            self.store, Quantity(name, lambda: sides()[index], put, 10, MIN_SIDE, self._max_side)
        )

    def _number(self, field: str, name: str, minimum: int, maximum: int) -> Iterator[QWidget]:
        quantity = Quantity(
            name, lambda: getattr(self.request, field), partial(self._choose, field), 1, minimum, maximum
        )
        yield Label(self.store, name)
        yield NumberBox(self.store, quantity, 4.8)
