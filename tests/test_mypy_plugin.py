""".scripts/mypy_plugin.py: a misspelt field or a wrong type in `amend` or `replace` is a type error."""

import re
import subprocess
import sys
from pathlib import Path

from tests.needs import needs_module

PROGRAM = """
from msgspec.structs import replace
from actviz.state.schema.scene import Scene
from actviz.ui.kit.store import Store

def change(scene: Scene, store: Store) -> None:
    scene.amend("train", rate=0.1)
    scene.amend("train", rait=0.1)  # call-arg
    scene.amend("explore", rate=0.1)  # call-arg
    scene.amend("train", rate="fast")  # arg-type
    replace(scene.train, rate=0.1)
    replace(scene.train, rait=0.1)  # call-arg
    store.amend_window(writing=True)
    store.amend_window(righting=True)  # call-arg
"""


@needs_module("mypy")
def test_only_the_marked_lines_are_rejected(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", program]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    errors = re.findall(r"program\.py:(\d+): error: .*\[(.+)\]", done.stdout)
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert errors == [(str(n), line.split("# ")[1]) for n, line in lines if "#" in line], done
