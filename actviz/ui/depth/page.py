"""The Depth page: a signal through many layers, or one unit as a detector over a picture."""

from actviz.ui.depth.detector import DetectorView
from actviz.ui.depth.layers import LayersView
from actviz.ui.kit.layout import Page
from actviz.ui.kit.store import Store


class DepthPage(Page):
    """Each view is made when it is first shown."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._views: dict[str, LayersView | DetectorView] = {}
        self.sync()

    def sync(self) -> None:
        wanted = self.store.scene.depth.view
        for name, view in self._views.items():
            if name != wanted:
                view.hide()
        if wanted not in self._views:
            self._views[wanted] = (LayersView if wanted == "layers" else DetectorView)(self.store)
            self.add((self._views[wanted], 1))
        self._views[wanted].show()

    def ready(self) -> bool:
        return self._views[self.store.scene.depth.view].ready()
