"""The state of the Softmax page."""

from actviz.lesson.base import Frozen


class SoftmaxState(Frozen, frozen=True):
    pass
