"""Writing JSON that people can read, in pieces small enough to let the window's thread run between them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from actviz.state.schema.model import is_wide

_BLOCK = 3 << 18  # a multiple of 3, so that base64 pads only the last


def lay_out(
    value: object, enc_hook: Callable[[Any], object] | None = None, indent: bytes = b"\n"
) -> Iterator[bytes]:
    """One field a line, but a row of numbers or names on one line."""
    inner, encode = indent + b"  ", msgspec.json.encode
    if isinstance(value, msgspec.Struct):
        plain = msgspec.to_builtins(value, builtin_types=[bytes], enc_hook=enc_hook)
        yield b"".join(lay_out(plain, None, indent))
    elif isinstance(value, bytes):
        yield b'"'
        yield from (encode(value[start : start + _BLOCK])[1:-1] for start in range(0, len(value), _BLOCK))
        yield b'"'
    elif isinstance(value, dict) and value:
        for index, (key, item) in enumerate(value.items()):
            yield (b"," if index else b"{") + inner + encode(key) + b": "
            yield from lay_out(item, enc_hook, inner)
        yield indent + b"}"
    elif not isinstance(value, list | tuple):
        yield encode(value)
    elif value and isinstance(value[0], dict | list | tuple | msgspec.Struct) and not _are_many_names(value):
        for index, item in enumerate(value):
            yield (b"," if index else b"[") + inner
            yield from lay_out(item, enc_hook, inner)
        yield indent + b"]"
    else:
        yield msgspec.json.format(encode(value), indent=0)


def _are_many_names(row: Sequence[object]) -> bool:
    return is_wide(len(row)) and all(isinstance(each, dict) and set(each) <= {"en", "ja"} for each in row)
