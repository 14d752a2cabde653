"""From one stage's one, two or three coordinates to pixels, and the axes that go with that."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from actviz.core.arrays import Array
from actviz.state import numbers
from actviz.state.notation import Run
from actviz.state.pages.shape.convex import SQUARE
from actviz.state.schema.shape import Turn
from actviz.ui.kit.axes import Frame, Span, round_up, ticks
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.pages.shape.space.polygon import LargePolygon

_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_MARGIN = 0.05  # of a span, on each side
_MAX_REACH = 1e15
_WALLS = np.array([np.insert(SQUARE, axis, 1, axis=1) for axis in range(3)])


def fit_span(values: Array) -> Span:
    """With 0 in it, and round ends, so that small changes leave it still."""
    low, high = (float(each.reduce(values, axis=None, initial=0)) for each in (np.fmin, np.fmax))
    low, high = (round_up(min(end, _MAX_REACH), _ROUND) if end > 1e-9 else 0 for end in (-low, high))
    high = high or float(not low)
    return -low - _MARGIN * (low + high), high + _MARGIN * (low + high)


class Camera(NamedTuple):
    """The spans become a square, or a cube, from −1 to 1. One coordinate lies along its middle."""

    rect: Rect
    spans: tuple[Span, ...]
    turn: Turn

    @property
    def is_solid(self) -> bool:
        return len(self.spans) == 3

    @property
    def frame(self) -> Frame:
        return Frame(self.rect, *(*self.spans, (-1, 1))[:2])

    def normalise(self, points: Array) -> Array:
        middle, half = _middle_and_half(self.spans)
        return _two_or_more((points - middle) / half)

    def normalise_scores(self, weights: Array, biases: Array) -> tuple[Array, Array]:
        """The same Wp + b, for normalised points."""
        middle, half = _middle_and_half(self.spans)
        return _two_or_more(weights * half), biases + weights @ middle

    def project(self, normalised: Array) -> Array:
        return np.asarray(normalised @ _projection(self) + (self.rect.cx, self.rect.cy))

    def pixels(self, points: Array) -> Array:
        """Normalised and projected in one step, because the points are many."""
        middle, half = _middle_and_half(self.spans)
        matrix = _projection(self)[: len(half)] / half[:, None]
        return np.asarray(points @ matrix + ((self.rect.cx, self.rect.cy) - middle @ matrix))

    def polygon(self, normalised: Array) -> list[Point]:
        return [(x, y) for x, y in self.project(normalised).tolist()]

    @property
    def towards_viewer(self) -> Array:
        return np.asarray(_rotation(self.turn)[2])


@lru_cache(maxsize=8)
def _projection(camera: Camera) -> Array:
    """A row for each normalised coordinate: how far it goes across and down, in pixels."""
    rect, tilt = camera.rect, math.radians(camera.turn[1])
    if not camera.is_solid:
        return np.diag([rect.w / 2, -rect.h / 2])
    # Scaled so that the cube fits however it is turned about its upright axis.
    scale = min(rect.w / math.sqrt(8), rect.h / 2 / (math.cos(tilt) + math.sqrt(2) * abs(math.sin(tilt))))
    return np.asarray(_rotation(camera.turn)[:2].T * (scale, -scale))


@lru_cache(maxsize=8)
def _middle_and_half(spans: tuple[Span, ...]) -> tuple[Array, Array]:
    low, high = np.array(spans).T
    return (low + high) / 2, (high - low) / 2


def _two_or_more(columns: Array) -> Array:
    return columns if columns.shape[1] > 1 else np.hstack([columns, 0 * columns])


@lru_cache(maxsize=4)
def _rotation(turn: Turn) -> Array:
    """Its rows point right, up, and at the viewer."""
    (cos, sin), (upright, tilted) = ((math.cos(a), math.sin(a)) for a in map(math.radians, turn))
    return np.array(
        [[cos, -sin, 0], [sin * tilted, cos * tilted, upright], [-sin * upright, -cos * upright, tilted]]
    )


def draw_axes(sheet: Sheet, camera: Camera, names: tuple[Run, ...], strength: float) -> None:
    """They fade to the card's colour as `strength` falls to 0."""
    (_draw_cube if camera.is_solid else _draw_square)(sheet, camera, names, strength)


def _draw_square(sheet: Sheet, camera: Camera, names: tuple[Run, ...], strength: float) -> None:
    frame, rect, em = camera.frame, camera.rect, sheet.em
    muted, ink = sheet.look.tint("muted", strength), sheet.look.tint("ink", strength)
    sheet.box(rect, stroke=sheet.look.tint("line", strength), width=0.05, radius=0)
    along = replace(names[0], tone=ink)
    for x in ticks(frame.x, rect.w, max(2.6 * em, rect.w / 6)):
        sheet.text(frame.px(x), rect.bottom + 0.8 * em, numbers.trimmed(x, 4), muted, align="centre")
    _draw_name(sheet, (rect.right + 0.3 * em, rect.bottom - 0.7 * em), along, rect)
    for name in names[1:]:
        for y in ticks(frame.y, rect.h, max(1.6 * em, rect.h / 6)):
            text = numbers.trimmed(y, 4)
            if sheet.measure(text, 0.8) <= (room := rect.x - 0.35 * em):
                sheet.figure(room, frame.py(y), text, room, muted, align="right")
        up = replace(name, tone=ink)
        _draw_name(sheet, (rect.x, rect.y - em), up, rect)


def _draw_name(sheet: Sheet, at: Point, name: Run, rect: Rect) -> None:
    """A feature's own name is too long for the margin on the right, so it goes inside."""
    if name.math:
        sheet.runs(*at, (name,), 1.3)
    elif at[0] > rect.right:
        sheet.text(rect.right - 0.3 * sheet.em, at[1], name.text, name.tone, align="right", fit=0.9 * rect.w)
    else:
        sheet.text(*at, name.text, name.tone, fit=rect.w)


def _draw_cube(sheet: Sheet, camera: Camera, names: tuple[Run, ...], strength: float) -> None:
    """Its three far walls, with each axis along an outer edge."""
    look, far = sheet.look, np.where(camera.towards_viewer > 0, -1.0, 1.0)
    for axis, wall in enumerate(_WALLS * far):
        fill, edge_colour = look.tint("well", strength * (0.3, 0.55, 0.9)[axis]), look.tint("line", strength)
        sheet.shapes.append(LargePolygon(tuple(camera.polygon(wall)), fill, edge_colour))
    leftmost = -np.copysign(1, _projection(camera)[:, 0])
    taken: list[Rect] = []  # by labels. A number that would touch one is left out
    for axis, (name, span) in enumerate(zip(names, camera.spans, strict=True)):
        edge = far * (-1, -1, 1) if axis < 2 else leftmost
        edge[axis] = 0
        middle, direction = camera.project(edge), _projection(camera)[axis]
        if (length := math.hypot(*direction)) < 1.5 * sheet.em:
            continue  # seen end on
        outwards = direction[::-1] * (1, -1) / length
        outwards *= math.copysign(sheet.em, outwards @ (middle - (camera.rect.cx, camera.rect.cy)))
        roomy = length > 4 * sheet.em and camera.rect.w > 24 * sheet.em
        x, y = (middle + roomy * 0.45 * direction + outwards * ((2.4, 1.6) if roomy else 1.1)).tolist()
        x, y, *_size = Rect(x, y, 0, 0).move_inside(sheet.rect.grow(-sheet.em))
        width = sheet.runs(x, y, (replace(name, tone=look.tint("ink", strength)),), 1.3, "centre")
        taken.append(Rect.around(x, y, width, 2 * sheet.em))
        for value in ticks(span, 2 * length, length / 1.5) if roomy else ():
            along, text = 2 * (value - span[0]) / (span[1] - span[0]) - 1, numbers.trimmed(value, 4)
            x, y = (middle + along * direction + 1.1 * outwards).tolist()
            place = Rect.around(x, y, sheet.measure(text) + sheet.em, sheet.em)
            if not any(map(place.overlaps, taken)):
                sheet.text(x, y, text, look.tint("muted", strength), align="centre")
                taken.append(place)
