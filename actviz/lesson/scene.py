"""A scene is everything on screen; a lesson is a list of scenes."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from actviz.lesson.base import Frozen, Index, Words
from actviz.lesson.depth import DepthState
from actviz.lesson.explore import ExploreState
from actviz.lesson.model import Model
from actviz.lesson.softmax import SoftmaxState
from actviz.lesson.table import Table
from actviz.lesson.train import TrainState

MAX_SCENES = 200

PageName = Literal["explore", "softmax", "train", "depth", "lessons"]
PAGES: tuple[PageName, ...] = get_args(PageName)
Part = Literal["model", "explore", "softmax", "train", "depth"]


class Scene(Frozen, frozen=True, kw_only=True):
    title: Words = Words()
    caption: Words = Words()
    page: PageName = "explore"
    model: Model
    masked: Annotated[tuple[Annotated[str, Meta(max_length=40)], ...], Meta(max_length=2000)] = ()
    """The keys of the values that read "?" until they are revealed."""
    explore: ExploreState = ExploreState()
    softmax: SoftmaxState = SoftmaxState()
    train: TrainState = TrainState()
    depth: DepthState = DepthState()

    def amend(self, part: Part, /, **changes: object) -> "Scene":
        """This scene with some fields of one part changed."""
        return replace(self, **{part: replace(getattr(self, part), **changes)})


class Lesson(Frozen, frozen=True, kw_only=True):
    title: Words = Words()
    summary: Words = Words()
    scenes: Annotated[tuple[Scene, ...], Meta(min_length=1, max_length=MAX_SCENES)]
    tables: dict[str, Table] = msgspec.field(default_factory=dict)
    """The user's data by `Table.key()`, stored once however many scenes use it."""


class Work(Frozen, frozen=True):
    """One state of the window: the open lesson, the place in it, and the scene as changed since."""

    lesson: Lesson
    index: Index
    scene: Scene

    @classmethod
    def at(cls, lesson: Lesson, index: int = 0) -> "Work":
        return cls(lesson, index, lesson.scenes[index])
