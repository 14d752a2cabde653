"""What the figures, dots and shapes of the layers stand for."""

from collections.abc import Iterable

import numpy as np

from actviz.i18n import N_
from actviz.state.notation import Notation
from actviz.state.pages.depth.layer_stats import LayerStats
from actviz.state.schema.depth import Measure
from actviz.state.terms import NamedTerm
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.cloud import Cloud
from actviz.ui.kit.theme import Look

MEANINGS: dict[Measure, str] = {
    "gradient": N_("The typical size of the gradient in this layer. Near 0, the layer hardly learns."),
    "mean": N_("The mean of this layer’s outputs."),
    "spread": N_("The standard deviation: how widely this layer’s outputs differ."),
    "zeros": N_("The share of this layer’s outputs that are exactly 0."),
    "saturated": N_("The share of this layer’s outputs on a flat end of f, where little gradient passes."),
}
_SHAPE = N_("This layer’s outputs. The shape is widest, or its colour strongest, at the commonest values.")
_LAYER = N_("{function}, hidden layer {layer}")
_FIGURE = N_("{function}, hidden layer {layer}: {value}")


def figure_term(stats: LayerStats, index: int, measure: Measure, layer: int, notation: Notation) -> NamedTerm:
    function, value = stats.profiles[index][0].label(), stats.text(index, measure, layer, notation)
    return NamedTerm.of(_FIGURE, MEANINGS[measure], function=function, layer=layer + 1, value=value)


def shape_term(stats: LayerStats, index: int, layer: int) -> NamedTerm:
    return NamedTerm.of(_LAYER, _SHAPE, function=stats.profiles[index][0].label(), layer=layer + 1)


def dot_cloud(stats: LayerStats, indices: Iterable[int], measure: Measure, frame: Frame, look: Look) -> Cloud:
    """These activations' dots, from layer to layer. In one cloud, the nearest dot wins."""
    terms, centres = [], []
    for index in indices:
        values = stats.series(index, measure)
        for layer in np.flatnonzero(~np.isnan(values)).tolist():
            terms.append(figure_term(stats, index, measure, layer, look.notation))
            centres.append(frame.point(layer + 1, values[layer]))
    return Cloud(terms, centres, look.em, look.em)
