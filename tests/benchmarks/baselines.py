"""actviz against matplotlib in the same run: redrawing, starting up; and memory and idling."""

import compileall
import gc
import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtWidgets import QApplication

import actviz
from actviz.state.network.presets import start_scene
from tests.benchmarks.explore import drag_slider, drag_weight
from tests.benchmarks.harness import job, largest_scene
from tests.ui.user import User


def frame_time(act, count=200, clock=time.perf_counter):
    times = []
    for index in range(count):
        start = clock()
        act(index)
        QApplication.processEvents()
        QApplication.sync()
        times.append(1000 * (clock() - start))
    return median(times)


def our_frame_time(scene, prepare):
    user = User.launch(scene)
    act = prepare(user)
    gc.collect()
    gc.freeze()  # as the application does
    taken = frame_time(act, 120)
    user.quit()
    user.settle()
    gc.unfreeze()
    return taken


def redraw_time(cpu):
    """The baseline of every gesture: matplotlib's redraw at 1920×1080."""
    from tests.benchmarks.matplotlib_peer import Peer

    peer = Peer()
    taken = frame_time(
        lambda index: peer.redraw(index / 7), 7, time.thread_time if cpu else time.perf_counter
    )
    peer.close()
    return taken


def one_round():
    from tests.benchmarks.matplotlib_peer import Peer

    peer = Peer()
    redraw = frame_time(lambda index: peer.redraw(index / 20), 20)
    peer.prepare_blitting()
    blit = frame_time(lambda index: peer.blit(index / 120), 120)
    peer.close()
    whole, alone = start_scene(), start_scene().with_filling_card("explore", "function")
    drags = ((whole, drag_slider), (whole, drag_weight), (alone, drag_slider))
    return redraw, blit, *(our_frame_time(*drag) for drag in drags)


@job
def against_matplotlib():
    """In turns, because the machine's speed drifts."""
    redraw, blit, slider, weight, panel = np.median([one_round() for _round in range(7)], axis=0)
    yield "matplotlib: redraw of two curves under a Slider", f"{redraw:.1f} ms"
    yield "matplotlib: hand-written blitting of two bare curves", f"{blit:.1f} ms"
    for what, taken in (("slider", slider), ("weight", weight)):
        yield f"whole window, {what} drag", f"{taken:.1f} ms, {redraw / taken:.1f}× as fast as the redraw"
    yield "function panel alone, slider drag", f"{panel:.1f} ms, {blit / panel:.2f}× as fast as the blitting"


def start(module):
    """A new process, and the seconds until its first frame."""
    began, environment = (
        time.perf_counter(),
        {**os.environ, "ACTVIZ_HOME": tempfile.mkdtemp(dir=os.environ["ACTVIZ_HOME"])},
    )
    process = subprocess.Popen(
        [sys.executable, "-m", f"tests.benchmarks.{module}"], stdout=subprocess.PIPE, env=environment
    )
    assert process.stdout.readline().strip() == b"first frame"
    return process, time.perf_counter() - began


@job
def start_up():
    compileall.compile_dir(Path(actviz.__file__).parent, quiet=1)  # as pip did for matplotlib
    times = {"first_frame": [], "matplotlib_peer": []}
    for module in list(times) * 9:
        process, seconds = start(module)
        process.kill()
        process.communicate()
        times[module].append(seconds)
    ours, theirs = map(median, times.values())
    yield "first frame", f"{ours:.2f} s, {ours / theirs:.2f}× the matplotlib script's {theirs:.2f} s"
    if sys.platform == "linux":
        process, _seconds = start("first_frame")

        def read(name):
            return Path(f"/proc/{process.pid}/{name}").read_text().split()

        time.sleep(3)
        busy = int(read("schedstat")[0])
        time.sleep(5)
        yield "processor time in 5 idle seconds", f"{(int(read('schedstat')[0]) - busy) / 1e6:.1f} ms"
        yield "resident memory", f"{int(read('statm')[1]) * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"
        process.kill()
        process.communicate()


@job
def first_clicks():
    """In a new process, where nothing has been used yet."""
    for option in ("--click", "--drag"):
        home = tempfile.mkdtemp(dir=os.environ["ACTVIZ_HOME"])
        environment = {**os.environ, "ACTVIZ_HOME": home, "PYTHONUTF8": "1"}
        command = [sys.executable, "-m", "tests.benchmarks.first_frame", option]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        yield from (line.split("\t") for line in done.stdout.splitlines()[1:])


@job
def python_interface():
    def timed(call, baseline=None):
        ours = min(timeit.repeat(call, number=3, repeat=5)) / 3
        ratio = (
            f", {ours * 3 / min(timeit.repeat(baseline, number=3, repeat=5)):.1f}× bare numpy"
            if baseline
            else ""
        )
        return f"{1000 * ours:.3f} ms{ratio}"

    x, sigmoid, gelu = np.linspace(-5, 5, 1_000_000), actviz.activation("sigmoid"), actviz.activation("gelu")
    yield "python: sigmoid of 1,000,000 numbers", timed(lambda: sigmoid(x), lambda: 1 / (1 + np.exp(-x)))
    yield "python: gelu of 1,000,000 numbers", timed(lambda: gelu(x))
    for name, scene in (("start", start_scene()), ("largest", largest_scene())):
        network, inputs, target = scene.model.network, scene.model.inputs, scene.model.target
        for rows in (1, 10_000):
            batch, targets = np.tile(inputs, (rows, 1)), np.tile(target, (rows, 1))
            yield f"python: forward, {name} network, {rows:,} rows", timed(partial(network.forward, batch))
            yield (
                f"python: backward, {name} network, {rows:,} rows",
                timed(partial(network.backward, batch, targets)),
            )
