"""Time every gesture, command and function of the Python interface, and print the worst first."""

import argparse
import gc
import os
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from actviz.core.expression import import_special
from actviz.ui.shell.app import application
from tests.benchmarks.baselines import redraw_time
from tests.benchmarks.compare import compare
from tests.benchmarks.harness import JOBS
from tests.benchmarks.timer import NETWORKS, SIZES, load_gestures, time_gesture

_CASES_PER_BASELINE = 4  # it is taken again and again, because the machine's speed drifts


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="time only what has this in its name")
    parser.add_argument("--size", choices=SIZES)
    parser.add_argument("--network", choices=NETWORKS)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="compare gestures with that checkout")
    parser.add_argument("--quick", action="store_true", help="compare briefly, on one size and network")
    options = parser.parse_args()
    if options.against and not (options.against / "tests" / "benchmarks").is_dir():
        parser.error(f"{options.against} is not a checkout of actviz")
    if options.quick and not options.against:
        parser.error("--quick needs --against")
    return options


def print_gestures(cases, cpu):
    rows, redraws = [], []
    for index, ((name, gesture), size, network) in enumerate(cases):
        if index % _CASES_PER_BASELINE == 0:
            redraws.append(redraw_time(cpu))
        times = time_gesture(gesture, network, size, cpu)
        print(".", end="", flush=True)
        worst = np.percentile(times, 99) if gesture.continuous else max(times)
        budget = 100 if not gesture.continuous else 16.7 if (size, network) == ("1080p", "start") else 33
        rows.append((worst / budget, name, network, size, np.median(times), worst, budget))
    redraw = np.median(redraws)
    print(
        "\nMilliseconds from event to pixels. Worst is the 99th percentile of a drag, or the slowest click."
    )
    print(f"In brackets: as a ratio to matplotlib's redraw, which took {redraw:.1f} ms in this run.")
    print(f"{'gesture':46} {'network':8} {'size':6} {'median':>13} {'worst':>13} {'budget':>7}  share")
    for share, name, network, size, *times, budget in sorted(rows, reverse=True):
        figures = " ".join(f"{each:6.1f} ({each / redraw:.2f})" for each in times)
        print(f"{name:46} {network:8} {size:6} {figures} {budget:7.1f}  {share:.2f}", flush=True)


def main():
    options = parse_options()
    sizes = [options.size] if options.size else ["1080p"] if options.quick else SIZES
    networks = [options.network] if options.network else ["start"] if options.quick else NETWORKS
    if options.against:
        compare(options.against, options.only, networks, sizes, options.cpu, options.quick)
        return
    gestures = {name: gesture for name, gesture in load_gestures().items() if options.only in name}
    application()
    import_special()  # as the application does; "first clicks" times a new process
    if gestures:
        print_gestures(list(product(gestures.items(), sizes, networks)), options.cpu)
    for measure in (each for each in JOBS if options.only in each.__name__.replace("_", " ")):
        gc.collect()
        gc.freeze()  # as the application does
        for what, result in measure():
            print(f"{what:62} {result}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ACTVIZ_HOME"] = home
        with threadpool_limits(1, "blas"):  # as the application does
            main()
