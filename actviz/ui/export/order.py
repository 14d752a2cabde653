"""What to export, and the way that an export proceeds. No Qt, so the command loads that only to draw."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from actviz.formats.settings import Settings
from actviz.lesson.scene import Work

LEAST_SIDE, MOST_SIDE = 64, 8192
MOST_GIF_SIDE = 2560
FIGURE_SIZE, GIF_SIZE = (1920, 0), (1280, 0)

Progress = tuple[int, int]
"""The steps done, and their number."""
Steps = Generator[Progress, None, None]
"""An export does a little at each step. Closing it cancels, and leaves any old file as it was."""

_T = TypeVar("_T")


class Order(NamedTuple):
    work: Work
    settings: Settings
    size: tuple[int, int] | None = None
    """In pixels. With a height of 0, the longer side of the natural shape. None is the usual size."""
    panel: str = ""
    """Its name or number; empty for the whole page."""
    caption: bool = True
    reveal: bool = False
    """Show the values that read "?"."""
    animation: str = ""
    """Empty for the one that suits the scene."""
    worksheets: int = 10
    seed: int = 1


def in_view(work: Work) -> Work:
    """On the Lessons page, what is exported is the scene behind it."""
    return replace(work, scene=work.view)


def key_path(worksheets: Path) -> Path:
    return worksheets.with_stem(worksheets.stem + "-key")


def aside(compute: Callable[[], _T], progress: Progress = (0, 1)) -> Generator[Progress, None, _T]:
    """Run one long call in a thread, stepping meanwhile, so that the window stays alive."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(compute)
        yield progress
        while not wait([future], timeout=0.01).done:
            yield progress
    return future.result()
