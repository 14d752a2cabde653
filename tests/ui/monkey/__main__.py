"""A seeded random user. `python -m tests.ui.monkey 100000` runs the endurance test and reports on memory."""

import argparse
import faulthandler
import gc
import os
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler

from actviz.formats.lesson_file import built_in
from tests.ui.monkey.monkey import HARMLESS, Monkey
from tests.ui.user import User


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options, faults, began = parser.parse_args(), Counter(), time.monotonic()
    monkey = Monkey(User.launch(built_in("start"), (1024, 768)), options.seed)

    def fault(text):
        if not faults[summary := " ".join(text.splitlines()[-3:])[:160]]:
            print(f"action {done}, after {list(monkey.recent)}:\n{text}", flush=True)
        faults[summary] += 1

    slowest = 0.0
    faulthandler.enable()
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="ziamath")
    sys.excepthook = lambda *error: fault("".join(traceback.format_exception(*error, limit=-5)))
    qInstallMessageHandler(lambda _kind, _context, text: text.startswith(HARMLESS) or fault(f"Qt: {text}"))
    for done in range(1, options.actions + 1):
        started = time.monotonic()
        try:
            monkey.act()
            monkey.check()
        except Exception:
            sys.excepthook(*sys.exc_info())
        slowest = max(slowest, time.monotonic() - started)
        if done % max(1, options.actions // 20) == 0:
            seconds = time.monotonic() - began
            print(
                f"{done} actions, {seconds:.0f} s, {megabytes():.0f} MB, {faults.total()} faults", flush=True
            )
    print(f"{faults.total()} faults; the slowest action took {slowest:.1f} s; by page: {dict(monkey.pages)}")
    monkey.user.quit()
    monkey.user.settle()
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ACTVIZ_HOME"] = home
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        sys.exit(main())
