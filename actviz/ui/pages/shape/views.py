"""The table of the page's views, and what they share.

A new view needs an entry here, and its name and state struct in `state/schema/shape.py`.
"""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from actviz.i18n import N_
from actviz.state.pages.shape.curve import suits_curve
from actviz.state.pages.shape.curve_edits import load_curve_preset
from actviz.state.pages.shape.landscape_examples import load_valley
from actviz.state.pages.shape.space import suits_space
from actviz.state.pages.shape.space_edits import load_space_preset
from actviz.state.schema.scene import Scene, Work
from actviz.state.schema.shape import ShapeViewName
from actviz.state.training.descent import has_landscape
from actviz.ui.kit.fields import Field
from actviz.ui.kit.layout import GUTTER, Bar, Card, Child, Column
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.training.training_loop import TrainingLoop

HEADING_Y, HEADING_SIZE = 0.8, 1.1  # em


class ViewEntry(NamedTuple):
    title: str
    claim: str
    """What it shows, in a few words."""
    widget: str
    """A subclass of ShapeView as "module:Class", made from the store and the page's TrainingLoop."""
    suits: Callable[[Work], bool]
    """The widget is visible, and so follows the store, only while this holds."""
    needs: str
    """What `suits` asks for, in words. It may name the network's {sizes}."""
    load_preset: Callable[[Work], Scene]


VIEWS: dict[ShapeViewName, ViewEntry] = {
    "curve": ViewEntry(
        N_("Curve"),
        N_("Units add up to any shape"),
        "actviz.ui.pages.shape.curve.view:CurveView",
        suits_curve,
        N_("This view needs one input, a hidden layer, one output and a target. Your network is {sizes}."),
        load_curve_preset,
    ),
    "space": ViewEntry(
        N_("Space"),
        N_("Layers bend the plane until a line is enough"),
        "actviz.ui.pages.shape.space.view:SpaceView",
        suits_space,
        N_("This view needs two inputs, and points of different classes. Your network is {sizes}."),
        load_space_preset,
    ),
    "landscape": ViewEntry(
        N_("Landscape"),
        N_("Training walks down the loss"),
        "actviz.ui.pages.shape.landscape.view:LandscapeView",
        lambda work: has_landscape(work.scene),
        N_("Select a weight on Explore and press “Landscape”, or load this example."),
        load_valley,
    ),
}


class ShapeView(Column):
    """The base of every view. Its first child is usually a `view_bar`."""

    def __init__(self, store: Store, loop: TrainingLoop, *children: Child) -> None:
        super().__init__(store, *children, gap=GUTTER)
        self.loop = loop

    def advance(self, direction: int) -> bool:
        """As `Page.advance`. The clicker runs the planned training, unless a view has steps of its own."""
        return self.loop.step_plan(direction)

    def finish(self) -> None:
        """After `Page.finish`, which hurries only the first of the steps that take time."""

    def ready(self) -> bool:
        return self.loop.ready()


def view_bar(store: Store, *controls: QWidget) -> Card:
    """The switch between the views, with a view's own controls on the right."""
    view = Field(store, "shape", "view")
    tabs = (view.tab(entry.title, name, entry.claim) for name, entry in VIEWS.items())
    return Card(store, "", Bar(store, *tabs, None, *controls)).hide_in_figures()


def draw_heading(sheet: Sheet, text: str, room: float) -> float:
    """Of a plot. Returns its width."""
    size = HEADING_SIZE if sheet.measure(text, HEADING_SIZE, True) <= room else 1
    return sheet.text(0, HEADING_Y * sheet.em, text, size=size, bold=True, fit=room)
