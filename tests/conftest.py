import os
import shutil
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from actviz import i18n
from actviz.commands.short_imports import import_qt_libraries

import_qt_libraries()  # the tests get no more of pyqtgraph than the command does

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def copy_windows_fonts():
    """There Qt's offscreen platform reads one folder of fonts, and passes over files named .ttc."""
    folder = Path(tempfile.gettempdir(), "actviz-test-fonts")
    folder.mkdir(exist_ok=True)
    for pattern in ("YuGoth*.ttc", "NotoSansCJK*.ttc", "seguisym.ttf"):
        for font in Path(os.environ["WINDIR"], "Fonts").glob(pattern):
            if not (copy := folder / f"{font.stem}.ttf").exists():
                shutil.copyfile(font, copy)
    return folder


if sys.platform == "win32":
    os.environ.setdefault("QT_QPA_FONTDIR", str(copy_windows_fonts()))


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    """As in the application. More threads only wait for each other, above all on a busy machine."""
    import numpy  # noqa: F401 (only a library that is loaded can be limited)

    with threadpool_limits(1, "blas"):
        yield


@pytest.fixture(autouse=True)
def screen_reader_running(monkeypatch):
    """So that every description is written at once."""
    monkeypatch.setattr("PySide6.QtGui.QAccessible.isActive", lambda: True)


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Every test has its own settings and recovery files, and starts in English."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ACTVIZ_HOME", str(home))
    i18n.set_language("en")
    return home
