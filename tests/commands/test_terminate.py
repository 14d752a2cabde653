import signal
import subprocess
import sys

import pytest

from tests.ui.shell.test_autosave import eventually


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_an_export_that_is_terminated_leaves_only_the_old_file(tmp_path, name):
    (path := tmp_path / "a.html").write_text("old")
    command = [sys.executable, "-m", "actviz", "export", "training", path]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as export:
        eventually(lambda: len(list(tmp_path.iterdir())) == 2)
        export.send_signal(signal.Signals[name])
    assert export.returncode == -signal.Signals[name]
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
