"""Display formulas, from LaTeX to SVG. Those of the built-in functions ship already typeset."""

import re
import threading
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from actviz.core.activation import Definition
from actviz.core.formulas.latex import to_latex
from actviz.paths import RESOURCES

SHIPPED = RESOURCES / "formulas.json"
_SIZE = 24
_SIGN = re.compile(r"([(\[,=<>]|\\[lg]e)\s*-")  # ziamath would space it as a subtraction
_INLINE = "\\textstyle "
_MACRO = re.compile(r"\\(def|newcommand|newenvironment)")  # they could expand without end
_MAX_DEPTH = 12  # of a caption's MathML; ziamath's time doubles with each level
_MAX_HEIGHT = 5  # font sizes
MIN_SCRIPT = 0.87
"""The size of an inline formula's scripts. In a caption, that is the smallest text."""
_rendering = threading.Lock()


class Formula(NamedTuple):
    """Sizes are for a font size of 1."""

    svg: str
    width: float
    height: float
    ascent: float


def equations(definition: Definition) -> tuple[str, str]:
    value, slope = (
        to_latex(definition.typed) if definition.typed else (definition.latex, definition.slope_latex)
    )
    return f"f(x) = {value}", f"f'(x) = {slope}"


def render(source: str, max_depth: int = 0) -> str:
    """From any thread."""
    with _rendering:
        from xml.etree import ElementTree

        import ziamath

        ziamath.config.svg2 = False  # Qt reads SVG Tiny, which has no <symbol>
        ziamath.config.precision = 2
        ziamath.config.minsizefraction = MIN_SCRIPT if source.startswith(_INLINE) else 0.3
        math = ElementTree.fromstring(ziamath.tex.tex2mml(_SIGN.sub(r"\1{-}", source)))
        if max_depth and math.find("/".join("*" * (max_depth + 1))) is not None:
            raise ValueError("nested too deeply")
        for each in math.iter() if source.startswith(_INLINE) else ():  # as in TeX, limits go beside a sum
            if len(each) > 1 and each[0].text in ("∑", "∏"):
                each.tag = each.tag.replace("munderover", "msubsup").replace("munder", "msub")
        if len(math) == 1:  # ziamath lays every row out twice, so the row inside <math> doubles its time
            math[:] = math[0]
        math.set("mathcolor", "currentColor")
        return ziamath.Math(math, size=_SIZE).svg()


@cache
def _shipped() -> dict[str, str]:
    return msgspec.json.decode(SHIPPED.read_bytes(), type=dict[str, str])


@lru_cache(maxsize=128)
def formula(source: str) -> Formula:
    return _measure(_shipped().get(source) or render(source))


@lru_cache(maxsize=1024)
def inline_formula(latex: str) -> Formula | None:
    """A user's LaTeX, to stand in a line of text. None if it is faulty, or too much for a line."""
    if _MACRO.search(latex):
        return None
    try:
        found = _measure(_shipped().get(inline_source(latex)) or render(inline_source(latex), _MAX_DEPTH))
    except Exception:  # the libraries raise all kinds, AssertionError among them
        return None
    return found if found.width > 0 and 0 < found.height <= _MAX_HEIGHT else None


def inline_source(latex: str) -> str:
    """Its fractions are full size, which leaves room for a script in them to be smaller."""
    return _INLINE + latex.replace("\\frac", "\\dfrac")


def _measure(svg: str) -> Formula:
    _left, top, width, height = map(float, re.findall('viewBox="([^"]*)"', svg)[0].split())
    return Formula(svg, width / _SIZE, height / _SIZE, -top / _SIZE)
