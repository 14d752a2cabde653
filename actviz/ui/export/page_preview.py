"""The first pages of an export: drawing them for a request, and showing them in the window."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter

from actviz.i18n import N_, _
from actviz.state.network.space_stages import at_last_stage
from actviz.state.practice.exercise import make_exercise
from actviz.state.schema.scene import Work
from actviz.ui.export import writers
from actviz.ui.export.request import ExportRequest, whole_lesson
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.shapes import Rect, Shape
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import THEMES
from actviz.ui.scene import render
from actviz.ui.scene.render import RenderedPart, Rendering, SceneRenderer


class PagePreview(Canvas):
    """The renderings of a request, side by side and as large as fits."""

    background = "window"

    def __init__(self, store: Store, request: Callable[[], ExportRequest]) -> None:
        super().__init__(store, N_("Preview"), interactive=False)
        self._request = request
        self._rendered: tuple[ExportRequest, tuple[Rendering, ...] | str] | None = None
        self._renderer: SceneRenderer | None = None
        self._renderer_made_for: object = None

    def renderings(self) -> tuple[Rendering, ...] | str:
        """The pages, or why there are none."""
        request = self._request()._replace(worksheets=1, animation="")
        if not self._rendered or self._rendered[0] != request:
            self._rendered = request, ""  # rendering lays the window out, whose buttons then ask again
            try:
                self._rendered = request, self._render(request)
            except ValueError as error:
                self._rendered = request, str(error)
        return self._rendered[1]

    def _render(self, request: ExportRequest) -> tuple[Rendering, ...]:
        work = writers.apply_options(request, request.work.scene)
        return (self._renderer_for(request, work).rendering(work),)

    def _renderer_for(self, request: ExportRequest, work: Work) -> SceneRenderer:
        """It is kept while the preview shows, since building a page takes longer than laying it out anew."""
        size, subject = writers.figure_size(request), (request.settings, request.panel)
        if not self._renderer or self._renderer_made_for != subject:
            self._close_renderer()
            self._renderer = SceneRenderer(work, request.settings, size, request.panel)
            self._renderer_made_for = subject
        self._renderer.resize(size)
        return self._renderer

    def _close_renderer(self) -> None:
        if self._renderer:
            self._renderer.close()
        self._renderer = None

    def hideEvent(self, event: QHideEvent) -> None:
        self._close_renderer()
        super().hideEvent(event)

    def depends(self) -> tuple[Rendering, ...] | str:
        return self.renderings()

    def draw(self, sheet: Sheet) -> None:
        renderings, room = self.renderings(), sheet.rect.grow(-2)
        if isinstance(renderings, str):
            sheet.paragraph(
                Rect.around(room.cx, room.cy, 0.6 * room.w, 8 * sheet.em), renderings, "error", 1.2
            )
            return
        max_size = QSize(int((room.w + sheet.em) / len(renderings) - sheet.em), int(room.h))
        size = renderings[0].size.scaled(max_size, Qt.AspectRatioMode.KeepAspectRatio)
        pitch = size.width() + sheet.em
        for index, rendering in enumerate(renderings):
            x, y = room.cx + (index - len(renderings) / 2) * pitch + sheet.em / 2, room.cy - size.height() / 2
            _draw_page(sheet, Rect(round(x), round(y), size.width(), size.height()), rendering)


class WorksheetPreview(PagePreview):
    def _render(self, request: ExportRequest) -> tuple[Rendering, ...]:
        from actviz.ui.export.worksheets import ExercisePages

        exercise = make_exercise(request.work.scene, request.seed, 1, request.backward)
        paper = ExercisePages(exercise, request.settings.notation)
        first, *later = paper.worksheet()
        return first, *(later[-1:] if request.backward else ()), paper.key()[0]


class LessonPreview(PagePreview):
    """Its first scene. The page is blank while that trains."""

    def __init__(self, store: Store, request: Callable[[], ExportRequest]) -> None:
        super().__init__(store, request)
        self._runner = JobRunner(self)
        self._trained: Work | None = None

    def _render(self, request: ExportRequest) -> tuple[Rendering, ...]:
        from actviz.ui.export.planned_runs import awaits_training, train_as_planned

        work = self._trained or Work.at(whole_lesson(request.work))
        work = replace(work, scene=at_last_stage(work.scene))
        if not awaits_training(work):
            return super()._render(request._replace(work=work))
        if not self._runner.busy:
            self._runner.start(train_as_planned(work), self._show_trained)
        return (render.blank(writers.figure_size(request)),)

    def _show_trained(self, work: Work) -> None:
        self._trained, self._rendered = work, None
        self.store.announce()

    def hideEvent(self, event: QHideEvent) -> None:
        self._runner.cancel()
        self._trained = self._rendered = None
        super().hideEvent(event)


def _draw_page(sheet: Sheet, rect: Rect, rendering: Rendering) -> None:
    """A shape for each part, so that a notice on top has only what lies under it painted again."""
    sheet.box(rect, rendering.background, radius=0)
    sheet.box(rect.grow(1), stroke="axis", width=0, radius=0)
    sheet.shapes += [
        _ScaledPart(rect.x, rect.y, rect.w / rendering.extent.width(), part) for part in rendering.parts
    ]
    if not rendering.parts:
        sheet.text(rect.cx, rect.cy, _("Computing…"), THEMES["light"]["muted"], 1.4, align="centre")


class _ScaledPart(Shape, frozen=True):
    """A part of a rendering whose corner is at `x`, `y`."""

    x: float
    y: float
    scale: float
    part: RenderedPart

    def bounds(self) -> Rect:
        rect = self.part.rect
        left, top, width, height = (self.scale * n for n in (rect.x(), rect.y(), rect.width(), rect.height()))
        return Rect(self.x + left, self.y + top, width, height).grow(1)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.translate(self.x, self.y)
        painter.scale(self.scale, self.scale)
        self.part.paint(painter)
        painter.restore()
