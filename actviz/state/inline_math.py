"""Finding the $…$ mathematics in a caption, by Pandoc's rule, under which prices stay text."""

import re
from typing import NamedTuple

MAX_CHARACTERS = 200

_LATIN = r"[^$\n\u2e80-\uffff]"  # the mathematics font has no Japanese
_MATH = rf"(?<!\\)(\$\$?)(?!\s)({_LATIN}{{1,{MAX_CHARACTERS}}})(?<![\s\\])\1(?!\d)"


class Stretch(NamedTuple):
    text: str
    """As it was typed, which is what shows if the LaTeX cannot be typeset."""
    latex: str = ""


def split_math(text: str) -> list[Stretch]:
    r"""The opening $ has no space after it, and the closing one no space before or digit after. \$ is a $."""
    stretches, start = [], 0
    for match in re.finditer(_MATH, text) if "$" in text else ():  # the pattern is slow to compile
        stretches += [Stretch(text[start : match.start()]), Stretch(match[0], match[2])]
        start = match.end()
    stretches.append(Stretch(text[start:]))
    return [each._replace(text=each.text.replace("\\$", "$")) for each in stretches if each.text]
