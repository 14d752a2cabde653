"""The lesson file: one versioned JSON document. See docs/lesson-format.md."""

from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from actviz.formats.files import write_bytes
from actviz.lesson.scene import Lesson
from actviz.paths import RESOURCES

VERSION = 1

_TEACHING_ORDER = (
    *("start", "forward-pass", "softmax-shares", "soft-argmax", "output-layers", "squashing", "tanh"),
    *("relu-family", "step", "no-activation", "vanishing-gradients", "off-centre", "relu-race"),
    *("dying-relu", "detector", "backpropagation"),
)


class _File(Lesson, frozen=True, kw_only=True):
    format: str
    version: int


def save_lesson(lesson: Lesson, path: Path) -> None:
    used = {getattr(scene.train, "table", None) for scene in lesson.scenes}
    lesson = replace(lesson, tables={key: table for key, table in lesson.tables.items() if key in used})
    document = {"format": "actviz-lesson", "version": VERSION, **msgspec.to_builtins(lesson)}
    write_bytes(Path(path), f"{_laid_out(document)}\n".encode())


def load_lesson(path: Path) -> Lesson:
    try:
        fields = asdict(msgspec.json.decode(Path(path).read_bytes(), type=_File))
    except (OSError, msgspec.DecodeError) as error:
        raise ValueError(f"{path}: {error}") from error
    del fields["format"], fields["version"]
    return Lesson(**fields)


def built_in_names() -> list[str]:
    """In teaching order."""
    return [name for name in _TEACHING_ORDER if _built_in_path(name).exists()]


def built_in(name: str) -> Lesson:
    return load_lesson(_built_in_path(name))


def find_lesson(name_or_path: str) -> Lesson:
    """The lesson that LESSON means on the command line: a built-in's name, or else a file."""
    return built_in(name_or_path) if name_or_path in built_in_names() else load_lesson(Path(name_or_path))


def _built_in_path(name: str) -> Path:
    return RESOURCES / "lessons" / f"{name}.json"


def _laid_out(value: object, indent: str = "") -> str:
    """JSON with one field a line, but a row of numbers or names on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and any(isinstance(item, dict | list | tuple) for item in value):
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
