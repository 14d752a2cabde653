"""The current language, and gettext in it."""

import gettext
import locale
import os
from functools import cache
from typing import Literal

from actviz.paths import RESOURCES

Language = Literal["en", "ja"]

_language: Language = "en"


def language() -> Language:
    return _language


def set_language(new: Language) -> None:
    global _language
    _language = new


def system_language() -> Language:
    """For the command line. The window asks Qt, which also knows a Mac's language."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith("ja") else "en"


@cache
def _catalogue(code: Language) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    with (RESOURCES / "locale" / code / "actviz.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def _(message: str) -> str:
    """`message` in the current language."""
    return message and _catalogue(_language).gettext(message)


def N_(message: str) -> str:
    """Mark `message` for translation later, when it is shown."""
    return message
