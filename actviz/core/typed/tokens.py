"""Cutting a typed formula into numbers, letters, functions and signs, each with its place in the text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from actviz.core.catalogue import CATALOGUE
from actviz.core.expression import FUNCTIONS
from actviz.i18n import _

GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθκλμνξρστφχψω"
}
_ALIASES = {
    "arcsinh": "asinh",
    "arctan": "atan",
    "ln": "log",
    "logistic": "sigmoid",
    "maximum": "max",
    "minimum": "min",
    "phi": "Phi",
    "sgn": "sign",
    "sigma": "sigmoid",
    "silu": "swish",
    "σ": "sigmoid",
    "φ": "Phi",
}
_CALLED = {
    name.lower(): name for name in (*FUNCTIONS, *CATALOGUE, "log2", "log10", "pow", "where")
} | _ALIASES
# ー, 。 and 、 are what a Japanese keyboard gives for - . and the comma.
_SIGNS = dict(zip("−–—‐ー×·⋅∗・÷⁄。、[]{}≦≧", "-----*****//.,()()≤≥", strict=True))
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">="}
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = "A-Za-zα-ωΦ"
_TOKEN = (
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<sign>\*\*|<=|>=|[-+*/^(),|<>≤≥√])"
    rf"|(?P<raised>⁻?[{_RAISED[1:]}]+)|(?P<word>[{_LETTER}][{_LETTER}0-9_]*)|(?P<other>\S)"
)


class FormulaError(ValueError):
    """A mistake in the characters from `start` up to `end`."""

    def __init__(self, cause: str, start: int = 0, end: int = 0) -> None:
        super().__init__(cause)
        self.start, self.end = start, end


class Token(NamedTuple):
    kind: Literal["number", "letter", "function", "sign", "end"]
    text: str
    start: int
    end: int


def tokens(text: str) -> Iterator[Token]:
    plain = text if text.isascii() else "".join(map(_plain, text))
    heading = re.match(r"\s*(?:f\s*\(\s*x\s*\)|y)\s*=", plain)
    for match in re.compile(_TOKEN).finditer(plain, heading.end() if heading else 0):
        found, (start, end) = match[0], match.span()
        if match.lastgroup == "sign":
            yield Token("function", "sqrt", start, end) if found == "√" else _sign(found, start, end)
        elif match.lastgroup == "number":
            yield Token("number", found, start, end)
        elif match.lastgroup == "word":
            yield from _word(found, start, plain[end:].lstrip().startswith("("))
        elif match.lastgroup == "raised":
            yield from (_sign(sign, start, end) for sign in ("^-" if found[0] == "⁻" else "^"))
            yield Token("number", unicodedata.normalize("NFKC", found.lstrip("⁻")), start, end)
        else:
            shown = text[start] if text[start].isprintable() else f"U+{ord(text[start]):04X}"
            raise FormulaError(_("“{text}” cannot stand here").format(text=shown), start, end)
    yield Token("end", "", len(text), len(text))


def _sign(text: str, start: int, end: int) -> Token:
    return Token("sign", _SPELLINGS.get(text, text), start, end)


def _plain(character: str) -> str:
    """One character for one, so that places stay the same."""
    folded = unicodedata.normalize("NFKC", character)
    plain = folded if len(folded) == 1 and character not in _RAISED else character
    return _SIGNS.get(plain, plain)


@cache
def _parts() -> re.Pattern[str]:
    names = sorted([*_CALLED, *GREEK, "pi", "if", "else"], key=len, reverse=True)
    return re.compile(f"(?i:{'|'.join(name for name in names if len(name) > 1)})|[a-df-wyz]_?[0-9]+|.")


def _word(word: str, start: int, called: bool) -> list[Token]:
    """Letters run together are a product, as in kx or xsin(x), unless they look like a misspelt name."""
    found = []
    for part in _parts().finditer(word):
        name, place = part[0].lower(), (start + part.start(), start + part.end())
        bracket = called and part.end() == len(word)
        if name in ("if", "else"):
            found.append(Token("sign", name, *place))
        elif name in _CALLED and (bracket or not (name in GREEK or len(name) == 1)):
            found.append(Token("function", _CALLED[name], *place))
        elif name.isdigit() or name == "_":
            raise FormulaError(_("Put * or ^ before this number") if name != "_" else _unknown(word), *place)
        else:
            letter = "pi" if name == "π" else name if len(name) > 1 or name == "x" else part[0]
            found.append(Token("letter", letter, *place))
    loose = sum(len(token.text) == 1 and token.text != "x" for token in found)
    if len(found) > 1 and loose > (1 if called else 2):
        raise FormulaError(_unknown(word), start, start + len(word))
    return found


def _unknown(word: str) -> str:
    import difflib

    if close := difflib.get_close_matches(word.lower(), _CALLED, n=1, cutoff=0.7):
        return _("“{word}” is unknown. Did you mean {name}?").format(word=word[:20], name=close[0])
    return _("“{word}” is unknown. A parameter is one letter, such as a or β").format(word=word[:20])
