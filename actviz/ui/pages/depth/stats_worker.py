"""Keeps the layers' statistics up to date with the scene, in the background."""

from PySide6.QtCore import QObject, QTimer, Signal

from actviz.state.pages.depth.layer_stats import LayerStats, measure_in_steps, measure_layers
from actviz.state.schema.depth import DepthState
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.jobs import Job, Pause
from actviz.ui.kit.store import Store

_FRAME = 16  # milliseconds left to the window to paint a new result
_SMALL = 20_000  # units in all the layers of all the activations


class StatsWorker(QObject):
    """`stats` is the last one finished, which stays on screen until the next is."""

    progressed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.stats = LayerStats(store.scene.depth.stack)
        self.slow = False
        """Whether the work has gone on for long enough to mention."""
        self._measuring = store.scene.depth
        self._runner = JobRunner(self)
        self._slow_timer = QTimer(self, singleShot=True, interval=250)
        self._slow_timer.timeout.connect(self._mention_slowness)

    @property
    def ready(self) -> bool:
        return self.stats.is_for(self._store.scene.depth)

    @property
    def layer(self) -> int:
        return min(self._store.scene.depth.layer, self.stats.stack.layers - 1)

    def pick(self, number: float) -> None:
        """Select the layer nearest to `number`, which counts from 1."""
        self._store.amend_view("depth", layer=max(1, min(round(number), self.stats.stack.layers)) - 1)

    def follow(self, delay: int = 1) -> None:
        """Stale work is dropped, unless it is small: finishing that keeps the picture moving in a drag."""
        state = self._store.scene.depth
        if self.ready:
            slow = self.slow
            self.stop()
            if slow:
                self.progressed.emit()
        elif self._store.look.bare:
            self.stats = measure_layers(state)
            self.progressed.emit()
        elif not (self._runner.busy and _worth_finishing(self._measuring, state)):
            self._measuring = state
            self._runner.start(self._measure(state), self._show, delay=delay)
            self._slow_timer.start()

    def stop(self) -> None:
        self.slow = False
        self._runner.cancel()
        self._slow_timer.stop()

    def _measure(self, state: DepthState) -> Job[LayerStats]:
        stats = yield from measure_in_steps(state, self.stats)
        yield Pause(1)  # so that no turn both computes and draws
        return stats

    def _show(self, stats: LayerStats) -> None:
        self.stats = stats
        self.stop()
        self.progressed.emit()
        self.follow(_FRAME)

    def _mention_slowness(self) -> None:
        self.slow = True
        self.progressed.emit()


def _worth_finishing(old: DepthState, new: DepthState) -> bool:
    small = old.layers * (old.units + 50) * len(old.functions) < _SMALL
    return old.functions == new.functions and (small or old.stack == new.stack)
