import base64
import json
from random import Random

import pytest
from msgspec.structs import replace

from actviz.formats.lesson_file import load_lesson, save_lesson
from actviz.formats.long_strings import take_long_strings
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import Lesson, Work
from actviz.state.training.edits import with_table
from tests.random_lessons import table


@pytest.mark.parametrize("seed", range(10))
def test_what_is_taken_out_can_be_put_back(seed):
    random = Random(seed)
    sizes = [random.choice([0, 10, 24_575, 24_576, 24_577, 786_432, 900_001]) for _each in range(5)]
    texts = [base64.b64encode(random.randbytes(size)).decode() for size in sizes]
    values = [*texts, "あ" * 40_000, [0.5] * 40_000, 'a "b" ' * 10_000]
    random.shuffle(values)
    data, taken = take_long_strings(json.dumps(values, indent=random.choice([None, 1])).encode())
    spelled = {key: base64.b64encode(value).decode() for key, value in taken.items()}
    assert [spelled.get(each, each) if isinstance(each, str) else each for each in json.loads(data)] == values
    assert len(taken) == sum(len(text) >= 32_768 for text in texts)


@pytest.fixture
def saved(tmp_path):
    work = with_table(Work.at(Lesson(scenes=(start_scene(),))), table(2000, 4))
    save_lesson(lesson := replace(work.lesson, scenes=(work.scene,)), path := tmp_path / "a.actviz")
    return path, lesson


def test_a_table_whose_slashes_another_program_escaped(saved):
    path, lesson = saved
    path.write_bytes(path.read_bytes().replace(b"/", b"\\/"))
    assert load_lesson(path) == lesson


def test_a_damaged_table_and_an_endless_title_are_named(saved):
    path, _lesson = saved
    whole = path.read_bytes()
    path.write_bytes(whole.replace(b'"values": "', b'"values": "!!!!'))
    with pytest.raises(ValueError, match=r"tables.*values: the packed numbers are damaged"):
        load_lesson(path)
    path.write_bytes(whole.replace(b'"title": {}', b'"title": {"en": "%b"}' % (b"A" * 40_000), 1))
    with pytest.raises(ValueError, match=r"title.en: its length must be at most 2000"):
        load_lesson(path)
