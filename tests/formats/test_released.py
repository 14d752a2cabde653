"""What a released version saved opens whole. That version wrote these files: never regenerate them."""

import io
import json
import zipfile
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from actviz.formats import recovery
from actviz.formats.lesson_file import load_work, save_work
from actviz.formats.migrations import VERSION
from actviz.formats.settings import load_settings
from tests.formats.released_numbers import numbers_of

DATA = Path(__file__).parents[1] / "data"
RELEASED = (1, 2)
CORPUS = {k: zipfile.Path(io.BytesIO((DATA / f"version-{k}" / "corpus.zip").read_bytes())) for k in RELEASED}
NUMBERS = {version: json.loads((corpus / "numbers.json").read_bytes()) for version, corpus in CORPUS.items()}
"""For each lesson, what each scene gave, and then its edited view if it has one."""


def holds(new, old):
    """Whether everything in `old` is in `new`, which may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def read(path):
    return json.loads(path.read_bytes())


def unpack(member, folder):
    (path := folder / member.name).write_bytes(member.read_bytes())
    return path


def test_a_version_1_lesson_with_a_table_a_run_a_formula_and_an_edited_view(tmp_path):
    save_work(load_work(DATA / "version-1" / "lesson.json"), tmp_path / "again.json")
    old = read(DATA / "version-1" / "lesson.json")
    for scene in (*old["scenes"], old["view"]["scene"]):
        assert scene["train"].pop("target_scaling") is None
        scene["filled"] = [f"explore:{card}" for card in {scene["explore"].pop("panels")} - {"both"}]
        scene["filled"] += ["softmax:detail"] * scene["softmax"].pop("detail_only")
        if run := scene["train"]["run"]:
            run["checkpoints"] = run.pop("moments")
            for checkpoint in (run["now"], *run["checkpoints"]):
                for learner in checkpoint["learners"]:
                    learner.pop("memory", None)  # reordered: the corpus shows that runs go on alike
    view = old.pop("view")
    moved = {"version": VERSION, "changes": [view], "current": view["index"]}
    assert holds(read(tmp_path / "again.json"), old | moved)


@pytest.mark.parametrize("name", [name for name in NUMBERS[2] if name.startswith("own-")])
def test_a_version_2_lesson_loses_no_field_when_saved_again(name, tmp_path):
    path = unpack(CORPUS[2] / "lessons" / f"{name}.json", tmp_path)
    save_work(load_work(path), tmp_path / "again.json")
    assert holds(read(tmp_path / "again.json"), read(path) | {"version": VERSION})


@pytest.mark.parametrize(("version", "name"), [(k, name) for k in RELEASED for name in NUMBERS[k]])
def test_each_lesson_of_the_corpus_gives_the_same_numbers_also_when_saved_again(version, name, tmp_path):
    path = unpack(CORPUS[version] / "lessons" / f"{name}.json", tmp_path)
    opened = load_work(path)
    save_work(opened, path)
    for work in (opened, load_work(path)):
        stored = [replace(work, scene=scene) for scene in work.lesson.scenes]
        views = stored + [work] * (work.scene != work.stored)
        for view, frozen in zip(views, NUMBERS[version][name], strict=True):
            numbers = numbers_of(view)
            for part in frozen:
                # A large network trains in float32, whose rounding differs between processors.
                rel = 1e-3 if part.endswith("epochs on") and view.scene.model.is_large else 1e-7
                assert numbers[part] == pytest.approx(frozen[part], rel=rel, abs=1e-12, nan_ok=True), part


def test_unsaved_work_of_version_1():
    _document, work = recovery.read(DATA / "version-1" / "draft")
    assert work == load_work(DATA / "version-1" / "lesson.json")


def test_unsaved_work_of_version_2(tmp_path):
    for member in (CORPUS[2] / "draft").iterdir():
        unpack(member, tmp_path)
    _document, work = recovery.read(tmp_path)
    assert work == load_work(unpack(CORPUS[2] / "lessons" / "own-talk.json", tmp_path))


@pytest.mark.parametrize("version", RELEASED)
def test_settings(version, monkeypatch):
    monkeypatch.setenv("ACTVIZ_HOME", str(home := DATA / f"version-{version}"))
    assert holds(json.loads(msgspec.json.encode(load_settings())), read(home / "settings.json"))


def test_a_draft_from_a_later_version_is_left_alone(tmp_path):
    (tmp_path / "draft").mkdir()
    label = {"version": VERSION + 1, "name": "talk", "set_aside": False}
    (tmp_path / "draft" / "work.msgpack").write_bytes(msgspec.msgpack.encode(label))
    assert recovery.drafts(tmp_path) == []
