"""What the page's drawings share: the work that they show, its selection, and how they edit it."""

from collections.abc import Hashable

from actviz.i18n import N_, _
from actviz.state.network import focus
from actviz.state.network.arithmetic.working import Figures
from actviz.state.pages.digits.network import reads_pictures, shown_work
from actviz.state.schema.cell import Cell
from actviz.state.schema.scene import Scene, Work
from actviz.state.terms import UNIT, NetworkTerm, Term
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.live import Explanation
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.network.explanations import explain_term

HEADING = 1.9
"""The height of a drawing's heading, in em."""
_PICTURE = N_("Its picture shows its weight for each pixel, so the pattern that it responds to.")


def edit_shown(store: Store, scene: Scene) -> None:
    """`scene` is an edit of the shown work, so the built-in network may become the scene's own."""
    replaces = not reads_pictures(store.work)
    store.edit(scene)
    if replaces:
        store.notify(_("The digit network is now on every page. Undo brings back your network and data."))


class DigitsCanvas(Canvas):
    """Its keys are units, and the selection is that of Explore."""

    @property
    def work(self) -> Work:
        return shown_work(self.store.work)

    def figures(self) -> Figures:
        return Figures(self.work.scene, self.store.look.notation)

    def explain(self, term: Term) -> Explanation:
        """A unit's tooltip has its value, so it is kept."""
        if isinstance(term, NetworkTerm) and term.kind == "unit":
            return Explanation((), f"{self.tip_of(term)}\n{_(UNIT if term.layer else _PICTURE)}")
        return explain_term(self.work, self.store.look.notation, term)

    def mask_key(self, key: str) -> str:
        """Values can be hidden only in the scene's own network."""
        return key if reads_pictures(self.store.work) else ""

    def current(self) -> Cell:
        return Cell("unit", *focus.selected_unit(self.work.scene))

    def select(self, key: Hashable) -> None:
        if isinstance(key, Cell):
            self.store.view(focus.select(self.store.scene, key))


def draw_heading(sheet: Sheet, title: str, *notes: str) -> None:
    """With the first of `notes` that fits on the right."""
    y, size = 0.65 * sheet.em, 1 if sheet.look.presenting else 1.15
    room = sheet.rect.w - sheet.text(0, y, title, size=size, bold=True, fit=sheet.rect.w) - sheet.em
    if note := next((each for each in notes if sheet.measure(each) <= room), ""):
        sheet.text(sheet.rect.w, y, note, "muted", align="right")
