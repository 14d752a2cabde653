"""Converting LaTeX, Python and spreadsheet spellings to plain ones, keeping each character's position."""

import re
import unicodedata
from collections.abc import Callable

# ー, 。 and 、 are what a Japanese keyboard gives for - . and the comma.
_SIGNS = dict(zip("−–—‐ー×·⋅∗・÷⁄。、≦≧⩽⩾′’", "-----*****//.,≤≥≤≥''", strict=True))
_COMMANDS = {"cdot": "*", "times": "*", "ast": "*", "div": "/", "lt": "<", "gt": ">", "prime": "'"}
_COMMANDS |= {"le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥"}
_COMMANDS |= {"lvert": "abs(", "rvert": ")", "lfloor": "floor(", "rfloor": ")", "varepsilon": "ε"}
_COMMANDS |= {"dfrac": r"\frac", "tfrac": r"\frac", "quad": "", "qquad": "", "displaystyle": ""}
_Replacement = str | Callable[[re.Match[str]], str]
_SPELLINGS: dict[str, _Replacement] = {
    r"(?<![A-Za-z])(?:(?:np|numpy|jnp|torch|nn|functional|F|math|tf|scipy|special)\.)+(?=[A-Za-z])": "",
    r"^(\s*)\{(\\displaystyle.*)\}(?=\s*$)": r"\1 \2 ",  # as copied from Wikipedia
    r"^\s*\$+|\$+\s*$": "",
    r"\\\\(?:\[\w+\])?": "⏎",
    r"\\quad\s*\(x \\neq? [^()]*\)\s*$": "",  # a remark on where it holds
    r"\\left\s*\|": "abs(",
    r"\\right\s*\|": ")",
    r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])|\\[,;:! ()\[\]]|\\(?=[{}_])": "",
    r"\\(?:mathrm|mathit|text|textrm|operatorname)\s*\{([^{}]*)\}": r"\1",
    r"\\sqrt\s*\[3\]": "∛",
    r"\\sqrt(?!\s*\[)": "√",
    r"\\([A-Za-z]+)": lambda match: _COMMANDS.get(match[1], match[0]),
    r"\\frac\s*([0-9])\s*([0-9])": r"(\1/\2)",
    r"_\{([0-9]+)\}": r"_\1",
    r"(?i)\bpi\(\)": "pi",
}
_CELL = r"(?<![\w.])\$?[A-Z]\$?[0-9]+\b"


def to_plain(text: str) -> str:
    """The result has the length of `text`, so that a mistake can be marked in it."""
    if not text.isascii():
        text = "".join(each if is_superscript(each) else plain_character(each) for each in text)
    if is_from_spreadsheet(text) and len(set(re.findall(_CELL, text))) == 1:
        text = _replace(text, _CELL, "x")
    for pattern, replacement in _SPELLINGS.items():
        text = _replace(text, pattern, replacement)
    return text


def is_from_spreadsheet(text: str) -> bool:
    return text.lstrip().startswith("=")


def is_superscript(character: str) -> bool:
    return unicodedata.decomposition(character).startswith("<super>")


def plain_character(character: str) -> str:
    """The plain form of a full-width, bold or superscript character, if that is one character too."""
    folded = unicodedata.normalize("NFKC", character)
    single = folded if len(folded) == 1 else character
    return _SIGNS.get(single, single)


def _replace(text: str, pattern: str, replacement: _Replacement) -> str:
    """Spaces make up the length. They go in front, except that a subscript stays with its letter."""

    def padded(match: re.Match[str]) -> str:
        new = replacement(match) if callable(replacement) else match.expand(replacement)
        return (new.ljust if new.startswith("_") else new.rjust)(len(match[0]))

    return re.sub(pattern, padded, text)
