import pytest

from actviz.formats.lesson_file import built_in
from tests.ui.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_a_random_user_always_sees_the_right_numbers(launch, seed):
    """An exception in a slot or a warning from Qt fails it too."""
    monkey = Monkey(launch(built_in("start"), (1024, 768)), seed)
    for _action in range(400):
        monkey.act()
        monkey.check()
    assert len(monkey.pages) > 1
