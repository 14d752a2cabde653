"""Running a long calculation that is written in steps, for a caller that cannot go on without it."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")


def finish_job(job: Generator[None, None, T]) -> T:
    try:
        while True:
            next(job)
    except StopIteration as end:
        result: T = end.value
        return result
