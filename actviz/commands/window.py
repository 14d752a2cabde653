"""`actviz [LESSON]` and `actviz.show`: open the window."""

import os
import stat
import sys
import threading
from argparse import ArgumentParser, Namespace

from msgspec.structs import replace
from numpy.typing import ArrayLike

from actviz import i18n
from actviz.commands.short_imports import import_qt_libraries
from actviz.core.network import Network
from actviz.formats.document import Document, Opened, new_document, open_document
from actviz.formats.lesson_file import lesson_path
from actviz.formats.settings import Settings, load_settings
from actviz.i18n import _
from actviz.state.changes import changed_scenes
from actviz.state.network import focus
from actviz.state.network.presets import start_scene
from actviz.state.schema.base import Function
from actviz.state.schema.model import Model
from actviz.state.schema.scene import PAGES, PageName, Scene
from actviz.ui.shell.display import check_display


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lesson",
        metavar="LESSON",
        nargs="?",
        help=_("a lesson file, an ONNX file, or a built-in lesson's name"),
    )
    parser.add_argument("--function", metavar="NAME", help=_("the activation to start with, such as gelu"))
    parser.add_argument("--page", type=str.lower, choices=PAGES, help=_("the page to start on"))
    parser.add_argument("--present", action="store_true", help=_("start in Present, full screen"))


def run(arguments: Namespace) -> None:
    settings = load_settings()
    settings = replace(settings, language=arguments.lang or settings.language)
    unseen = not _has_terminal()
    if unseen and settings.language:
        i18n.set_language(settings.language)
    try:
        opened = _first_document(arguments)
    except ValueError as error:
        if unseen:
            _show_error(error)
        raise
    check_display()
    import_qt_libraries()
    _open(opened, settings, arguments.page, arguments.present)


def _first_document(arguments: Namespace) -> Opened | None:
    function = Function.named(arguments.function) if arguments.function else None
    opened = None
    if arguments.lesson:
        opened = open_document(lesson_path(arguments.lesson))
    elif function:
        opened = new_document(start_scene())
    elif arguments.page == "digits":
        from actviz.state.pages.digits.network import with_trained_model

        opened = new_document(with_trained_model(start_scene()))
    if opened and function:
        document, work = opened
        work = replace(work, scene=_show_function(work.scene, function))
        document.changes = changed_scenes(work)  # --function is not an unsaved change
        opened = document, work
    return opened


def _has_terminal() -> bool:
    """Whether errors reach a terminal, pipe or file. After a double click they reach at most a log."""
    if not sys.stderr:
        return False
    try:
        mode = os.fstat(sys.stderr.fileno()).st_mode
    except OSError:  # a stream of the calling program's own
        return True
    return sys.stderr.isatty() or stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def _show_error(error: ValueError) -> None:
    check_display()
    from actviz.ui.shell import app

    app.show_error(str(error))


def show_network(network: object, x: ArrayLike) -> None:
    from threadpoolctl import threadpool_limits

    if threading.current_thread() is not threading.main_thread():
        raise ValueError(_("The window can be opened from the main thread only"))
    if isinstance(network, Network):
        from actviz.state.pages.digits.network import first_scene

        opened = new_document(first_scene(Model.of(network, x), keep_inputs=True))
    else:
        from actviz.formats.models.work import import_work

        work = import_work(network, x)
        opened = Document.of(work), work
    check_display()
    with threadpool_limits(1, "blas"):  # as `cli` has it
        _open(opened, load_settings())


def _show_function(scene: Scene, function: Function) -> Scene:
    if function.name == "softmax":
        return replace(scene, page="softmax")
    return focus.pick_function(replace(scene, page="explore"), function)


def _open(
    opened: Opened | None, settings: Settings, page: PageName | None = None, present: bool = False
) -> None:
    from actviz.ui.shell import app

    app.run(opened, settings, page, present)
