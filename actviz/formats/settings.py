"""The user's preferences. They are kept between runs and are no part of a lesson."""

from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from actviz.formats import json_reader
from actviz.formats.files import write_bytes
from actviz.i18n import Language, _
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
    course_place: tuple[str, Annotated[int, Meta(ge=0)]] = ("start", 0)
    """The built-in lesson that a window was last closed in, and the index of its scene."""
    finished: tuple[str, ...] = ()
    """The built-in lessons that were followed to their last scene."""


def load_settings() -> Settings:
    """The saved settings, or the defaults if their file cannot be read."""
    with suppress(ValueError):
        return read_settings()
    return Settings()


def read_settings() -> Settings:
    """With the default for each one that is missing or invalid. An unreadable file raises a ValueError."""
    path = user_folder() / "settings.json"
    try:
        saved = json_reader.decode(path.read_bytes(), dict)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except (OSError, ValueError) as error:
        message = _(
            "Could not read {path}: {cause}. Until you mend or delete it, no setting is loaded or saved."
        )
        raise ValueError(message.format(path=path, cause=getattr(error, "strerror", error))) from None
    return msgspec.convert(_valid_fields(saved, Settings()), Settings)


def _valid_fields(saved: object, defaults: msgspec.Struct) -> dict[str, object]:
    valid = {}
    for name, default in asdict(defaults).items():
        if isinstance(saved, dict) and name in saved:
            value = (
                _valid_fields(saved[name], default) if isinstance(default, msgspec.Struct) else saved[name]
            )
            with suppress(msgspec.ValidationError):
                msgspec.convert({name: value}, type(defaults))
                valid[name] = value
    return valid


def save_settings(settings: Settings, since: Settings | None = None) -> None:
    """Save only what differs from `since`, so as not to undo another window's choices or store `--lang`.

    A file that cannot be read is left as it is. After any failure the preferences last only for this run.
    """
    changes = {
        name: value for name, value in asdict(settings).items() if not since or value != getattr(since, name)
    }
    with suppress(OSError, ValueError):
        user_folder().mkdir(parents=True, exist_ok=True)
        write_bytes(user_folder() / "settings.json", msgspec.json.encode(replace(read_settings(), **changes)))
