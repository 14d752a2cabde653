"""The state of the Depth page."""

from actviz.lesson.base import Frozen


class DepthState(Frozen, frozen=True):
    pass
