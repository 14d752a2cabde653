"""Taking the long base64 strings out of JSON, block by block.

msgspec holds the GIL for a whole string, and so would stop the window even from another thread.
"""

from contextlib import suppress

import msgspec

_MIN_LENGTH = 1 << 15  # only tables and arrays can be longer
_BLOCK = 1 << 20
_FILLER = "*" * 2000  # too long for a text and no base64, so that no other field accepts it


def take_long_strings(data: bytes) -> tuple[bytes, dict[str, bytes]]:
    """`data` with a placeholder for each such string, and the bytes that each placeholder stands for."""
    pieces, taken = list[bytes](), dict[str, bytes]()
    copied = place = 0
    while place < len(data):
        if (quote := data.rfind(b'"', place, place + _MIN_LENGTH)) >= 0:
            place = quote + 1
            continue
        if (end := data.find(b'"', place)) < 0:
            break
        with suppress(ValueError, msgspec.DecodeError):  # what is not base64 stays, for the decoder to name
            placeholder = f"{len(taken)}{_FILLER}"
            taken[placeholder] = _from_base64(memoryview(data)[place:end])
            pieces += [data[copied:place], placeholder.encode()]
            copied = end
        place = end
    return b"".join([*pieces, data[copied:]]), taken


def _from_base64(text: memoryview) -> bytes:
    blocks = (b'"' + text[start : start + _BLOCK] + b'"' for start in range(0, len(text), _BLOCK))
    return b"".join([msgspec.json.decode(block, type=bytes) for block in blocks])  # `join` frees the GIL
