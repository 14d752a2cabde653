"""Fonts and text widths. Latin text and mathematics are bundled; Japanese comes from the system."""

import importlib.util
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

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


def text_width(text: str, face: Face, size: int) -> float:
    return _width(text.translate(_ZEROS), face, size)  # digits are equally wide, so numbers hit the cache


@lru_cache(maxsize=4096)
def _width(text: str, face: Face, size: int) -> float:
    return _metrics(face, size).horizontalAdvance(text)


def release() -> None:
    """Drop the Qt objects held here, before the application ends."""
    font.cache_clear()
    _metrics.cache_clear()
