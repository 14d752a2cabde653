"""What a new process has loaded by its first frame. These fail if PySide or pyqtgraph load in another way."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import json, sys
from actviz import cli
from actviz.commands import short_imports

def report_and_close(loop):
    from PySide6 import QtCore, QtWidgets
    from threadpoolctl import threadpool_info

    QtWidgets.QApplication.processEvents()
    found = {
        "modules": [name for name, module in sys.modules.items() if "__builtins__" in vars(module)],
        "classes": [*vars(QtCore), *vars(QtWidgets)],
        "threads": [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"],
    }
    try:
        QtCore.QRect("a")
    except TypeError as error:
        found["wrong call"] = str(error)
    found["left out"] = sys.modules["pyqtgraph"].PlotWidget.__name__
    print(json.dumps(found))
    QtWidgets.QApplication.closeAllWindows()

def import_and_watch(import_qt=short_imports.import_qt_libraries):
    import_qt()
    sys.modules["PySide6.QtCore"].QEventLoop.exec = report_and_close

short_imports.import_qt_libraries = import_and_watch
sys.exit(cli.main([]))
"""


@pytest.fixture(scope="module")
def first_frame(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ACTVIZ_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("OPENBLAS_NUM_THREADS", "2")
        return json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT], timeout=120))


def test_no_heavy_library_is_loaded(first_frame):
    assert not set(first_frame["modules"]) & {
        *("scipy", "mpmath", "ziamath", "contourpy", "budoux", "onnx", "numpy.random", "numpy.ma"),
        *("xlsxwriter", "PIL", "tqdm", "chardet", "python_calamine", "wakepy", "importlib.metadata"),
    }


def test_only_the_first_page_is_loaded(first_frame):
    pages = {name.split(".")[3] for name in first_frame["modules"] if name.startswith("actviz.ui.pages.")}
    assert pages == {"explore"}


def test_only_what_is_used_of_pyqtgraph_is_loaded(first_frame):
    loaded = [name for name in first_frame["modules"] if name.startswith("pyqtgraph")]
    assert "pyqtgraph.graphicsItems.PlotCurveItem" in loaded
    assert len(loaded) < 40  # of some 150


def test_the_rest_of_pyqtgraph_comes_on_demand(first_frame):
    assert first_frame["left out"] == "PlotWidget"


def test_pyside_builds_only_the_classes_that_are_used(first_frame):
    assert "QTimer" in first_frame["classes"]
    assert not {"QSaveFile", "QWizard"} & set(first_frame["classes"])


def test_pyside_loads_its_signatures_only_to_describe_a_wrong_call(first_frame):
    assert "shibokensupport.signature.mapping" in first_frame["modules"]
    assert "shibokensupport.signature.parser" not in first_frame["modules"]
    assert "Supported signatures" in first_frame["wrong call"]


def test_numpy_starts_no_threads(first_frame):
    assert set(first_frame["threads"]) <= {1}
