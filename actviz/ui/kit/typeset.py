"""Display formulas, from LaTeX to SVG. Those of the built-in functions ship already typeset."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from actviz.core.activation import Definition
from actviz.core.catalogue import CATALOGUE
from actviz.paths import RESOURCES

SHIPPED = RESOURCES / "formulas.json"
_SIZE = 24


class Formula(NamedTuple):
    """Sizes are for a font size of 1."""

    svg: str
    width: float
    height: float
    ascent: float


def equations(definition: Definition) -> tuple[str, str]:
    return f"f(x) = {definition.latex}", f"f'(x) = {definition.slope_latex}"


def built_in() -> list[str]:
    return [latex for definition in CATALOGUE.values() for latex in equations(definition)]


def render(latex: str) -> str:
    import ziamath

    ziamath.config.svg2 = False  # Qt reads SVG Tiny, which has no <symbol>
    ziamath.config.precision = 2
    return ziamath.Latex(latex, size=_SIZE, color="currentColor").svg()


@cache
def _shipped() -> dict[str, str]:
    return msgspec.json.decode(SHIPPED.read_bytes(), type=dict[str, str])


@lru_cache(maxsize=128)
def formula(latex: str) -> Formula:
    svg = _shipped().get(latex) or render(latex)
    _left, top, width, height = map(float, re.findall('viewBox="([^"]*)"', svg)[0].split())
    return Formula(svg, width / _SIZE, height / _SIZE, -top / _SIZE)
