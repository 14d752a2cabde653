"""The plots of f and f′. They share one x axis, because both read it from the scene."""

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent

from actviz.core.activation import MAX_ABS, Activation
from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state import plotting
from actviz.state.figure import Figure
from actviz.state.masks import PROBE_SLOPE, PROBE_VALUE, masks_of
from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.working import Figures
from actviz.state.pages.explore.spread import squash
from actviz.state.schema.base import Function
from actviz.state.terms import Term, unit_term
from actviz.ui.kit.axes import Frame, Span, activation_curve
from actviz.ui.kit.chips import LINE, Chip, Lines, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.live import Explanation
from actviz.ui.kit.masks import is_hidden, offer_mask, reveal
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Line, Point, Rect
from actviz.ui.kit.sheet import Sheet, part
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import function_tones
from actviz.ui.network.explanations import explain_term
from actviz.ui.pages.explore.curve_marks import Curves, Marks
from actviz.ui.pages.explore.histograms import draw_histograms
from actviz.ui.pages.explore.plot_tools import PlotTools

_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_THICK, _THIN = 0.24, 0.12  # em
_ROOM_FOR_LABEL = 70  # em² of a plot
_UNIT_DOT = N_("Its dot stands at its sum. The height is its output on f, and its slope on f′.")


def _widths(ys: Array, area: Rect, em: int) -> list[float]:
    """Of each curve in em, the top one first. One that lies mostly under another is a band around it."""
    widths = [_THICK]
    if len(ys) > 1:
        seen = (area.y <= ys) & (ys <= area.bottom)
        shared = ((abs(ys[:, None] - ys) < 0.12 * em) & seen[:, None]).sum(axis=2)
        for under in (shared > 0.75 * seen.sum(axis=1)[:, None]).tolist()[1:]:
            above = [width for width, hides in zip(widths, under, strict=False) if hides]
            widths.append(max(above) + 0.44 if above else _THIN)
    return widths


def _compared_curves(function: Function, pins: tuple[Function, ...]) -> list[tuple[Function, str]]:
    """The function, then the pins that differ from it, each with its tone."""
    if not pins:
        return [(function, "accent")]
    compared = list(dict.fromkeys((*pins, function)))
    tones = dict(zip(compared, function_tones([each.name for each in compared]), strict=True))
    return [(function, tones.pop(function)), *tones.items()]


def _short_names(functions: list[Function]) -> list[str]:
    """Without the parameters, unless they tell two apart."""
    names = [f.name for f in functions]
    return [f.title if names.count(f.name) == 1 else f.label() for f in functions]


@part
def _draw_curves(sheet: Sheet, frame: Frame, curves: Curves, slope: bool) -> Array:
    """Returns their heights in pixels, at evenly spaced places."""
    heights = np.array([plotting.sample_curve(f, frame.x, slope) for f, _tone in curves])
    ys = frame.pys(heights.clip(-1e12, 1e12))  # so that no arithmetic on them overflows
    # Pins lie beneath, because a thin line on a thick one would blend into a third colour.
    for (f, tone), width in reversed([*zip(curves, _widths(ys, frame.rect, sheet.em), strict=True)]):
        colour = sheet.look.tint(tone, 0.55) if width > _THICK else tone
        sheet.shapes += activation_curve(sheet.look, frame, f, colour, width, slope)
    return ys


class FunctionPlot(Plot):
    """Drag the curve to probe it, or the background to pan. The wheel zooms, and a double click resets."""

    zoomable = True

    def __init__(self, store: Store, slope: bool) -> None:
        self.slope, self._mask = slope, PROBE_SLOPE if slope else PROBE_VALUE
        self._unit_dots: tuple[int, dict[int, Point]] = (0, {})
        """The layer that is drawn, and where its units stand."""
        super().__init__(store, N_("Plot of f′(x)") if slope else N_("Plot of f(x)"))
        self._legend: Lines = []
        self._tools = None if slope else PlotTools(store)
        if self._tools:
            self._tools.setParent(self)
            self._tools.editor_only()

    def restyle(self) -> None:
        super().restyle()
        if self._tools:
            self._tools.move(self.store.look.px(6), self.store.look.px(0.7))

    def depends(self) -> object:
        scene = self.store.scene
        layer = scene.explore.linked_layer(scene.model)
        feeding = scene.model.layers[: (layer or 0) + 1]
        return (
            feeding,
            scene.model.inputs,
            scene.model.scaling,
            scene.model.sizes,
            scene.explore,
            scene.filled,
            masks_of(scene),
        )

    def explain(self, term: Term) -> Explanation:
        return explain_term(self.store.work, self.store.look.notation, term, _(_UNIT_DOT))

    def clouds(self) -> list[Cloud]:
        (layer, points), side = self._unit_dots, 0.7 * self.store.look.em
        dots = {
            unit_term((layer, j)): self.frame.point(*at)
            for j, at in points.items()
            if self.frame.contains(*at)
        }
        return [Cloud(list(dots), list(dots.values()), side, side)]

    def spans(self) -> tuple[Span, Span]:
        axes = plotting.axes(self.store.scene)
        return axes.x, axes.slope if self.slope else axes.value

    def _function(self) -> Activation:
        return focus.function(self.store.scene).activation

    def draw_under(self, sheet: Sheet, frame: Frame) -> None:
        explore = self.store.scene.explore
        for inactive, start, end in plotting.flat_ranges(self._function(), frame.x) if explore.shade else ():
            fill = sheet.look.tint("muted", 0.2) if inactive else sheet.look.tint("accent", 0.1)
            sheet.box(
                frame.rect._replace(x=frame.px(start), w=frame.px(end) - frame.px(start)), fill, radius=0
            )
        if explore.spread and not self.slope:
            draw_histograms(sheet, frame, squash(self._function(), explore.spread))

    def _is_alone(self) -> bool:
        return self.store.scene.filling_card("explore") == "function"

    def data_rect(self, sheet: Sheet) -> Rect:
        """The outputs' histogram stands beside f. Under f, the slope keeps the same x axis."""
        rect, explore = super().data_rect(sheet), self.store.scene.explore
        self._legend = self._wrap_legend(sheet) if explore.pins and not self.slope else []
        if self._legend:
            rect = rect._replace(h=max(1, rect.h - sheet.look.px(LINE * len(self._legend))))
        narrower = explore.spread and not (self.slope and self._is_alone())
        return rect._replace(w=max(1, round(rect.w - max(0.25 * rect.w, 4 * sheet.em)))) if narrower else rect

    def _is_crowded(self, sheet: Sheet, curves: int) -> bool:
        """Whether it lacks room for their names and two readouts."""
        return sheet.rect.w * sheet.rect.h < (curves + 2) * _ROOM_FOR_LABEL * sheet.em**2

    def _wrap_legend(self, sheet: Sheet) -> Lines:
        """It stands under the plot of f, and serves both plots. Empty if names fit beside the curves."""
        current, *pins = _compared_curves(focus.function(self.store.scene), self.store.scene.explore.pins)
        if not self._is_crowded(sheet, 1 + len(pins)):
            return []
        curves, ends = [*pins, current], ((-0.5 * sheet.em, 0), (0.5 * sheet.em, 0))
        chips = [
            Chip(name, key=Line(*ends, sheet.look.colour(tone), _THICK * sheet.em), tone=tone, bold=True)
            for name, (_f, tone) in zip(_short_names([f for f, _tone in curves]), curves, strict=True)
        ]
        return wrap_chips(sheet, chips, sheet.rect.w, len(chips))

    def draw_data(self, sheet: Sheet, frame: Frame) -> None:
        function, explore = focus.function(self.store.scene), self.store.scene.explore
        curves = _compared_curves(function, explore.pins)
        activations = tuple((each.activation, tone) for each, tone in curves)
        marks = Marks(sheet, frame, self.slope, _draw_curves(sheet, frame, activations, self.slope))
        marks.draw_ends(activations)
        marks.draw_title(self._tools.width() + sheet.em if self._tools and sheet.look.editing else 0)
        self._draw_readings(marks, function.activation, list(activations[1:]))
        if self._legend:
            draw_chips(sheet, self._legend, sheet.rect._replace(y=frame.rect.bottom + 1.7 * sheet.em))
        elif explore.pins and not self._is_crowded(sheet, len(curves)):
            functions = [f for f, _tone in curves]
            names = _short_names(functions) if self.slope else [f.label() for f in functions]
            marks.draw_names(names, [tone for _f, tone in curves])
        self._draw_notes(marks, function.activation)

    def _draw_readings(self, marks: Marks, f: Activation, pins: list[tuple[Activation, str]]) -> None:
        explore, notation = self.store.scene.explore, self.store.look.notation
        x, masks = explore.probe, masks_of(self.store.scene)
        hidden = x is not None and is_hidden(self.store, self._mask)
        if marks.frame.rect.h < 4 * marks.sheet.em * len(pins):  # their names need the room
            pins = []
        if x is not None:
            marks.sheet.spot(None, marks.frame.rect, mask=self._mask)
            hidden_text = hidden and notation.fixed(marks.height(f, x))
            heights = ((pin, marks.height(pin[0], x)) for pin in pins)
            pins = [pin for pin, y in heights if notation.fixed(y) != hidden_text and not masks.hides(y)]
            marks.draw_probe(
                f, x, pins, dot=not hidden, tangent=not (hidden or is_hidden(self.store, PROBE_SLOPE))
            )
        self._unit_dots = 0, {}
        selected = self._draw_units(marks, f) if not (self._is_alone() or explore.spread) else None
        if x is not None:
            marks.draw_readout(f, Figure(notation.short(x), x), "well", hidden)
        if selected and self.slope == stepper.going_backward(self.store.scene):
            marks.draw_readout(f, selected, "selected")
        if x is not None:
            for pin, tone in pins:
                marks.draw_reading(pin, x, tone)

    def _draw_units(self, marks: Marks, f: Activation) -> Figure | None:
        """The linked layer's units. Returns the selected unit's u, if it is among them."""
        scene = self.store.scene
        layer = scene.explore.linked_layer(scene.model)
        if layer is None:
            return None
        figures, (selected_layer, unit) = Figures(scene, self.store.look.notation), focus.selected_unit(scene)
        us = figures.trace.u[layer]
        heights = f.slope(us) if self.slope else figures.trace.z[layer]
        points = dict(enumerate(zip(us.tolist(), heights.tolist(), strict=True)))
        if figures.hidden.keys:  # a dot on either plot would give away both u and z
            points = {
                j: (u, y)
                for j, (u, y) in points.items()
                if "?" not in (figures.u(layer, j).text, figures.z(layer, j).text)
                and not figures.hidden.hides(y)
            }
        selected = layer == selected_layer and unit in points and focus.highlighted(scene) is not None
        self._unit_dots = layer, points
        marks.draw_units(layer, points, unit if selected else None)
        return figures.u(layer, unit) if selected else None

    def _draw_notes(self, marks: Marks, f: Activation) -> None:
        explore, frame, em = self.store.scene.explore, marks.frame, self.store.look.em
        rect = frame.rect
        for inactive, start, end in plotting.flat_ranges(f, frame.x) if explore.shade else ():
            x = frame.px((start + end) / 2)
            places = [(x, rect.y + share * rect.h) for share in (0.4, 0.6, 0.25)]
            marks.draw_note(_("inactive") if inactive else _("saturated"), "ink", places)
        if explore.shade and not self.slope and not plotting.flat_ranges(f, frame.x):
            places = [(rect.cx, rect.y + share * rect.h) for share in (0.9, 0.2)]
            marks.draw_note(_("Nothing to shade: never flat here"), "ink", places)
        if explore.spread and not self.slope:
            marks.draw_mean(squash(f, explore.spread).mean)
            places = [(frame.px(explore.spread.mean), rect.bottom - k * em) for k in (1, 2.5)]
            marks.draw_note(_("inputs"), "muted", places)

    # Gestures

    def moved(self, x: Span, y: Span) -> None:
        if all(high - low >= 1e-3 and max(-low, high) <= MAX_ABS for low, high in (x, y)):
            axes = replace(plotting.axes(self.store.scene), x=x, **{"slope" if self.slope else "value": y})
            self.store.amend_view("explore", axes=axes)

    def pressed(self, x: float, y: float, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton or reveal(self.store, self._mask):
            return False
        frame, reach, probe = self.frame, self.store.look.em, self.store.scene.explore.probe
        xs, ys = plotting.curve_points(self._function(), frame.x, self.slope)
        with np.errstate(all="ignore"):
            across = (xs - x) * frame.rect.w / (frame.x[1] - frame.x[0])
            on_curve = (np.hypot(across, (ys - y) * frame.rect.h / (frame.y[1] - frame.y[0])) < reach).any()
        if on_curve or (probe is not None and abs(frame.px(probe) - frame.px(x)) < reach / 2):
            self.dragged(x, y)
            return True
        if event.type() == event.Type.MouseButtonDblClick:
            self.store.amend_view("explore", axes=None)
        return False

    def dragged(self, x: float, y: float) -> None:
        low, high = self.frame.x
        self.store.amend(
            "explore", probe=round(max(low, min(high, round(x / self._step()) * self._step())), 9) + 0.0
        )

    def _step(self) -> float:
        """Round positions, which makes kinks easy to hit: 0.05 on the usual axis."""
        return 5 * 10.0 ** int(np.floor(np.log10((self.frame.x[1] - self.frame.x[0]) / 400)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.store.scene.explore.probe is not None:
            menu = Menu(self.store.look, self)
            offer_mask(menu, self.store, self._mask)
            menu.open_at(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, probe = event.key(), self.store.scene.explore.probe
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction, (low, high) = 1 if key == Qt.Key.Key_Right else -1, self.frame.x
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                shift = direction * (high - low) / 8
                self.moved((low + shift, high + shift), self.frame.y)
            else:
                self.dragged((probe or 0) + direction * self._step(), 0)
        elif key in _ZOOMS:
            self.view_box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
            self.report_spans()
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.store.amend_view("explore", axes=None)
        else:
            event.ignore()
