"""The bar that shows a running export, and its button to cancel."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from actviz.i18n import N_, _
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.controls import Button
from actviz.ui.kit.jobs import Job
from actviz.ui.kit.layout import GUTTER, page_margin
from actviz.ui.kit.overlay import Overlay
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store

_WIDTH = 24  # em


class ProgressBar(Overlay):
    """It lies in the page's bottom margin, so the lecture can go on. Closing the window cancels it."""

    def __init__(self, store: Store, window: QWidget, name: str, job: Job[None], done: str) -> None:
        self._name, self._share = name, 0.0
        super().__init__(store, window)
        self._cancel = Button(store, N_("Cancel the export"), self.cancel, icon="close", quiet=True)
        self._cancel.setParent(self)
        self._runner = JobRunner(self)
        self._runner.progressed.connect(self._show_progress)
        self._runner.start(job, lambda _result: self._end(done), lambda error: self._end(str(error)))
        self.setAccessibleName(name)
        window.installEventFilter(self)
        self.toggle()

    def cancel(self) -> None:
        self._end(_("Cancelled. {name} was not written.").format(name=self._name))

    def _show_progress(self, share: float) -> None:
        self._share = share
        self.sync()

    def _end(self, message: str = "") -> None:
        self._runner.cancel()
        if message:
            self.store.notify(message)
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self._end()  # the window has closed; minimising is spontaneous
        return False

    def depends(self) -> float:
        return self._share

    def sync(self) -> None:
        px, window = self.store.look.px, self.window()
        width, height = px(_WIDTH), page_margin(self.store.look)
        self.setGeometry(window.width() - width - px(GUTTER), window.height() - height, width, height)
        self._cancel.setGeometry(width - height, 0, height, height)
        super(Overlay, self).sync()

    def draw(self, sheet: Sheet) -> None:
        em, y = sheet.em, sheet.rect.cy
        sheet.box(sheet.rect, "card", "line")
        sheet.text(0.6 * em, y, _("Writing {name}").format(name=self._name), fit=14 * em)
        sheet.bar(Rect.around(18.5 * em, y, 7 * em, 0.55 * em), self._share, "accent")

    def mousePressEvent(self, event: QEvent) -> None:
        """Only its button dismisses it."""
