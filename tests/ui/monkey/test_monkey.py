import pytest

from actviz.formats.lesson_file import built_in
from tests.ui.monkey.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_a_random_user_always_sees_the_right_numbers_and_loses_no_edit(launch, seed):
    """An exception in a slot or a warning from Qt fails it too."""
    monkey = Monkey(launch(built_in("start"), (1024, 768)), seed)
    for action in range(1, 401):
        monkey.act()
        if action % 80 == 0:  # chance alone may never save
            monkey.save_and_reopen()
        monkey.check()
    assert len(monkey.pages) > 1 and monkey.reopenings and monkey.record.returns
