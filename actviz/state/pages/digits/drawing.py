"""Drawing on the pad: the strokes, and the inputs that they become."""

import math
from functools import lru_cache

import numpy as np

from actviz.core.handwriting import DrawnPicture, prepare
from actviz.state.pages.digits.examples import examples_of, to_size, with_ink
from actviz.state.schema.digits import PAD, Stroke
from actviz.state.schema.scene import Scene, Work

_MIN_EXTENT = 0.1 * PAD
_MIN_MOVE = 0.006 * PAD


@lru_cache(maxsize=2)
def prepare_strokes(strokes: tuple[Stroke, ...]) -> DrawnPicture:
    return prepare([np.array(stroke, np.float64).reshape(-1, 2) for stroke in strokes], _MIN_EXTENT)


def ink_of(work: Work) -> float:
    """The value of a fully inked pixel."""
    return examples_of(work).data.full_ink or 1


@lru_cache(maxsize=2)
def _inputs(strokes: tuple[Stroke, ...], pixels: int, ink: float) -> tuple[float, ...]:
    shares = to_size(prepare_strokes(strokes).centred, pixels) if strokes else np.zeros(pixels)
    return tuple(with_ink(shares, ink).tolist())


def strokes_of(work: Work) -> tuple[Stroke, ...]:
    """Empty once the inputs have been set in another way."""
    strokes, inputs = work.scene.digits.strokes, work.scene.model.inputs
    return strokes if strokes and _inputs(strokes, len(inputs), ink_of(work)) == inputs else ()


def with_strokes(work: Work, strokes: tuple[Stroke, ...]) -> Scene:
    scene = work.scene.amend("digits", strokes=strokes)
    return scene.amend("model", inputs=_inputs(strokes, len(scene.model.inputs), ink_of(work)))


def with_point(work: Work, x: float, y: float, new_stroke: bool) -> Scene:
    """A first stroke takes the place of an example."""
    point, strokes = tuple(max(0, min(PAD, round(each))) for each in (x, y)), strokes_of(work)
    if new_stroke or not strokes:
        return with_strokes(work, (*strokes, point))
    if math.dist(point, strokes[-1][-2:]) < _MIN_MOVE:
        return work.scene
    return with_strokes(work, (*strokes[:-1], strokes[-1] + point))
