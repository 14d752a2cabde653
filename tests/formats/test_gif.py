import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from actviz.formats.gif import GifWriter


def read_back(frames):
    file = io.BytesIO()
    writer = GifWriter(file, *frames[0].shape[::-1])
    for index, frame in enumerate(frames):
        writer.add(frame | np.uint32(0xFF000000), 100 * (index + 1))
    writer.finish()
    with Image.open(file) as gif:
        assert gif.info["loop"] == 0
        for index, frame in enumerate(ImageSequence.Iterator(gif)):
            assert frame.info["duration"] == 100 * (index + 1)
            yield np.asarray(frame.convert("RGB")) @ np.array([1 << 16, 1 << 8, 1])


@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 30), st.integers(1, 24))
def test_few_colours_come_back_exactly(seed, width, height, colours):
    random = np.random.default_rng(seed)
    palette = random.integers(0, 1 << 24, colours, dtype=np.uint32)
    first = random.choice(palette, (height, width))
    second = np.where(random.random(first.shape) < 0.1, palette[0], first)
    frames = [first, second, second, first]
    assert np.array_equal(list(read_back(frames)), frames)


def test_flat_areas_stay_exact_among_thousands_of_blends():
    frame = np.random.default_rng(0).integers(0, 1 << 24, (100, 100), dtype=np.uint32)
    frame[:5], frame[5:10] = 0x0B66B2, 0xFFE9A8
    (back,) = read_back([frame])
    assert np.array_equal(back[:10], frame[:10])
    assert np.abs((back & 255) - (frame & 255)).mean() < 20
