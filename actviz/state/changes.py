"""Edits to a scene are held beside the stored scene, until the user keeps them or restores it."""

from functools import lru_cache

from msgspec.structs import replace

from actviz.state.masks import carry_masks
from actviz.state.schema.scene import Part, Scene, Work
from actviz.state.training.descent import without_planned_steps
from actviz.state.training.timeline import without_replay
from actviz.state.training.update import before_planned_step

_NOT_EDITS: dict[Part, tuple[str, ...]] = {
    "explore": ("step", "selection", "selection_cleared", "layer"),
    "softmax": ("selected", "column"),
    "shape": ("curve", "space"),
    "train": ("unit", "settings_open", "confusion", "accuracy"),
    "depth": ("layer", "pixel"),
}


def is_edited(view: Scene, original: Scene) -> bool:
    """Whether `view` differs from `original` by more than what is on show, selected or revealed."""
    if view is original or view.model != original.model:
        return view is not original
    for part, names in _NOT_EDITS.items():
        view = view.amend(part, **{name: getattr(getattr(original, part), name) for name in names})
    hidden_more = not set(view.masked) <= set(original.masked)
    view = replace(view, page=original.page, filled=original.filled)
    return hidden_more or replace(view, masked=original.masked, answered=original.answered) != original


def changed_scenes(work: Work) -> dict[int, Scene]:
    """Every scene that has changes, the current one included, as it will be on coming back to it."""
    current = _edited_view(work.view, work.stored)
    return work.changes | {work.index: current} if current else work.changes


def is_changed(work: Work) -> bool:
    """Whether the current scene has changes."""
    return _edited_view(work.view, work.stored) is not None


@lru_cache(maxsize=2)
def _edited_view(view: Scene, stored: Scene) -> Scene | None:
    """`view` as it will be on coming back, with its answers hidden again. None if it was only looked at."""
    view = before_planned_step(view, stored)
    if not is_edited(without_planned_steps(without_replay(view, stored), stored), stored):
        return None
    if view.explore.step is not None and stored.explore.step is not None:
        view = view.amend("explore", step=stored.explore.step)
    if stored.caption:
        view = view.amend("shape", space=replace(view.shape.space, stage=stored.shape.space.stage))
    masked = tuple(dict.fromkeys(carry_masks(stored, view.model) + view.masked))
    return replace(view, masked=masked, answered=stored.answered)


def go_to_scene(work: Work, index: int) -> Work:
    """The scene that is left keeps its edits. Without any, it goes back to how it is stored."""
    return replace(work, scene=_edited_view(work.view, work.stored) or work.stored).at_scene(index)


def keep_changes(work: Work, index: int) -> Work:
    """Store a scene as it is shown. For the current one, that includes its page and its step."""
    work = replace(work, scene=replace(work.scene, answered=False))
    scenes = list(work.lesson.scenes)
    scenes[index] = work.shown(index)
    return replace(work, lesson=replace(work.lesson, scenes=tuple(scenes)), changes=_without(work, index))


def restore_scenes(work: Work, *indices: int) -> Work:
    """Put these scenes back as they are stored. The Lessons page stays on screen."""
    work = replace(work, changes=_without(work, *indices))
    return with_view(work, work.stored) if work.index in indices else work


def with_view(work: Work, view: Scene) -> Work:
    """With `view` on screen, or behind the Lessons page if that is open."""
    if work.scene.page == "lessons":
        return replace(work, scene=replace(view, page="lessons"), last_page=view.page)
    return replace(work, scene=view)


def _without(work: Work, *indices: int) -> dict[int, Scene]:
    return {index: scene for index, scene in work.changes.items() if index not in indices}
