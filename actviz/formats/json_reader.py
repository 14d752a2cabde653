"""Reading JSON into structs, with messages that name the place and the cause in the user's language."""

import json
import re
from collections.abc import Callable
from typing import TypeVar

import msgspec

from actviz.i18n import N_, _

_T = TypeVar("_T")

# msgspec's messages, and ours for them. Any other comes from a struct's own check, already translated.
_CAUSES = {
    r"Object missing required field `(.*)`": N_("the field “{0}” is missing"),
    r"Object contains unknown field `(.*)`": N_("the field “{0}” is unknown"),
    r"Expected `(.*)`, got `(.*)`": N_("expected {0}, but found {1}"),
    r"Expected `\w+` of length (?:>=|at least) (\d+).*": N_("its length must be at least {0}"),
    r"Expected `\w+` of length (?:<=|at most) (\d+).*": N_("its length must be at most {0}"),
    r"Expected `\w+` of length (\d+).*": N_("its length must be {0}"),
    r"Expected `\w+` >= (.*)": N_("the number must be at least {0}"),
    r"Expected `\w+` <= (.*)": N_("the number must be at most {0}"),
    r"Expected `\w+` > (.*)": N_("the number must be more than {0}"),
    r"Expected `\w+` < (.*)": N_("the number must be less than {0}"),
    r"Invalid enum value (.*)": N_("{0} is not one of the choices"),
    r"(?:Number|Integer value) out of range": N_("the number is too large"),
    r"Invalid base64 encoded string": N_("the packed numbers are damaged"),
}


def decode(data: bytes, kind: type[_T], dec_hook: Callable[[type, object], object] | None = None) -> _T:
    """`data` may have a byte order mark or be UTF-16, as Notepad writes it."""
    try:
        encoding = json.detect_encoding(data)
        text = data if encoding == "utf-8" else data.decode(encoding).encode()  # UTF-8 is not copied
        try:
            return msgspec.json.decode(text, type=kind, dec_hook=dec_hook)
        except msgspec.DecodeError:
            text.decode()  # Shift JIS can look like broken JSON: name the real cause
            raise
    except UnicodeError:
        raise ValueError(_("it is not text in UTF-8 or UTF-16")) from None
    except msgspec.ValidationError as error:
        raise ValueError(_wrong_value(str(error))) from None
    except msgspec.DecodeError as error:
        raise ValueError(_wrong_syntax(str(error), text)) from None
    except RecursionError:
        raise ValueError(_("its brackets are nested too deeply")) from None


def convert(plain: object, kind: type[_T]) -> _T:
    """The same for what has been decoded as plain data."""
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as error:
        raise ValueError(_wrong_value(str(error))) from None


def _wrong_value(message: str) -> str:
    # An error inside a `dec_hook` has two places: within the value, then of the value.
    message = re.sub(r" - at `\$([^`]*)` - at `([^`]*)`$", r" - at `\2\1`", message)
    parts = re.fullmatch(r"(.*?)(?: - at (?:`key` in )?`\$\.?([^`]*)`)?", message, re.DOTALL)
    assert parts
    cause, place = parts.groups()
    for pattern, wording in _CAUSES.items():
        if found := re.fullmatch(pattern, cause, re.DOTALL):
            cause = _(wording).format(*(part[:60] for part in found.groups()))
            break
    if place and (scene := re.match(r"scenes\[(\d+)\]", place)):
        place = _("scene {number} ({path})").format(number=int(scene[1]) + 1, path=place)
    return f"{place}: {cause}" if place else cause


def _wrong_syntax(message: str, text: bytes) -> str:
    found = re.search(r"\(byte (\d+)\)", message)
    offset = int(found[1]) if found else len(text)
    line = text.count(b"\n", 0, offset) + 1
    if not text.strip():
        return _("it is empty")
    if not found:
        return _("it is cut short at line {line}").format(line=line)
    column = len(text[text.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="ignore")) + 1
    not_finite = re.search(rb"\b(NaN|Inf|nan|inf)", text[max(0, offset - 4) : offset + 4])
    cause = _("numbers must be finite") if not_finite else _("this is not valid JSON")
    return _("line {line}, column {column}: {cause}").format(line=line, column=column, cause=cause)
