"""Finding room for labels, so that none covers another label or, on a plot, a curve."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from actviz.core.arrays import Array
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.shapes import Line, Point, Rect
from actviz.ui.kit.sheet import Sheet

_DIRECTIONS = np.tile([(0, 0, 1, -1, 1, -1, 1, -1), (1, -1, 0, 0, 1, -1, -1, 1)], 3).reshape(2, 1, 1, -1)
_LENGTHS = np.repeat([0.75, 1.7, 3], 8)  # of the leader in each direction, in em
_STEPS, _SHIFTS = _DIRECTIONS / np.hypot(*_DIRECTIONS), (_DIRECTIONS - 1) / 2
_PLACES = np.vstack([_STEPS.reshape(2, -1), _SHIFTS.reshape(2, -1), _LENGTHS]).T.tolist()
_ROW, _MARGIN = 0.25, 0.2  # em: the height of a cell of the map of ink, and what a label keeps free
# What counts against a place, in em of leader
COVERS_CURVE, _COVERS_RULE, _CROSSES_CURVE, _CROSSES_MARK, _SLANT = 20.0, 2.0, 7.0, 5.0, 0.3
_CROWDED = 8.0  # for starting where two curves meet
_APART = 2.0  # em from the next curve, beyond which a leader cannot be mistaken

_Found = tuple[Rect, Point, Point]
"""A label's box, and the ends of its leader."""


class Placer:
    """Hands out room inside `bounds`. Earlier labels get the best places."""

    def __init__(self, bounds: Rect) -> None:
        self.bounds = bounds
        self.taken: list[Rect] = []

    def place(self, width: float, height: float, centres: Iterable[Point]) -> Rect | None:
        """Take the first free place among `centres`, moved inside the bounds if need be."""
        if width > self.bounds.w:
            return None
        for x, y in centres:
            rect = Rect.around(x, y, width, height).move_inside(self.bounds)
            if not any(map(rect.overlaps, self.taken)):
                self.taken.append(rect)
                return rect
        return None

    def stack(self, wanted: list[float], pitch: float) -> list[float]:
        """The y of each label in a column: near those wanted, in their order, and at least `pitch` apart."""
        order, steps = np.argsort(wanted, kind="stable"), pitch * np.arange(len(wanted))
        packed = np.array(wanted)[order] - steps
        middle = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
        ys = middle.clip(self.bounds.y, self.bounds.bottom - steps[-1]) + steps
        return list(ys[order.argsort()].tolist())


class _Candidates(NamedTuple):
    """Where one label could stand, a column for each place."""

    edges: Array
    """Left, top, −right and −bottom, each of the label and of its leader: one comparison finds an overlap."""
    leaders: Array
    """x and y on the curve, then in the label."""
    cost: Array

    def best(self, taken: list[Rect], max_cost: float) -> _Found | None:
        """An obstacle is scored only once a best place has met it."""
        unscored, cost = [(r.x + r.w, r.y + r.h, -r.x, -r.y) for r in taken], self.cost
        while cost[k := cost.argmin()] < np.inf and self.cost[k] < max_cost:
            own = self.edges[:, :, k].T.tolist()
            met = (
                m for a, b, c, d in own for m in unscored if a < m[0] and b < m[1] and c < m[2] and d < m[3]
            )
            if (mark := next(met, None)) is None:
                (left, top, right, bottom), (x0, y0, x1, y1) = own[0], self.leaders[:, k].tolist()
                return Rect(left, top, -right - left, -bottom - top), (x0, y0), (x1, y1)
            unscored.remove(mark)
            covered, crossed = np.logical_and.reduce(self.edges < np.array(mark)[:, None, None])
            cost = np.where(covered, np.inf, cost + _CROSSES_MARK * crossed)
        return None


class CurvePlacer(Placer):
    """Also places labels clear of a plot's curves. A label's leader is short, and crosses none.

    `ys` has the y of each curve in pixels, at evenly spaced x. `rules` has the x of each upright line.
    Both may be added to until the first label is placed.
    """

    def __init__(self, sheet: Sheet, frame: Frame, ys: Array) -> None:
        super().__init__(frame.rect)
        self._sheet, self.em, self.ys = sheet, sheet.em, ys
        self.pitch = frame.rect.w / (ys.shape[1] - 1)
        self.rules, self._axis = [frame.px(0)], frame.py(0)
        self.avoided: list[Rect] = []  # by labels with leaders, though `place` may cover them
        self._leaders_at = len(sheet.shapes)  # so that they lie under all that is drawn later

    def place_near(
        self, at: Point, width: float, height: float, radius: float, tone: str, max_cost: float = math.inf
    ) -> Rect | None:
        """Take a place beside a dot of `radius`, and with a `tone` draw the leader."""
        if not (found := self._first_clear(at, width, height, radius)):
            point, size = np.array(at).reshape(2, 1, 1), np.array([[width], [height]])
            found = self._best(self._candidates(point, size, 0, radius)[0], max_cost)
        return self._take(found, tone)

    def clear_place(self, wanted: Rect) -> Rect | None:
        """`wanted`, or else the first place below it and then to its right that keeps off the curves."""
        (left, top, w, h), em = wanted, self.em
        for x in range(round(left), round(self.bounds.right - w), em):
            for y in range(round(top), round(self.bounds.bottom - h), em):
                if self._is_clear((place := Rect(x, y, w, h)).grow(0.4 * em)):
                    return place
        return None

    def _is_clear(self, rect: Rect) -> bool:
        """Whether no curve runs through it."""
        first, last = (int((x - self.bounds.x) / self.pitch) for x in (rect.x, rect.right))
        rows = (list(filterfalse(math.isnan, row)) for row in self.ys[:, first : last + 2].tolist())
        return not any(row and min(row) < rect.bottom and max(row) > rect.y for row in rows)

    def _first_clear(self, at: Point, width: float, height: float, radius: float) -> _Found | None:
        """The nearest place where the label meets nothing at all. That spares weighing every place."""
        (x0, y0, w, h), em, (x, y), margin = self.bounds, self.em, at, _MARGIN * self.em
        marks = [mark for mark in self.taken + self.avoided if not mark.contains(x, y)]
        for step_x, step_y, shift_x, shift_y, length in _PLACES:
            reach = radius + length * em
            left = max(x0, min(x + step_x * reach + shift_x * width, x0 + w - width))
            top = max(y0, min(y + step_y * reach + shift_y * height, y0 + h - height))
            right, high, low = left + width, top - margin, top + height + margin
            end = min(max(x, left + 0.3 * em), right - 0.3 * em), min(max(y, top + 0.3 * em), low - 0.5 * em)
            if width > w or high < self._axis < low or math.dist(at, end) < reach:
                continue
            rect = Rect(left, top, width, height)
            leader = Rect(min(x, end[0]), min(y, end[1]), abs(x - end[0]), abs(y - end[1]))
            if not (
                any(left < rule < right for rule in self.rules[1:])
                or not self._is_clear(Rect(left, high, width, low - high))
                or any(rect.overlaps(mark) or leader.overlaps(mark) for mark in marks)
                or (len(self.ys) > 1 and self._crossings(*np.array([at, end]).reshape(4, 1)).any())
            ):
                return rect, at, end
        return None

    def _best(self, candidates: _Candidates, max_cost: float = math.inf) -> _Found | None:
        return candidates.best(self.taken + self.avoided, max_cost)

    def place_names(self, widths: list[float], height: float, tones: Sequence[str]) -> dict[int, Rect]:
        """Take a place for the name of each of the first curves, where it stands apart from the others."""
        area, em, columns = self.bounds, self.em, np.arange(2, self.ys.shape[1] - 1, 3)
        ys = self.ys[:, columns]
        y, rise = ys[: len(widths)], (self.ys[:, columns + 1] - self.ys[:, columns - 1]) / (2 * self.pitch)
        gaps = np.abs(y[:, None] - ys) / np.hypot(1, rise)  # by label, other curve and column
        gaps[np.diag_indices(len(widths))] = np.inf
        apart = np.fmin.reduce(gaps, axis=1, initial=_APART * em) / (_APART * em)
        outward = abs(2 * columns / (self.ys.shape[1] - 1) - 1)
        seen = (area.y <= y) & (y <= area.bottom)
        cost = np.where(seen, _CROWDED * (1 - apart) ** 2 + 0.3 * outward, np.inf)
        points = np.array(np.broadcast_arrays(area.x + self.pitch * columns, np.where(seen, y, area.y)))
        candidates = self._candidates(points, np.array([widths, [height] * len(widths)]), cost, 0)
        # The curve that is hardest to tell from the others chooses first.
        order = sorted(range(len(widths)), key=lambda k: -candidates[k].cost.min())
        return {k: rect for k in order if (rect := self._take(self._best(candidates[k]), tones[k]))}

    def place_along(self, curve: int, width: float, height: float) -> Rect | None:
        """Take a place just above or below a curve, far from the others. It needs no leader, and is quick."""
        area, em, last = self.bounds, self.em, self.ys.shape[1] - 1
        reach = min((last + 1) // 2, math.ceil(width / 2 / self.pitch))
        under = np.arange(reach, last + 1 - reach)[:, None] + np.arange(-reach, reach + 1)
        own, others = self.ys[curve, under], np.delete(self.ys, curve, axis=0)[:, under]
        top, bottom = own.min(axis=1), own.max(axis=1)
        xs, ys = np.tile(area.x + self.pitch * under[:, reach], 2), np.array([top - em, bottom + em])
        clear = np.abs(others[:, None] - ys[..., None]).min(axis=(0, 3), initial=4 * em)
        cost = 0.2 * (bottom - top) - clear + 9 * em * (np.abs(ys - area.cy) > area.h / 2 - 0.6 * em)
        at_end = np.abs(xs - area.cx) + width / 2 > 0.4 * area.w  # where a selection most often lies
        order = np.argsort(cost.ravel() + 2 * em * at_end, kind="stable")
        spare = [(area.cx, area.y + (1 + 1.5 * row) * em) for row in range(8)]
        return self.place(width, height, np.column_stack([xs, ys.ravel()])[order].tolist() + spare)

    def _take(self, found: _Found | None, tone: str) -> Rect | None:
        if not found:
            return None
        (rect, start, end), leader = found, Sheet(self._sheet.look)
        if tone:
            draw = leader.rule if start[0] == end[0] or start[1] == end[1] else leader.line
            draw(start, end, tone, 0.075)
        self._sheet.shapes[self._leaders_at : self._leaders_at] = leader.shapes
        self.taken.append(rect.grow(0.1 * self.em))
        self.avoided.append(Line(start, end, "", 0.25 * self.em).bounds())
        return rect

    @cached_property
    def _ink(self) -> Array:
        """How many cells the lines run through, left of each column and above each row."""
        columns, cell = self.ys.shape[1], _ROW * self.em
        rows = int(self.bounds.h / cell) + 4
        levels = ((self.ys - self.bounds.y) / cell + 2).clip(0, rows - 1)
        tops, bottoms = np.fmin(levels[:, :-1], levels[:, 1:]), np.fmax(levels[:, :-1], levels[:, 1:])
        seen, starts = (bottoms >= 2) & (tops < rows - 1), np.arange(1, columns) * (rows + 1)
        enters, leaves = (
            np.bincount((edge + starts)[seen].astype(int), minlength=columns * (rows + 1))
            for edge in (tops, bottoms + 1)
        )
        return (enters - leaves).reshape(columns, -1).cumsum(1).cumsum(1).cumsum(0)

    def _candidates(
        self, points: Array, sizes: Array, cost: Array | float, clear: float
    ) -> list[_Candidates]:
        """For labels of `sizes`, around `points` that have a `cost` already and a dot of radius `clear`.

        The axes of the arrays are x or y, the label, its point, and the direction from there.
        """
        area, em, start, size = self.bounds, self.em, points[..., None], sizes[..., None, None]
        top_left, bottom_right = np.array([area.x, area.y, area.right, area.bottom]).reshape(2, 2, 1, 1, 1)
        low = start + (_STEPS * (clear + _LENGTHS * em) + _SHIFTS * size)
        low = np.minimum(np.maximum(low, top_left), bottom_right - size)
        high = low + size
        end = np.minimum(np.maximum(start, low + 0.3 * em), high - 0.3 * em)  # inside its round corners
        across, down = end - start
        length = np.sqrt(across * across + down * down) / em
        ink = self._ink_under(low, high)
        total = length + _SLANT * (across * down != 0) + COVERS_CURVE * (ink > 0) + 0.1 * ink
        total += np.asarray(cost)[..., None] + _CROSSES_CURVE * self._crossings(*start, *end)
        total += _COVERS_RULE * ((low[1] < self._axis + _MARGIN * em) & (high[1] > self._axis - _MARGIN * em))
        total += _COVERS_RULE / 2 * ((start[1] - self._axis) * (end[1] - self._axis) < -em)
        for rule in self.rules:
            total += _COVERS_RULE / 2 * ((low[0] < rule) & (rule < high[0]))
        total[(length < clear / em + 0.6) | (low[0] < area.x - 1)] = np.inf
        edges, leaders = np.empty((4, 2, *total.shape)), np.empty((4, *total.shape))
        edges[:2, 0], edges[2:, 0], leaders[:2], leaders[2:] = low, -high, start, end
        edges[:2, 1], edges[2:, 1] = np.minimum(start, end), -np.maximum(start, end)
        return [
            _Candidates(edges[:, :, k].reshape(4, 2, -1), leaders[:, k].reshape(4, -1), total[k].ravel())
            for k in range(len(total))
        ]

    def _ink_under(self, low: Array, high: Array) -> Array:
        ink, area, cell = self._ink, self.bounds, _ROW * self.em
        first = ((low[0] - area.x) / self.pitch).astype(int) * ink.shape[1]
        last = ((high[0] - (area.x - 0.99 * self.pitch)) / self.pitch).astype(int) * ink.shape[1]
        above = ((low[1] - (area.y - cell + _MARGIN * self.em)) / cell).astype(int)
        below = ((high[1] - (area.y - 2 * cell - _MARGIN * self.em)) / cell).astype(int)
        a, b, c, d = (ink.take(i + j, mode="clip") for i in (last, first) for j in (below, above))
        return np.asarray(a - b - c + d)

    def _crossings(self, x: Array, y: Array, end_x: Array, end_y: Array) -> Array:
        """A line is crossed if a leader starts on one side of it, and ends on the other."""
        ys, place = self.ys, (x - self.bounds.x) / self.pitch
        column = np.minimum(place.astype(int), ys.shape[1] - 2)
        start = ys[:, column] + (ys[:, column + 1] - ys[:, column]) * (place - column) - y
        end = ys.take(((end_x - self.bounds.x) / self.pitch + 0.5).astype(int), axis=1, mode="clip") - end_y
        return np.asarray((start * (abs(start) > 0.1 * self.em) * end < 0).sum(axis=0))
