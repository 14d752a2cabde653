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
    catalogue = gettext.NullTranslations()
    for path in sorted((RESOURCES / "locale" / code).glob("*.mo")):
        with path.open("rb") as file:
            catalogue.add_fallback(gettext.GNUTranslations(file))
    return catalogue


def _(message: str) -> str:
    """`message` in the current language."""
    return message and _catalogue(_language).gettext(message)


def N_(message: str) -> str:
    """Mark `message` for translation later, when it is shown."""
    return message
