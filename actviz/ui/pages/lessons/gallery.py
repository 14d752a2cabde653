"""The built-in lessons as a course: a column of pictures for each unit."""

from collections.abc import Hashable
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QMouseEvent

from actviz.formats.course import COURSE
from actviz.formats.lesson_file import BUILT_IN_FOLDER, built_in_names, built_in_summary
from actviz.i18n import N_, _
from actviz.state.schema.base import Words
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import Job, Pause
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import ThemeName
from actviz.ui.pages.lessons.frame import ASPECT, Thumbnail, draw_framed, picture_theme
from actviz.ui.pages.lessons.tiles import Tiles

_GAP, _BELOW = 1, 0.7  # em, beside and below a lesson
_MIN_PICTURE = 3  # em high. A lower one shows nothing, so the title takes its place.
_PLACES = [(column, row) for column, unit in enumerate(COURSE) for row in range(len(unit.lessons))]


def thumbnail_path(name: str, language: str, theme: ThemeName) -> Path:
    """Made by `python .scripts/generate.py pictures`."""
    return BUILT_IN_FOLDER / "pictures" / f"{name}.{language}{'.dark' * (theme == 'dark')}.png"


class Gallery(Tiles):
    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Built-in lessons"))
        self._names = built_in_names()
        self._summaries = [built_in_summary(name) for name in self._names]
        self._titles = tuple(summary.title for summary in self._summaries)
        self._thumbnails: list[Thumbnail | None] = []
        self._hovered = False
        self._variant: tuple[str, ThemeName] = "", "projector"
        self._loader = JobRunner(self)

    def count(self) -> int:
        return len(self._names)

    def beside(self, direction: int) -> int:
        column, row = _PLACES[self.current()]
        column = min(max(0, column + direction), len(COURSE) - 1)
        return _PLACES.index((column, min(row, len(COURSE[column].lessons) - 1)))

    def activate(self, key: Hashable) -> None:
        self.open(self.current())

    def open(self, index: int) -> None:
        self.store.built_in_chosen.emit(self._names[index])

    def ready(self) -> bool:
        return len(self._thumbnails) == self.count()

    def depends(self) -> tuple[str, ...]:
        return self.store.settings.finished

    def restyle(self) -> None:
        super().restyle()
        if self._variant != (variant := (self.store.look.language, picture_theme(self.store.look))):
            self._variant, self._thumbnails = variant, []
            self._loader.start(self._load_thumbnails())

    def _load_thumbnails(self) -> Job[None]:
        for count, name in enumerate(self._names, 1):
            self._thumbnails.append(Thumbnail(QImage(str(thumbnail_path(name, *self._variant)))))
            if count % 2 == 0 or self.ready():
                self.redraw()
                yield Pause(0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        spot = self.spot_under(event)
        if spot and not event.buttons() and not (self._hovered and spot.key == self.current()):
            self._hovered, self._current = True, spot.key
            self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = False
        self.redraw()

    def draw(self, sheet: Sheet) -> None:
        em, rect, lit = sheet.em, sheet.rect, self.current() if self._hovered or self.hasFocus() else None
        foot = Rect(0, rect.h - 2 * LEADING * em, rect.w, 2 * LEADING * em)
        if lit is None:
            sheet.paragraph(foot, _("Click a lesson to start it. Next takes you through it."), "muted")
        else:
            sheet.paragraph(foot, str(self._summaries[lit].summary))
        sheet.rule((0, foot.y - 0.4 * em), (rect.w, foot.y - 0.4 * em))
        width = (rect.w + _GAP * em) / len(COURSE) - _GAP * em
        top = _draw_headings(sheet, width)
        self._draw_tiles(sheet, Rect(0, top, width, foot.y - 0.6 * em - top), lit)

    def _draw_tiles(self, sheet: Sheet, first: Rect, lit: int | None) -> None:
        ratio, finished = self.devicePixelRatioF(), self.store.settings.finished
        tiles = zip_longest(_lay_out_tiles(sheet, first, self._titles), self._names, self._thumbnails)
        for index, (tile, name, thumbnail) in enumerate(tiles):
            _draw_tile(sheet, index, tile, thumbnail, ratio, index == lit, name in finished)


class _Tile(NamedTuple):
    frame: Rect
    title: str
    size: float
    title_height: float
    """0 if the title takes the place of the picture."""


@part
def _draw_headings(sheet: Sheet, width: float) -> float:
    """Returns their height."""
    em, indent = sheet.em, 1.9 * sheet.em
    lines = max(len(sheet.wrap(_(unit.title), width - indent, bold=True)) for unit in COURSE)
    pitch = LEADING * sheet.font_size(1)
    for column, unit in enumerate(COURSE):
        x = column * (width + _GAP * em)
        sheet.disc(x + 0.75 * em, 0.75 * em, 0.75 * em, "accent")
        sheet.text(x + 0.75 * em, 0.75 * em, str(column + 1), "on_accent", bold=True, align="centre")
        place = Rect(x + indent, 0.75 * em - pitch / 2, width - indent, lines * pitch)
        sheet.paragraph(place, _(unit.title), "accent", bold=True)
    return lines * pitch + 0.7 * em


@part
def _lay_out_tiles(sheet: Sheet, first: Rect, names: tuple[Words, ...]) -> list[_Tile]:
    """`first` is the first column. The pictures are equal, and share the height that the titles leave."""
    em, size = sheet.em, 1 if first.w > 13 * sheet.em else 0.85
    pitch = LEADING * sheet.font_size(size)
    titles = [f"{column + 1}.{row + 1} {name}" for (column, row), name in zip(_PLACES, names, strict=True)]
    words = [0.0] * max(len(unit.lessons) for unit in COURSE)
    for (_column, row), title in zip(_PLACES, titles, strict=True):
        words[row] = max(words[row], pitch * len(sheet.wrap(title, first.w, size)))
    tall = max(em, min((first.h - sum(words)) / len(words) - _BELOW * em, first.w / ASPECT + 1.5 * em))
    if tall < _MIN_PICTURE * em:
        tall, words = tall + sum(words) / len(words), [0] * len(words)
    tiles = []
    for (column, row), title in zip(_PLACES, titles, strict=True):
        x, y = column * (first.w + _GAP * em), first.y + row * (tall + _BELOW * em) + sum(words[:row])
        tiles.append(_Tile(Rect(x, y, first.w, tall), title, size, words[row]))
    return tiles


@part
def _draw_tile(
    sheet: Sheet,
    index: int,
    tile: _Tile,
    thumbnail: Thumbnail | None,
    ratio: float,
    lit: bool,
    finished: bool,
) -> None:
    frame, em = tile.frame, sheet.em
    draw_framed(sheet, frame, thumbnail if tile.title_height else None, ratio, lit)
    under = Rect(frame.x, frame.bottom + 0.15 * em, frame.w, tile.title_height)
    place = under if tile.title_height else frame.grow(-0.4 * em)
    sheet.paragraph(place, tile.title, "accent" if lit else "ink", tile.size)
    if finished:
        sheet.disc(frame.right - em, frame.bottom - em, 0.75 * em, "accent", "card", 0.1)
        sheet.icon(frame.right - em, frame.bottom - em, "tick", "on_accent", 1)
    sheet.spot(index, frame._replace(h=frame.h + tile.title_height), _("Finished") if finished else "")
