"""Every message in the source has a Japanese translation with the same placeholders."""

import ast
from functools import cache
from pathlib import Path
from string import Formatter

from babel.messages.pofile import read_po

import actviz
from actviz import i18n
from actviz.paths import RESOURCES


@cache
def messages():
    """From the syntax tree, which unlike Babel's extractor also sees inside f-strings."""
    found = {}
    for path in Path(actviz.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("_" | "N_") | ast.Attribute(attr="_"), [ast.Constant(message)]):
                    found[message] = path.name
    return found


@cache
def translations():
    with (RESOURCES / "locale" / "ja" / "actviz.po").open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id and not entry.fuzzy}


def placeholders(text):
    return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name is not None}


def test_every_message_is_translated():
    assert len(messages()) > 200
    assert [(file, message) for message, file in messages().items() if not translations().get(message)] == []


def test_no_translation_is_left_over():
    assert translations().keys() - messages().keys() == set()


def test_translations_keep_their_placeholders():
    assert [key for key, text in translations().items() if placeholders(key) != placeholders(text)] == []


def test_the_compiled_catalogue_is_up_to_date():
    i18n.set_language("ja")
    stale = [key for key, text in translations().items() if i18n._(key) != text]
    assert stale == [], "run: python .scripts/generate.py messages"
