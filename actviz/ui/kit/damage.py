"""Which areas of a widget must be painted again when its shapes change."""

from functools import reduce
from itertools import compress, count
from operator import mul, ne

from PySide6.QtCore import QRect

from actviz.ui.kit.shapes import Shape

_MAX_PIECES = 120


def find_damage(before: list[Shape], areas: list[QRect], after: list[Shape]) -> list[QRect]:
    """Also turns `areas`, which has one for each shape `before`, into those of the shapes `after`."""
    if len(before) != len(after):
        return _merge(_find_unmatched(before, areas, after))
    damage = []
    for place in compress(count(), map(ne, before, after)):
        old, areas[place] = areas[place], after[place].area()
        damage.append(old)
        if areas[place] is not old:
            damage.append(areas[place])
    return _merge(damage)


def _find_unmatched(before: list[Shape], areas: list[QRect], after: list[Shape]) -> list[QRect]:
    """A shape is unchanged if it was there before, above all the unchanged ones that it is above now."""
    places, left_over, kept = dict(zip(before, count(), strict=False)), dict(enumerate(areas)), -1
    damage = []
    areas.clear()
    for shape in after:
        if (place := places.get(shape, -1)) > kept:
            areas.append(left_over.pop(kept := place))
        else:
            areas.append(shape.area())
            damage.append(areas[-1])
    return [*damage, *left_over.values()]


def _merge(areas: list[QRect]) -> list[QRect]:
    """Qt paints far quicker within one rectangle. So pieces stay apart only if that saves much."""
    if len(areas) < 2:
        return areas
    whole = reduce(QRect.united, areas)
    sizes = map(mul, map(QRect.width, areas), map(QRect.height, areas))
    return [whole] if len(areas) > _MAX_PIECES or sum(sizes) > whole.width() * whole.height() else areas
