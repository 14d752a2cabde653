from random import Random

import pytest
from msgspec.structs import replace

from actviz.formats import recovery
from actviz.formats.document import Document
from actviz.state import authoring
from actviz.state.changes import changed_scenes, go_to_scene, keep_changes, restore_scenes
from actviz.state.network import edits
from actviz.state.network.presets import presets, start_scene
from actviz.state.own_data import uses_table, without_unused_data
from actviz.state.schema.base import Words
from actviz.state.schema.cell import Cell
from actviz.state.schema.depth import Photo
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.table import Table
from actviz.state.training.edits import with_table
from actviz.state.training.run import advance
from tests.random_lessons import table


@pytest.mark.parametrize("seed", range(20))
def test_changes_follow_their_scene_as_a_plain_list_would(seed):
    """The list holds a [stored, shown] pair of seeds for each scene."""
    random = Random(seed)
    work = Work.at(Lesson(scenes=tuple(start_scene().amend("explore", seed=k) for k in (1, 2, 3))))
    pairs = [[k, k] for k in (1, 2, 3)]
    for step in range(10, 90):
        a, b, here = random.randrange(len(pairs)), random.randrange(len(pairs)), pairs[work.index]
        match random.randrange(10):
            case 0:
                work, pairs[a][0] = keep_changes(work, a), pairs[a][1]
            case 1:
                work, pairs[a][1] = restore_scenes(work, a), pairs[a][0]
            case 2:
                work = authoring.move_scene(work, a, b)
                pairs.insert(b, pairs.pop(a))
            case 3 if len(pairs) > 1:
                work = authoring.delete_scene(work, a)
                del pairs[a]
            case 4:
                pairs.insert(work.index + 1, [here[1]] * 2)
                work, here[1] = authoring.add_scene(work), here[0]
            case 5:
                work = authoring.with_words(replace(work, picked=a), "caption", Words(str(step)))
            case 6 | 7:
                work, here[1] = replace(work, scene=work.scene.amend("explore", seed=step)), step
            case _:
                work = go_to_scene(work, a)
        shown = [(stored, go_to_scene(work, k).scene) for k, stored in enumerate(work.lesson.scenes)]
        assert [[scene.explore.seed for scene in pair] for pair in shown] == pairs
        assert all(stored.caption == scene.caption for stored, scene in shown)
        assert set(changed_scenes(work)) == {k for k, (stored, seen) in enumerate(pairs) if stored != seen}


@pytest.mark.parametrize("changes", [{}, {"seed": 7}])
def test_a_scene_asks_its_questions_again_with_or_without_changes(changes):
    question = replace(start_scene(), masked=("z:0:0",)).amend("explore", step=0)
    answered = replace(question, masked=()).amend("explore", step=4, **changes)
    away = go_to_scene(Work(Lesson(scenes=(question, question)), 0, answered), 1)
    assert go_to_scene(away, 0).scene == question.amend("explore", **changes)
    assert bool(changed_scenes(away)) == bool(changes)


def like_iris():
    rows = table(features=4)
    return Table.of("t", rows.features, "kind", ("a", "b", "c"), rows.x, rows.y)


def test_a_network_uses_a_table_that_it_was_made_for_or_trains_on():
    work = with_table(Work.at(Lesson(scenes=(start_scene(),))), like_iris())
    own = replace(advance(work, 1), page="explore")
    preset = replace(own, model=presets()["start"])
    assert uses_table(work, own) and uses_table(work, replace(own, model=edits.resize(own.model, 0, 2)))
    assert not uses_table(work, preset)
    assert not uses_table(work, replace(own, model=presets()["xor"], page="train"))
    assert uses_table(work, replace(preset, page="train"))
    assert uses_table(work, advance(replace(work, scene=preset), 2))


@pytest.mark.parametrize(("motif", "kept"), [(None, True), ("house", False)])
def test_a_photo_is_saved_only_while_it_shows(motif, kept):
    scene = start_scene().amend("depth", photo=Photo("me.png", 3, bytes(9)), motif=motif)
    work = without_unused_data(Work.at(Lesson(scenes=(scene,))))
    assert bool(work.stored.depth.photo) == bool(work.scene.depth.photo) == kept


def preset_on_a_table():
    work = with_table(Work.at(Lesson(scenes=(start_scene(),))), like_iris())
    return replace(work, scene=replace(work.scene, model=presets()["start"]))


def test_a_preset_that_trained_on_a_table_still_uses_it_after_an_edit_by_hand():
    work = preset_on_a_table()
    trained = replace(advance(work, 1), page="explore")
    assert uses_table(work, replace(trained, model=edits.with_value(trained.model, Cell("weight"), 2.5)))
    assert not uses_table(work, replace(trained, model=presets()["start"]))


@pytest.mark.parametrize("inputs", [4, 2])
def test_a_draft_keeps_the_table_that_train_shows_whatever_became_of_the_network(tmp_path, inputs):
    work = preset_on_a_table()
    edited = edits.randomise(edits.resize(work.scene.model, 0, inputs), 1)
    work = replace(work, scene=replace(advance(work, 1), page="explore", model=edited))
    recovery.write(tmp_path, Document(None, {}), work, False)
    assert not uses_table(work, work.scene) and recovery.read(tmp_path)[1] == work
