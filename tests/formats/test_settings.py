import json

import msgspec
import pytest

from actviz.formats.settings import Settings, load_settings, read_settings, save_settings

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


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"zoom": 1.5,,\n}', "line 2, column 13: this is not valid JSON"),
        ('{"zoom": 1.5', "it is cut short"),
    ],
)
def test_a_file_that_is_not_json_names_its_fault_and_is_never_overwritten(own_home, text, cause):
    own_home.mkdir(exist_ok=True)
    (path := own_home / "settings.json").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=f"settings.json: {cause}"):
        read_settings()
    save_settings(Settings(theme="dark"), since=load_settings())
    assert path.read_text("utf-8") == text
    path.write_text('{"zoom": 1.5}', "utf-8-sig")  # mended in Notepad
    save_settings(Settings(theme="dark"), since=Settings())
    assert read_settings() == Settings(theme="dark", zoom=1.5)
