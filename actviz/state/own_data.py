"""Which of a person's tables and photos go into a saved file or a draft."""

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.schema.model import Model
from actviz.state.schema.scene import Lesson, Scene, Work
from actviz.state.schema.table import Table
from actviz.state.schema.train import TrainingRun
from actviz.state.training.data import data_of, mismatch, table_of
from actviz.state.training.run import learner_of, run_of
from actviz.state.training.timeline import with_short_timeline


def uses_table(work: Work, scene: Scene) -> bool:
    """Whether the scene's network was made for its table, or else fits it and is training on it."""
    work = replace(work, scene=scene)
    if not table_of(work):
        return False
    data, run = data_of(work), run_of(scene)
    if set(data.features) & set(scene.model.input_names):
        return True
    trained = run is not None and _comes_from(scene.model, run)
    return (trained or scene.page == "train") and not mismatch(scene.model, data)


def _comes_from(model: Model, run: TrainingRun) -> bool:
    """Edits by hand leave some of the weights that were learned. Another network has none of them."""
    first, last = (each.learners[0].values.array for each in (run.checkpoints[0], run.now))
    same = learner_of(model.network).values.array == last
    return bool(same.all() or same[first != last].any())


def tables_in_use(work: Work) -> dict[str, Table]:
    used = {scene.train.table for scene in _every_scene(work) if uses_table(work, scene)}
    return {key: table for key, table in work.lesson.tables.items() if key in used}


def tables_named(work: Work) -> dict[str, Table]:
    """Those that the Train page shows in some scene, whether or not its network uses them."""
    named = {scene.train.table for scene in _every_scene(work)}
    return {key: table for key, table in work.lesson.tables.items() if key in named}


def describe_tables(work: Work) -> list[str]:
    """What saving tells: the tables that go in, and those that a scene names but that stay out."""
    used = tables_in_use(work)
    included = _("It includes all {rows:,} rows of the table “{name}”.")
    left_out = _("The table “{name}” is left out, because no scene’s network is using it.")
    return [
        (included if key in used else left_out).format(name=table.name[:80], rows=len(table.y))
        for key, table in tables_named(work).items()
    ]


def without_unused_data(work: Work) -> Work:
    """What goes into a saved file, which other people may get."""
    return with_only(work, tables_in_use(work))


def with_only(work: Work, tables: dict[str, Table]) -> Work:
    """Without other tables, or a photo that a motif has replaced.

    A large network's run keeps only the ends of its timeline.
    """

    def strip(scene: Scene) -> Scene:
        if scene.train.table and scene.train.table not in tables:
            scene = scene.amend("train", table="", run=None, features=None)
        scene = with_short_timeline(scene)
        return scene.amend("depth", photo=None) if scene.depth.photo and scene.depth.motif else scene

    return replace(
        work,
        lesson=replace(work.lesson, scenes=tuple(map(strip, work.lesson.scenes)), tables=tables),
        scene=strip(work.scene),
        changes={index: strip(scene) for index, scene in work.changes.items()},
    )


def excerpt(lesson: Lesson, scenes: tuple[Scene, ...]) -> Lesson:
    """Some scenes of `lesson`, to copy into another, with only the data that they use."""
    return without_unused_data(Work.at(Lesson(scenes=scenes, tables=lesson.tables))).lesson


def describe_copied_tables(copied: Lesson) -> str:
    message = _("All {rows:,} rows of the table “{name}” came with it.")
    return "\n".join(message.format(name=each.name[:80], rows=len(each.y)) for each in copied.tables.values())


def _every_scene(work: Work) -> tuple[Scene, ...]:
    return *work.lesson.scenes, *work.changes.values(), work.view
