"""What a released version saved opens whole. That version wrote these files: never regenerate them."""

import json
from pathlib import Path

import msgspec

from actviz.formats import recovery
from actviz.formats.lesson_file import load_work, save_work
from actviz.formats.settings import load_settings

SAVED = Path(__file__).parents[1] / "data" / "version-1"


def holds(new, old):
    """Whether everything in `old` is in `new`, which may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def read(path):
    return json.loads(path.read_bytes())


def test_a_lesson_with_a_table_a_run_a_formula_and_an_edited_view(tmp_path):
    save_work(load_work(SAVED / "lesson.json"), tmp_path / "again.json")
    assert holds(read(tmp_path / "again.json"), read(SAVED / "lesson.json"))


def test_unsaved_work():
    _document, work = recovery.read(SAVED / "draft")
    assert work == load_work(SAVED / "lesson.json")


def test_settings(monkeypatch):
    monkeypatch.setenv("ACTVIZ_HOME", str(SAVED))
    assert holds(json.loads(msgspec.json.encode(load_settings())), read(SAVED / "settings.json"))
