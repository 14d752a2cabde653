"""A scene is everything on screen; a lesson is a list of scenes."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import force_setattr, replace

from actviz.state.schema.base import Frozen, Index, Words
from actviz.state.schema.depth import DepthState
from actviz.state.schema.digits import DigitsState
from actviz.state.schema.explore import ExploreState
from actviz.state.schema.model import Model
from actviz.state.schema.shape import ShapeState
from actviz.state.schema.softmax import SoftmaxState
from actviz.state.schema.table import Table
from actviz.state.schema.train import TrainState

MAX_SCENES = 200

PageName = Literal["explore", "softmax", "shape", "train", "depth", "digits", "lessons", "text"]
PAGES: tuple[PageName, ...] = tuple(name for name in get_args(PageName) if name != "text")
"""Those with a tab. A scene on the page "text" is only its title and text."""
Part = Literal["model", "explore", "softmax", "shape", "train", "depth", "digits"]
Extra = Literal["temperature", "shift", "moved", "noise", "weights"]
Omission = Literal["slope", "gradient", "dead"]
Tables = dict[Annotated[str, Meta(max_length=40)], Table]


class Scene(Frozen, frozen=True, kw_only=True):
    title: Words = Words()
    caption: Words = Words()
    answer: Words = Words()
    """It joins the caption with the reveal. See `state/answers.py`."""
    answered: bool = False
    page: PageName = "explore"
    model: Model
    masked: Annotated[tuple[Annotated[str, Meta(max_length=40)], ...], Meta(max_length=2000)] = ()
    """The keys of the values that read "?" until they are revealed."""
    filled: Annotated[tuple[Annotated[str, Meta(max_length=60)], ...], Meta(max_length=20)] = ()
    """The cards that fill their pages, such as "explore:function"."""
    extras: Annotated[tuple[Extra, ...], Meta(max_length=20)] = ()
    """What the scene is about, of the things that Present and figures otherwise leave out."""
    omitted: Annotated[tuple[Omission, ...], Meta(max_length=20)] = ()
    """What its page shows as a rule, but the scene is not about, or its lesson has not defined yet."""
    explore: ExploreState = ExploreState()
    softmax: SoftmaxState = SoftmaxState()
    shape: ShapeState = ShapeState()
    train: TrainState = TrainState()
    depth: DepthState = DepthState()
    digits: DigitsState = DigitsState()

    @property
    def shows_training(self) -> bool:
        """Whether its page follows the training run, so that exports and animations run it."""
        if self.page == "shape":
            return not self.shows_landscape
        return self.page == "train" or (self.page == "digits" and self.train.planned > 0)

    @property
    def shows_landscape(self) -> bool:
        """That view takes steps of its own."""
        return self.page == "shape" and self.shape.view == "landscape"

    def filling_card(self, page: PageName) -> str:
        """The key of the card that fills `page`, or "" if all its cards show."""
        return next((each.partition(":")[2] for each in self.filled if each.startswith(f"{page}:")), "")

    def with_filling_card(self, page: PageName, key: str) -> "Scene":
        others = [each for each in self.filled if not each.startswith(f"{page}:")]
        return replace(self, filled=tuple(sorted([*others, f"{page}:{key}"] if key else others)))

    def with_extra_toggled(self, extra: Extra) -> "Scene":
        return replace(self, extras=tuple(sorted({*self.extras} ^ {extra})))

    def amend(self, part: Part, /, **changes: object) -> "Scene":
        """This scene with some fields of one part changed."""
        return replace(self, **{part: replace(getattr(self, part), **changes)})


class Lesson(Frozen, frozen=True, kw_only=True):
    title: Words = Words()
    summary: Words = Words()
    scenes: Annotated[tuple[Scene, ...], Meta(min_length=1, max_length=MAX_SCENES)]
    tables: Tables = msgspec.field(default_factory=dict)
    """The user's data by `Table.key`, stored once however many scenes use it."""


class Work(Frozen, frozen=True):
    """One state of the window: the open lesson, the place in it, and the scene as changed since."""

    lesson: Lesson
    index: Index
    scene: Scene
    document: str = ""
    """Tells one opened lesson from the next, so that Save finds the right file after any Undo."""
    last_page: PageName = "explore"
    """The page on screen, or the one that the Lessons page was reached from."""
    picked: Index | None = None
    """The scene selected on the Lessons page, if it is not the one at `index`."""
    changes: dict[Index, Scene] = msgspec.field(default_factory=dict)
    """The other scenes that were changed, as they were left, by their index. See `state/changes.py`."""
    has_first_scene: bool = False
    """Whether a new lesson's untouched view was added as its first scene, which is then not blank."""

    def __post_init__(self) -> None:
        if self.scene.page != "lessons":
            force_setattr(self, "last_page", self.scene.page)

    @classmethod
    def at(cls, lesson: Lesson, index: int = 0) -> "Work":
        return cls(lesson, index, lesson.scenes[index])

    def at_scene(self, index: int) -> "Work":
        """At a scene of the same lesson. Each scene is found exactly as it was left."""
        changes = self.changes | ({self.index: self.view} if self.view != self.stored else {})
        scene = changes.pop(index, self.lesson.scenes[index])
        return replace(self, index=index, scene=scene, picked=None, changes=changes)

    def shown(self, index: int) -> Scene:
        """A scene with its changes."""
        return self.view if index == self.index else self.changes.get(index, self.lesson.scenes[index])

    @property
    def stored(self) -> Scene:
        return self.lesson.scenes[self.index]

    @property
    def view(self) -> Scene:
        """The scene on screen, or the one behind the Lessons page."""
        return replace(self.scene, page=self.last_page) if self.scene.page == "lessons" else self.scene
