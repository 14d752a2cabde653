"""The end of a built-in lesson, which ticks it in the course and offers the next."""

from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from actviz.formats.lesson_file import built_in_names, built_in_summary, built_in_titled
from actviz.formats.settings import load_settings
from actviz.state.answers import hides_answer
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Work
from actviz.ui.kit.store import Store

built_in_name = lru_cache(maxsize=8)(built_in_titled)


def _ending_lesson(work: Work) -> str | None:
    """The name of the built-in lesson whose last scene this is."""
    return built_in_name(work.lesson.title) if work.index == len(work.lesson.scenes) - 1 else None


def _following(name: str | None) -> str | None:
    return dict(pairwise(built_in_names())).get(name or "")


def is_at_end(store: Store) -> bool:
    """Only a page knows whether it has steps left, so on any but a text that takes one click too many."""
    work = store.work
    no_steps = (work.scene.page == "text" and not hides_answer(work)) or store.window.ended is work
    return no_steps and work.index == len(work.lesson.scenes) - 1


def has_ended(store: Store) -> bool:
    """Whether a lesson of the course has."""
    return is_at_end(store) and _ending_lesson(store.work) is not None


def next_lesson_title(store: Store) -> Words | None:
    following = _following(_ending_lesson(store.work)) if has_ended(store) else None
    return built_in_summary(following).title if following else None


def open_next_lesson(store: Store) -> None:
    """After the last lesson, the course."""
    tick_if_finished(store)
    if following := _following(_ending_lesson(store.work)):
        store.built_in_chosen.emit(following)
    else:
        store.amend_window(writing=False)
        store.view(replace(store.scene, page="lessons"))


def tick_if_finished(store: Store) -> None:
    name = None if store.look.bare else _ending_lesson(store.work)
    if name and name not in store.settings.finished:
        known = {*store.settings.finished, *load_settings().finished}  # another window may have added some
        store.configure(finished=tuple(sorted({*known, name})))
