"""Every format, for the Export menu and for `actviz export`. A writer is imported when it is used."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from actviz.formats.files import replacing
from actviz.i18n import N_
from actviz.ui.export.order import Order, Steps, aside


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Order, Path], Steps]
    options: tuple[str, ...] = ()
    """The fields of an Order that it reads. A format that has some is drawn, and needs Qt."""


def _drawn(name: str) -> Callable[[Order, Path], Steps]:
    def write(order: Order, path: Path) -> Steps:
        from actviz.ui.export import drawn

        yield from getattr(drawn, name)(order, path)

    return write


def _in_one_go(writer: Callable[[Order, Path], object]) -> Callable[[Order, Path], Steps]:
    def write(order: Order, path: Path) -> Steps:
        with replacing(path) as temporary:  # a thread cannot be stopped, but its file can be dropped
            yield from aside(lambda: writer(order, temporary))

    return write


@_in_one_go
def _workbook(order: Order, path: Path) -> None:
    from actviz.formats.workbook import write_workbook

    write_workbook(order.work.scene, order.settings.notation, path)


def _script(library: Literal["numpy", "torch"]) -> Callable[[Order, Path], Steps]:
    def write(order: Order, path: Path) -> None:
        from actviz.formats.script import write_script

        write_script(order.work.scene, path, library)

    return _in_one_go(write)


@_in_one_go
def _curves(order: Order, path: Path) -> None:
    from actviz.formats.csv_export import write_curves

    write_curves(order.work.scene, path)


@_in_one_go
def _trace(order: Order, path: Path) -> None:
    from actviz.formats.csv_export import write_trace

    write_trace(order.work.scene, order.settings.notation, path)


def latex(order: Order) -> str:
    from actviz.formats.latex import arithmetic_latex

    return arithmetic_latex(order.work.scene, order.settings.notation)


@_in_one_go
def _latex(order: Order, path: Path) -> None:
    path.write_text(latex(order).rstrip() + "\n", "utf-8")


_PICTURE = ("size", "panel", "caption", "reveal")

FORMATS = {
    "figure": Format(N_("Figure"), (".png", ".svg", ".pdf"), _drawn("write_figure"), _PICTURE),
    "animation": Format(N_("Animation"), (".gif",), _drawn("write_animation"), (*_PICTURE, "animation")),
    "lesson": Format(N_("Whole lesson"), (".pdf",), _drawn("write_lesson"), ("size", "caption", "reveal")),
    "worksheets": Format(N_("Worksheets"), (".pdf",), _drawn("write_worksheets"), ("worksheets", "seed")),
    "workbook": Format(N_("Live workbook"), (".xlsx",), _workbook),
    "numpy": Format(N_("NumPy script"), (".py",), _script("numpy")),
    "torch": Format(N_("PyTorch script"), (".py",), _script("torch")),
    "curves": Format(N_("Points of the curves"), (".csv",), _curves),
    "trace": Format(N_("Values of every unit"), (".csv",), _trace),
    "latex": Format(N_("Arithmetic as LaTeX"), (".tex",), _latex),
}
