"""The switch between English and Japanese, for the header and for the bar in Present."""

import sys

from actviz.i18n import _
from actviz.ui.kit.fonts import has_japanese
from actviz.ui.kit.store import Store


def other_language(store: Store) -> str:
    return "English" if store.look.language == "ja" else "日本語" if has_japanese() else "Japanese"


def switch_language(store: Store) -> None:
    store.configure(language="en" if store.look.language == "ja" else "ja")
    mention_missing_font(store)


def mention_missing_font(store: Store) -> None:
    if store.wanted_language() == "ja" and not has_japanese():
        packages = "fonts-noto-cjk (Debian, Ubuntu) / google-noto-sans-cjk-fonts (Fedora)"
        message = _("Japanese needs a font. Install {font}, then start again.")
        store.notify(message.format(font=packages if sys.platform == "linux" else "Noto Sans JP"))
