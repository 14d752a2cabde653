"""The user's preferences. They are kept between runs and are no part of a lesson."""

from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from actviz.formats.files import write_bytes
from actviz.i18n import Language
from actviz.paths import user_folder
from actviz.state.notation import Notation


class Settings(msgspec.Struct, frozen=True):
    language: Language | None = None
    """None follows the system, as for the theme."""
    theme: Literal["light", "dark"] | None = None
    notation: Notation = Notation()
    zoom: Annotated[float, Meta(ge=0.5, le=2)] = 1.0
    display: str = ""
    """The name of the screen to present on."""
    recent: tuple[str, ...] = ()
    left_open: str = ""
    """The file that was open when the last window closed."""
    finished: tuple[str, ...] = ()
    """The built-in lessons that were followed to their last scene."""


def load_settings() -> Settings:
    """The saved settings, or the defaults if there are none or they are damaged."""
    try:
        return msgspec.json.decode((user_folder() / "settings.json").read_bytes(), type=Settings)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return Settings()


def save_settings(settings: Settings, since: Settings | None = None) -> None:
    """Save only what differs from `since`, so as not to undo another window's choices or store `--lang`.

    A failure is silent: the preferences then last only for this run.
    """
    changes = {
        name: value for name, value in asdict(settings).items() if not since or value != getattr(since, name)
    }
    with suppress(OSError, ValueError):
        user_folder().mkdir(parents=True, exist_ok=True)
        write_bytes(user_folder() / "settings.json", msgspec.json.encode(replace(load_settings(), **changes)))
