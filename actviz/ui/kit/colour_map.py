"""Arrays of numbers as coloured pixels."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from actviz.core.arrays import Array
from actviz.core.training import Indices
from actviz.ui.kit.axes import Span
from actviz.ui.kit.shapes import Picture, Rect
from actviz.ui.kit.theme import Look

Pixels = NDArray[np.uint32]
_TINTS = 64  # steps from the card's colour to a tone
_MAX_GRAIN = 0.085  # em: the size of the cells in which stripes are drawn
_MAX_FADE = 0.4  # how far along the scale a stripe is paler. Faint values have faint stripes


def picture(rect: Rect, pixels: Pixels, smooth: bool = True) -> Picture:
    """On whole pixels, or Qt would draw its edges differently as the repainted area changes."""
    return Picture(rect.rounded(), pixels.tobytes(), pixels.shape[1], smooth)


def _interpolate(shares: Array, colours: tuple[str, ...]) -> Pixels:
    channels = np.array([list(bytes.fromhex(colour[1:] + "ff")) for colour in colours]).T
    mixed = [np.interp(shares, np.linspace(0, 1, len(colours)), channel) for channel in channels]
    return np.column_stack(mixed).round().astype(np.uint8).view(np.uint32).ravel()


def blend(shares: Array, *colours: str) -> Pixels:
    """0 is the first colour and 1 the last. The others lie evenly between."""
    return _gradient(colours)[(shares * 254 + 0.5).astype(np.uint8)]


@lru_cache(maxsize=32)
def _gradient(colours: tuple[str, ...]) -> Pixels:
    return _interpolate(np.linspace(0, 1, 255), colours)


def shade(look: Look, tones: tuple[str, ...], which: Indices, strength: Array, max_tint: float) -> Pixels:
    """Pixels of `tones[which]`, from the card's colour at strength 0 to `max_tint` of the tone at 1."""
    return _tints(look, tones, max_tint).take(which * _TINTS + (strength * (_TINTS - 1)).astype(np.intp))


def shade_by_sign(look: Look, maps: Array, max_tint: float = 0.8) -> Pixels:
    """Pixels for units' outputs, each map scaled by its own largest magnitude, or by ½ if that is larger."""
    levels = np.array(maps, order="C")
    levels[~np.isfinite(levels)] = 0
    levels *= (_TINTS - 1) / np.abs(levels).max(axis=(-2, -1), keepdims=True, initial=0.5)
    # A negative index counts from the end, where the negative tints are.
    positive, negative = _tints(look, ("positive", "negative"), max_tint)
    return np.concatenate([positive, negative[:0:-1]]).take(levels.astype(np.intp))


@lru_cache(maxsize=64)
def _tints(look: Look, tones: tuple[str, ...], max_tint: float) -> Pixels:
    shares, card = np.linspace(0, 1, _TINTS), look.colour("card")
    if look.theme == "dark":  # a faint tint is lost on a dark background, so the tints rise sooner
        shares = 1 - (1 - shares) ** 2
    return np.array([_interpolate(max_tint * shares, (card, look.colour(tone))) for tone in tones])


def heat_map(rect: Rect, values: Array, span: Span, look: Look) -> Picture:
    """Grey if `span` starts at 0, else coloured by sign. Negative is striped, like a negative edge."""
    return _heat_map(rect, values.tobytes(), values.shape[1], span, look)


@lru_cache(maxsize=12)
def _heat_map(rect: Rect, data: bytes, columns: int, span: Span, look: Look) -> Picture:
    values, (low, high) = np.frombuffer(data).reshape(-1, columns), span
    colours = [*map(look.colour, ("negative", "card", "positive") if low else ("#000000", "#ffffff"))]
    shares = (np.nan_to_num(values).clip(low, high) - low) / (high - low)
    pixels = blend(shares, *colours)
    pixels[np.isnan(values)] = blend(np.zeros(1), look.colour("axis"))
    if low and shares.min() < 0.5:
        below = np.maximum(0, 1 - 2 * shares)  # from 0 at zero to 1 at the negative end
        pale = np.where(below, blend(shares + _MAX_FADE * below**3, *colours), pixels)
        times = math.ceil(max(1, rect.w / columns / (_MAX_GRAIN * look.em)))
        pixels, pale = (each.repeat(times, axis=1).repeat(times, axis=0) for each in (pixels, pale))
        np.copyto(pixels, pale, where=_stripes(*pixels.shape))
    return picture(rect, pixels, smooth=False)


@lru_cache(maxsize=4)
def _stripes(rows: int, columns: int) -> NDArray[np.bool_]:
    return np.less((2 * np.arange(rows)[:, None] - np.arange(columns)) % 14, 6)
