"""What stands on the curves: open and closed dots, the units, the probe, and readouts."""

import math as maths
from collections.abc import Sequence
from itertools import chain

import numpy as np

from actviz.core.activation import Activation
from actviz.core.breaks import breaks, has_slope
from actviz.i18n import _
from actviz.lesson import numbers
from actviz.lesson.arithmetic.working import Figure, result
from actviz.lesson.explore import plotting
from actviz.lesson.notation import Run, math
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.placer import Placer
from actviz.ui.kit.shapes import Point, Rect
from actviz.ui.kit.sheet import Sheet


class Marks:
    """Draws on the plot of f, or with `slope` of f′. Earlier marks get the best places."""

    def __init__(self, sheet: Sheet, frame: Frame, slope: bool) -> None:
        self.sheet, self.frame, self.slope = sheet, frame, slope
        self.placer = Placer(frame.rect)
        self.name = "f′" if slope else "f"

    def height(self, f: Activation, x: float) -> float:
        return float(f.slope(np.array(x)) if self.slope else f.value(np.array(x)))

    def title(self) -> None:
        sheet, rect, runs = self.sheet, self.frame.rect, [math(f"{self.name}(x)")]
        place = Rect(rect.x + 0.5 * sheet.em, rect.y, sheet.measure_runs(runs, 1.35), 2 * sheet.em)
        self.placer.taken.append(place)
        sheet.runs(place.x, place.cy, runs, 1.35)

    def ends(self, f: Activation, tone: str) -> None:
        """Open dots at limits that are not values, and a closed dot at the value of a jump."""
        for point in breaks(f, *self.frame.x):
            dots = [
                (y, "card") for y in (point.slopes if self.slope else point.limits if point.jumps else ())
            ]
            for y, fill in dots + [(point.value, tone)] * (point.jumps and not self.slope):
                if self.frame.contains(point.x, y):
                    self.sheet.disc(*self.frame.point(point.x, y), 0.4 * self.sheet.em, fill, tone, 0.14)

    def units(self, f: Activation, us: dict[int, float], selected: int | None) -> None:
        """Numbered dots. One that would cover another stands on a stem; one off the axes points there."""
        sheet, radius = self.sheet, 0.8 * self.sheet.em
        x = np.array(list(us.values()))
        heights = dict(zip(us, (f.slope(x) if self.slope else f.value(x)).tolist(), strict=True))
        dots = []
        for unit in sorted(us, key=lambda unit: unit != selected):
            if maths.isfinite(heights[unit]):
                x0, y0 = self.frame.point(us[unit], heights[unit])
                stands = ((x0, y0 + 2.1 * radius * away) for away in (0, -1, 1, -2, 2))
                dots.append((unit, (x0, y0), self.placer.place(2 * radius, 2 * radius, stands)))
        for unit, at, rect in dots:
            if not self.frame.contains(us[unit], heights[unit]):
                if rect:
                    self._pointer(rect, us[unit], heights[unit])
            elif not rect or not rect.grown(-0.4 * radius).contains(*at):
                if rect:
                    sheet.line(at, (rect.cx, rect.cy), "ink")
                sheet.disc(*at, 0.22 * sheet.em, "ink")
        for unit, _at, rect in dots:
            if rect:
                sheet.disc(rect.cx, rect.cy, radius, "selected" if unit == selected else "card", "ink", 0.1)
                sheet.text(rect.cx, rect.cy, str(unit + 1), bold=True, align="centre")

    def _pointer(self, dot: Rect, x: float, y: float) -> None:
        (left, right), top = self.frame.x, self.frame.y[1]
        dx, dy = (1, 0) if x > right else (-1, 0) if x < left else (0, -1) if y > top else (0, 1)
        r = dot.w / 2
        corners = ((1.65, 0), (0.85, 0.5), (0.85, -0.5))
        self.sheet.path(
            ((dot.cx + r * (a * dx - b * dy), dot.cy + r * (a * dy + b * dx)) for a, b in corners), "ink"
        )

    def probe(self, f: Activation, x: float) -> None:
        sheet, frame, y = self.sheet, self.frame, self.height(f, x)
        if not frame.x[0] <= x <= frame.x[1]:
            return
        sheet.rule((frame.px(x), frame.rect.y), (frame.px(x), frame.rect.bottom), "muted")
        if not frame.contains(x, y) or (self.slope and not has_slope(f, x)):
            return
        if not self.slope and has_slope(f, x):
            sheet.line(*self._tangent(x, y, float(f.slope(np.array(x)))), "ink", 0.1)
        sheet.disc(*frame.point(x, y), 0.55 * sheet.em, "ink", "card", 0.14)
        self.placer.taken.append(Rect.around(*frame.point(x, y), sheet.em, sheet.em))

    def _tangent(self, x: float, y: float, slope: float) -> tuple[Point, Point]:
        frame, (px, py) = self.frame, self.frame.point(x, y)
        angle = maths.atan2(frame.py(y + slope) - py, frame.px(x + 1) - px)
        ends = []
        for sign in (-1, 1):
            dx, dy = sign * maths.cos(angle), sign * maths.sin(angle)
            across = (frame.rect.right - px if dx > 0 else px - frame.rect.x) / max(abs(dx), 1e-9)
            down = (frame.rect.bottom - py if dy > 0 else py - frame.rect.y) / max(abs(dy), 1e-9)
            length = min(7 * self.sheet.em, across, down)
            ends.append((px + length * dx, py + length * dy))
        return ends[0], ends[1]

    def readout(self, f: Activation, x: Figure, fill: str, hidden: bool = False) -> None:
        """f(x) = … beside its point."""
        sheet, y = self.sheet, self.height(f, x.exact)
        runs = [math(self.name), Run(f"({x.text})", bold=True)]
        if self.slope and not has_slope(f, x.exact) and maths.isfinite(y):
            used = _(" does not exist (training uses {slope})").format(slope=numbers.short(y, least=0))
            fits = sheet.measure_runs([*runs, Run(used)], 1.1) < self.frame.rect.w - sheet.em
            runs.append(Run(used if fits else _(" does not exist")))
        elif not maths.isfinite(y):
            runs.append(Run(_(" does not exist")))
        else:
            runs += result(
                self.height(f, x.value), Figure("?" if hidden else sheet.look.notation.fixed(y), y)
            )
        self._pill(f, runs, self.frame.point(x.exact, y if maths.isfinite(y) else 0), fill)

    def _pill(self, f: Activation, runs: Sequence[Run], at: Point, fill: str) -> None:
        sheet, (x, y) = self.sheet, at
        width, height = sheet.measure_runs(runs, 1.1) + sheet.em, 1.8 * sheet.em
        aside = width / 2 - sheet.em  # most curves rise, which leaves room below right and above left
        centres = [
            (x + side * aside, y + side * rows * 1.2 * height) for rows in (1, 2, 3) for side in (1, -1)
        ]
        centres += [
            (x + side * (width / 2 + sheet.em), y + rows * height) for rows in (0, 1, -1) for side in (1, -1)
        ]
        area, heights = self.frame.rect, plotting.sampled(f, self.frame.x, self.slope).tolist()

        def clear_of_the_curve(centre: Point) -> bool:
            rect = Rect.around(*centre, width, height).moved_inside(area)
            first, last = ((edge - area.x) / area.w * (len(heights) - 1) for edge in (rect.x, rect.right))
            under = heights[int(first) : maths.ceil(last) + 1]
            return self.frame.py(max(under)) > rect.bottom or self.frame.py(min(under)) < rect.y

        if rect := self.placer.place(width, height, chain(filter(clear_of_the_curve, centres), centres)):
            sheet.box(rect, fill)
            sheet.runs(rect.cx, rect.cy, runs, 1.1, "centre")

    def note(self, text: str, tone: str, centres: Sequence[Point]) -> None:
        sheet = self.sheet
        if rect := self.placer.place(sheet.measure(text) + 0.6 * sheet.em, 1.4 * sheet.em, centres):
            sheet.box(rect, "card")
            sheet.text(rect.cx, rect.cy, text, tone, align="centre")
