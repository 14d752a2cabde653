"""The network as a diagram in which each unit is a small map of its own output."""

import math
from collections.abc import Hashable
from functools import lru_cache
from itertools import pairwise
from typing import TypeGuard

import numpy as np

from actviz.core.arrays import Array
from actviz.i18n import N_, _
from actviz.state.network import edits, focus
from actviz.state.network.arithmetic.working import Figures
from actviz.state.network.pictures import picture_side
from actviz.state.network.stepper import cell_key
from actviz.state.schema.cell import Cell
from actviz.state.schema.model import is_wide
from actviz.state.terms import NetworkTerm, Term
from actviz.state.training import health
from actviz.state.training.data import task_of, training_problem
from actviz.state.training.health import Health
from actviz.state.training.map import GridPass, forward_grid, plane_of, selected_unit
from actviz.state.training.timeline import weight_changes
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.chips import LINE, Chip, draw_chips, wrap_chips
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.colour_map import shade, shade_by_sign
from actviz.ui.kit.live import Explanation
from actviz.ui.kit.markers import place_marks
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.shapes import Group, PictureGrid, Rect
from actviz.ui.kit.sheet import Place, Sheet, Spot, part
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import Look, series_tone
from actviz.ui.network.edges import draw_edge, edge_near, width_of
from actviz.ui.network.geometry import is_banded
from actviz.ui.network.layer_menu import fill_layer_menu
from actviz.ui.network.names import unit_name
from actviz.ui.network.network_canvas import cell_quantity
from actviz.ui.pages.train import wide_tiles
from actviz.ui.pages.train.picture_maps import has_pictures
from actviz.ui.pages.train.unit_labels import Resize, UnitLabels, outline
from actviz.ui.pages.train.unit_layout import MAX_HAIRLINES, Columns, around, draw_edges, middle
from actviz.ui.training.training_loop import TrainingLoop

_MAX_SPARKLINES = 64  # in a column. More are shaded like maps
# The tone, label and tooltip of each.
_STATES: dict[Health, tuple[str, str, str]] = {
    "dead": ("error", N_("dead"), N_("Dead: f and f′ are 0 for every training point")),
    "saturated": ("ink", N_("saturated"), N_("Saturated: f′ is nearly 0 for nine points in ten")),
}
_TILE = N_("Its small map shows its value at every place on the large map.")
_FLAT_ENDS = ((-0.62, 0.36), (-0.18, 0.36), (0.18, -0.36), (0.62, -0.36))
"""The S-shaped line on a saturated unit's badge, in radii of the badge."""
_ZERO = tuple((0.32 * math.cos(k * math.pi / 8), 0.52 * math.sin(k * math.pi / 8)) for k in range(17))
"""The 0 on a dead unit's badge."""


class UnitMaps(Canvas):
    shows_focus = True

    def __init__(self, store: Store, loop: TrainingLoop) -> None:
        self._loop = loop
        self._cached_labels: dict[Hashable, UnitLabels] = {}
        self._columns: Columns = ()
        super().__init__(store, N_("Map of each unit"))
        loop.toggled.connect(self.invalidate)

    def draw(self, sheet: Sheet) -> None:
        work, look, fits = self.store.work, sheet.look, not training_problem(self.store.work)
        network, focused = work.scene.model.network, self.current() if self.hasFocus() else None
        figures, sizes = Figures(work.scene, look.notation), work.scene.model.sizes
        pictures = has_pictures(work) if fits else bool(picture_side(work.scene.model))
        held = frozenset(dict(plane_of(work).held) if fits and not is_wide(sizes[0]) else ())
        labels = self._labels(sheet, held, focused)
        self._columns = labels.columns
        states = health.states(self._loop.networks_to_measure()[0], task_of(work)) if fits else ()
        weights = tuple(
            () if is_banded(sizes, k) else figures.weights.rows(k) for k in range(len(network.layers))
        )
        wide_tiles.draw_bands(sheet, sizes, labels.columns)
        draw_edges(sheet, weights, labels.columns, labels.area)
        self._draw_selection(sheet, labels.columns, focused)
        sheet.shapes += labels.sheet.shapes
        sheet.spots += labels.sheet.spots
        sheet.terms += labels.sheet.terms
        if is_wide(sizes[0]):
            wide_tiles.draw_inputs(sheet, figures, labels.columns[0][0])
        if pictures:
            wide_tiles.draw_picture_units(sheet, figures, labels.columns)
        elif fits:
            _draw_maps(sheet, forward_grid(work, network), labels.columns, held)
        self._draw_badges(sheet, labels.columns, states)
        self._draw_changes(sheet, labels)
        self._draw_footer(sheet, states, pictures)
        if _is_weight(cell := self.current()) and (focused or self.editor) and self.quantity(cell):
            self._draw_weight(sheet, cell, weights[cell.layer][cell.unit][cell.source])

    def clouds(self) -> list[Cloud]:
        clouds, sizes = [], self.store.scene.model.sizes
        for layer, (tiles, size) in enumerate(zip(self._columns, sizes, strict=False), -1):
            if len(tiles) == size:
                terms = [NetworkTerm("unit", layer, (unit,)) for unit in range(size)]
                clouds.append(Cloud(terms, [(tile.cx, tile.cy) for tile in tiles], tiles[0].w, tiles[0].h))
        return clouds

    def explain(self, term: Term) -> Explanation | None:
        match term:
            case NetworkTerm("unit") if not has_pictures(self.store.work):
                return Explanation((), f"{self.tip_of(term)}\n{_(_TILE)}")
            case NetworkTerm("unit"):
                return Explanation((), self.tip_of(term))
        return None

    def spot_at(self, x: float, y: float) -> Spot | None:
        """An edge answers the pointer too, where the edges are few enough to tell apart."""
        if spot := super().spot_at(x, y):
            return spot
        cell = self._has_few_edges() and edge_near(self._columns, x, y, self.store.look.em)
        return Spot(cell, Rect(x, y, 0, 0), mask=cell_key(cell)) if cell else None

    def _has_few_edges(self) -> bool:
        sizes = self.store.scene.model.sizes
        return not is_wide(max(sizes)) and all(a * b <= MAX_HAIRLINES for a, b in pairwise(sizes))

    def quantity(self, key: Hashable) -> Quantity | None:
        return cell_quantity(self.store, key) if _is_weight(key) and self._has_few_edges() else None

    def _draw_weight(self, sheet: Sheet, cell: Cell, weight: float | None) -> None:
        """The edge that is being edited, with its number."""
        start, end = self._columns[cell.layer][cell.source], self._columns[cell.layer + 1][cell.unit]
        ends = (start.right, start.cy), (end.x, end.cy)
        sheet.line(*ends, "selected", width_of(weight) + 0.5)
        draw_edge(sheet, *ends, weight)
        text = "?" if weight is None else sheet.look.notation.short(weight)
        width = sheet.measure(text, bold=True) + 0.8 * sheet.em
        label = Rect.around((start.right + end.x) / 2, (start.cy + end.cy) / 2, width, 1.6 * sheet.em)
        sheet.box(label, "selected", "selected_edge", radius=0.3)
        sheet.text(label.cx, label.cy, text, bold=True, align="centre")
        sheet.spot(cell, label, mask=cell_key(cell))

    def places_of(self, term: Term) -> list[Place]:
        match term:
            case NetworkTerm("w", layer, (int(unit), int(source))) if source < len(self._columns[layer]):
                start, end = self._columns[layer][source], self._columns[layer + 1][unit]
                return [((start.right, start.cy), (end.x, end.cy))]
        return super().places_of(term)

    def _labels(self, sheet: Sheet, held: frozenset[int], focused: Hashable) -> UnitLabels:
        scene = self.store.scene
        key = sheet.look, sheet.rect, outline(scene), held, focused
        if key not in self._cached_labels:
            self._cached_labels = {key: UnitLabels(Sheet(sheet.look, *sheet.rect[2:]), scene, held, focused)}
        return self._cached_labels[key]

    def _draw_selection(self, sheet: Sheet, columns: Columns, focused: Hashable) -> None:
        hidden, margin = columns[1:-1], 0.3 * sheet.em
        if picked := selected_unit(self.store.scene):
            sheet.box(hidden[picked[0]][picked[1]].grow(margin), "selected", "selected_edge", radius=0.3)
        if isinstance(focused, Cell) and focused.kind == "unit" and focused.layer < len(hidden):
            for tile in hidden[focused.layer][focused.unit :][:1]:
                sheet.box(tile.grow(margin), stroke="selected_edge", radius=0.3)

    def _draw_badges(self, sheet: Sheet, columns: Columns, states: tuple[tuple[Health, ...], ...]) -> None:
        """On a corner, where they leave the map in sight."""
        for layer, (tiles, found) in enumerate(zip(columns[1:], states, strict=False)):
            for unit, (tile, state) in enumerate(zip(tiles, found, strict=True)):
                if state:
                    tone, _label, tip = _STATES[state]
                    radius = min(0.6 * sheet.em, 0.32 * tile.w)
                    sheet.box(tile, stroke=tone, width=min(0.1, tile.w / 20 / sheet.em), radius=0)
                    inset = radius * is_wide(len(tiles))  # in a grid, it would lie on the next unit too
                    at = tile.right - inset, tile.y + (radius + inset) / 2
                    sheet.shapes.append(place_marks(_badge(sheet.look, state, radius), at))
                    name = unit_name(self.store.scene.model, layer, unit)
                    sheet.spot(Cell("unit", layer, unit), tile, f"{name}. {_(tip)}")

    def _draw_changes(self, sheet: Sheet, labels: UnitLabels) -> None:
        em, columns, pitch = sheet.em, labels.columns, labels.pitch
        shown = pitch > 7.5 * em and "moved" in self.store.scene.extras
        for k, change in enumerate(weight_changes(self.store.scene) if shown else ()):
            x, y, value = (
                (middle(columns[k]) + middle(columns[k + 1])) / 2,
                labels.under_headings,
                sheet.look.notation.fixed(change),
            )
            text = _("moved {change}").format(change=value)
            text = text if sheet.measure(text) < pitch - 3.2 * em else f"Δ {value}"
            sheet.text(x, y, text, "muted" if change else "ink", bold=not change, align="centre")
            tip = _("The most that one of these weights has moved since epoch 0")
            sheet.spot(None, Rect.around(x, y, pitch - 3.2 * em, 1.3 * em), tip)

    def _draw_footer(self, sheet: Sheet, states: tuple[tuple[Health, ...], ...], pictures: bool) -> None:
        scene, em, chips = self.store.scene, sheet.em, []
        for state, (_tone, label, tip) in _STATES.items():
            if count := sum(layer.count(state) for layer in states):
                chips.append(Chip(_(label), str(count), 1.4, _badge(sheet.look, state, 0.55 * em), term=tip))
        sizes = scene.model.sizes
        if any(a * b > MAX_HAIRLINES and not is_banded(sizes, k) for k, (a, b) in enumerate(pairwise(sizes))):
            chips.append(Chip(_("Drawn: each layer’s {count} strongest weights").format(count=MAX_HAIRLINES)))
        if pictures:
            chips.append(Chip(_("The first layer shows its weights, and later ones their z")))
        elif states and sheet.look.editing and not scene.filling_card("train"):
            back, hint = (
                _("Click the unit again for the decision map"),
                _("Click a hidden unit for its map, or drag a weight")
                if self._has_few_edges()
                else _("Click a hidden unit to enlarge its map"),
            )
            chips.append(Chip(back if selected_unit(scene) else hint))
        lines = wrap_chips(sheet, chips, sheet.rect.w, 1)
        draw_chips(sheet, lines, sheet.rect._replace(y=sheet.rect.h - LINE * em))

    def activate(self, key: Hashable) -> None:
        store, scene = self.store, self.store.scene
        if isinstance(key, Cell) and key.kind == "unit":
            unit = (key.layer, key.unit)
            store.view(
                focus.select(scene, key).amend("train", unit=None if selected_unit(scene) == unit else unit)
            )
        elif isinstance(key, Resize) and any(spot.key == key for spot in self.spots):
            if key.change:
                size = scene.model.sizes[key.column] + key.change
                store.edit_model(edits.resize(scene.model, key.column, size))
            else:
                self.open_under(key, lambda menu: self.fill_menu(menu, key))

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        if isinstance(key, Resize | Cell):
            fill_layer_menu(menu, self.store, key.column if isinstance(key, Resize) else key.layer + 1)


def _is_weight(key: Hashable) -> TypeGuard[Cell]:
    return isinstance(key, Cell) and key.kind == "weight"


@lru_cache(maxsize=16)
def _badge(look: Look, state: Health, radius: float) -> Group:
    """Around the origin."""
    sheet, (tone, _label, _tip) = Sheet(look), _STATES[state]
    sheet.disc(0, 0, round(radius), tone, "card")
    points = ((x * radius, y * radius) for x, y in (_ZERO if state == "dead" else _FLAT_ENDS))
    sheet.path(points, stroke="card", width=0.17 * radius / look.em)
    return sheet.group(Rect(0, 0, 0, 0).grow(round(radius)))


@part
def _draw_maps(sheet: Sheet, grid: GridPass, columns: Columns, held: frozenset[int]) -> None:
    for column, (tiles, maps) in enumerate(zip(columns, grid.z, strict=True)):
        if len(tiles) < len(maps):  # wide inputs
            continue
        units = [unit for unit in range(len(tiles)) if column or unit not in held]
        insides = tuple(tiles[unit].grow(-1) for unit in units)
        if maps.shape[1] == 1 and len(tiles) <= _MAX_SPARKLINES:
            for inside, values in zip(insides, maps[:, 0, ::6], strict=True):
                _draw_sparkline(sheet, inside.grow(-0.08 * inside.w), values)
        elif tiles[0].w >= 6:
            side = maps.shape[2]
            every = 1 if tiles[0].w > 0.8 * side else max(2, int(side / tiles[0].w) * is_wide(len(tiles)))
            shown = np.broadcast_to(maps, (len(maps), side, side))[units, ::every, ::every]
            if column == len(columns) - 1 and grid.logits is not None:
                which = np.array(units)[:, None, None]
                pixels = shade(sheet.look, tuple(map(series_tone, units)), which, np.fmax(shown, 0), 0.75)
            else:
                pixels = shade_by_sign(sheet.look, shown)
            sheet.shapes.append(PictureGrid(around(tiles), insides, pixels.tobytes(), pixels.shape[1]))


def _draw_sparkline(sheet: Sheet, rect: Rect, values: Array) -> None:
    if np.isfinite(values).all() and rect.w > 4:
        reach = max(float(np.abs(values).max()), 0.5)
        x, y = np.linspace(rect.x, rect.right, len(values)), rect.cy - values / reach * rect.h / 2
        sheet.rule((rect.x, rect.cy), (rect.right, rect.cy), "grid")
        sheet.path(
            zip(x.tolist(), y.tolist(), strict=True), stroke="accent", width=min(0.11, rect.w / 25 / sheet.em)
        )
