"""The detector view: picture → filter → activation, above the arithmetic of one pixel."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QSizePolicy

from actviz.formats.picture import SUFFIXES, read_photo
from actviz.i18n import N_, _
from actviz.state.pages.depth.detector import FILTERS, MOTIFS
from actviz.state.schema.depth import MAX_WEIGHT
from actviz.state.terms import BIAS
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.controls import MenuButton, choice
from actviz.ui.kit.fields import Field
from actviz.ui.kit.file_dialog import ask_to_open, kind
from actviz.ui.kit.jobs import in_thread
from actviz.ui.kit.layout import GUTTER, Bar, Card, Column, Row
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.network.function_menu import list_functions
from actviz.ui.pages.depth.pictures import DetectorPictures
from actviz.ui.pages.depth.pixel import Filter, PixelPlot, PixelSum
from actviz.ui.pages.depth.views import view_buttons


class DetectorView(Column):
    def __init__(self, store: Store) -> None:
        weights, function = Field(store, "depth", "filter"), Field(store, "depth", "function")
        filters = {tuple(map(float, each)): text for each, text in FILTERS.items()}
        bar = Bar(
            store,
            *view_buttons(store),
            None,
            MenuButton(store, self._picture_name, self._list_pictures, tip=N_("Picture")),
            choice(store, N_("Filter"), filters, weights.get, weights.set, self._filter_name),
            MenuButton(
                store,
                lambda: function.get().label(),
                lambda menu: list_functions(store, menu, function.get(), function.set),
            ),
        )
        bias = Field(store, "depth", "bias").slider(N_("Bias"), 0.05, -MAX_WEIGHT, MAX_WEIGHT, (-3, 3), "b")
        bias.label.term = BIAS
        working = Column(store, (PixelSum(store), 1), bias.hide_in_figures())
        grids, plot = Filter(store), PixelPlot(store)
        result = Row(store, (working, 7), (plot, 5), gap=1.5)
        for part in (grids, working, plot, result):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._parts = Row(store, (grids, 2), (result, 3), gap=1.5)
        self._lower = Card(store, N_("One pixel"), self._parts)
        pictures = Card(store, N_("Detector"), bar.editor_only(), (DetectorPictures(store), 1))
        super().__init__(store, (pictures, 1), self._lower, gap=GUTTER)
        self._reading = JobRunner(self)
        self.setAcceptDrops(True)

    def ready(self) -> bool:
        return not self._reading.busy

    def sync(self) -> None:
        """The lower card takes what three square pictures leave. Alone, it has the grids above the sum."""
        look, size = self.store.look, self.store.size
        alone = self.store.scene.filling_card("depth") == self._lower.key
        self._parts.box.setDirection(Column.direction if alone else Row.direction)
        spare = size.height() - size.width() / 3 - look.px(9 if look.presenting else 11)
        self._lower.setFixedHeight(round(max(look.px(12.5), min(spare, look.px(15)))))

    def _picture_name(self) -> str:
        state = self.store.scene.depth
        return state.photo.name if state.photo and not state.motif else _(MOTIFS[state.motif or "house"])

    def _filter_name(self) -> str:
        return _(FILTERS.get(self.store.scene.depth.filter, N_("Your filter")))

    def _list_pictures(self, menu: Menu) -> None:
        state, show = self.store.scene.depth, partial(self.store.amend, "depth")
        for motif, text in MOTIFS.items():
            menu.add(_(text), partial(show, motif=motif), checked=motif == state.motif)
        if state.photo:
            menu.add(state.photo.name, partial(show, motif=None), checked=not state.motif)
        menu.addSeparator()
        menu.add(_("Open a picture…"), self._ask)

    # The user's picture

    def _ask(self) -> None:
        ask_to_open(self, _("Open a picture…"), kind(_("Pictures"), SUFFIXES), self._open)

    def _open(self, path: Path) -> None:
        self._reading.start(
            in_thread(partial(read_photo, path)),
            lambda photo: self.store.amend("depth", photo=photo, motif=None),
            lambda error: self.store.notify(str(error)),
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped_path(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        self._open(Path(_dropped_path(event)))


def _dropped_path(event: QDropEvent) -> str:
    names = (url.toLocalFile() for url in event.mimeData().urls())
    return next((name for name in names if name.lower().endswith(SUFFIXES)), "")
