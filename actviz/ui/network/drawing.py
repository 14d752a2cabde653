"""A scene's network drawn on a sheet. Explore, Practice and the worksheets all draw it with this."""

from functools import lru_cache

from actviz.state.names import short_names
from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.prediction import target_units
from actviz.state.network.arithmetic.working import Figures
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene
from actviz.state.terms import NetworkTerm, Term
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Place, Sheet, Spot
from actviz.ui.kit.theme import Look
from actviz.ui.network import edges, units, wide_layers
from actviz.ui.network.biases import draw_biases
from actviz.ui.network.geometry import Geometry, GeometryRequest, arrange
from actviz.ui.network.headings import draw_headings
from actviz.ui.network.labels import draw_labels
from actviz.ui.network.names import cell_name
from actviz.ui.network.outputs import draw_outputs, draw_prediction, gives_probabilities


def draw_network(sheet: Sheet, scene: Scene, answer: float | None = None, plain: bool = False) -> None:
    """Fill `sheet`. `answer` is the true value of a regression's row.

    A `plain` network has no selected unit, and its edges are faint and unlabelled.
    """
    model, figures, selection = scene.model, Figures(scene, sheet.look.notation), focus.highlighted(scene)
    geometry, weights, emphasis = _geometry(sheet, scene, plain), figures.weights, edges.emphasis_of(scene)
    wide_layers.draw_bands(sheet, geometry)
    if plain or not selection:
        for layer in range(len(model.layers)):
            edges.draw_faint_edges(sheet, geometry, layer, weights, None)
    else:
        edges.draw_edges(sheet, geometry, weights, selection, stepper.stage(scene), emphasis)
    wide_layers.draw_grids(sheet, geometry, figures, selection)
    titles = tuple(layer.function.title for layer in model.layers)
    draw_headings(sheet, geometry, titles, gives_probabilities(model))
    slots = units.draw_frames(sheet, geometry, selection, model.input_names)
    units.draw_values(sheet, geometry, slots, figures)
    biases = draw_biases(sheet, geometry, figures, selection)
    if measure := target_units(scene):
        draw_prediction(sheet, geometry, figures, selection, measure, answer)
    else:
        draw_outputs(sheet, geometry, figures, selection)
    if not plain and (selection or scene.explore.all_weights):
        gradients = figures if emphasis.backward else None
        draw_labels(sheet, geometry, emphasis, weights, gradients, selection, biases)


def network_spot(sheet: Sheet, scene: Scene, spot: Spot | None, x: float, y: float) -> Spot | None:
    """The `spot` at x, y, or else the cell or edge there, with a tooltip. `sheet` has the look and size."""
    if not spot:
        geometry, selected = _pointed_geometry(sheet.look, sheet.rect, scene)
        spot = wide_layers.grid_spot(geometry, x, y, selected)
        if not spot and (cell := edges.drawn_edge_near(geometry, x, y)):
            spot = Spot(cell, Rect(x, y, 0, 0), mask=stepper.cell_key(cell))
    if spot and isinstance(spot.key, Cell) and not spot.tip:
        figures = Figures(scene, sheet.look.notation)
        value = f" = {figures.cell(spot.key).text}" if spot.key.kind == "weight" else ""
        return spot._replace(tip=cell_name(scene.model, spot.key) + value)
    return spot


@lru_cache(maxsize=1)
def _pointed_geometry(look: Look, rect: Rect, scene: Scene) -> tuple[Geometry, bool]:
    """With whether anything is selected. Each move of the pointer asks."""
    return _geometry(Sheet(look, rect.w, rect.h), scene), bool(focus.highlighted(scene))


def edges_of(sheet: Sheet, scene: Scene, term: Term) -> list[Place]:
    """The edge of a weight, or of its gradient. `sheet` gives the look and the size."""
    match term:
        case NetworkTerm("w" | "gradient", layer, (int(unit), int(source))):
            geometry = _geometry(sheet, scene)
            if source in geometry.drawn[layer] and unit in geometry.drawn[layer + 1]:
                return [geometry.edge(layer, unit, source)]
    return []


def _geometry(sheet: Sheet, scene: Scene, plain: bool = False) -> Geometry:
    model, measure, (layer, unit) = scene.model, target_units(scene), focus.selected_unit(scene)
    outputs = (Words(measure.name),) if measure else model.output_names
    selected = 0 if plain else layer + 1, unit, focus.selected_source(scene)
    flags = scene.explore.shows_loss, scene.explore.backward, model.scaling is not None, measure is not None
    widths = _name_widths(sheet.look, model.input_names, outputs)
    return arrange(
        GeometryRequest(sheet.look, sheet.rect.w, sheet.rect.h, model.sizes, *selected, *flags, widths)
    )


@lru_cache(maxsize=4)
def _name_widths(
    look: Look, inputs: tuple[Words, ...], outputs: tuple[Words, ...]
) -> tuple[float, float, float]:
    def width(*words: str) -> float:
        return Sheet(look).measure(" ".join(words)) / look.em

    def on_two_lines(words: list[str]) -> float:
        return min(max(width(*words[:k]), width(*words[k:])) for k in range(len(words) + 1))

    wrapped = max(on_two_lines(str(name)[:60].split()) for name in inputs)
    return (
        max(width(str(name)) for name in inputs),
        max(map(width, short_names(tuple(map(str, outputs))))),
        wrapped,
    )
