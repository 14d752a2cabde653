"""Drawing a scene away from the screen: the window's own widgets, as in Present, without their controls."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

import shiboken6
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from actviz import i18n
from actviz.core.expression import import_special
from actviz.formats.settings import Settings
from actviz.i18n import _
from actviz.state.network import focus
from actviz.state.schema.scene import Work
from actviz.ui.kit import typeset
from actviz.ui.kit.jobs import Job, Pause, in_thread
from actviz.ui.kit.layout import Card
from actviz.ui.kit.live import Drawn, LazyText, translate
from actviz.ui.kit.shapes import Shape
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import ThemeName
from actviz.ui.scene.scene_view import SceneView

SLIDE = QSize(1920, 1080)
_MIN_PAGE = QSize(1440, 1080)  # the narrowest shape for which the pages are designed
_MAX_NESTING = 12  # of layouts


class RenderedPart(NamedTuple):
    """Shapes that are placed from the corner of `rect`, and end at its edges."""

    rect: QRect
    shapes: tuple[Shape, ...]

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self.rect, Qt.ClipOperation.IntersectClip)
        painter.translate(self.rect.topLeft())
        for shape in self.shapes:
            shape.paint(painter)
        painter.restore()


class Rendering(NamedTuple):
    """A finished drawing of `extent`, to be painted on `background` at `size`."""

    extent: QSize
    size: QSize
    parts: tuple[RenderedPart, ...]
    background: str = "#ffffff"

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRect(QPoint(), self.size), QColor(self.background))
        painter.scale(self.size.width() / self.extent.width(), self.size.height() / self.extent.height())
        for part in self.parts:
            part.paint(painter)
        painter.restore()

    def image(self) -> QImage:
        image = QImage(self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter)
        return image


def panels(page: QWidget) -> list[Card]:
    """The named cards that show, from left to right and then downwards."""
    cards = [card for card in page.findChildren(Card) if card.isVisible() and translate(card.name)]
    return sorted(cards, key=lambda card: ((at := card.mapTo(page, QPoint())).x(), at.y()))


@contextmanager
def use_language(language: i18n.Language) -> Iterator[None]:
    """The language is the whole process's, and the window may have another."""
    before = i18n.language()
    _switch_language(language)
    try:
        yield
    finally:
        _switch_language(before)


def _switch_language(language: i18n.Language) -> None:
    """Layouts that are still due come first, or the widgets that they resize would draw in the wrong one."""
    if language != i18n.language():
        for _depth in range(_MAX_NESTING):  # a request travels up one parent at a time
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        i18n.set_language(language)


class SceneRenderer:
    """Makes renderings of one page or panel, scene after scene. Close it afterwards.

    `panel` is a panel's name, or its number from 1. A `size` without a height is the longer side of
    the natural shape.
    """

    def __init__(
        self,
        work: Work,
        settings: Settings,
        size: QSize = SLIDE,
        panel: str = "",
        theme: ThemeName = "projector",
    ) -> None:
        with use_language(i18n.language()):
            self._store = Store(work, replace(settings, zoom=1), bare=True)
            self._scene_view = SceneView(self._store)
            self._store.setParent(self._scene_view)
            self._scene_view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self._scene_view.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            self._scene_view.setUpdatesEnabled(False)
            self._scene_view.box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._panel, self._theme = panel, theme
        self._single_panel: tuple[Card, QSize] | None = None
        self.resize(size)
        with use_language(self._store.look.language):
            self._scene_view.sync()  # makes the page, which the first rendering then shows

    def resize(self, size: QSize) -> None:
        self._size = size
        page = SLIDE if self._panel or not size.height() else _expand_to(_MIN_PAGE, size)
        if page != self._scene_view.maximumSize():
            with use_language(self._store.look.language), self._store.defer_drawing():
                self._store.fit(page.boundedTo(QSize(page.width(), SLIDE.height())), presenting=True)
                self._store.look = replace(self._store.look, theme=self._theme)
                self._store.announce()
                self._scene_view.setFixedSize(page)
                self._lay_out()

    def _show(self) -> None:
        if not self._scene_view.isVisible():
            with use_language(self._store.look.language), self._store.defer_drawing():
                self._scene_view.show()
                self._lay_out()

    def rendering(self, work: Work) -> Rendering:
        self._show()
        with use_language(self._store.look.language):
            self._store.view(work)
            self._lay_out()
            subject = self._enlarged_panel() if self._panel else self._scene_view
        extent, parts = subject.size(), tuple(_parts(subject, QPoint()))
        return Rendering(extent, _output_size(extent, self._size), parts, self._store.look.colour("card"))

    def panel_names(self) -> dict[str, LazyText]:
        """By their English names, which `panel` takes in any language."""
        self._show()
        self._lay_out()
        return {_english(card): card.name for card in panels(self._scene_view)}

    def close(self) -> None:
        self._scene_view.close()
        shiboken6.delete(self._scene_view)

    def _lay_out(self) -> None:
        """What the event loop would do, without running the window's other events."""
        for _round in range(3):
            for widget in filter(QWidget.isHidden, self._scene_view.findChildren(QWidget)):
                QApplication.sendPostedEvents(widget, QEvent.Type.MetaCall)  # a layout shows new widgets so
            for _depth in range(3):  # a request travels up one parent at a time
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _find_panel(self) -> Card:
        cards, wanted = panels(self._scene_view), self._panel.casefold()
        for number, card in enumerate(cards, 1):
            if wanted in (str(number), _english(card).casefold(), translate(card.name).casefold()):
                return card
        known = ", ".join(f"{number} {translate(card.name)}" for number, card in enumerate(cards, 1))
        message = _("This scene has no panel “{name}” (it has: {known})")
        raise ValueError(message.format(name=self._panel, known=known or _("none")))

    def _enlarged_panel(self) -> Card:
        """It only ever grows from its size on the page, so all that fitted there still fits."""
        if not self._single_panel:
            card = self._find_panel()
            self._single_panel = card, card.size()
            if (parent := card.parentWidget()) and (layout := parent.layout()):
                layout.removeWidget(card)
        card, minimum = self._single_panel
        extent = _expand_to(minimum, self._size) if self._size.height() else minimum
        if card.size() != extent:
            card.setFixedSize(extent)
            self._lay_out()
        return card


def render_scene(work: Work, settings: Settings, size: QSize = SLIDE, panel: str = "") -> Rendering:
    with closing(SceneRenderer(work, settings, size, panel)) as renderer:
        return renderer.rendering(work)


def blank(size: QSize) -> Rendering:
    """A page with nothing on it."""
    return Rendering(_output_size(SLIDE, size), _output_size(SLIDE, size), ())


def render_picture(work: Work, settings: Settings, size: QSize, theme: ThemeName) -> Job[QImage]:
    """The scene's page under its caption, if any, in `size` pixels. Any size shows the same, scaled."""
    yield from in_thread(partial(_fill_caches, work))
    with closing(SceneRenderer(work, settings, size, theme=theme)) as renderer:
        yield Pause(1)
        while QApplication.activePopupWidget():  # showing a window, even off screen, would close the menu
            yield Pause(100)
        rendering = renderer.rendering(work)
    yield Pause(1)
    return rendering.image()


def _fill_caches(work: Work) -> None:
    """Do what can be slow in drawing a scene, so that its widgets find the results waiting."""
    from actviz.state.pages.depth.layer_stats import measure_layers
    from actviz.state.training.data import task_of, training_problem
    from actviz.state.training.descent import descents_of, has_landscape
    from actviz.state.training.landscape_edits import shown_axes

    scene = work.scene
    import_special()
    if focus.function(scene).formula:
        typeset.render("f(x)")
    if scene.page == "depth" and scene.depth.view == "layers":
        measure_layers(scene.depth)
    elif scene.page == "train" and not training_problem(work):
        task_of(work)
    elif scene.shows_landscape and has_landscape(scene):
        from actviz.state.pages.shape.landscape import finished_map

        for surface in (descents := descents_of(work)).surfaces:
            finished_map(surface, shown_axes(scene, descents))


def _english(card: Card) -> str:
    with use_language("en"):
        return translate(card.name)


def _output_size(extent: QSize, size: QSize) -> QSize:
    side = size.width()
    natural = extent.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    return size if size.height() else natural


def _expand_to(minimum: QSize, shape: QSize) -> QSize:
    return shape.scaled(minimum, Qt.AspectRatioMode.KeepAspectRatioByExpanding)


def _parts(widget: QWidget, origin: QPoint) -> Iterator[RenderedPart]:
    """What is inside `widget`. A panel on its own thus has no frame."""
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            if isinstance(child, Drawn) and child.shapes:
                yield RenderedPart(QRect(origin + child.pos(), child.size()), tuple(child.shapes))
            yield from _parts(child, origin + child.pos())
