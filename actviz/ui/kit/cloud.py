"""Many marks of one size, such as the data's points, among which the pointer finds the nearest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from actviz.state.terms import Term
from actviz.ui.kit.shapes import Rect


class Cloud(NamedTuple):
    terms: Sequence[Term]
    centres: ArrayLike
    """In pixels, one for each term. NaN for a mark that is not drawn."""
    width: float
    height: float

    def index_at(self, x: float, y: float) -> int | None:
        """Of the nearest among the marks that cover the point."""
        across, down = np.abs(np.reshape(self.centres, (-1, 2)) - (x, y)).T
        [covering] = ((across <= self.width / 2) & (down <= self.height / 2)).nonzero()
        return int(covering[np.hypot(across, down)[covering].argmin()]) if len(covering) else None

    def places_of(self, term: Term) -> list[Rect]:
        centres = np.reshape(self.centres, (-1, 2))[[k for k, each in enumerate(self.terms) if each == term]]
        drawn = centres[np.isfinite(centres).all(axis=1)].tolist()
        return [Rect.around(x, y, self.width, self.height) for x, y in drawn]
