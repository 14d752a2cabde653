import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from actviz.formats.files import atomic_write, write_bytes

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")


@pytest.mark.parametrize("make", [os.mkdir, pytest.param(getattr(os, "mkfifo", None), marks=posix)])
def test_only_a_file_is_replaced(tmp_path, make):
    make(path := tmp_path / "a.csv")
    with pytest.raises(ValueError, match="it is not a file"):
        write_bytes(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and not path.is_file()


@posix
def test_a_link_is_written_through(tmp_path):
    (file := tmp_path / "a.csv").write_bytes(b"old")
    (link := tmp_path / "link.csv").symlink_to(file)
    write_bytes(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new"


@posix
def test_a_link_to_itself_gives_way_to_the_file(tmp_path):
    (link := tmp_path / "a.csv").symlink_to("a.csv")
    write_bytes(link, b"new")
    assert link.read_bytes() == b"new"


def test_the_temporary_file_is_not_hidden(tmp_path):
    with atomic_write(tmp_path / "a.csv") as temporary:
        assert temporary.name[0].isalpha()


@pytest.fixture
def locked(tmp_path, monkeypatch):
    """A file that a virus scanner has open. Only Windows then refuses to replace it, so others pretend to."""
    (path := tmp_path / "a.csv").write_bytes(b"old")
    replace = Path.replace

    def replace_unless_open(source, target):
        if not scanner.closed:
            raise PermissionError
        return replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    with path.open("rb") as scanner:
        yield path, scanner


def test_saving_waits_for_a_file_that_is_open_for_a_moment(locked):
    path, scanner = locked
    with atomic_write(path) as temporary:
        temporary.write_bytes(b"new")
        threading.Timer(0.05, scanner.close).start()
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_kept_and_the_likely_cause_is_named(locked):
    path, _scanner = locked
    with pytest.raises(ValueError, match=r"a\.csv: .* OneDrive or a virus scanner"):
        write_bytes(path, b"new")
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == b"old"


@pytest.mark.skipif(sys.platform != "win32" and os.geteuid() == 0, reason="root may write to any file")
def test_a_read_only_file_is_kept(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(ValueError, match="it is read-only"):
        write_bytes(path, b"new")
    assert path.read_bytes() == b"old"


def test_a_program_that_ends_in_the_middle_of_a_job_leaves_no_temporary_file(tmp_path):
    script = """
import ctypes, pathlib, sys
from actviz.formats.files import atomic_write
(writing := atomic_write(pathlib.Path(sys.argv[1]))).__enter__()
ctypes.pythonapi.Py_IncRef(ctypes.py_object(writing))  # as when a widget that is never freed holds the job
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.html"], check=True)
    assert not list(tmp_path.iterdir())
