"""Pictures of the fruit and their bag, and the colour of each class."""

import math
from functools import lru_cache

from actviz.state.schema.base import Words
from actviz.state.schema.softmax import FRUIT_NAMES
from actviz.state.softmax_values import contents
from actviz.ui.kit.shapes import Drawing, Group, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look, series_tone


def _svg(size: int, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}">'
        f'<g stroke-linecap="round" stroke-linejoin="round" stroke-width="2">{body}</g></svg>'
    )


def _skin(light: str, dark: str) -> str:
    return (
        '<defs><radialGradient id="skin" cx="0.35" cy="0.35" r="0.75" fx="0.35" fy="0.35">'
        f'<stop offset="0" stop-color="{light}"/><stop offset="1" stop-color="{dark}"/>'
        "</radialGradient></defs>"
    )


_LEAF = 'fill="#3f9d4f" stroke="#23632f"'
_STEM = 'fill="none" stroke="#7a4a24" stroke-width="3.2"'
_SHINE = 'fill="none" stroke="#ffffff" stroke-opacity="0.75" stroke-width="3"'
_BERRIES = ((16, 24), (48, 24), (32, 23), (40, 38), (24, 38), (32, 52))
_FRUIT = (
    _svg(
        64,
        _skin("#ffe3d0", "#f4739b")
        + '<path d="M32 3C39 11 57 15 57 35 57 49 46 57 32 57S7 49 7 35C7 15 25 11 32 3z" '
        'fill="url(#skin)" stroke="#b23a6b"/>'
        '<path d="M33 7C44 21 44 42 33 55" fill="none" stroke="#cf4f7f"/>'
        f'<path d="M15 33C15 27 18 23 22 20" {_SHINE}/>'
        f'<path d="M32 57C25 47 11 47 3 53 11 63 25 63 32 57z" {_LEAF}/>'
        f'<path d="M32 57C39 47 53 47 61 53 53 63 39 63 32 57z" {_LEAF}/>',
    ),
    _svg(
        64,
        _skin("#d9f28c", "#58b23f")
        + '<path d="M32 18C22 10 6 15 6 34 6 49 16 62 25 61 28 61 30 59 32 59S36 61 39 61'
        'C48 62 58 49 58 34 58 15 42 10 32 18z" fill="url(#skin)" stroke="#2c7430"/>'
        f'<path d="M14 33C14 27 17 23 21 22" {_SHINE}/><path d="M32 21C32 14 31 9 27 5" {_STEM}/>'
        f'<path d="M33 13C35 4 43 1 51 3 49 11 42 15 33 13z" {_LEAF}/>',
    ),
    _svg(
        64,
        _skin("#c3a6ff", "#5b34c4")
        + f'<path d="M32 16C32 10 31 6 26 3" {_STEM}/>'
        + f'<path d="M33 11C36 2 45 0 53 3 50 11 42 14 33 11z" {_LEAF}/>'
        + "".join(
            f'<circle cx="{x}" cy="{y}" r="10" fill="url(#skin)" stroke="#3b1f8a"/>'
            f'<circle cx="{x - 3.5}" cy="{y - 3.5}" r="1.8" fill="#ffffff" fill-opacity="0.75"/>'
            for x, y in _BERRIES
        ),
    ),
)
_SACK = _svg(
    200,
    '<g fill="currentColor" stroke="#a9793e" stroke-width="1.8">'
    '<path d="M78 34C72 24 64 16 62 7 72 2 80 10 88 6 96 2 104 2 112 6 '
    '120 10 128 2 138 7 136 16 128 24 122 34z"/>'
    '<path d="M78 34C34 46 6 84 4 140 3 180 16 197 52 197'
    'H148C184 197 197 180 196 140 194 84 166 46 122 34z"/>'
    '<path d="M88 16 92 30M112 16 108 30M84 40C78 44 72 48 68 53M116 40C122 44 128 48 132 53" '
    'fill="none"/></g>'
    '<path d="M76 34H124M122 34C134 26 146 28 146 34S132 38 122 34C134 40 146 42 156 40" fill="none" '
    'stroke="#8a5524" stroke-width="4.5"/>',
)
_INSIDE = Rect(0.11, 0.33, 0.78, 0.62)  # the part of the sack's square that holds fruit
_TONES = (series_tone(2), series_tone(0), series_tone(1))


def kind_of(name: Words) -> int | None:
    """The fruit that a class is named after, if any."""
    return FRUIT_NAMES.index(name) if name in FRUIT_NAMES else None


def class_tone(name: Words, index: int) -> str:
    kind = kind_of(name)
    return series_tone(index) if kind is None else _TONES[kind]


def draw_fruit(sheet: Sheet, kind: int, x: float, y: float, size: float) -> None:
    sheet.shapes.append(Drawing(Rect.around(x, y, size, size).rounded(), _FRUIT[kind], ""))


@lru_cache(maxsize=8)
def sack(look: Look, square: Rect, counts: tuple[int, ...]) -> Group:
    sheet = Sheet(look)
    sheet.shapes.append(Drawing(square, _SACK, look.tint("#d9a85f", 0.22)))
    for kind, place in zip(contents(counts), fruit_places(square, sum(counts)), strict=True):
        draw_fruit(sheet, kind, place.cx, place.cy, 0.92 * place.w)
    return sheet.group(square)


def fruit_places(square: Rect, count: int) -> list[Rect]:
    """A heap in reading order, whose short row is on top."""
    x, y, w, h = (share * square.w for share in _INSIDE)
    across = max(range(3, 11), key=lambda across: min(w / across, h / math.ceil(count / across)))
    rows = math.ceil(count / across)
    size, places = min(w / across, h / rows), []
    for row in range(rows):
        length = across if row else count - (rows - 1) * across
        left, top = square.x + x + (w - length * size) / 2, square.y + y + h - (rows - row) * size
        places += [Rect(left + k * size, top, size, size) for k in range(length)]
    return places
