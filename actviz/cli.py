"""The `actviz` command. Each module in `commands` gives `add_arguments` and `run`."""

import gc
import io
import os
import pkgutil
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

import actviz
from actviz import i18n
from actviz.i18n import N_, _


class _Command(NamedTuple):
    module: str
    """Imported only when the command runs."""
    description: str


_WINDOW = _Command(
    "actviz.commands.window", N_("See how activation functions and a small neural network work.")
)
_COMMANDS = {
    "lessons": _Command("actviz.commands.lessons", N_("list the built-in lessons")),
    "train": _Command("actviz.commands.train", N_("train a network on a table")),
    "export": _Command(
        "actviz.commands.export", N_("write a lesson as a figure, workbook, script or worksheets")
    ),
}


class _ArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # On small matrices more threads only wait for each other. numpy reads these when it is imported.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            _allow_any_text(stream)
    common = _ArgumentParser("actviz", add_help=False, allow_abbrev=False)
    common.add_argument("--lang", type=str.lower, choices=["en", "ja"], help="English / 日本語")
    options, others = common.parse_known_args(words)
    i18n.set_language(options.lang or i18n.system_language())
    name = others[0] if others and others[0] in _COMMANDS else ""
    if name:
        words.remove(name)
    module, description = _COMMANDS.get(name, _WINDOW)
    parser = _ArgumentParser(f"actviz {name}".strip(), description=_(description), parents=[common])
    if not name:
        parser.epilog = "; ".join(f"actviz {key}: {_(each.description)}" for key, each in _COMMANDS.items())
        parser.add_argument("--version", action="version", version=f"actviz {actviz.__version__}")
        gc.disable()  # start-up makes many objects and no garbage; the window turns it on again
    command = pkgutil.resolve_name(module)
    command.add_arguments(parser)
    try:
        command.run(parser.parse_args(words))
        if sys.stdout:  # pythonw on Windows has none
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print("actviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        gc.enable()
    return 0


def _allow_any_text(stream: io.TextIOWrapper) -> None:
    """A pipe or file gets UTF-8 if the system's encoding lacks Japanese, as English Windows's does.

    Shift_JIS stays, since Japanese Windows's own programs expect it. Whatever still does not fit is escaped.
    """
    keep = stream.isatty() or "あ".encode(stream.encoding, "ignore")
    stream.reconfigure(encoding=stream.encoding if keep else "utf-8", errors="backslashreplace")
