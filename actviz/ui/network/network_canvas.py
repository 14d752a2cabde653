"""What the diagram and the matrix view share: their keys are cells of the model, and so is the selection."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from actviz.state.masks import masks_of
from actviz.state.network import blocks, edits, focus, stepper
from actviz.state.schema.cell import Cell
from actviz.state.schema.encoding import category_name
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.controls import add_choices
from actviz.ui.kit.quantity import NumberBox, Quantity
from actviz.ui.kit.store import Store
from actviz.ui.network.names import cell_name


def cell_quantity(store: Store, key: Hashable) -> Quantity | None:
    """The number at a cell of the model, if it can be edited."""
    model = store.scene.model
    if (
        not isinstance(key, Cell)
        or key.kind == "unit"
        or edits.word_feature(model, key)
        or (key.kind == "target" and model.output == "softmax")
    ):
        return None
    if focus.selection(store.scene.amend("explore", selection=key)) != key:
        return None  # the network has changed shape since
    limit = edits.limit_at(model, key)
    return Quantity(
        lambda: cell_name(model, key),
        lambda: edits.value_at(store.scene.model, key),
        lambda value: store.edit_model(edits.with_value(store.scene.model, key, value)),
        minimum=-limit,
        maximum=limit,
    )


class NetworkCanvas(Canvas):
    def depends(self) -> object:
        return focus.network_view(self.store.scene), masks_of(self.store.scene)

    def current(self) -> Cell:
        return focus.selection(self.store.scene)

    def select(self, key: Hashable) -> None:
        if isinstance(key, Cell):
            self.store.view(focus.select(self.store.scene, key))
        elif key is None:
            self.store.view(focus.clear_selection(self.store.scene))

    def current_name(self) -> str:
        return cell_name(self.store.scene.model, self.current())

    def quantity(self, key: Hashable) -> Quantity | None:
        return cell_quantity(self.store, key)

    def activate(self, key: Hashable) -> None:
        """An input that stands for a category offers those of its feature."""
        store, model = self.store, self.store.scene.model
        if isinstance(key, Cell) and model.encoding and (feature := edits.word_feature(model, key)):

            def choose(category: str | None) -> None:
                store.edit_model(edits.with_category(store.scene.model, key.unit, category))

            hidden = stepper.cell_key(key) in masks_of(store.scene).keys
            current = None if hidden else model.encoding.category(model.inputs, key.unit)
            options = ((each, f"{feature.name}: {category_name(each)}") for each in feature.categories)
            self.open_under(key, partial(add_choices, options=options, current=current, choose=choose))

    def copy(self) -> None:
        if self.quantity(self.current()):
            QGuiApplication.clipboard().setText(blocks.cell_text(self.store.scene, self.current()))

    def _paste_corner(self) -> Cell:
        return self.current()

    def paste(self) -> None:
        scene, cell = self.store.scene, self._paste_corner()
        with self.store.report_errors(self):
            model = blocks.paste_block(scene.model, cell, QGuiApplication.clipboard().text())
            self.store.edit_model(model)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        ends_typing = self.findChild(NumberBox)  # this click closed it, but it is not deleted yet
        if event.button() == Qt.MouseButton.LeftButton and not (self.spot_under(event) or ends_typing):
            self.select(None)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.select(None)
            event.ignore()  # the window closes what lies over the page
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste) and self.current().kind != "target":
            self.paste()
        else:
            super().keyPressEvent(event)
