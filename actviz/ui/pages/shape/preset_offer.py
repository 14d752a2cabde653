"""What stands in for a view that the network does not suit: a picture of its example, and a button."""

from collections.abc import Hashable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QImage

from actviz.formats.settings import Settings
from actviz.i18n import N_, _
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import Lesson, Work
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.layout import GUTTER, Card, Column, Row
from actviz.ui.kit.shapes import Picture, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.views import VIEWS, view_bar
from actviz.ui.scene.render import render_picture

_PICTURE = QSize(1280, 720)
_DELAY = 30  # ms, in which the window shows the offer without its picture


def preset_offer(store: Store) -> Column:
    def explain() -> str:
        sizes = " → ".join(map(str, store.scene.model.sizes))
        return _(VIEWS[store.scene.shape.view].needs).format(sizes=sizes)

    claim = Label(store, lambda: _(VIEWS[store.scene.shape.view].claim), "ink", 1.7, bold=True, wraps=True)
    button = Button(store, N_("Load an example"), partial(_load_preset, store), style="primary")
    words = Column(
        store,
        None,
        claim,
        Label(store, explain, size=1.15, wraps=True),
        Row(store, button, None),
        None,
        gap=1,
    )
    both = Row(store, (words, 36), (_ExamplePicture(store).hide_in_figures(), 64), gap=2, margin=1.5)
    return Column(store, view_bar(store), (Card(store, "", (both, 1)), 1), gap=GUTTER)


def _load_preset(store: Store) -> None:
    store.edit(VIEWS[store.scene.shape.view].load_preset(store.work))
    store.notify(_("Loaded an example. Undo brings back your network and data."))


class _ExamplePicture(Canvas):
    """A click on it loads the example too."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("A picture of the example"), interactive=False)
        self._runner = JobRunner(self)
        self._pixels = b""
        self._rendered_for: object = None

    def depends(self) -> object:
        return self._pixels

    def sync(self) -> None:
        view, look = self.store.scene.shape.view, self.store.look
        settings, theme = Settings(language=look.language, notation=look.notation), look.theme
        if self._rendered_for != (view, settings, theme):
            self._rendered_for, self._pixels = (view, settings, theme), b""
            blank = replace(start_scene(), page="shape").amend("shape", view=view)
            example = VIEWS[view].load_preset(Work.at(Lesson(scenes=(blank,))))
            job = render_picture(Work.at(Lesson(scenes=(example,))), settings, _PICTURE, theme)
            self._runner.start(job, self._show_picture, delay=_DELAY)
        super().sync()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.busy:
            self._runner.cancel()
            self._rendered_for = None
        super().hideEvent(event)

    def _show_picture(self, image: QImage) -> None:
        converted = image.convertToFormat(QImage.Format.Format_RGBX8888)
        self._pixels = bytes(converted.constBits())
        self.invalidate()

    def draw(self, sheet: Sheet) -> None:
        size = _PICTURE.scaled(self.size() - QSize(sheet.em, sheet.em), Qt.AspectRatioMode.KeepAspectRatio)
        rect = Rect.around(sheet.rect.cx, sheet.rect.cy, size.width(), size.height()).rounded()
        sheet.box(rect.grow(0.3 * sheet.em), "card" if self._pixels else "well", "line", 0.05)
        if self._pixels:
            sheet.shapes.append(Picture(rect, self._pixels, _PICTURE.width()))
        sheet.spot("example", rect, _("Load an example"))

    def activate(self, key: Hashable) -> None:
        _load_preset(self.store)
