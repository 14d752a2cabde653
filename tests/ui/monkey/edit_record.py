"""The random user's own note of what each scene last showed, to notice an edit that is lost."""

from actviz.i18n import _
from actviz.state.training.timeline import with_short_timeline


def content(scene, stored, tables):
    """What a person made of a scene. Weights that the clicker trains are not theirs."""
    model, train, table = scene.model, scene.train, tables.get(scene.train.table)
    own_table = table and table.features == tuple(name.en for name in model.input_names)
    planned = stored.train.planned or stored.shape.landscape.planned or stored.explore.step_planned
    return {
        "inputs": (model.inputs, model.target, model.input_names, model.sizes),
        "layers": None if planned else model.layers,
        "run": None if stored.train.planned or (table and not own_table) else train.run,
        "table": table.values if own_table else None,
        "training": (train.data, train.points, train.rate, train.seed, train.rivals, train.test_share),
        "explore": (scene.explore.pins, scene.explore.probe, scene.explore.spread, scene.explore.backward),
        "softmax": (scene.softmax.logits, scene.softmax.temperature, scene.softmax.bag),
        "depth": (scene.depth.functions, scene.depth.layers, scene.depth.gain, scene.depth.filter),
        "hidden": set(scene.masked) - set(stored.masked),
    }


class EditRecord:
    """It starts again after Undo, Restore, a new order of the scenes, or another lesson."""

    def __init__(self, store):
        self._store, self._last, self._undoable = store, store.work, []
        self.scenes, self.at_last_notice, self.lost, self.returns = {}, {}, [], 0
        store.changed.connect(self._follow)
        store.noticed.connect(self._hear)
        self._follow()

    def compare(self, index, scene, noted):
        lesson = self._store.work.lesson
        found = content(scene, lesson.scenes[index], lesson.tables)
        for part in (part for part in noted if found[part] != noted[part]):
            self.lost.append(f"{part} of scene {index} was {noted[part]!r:.400} and is {found[part]!r:.400}")

    def compare_saved(self, index, scene, noted):
        """A file keeps only the ends of a large network's timeline, as docs/digits.md says."""
        saved = with_short_timeline(scene.amend("train", run=noted["run"]))
        self.compare(index, scene, noted := noted | {"run": saved.train.run})
        self.scenes.setdefault(index, noted)

    def _hear(self, message, _about):
        self.at_last_notice = dict(self.scenes)  # a slider may play on after a save
        if message == _("Restored. Undo brings the changes back."):
            self.scenes = {}
            self._follow()

    def _follow(self):
        work, last, history = self._store.work, self._last, self._store.history
        scenes, before = work.lesson.scenes, last.lesson.scenes
        reordered = (
            len(scenes) != len(before) or sum(a is not b for a, b in zip(scenes, before, strict=True)) > 1
        )
        if reordered or work.document != last.document or any(work is each for each in self._undoable):
            self.scenes = {}
        elif scenes is not before:  # one was kept or reworded
            self.scenes = {k: noted for k, noted in self.scenes.items() if scenes[k] is before[k]}
        if work.index != last.index and work.index in self.scenes:
            self.returns += 1
            self.compare(work.index, work.scene, self.scenes[work.index])
        self.scenes[work.index] = content(work.scene, work.stored, work.lesson.tables)
        self._last, self._undoable = work, [steps[-1] for steps in (history.past, history.future) if steps]
