"""The endurance test: `python -m tests.ui.monkey 100000 --seed 1`. It prints each kind of fault once."""

import argparse
import faulthandler
import gc
import os
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from threadpoolctl import threadpool_limits

from actviz.formats.lesson_file import built_in
from tests.ui.monkey.monkey import Monkey
from tests.ui.user import User

HARMLESS = ("This plugin does not support", "Mouse event at")  # from the test screen and QTest, not actviz
MAX_ACTION_SECONDS = 180
"""For ten actions. Past this it is a hang: the stacks are printed, and the run ends."""


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def print_counts(title, counts):
    print(f"\n{title}", *(f"{count:9,} {name}" for name, count in sorted(counts.items())), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options, faults, began = parser.parse_args(), Counter(), time.monotonic()
    monkey = Monkey(User.launch(built_in("start"), (1024, 768)), options.seed)

    def fault(text, summary):
        if not faults[summary := re.sub(r"[-−\d.]+", "#", summary)[:80]]:
            print(f"action {done}, after {list(monkey.do.recent)}:\n{text}", flush=True)
        faults[summary] += 1

    def report_error(kind, error, stack):
        """With its callers too, since an error in an event handler is caught in that handler."""
        callers, trace = traceback.format_stack(limit=12)[:-1], traceback.format_exception(kind, error, stack)
        place = traceback.extract_tb(stack)[-1].name if stack else ""
        fault("".join(callers + trace), f"{kind.__name__} in {place}: {error}")

    slowest = 0.0, ""
    faulthandler.enable()
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="ziamath")
    sys.excepthook = report_error
    qInstallMessageHandler(lambda _kind, _context, text: text.startswith(HARMLESS) or fault(text, text))
    for done in range(1, options.actions + 1):
        started = time.monotonic()
        if done % 10 == 1:
            faulthandler.dump_traceback_later(MAX_ACTION_SECONDS, exit=True)
        try:
            monkey.act()
            monkey.check()
        except Exception:
            report_error(*sys.exc_info())
        slowest = max(slowest, (time.monotonic() - started, str(monkey.do.recent[-1])))
        if done % max(1, options.actions // 10) == 0:
            seconds = time.monotonic() - began
            print(
                f"{done} actions, {seconds:.0f} s, {megabytes():.0f} MB, {faults.total()} faults", flush=True
            )
    print_counts("Actions by place", monkey.places)
    print_counts("Things done", monkey.done)
    print_counts("Checks", monkey.checks)
    print_counts(f"{faults.total()} faults", faults)
    print("\nThe slowest action took {:.1f} s with its waiting and its checks: {}".format(*slowest))
    print(f"{options.actions / time.process_time():.0f} actions for each second of processor time")
    monkey.user.quit()
    monkey.user.settle()
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, threadpool_limits(1, "blas"):
        os.environ.update(ACTVIZ_HOME=home, WAKEPY_FAKE_SUCCESS="1")
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        sys.exit(main())
