"""Where functions of the plane change sign."""

from collections.abc import Callable

import numpy as np
from contourpy import LineType, contour_generator

from actviz.core.arrays import Array
from actviz.state.schema.base import Span

_SIDE = 49
_SHARES = np.linspace(0, 1, 9)[:, None, None]
_SEARCHES = 2


def zero_lines(values_at: Callable[[Array], Array], x: Span, y: Span) -> Array:
    """Rows of (x, y), with a row of NaN after each line. `values_at` gives a column for each function.

    Contours assume a straight slope between grid points. A search between them corrects that, even at a jump.
    """
    low, step = np.array([x[0], y[0]]), np.array([x[1] - x[0], y[1] - y[0]]) / (_SIDE - 1)
    nodes = np.indices((_SIDE, _SIDE))[::-1].reshape(2, -1).T
    lines = []
    for values in values_at(low + step * nodes).T:
        contours = contour_generator(z=values.reshape(_SIDE, _SIDE), line_type=LineType.ChunkCombinedNan)
        found = contours.lines(0)[0][0]
        lines.append(np.empty((0, 2)) if found is None else np.vstack([found, [np.nan, np.nan]]))
    places = np.concatenate(lines)
    if not len(places):
        return places
    rows, own = np.arange(len(places)), np.repeat(np.arange(len(lines)), list(map(len, lines)))
    start, end = low + step * np.floor(places.round(9)), low + step * np.ceil(places.round(9))
    for _search in range(_SEARCHES):
        tried = start + _SHARES * (end - start)
        positive = values_at(tried.reshape(-1, 2)).reshape(len(tried), len(rows), -1)[:, rows, own] > 0
        last_before = (positive[1:] != positive[0]).argmax(axis=0)
        start, end = tried[last_before, rows], tried[last_before + 1, rows]
    return np.asarray((start + end) / 2)
