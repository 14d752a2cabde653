"""The state of the Train page."""

from actviz.lesson.base import Frozen


class TrainState(Frozen, frozen=True):
    pass
