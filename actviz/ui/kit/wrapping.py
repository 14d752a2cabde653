"""Breaking paragraphs into lines: English between words, Japanese between phrases."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import accumulate

from PySide6.QtCore import QTextBoundaryFinder

from actviz.ui.kit.fonts import Face, text_width

_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_KANJI = "[一-鿿]+"  # slow to compile, and only Japanese needs it
_SIGNS = ("=", "≈", "+", "−")
_OPEN = re.compile("([=≈+−]|(?<![a-z])ln)$")  # a line must not end before the number that follows these
FIRST_INSERT = 0x100000
INSERT = re.compile("[\U00100000-\U0010fffd]")
"""Private characters, from FIRST_INSERT on, that stand for something other than text."""


@lru_cache(maxsize=256)
def wrap(text: str, face: Face, size: int, width: float, inserts: tuple[float, ...] = ()) -> tuple[str, ...]:
    """Lines no wider than `width`. `inserts` are the widths of what the INSERT characters stand for."""

    def measure(line: str) -> float:
        if not inserts:
            return text_width(line, face, size)
        inserted = sum(inserts[ord(each) - FIRST_INSERT] for each in INSERT.findall(line))
        return inserted + text_width(INSERT.sub("", line), face, size)

    lines = []
    for paragraph in text.split("\n"):
        filled = _fill_lines(paragraph, measure, width)
        if len(filled) > 1 and width > 30 * size and measure(filled[-1]) < 5 * size:
            evener = _fill_lines(paragraph, measure, width - 5 * size)  # so that no word stands alone
            filled = evener if len(evener) == len(filled) else filled
        lines += filled
    return tuple(lines)


def _fill_lines(paragraph: str, measure: Callable[[str], float], width: float) -> list[str]:
    def fits(text: str) -> bool:
        return measure(text.rstrip()) <= width

    pieces = [paragraph]
    for split in (_phrases, _words, list):  # each only for what is still wider than a line
        pieces = [part for piece in pieces for part in ([piece] if fits(piece) else split(piece))]
    lines = [""]
    for piece in pieces:
        if lines[-1] and not fits(lines[-1] + piece):
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


@lru_cache(maxsize=64)
def _phrases(text: str) -> list[str]:
    """Its words, with those of one Japanese phrase or of “a = 1” joined."""
    ends = set(accumulate(map(len, _japanese_parser()(text)))) if _JAPANESE.search(text) else set()
    phrases, start = list[str](), 0
    for word in _words(text):
        before = phrases[-1].rstrip() if phrases else ""
        seam, ended = before[-1:] + word[0], ends & {start, len(text[:start].rstrip())}
        in_phrase = (
            _JAPANESE.search(seam) and seam[0] not in "、。" and (not ended or re.fullmatch(_KANJI, seam))
        )
        if before and (in_phrase or _OPEN.search(before) or word.rstrip() in _SIGNS):
            phrases[-1] += word
        else:
            phrases.append(word)
        start += len(word)
    return phrases


@cache
def _japanese_parser() -> Callable[[str], list[str]]:
    import budoux

    return budoux.load_default_japanese_parser().parse


def _words(text: str) -> Iterator[str]:
    """What Unicode allows a line to end after. In Japanese that is nearly any character."""
    finder, start = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text), 0
    units = text.encode("utf-16-le", "replace")  # Qt counts UTF-16 units
    while (end := finder.toNextBoundary()) != -1:
        yield units[2 * start : 2 * end].decode("utf-16-le")
        start = end
