"""Every format, for the Export menu and for `actviz export`. A writer is imported when it is used."""

import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from actviz.formats.files import write_bytes
from actviz.i18n import N_, _
from actviz.state.masks import hides_network
from actviz.state.network.stepper import with_answers
from actviz.state.schema.scene import Scene
from actviz.ui.export.request import ExportRequest
from actviz.ui.kit.jobs import Job, in_thread

Writer = Callable[[ExportRequest, Path], Job[None]]
"""Cancelling its job leaves any old file as it was."""


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Writer
    options: tuple[str, ...] = ()
    """The request's fields that it uses. A format with none is not drawn, and uses only `reveal`."""


def _scene(request: ExportRequest) -> Scene:
    return with_answers(request.work.scene) if request.reveal else request.work.scene


def _unmasked_scene(request: ExportRequest) -> Scene:
    """For a file that calculates the whole network, and so can hide nothing."""
    if hides_network(scene := _scene(request)):
        raise ValueError(
            _(
                "This export works out every value, also those hidden as “?”. "
                "Reveal them first, or add --reveal to the command"
            )
        )
    return scene


def _qt_writer(name: str) -> Writer:
    """`name` is "module:function" in this package."""

    def write(request: ExportRequest, path: Path) -> Job[None]:
        yield from pkgutil.resolve_name(f"actviz.ui.export.{name}")(request, path)

    return write


def _bytes_writer(content: Callable[[ExportRequest], bytes]) -> Writer:
    def write(request: ExportRequest, path: Path) -> Job[None]:
        write_bytes(path, (yield from in_thread(lambda: content(request))))

    return write


@_bytes_writer
def _workbook(request: ExportRequest) -> bytes:
    from actviz.formats.workbook import workbook

    return workbook(_unmasked_scene(request), request.settings.notation)


def _script(library: Literal["numpy", "torch"]) -> Writer:
    def content(request: ExportRequest) -> bytes:
        from actviz.formats.script import script

        return script(_unmasked_scene(request), library)

    return _bytes_writer(content)


@_bytes_writer
def _curves(request: ExportRequest) -> bytes:
    from actviz.formats.csv_export import curves_csv

    return curves_csv(_scene(request))


@_bytes_writer
def _trace(request: ExportRequest) -> bytes:
    from actviz.formats.csv_export import trace_csv

    return trace_csv(_scene(request), request.settings.notation)


@_bytes_writer
def _data(request: ExportRequest) -> bytes:
    from actviz.formats.csv_export import data_csv

    return data_csv(replace(request.work, scene=_unmasked_scene(request)))


def latex(request: ExportRequest) -> str:
    from actviz.formats.latex import arithmetic_latex

    return arithmetic_latex(_scene(request), request.settings.notation)


@_bytes_writer
def _latex(request: ExportRequest) -> bytes:
    return f"{latex(request).rstrip()}\n".encode()


_PICTURE = ("size", "panel", "caption", "reveal")

FORMATS = {
    "figure": Format(N_("Figure"), (".png", ".svg", ".pdf"), _qt_writer("writers:write_figure"), _PICTURE),
    "animation": Format(
        N_("Animation"), (".gif",), _qt_writer("writers:write_animation"), (*_PICTURE, "animation")
    ),
    "lesson": Format(
        N_("Whole lesson"), (".pdf",), _qt_writer("writers:write_lesson"), ("size", "caption", "reveal")
    ),
    "web": Format(
        N_("Web page for phones"), (".html",), _qt_writer("web_page:write_web_page"), ("caption", "reveal")
    ),
    "worksheets": Format(
        N_("Worksheets"), (".pdf",), _qt_writer("writers:write_worksheets"), ("worksheets", "seed")
    ),
    "workbook": Format(N_("Live workbook"), (".xlsx",), _workbook),
    "numpy": Format(N_("NumPy script"), (".py",), _script("numpy")),
    "torch": Format(N_("PyTorch script"), (".py",), _script("torch")),
    "curves": Format(N_("Points of the curves"), (".csv",), _curves),
    "trace": Format(N_("Values of every unit"), (".csv",), _trace),
    "data": Format(N_("Data with predictions"), (".csv",), _data),
    "latex": Format(N_("Arithmetic as LaTeX"), (".tex",), _latex),
}
