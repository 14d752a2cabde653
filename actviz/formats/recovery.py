"""Unsaved work on disk: one folder for each document, which holds its latest state, tables and arrays."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from actviz.formats import migrations
from actviz.formats.document import Document, Opened, Stamp
from actviz.formats.files import write_bytes
from actviz.formats.migrations.plain import Plain
from actviz.formats.text import encodable
from actviz.i18n import _
from actviz.state.changes import changed_scenes
from actviz.state.own_data import tables_named, with_only
from actviz.state.schema.arrays import ArrayStore
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.table import Table

MAX_DRAFTS = 100

_STATE = "work.msgpack"
_HEADER = "header.msgpack"
"""A copy of the state's header, so that listing drafts need not read them. Releases before 0.3 wrote none."""
_DAMAGE = (OSError, ValueError, RecursionError, msgspec.DecodeError)


class _DraftHeader(msgspec.Struct, kw_only=True):
    version: Annotated[int, msgspec.Meta(ge=1, le=migrations.VERSION)] = 1
    """Version 1 had no such field. A later version's draft is left alone."""
    name: str
    set_aside: bool
    """The user went on to another lesson, so the next start does not return to this one."""


class _State(_DraftHeader, kw_only=True):
    work: Work
    tables: dict[str, Plain]
    """Without their values, which are written once, to files of their own."""
    lesson_changed: bool
    path: bytes
    stamp: Stamp | None


class Draft(NamedTuple):
    folder: Path
    time: float
    name: str
    set_aside: bool


def write(folder: Path, document: Document, work: Work, set_aside: bool) -> None:
    """Raises a ValueError or an OSError, and then what was there before is still whole."""
    # Restoring the last of a file's changed scenes leaves nothing else to tell the draft from the file.
    lesson_changed = document.lesson_changed(work) or not changed_scenes(work)
    work = with_only(work, tables_named(work))  # unlike Save, a draft could not tell that it left one out
    store, tables = ArrayStore(), work.lesson.tables
    changed = msgspec.msgpack.encode([work.scene, *work.changes.values()], enc_hook=store.encode)
    msgspec.msgpack.decode(changed, type=list[Scene], dec_hook=store.decode)  # it must open again
    header = _DraftHeader(
        version=migrations.VERSION, name=encodable(document.name(work)), set_aside=set_aside
    )
    state = _State(
        **asdict(header),
        work=replace(work, lesson=replace(work.lesson, tables={})),
        tables={key: asdict(table) | {"values": None} for key, table in tables.items()},
        lesson_changed=lesson_changed,
        path=os.fsencode(document.path or ""),
        stamp=document.stamp,
    )
    data = msgspec.msgpack.encode(state, enc_hook=store.encode)
    files = {_values_path(folder, key): table.values for key, table in tables.items()}
    files |= {folder / f"{key}.array": values for key, values in store.packed.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for path, values in files.items():
        if not path.exists():
            write_bytes(path, values)
    write_bytes(folder / _STATE, data)
    write_bytes(folder / _HEADER, msgspec.msgpack.encode(header))
    for stale in set(folder.iterdir()) - {folder / _STATE, folder / _HEADER, *files}:
        stale.unlink()


def read(folder: Path) -> Opened:
    try:
        data = (folder / _STATE).read_bytes()
        version = msgspec.msgpack.decode(data, type=_DraftHeader).version
        store = ArrayStore({path.stem: path.read_bytes() for path in folder.glob("*.array")})
        state = msgspec.msgpack.decode(_upgrade(data, version), type=_State, dec_hook=store.decode)
        tables = {
            key: msgspec.convert(fields | {"values": _values_path(folder, key).read_bytes()}, Table)
            for key, fields in state.tables.items()
        }
        work = replace(state.work, lesson=replace(state.work.lesson, tables=tables), picked=None)
        path = Path(os.fsdecode(state.path)) if state.path else None
        if max([work.index, *work.changes]) >= len(work.lesson.scenes):
            raise ValueError(work.index)
        work = migrations.finish_upgrade(work, version)
    except _DAMAGE as error:
        raise ValueError(_("The unsaved work in {path} is damaged").format(path=folder)) from error
    return Document(None if state.lesson_changed else work.lesson, {}, path, state.stamp, folder.name), work


def _upgrade(data: bytes, version: int) -> bytes:
    if version == migrations.VERSION:
        return data
    plain = msgspec.msgpack.decode(data, type=Plain)
    migrations.upgrade("draft", plain, version)
    return msgspec.msgpack.encode(plain)


def discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def drafts(root: Path) -> list[Draft]:
    """The newest first. Damaged ones are passed over."""
    found = []
    for time, folder in by_age(root):
        with suppress(*_DAMAGE):
            path = folder / _HEADER if (folder / _HEADER).exists() else folder / _STATE
            header = msgspec.msgpack.decode(path.read_bytes(), type=_DraftHeader)
            found.append(Draft(folder, time, header.name, header.set_aside))
    return found


def by_age(root: Path) -> list[tuple[float, Path]]:
    """Every folder with its time of change, the newest first."""
    found = []
    with suppress(OSError):
        for folder in root.iterdir():
            with suppress(OSError):  # another window may remove it meanwhile
                if folder.is_dir():
                    found.append((folder.stat().st_mtime, folder))
    return sorted(found, reverse=True)


def _values_path(folder: Path, key: str) -> Path:
    return folder / f"{key.encode().hex()[:200]}.values"  # a key is any text from a lesson file
