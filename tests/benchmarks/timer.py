"""Times gestures. Run as a script, it times those of the checkout in the current folder, on request.

It may then be importing an older actviz, so it uses only the harness and the test user.
"""

import gc
import importlib
import json
import pkgutil
import sys
import time
import traceback
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from tests.benchmarks import harness
from tests.ui.user import User, start_scene

SIZES = {"1080p": (1920, 1080), "4K": (3840, 2160)}
NETWORKS = {"start": start_scene, "largest": harness.largest_scene}
FRAMES, CLICKS = 200, 8


def load_gestures():
    """Import the benchmarks, which register themselves, and return the gestures by name."""
    for module in pkgutil.iter_modules([str(Path(harness.__file__).parent)]):
        if module.name not in ("__main__", "matplotlib_peer"):
            importlib.import_module(f"tests.benchmarks.{module.name}")
    return {f"{gesture.page}: {gesture.name}": gesture for gesture in harness.GESTURES}


def time_searches(user, clock):
    """A list that gets the seconds of each search for a widget. A real user's eyes cost actviz nothing."""
    seconds, search = [], user.all

    def timed_search(*arguments):
        start, found = clock(), search(*arguments)
        seconds.append(clock() - start)
        return found

    user.all = timed_search
    return seconds


def time_gesture(gesture, network, size, cpu, frames=FRAMES):
    """The milliseconds that each event takes, in a new window."""
    clock = time.thread_time if cpu else time.perf_counter
    user = User.launch(replace(NETWORKS[network](), page=gesture.page), SIZES[size])
    try:
        user.wait()
        act = gesture.prepare(user)
        lead_in, act = act if isinstance(act, tuple) else (lambda _index: None, act)
        user.settle()
        gc.collect()
        gc.freeze()  # as the application does
        times, searches = [], time_searches(user, clock)
        for index in range(frames if gesture.continuous else CLICKS):
            lead_in(index)
            start = clock()
            searches.clear()
            act(index)
            QApplication.processEvents()
            QApplication.sync()  # the display server has the pixels
            times.append(1000 * (clock() - start - sum(searches)))
        return times
    finally:
        user.quit()
        user.settle()
        gc.unfreeze()


def serve():
    """Print the gestures' names, then answer each line of JSON with the times, or null for a failure."""
    gestures = load_gestures()
    print(json.dumps(list(gestures)), flush=True)
    for name, *arguments in map(json.loads, sys.stdin):
        try:
            times = time_gesture(gestures[name], *arguments)
        except Exception:
            traceback.print_exc()
            times = None
        print(json.dumps(times), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):  # as the application does
        serve()
