"""`actviz [LESSON]` and `actviz.show`: open the window."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import replace
from numpy.typing import ArrayLike

from actviz.core.network import Network
from actviz.formats.settings import Settings, load_settings
from actviz.i18n import _
from actviz.lesson import focus
from actviz.lesson.base import Function
from actviz.lesson.model import Model
from actviz.lesson.presets import start_scene
from actviz.lesson.scene import PAGES, Lesson, Scene, Work
from actviz.ui.display import check_display


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "lesson", metavar="LESSON", nargs="?", help=_("a lesson file, or a built-in lesson's name")
    )
    parser.add_argument("--function", metavar="NAME", help=_("the activation to start with, such as gelu"))
    parser.add_argument("--page", type=str.lower, choices=PAGES, help=_("the page to start on"))
    parser.add_argument("--present", action="store_true", help=_("start in Present, full screen"))


def run(arguments: Namespace) -> None:
    work = Work.at(Lesson(scenes=(start_scene(),)))
    scene = work.scene
    if arguments.function:
        function = Function.named(arguments.function)
        scene = (
            replace(scene, page="softmax") if function.name == "softmax" else focus.picked(scene, function)
        )
    if arguments.page:
        scene = replace(scene, page=arguments.page)
    settings = load_settings()
    _open(
        replace(work, scene=scene),
        replace(settings, language=arguments.lang or settings.language),
        arguments.present,
    )


def show_network(network: Network, x: ArrayLike) -> None:
    if not isinstance(network, Network):
        raise ValueError(_("network must be an actviz.Network"))
    _open(Work.at(Lesson(scenes=(Scene(model=Model.of(network, x)),))), load_settings(), present=False)


def _open(work: Work, settings: Settings, present: bool) -> None:
    check_display()
    from actviz.ui import app

    app.run(work, settings, present)
