"""The pieces of a network's written-out arithmetic: its figures, which may be hidden, and shortened sums."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import _
from actviz.state.figure import Figure
from actviz.state.network import edits, stepper
from actviz.state.notation import Notation, Run, Runs, sign_tone
from actviz.state.schema.arrays import FrozenArray
from actviz.state.schema.base import Frozen
from actviz.state.schema.cell import Cell
from actviz.state.schema.encoding import category_name
from actviz.state.schema.model import is_wide
from actviz.state.schema.scene import Scene
from actviz.state.terms import Kind, NetworkTerm, Term, gradient_term, term_of

MAX_WIDE_TERMS = 5
"""So many of a wide layer's units are written out."""

_WEIGHTS = attrgetter("weights")

Weights = tuple[tuple[float | None, ...], ...]
"""A layer's weights, with None for a hidden one."""


class WorkingLine(NamedTuple):
    """A line may break between its chunks."""

    chunks: tuple[Runs, ...]
    continues: bool = False
    """It goes on from the line above, so its equals sign stands under that one's."""
    mask: str = ""
    """The key that hides its result."""

    @property
    def runs(self) -> Runs:
        return tuple(run for chunk in self.chunks for run in chunk)


def visible_range(count: int, max_count: int, around: int) -> range:
    """Up to `max_count` of `count` places, with `around` among them."""
    start = max(0, min(around - max_count // 2, count - max_count))
    return range(start, min(count, start + max_count))


def page_range(count: int, length: int, around: int) -> range:
    """As `visible_range`, but page by page: it stays the same while `around` moves within it."""
    start = min(around // length * length, count - length)
    return range(start, start + length)


def kept_terms(count: int, max_terms: int, around: int) -> range:
    """The terms of a sum that are written out."""
    if is_wide(count):
        return page_range(count, min(max_terms, MAX_WIDE_TERMS), around)
    return visible_range(count, max_terms, around)


def rest_term(rest: Figure, count: int) -> Runs:
    return rest.operand, Run(_(" ({count} more terms)").format(count=f"{count:,}"), "muted")


def with_rest(
    terms: Sequence[Runs], values: Sequence[float], kept: range, figure: Callable[[float], Figure]
) -> tuple[list[Runs], float]:
    """The kept terms, plus one term that sums the others; and the total of the figures shown."""
    shown, total = [terms[index] for index in kept], sum(values[index] for index in kept)
    if len(kept) < len(terms):
        others = [index for index in range(len(terms)) if index not in kept]
        exact = sum(values[index] for index in others)
        asked = any(run.text == "?" for index in others for run in terms[index])
        rest = Figure("?", exact) if asked else figure(exact)
        shown.append(rest_term(rest, len(others)))
        total += rest.value
    return shown, total


@lru_cache(maxsize=256)
def _given(cell: Cell, value: float, notation: Notation, hidden: frozenset[str]) -> Figure:
    if hidden and stepper.cell_key(cell) in hidden:
        return Figure("?", value, "ink", term_of(cell))
    tone = sign_tone(value) if cell.kind in ("weight", "bias") else "ink"
    return Figure(notation.short(value), value, tone, term_of(cell))


@lru_cache(maxsize=256)
def _term(kind: Kind, layer: int, unit: int) -> NetworkTerm:
    return NetworkTerm(kind, layer, (unit,))


class WeightFigures(Frozen, frozen=True):
    """The weights as they are shown. What is drawn from these alone outlasts any other change."""

    arrays: tuple[FrozenArray, ...]
    notation: Notation
    hidden: frozenset[str]

    def figure(self, cell: Cell) -> Figure:
        value = self.arrays[cell.layer].array.item(cell.unit, cell.source)
        return _given(cell, value, self.notation, self.hidden)

    def value(self, layer: int, unit: int, source: int) -> float | None:
        hidden = self.hidden and stepper.key("weight", layer, unit, source) in self.hidden
        return None if hidden else self.arrays[layer].array.item(unit, source)

    def rows(self, layer: int, units: range | None = None, sources: range | None = None) -> Weights:
        """All of them, or those from `sources` into `units`."""
        weights = self.arrays[layer]
        units = range(len(weights)) if units is None else units
        sources = range(weights.array.shape[1]) if sources is None else sources
        if any(key.startswith(f"weight:{layer}:") for key in self.hidden):
            return tuple(tuple(self.value(layer, j, i) for i in sources) for j in units)
        if len(units) * len(sources) == weights.array.size:
            return weights.rows
        return tuple(tuple(weights[j][sources.start : sources.stop].tolist()) for j in units)


class Figures:
    """A scene's numbers as they are shown. Layer −1 is the inputs."""

    def __init__(self, scene: Scene, notation: Notation) -> None:
        self.model, self.notation = scene.model, notation
        self.trace, self.hidden = scene.model.trace, stepper.hidden_keys(scene)

    def computed(self, value: float, *keys: str, term: Term | None = None) -> Figure:
        text = "?" if self.hidden.hides(value, *keys) else self.notation.fixed(value)
        return Figure(text, float(value), "ink", term)

    def cell(self, cell: Cell) -> Figure:
        return _given(cell, edits.value_at(self.model, cell), self.notation, self.hidden.keys)

    def category(self, unit: int) -> str:
        """The word that an input comes from, unless it has none or is hidden."""
        cell, encoding = Cell("input", 0, unit), self.model.encoding
        if not (encoding and edits.word_feature(self.model, cell)) or self.cell(cell).text == "?":
            return ""
        category = encoding.category(self.model.inputs, unit)
        return "" if category is None else str(category_name(category))

    @property
    def weights(self) -> WeightFigures:
        return WeightFigures(tuple(map(_WEIGHTS, self.model.layers)), self.notation, self.hidden.keys)

    def hidden_weights(self, layer: int, unit: int) -> list[int]:
        """The sources of those into `unit`."""
        prefix = stepper.key("weight", layer, unit) + ":"
        if not any(key.startswith(prefix) for key in self.hidden.keys):
            return []
        weights = self.weights
        return [i for i in range(self.model.sizes[layer]) if weights.value(layer, unit, i) is None]

    def hidden_values(self, layer: int) -> list[int]:
        """The units whose z reads "?"."""
        if not self.hidden.keys:
            return []
        kind, hides = ("z", layer) if layer >= 0 else ("input", 0), self.hidden.hides
        computed = layer >= 0 or self.model.scaling
        values = enumerate(self.trace.inputs(layer + 1).tolist())
        return [unit for unit, z in values if hides(z if computed else 0, stepper.key(*kind, unit))]

    def rest(self, weights: Array, values: Array, kept: range, hidden: Sequence[int]) -> Figure:
        """The sum of the products that are not kept. It is hidden with any of them."""
        with np.errstate(all="ignore"):
            exact = float(np.delete(weights * values, kept).sum())
        return Figure("?", exact) if any(index not in kept for index in hidden) else self.computed(exact)

    def u(self, layer: int, unit: int) -> Figure:
        return self._of_unit("u", layer, unit, self.trace.u[layer])

    def z(self, layer: int, unit: int) -> Figure:
        if layer >= 0:
            return self._of_unit("z", layer, unit, self.trace.z[layer])
        if self.model.scaling:
            term = NetworkTerm("z", layer, (unit,))
            return self.computed(self.trace.x[unit], stepper.key("input", 0, unit), term=term)
        return self.cell(Cell("input", 0, unit))

    def delta(self, layer: int, unit: int) -> Figure:
        return self._of_unit("delta", layer, unit, self.model.gradients.deltas[layer])

    def _of_unit(self, kind: Kind, layer: int, unit: int, values: Array) -> Figure:
        value = values.item(unit)
        hidden = self.hidden.keys and self.hidden.hides(value, stepper.key(kind, layer, unit))
        return Figure("?" if hidden else self.notation.fixed(value), value, "ink", _term(kind, layer, unit))

    def gradient(self, cell: Cell) -> Figure:
        kinds = ("gradient",) if cell.kind == "weight" else ("gradient", "delta")
        keys = (stepper.key(kind, cell.layer, cell.unit) for kind in kinds)
        return self.computed(cell.pick(self.model.gradients), *keys, term=gradient_term(cell))

    def loss(self) -> Figure:
        return self.computed(self.model.gradients.loss, stepper.key("loss", len(self.model.layers) - 1))
