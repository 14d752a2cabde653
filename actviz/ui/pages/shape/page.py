"""The Shape page: one of its views, or the offer of a network that suits that view."""

import pkgutil
from functools import partial

from actviz.state.schema.shape import ShapeViewName
from actviz.ui.kit.deferred import Deferred
from actviz.ui.kit.layout import Page
from actviz.ui.kit.store import Store
from actviz.ui.pages.shape.preset_offer import preset_offer
from actviz.ui.pages.shape.views import VIEWS, ShapeView
from actviz.ui.training.training_loop import TrainingLoop


class ShapePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.loop = TrainingLoop(self)
        self._views: dict[ShapeViewName | None, ShapeView] = {}
        self._last_shown = self._shown()
        for name in VIEWS:
            self.add((Deferred(store, partial(self._make_view, name), partial(self._shows, name)), 1))
        self.add((Deferred(store, preset_offer, partial(self._shows, None)), 1))

    def _shown(self) -> ShapeViewName | None:
        name = self.store.scene.shape.view
        return name if VIEWS[name].suits(self.store.work) else None

    def _shows(self, name: ShapeViewName | None) -> bool:
        return self.store.scene.page == "shape" and self._shown() == name

    def _make_view(self, name: ShapeViewName, store: Store) -> ShapeView:
        self._views[name] = pkgutil.resolve_name(VIEWS[name].widget)(store, self.loop)
        return self._views[name]

    def advance(self, direction: int) -> bool:
        view = self._views.get(self._shown())
        return view is not None and view.advance(direction)

    def finish(self) -> None:
        super().finish()
        if view := self._views.get(self._shown()):
            view.finish()

    def ready(self) -> bool:
        view = self._views.get(self._shown())
        return view is None or view.ready()

    def sync(self) -> None:
        """Training stops with the view that has its Pause button."""
        if self._last_shown != (shown := self._shown()):
            self._last_shown = shown
            self.loop.pause()
