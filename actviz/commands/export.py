"""`actviz export LESSON OUT`: write a lesson in the format of OUT's extension, without a display."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from msgspec.structs import replace

from actviz import i18n
from actviz.commands.arguments import integer_type
from actviz.formats.files import clean_up_if_terminated
from actviz.formats.lesson_file import find_work
from actviz.formats.models import is_model
from actviz.formats.settings import Settings, read_settings
from actviz.i18n import _
from actviz.state.practice.exercise import MAX_EXERCISES, MAX_SEED
from actviz.state.schema.scene import PAGES, Work
from actviz.ui.export.registry import FORMATS
from actviz.ui.export.request import MAX_SIDE, MIN_SIDE, ExportRequest, files_to_write, in_view
from actviz.ui.kit.jobs import Job, Progress

_SUFFIXES = list(dict.fromkeys(suffix for each in FORMATS.values() for suffix in each.suffixes))
_FLAGS = {
    "size": "--size",
    "panel": "--panel",
    "caption": "--no-caption",
    "reveal": "--reveal",
    "animation": "--animate",
    "worksheets": "--worksheets",
    "seed": "--seed",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON", help=_("a lesson file, an ONNX file, or a built-in lesson's name"))
    add(
        "out",
        metavar="OUT",
        type=Path,
        help=_("the file to write: {kinds}").format(kinds=" ".join(_SUFFIXES)),
    )
    add("--scene", metavar="N", type=int, help=_("the scene, from 1; without it, a .pdf has every scene"))
    pages = [page for page in PAGES if page != "lessons"]
    add("--page", type=str.lower, choices=pages, help=_("show the scene on this page instead of its own"))
    add("--backward", action="store_true", help=_("with the backward pass, as if Backward were on"))
    add("--panel", metavar="NAME", help=_("only this panel, by its name or its number from 1"))
    add(
        "--size",
        metavar="WxH",
        type=_size,
        help=_("in pixels, such as 1280x720; one number is the longer side"),
    )
    add("--no-caption", dest="caption", action="store_false", default=None, help=_("leave out the caption"))
    add("--reveal", action="store_true", default=None, help=_("show the values that are hidden as “?”"))
    add(
        "--animate",
        dest="animation",
        metavar="WHAT",
        help=_("for a .gif: steps, training, or a parameter's name"),
    )
    add(
        "--worksheets",
        metavar="N",
        type=integer_type(1, MAX_EXERCISES),
        help=_("for a .pdf: N exercises, with their answers in a second file ending in -key.pdf"),
    )
    add(
        "--seed",
        metavar="N",
        type=integer_type(0, MAX_SEED),
        help=_("another set of worksheets (default: 1)"),
    )
    formats = parser.add_mutually_exclusive_group()
    for name, text in {
        "torch": _("for a .py: PyTorch, not NumPy"),
        "trace": _("for a .csv: the values of every unit, not the curves"),
        "data": _("for a .csv: the data with its split and predictions"),
    }.items():
        formats.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=text)


def _size(text: str) -> tuple[int, int]:
    width, *height = map(integer_type(MIN_SIDE, MAX_SIDE), re.split("[xX×]", text, maxsplit=1))
    return width, sum(height)


@clean_up_if_terminated()
def run(arguments: Namespace) -> None:
    given = {field: value for field in _FLAGS if (value := getattr(arguments, field)) is not None}
    name = _format_name(arguments)
    chosen, path = FORMATS[name], arguments.out
    wrong = [_FLAGS[field] for field in given if field not in (chosen.options or ["reveal"])]
    if name == "web":  # always the whole lesson
        wrong += [f"--{flag}" for flag in ("scene", "page") if getattr(arguments, flag) is not None]
    if wrong or path.suffix.lower() not in chosen.suffixes:
        message = _("{option} does not apply to {name}")
        raise ValueError(message.format(option=[*wrong, f"--{name}"][0], name=path.name))
    paths = files_to_write(name, path, path)
    work, settings = _load_work(arguments), replace(_load_settings(), language=i18n.language())
    request = ExportRequest(work, settings, backward=work.scene.explore.backward, **given)
    with _headless_qt() if chosen.options else nullcontext():
        _run_with_progress(chosen.write(request, path))
    print(*paths, sep="\n")


def _load_settings() -> Settings:
    try:
        return read_settings()
    except ValueError as error:
        print(error, file=sys.stderr)
        return Settings()


def _format_name(arguments: Namespace) -> str:
    suffix = arguments.out.suffix.lower()
    if suffix not in _SUFFIXES:
        message = _("Cannot tell the format of {name}. End it with one of {kinds}")
        raise ValueError(message.format(name=arguments.out, kinds=" ".join(_SUFFIXES)))
    if arguments.format or arguments.worksheets:
        return arguments.format or "worksheets"
    if (
        suffix == ".pdf"
        and arguments.scene is None
        and not (arguments.panel or arguments.page or arguments.backward)
    ):
        return "lesson"
    return next(name for name, each in FORMATS.items() if suffix in each.suffixes)


def _load_work(arguments: Namespace) -> Work:
    """With --scene, as it is stored. Without, what the file opens on, changes included."""
    work, number = in_view(find_work(arguments.lesson)), arguments.scene
    if is_model(Path(arguments.lesson)) and work.lesson.summary:  # how the model was adapted
        print(work.lesson.summary, file=sys.stderr)
    if number is not None and not 1 <= number <= len(work.lesson.scenes):
        message = _("There is no scene {number}. This lesson's scenes run from 1 to {count}")
        raise ValueError(message.format(number=number, count=len(work.lesson.scenes)))
    work = Work.at(work.lesson, number - 1) if number else work
    scene = work.scene.amend("explore", backward=True) if arguments.backward else work.scene
    return replace(work, scene=replace(scene, page=arguments.page or scene.page))


@contextmanager
def _headless_qt() -> Iterator[None]:
    """Qt without a display."""
    from actviz.ui.kit import fonts, shapes
    from actviz.ui.shell.app import windowless_application

    windowless_application()
    try:
        if i18n.language() == "ja" and not fonts.has_japanese():
            raise ValueError(
                _("Japanese needs a font, such as fonts-noto-cjk. Install one, or use --lang en")
            )
        yield
    finally:
        shapes.release()


def _run_with_progress(job: Job[None]) -> None:
    """With a progress bar, if this is a terminal and the export takes a while."""
    from threadpoolctl import threadpool_limits
    from tqdm import tqdm

    with (
        threadpool_limits(1, "blas"),  # as in the window: more threads only slow training down
        closing(job),
        tqdm(disable=None, delay=0.5, leave=False, unit="") as bar,
    ):
        for step in job:
            if isinstance(step, Progress):
                bar.total = step.total
                bar.update(step.done - bar.n)
