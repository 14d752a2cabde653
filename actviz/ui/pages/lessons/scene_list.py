"""The open lesson's scenes, one a row, to pick, drag into order and go to."""

from collections.abc import Hashable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from actviz.i18n import N_, _
from actviz.state import authoring
from actviz.state.changes import changed_scenes
from actviz.state.clicker import show_scene
from actviz.state.schema.scene import Scene
from actviz.ui.kit.native import scroll_bar_style
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.pages.lessons.frame import ASPECT, Thumbnail, draw_framed, draw_text_frame
from actviz.ui.pages.lessons.thumbnails import Thumbnails
from actviz.ui.pages.lessons.tiles import Tiles
from actviz.ui.scene.page_table import page_entry

_ROW = 4.4  # em, at least


class SceneList(Tiles):
    """It scrolls by whole rows, with `scroll_bar`, which belongs beside it."""

    def __init__(self, store: Store, thumbnails: Thumbnails) -> None:
        super().__init__(store, N_("Scenes"))
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.valueChanged.connect(self.redraw)
        self._thumbnails = thumbnails
        self._thumbnails.arrived.connect(self.redraw)
        self._followed, self._held = -1, False

    # What the buttons do too

    def open(self, index: int) -> None:
        self.store.edit(show_scene(self.store.work, index))

    def move_to(self, index: int) -> None:
        self.store.edit(authoring.move_scene(self.store.work, self.current(), index))

    def delete(self) -> None:
        if self.count() > 1:
            self.store.edit(authoring.delete_scene(self.store.work, self.current()))

    # Input

    def count(self) -> int:
        return len(self.store.work.lesson.scenes)

    def current(self) -> int:
        return authoring.selected_index(self.store.work)

    def select(self, key: Hashable) -> None:
        if isinstance(key, int) and key != self.current():
            self.store.view(replace(self.store.work, picked=key))

    def step_to(self, index: int, event: QKeyEvent) -> None:
        carrying = event.modifiers() & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier)
        (self.move_to if carrying else self.select)(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._held = event.button() == Qt.MouseButton.LeftButton and bool(self.spot_under(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._held and event.buttons():
            row = min(max(-1, int(event.position().y() // (self.height() / self._rows()))), self._rows())
            target = min(max(0, self.scroll_bar.value() + row), self.count() - 1)
            if target != self.current():
                with self.store.merge_edits(id(self)):
                    self.move_to(target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._held = False
        if self.spot_under(event):
            self.open(self.current())

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroll_bar, event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._thumbnails.runner.cancel()
        self._drawn_for = None  # so that the missing pictures are started again
        super().hideEvent(event)

    # Drawing

    def restyle(self) -> None:
        super().restyle()
        self.scroll_bar.setAccessibleName(_("Scenes"))
        self.scroll_bar.setStyleSheet(scroll_bar_style(self.store.look))

    def _rows(self) -> int:
        return max(1, int(self.height() / (_ROW * self.store.look.em)))

    def redraw(self) -> None:
        bar, rows, picked = self.scroll_bar, self._rows(), self.current()
        bar.blockSignals(True)
        bar.setRange(0, max(0, self.count() - rows))
        if (picked, rows) != (self._followed, bar.pageStep()):
            self._followed = picked
            bar.setPageStep(rows)
            bar.setValue(min(max(bar.value(), picked - rows + 1), picked))
        bar.blockSignals(False)
        bar.setVisible(self.count() > rows)
        super().redraw()

    def draw(self, sheet: Sheet) -> None:
        work, first, rows = self.store.work, self.scroll_bar.value(), self._rows()
        changed, stored = changed_scenes(work), enumerate(work.lesson.scenes[first : first + rows], first)
        scenes = tuple(changed.get(index, scene) for index, scene in stored)
        height, picked, ratio = sheet.rect.h / rows, self.current(), self.devicePixelRatioF()
        for row, picture in enumerate(self._thumbnails.of(scenes if self.isVisible() else ())):
            index, rect = first + row, Rect(0, row * height, sheet.rect.w, height)
            if index == picked:
                sheet.box(rect, "selected", "ink" if self.hasFocus() else "", 0.1)
            _draw_row(sheet, rect, index, scenes[row], picture, ratio, index == work.index, index in changed)


@part
def _draw_row(
    sheet: Sheet,
    rect: Rect,
    index: int,
    scene: Scene,
    picture: Thumbnail | None,
    ratio: float,
    current: bool,
    changed: bool,
) -> None:
    em, title = sheet.em, str(scene.title) or _("Scene {number}").format(number=index + 1)
    sheet.text(1.1 * em, rect.cy, str(index + 1), "muted", 0.9, bold=True, align="centre")
    tall = min(rect.h - 0.7 * em, 0.32 * rect.w / ASPECT)
    frame = Rect(2.2 * em, rect.cy - tall / 2, (tall - 0.5 * em) * ASPECT + 0.5 * em, tall)
    if scene.page == "text":
        draw_text_frame(sheet, frame)
    else:
        draw_framed(sheet, frame, picture, ratio)
    x = frame.right + 0.7 * em
    room = rect.right - 0.4 * em - x
    lines = min(2, len(sheet.wrap(title, room, bold=True)))
    top = rect.cy - (lines + 0.9) * LEADING * em / 2
    y = top + sheet.paragraph(Rect(x, top, room, lines * LEADING * em), title, bold=True) + 0.6 * em
    x += sheet.text(x, y, _(page_entry(scene.page).title), "muted", 0.85) + 0.6 * em
    if current:
        x += sheet.text(x, y, _("Current"), "accent", 0.85, bold=True) + 0.6 * em
    if changed:
        sheet.text(x, y, _("Changed"), "ink", 0.85, bold=True, fit=rect.right - x)
    sheet.spot(index, rect, str(scene.caption)[:300])
