"""An error in an event handler must reach the notice, and never take the process down."""

import subprocess
import sys
from pathlib import Path

from actviz.state.schema.cell import Cell
from actviz.ui.network.diagram import Diagram
from actviz.ui.network.headings import Heading

FAULTY_CLICK = """
from actviz.ui.shell.app import _report_errors
from actviz.ui.network.diagram import Diagram
from tests.ui.user import User

def main():
    user = User.launch()
    Diagram.spot_at = lambda self, x, y: ()[0]
    with _report_errors(user.store):
        user.click(user.find(Diagram))
        print("survived" if user.notice else "unnoticed")
    user.quit()
    user.settle()

main()
"""


def test_an_error_raised_by_c_code_inside_a_handler_does_not_crash():
    command = [sys.executable, "-X", "dev", "-c", FAULTY_CLICK]  # a use of freed memory then always crashes
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "survived\n")


def test_undo_may_take_away_the_number_being_edited_and_its_page(user):
    diagram = user.find(Diagram)
    user.click("Softmax")
    user.click("Add a class")
    user.click("Explore")
    user.click(diagram, user.spot(diagram, Heading(1)))
    user.choose("Add a unit")
    user.store.history.past.pop()  # as if one step had done both
    user.click(diagram, user.spot(diagram, Cell("bias", 0, 4)))
    user.press("Return")
    assert diagram.editor
    user.press("Ctrl+Z")
    assert "Add a class" in user.texts() and not diagram.editor
