"""Edits to a lesson's list of scenes and to its words."""

from typing import Literal

from msgspec.structs import replace

from actviz.i18n import _
from actviz.lesson.base import Words
from actviz.lesson.presets import start_scene
from actviz.lesson.scene import MAX_SCENES, Part, Scene, Work

Field = Literal["lesson_title", "summary", "title", "caption"]
_OF_LESSON: dict[Field, str] = {"lesson_title": "title", "summary": "summary"}
_ONLY_LOOKING: dict[Part, tuple[str, ...]] = {
    "explore": ("step", "selection", "layer"),
    "softmax": ("selected", "column"),
    "train": ("unit", "settings_open", "confusion", "accuracy"),
    "depth": ("layer", "pixel"),
}


def picked(work: Work) -> int:
    return work.index if work.picked is None else work.picked


def added(work: Work) -> Work:
    """With the view as a new scene after the one that it came from, or in place of a new lesson's blank."""
    if work.lesson.scenes == (start_scene(),) and work.view != work.stored:
        return updated(work)
    scenes, index = list(work.lesson.scenes), work.index + 1
    if len(scenes) >= MAX_SCENES:
        raise ValueError(_("A lesson holds up to {count} scenes").format(count=MAX_SCENES))
    scenes.insert(index, wordless(work.view))
    return replace(_with_scenes(work, scenes), index=index, scene=wordless(work.scene), picked=None)


def updated(work: Work) -> Work:
    """With the view in place of the scene that it came from."""
    return _with_scene(work, work.index, work.view)


def moved(work: Work, source: int, target: int) -> Work:
    order = list(range(len(work.lesson.scenes)))
    order.insert(target, order.pop(source))
    scenes = [work.lesson.scenes[index] for index in order]
    return replace(_with_scenes(work, scenes), index=order.index(work.index), picked=target)


def deleted(work: Work, index: int) -> Work:
    """Without one scene. If the view came from it, the view passes to a neighbour."""
    scenes = [scene for each, scene in enumerate(work.lesson.scenes) if each != index]
    neighbour, rest = min(index, len(scenes) - 1), _with_scenes(work, scenes)
    if index != work.index:
        return replace(rest, index=work.index - (index < work.index), picked=neighbour)
    rest = rest.turned_to(neighbour)
    return replace(rest, scene=replace(rest.scene, page="lessons")) if work.scene.page == "lessons" else rest


def words(work: Work, field: Field) -> Words:
    """A text of the lesson, or of the picked scene."""
    owner = work.lesson if field in _OF_LESSON else work.lesson.scenes[picked(work)]
    found: Words = getattr(owner, _OF_LESSON.get(field, field))
    return found


def reworded(work: Work, field: Field, new: Words) -> Work:
    if field in _OF_LESSON:
        return replace(work, lesson=replace(work.lesson, **{_OF_LESSON[field]: new}))
    index = picked(work)
    work = _with_scene(work, index, replace(work.lesson.scenes[index], **{field: new}))
    return replace(work, scene=replace(work.scene, **{field: new})) if index == work.index else work


def wordless(scene: Scene) -> Scene:
    return replace(scene, title=Words(), caption=Words())


def edited(view: Scene, original: Scene) -> bool:
    """Whether `view` differs from `original` by more than its page, stepping, selecting and revealing."""
    if view.model != original.model:
        return True
    for part, names in _ONLY_LOOKING.items():
        view = view.amend(part, **{name: getattr(getattr(original, part), name) for name in names})
    hidden_more = not set(view.masked) <= set(original.masked)
    return hidden_more or replace(view, page=original.page, masked=original.masked) != original


def _with_scene(work: Work, index: int, scene: Scene) -> Work:
    return _with_scenes(work, [*work.lesson.scenes[:index], scene, *work.lesson.scenes[index + 1 :]])


def _with_scenes(work: Work, scenes: list[Scene]) -> Work:
    return replace(work, lesson=replace(work.lesson, scenes=tuple(scenes)))
