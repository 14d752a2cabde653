import os
import sys
from functools import partial
from pathlib import Path

import pytest

from actviz import i18n
from actviz.formats.document import open_document
from actviz.worker import _stop_worker, call_in_worker

MODEL = Path(__file__).parent / "data" / "models" / "iris-sklearn.onnx"


def test_one_other_process_answers_every_call():
    assert call_in_worker(os.getpid) == call_in_worker(os.getpid) != os.getpid()


def test_a_model_arrives_as_if_it_were_opened_here():
    document, work = call_in_worker(partial(open_document, MODEL))
    assert work == open_document(MODEL)[1]
    assert not document.unsaved(work)


def test_a_refusal_is_in_the_present_language(tmp_path):
    (path := tmp_path / "broken.onnx").write_text("no model")
    i18n.set_language("ja")
    with pytest.raises(ValueError, match=r"broken\.onnx.*[ぁ-ん]"):
        call_in_worker(partial(open_document, path))


def test_printing_does_not_disturb_the_answer():
    assert call_in_worker(partial(print, "noise", flush=True)) is None


def test_a_worker_that_dies_is_reported_and_replaced():
    with pytest.raises(ValueError, match="reader stopped"):
        call_in_worker(partial(sys.exit, 1))
    assert call_in_worker(partial(abs, -2)) == 2


def test_no_file_in_the_current_folder_is_run(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    _stop_worker()
    assert call_in_worker(partial(abs, -2)) == 2
    _stop_worker()
