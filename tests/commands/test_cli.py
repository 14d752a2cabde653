"""The command and the package, mostly in processes of their own."""

import gc
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import actviz
from actviz.cli import main
from actviz.ui.shell import display

ROOT = Path(__file__).parents[2]


def python(*arguments, **environment):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    environment = kept | {"PYTHONUTF8": "1"} | environment
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def test_version():
    assert python("-m", "actviz", "--version").stdout == f"actviz {actviz.__version__}\n"


def test_the_package_imports_no_qt():
    done = python("-c", "import actviz, sys; actviz.activation('gelu')(1); print('PySide6' in sys.modules)")
    assert done.stdout == "False\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--function", "rleu"], "no function “rleu”"),
        (["--function", "rleu", "--lang", "ja"], "「rleu」という関数はありません"),
        (["--page", "nowhere"], "nowhere"),
        (["no-such-lesson"], "no-such-lesson"),
    ],
)
def test_a_failure_is_one_clear_line(arguments, cause):
    done = python("-m", "actviz", *arguments)
    assert done.returncode and cause in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_what_to_do():
    done = python("-m", "actviz")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "ssh -X" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Wayland")
@pytest.mark.parametrize("forced", [{}, {"QT_QPA_PLATFORM": "wayland"}])
def test_an_unusable_wayland_display_is_explained(tmp_path, forced):
    done = python("-m", "actviz", WAYLAND_DISPLAY="gone", XDG_RUNTIME_DIR=str(tmp_path), **forced)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Wayland display “gone”" in done.stderr or "sudo apt install libwayland" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks these libraries")
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    def load(_library):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file: No such file or directory")

    monkeypatch.setattr(display.ctypes, "CDLL", load)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    with pytest.raises(ValueError, match="sudo apt install libxcb-cursor0"):
        display.check_display()


def test_it_runs_without_a_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["lessons"]), main(["export", "no-such-lesson", "a.png"])) == (0, 1)


def test_the_language_may_come_before_the_command(capsys):
    assert main(["--lang", "ja", "lessons"]) == 0
    before = capsys.readouterr().out
    assert main(["lessons", "--lang", "ja"]) == 0
    assert before == capsys.readouterr().out and "順伝播" in before


@pytest.mark.parametrize(("system", "written"), [("cp1252", "utf-8"), ("cp932", "cp932")])
def test_piped_japanese_is_readable_on_any_windows(monkeypatch, system, written):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe := io.BytesIO(), system))
    assert main(["lessons", "--lang", "ja"]) == 0
    assert "順伝播" in pipe.getvalue().decode(written)


def test_a_window_that_fails_to_open_leaves_garbage_collection_on(monkeypatch):
    def fail(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("actviz.ui.shell.app.run", fail)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    with pytest.raises(KeyboardInterrupt):
        actviz.show(actviz.Network([actviz.Layer([[1]], [0], actviz.activation("relu"))]), [1])
    assert gc.isenabled()
