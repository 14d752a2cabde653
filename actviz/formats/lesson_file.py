"""The lesson file: one versioned JSON document. See docs/lesson-format.md."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import asdict, replace

from actviz.formats import json_reader, migrations
from actviz.formats.course import COURSE
from actviz.formats.files import write_bytes
from actviz.formats.json_writer import lay_out
from actviz.formats.long_strings import take_long_strings
from actviz.formats.migrations import VERSION
from actviz.formats.migrations.plain import Plain, objects_at
from actviz.formats.models import is_model
from actviz.i18n import _
from actviz.paths import RESOURCES
from actviz.state.changes import is_edited
from actviz.state.own_data import without_unused_data
from actviz.state.schema.arrays import ArrayStore, FrozenArray
from actviz.state.schema.base import Frozen, Index, Words, limit_formulas
from actviz.state.schema.scene import MAX_SCENES, Lesson, Scene, Tables, Work

FORMAT = "actviz-lesson"
LESSON_SUFFIXES = (".actviz", ".json")
"""A new lesson gets the first, which opens by double click."""
MAX_MEGABYTES = 256
MAX_VALUES = 5_000_000
"""Outside the tables and arrays. It bounds the memory that reading takes."""

_END, _CHECKSUM = b"\n}\n", b',\n  "checksum": '
_UNREAD = msgspec.Raw()
_BLOCK = 1 << 20

BUILT_IN_FOLDER = RESOURCES / "lessons"


class _Skipped(msgspec.Struct):
    def __post_init__(self) -> None:
        """Any call into Python lets the window's thread run. msgspec holds the GIL until then."""


class _Header(msgspec.Struct):
    format: str = ""
    version: Index = 0
    scenes: tuple[_Skipped, ...] = ()
    changes: tuple[_Skipped, ...] = ()


class _Data(_Header):
    arrays: dict[str, FrozenArray] = {}
    tables: Plain = {}


class _Tables(msgspec.Struct):
    tables: Tables


class LessonSummary(msgspec.Struct, frozen=True):
    title: Words
    summary: Words


class _Change(Frozen, frozen=True):
    index: Index
    scene: Scene


class _File(Lesson, frozen=True, kw_only=True):
    format: str
    version: int
    changes: Annotated[tuple[_Change, ...], msgspec.Meta(max_length=MAX_SCENES)] = ()
    current: Index = 0
    arrays: msgspec.Raw = _UNREAD
    tables: Any = None
    checksum: str = ""


def save_work(work: Work, path: Path, replaceable: bool = False) -> None:
    """Write the lesson, and beside its scenes their changes. See also `is_replaceable`."""
    work = without_unused_data(work)
    document = {"format": FORMAT, "version": VERSION, **asdict(work.lesson)}
    changes = work.changes | ({work.index: work.view} if is_edited(work.view, work.stored) else {})
    if changes:
        document["changes"] = [_Change(index, changes[index]) for index in sorted(changes)]
        document["current"] = work.index
    try:
        store = ArrayStore()
        *fields, _end = lay_out(document, store.encode)
        arrays = [b',\n  "arrays": ', *lay_out(store.packed, indent=b"\n  ")] if store.packed else []
        data = b"".join([*fields, *arrays, _END])
        data = _with_checksum(data) if replaceable else data
        _parse(data)  # never write what could not be opened
    except ValueError as error:
        message = _("Could not write {name}: {cause}. Nothing was changed.")
        raise ValueError(message.format(name=path.name, cause=error)) from error
    write_bytes(path, data)


def load_work(path: Path) -> Work:
    """The lesson with its changes, at the scene that it was saved on; without changes, at its first."""
    try:
        _check_size(path.stat().st_size)
        if not path.is_file():
            raise ValueError(_("it is not a file"))
        return _parse(path.read_bytes())
    except (OSError, ValueError) as error:
        missing = _("there is no such file") if isinstance(error, FileNotFoundError) else ""
        cause = missing or getattr(error, "strerror", None) or error
        raise ValueError(_("Could not open {name}: {cause}").format(name=path.name, cause=cause)) from error


def is_lesson(path: Path) -> bool:
    """Whether the file is a lesson rather than a table. A lesson may have been saved under any suffix."""
    with suppress(OSError):
        if path.suffix.lower() not in LESSON_SUFFIXES and path.is_file():
            with path.open("rb") as file:
                return file.read(1) == b"{"
    return True


def is_replaceable(path: Path) -> bool:
    """Whether the file was saved as `replaceable`, and nothing has touched it since."""
    with suppress(OSError, ValueError):
        _check_size(path.stat().st_size)
        data = path.read_bytes() if path.is_file() else b""
        return data == _with_checksum(data.rpartition(_CHECKSUM)[0] + _END)
    return False


def _with_checksum(data: bytes) -> bytes:
    return data.removesuffix(_END) + _CHECKSUM + msgspec.json.encode(hashlib.sha256(data).hexdigest()) + _END


def save_lesson(lesson: Lesson, path: Path | str) -> None:
    save_work(Work.at(lesson), Path(path))


def load_lesson(path: Path | str) -> Lesson:
    return load_work(Path(path)).lesson


def built_in_names() -> list[str]:
    """In teaching order."""
    return [name for unit in COURSE for name in unit.lessons]


def built_in(name: str) -> Lesson:
    return load_lesson(_built_in_path(name))


def built_in_summary(name: str) -> LessonSummary:
    """Quicker than reading the scenes too."""
    return msgspec.json.decode(_built_in_path(name).read_bytes(), type=LessonSummary)


def built_in_titled(title: Words) -> str | None:
    """The name of the built-in lesson with this title."""
    return next((name for name in built_in_names() if built_in_summary(name).title == title), None)


def is_built_in(lesson: Lesson) -> bool:
    """Whether its stored scenes are just those of a built-in lesson."""
    name = built_in_titled(lesson.title)
    return name is not None and built_in(name).scenes == lesson.scenes


def lesson_path(name_or_path: str) -> Path:
    """What LESSON means on the command line: a built-in's name, or else a file."""
    if name_or_path in built_in_names():
        return _built_in_path(name_or_path)
    if not Path(name_or_path).exists():
        message = _("There is no file or built-in lesson called {name}. `actviz lessons` lists the built-ins")
        raise ValueError(message.format(name=name_or_path))
    return Path(name_or_path)


def find_work(name_or_path: str) -> Work:
    return open_work(lesson_path(name_or_path))


def open_work(path: Path) -> Work:
    """Of a lesson file, or of a model's file."""
    if not is_model(path):
        return load_work(path)
    from actviz.formats.models.work import import_work

    return import_work(path)


def _built_in_path(name: str) -> Path:
    return BUILT_IN_FOLDER / f"{name}.json"


def _parse(data: bytes) -> Work:
    _check_size(len(data))
    data, long_strings = take_long_strings(data)
    if sum(data.count(b",", start, start + _BLOCK) for start in range(0, len(data), _BLOCK)) > MAX_VALUES:
        raise ValueError(_("it holds more than {count:,} values").format(count=MAX_VALUES))
    header = json_reader.decode(data, _Header)
    if header.format != FORMAT or not header.version:
        raise ValueError(_("it is not an actviz lesson, which starts with its “format” and “version”"))
    migrations.check_version(header.version)
    if header.version < VERSION:
        data = _upgrade(data, header.version)
    file = _decode(data, long_strings)
    lesson = Lesson(**{name: getattr(file, name) for name in Lesson.__struct_fields__})
    for index, scene in enumerate(lesson.scenes):
        _check_scene(scene, lesson, f"scenes[{index}]")
    for number, change in enumerate(file.changes):
        _check_index(change.index, lesson, f"changes[{number}].index")
        _check_scene(change.scene, lesson, f"changes[{number}].scene")
    _check_index(file.current, lesson, "current")
    changes = {change.index: change.scene for change in file.changes}
    if len(changes) < len(file.changes):
        raise ValueError("changes: " + _("a scene is listed twice"))
    scene = changes.pop(file.current, lesson.scenes[file.current])
    work = Work(lesson, file.current, scene, changes=changes)
    return migrations.finish_upgrade(work, header.version)


def _upgrade(data: bytes, version: int) -> bytes:
    """Each scene is decoded and encoded by itself, to let the window's thread run."""
    fields = json_reader.decode(data, dict[str, msgspec.Raw])
    unread = json_reader.decode(bytes(fields.get("scenes", b"[]")), list[msgspec.Raw])
    scenes: list[object] = [json_reader.decode(bytes(each), Plain) for each in unread]
    plain = {
        name: scenes if name == "scenes" else json_reader.decode(bytes(value), object)
        for name, value in fields.items()
    }
    migrations.upgrade("lesson", plain, version)
    for index, scene in enumerate(scenes):
        scenes[index] = msgspec.Raw(msgspec.json.encode(scene))
    return msgspec.json.encode(plain)


def _decode(data: bytes, long_strings: dict[str, bytes]) -> _File:
    def restore(value: object) -> object:
        return long_strings.get(value, value) if isinstance(value, str) else value

    def decode_array(kind: type, value: object) -> FrozenArray:
        return store.decode(kind, restore(value))

    store = ArrayStore()
    large = json_reader.decode(data, _Data, decode_array)
    store.packed = {key: array.data for key, array in large.arrays.items()}
    for table in objects_at([*large.tables.values()]):
        table.update({name: restore(value) for name, value in table.items() if name == "values"})
    with limit_formulas():
        file = json_reader.decode(data, _File, decode_array)
    return replace(file, tables=json_reader.convert({"tables": large.tables}, _Tables).tables)


def _check_index(index: int, lesson: Lesson, place: str) -> None:
    if index >= len(lesson.scenes):
        raise ValueError(f"{place}: " + _("the number must be at most {0}").format(len(lesson.scenes) - 1))


def _check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 1_000_000:
        raise ValueError(_("it is larger than {count} MB").format(count=MAX_MEGABYTES))


def _check_scene(scene: Scene, lesson: Lesson, place: str) -> None:
    """What a scene cannot check by itself."""
    if scene.page == "lessons":
        raise ValueError(f"{place}.page: " + _("{0} is not one of the choices").format("'lessons'"))
    if (table := scene.train.table) and table not in lesson.tables:
        raise ValueError(f"{place}.train.table: " + _("“tables” has no table “{key}”").format(key=table))
