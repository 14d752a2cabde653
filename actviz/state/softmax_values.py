"""The numbers of a scene's softmax, for its page and for masks. Logarithms keep them from underflowing."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core.activation import MAX_ABS
from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.schema.scene import Scene
from actviz.state.schema.softmax import FRUIT_NAMES, MAX_CLASSES, MIN_CLASSES, Bag, Logit

_READABLE = (-4, 11)  # for the largest exponent, so that its exp has a readable number of digits


def network_problem(scene: Scene) -> str:
    """Why the network's last layer cannot give the logits, or "" if it can."""
    if not MIN_CLASSES <= scene.model.sizes[-1] <= MAX_CLASSES:
        return _("To give logits, the network needs 2 to 10 outputs.")
    if not (abs(scene.model.trace.u[-1]) <= MAX_ABS).all():
        return _("To give logits, the network's sums must be within ±1,000,000.")
    return ""


def logits(scene: Scene) -> tuple[Logit, ...]:
    state = scene.softmax
    if state.source == "network" and not network_problem(scene):
        return tuple(map(Logit, scene.model.output_names, scene.model.trace.u[-1].tolist()))
    if state.source in ("counts", "log_counts"):
        counts = state.bag.counts
        values = map(float, counts) if state.source == "counts" else map(math.log, counts)
        return tuple(map(Logit, FRUIT_NAMES, values))
    return state.logits


class Tally(NamedTuple):
    drawn: tuple[int, ...]
    """How often each kind came out."""
    last: int | None
    """The place in `contents` of the fruit that came out last."""


def contents(counts: tuple[int, ...]) -> list[int]:
    """The kind of each fruit in the bag."""
    return [kind for kind, count in enumerate(counts) for _fruit in range(count)]


@lru_cache(maxsize=4)
def tally(bag: Bag) -> Tally:
    """More draws from one seed continue the same sequence."""
    if not bag.draws:
        return Tally((0,) * len(bag.counts), None)
    kinds = np.array(contents(bag.counts))
    picks = (np.random.default_rng(bag.seed).random(bag.draws) * len(kinds)).astype(np.int64)
    return Tally(tuple(np.bincount(kinds[picks], minlength=len(bag.counts)).tolist()), int(picks[-1]))


def log_softmax(u: Array, temperature: float) -> Array:
    """ln z, along the last axis."""
    x = (u - u.max(axis=-1, keepdims=True)) / temperature
    logs: Array = x - np.logaddexp.reduce(x, axis=-1, keepdims=True)
    return logs


def exact_sum(terms: list[float]) -> float:
    """The sum. It is exactly 0 if the terms cancel on paper, as 0.1 + 0.2 − 0.3 does."""
    total = math.fsum(terms)
    return 0.0 if abs(total) < 4e-16 * math.fsum(map(abs, terms)) else total


class SoftmaxValues:
    """z = exp(x) / S, where x = (u + c − m) / T, and m is the largest u + c if that is subtracted."""

    def __init__(self, scene: Scene) -> None:
        self.state = state = scene.softmax
        self.logits = logits(scene)
        self.classes = range(len(self.logits))
        self.selected, self.column, self.true_class = (
            min(index, self.classes[-1]) for index in (state.selected, state.column, state.true_class)
        )
        self.us = np.array([logit.value for logit in self.logits])
        self._shifted = self.us + state.shift
        needs_max = not _READABLE[0] <= self._shifted.max() / state.temperature <= _READABLE[1]
        self.subtracts = state.subtract_max or needs_max
        self._xs = (self.us - self.us.max() if self.subtracts else self._shifted) / state.temperature
        self._log_zs = log_softmax(self.us, state.temperature)
        # ln(1 − z), as the sum of the others, so that nothing cancels
        self._log_rests = np.logaddexp.reduce(np.where(np.eye(len(self.us)), -np.inf, self._log_zs), axis=1)
        self._log_sigmoids = -np.logaddexp(0, -self._shifted)
        self.zs: list[float] = np.exp(self._log_zs).tolist()

    def values(self, kind: str) -> list[float]:
        """The values of the kind that a mask's key names. Argmax has none: its 0 and 1 are not computed."""
        bag = self.state.bag
        match kind:
            case "u":
                return list(self.us)
            case "exp":
                return list(np.exp(self._xs))
            case "total":
                return [np.exp(self._xs).sum()]
            case "z":
                return self.zs
            case "identity":
                return list(self._shifted)
            case "sigmoid":
                return list(np.exp(self._log_sigmoids))
            case "shares":
                return list(self._shifted / (self._plain_total() or np.nan))
            case "jacobian":
                pairs = ((i, j) for i in self.classes for j in self.classes)
                return [math.exp(self._log_slope(i, j)) * (1 if i == j else -1) for i, j in pairs]
            case "loss":
                return [-self._log_zs[self.true_class]]
            case "bag":
                return [count / sum(bag.counts) for count in bag.counts]
            case "draws" if bag.draws:
                return [count / bag.draws for count in tally(bag).drawn]
        return []

    def _log_slope(self, i: int, j: int) -> float:
        """ln |∂z_i / ∂u_j|."""
        other = self._log_rests[i] if i == j else self._log_zs[j]
        return float(self._log_zs[i] + other - math.log(self.state.temperature))

    def _plain_total(self) -> float:
        return exact_sum([*self.us.tolist(), *[self.state.shift] * len(self.us)])
