"""The loss against two weights as contours, with the path of every entrant that lies on them."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from actviz.core.activation import MAX_ABS
from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.pages.shape.landscape import Axes, ContourMap, fine_map, finished_map, rough_map
from actviz.state.pages.shape.landscape_update import hides_step
from actviz.state.schema.landscape import MIN_SPAN
from actviz.state.terms import LOSS, NamedTerm
from actviz.state.training.descent import Descent, amend_landscape
from actviz.state.training.surface import Pair, Surface
from actviz.ui.kit.axes import Curve, Frame, Span
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.jobs import Job, Pause
from actviz.ui.kit.markers import marker, place_marks, stroke
from actviz.ui.kit.shapes import Path, Point, Rect, Shape
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look
from actviz.ui.pages.shape.landscape.base_plot import LandscapePlot, draw_arrow, draw_point, edge_point
from actviz.ui.pages.shape.landscape.controls import entrant_labels
from actviz.ui.pages.shape.landscape.zoomed import Zoomed
from actviz.ui.pages.shape.views import HEADING_SIZE, HEADING_Y
from actviz.ui.training.entrants import entrant_tones

_DELAY = 30  # ms, in which the window shows the rough map
_ZOOM_REST = 70  # ms more, in which the wheel may turn on
_STEP = N_("{name}: step {number}")
_ON_PATH = N_("Where the two weights stood after so many steps. Step 0 is the start.")


class _Map(NamedTuple):
    surface: Surface
    axes: Axes
    contours: ContourMap


class _Entrant(NamedTuple):
    descent: Descent
    tone: str
    name: str


def _shades(look: Look) -> tuple[str, str]:
    """Of the lowest and the highest loss."""
    return look.colour("card"), look.tint(look.tint("accent", 0.35, "positive"), 0.3)


@lru_cache(maxsize=8)
def _contours(look: Look, frame: Frame, contours: ContourMap) -> Shape:
    def to_pixels(points: Array) -> tuple[Point, ...]:
        return tuple(zip(map(frame.px, points[:, 0].tolist()), frame.pys(points[:, 1]).tolist(), strict=True))

    sheet, (low, high), count = Sheet(look), _shades(look), len(contours.bands)
    sheet.box(frame.rect, "axis", radius=0)  # it shows where the loss is undefined
    for index, band in enumerate(contours.bands):
        shade = look.tint(high, index / (count - 1) if count > 1 else 0.5, low)
        for polygon in band:
            sheet.path(to_pixels(polygon), shade)
    sheet.shapes += [Path(to_pixels(line), "", look.tint("muted", 0.7), 1) for line in contours.lines]
    return sheet.group(frame.rect)


def _draw_cross(sheet: Sheet, at: Point) -> None:
    (x, y), arm = at, 0.5 * sheet.em
    sheet.rule((x - arm, y), (x + arm, y), "ink", 0.13)
    sheet.rule((x, y - arm), (x, y + arm), "ink", 0.13)


@lru_cache(maxsize=2)
def _key_chips(look: Look, has_lowest: bool) -> list[Chip]:
    chips, square = [], Rect.around(0, 0, look.em, look.em)
    for text, shade in zip((_("low loss"), _("high loss")), _shades(look), strict=True):
        (swatch := Sheet(look)).box(square, shade, "axis", 0.05, 0.15)
        chips.append(Chip(text, key=swatch.shapes[0], term=LOSS))
    _draw_cross(cross := Sheet(look), (0, 0))
    lowest = Chip(_("lowest point"), key=cross.group(square), term=N_("The smallest loss on this map."))
    return [*chips, lowest] if has_lowest else chips


class ContourPlot(LandscapePlot):
    """Of the index-th surface. A rough map shows at once, or in a zoom the last one, and a job refines it."""

    margins = (2.6, 2.1, 0.5, 1.9 + LINE)
    zoomable = True

    def __init__(self, store: Store, index: int) -> None:
        self._index = index
        self._mapped: tuple[Surface, Axes] | None = None
        self._map: _Map | None = None
        super().__init__(store, N_("The loss against two weights"))
        self.runner = JobRunner(self)

    def _surface(self) -> Surface:
        surfaces = self.descents.surfaces
        return surfaces[min(self._index, len(surfaces) - 1)]

    def spans(self) -> tuple[Span, Span]:
        return self.axes

    def point_at(self, x: float, y: float) -> Pair:
        return x, y

    def moved(self, x: Span, y: Span) -> None:
        """The start stays in view."""
        start = self.descents.entrants[0].start
        shifts = (
            value - min(high, max(low, value)) for value, (low, high) in zip(start, (x, y), strict=True)
        )
        axes = tuple((low + shift, high + shift) for (low, high), shift in zip((x, y), shifts, strict=True))
        if all(high - low >= 10 * MIN_SPAN and max(-low, high) <= MAX_ABS for low, high in axes):
            self.store.view(amend_landscape(self.store.scene, axes=axes))

    # The map

    def sync(self) -> None:
        surface, axes = wanted = self._surface(), self.axes
        if self._mapped != wanted:
            self._mapped = wanted
            if self.store.look.bare:
                self._map = _Map(surface, axes, finished_map(*wanted))
            else:
                if not (self._map and self._map.surface is surface):
                    self._map = _Map(surface, axes, rough_map(*wanted))
                self.runner.start(self._refine(surface, axes), delay=_DELAY)
        super().sync()

    def _refine(self, surface: Surface, axes: Axes) -> Job[None]:
        if self._map and self._map.axes != axes:
            yield Pause(_ZOOM_REST)
            yield from self._show_map(_Map(surface, axes, rough_map(surface, axes)))
        yield from self._show_map(_Map(surface, axes, (yield from fine_map(surface, axes))))

    def _show_map(self, new: _Map) -> Job[None]:
        yield Pause(1)  # so that no turn both computes and draws
        self._map = new
        self.invalidate()
        yield Pause(1)

    def _draw_map(self, sheet: Sheet, frame: Frame) -> ContourMap:
        assert self._map
        _surface, axes, contours = self._map
        drawn_in = Frame(frame.rect, *axes)
        shape = _contours(sheet.look, drawn_in, contours)
        if drawn_in != frame:
            sheet.box(frame.rect, "well", radius=0)
            shape = Zoomed(shape, drawn_in, frame)
        sheet.shapes.append(shape)
        return contours

    def _entrants(self) -> list[_Entrant]:
        """Those whose paths lie on this surface."""
        scene = self.store.scene
        tones, names = entrant_tones(scene.model, scene.shape.landscape.rivals), entrant_labels(scene)
        return [
            _Entrant(each, tones[k], names[k])
            for k, each in enumerate(self.descents.entrants)
            if each.surface is self._surface()
        ]

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        contours = self._draw_map(sheet, frame)
        self.draw_axis_names(sheet, frame, self.symbol(1))
        shown = self._entrants()
        for descent, tone, _name in reversed(shown):
            self._draw_path(sheet, frame, descent, tone)
        if contours.lowest:
            _draw_cross(sheet, frame.point(*contours.lowest))
        self._draw_ends(sheet, frame, shown)
        self._draw_heading(sheet, shown)
        self._draw_legend(sheet, frame, shown, contours)

    def _draw_legend(self, sheet: Sheet, frame: Frame, shown: list[_Entrant], contours: ContourMap) -> None:
        """Of the shades, both keys show or neither."""
        look, named = sheet.look, shown if len(shown) > 1 else []
        names = [
            Chip(name, key=stroke(look, tone, 0.2), tone=tone, bold=True) for _descent, tone, name in named
        ]
        area = Rect(frame.rect.x, sheet.rect.bottom - LINE * look.em, frame.rect.w, LINE * look.em)
        (line,) = wrap_chips(sheet, [*names, *_key_chips(look, contours.lowest is not None)], area.w, 1)
        draw_chips(sheet, [names if len(line) == len(names) + 1 else line], area)

    def _draw_heading(self, sheet: Sheet, shown: list[_Entrant]) -> None:
        y, room = HEADING_Y * sheet.em, sheet.rect.w
        if len(self.descents.surfaces) > 1:
            names = ", ".join(name for _each, _tone, name in shown)
            sheet.text(self.frame.rect.x, y, names, shown[0].tone, HEADING_SIZE, True, fit=self.frame.rect.w)
            return
        room -= sheet.text(
            0, y, _("Two weights: the path that training takes"), size=HEADING_SIZE, bold=True, fit=room
        )
        hint = _("Click to start somewhere else")
        if sheet.look.editing and sheet.measure(hint) < room - 1.5 * sheet.em:
            sheet.text(self.frame.rect.right, y, hint, "muted", align="right")

    # The paths

    def clouds(self) -> list[Cloud]:
        """The latest steps come first, because they lie on top."""
        steps, em = self.descents.steps, self.store.look.em
        dots = {
            NamedTerm.of(_STEP, _ON_PATH, name=name, number=number): self.frame.point(*point)
            for descent, _tone, name in self._entrants()
            for number, point in reversed(list(enumerate(descent.path(steps))))
            if self.frame.contains(*point) or number == steps
        }
        return [Cloud(list(dots), list(dots.values()), em, em)]

    def _draw_path(self, sheet: Sheet, frame: Frame, descent: Descent, tone: str) -> None:
        look, path = sheet.look, descent.path(self.descents.steps)
        if len(path) > 1:
            sheet.shapes.append(
                Curve(frame, np.transpose(path).tobytes(), look.colour(tone), look.stroke(0.13))
            )
        dots: list[Point] = []
        for at in (frame.point(*point) for point in path[1:] if frame.contains(*point)):
            if not dots or math.dist(at, dots[-1]) > 0.4 * sheet.em:  # closer ones would only hide the line
                dots.append(at)
        if dots:
            sheet.shapes.append(place_marks(marker(look, 0, tone, 0.23 * sheet.em), *dots))
        if len(path) > 1 and frame.contains(*path[0]):
            sheet.disc(*frame.point(*path[0]), 0.36 * sheet.em, "card", "ink", 0.11)

    def _draw_ends(self, sheet: Sheet, frame: Frame, shown: list[_Entrant]) -> None:
        """Where each stands, and the next step of the first."""
        scene, steps = self.store.scene, self.descents.steps
        for k, (descent, tone, _name) in reversed(list(enumerate(shown))):
            now, following = descent.path(steps)[-1], descent.path(steps + 1)[-1]
            at = frame.point(*now)
            if not frame.contains(*now):  # it waits at the edge
                sheet.disc(*at, 0.4 * sheet.em, "card", tone, 0.14)
                continue
            if (k == 0 or not steps) and not (hides_step(scene, 0) or hides_step(scene, 1)):
                draw_arrow(sheet, at, edge_point(frame, now, following), tone)
            if k == 0:
                draw_point(sheet, at)
            else:
                sheet.disc(*at, 0.45 * sheet.em, tone, "card")
