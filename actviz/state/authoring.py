"""Edits to a lesson's list of scenes and to its titles and captions."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.changes import changed_scenes, go_to_scene, keep_changes, with_view
from actviz.state.clicker import show_scene
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Words
from actviz.state.schema.scene import MAX_SCENES, Lesson, Scene, Work
from actviz.state.training.data import training_problem
from actviz.state.training.run import epoch_of

Field = Literal["lesson_title", "summary", "title", "caption", "answer"]
_OF_LESSON: dict[Field, str] = {"lesson_title": "title", "summary": "summary"}
_USUAL_EPOCHS = 100


def selected_index(work: Work) -> int:
    return work.index if work.picked is None else work.picked


def selected_scene(work: Work) -> Scene:
    """With its changes, as it will be on going to it."""
    index = selected_index(work)
    return changed_scenes(work).get(index, work.lesson.scenes[index])


def is_blank(work: Work) -> bool:
    """Whether the lesson has only the scene that a new one starts with."""
    return work.lesson.scenes == (start_scene(),) and not work.has_first_scene


def text_scene(work: Work) -> Scene:
    """Its other pages have the selected scene's network, for a question from the class."""
    return replace(without_words(selected_scene(work)), page="text", masked=())


def insert_scenes(work: Work, copied: Lesson) -> Work:
    """After the selected scene, and the last of them becomes the current one. They replace a blank scene."""
    count, after = len(work.lesson.scenes), selected_index(work) + 1
    kept = 0 if is_blank(work) and not changed_scenes(work) else count
    _check_count(kept + len(copied.scenes))
    scenes, tables = work.lesson.scenes + copied.scenes, work.lesson.tables | copied.tables
    work = _make_current(
        replace(work, lesson=replace(work.lesson, scenes=scenes, tables=tables)), len(scenes) - 1
    )
    return _reorder(work, [*range(min(after, kept)), *range(count, len(scenes)), *range(after, kept)])


def _check_count(count: int) -> None:
    if count > MAX_SCENES:
        raise ValueError(_("A lesson holds up to {count} scenes").format(count=MAX_SCENES))


def _make_current(work: Work, index: int) -> Work:
    """The Lessons page stays on screen."""
    moved = go_to_scene(work, index)
    return with_view(replace(moved, scene=work.scene), moved.scene)


def leave_lessons_page(work: Work) -> Work:
    """For the scene that is selected there, or else for the view behind it."""
    if work.scene.page == "lessons" and selected_index(work) != work.index:
        return show_scene(work, selected_index(work))
    return replace(work, scene=work.view)


def with_planned_run(work: Work) -> Work:
    """An untrained network on the Train page is there to be trained, so a clicker will do that."""
    view = work.view
    if view.page != "train" or view.train.planned or view.model.seen or epoch_of(view):
        return work
    return work if training_problem(work) else with_view(work, view.amend("train", planned=_USUAL_EPOCHS))


def add_scene(work: Work) -> Work:
    """Add the view as a scene after the current one, or on the Lessons page after the selected one.

    In a new lesson, it replaces the blank scene.
    """
    if is_blank(work):
        return replace(keep_changes(work, 0), has_first_scene=work.view == work.stored)
    count = len(work.lesson.scenes)
    index = (selected_index(work) if work.scene.page == "lessons" else work.index) + 1
    _check_count(count + 1)
    lesson = replace(work.lesson, scenes=(*work.lesson.scenes, without_words(work.view)))
    work = replace(work, lesson=lesson, index=count, scene=without_words(work.scene), picked=None)
    return _reorder(work, [*range(index), count, *range(index, count)])


def move_scene(work: Work, source: int, target: int) -> Work:
    order = list(range(len(work.lesson.scenes)))
    order.insert(target, order.pop(source))
    return replace(_reorder(work, order), picked=target)


def delete_scene(work: Work, index: int) -> Work:
    """If the current scene is deleted, its neighbour becomes the current one."""
    order = [each for each in range(len(work.lesson.scenes)) if each != index]
    neighbour = min(index, len(order) - 1)
    if index != work.index:
        return replace(_reorder(work, order), picked=neighbour)
    return _reorder(_make_current(work, order[neighbour]), order)


def _reorder(work: Work, order: Sequence[int]) -> Work:
    """Keep these scenes, in this order, each with its changes. They include the current one."""
    lesson = replace(work.lesson, scenes=tuple(work.lesson.scenes[old] for old in order))
    changes = {new: work.changes[old] for new, old in enumerate(order) if old in work.changes}
    return replace(work, lesson=lesson, index=order.index(work.index), changes=changes)


def words(work: Work, field: Field) -> Words:
    """A text of the lesson, or of the picked scene."""
    owner = work.lesson if field in _OF_LESSON else work.lesson.scenes[selected_index(work)]
    found: Words = getattr(owner, _OF_LESSON.get(field, field))
    return found


def with_words(work: Work, field: Field, new: Words) -> Work:
    if field in _OF_LESSON:
        return replace(work, lesson=replace(work.lesson, **{_OF_LESSON[field]: new}))
    index, scenes, changes = selected_index(work), list(work.lesson.scenes), dict(work.changes)
    scenes[index] = replace(scenes[index], **{field: new})
    if index in changes:
        changes[index] = replace(changes[index], **{field: new})
    scene = replace(work.scene, **{field: new}) if index == work.index else work.scene
    return replace(work, lesson=replace(work.lesson, scenes=tuple(scenes)), scene=scene, changes=changes)


def without_words(scene: Scene) -> Scene:
    return replace(scene, title=Words(), caption=Words(), answer=Words(), answered=False)
