"""What stands on the curves: open and closed dots, the units, the probe, readouts and names."""

import math as maths
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from actviz.core.activation import Activation, evaluate_at
from actviz.core.arrays import Array
from actviz.core.breaks import find_breaks, has_slope
from actviz.i18n import N_, _
from actviz.state import numbers
from actviz.state.figure import Figure, result
from actviz.state.notation import Run, math
from actviz.state.schema.model import is_wide
from actviz.state.terms import Kind, NetworkTerm, Term
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.placer import COVERS_CURVE, CurvePlacer
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet, part

_TANGENT, _DASH = 7.0, 0.45  # em: its reach to each side, and one dash or gap
_UNIT = 0.8  # em: the radius of a unit's dot
_OPEN_DOT = N_("An open dot: the curve comes up to this point, but does not take this value.")
_CLOSED_DOT = N_("A filled dot: the value that the function takes at its jump.")
_PROBE = N_("The probe reads the curve at one x. Drag it along the curve.")

Curves = tuple[tuple[Activation, str], ...]
"""Each with its tone, the top one first."""

# Several marks on both plots ask about the same point.
_has_slope = lru_cache(maxsize=16)(has_slope)


def _draw_dot(sheet: Sheet, at: Point, radius: float, fill: str, stroke: str, width: float) -> Rect:
    """Returns the room that labels leave it."""
    sheet.disc(*at, radius * sheet.em, fill, stroke, width)
    return Rect(*at, 0, 0).grow((radius + 0.2) * sheet.em)


@part
def _draw_ends(sheet: Sheet, frame: Frame, curves: Curves, slope: bool) -> list[Rect]:
    """Open dots at limits that are not values, and a closed dot at the value of a jump."""
    rooms = []
    for f, tone in reversed(curves):
        for point in find_breaks(f, *frame.x):
            dots = [(y, "card") for y in point.slopes] if slope else []
            if not slope and point.jumps:
                dots = [*((y, "card") for y in point.limits), (point.value, tone)]
            for y, fill in dots:
                if frame.contains(point.x, y):
                    rooms.append(_draw_dot(sheet, frame.point(point.x, y), 0.4, fill, tone, 0.14))
                    sheet.term(_OPEN_DOT if fill == "card" else _CLOSED_DOT, rooms[-1])
    return rooms


@part
def _draw_unit(sheet: Sheet, rect: Rect, layer: int, unit: int, selected: bool, slope: bool) -> None:
    sheet.box(rect, "selected" if selected else "card", "ink", 0.1, _UNIT)
    sheet.text(rect.cx, rect.cy, str(unit + 1), bold=True, align="centre")
    sheet.terms += zip(_unit_terms(layer, unit, slope), repeat(rect))


@lru_cache(maxsize=64)
def _unit_terms(layer: int, unit: int, slope: bool) -> list[Term]:
    kinds: tuple[Kind, ...] = ("u", "unit") if slope else ("u", "z", "unit")
    return [NetworkTerm(kind, layer, (unit,)) for kind in kinds]


class Marks:
    """Draws on the plot of f, or with `slope` of f′. `ys` is as for `CurvePlacer`."""

    def __init__(self, sheet: Sheet, frame: Frame, slope: bool, ys: Array) -> None:
        self.sheet, self.frame, self.slope = sheet, frame, slope
        self.placer = CurvePlacer(sheet, frame, ys)
        self.name = "f′" if slope else "f"
        self._title = Rect(0, 0, 0, 0)

    def height(self, f: Activation, x: float) -> float:
        return evaluate_at(f, x, self.slope)

    def draw_title(self, beside: float) -> None:
        """Labels keep off it, and off a width `beside` it. That of f′ moves to be clear of its curve."""
        sheet, rect, runs = self.sheet, self.frame.rect, [math(f"{self.name}(x)")]
        place = Rect(rect.x + 0.5 * sheet.em, rect.y, sheet.measure_runs(runs, 1.35) + beside, 2 * sheet.em)
        if self.slope:
            place = self.placer.clear_place(place) or place
        self._title = place
        self.placer.taken.append(place)
        sheet.runs(place.x, place.cy, runs, 1.35)

    def draw_ends(self, curves: Curves) -> None:
        self.placer.avoided += _draw_ends(self.sheet, self.frame, curves, self.slope)

    def draw_units(self, layer: int, points: dict[int, Point], selected: int | None) -> None:
        """Numbered dots. One that would cover another stands on a stem; one off the axes points there.

        In a wide layer, only the selected unit has its number.
        """
        sheet, frame, radius, dots = self.sheet, self.frame, _UNIT * self.sheet.em, []
        if wide := is_wide(len(points)):
            self._draw_small_dots(list(points.values()))
        numbered = [unit for unit in points if unit == selected or not wide]
        for unit in sorted(numbered, key=lambda unit: unit != selected):
            x, y = points[unit]
            if maths.isfinite(y):
                x0, y0 = at = frame.point(x, y)
                centres = ((x0, y0 + 2.1 * radius * away) for away in (0, -1, 1, -2, 2))
                rect = self.placer.place(2 * radius, 2 * radius, centres)
                if not frame.contains(x, y):
                    if rect:
                        self._draw_pointer(rect, x, y)
                elif not rect or max(abs(rect.cx - x0), abs(rect.cy - y0)) > 0.6 * radius:
                    if rect:
                        sheet.line(at, (rect.cx, rect.cy), "ink")
                    sheet.disc(x0, y0, 0.22 * sheet.em, "ink")
                dots += [(unit, rect)] if rect else []
        for unit, rect in dots:
            _draw_unit(sheet, rect, layer, unit, unit == selected, self.slope)

    def _draw_small_dots(self, points: Sequence[Point]) -> None:
        """One for all the points that would cover each other."""
        radius, frame = 0.22 * self.sheet.em, self.frame
        places = (frame.point(x, y) for x, y in points if frame.contains(x, y))
        for at in {(x // radius, y // radius): (x, y) for x, y in places}.values():
            self.sheet.disc(*at, radius, "ink")

    def _draw_pointer(self, dot: Rect, x: float, y: float) -> None:
        (left, right), top = self.frame.x, self.frame.y[1]
        dx, dy = (1, 0) if x > right else (-1, 0) if x < left else (0, -1) if y > top else (0, 1)
        r = dot.w / 2
        corners = ((1.65, 0), (0.85, 0.5), (0.85, -0.5))
        self.sheet.path(
            ((dot.cx + r * (a * dx - b * dy), dot.cy + r * (a * dy + b * dx)) for a, b in corners), "ink"
        )

    def draw_probe(
        self, f: Activation, x: float, pins: Sequence[tuple[Activation, str]], dot: bool, tangent: bool
    ) -> None:
        """An upright line, with a dot where it meets each curve, and the tangent of f."""
        sheet, frame, y = self.sheet, self.frame, self.height(f, x)
        if not frame.x[0] <= x <= frame.x[1]:
            return
        top = self._title.bottom if self._title.x <= frame.px(x) <= self._title.right else frame.rect.y
        sheet.rule((frame.px(x), top), (frame.px(x), frame.rect.bottom), "muted")
        if tangent and not self.slope and frame.contains(x, y) and _has_slope(f, x):
            self.placer.ys = np.vstack([self.placer.ys, self._draw_tangent(f, x, y)])
        self.placer.rules.append(frame.px(x))
        for pin, tone in pins:
            if at := self._meeting(pin, x):
                self.placer.avoided.append(_draw_dot(sheet, at, 0.36, tone, "card", 0.07))
                sheet.term(_PROBE, self.placer.avoided[-1])
        if dot and (at := self._meeting(f, x)):
            sheet.disc(*at, 0.55 * sheet.em, "ink", "card", 0.14)
            self.placer.taken.append(Rect.around(*at, sheet.em, sheet.em))
            sheet.term(_PROBE, self.placer.taken[-1])

    def _meeting(self, f: Activation, x: float) -> Point | None:
        y = self.height(f, x)
        exists = self.frame.contains(x, y) and (not self.slope or _has_slope(f, x))
        return self.frame.point(x, y) if exists else None

    def _draw_tangent(self, f: Activation, x: float, y: float) -> Array:
        """Dashes, between which a straight curve shows. They stop at a jump. Returns their row of `ys`."""
        frame, em, (px, py) = self.frame, self.sheet.em, self.frame.point(x, y)
        angle = maths.atan2(frame.py(y + evaluate_at(f, x, True)) - py, frame.px(x + 1) - px)
        walls = [*frame.x, *(point.x for point in find_breaks(f, *frame.x) if point.jumps)]
        left = frame.px(max(wall for wall in walls if wall <= x))
        right = frame.px(min(wall for wall in walls if wall >= x))
        within, dx, dy = frame.rect._replace(x=left, w=right - left), maths.cos(angle), maths.sin(angle)
        for side in (-em, em):
            for k in range(2, int(_TANGENT / _DASH) + 1, 2):
                start, end = ((px + t * dx, py + t * dy) for t in (side * _DASH * k, side * _DASH * (k + 1)))
                if within.contains(*end):
                    self.sheet.line(start, end, "ink", 0.09)
        xs = frame.rect.x + self.placer.pitch * np.arange(self.placer.ys.shape[1])
        drawn = (abs(xs - px) <= _TANGENT * em * dx) & (left <= xs) & (xs <= right)
        return np.where(drawn, py + (xs - px) * maths.tan(angle), np.nan)

    def draw_readout(self, f: Activation, x: Figure, fill: str, hidden: bool = False) -> None:
        """f(x) = … beside its point, or if that is hidden halfway up the probe's line."""
        sheet, y = self.sheet, self.height(f, x.exact)
        runs = [math(self.name), Run(f"({x.text})", bold=True)]
        if hidden:
            runs, y = [*runs, *result(0, Figure("?", 0))], sum(self.frame.y) / 2
        elif self.slope and not _has_slope(f, x.exact) and maths.isfinite(y):
            used = _(" does not exist (training uses {slope})").format(slope=numbers.trimmed(y))
            fits = sheet.measure_runs([*runs, Run(used)], 1.1) < self.frame.rect.w - sheet.em
            runs.append(Run(used if fits else _(" does not exist")))
        elif not maths.isfinite(y):
            runs.append(Run(_(" does not exist")))
        else:
            runs += result(self.height(f, x.value), Figure(sheet.look.notation.fixed(y), y))
        at = self.frame.point(x.exact, y if maths.isfinite(y) else 0)
        leader = "ink" if self.frame.contains(x.exact, y) and not hidden else ""
        width = sheet.measure_runs(runs, 1.1) + sheet.em
        if rect := self.placer.place_near(at, width, 1.8 * sheet.em, 0.5 * sheet.em, leader):
            sheet.box(rect, fill)
            sheet.runs(rect.cx, rect.cy, runs, 1.1, "centre")

    def draw_reading(self, pin: Activation, x: float, tone: str) -> None:
        """A pinned curve's height at the probe, if there is room beside its dot."""
        sheet, text = self.sheet, self.sheet.look.notation.fixed(self.height(pin, x))
        if at := self._meeting(pin, x):
            width = sheet.measure(text, bold=True) + 0.6 * sheet.em
            if rect := self.placer.place_near(at, width, 1.35 * sheet.em, 0.2 * sheet.em, tone, COVERS_CURVE):
                sheet.box(rect, sheet.look.tint(tone, 0.1))
                sheet.text(rect.cx, rect.cy, text, tone, bold=True, align="centre")

    def draw_mean(self, y: float) -> None:
        """The outputs' mean, where its line leaves their histogram."""
        sheet, edge = self.sheet, self.frame.x[1]
        runs = Run(_("mean") + " "), Run(sheet.look.notation.fixed(y), bold=True)
        if self.frame.contains(edge, y):
            width = sheet.measure_runs(runs) + 0.6 * sheet.em
            if rect := self.placer.place_near(self.frame.point(edge, y), width, 1.4 * sheet.em, 0, "ink"):
                sheet.box(rect, "well")
                sheet.runs(rect.cx, rect.cy, runs, align="centre")

    def draw_names(self, names: Sequence[str], tones: Sequence[str]) -> None:
        """Of compared curves. A name with no room beside its curve stands wherever there is some."""
        sheet, area, height = self.sheet, self.frame.rect, 1.45 * self.sheet.em
        widths = [min(sheet.measure(name, bold=True), 0.75 * area.w) + 0.7 * sheet.em for name in names]
        beside = self.placer.place_names(widths, height, tones)
        for k, (name, tone) in enumerate(zip(names, tones, strict=True)):
            rows = range(round(area.y), round(area.bottom), sheet.em // 2)
            spare = ((x, y) for x in (area.x, area.right) for y in rows)
            if rect := beside.get(k) or self.placer.place(widths[k], height, spare):
                sheet.box(rect, "card", tone)
                sheet.text(rect.cx, rect.cy, name, tone, 1, True, "centre", fit=rect.w - 0.6 * sheet.em)

    def draw_note(self, text: str, tone: str, centres: Sequence[Point]) -> None:
        sheet = self.sheet
        if rect := self.placer.place(sheet.measure(text) + 0.6 * sheet.em, 1.4 * sheet.em, centres):
            sheet.box(rect, "card")
            sheet.text(rect.cx, rect.cy, text, tone, align="centre")
