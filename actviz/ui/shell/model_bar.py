"""A bar above the page for a model that was just opened: how it was adapted, and what it does not say."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QToolBar

from actviz.i18n import N_, _
from actviz.state.network.edits import with_function
from actviz.state.schema.base import Function
from actviz.state.training.pixel_scaling import USUAL_STEPS, scaling_after, usual_step
from actviz.ui.kit.controls import Button, Label, MenuButton
from actviz.ui.kit.layout import Card, Column, Row
from actviz.ui.kit.live import Live
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store


class ModelBar(Live, QToolBar):
    def __init__(self, store: Store, window: QMainWindow) -> None:
        self._documents: set[str] = {store.work.document}
        """The opened models for which it has not been closed. Undo may bring an earlier one back."""
        for earlier in window.findChildren(ModelBar):
            self._documents |= earlier._documents
            earlier.set_covered(True)
            earlier.deleteLater()
        super().__init__(store, window)
        add = Button(store, N_("Add softmax"), self._add_softmax, style="primary").when(self._ends_in_logits)
        text = Column(store, None, Label(store, self._text, tone="ink", wraps=True), None, gap=0)
        pixels = MenuButton(store, self._pixels_title, self._fill_pixels).when(self._asks_for_pixels)
        row = Row(store, (text, 1), pixels, add, Button(store, N_("Close"), self._dismiss))
        self._content = Column(store, Card(store, "", row), margin=0.6)
        self._content.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.addWidget(self._content)
        self.setMovable(False)
        self.setStyleSheet("QToolBar { border: none; padding: 0 }")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        window.addToolBar(self)
        self.editor_only().when(self._has_news)

    def sync(self) -> None:
        self.store.draw_when_ready(self._fit_height)  # once its text and buttons have followed

    def _fit_height(self) -> None:
        """A tool bar does not ask how tall wrapped text is."""
        self._content.setFixedHeight(self._content.heightForWidth(self.window().width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.sync()

    def _has_news(self) -> bool:
        return self.store.work.document in self._documents and bool(self._text())

    def _ends_in_logits(self) -> bool:
        model = self.store.scene.model
        return model.output == "identity" and model.sizes[-1] > 1

    def _text(self) -> str:
        offer = _("If the outputs are class scores (logits), softmax turns them into probabilities.")
        notes = str(self.store.work.lesson.summary).splitlines()
        check = _("Check that the pixels are scaled as they were in training.")
        return " ".join(notes + [offer] * self._ends_in_logits() + [check] * self._asks_for_pixels())

    def _asks_for_pixels(self) -> bool:
        scene = self.store.scene
        return scene.train.data == "digits" and not scene.train.table and bool(usual_step(scene.model))

    def _pixels_title(self) -> str:
        step = usual_step(self.store.scene.model)
        return _("Pixels: {scaling}").format(scaling=_(USUAL_STEPS[step])) if step else ""

    def _fill_pixels(self, menu: Menu) -> None:
        model = self.store.scene.model
        for step, name in USUAL_STEPS.items():
            scaled = replace(model, scaling=scaling_after(step, len(model.inputs)))
            menu.add(_(name), partial(self.store.edit_model, scaled), checked=step == usual_step(model))

    def _add_softmax(self) -> None:
        model = self.store.scene.model
        self.store.edit_model(with_function(model, len(model.layers) - 1, Function.named("softmax")))

    def _dismiss(self) -> None:
        self._documents.discard(self.store.work.document)
        self.store.announce()
