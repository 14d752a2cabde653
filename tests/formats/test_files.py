import os
import sys

import pytest

from actviz.formats.files import write_bytes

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
