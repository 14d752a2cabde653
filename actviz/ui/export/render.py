"""Drawing a scene away from the screen: the window's own widgets, as in Present, without their controls."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

import shiboken6
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QLayout, QWidget

from actviz import i18n
from actviz.formats.settings import Settings
from actviz.i18n import _
from actviz.lesson.scene import Work
from actviz.ui.kit.layout import Card
from actviz.ui.kit.live import Drawn, Wording, spoken
from actviz.ui.kit.shapes import Shape
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import ThemeName
from actviz.ui.stage import Stage

SLIDE = QSize(1920, 1080)
_LEAST = QSize(1440, 1080)  # the narrowest shape for which the pages are designed


class Part(NamedTuple):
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


class Plate(NamedTuple):
    """A finished drawing of `extent`, to be printed on `ground` at `size`."""

    extent: QSize
    size: QSize
    parts: tuple[Part, ...]
    ground: str = "#ffffff"

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRect(QPoint(), self.size), QColor(self.ground))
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
    cards = [card for card in page.findChildren(Card) if card.isVisible() and spoken(card.name)]
    return sorted(cards, key=lambda card: ((at := card.mapTo(page, QPoint())).x(), at.y()))


@contextmanager
def speaking(language: i18n.Language) -> Iterator[None]:
    """The language is the whole process's, and the window may have another."""
    before = i18n.language()
    i18n.set_language(language)
    try:
        yield
    finally:
        i18n.set_language(before)


class Studio:
    """Makes plates of one page or panel, scene after scene. Close it afterwards.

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
        with speaking(i18n.language()):
            self._store = Store(work, replace(settings, zoom=1), bare=True)
            self._stage = Stage(self._store)
            self._store.setParent(self._stage)
            self._stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self._stage.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            self._stage.setUpdatesEnabled(False)
            self._stage.box.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._panel, self._theme = panel, theme
        self._singled: tuple[Card, QSize] | None = None
        self.resize(size)

    def resize(self, size: QSize) -> None:
        self._size = size
        page = SLIDE if self._panel or not size.height() else _covering(_LEAST, size)
        if not self._stage.isVisible() or page != self._stage.size():
            with speaking(self._store.look.language), self._store.settling():
                self._store.fit(page.boundedTo(QSize(page.width(), SLIDE.height())), presenting=True)
                self._store.look = replace(self._store.look, theme=self._theme)
                self._store.announce()
                self._stage.setFixedSize(page)
                self._stage.show()
                self._lay_out()

    def plate(self, work: Work) -> Plate:
        with speaking(self._store.look.language):
            self._store.view(work)
            self._lay_out()
            subject = self._enlarged_panel() if self._panel else self._stage
        extent, parts = subject.size(), tuple(_parts(subject, QPoint()))
        return Plate(extent, _printed(extent, self._size), parts, self._store.look.colour("card"))

    def panel_names(self) -> dict[str, Wording]:
        """By their English names, which `panel` takes in any language."""
        self._lay_out()
        return {_english(card): card.name for card in panels(self._stage)}

    def close(self) -> None:
        self._stage.close()
        shiboken6.delete(self._stage)

    def _lay_out(self) -> None:
        """What the event loop would do, without running the window's other events."""
        for _round in range(3):
            for widget in filter(QWidget.isHidden, self._stage.findChildren(QWidget)):
                QApplication.sendPostedEvents(widget, QEvent.Type.MetaCall)  # a layout shows new widgets so
            for _depth in range(3):  # a request travels up one parent at a time
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _find_panel(self) -> Card:
        cards, wanted = panels(self._stage), self._panel.casefold()
        for number, card in enumerate(cards, 1):
            if wanted in (str(number), _english(card).casefold(), spoken(card.name).casefold()):
                return card
        known = ", ".join(f"{number} {spoken(card.name)}" for number, card in enumerate(cards, 1))
        message = _("This scene has no panel “{name}” (it has: {known})")
        raise ValueError(message.format(name=self._panel, known=known or _("none")))

    def _enlarged_panel(self) -> Card:
        """It only ever grows from its size on the page, so all that fitted there still fits."""
        if not self._singled:
            card = self._find_panel()
            self._singled = card, card.size()
            if (parent := card.parentWidget()) and (layout := parent.layout()):
                layout.removeWidget(card)
        card, least = self._singled
        extent = _covering(least, self._size) if self._size.height() else least
        if card.size() != extent:
            card.setFixedSize(extent)
            self._lay_out()
        return card


def plate(work: Work, settings: Settings, size: QSize = SLIDE, panel: str = "") -> Plate:
    with closing(Studio(work, settings, size, panel)) as studio:
        return studio.plate(work)


def blank(size: QSize) -> Plate:
    """A page with nothing on it."""
    return Plate(_printed(SLIDE, size), _printed(SLIDE, size), ())


def picture(work: Work, settings: Settings, size: QSize, theme: ThemeName = "projector") -> QImage:
    """The scene's page under its caption, if any, in `size` pixels. Any size shows the same, scaled."""
    with closing(Studio(work, settings, size, theme=theme)) as studio:
        return studio.plate(work).image()


def _english(card: Card) -> str:
    with speaking("en"):
        return spoken(card.name)


def _printed(extent: QSize, size: QSize) -> QSize:
    side = size.width()
    natural = extent.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    return size if size.height() else natural


def _covering(least: QSize, shape: QSize) -> QSize:
    return shape.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding)


def _parts(widget: QWidget, origin: QPoint) -> Iterator[Part]:
    """What is inside `widget`. A panel on its own thus has no frame."""
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible():
            if isinstance(child, Drawn) and child.shapes:
                yield Part(QRect(origin + child.pos(), child.size()), tuple(child.shapes))
            yield from _parts(child, origin + child.pos())
