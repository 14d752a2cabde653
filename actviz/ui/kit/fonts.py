"""Fonts and text widths. Latin text and mathematics are bundled; Japanese comes from the system."""

import importlib.util
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGlyphRun, QTextLayout

from actviz.paths import RESOURCES

Face = Literal["regular", "bold", "math"]

_TEXT, _MATH = "Source Sans 3", "STIX Two Math"
# Named, so that kanji take their Japanese forms whatever the system's language.
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Yu Gothic UI", "Meiryo", "Hiragino Sans", "IPAexGothic")


@cache
def _japanese_families() -> list[str]:
    """Register the bundled fonts, and find the installed Japanese ones."""
    ziamath = importlib.util.find_spec("ziamath")  # its font, without its slow import
    assert ziamath and ziamath.origin
    for folder in (RESOURCES / "fonts", Path(ziamath.origin).parent / "fonts"):
        for path in folder.glob("*.ttf"):
            QFontDatabase.addApplicationFont(str(path))
    return [family for family in _JAPANESE if QFontDatabase.hasFamily(family)][:1]


def has_japanese() -> bool:
    return bool(_japanese_families() or QFontDatabase.families(QFontDatabase.WritingSystem.Japanese))


@lru_cache(maxsize=256)
def font(face: Face, size: int) -> QFont:
    made = QFont([*([_MATH] if face == "math" else []), _TEXT, *_japanese_families()])
    made.setPixelSize(size)
    made.setBold(face == "bold")
    # Unhinted widths are the same on every screen and in every export.
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)  # colour fringes show on a projector
    made.setFeature(QFont.Tag("liga"), 0)  # a PDF loses its ligatures when it is searched
    return made


@lru_cache(maxsize=256)
def _metrics(face: Face, size: int) -> QFontMetricsF:
    return QFontMetricsF(font(face, size))


_ZEROS = str.maketrans("123456789", "000000000")


@lru_cache(maxsize=256)
def with_zeros(text: str) -> str:
    """Digits are equally wide, so this is laid out as `text` is, and a changing number hits the caches."""
    return text.translate(_ZEROS)


def text_width(text: str, face: Face, size: int) -> float:
    return _width(with_zeros(text), face, size)


@lru_cache(maxsize=4096)
def _width(text: str, face: Face, size: int) -> float:
    return _metrics(face, size).horizontalAdvance(text)


def glyph_runs(text: str, face: Face, size: int) -> list[QGlyphRun]:
    """The shaped text, with its baseline at y = 0. Draw them at once: the next number reuses them.

    Shaping takes longer than painting. So a number only swaps the glyphs of its digits.
    """
    pattern = with_zeros(text)
    runs, glyphs = _shape(pattern, face, size)
    if glyphs:
        runs[0].setGlyphIndexes(list(map(glyphs.__getitem__, text)))
    elif pattern != text:
        return _shape(text, face, size)[0]
    return runs


@lru_cache(maxsize=2048)
def _shape(text: str, face: Face, size: int) -> tuple[list[QGlyphRun], dict[str, int]]:
    """With the glyphs of its characters and of all digits, if it has digits and one glyph a character."""
    layout = QTextLayout(text, font(face, size))
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    line.setPosition(QPointF(0, -line.ascent()))
    runs = layout.glyphRuns()
    if "0" not in text or len(runs) != 1:
        return runs, {}
    characters = "123456789" + text
    glyphs = runs[0].rawFont().glyphIndexesForString(characters)
    return runs, dict(zip(characters, glyphs, strict=True)) if glyphs[9:] == runs[0].glyphIndexes() else {}


def release() -> None:
    """Drop the Qt objects held here, before the application ends."""
    font.cache_clear()
    _metrics.cache_clear()
    _shape.cache_clear()
