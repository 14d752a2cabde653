"""Colours by role, and the one scale from which every size follows."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import msgspec

from actviz.i18n import Language
from actviz.state.notation import Notation

ThemeName = Literal["light", "dark", "projector"]

_LIGHT = {
    "window": "#f1f3f7",
    "card": "#ffffff",
    "card_edge": "#ffffff",
    "well": "#edf0f5",  # the track of a bar, a hovered button
    "grid": "#e7eaef",
    "line": "#d3d9e2",
    "axis": "#8792a3",
    "disabled": "#8792a3",
    "ink": "#141c2b",
    "muted": "#4f5d73",
    "accent": "#5b34c4",
    "on_accent": "#ffffff",
    "positive": "#0b66b2",
    "negative": "#c4520a",
    "selected": "#ffe9a8",
    "selected_edge": "#141c2b",
    "error": "#b3261e",
    "grey": "#6e6e6e",
    "crimson": "#a50f2d",
    "magenta": "#b5179e",
}
_DARK = {
    "window": "#0f131b",
    "card": "#1a202c",
    "card_edge": "#1a202c",
    "well": "#283041",
    "grid": "#272e3d",
    "line": "#3d475b",
    "axis": "#6f7c92",
    "disabled": "#6f7c92",
    "ink": "#eef1f6",
    "muted": "#aab5c7",
    "accent": "#b49cff",
    "on_accent": "#160b36",
    "positive": "#6db8f7",
    "negative": "#ff9f5a",
    "selected": "#363e58",  # a dark yellow would be brown, so only the edge is yellow
    "selected_edge": "#ffd95e",
    "error": "#ff9a91",
    "grey": "#999999",
    "crimson": "#ff7d8f",
    "magenta": "#f078f0",
}
_PROJECTOR = _LIGHT | {
    "window": "#ffffff",
    "card_edge": "#c3cad6",
    "grid": "#dde1e8",
    "line": "#aab3c2",
    "axis": "#4f5d73",
    "disabled": "#aab3c2",
    "ink": "#000000",
    "muted": "#2f3a4b",
}
# Classes and compared curves. Blue and orange are left to the weights. Each also has a label or a marker.
_SERIES_LIGHT = ("#007a5e", "#5b34c4", "#a8387a", "#7d6400", "#44546e", "#8a4632", "#00707f", "#55700f")
_SERIES_DARK = ("#3fd0a4", "#b49cff", "#f58cc4", "#e3c550", "#a3b6d6", "#e0a48f", "#5fd3e2", "#b0d15f")
# Those that race most often avoid the colours of the first three classes. Spares are taken in this order.
_FUNCTIONS = {
    "relu": "crimson",
    "sigmoid": "series3",
    "tanh": "series6",
    "leaky_relu": "ink",
    "swish": "series4",
    "mish": "series5",
    "gelu": "series0",
    "prelu": "series1",
    "step": "grey",
    "identity": "magenta",
}


def _series(colours: tuple[str, ...]) -> dict[str, str]:
    return {f"series{index}": colour for index, colour in enumerate(colours)}


THEMES: dict[ThemeName, dict[str, str]] = {
    "light": _LIGHT | _series(_SERIES_LIGHT),
    "dark": _DARK | _series(_SERIES_DARK),
    "projector": _PROJECTOR | _series(_SERIES_LIGHT),
}


def series_tone(index: int) -> str:
    """The role of the index-th class."""
    return f"series{index % len(_SERIES_LIGHT)}"


def function_tones(names: Sequence[str]) -> list[str]:
    """The roles of compared activations. Each has its own on every page; a second of a kind takes a spare."""
    own = [_FUNCTIONS.get(name) if name not in names[:index] else None for index, name in enumerate(names)]
    spare = (tone for tone in _FUNCTIONS.values() if tone not in own)
    return [tone or next(spare) for tone in own]


class Look(msgspec.Struct, frozen=True, cache_hash=True):
    """Everything, other than the scene, that decides what is drawn."""

    theme: ThemeName = "light"
    em: int = 20
    """The size of ordinary text in pixels, and the unit of every layout."""
    floor: int = 16
    """No text is smaller than this."""
    language: Language = "en"
    notation: Notation = Notation()
    presenting: bool = False
    bare: bool = False
    """Without any control: a figure for export."""

    @property
    def editing(self) -> bool:
        """Whether editing controls and hints show: neither in Present nor in an exported figure."""
        return not (self.presenting or self.bare)

    def colour(self, tone: str) -> str:
        """The colour of a role. A literal #rrggbb passes through."""
        return tone if tone.startswith("#") else THEMES[self.theme][tone]

    def tint(self, tone: str, strength: float, background: str = "card") -> str:
        """An opaque colour, `strength` of the way from `background` to `tone`."""
        return _mix(self.colour(background), self.colour(tone), strength)

    def px(self, ems: float) -> int:
        return round(ems * self.em)

    @lru_cache(maxsize=256)  # noqa: B019 - it is asked for every text, and a look is small
    def font_size(self, ems: float) -> int:
        return max(self.floor, round(ems * self.em))

    def stroke(self, ems: float = 0.075) -> float:
        """A line width in pixels, thicker on a projector."""
        return max(1.0, ems * self.em * (1.25 if self.presenting else 1))


@lru_cache(maxsize=1024)
def _mix(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def scale(width: int, height: int, zoom: float, presenting: bool) -> tuple[int, int]:
    """The em and the smallest text for a window. A 1920×1080 window is 96×54 em, or 80×45 to present."""
    if presenting:
        floor = math.ceil(height / 45)
        em = max(floor, min(floor * zoom, width / 52, height / 38))
        return round(em), round(em)
    natural = max(min(14, width / 73), min(width / 96, height / 54))
    em = round(max(11, min(natural * zoom, width / 62, height / 42)))
    return em, max(round(0.8 * em), min(em, 12))
