"""What a cell holds: a number in any usual spelling, a gap, or a word."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress, count
from typing import Literal

import numpy as np

from actviz.core.arrays import Array, BoolArray
from actviz.i18n import _
from actviz.state.tables.columns import IntArray

Mark = Literal[".", ","]
"""The decimal mark."""

_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
"""The mark that is then left to group thousands."""

END = "\0"
"""Between the cells of a column, which is kept as one string: millions of short ones would be heavy."""

_BLOCK = 2000  # cells in one search, which holds the GIL
_GAP = re.compile(
    r"|(?-i:NA|na)|n/a|n\.a\.|<na>|nan|null|missing|[?？.]|[-−–—―ー－]+|#[a-z/0]+[!?]|#n/a|欠損値?", re.I
)
_PLAIN = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("−–‐▲△", "-")
    | dict.fromkeys("\u00a0\u202f\u2009\u3000'’", " ")
    | dict.fromkeys("$€£¥￥\\円\u200b", "")
)
_DIGITS = {
    mark: re.compile(
        rf"([+-]?) ?((?:[1-9]\d{{0,2}}(?:[{group} ]\d{{3}})+|\d*)(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?) ?(%?)"
    )
    for mark, group in _OTHER.items()
}
_AROUND = r"\0[^\w\0.,]{{0,3}}({})[^\w\0.,]{{0,3}}(?![^\0])"
"""A whole cell, with the END before it, which makes the search quick."""
_EITHER = {mark: re.compile(_AROUND.format(rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}")) for mark in ".,"}
_UNGROUPED = re.compile(_AROUND.format(r"[1-9]\d{0,2}"))
_ONLY_DECIMAL = {
    mark: re.compile(
        _AROUND.format(
            rf"\d*[{mark}](?:\d\d?|\d{{4,}}|\d+[eE][+-]?\d+)"
            rf"|(?:0|\d{{4,}}|\d+(?:[{group} ]\d{{3}})+)[{mark}]\d+"
            rf"|\d{{1,3}}(?:[{group}]\d{{3}}){{2,}}"
        )
    )
    for mark, group in _OTHER.items()
}
_NOT_A_WORD = re.compile(rf"\0((?!\d+[-/:]\d)(?:[^\w\0]|[\deｅ円])*|{_GAP.pattern})(?=\0)", re.I)
"""A tidy cell that may be a number or a gap."""


class AmbiguousNumber(ValueError):
    """A number such as 1,234. The caller can ask for the decimal mark and read again."""


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell.strip()))


def na_cells(text: str) -> BoolArray:
    """Which cells of a column say NA."""
    return np.array([cell.strip() == "NA" for cell in text.split(END)])


def number(cell: str, mark: Mark = ".") -> float:
    """NaN if it is not a number. `mark` matters only where both readings are possible, as in 1,234."""
    if "_" not in cell and (mark == "." or "." not in cell):
        try:
            return float(cell.replace(mark, "."))
        except ValueError:
            pass
    plain = cell.translate(_PLAIN).strip()
    if plain[:1] == "(" and plain[-1:] == ")":  # as accountants write a loss
        plain = "-" + plain[1:-1]
    for each in (mark, _OTHER[mark]):
        if match := len(plain) < 50 and _DIGITS[each].fullmatch(plain):
            digits = re.sub(f"[^-+eE0-9{each}]", "", match[2]).replace(",", ".")
            with suppress(ValueError):
                return float(match[1] + digits) / (100 if match[3] else 1)
    return math.nan


def decimal_marks(
    texts: Sequence[str], delimiter: str, given: Mark | None, line_of: Callable[[int], int]
) -> list[Mark]:
    """For each column: what its own numbers show, else what the other columns show."""
    shown = [_shown_marks(text) for text in texts]
    in_file = set[Mark]().union(*shown)
    marks: list[Mark] = []
    for text, own in zip(texts, shown, strict=True):
        known = own if len(own) == 1 else {given} if given else in_file
        if len(known) != 1:
            doubtful = _doubtful_marks(text, delimiter, bool(known))
            for match in filter(
                None, (_EITHER[mark].search(END + text) for mark in doubtful if mark in text)
            ):
                message = _(
                    "Line {line}: “{value}” could mean two numbers, {small} or {large}. "
                    "Choose the decimal mark"
                )
                line = line_of(text.count(END, 0, match.start()))
                readings = {"small": match[1].replace(",", "."), "large": re.sub("[.,]", "", match[1])}
                raise AmbiguousNumber(message.format(line=line, value=match[0][1:].strip(), **readings))
        marks.append("," if known == {","} else ".")
    return marks


def _doubtful_marks(text: str, delimiter: str, mixed: bool) -> str:
    """The marks that may either group thousands or be decimal. `mixed` says that the file has both kinds."""
    if delimiter == ",":  # programs that separate with commas group with them too
        return "," * mixed
    # Beside 931, 1.234 may be a thousand too. A workbook's points are always decimal.
    return ",." if delimiter == ";" or (delimiter and "." in text and _UNGROUPED.search(END + text)) else ","


def _shown_marks(text: str) -> set[Mark]:
    """The decimal marks that a column proves. Near its start, 1,234,567 also proves a point."""
    start = text[:2000] + "x"  # the x keeps a cell that was cut short from reading as a number
    return {
        mark
        for mark, group in _OTHER.items()
        if (mark in text or group in start)
        and _ONLY_DECIMAL[mark].search(END + (text if mark in text else start))
    }


def parse_column(text: str, mark: Mark) -> tuple[Array, IntArray, tuple[str, ...]]:
    """A column's numbers, and the codes and words of its other cells."""
    cells = text.split(END)
    if (numbers := _plain_numbers(text, cells, mark)) is not None:
        return numbers, np.full(len(cells), -1, np.int32), ()
    # Each different cell is read once, and one search sets aside those that are plainly words.
    places = dict(zip(dict.fromkeys(cells), count()))
    spelled = _tidy_all(list(places))
    numbers, is_word = np.full(len(places), np.nan), np.ones(len(places), bool)
    blocks = (END.join(["", *spelled[k : k + _BLOCK], ""]) for k in range(0, len(spelled), _BLOCK))
    doubtful = {cell for block in blocks for cell in _NOT_A_WORD.findall(block)}
    signs = {"-", "−"} if "+" in doubtful else set()  # then − is the other class
    for place in compress(count(), map(doubtful.__contains__, spelled)):
        word = spelled[place]
        if math.isfinite(value := number(word, mark)):
            numbers[place], is_word[place] = value, False
        elif is_gap(word) and word not in signs:
            is_word[place] = False
    codes = np.where(is_word, is_word.cumsum() - 1, -1).astype(np.int32)
    words = tuple(compress(spelled, is_word.tolist()))
    if len(set(words)) < len(words):  # tidying made some the same
        same = dict(zip(dict.fromkeys(words), count()))
        codes[is_word], words = [same[word] for word in words], tuple(same)
    rows = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
    return numbers[rows], codes[rows], words


def _tidy_all(cells: list[str]) -> list[str]:
    """Most columns need no tidying, which is quick to see on all their cells at once."""
    text = " ".join(filter(None, cells))
    plain = text.isprintable() and unicodedata.is_normalized("NFC", text)
    if plain and "  " not in f" {text} " and " '" not in f" {text}":
        return cells
    return list(map(tidy, cells))


def _plain_numbers(text: str, cells: list[str], mark: Mark) -> Array | None:
    """The fast path for a column of plain numbers."""
    with suppress(ValueError):
        if mark == "." and "_" not in text:
            numbers = np.fromiter(map(float, cells), np.float64, len(cells))
            return numbers if np.isfinite(numbers).all() else None
    return None


def tidy(cell: str) -> str:
    """On one line, without single quotes around it, or invisible characters other than emoji's joiner."""
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    if len(text) > 2 and text[0] == text[-1] == "'":
        text = text[1:-1]
    return text if text.isprintable() else "".join(c for c in text if c.isprintable() or c == "\u200d")
