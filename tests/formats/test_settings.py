import json

import msgspec
import pytest

from actviz.formats.settings import Settings, load_settings

SAVED = {"language": "ja", "theme": "dark", "zoom": 1.5, "recent": ["a"], "notation": {"digits": 5}}


def load(home, saved):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps(saved), "utf-8")
    return load_settings()


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("invalid", [99, "purple", [[]]])
def test_an_invalid_value_loses_only_its_own_setting(own_home, name, invalid):
    others = {key: value for key, value in SAVED.items() if key != name}
    assert load(own_home, SAVED | {name: invalid}) == msgspec.convert(others, Settings)


def test_an_invalid_part_of_the_notation_leaves_the_other(own_home):
    notation = load(own_home, {"notation": {"letters": "?", "digits": 5}}).notation
    assert (notation.letters, notation.digits) == ("uz", 5)


def test_a_file_that_holds_no_object_gives_the_defaults(own_home):
    assert load(own_home, ["theme"]) == Settings()
