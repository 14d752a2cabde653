"""Laying out text: lines of mathematics with scripts, wrapped paragraphs, and elision."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QTextBoundaryFinder

from actviz.lesson.notation import Run
from actviz.ui.kit.fonts import Face, text_width

# One piece of a run: its offsets from the run's start and baseline, then text, face, size and width.
Piece = tuple[float, float, str, Face, int, float]


def _italic(match: re.Match[str]) -> str:
    if match[0] == "h":
        return "ℎ"
    case, letter = re.findall("(SMALL|CAPITAL) LETTER (.*)", unicodedata.name(match[0]))[0]
    return unicodedata.lookup(f"MATHEMATICAL ITALIC {case} {letter}")


def italicise(text: str) -> str:
    """Single letters are variables; words such as exp, and Σ, stay upright."""
    return re.sub("(?<![A-Za-z])[A-Za-z](?![A-Za-z])|[α-ω]", _italic, text)


@lru_cache(maxsize=2048)
def set_run(run: Run, size: int, floor: int) -> tuple[tuple[Piece, ...], float]:
    """The pieces of one run, and its whole width."""
    face: Face = "math" if run.math else "bold" if run.bold else "regular"
    text = italicise(run.text) if run.math else run.text
    body = text_width(text, face, size)
    pieces: list[Piece] = [(0, 0, text, face, size, body)]
    small, scripts = max(floor, round(0.68 * size)), 0.0
    for script, drop in ((run.sub, 0.42 * small), (run.sup, -0.5 * max(small, 0.85 * size))):
        if script:
            letters = "".join(map(italicise, script)) if run.math and len(script) <= 3 else script
            width = text_width(letters, face, small)
            pieces.append((body + 0.04 * size, drop, letters, face, small, width))
            scripts = max(scripts, width + 0.1 * size)
    return tuple(pieces), body + scripts


@lru_cache(maxsize=1024)
def elide(text: str, face: Face, size: int, width: float) -> str:
    """`text` on one line, cut short with … if it is wider than `width`."""
    text = " ".join(text.splitlines())
    if text_width(text, face, size) <= width + 0.5:
        return text
    text = text[: max(0, int(5 * width / size))]
    while text and text_width(text + "…", face, size) > width:
        text = text[:-1]
    return text.rstrip() + "…"


@lru_cache(maxsize=256)
def wrap(text: str, face: Face, size: int, width: float) -> tuple[str, ...]:
    """Lines no wider than `width`, broken where English or Japanese allows."""
    lines = []
    for paragraph in text.split("\n"):
        filled = _filled(paragraph, face, size, width)
        if len(filled) > 1 and width > 30 * size and text_width(filled[-1], face, size) < 5 * size:
            evener = _filled(paragraph, face, size, width - 5 * size)  # so that no word stands alone
            filled = evener if len(evener) == len(filled) else filled
        lines += filled
    return tuple(lines)


def _filled(paragraph: str, face: Face, size: int, width: float) -> list[str]:
    lines = [""]
    for word in _words(paragraph):
        for part in word if text_width(word.rstrip(), face, size) > width else [word]:
            if lines[-1] and text_width((lines[-1] + part).rstrip(), face, size) > width:
                lines.append("")
            lines[-1] += part
    return [line.rstrip() for line in lines]


def _words(text: str) -> Iterator[str]:
    finder, start = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text), 0
    units = text.encode("utf-16-le", "replace")  # Qt counts UTF-16 units
    while (end := finder.toNextBoundary()) != -1:
        yield units[2 * start : 2 * end].decode("utf-16-le")
        start = end
