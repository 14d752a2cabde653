"""The plane at one stage, or on its way from one to the next."""

import math
from functools import lru_cache

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent

from actviz.core.arrays import Array, BoolArray
from actviz.i18n import N_
from actviz.state.masks import masks_of
from actviz.state.network.space_stages import SpaceStage, stages
from actviz.state.notation import Run
from actviz.state.pages.shape import convex
from actviz.state.pages.shape.space import (
    Warp,
    class_scores,
    feature_plane,
    line_ends,
    shown_units,
    turn_of,
    warp_of,
)
from actviz.state.terms import unit_term
from actviz.state.training.data import Task, data_of, row_of, task_of
from actviz.state.training.edits import with_row
from actviz.state.training.map import plane_of
from actviz.ui.kit.axes import Span
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.markers import Scatter, followed_ring, marker, place_marks
from actviz.ui.kit.shapes import Path, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, series_tone
from actviz.ui.network.names import as_symbol
from actviz.ui.pages.shape.curve_bundle import CurveBundle
from actviz.ui.pages.shape.space.camera import Camera, draw_axes, fit_span
from actviz.ui.pages.shape.space.headings import stage_heading
from actviz.ui.pages.shape.space.polygon import LargePolygon
from actviz.ui.pages.shape.views import draw_heading
from actviz.ui.training.points import point_cloud, row_at

CREASE_TONE = "series3"
_MAX_STRETCH = 1.8
_MAX_BORDERED_CLASSES = 12
_FADE = 0.25  # of the way to the next stage, in which a stage's axes and regions fade out
_TINT = 0.14
_RINGED = N_("The ring marks the network’s input. Click a point to make it the input.")


class SpacePlot(Canvas):
    """A click on a point makes it the network's input."""

    max_points = 400
    """Past this, only every second or third is drawn, and so on. More would be a blot."""

    def __init__(self, store: Store, name: str, position: float = 0) -> None:
        self._position = position
        self._spans: dict[tuple[SpaceStage, tuple[int, ...]], tuple[Span, ...]] = {}
        self.places: Array = np.empty((0, 2))
        """Of the task's `drawn_rows`, in pixels."""
        super().__init__(store, name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def position(self) -> float:
        return self._position

    def depends(self) -> object:
        scene, space = self.store.scene, self.store.scene.shape.space
        view = self.position(), space.units, space.turn, _is_dragging()
        return scene.model, scene.masked, task_of(self.store.work), view

    def area(self) -> Rect:
        """The room for the picture, inside the heading and the axes' labels."""
        em = self.store.look.em
        return Rect(2.2 * em, 3.5 * em, max(1, self.width() - 4.2 * em), max(1, self.height() - 5 * em))

    def camera(self, stage: SpaceStage) -> Camera:
        scene, area = self.store.scene, self.area()
        units, turn = shown_units(scene, stage.layer), turn_of(scene, stage)
        if stage.layer >= 0 and scene.model.layers[stage.layer].function.name == "identity":
            stage = stage._replace(is_sum=True)  # it moves nothing, so neither may its axes
        if stage.layer < 0:
            plane = feature_plane(plane_of(self.store.work))
            spans: tuple[Span, ...] = plane.x, plane.y
        else:
            if not (_is_dragging() and (stage, units) in self._spans):
                self._spans[stage, units] = _fit_spans(warp_of(self.store.work), stage, units)
            spans = self._spans[stage, units]
        if len(units) == 3:  # its corners leave room for the labels
            area = area._replace(y=area.y - 1.4 * self.store.look.em, h=area.h + 1.4 * self.store.look.em)
        stretch = 1 if stage.layer < 0 or (stage.is_sum and len(units) == 2) else _MAX_STRETCH
        rect = Rect.around(area.cx, area.cy, min(area.w, stretch * area.h), min(area.h, stretch * area.w))
        return Camera(rect.rounded(), spans, turn)

    def nearest_stage(self) -> SpaceStage:
        return stages(self.store.scene.model)[round(self.position())]

    @np.errstate(all="ignore")
    def draw(self, sheet: Sheet) -> None:
        if not _is_dragging():
            self._spans.clear()  # the next drag must not find those of another network
        work, position, stage = self.store.work, self.position(), self.nearest_stage()
        warp, camera, look = warp_of(work), self.camera(stage), sheet.look
        strength = max(0, 1 - abs(position - round(position)) / _FADE)
        scores = self.scores(stage, camera) if strength else None
        *pixels, followed = np.split(self._pixels(warp), warp.ends)
        grid, self.places, border, creases, facets = pixels
        if scores and not camera.is_solid:
            for index, region in enumerate(convex.regions(*scores)):
                if len(region):
                    sheet.path(camera.polygon(region), look.tint(series_tone(index), _TINT * strength))
        if strength:
            draw_axes(sheet, camera, self._axis_names(stage), strength)
        if position <= 2:  # later layers fold the facets again
            self._draw_facets(sheet, facets, warp.units_off)
        self._draw_lines(sheet, line_ends(grid) if position <= 1 else grid, look.tint("muted", 0.48), 0)
        self._draw_lines(sheet, creases, look.colour(CREASE_TONE), 0.11)
        if not (scores and strength == 1 and not camera.is_solid):
            self._draw_lines(sheet, border, look.colour("ink"), 0.13)
        self._draw_points_and_borders(sheet, camera, scores, strength)
        if np.isfinite(followed).all() and sheet.rect.grow(-sheet.em).contains(*followed[0]):
            sheet.shapes.append(
                place_marks(followed_ring(look, self._radius() / sheet.em + 0.6), followed[0])
            )
            if row_of(data_of(work), work.scene.model.inputs) is None:
                sheet.term(_RINGED, Rect(followed[0, 0], followed[0, 1], 0, 0).grow(0.75 * sheet.em))
        self.draw_heading(sheet)

    def draw_heading(self, sheet: Sheet, room: float | None = None) -> None:
        stage = stages(self.store.scene.model)[math.ceil(self.position())]
        draw_heading(sheet, self.heading(stage), room or sheet.rect.w)

    def heading(self, stage: SpaceStage) -> str:
        return stage_heading(self.store.work, stage, brief=True)

    def scores(self, stage: SpaceStage, camera: Camera) -> tuple[Array, Array] | None:
        """For normalised points, if the stage has straight borders and all its units are shown."""
        model = self.store.scene.model
        scores = class_scores(model, stage)
        if not scores or scores[0].shape[1] != len(camera.spans) or len(scores[1]) > _MAX_BORDERED_CLASSES:
            return None
        if camera.is_solid and len(scores[1]) > 2:  # several panes would hide each other
            return None
        weights, biases = scores
        if stage.layer < 0 and model.scaling:
            weights = weights / model.scaling.spread
            biases = biases - weights @ model.scaling.mean
        return camera.normalise_scores(weights, biases)

    def _pixels(self, warp: Warp) -> Array:
        """Of the warp's points, and last of the network's input."""
        below, share = divmod(self.position(), 1)
        start, *end = stages(self.store.scene.model)[int(below) : int(below) + (2 if share else 1)]
        pixels = self._stage_pixels(warp, start)
        return pixels + share * (self._stage_pixels(warp, end[0]) - pixels) if end else pixels

    def _stage_pixels(self, warp: Warp, stage: SpaceStage) -> Array:
        scene, units = self.store.scene, shown_units(self.store.scene, stage.layer)
        model, masks = scene.model, masks_of(scene)
        own = stage.of(np.array(model.inputs), model.trace.u, model.trace.z)[list(units)]
        kind = "input" if stage.layer < 0 else "u" if stage.is_sum else "z"
        keys = [f"{kind}:{max(0, stage.layer)}:{unit}" for unit in units]
        if any(map(masks.hides, own.tolist(), keys)):
            own = own * np.nan
        return self.camera(stage).pixels(np.vstack([warp.at(stage)[:, units], own])).clip(-1e4, 1e4)

    def _axis_names(self, stage: SpaceStage) -> tuple[Run, ...]:
        scene, notation = self.store.scene, self.store.look.notation
        if stage.layer < 0:
            names = (as_symbol(name) or Run(name) for name in map(str, scene.model.input_names))
            return tuple(replace(name, term=unit_term((-1, unit))) for unit, name in enumerate(names))
        symbol = notation.u if stage.is_sum else notation.z
        return tuple(symbol(stage.layer, unit) for unit in shown_units(scene, stage.layer))

    def _draw_facets(self, sheet: Sheet, pixels: Array, units_off: tuple[int, ...]) -> None:
        """Like folded paper: a facet is darker for each unit that is off there."""
        outlines = np.split(pixels, np.isnan(pixels[:, 0]).nonzero()[0] + 1)
        for outline, count in zip(outlines, units_off, strict=False):
            if len(outline) > 3:
                fill = _translucent(sheet.look, CREASE_TONE, 0.04 + 0.1 * count)
                sheet.shapes.append(Path(tuple(map(tuple, outline[:-1].tolist())), fill))

    def _draw_lines(self, sheet: Sheet, pixels: Array, colour: str, width: float) -> None:
        if len(pixels):
            rect, thickness = self.area().grow(sheet.em), width and sheet.look.stroke(width)
            sheet.shapes.append(CurveBundle(rect, pixels.T.tobytes(), colour, thickness))

    def _draw_points_and_borders(
        self, sheet: Sheet, camera: Camera, scores: tuple[Array, Array] | None, strength: float
    ) -> None:
        """In a cube, the border between two classes is a pane that veils the points behind it."""
        behind, look = np.zeros(len(self.places), np.bool_), sheet.look
        if scores and camera.is_solid:
            warp, normal = warp_of(self.store.work), np.diff(scores[0], axis=0)[0]
            points = camera.normalise(warp.split(warp.at(self.nearest_stage())).points)
            behind = (points @ normal + np.diff(scores[1])) * (normal @ camera.towards_viewer) < 0
            self._draw_points(sheet, behind)
        pane, edge = (_translucent(look, "axis", 0.25 * strength), "axis") if camera.is_solid else ("", "ink")
        for piece in convex.borders(*scores) if scores else ():
            sheet.shapes.append(
                LargePolygon(
                    tuple(camera.polygon(piece)),
                    pane,
                    _translucent(look, edge, strength),
                    look.stroke(0.08 if pane else 0.18),
                )
            )
        self._draw_points(sheet, ~behind)

    def _draw_points(self, sheet: Sheet, chosen: BoolArray) -> None:
        task, radius = task_of(self.store.work), self._radius()
        every = math.ceil(len(chosen) / self.max_points)
        chosen = chosen & np.isfinite(self.places[:, 0] + self.places[:, 1])
        for index, hollow, members in _point_kinds(task):
            if len(places := self.places.compress(chosen & members, axis=0)):
                mark = marker(sheet.look, index, series_tone(index), radius, hollow)
                sheet.shapes.append(Scatter(mark, places[::every].tobytes()))

    def _radius(self) -> float:
        area, em = self.area(), self.store.look.em
        radius = math.sqrt(min(area.w, area.h) * em) / 3.4 / len(self.places) ** 0.25
        return round(4 * max(0.17 * em, min(radius, 0.85 * em))) / 4

    def clouds(self) -> list[Cloud]:
        return [point_cloud(task_of(self.store.work), self.places, self._radius() + 0.4 * self.store.look.em)]

    def row_at(self, event: QMouseEvent) -> int | None:
        return row_at(
            task_of(self.store.work), self.clouds()[0], (event.position().x(), event.position().y())
        )

    def cursor_at(self, event: QMouseEvent) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor if self.row_at(event) is None else Qt.CursorShape.PointingHandCursor

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(self.cursor_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (row := self.row_at(event)) is not None:
            self.store.edit(with_row(self.store.work, row))


@lru_cache(maxsize=2)
def _point_kinds(task: Task) -> list[tuple[int, bool, BoolArray]]:
    """A class, whether they are test points, and which of the drawn rows those are."""
    classes, tested = task.data.y[task.drawn_rows], np.isin(task.drawn_rows, task.test_rows)
    return [
        (index, hollow, (classes == index) & (tested == hollow))
        for hollow in (False, True)
        for index in range(len(task.data.classes))
    ]


def _translucent(look: Look, tone: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{look.colour(tone)[1:]}"


def _is_dragging() -> bool:
    """Meanwhile the axes hold still."""
    return QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton


@lru_cache(maxsize=8)
def _fit_spans(warp: Warp, stage: SpaceStage, units: tuple[int, ...]) -> tuple[Span, ...]:
    """The sums share one scale, or the axes would change the stretch that they are to show."""
    spans = tuple(map(fit_span, warp.at(stage)[: warp.ends[1], units].T))
    if not stage.is_sum:
        return spans
    width = max(high - low for low, high in spans)
    return tuple(((low + high - width) / 2, (low + high + width) / 2) for low, high in spans)
