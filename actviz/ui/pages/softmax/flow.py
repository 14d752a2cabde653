"""The flow's canvas: the logits to drag, type and rename, and the picture that follows from them."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from actviz.i18n import N_, _
from actviz.state.pages.softmax import edits
from actviz.state.schema.softmax import MIN_CLASSES, Bag
from actviz.state.softmax_values import network_problem
from actviz.state.terms import Term
from actviz.ui.kit.axes import Frame
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.cells import ClassRow
from actviz.ui.pages.softmax.flow_picture import FlowPicture
from actviz.ui.pages.softmax.fruit import class_tone, draw_fruit, kind_of
from actviz.ui.pages.softmax.geometry import FlowGeometry, arrange
from actviz.ui.pages.softmax.name_box import NameBox
from actviz.ui.pages.softmax.view import SoftmaxCanvas, axis_limit, snap


class _DragStart(NamedTuple):
    """Where the pointer went down, and on which track. The tracks keep their range until release."""

    x: float
    reach: float
    track: Frame | None


class Flow(SoftmaxCanvas):
    """A key is a kind of value and a class: ("u", 0). The logit's name is ("name", 0)."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("From logits to probabilities"))
        self._kind = "u"
        self._tracks: dict[Rect, Frame] = {}
        self._held: _DragStart | None = None

    def depends(self) -> object:
        """Not the Jacobian's column or the draws from the bag, unless a mask may stand for one of them."""
        scene, state = self.store.scene, self.store.scene.softmax
        return scene.amend("softmax", column=0, bag=Bag(state.bag.counts)), scene.masked and state

    def draw(self, sheet: Sheet) -> None:
        figures = self.figures
        geometry = arrange(sheet.rect, sheet.em, len(figures.classes), figures.state.compare)
        self._tracks = {}
        self._draw_logits(sheet, geometry)
        FlowPicture(sheet, geometry, figures).draw()
        self._draw_note(sheet, geometry)

    def _draw_logits(self, sheet: Sheet, geometry: FlowGeometry) -> None:
        figures, em, size = self.figures, sheet.em, geometry.size
        limit = self._held.reach if self._held else axis_limit(figures)
        widest = max(sheet.measure(figures.u(k).text, size, True) for k in figures.classes)
        names = max(sheet.measure(str(logit.name), size, True) for logit in figures.logits)
        for k, row in enumerate(each.within(geometry.logits) for each in geometry.rows):
            width = max(3.4 * size * em, widest + (0.5 if row.flat else 0.9 * size) * em)
            if not row.flat:
                box = Rect(row.line.right - width, row.line.y, width, 0.86 * row.line.h)
                label, track = box._replace(x=row.line.x, w=row.line.w - width - 0.2 * em), row.bar
            else:  # all on one line
                box = row.rect._replace(x=row.line.right - width, w=width)
                label = box._replace(x=row.line.x, w=min(names + 0.3 * em, row.line.w - width - 0.2 * em))
                track = box._replace(x=label.right + 0.2 * em, w=box.x - label.right - 0.6 * em)
            used = self._draw_name(sheet, k, label, size)
            if figures.state.source == "log_counts" and not row.flat:
                count = figures.state.bag.counts[k]
                origin = f"ln {count} {'=' if count == 1 else '≈'} "
                if used + sheet.measure(origin, 0.87 * size) < label.right:
                    sheet.text(label.right, label.cy, origin, "muted", 0.87 * size, align="right")
            fill, edge = ("selected", 0.1) if k == figures.selected else ("card", 0.06)
            sheet.box(box, fill, "ink", edge)
            sheet.text(box.cx, box.cy, figures.u(k).text, "ink", size, True, "centre")
            sheet.spot(("u", k), box, _("Drag, or click and type"), figures.mask("u", k))
            sheet.term(figures.term("u", k), box)
            if track.w > 3 * em:
                self._draw_track(sheet, k, ClassRow(box, track, size), limit)

    def _draw_name(self, sheet: Sheet, k: int, rect: Rect, size: float) -> float:
        """Returns where it ends."""
        figures, name = self.figures, self.figures.logits[k].name
        x, kind = rect.x, kind_of(name)
        if kind is not None and sheet.measure(str(name), size, True) + 1.2 * rect.h < rect.w:
            draw_fruit(sheet, kind, x + rect.h / 2, rect.cy, rect.h)
            x += 1.2 * rect.h
        width = sheet.text(x, rect.cy, str(name), "ink", size, k == figures.selected, fit=rect.right - x)
        if self.current() == ("name", k) and not sheet.look.presenting:
            under = rect.cy + 0.65 * size * sheet.em
            sheet.rule((x, under), (x + width, under), "accent")
        sheet.spot(("name", k), rect._replace(w=max(x + width - rect.x, 2 * sheet.em)), _("Click to rename"))
        return x + width

    def _draw_track(self, sheet: Sheet, k: int, row: ClassRow, limit: float) -> None:
        """A slider, or in a figure a bar from 0."""
        figures, track, em, bare = self.figures, row.bar, sheet.em, sheet.look.bare
        knob = min(0.56 * row.size * em, 0.66 * track.h) if track.y > row.line.y else 0.45 * em
        frame = Frame(track._replace(x=track.x + knob, w=track.w - 2 * knob), (-limit, limit), (0, 1))
        tone = class_tone(figures.logits[k].name, k)
        rail = Rect.around(track.cx, track.cy, track.w, (1.5 if bare else 0.7) * knob)
        x, shown = frame.point(figures.us[k], 0)[0], not figures.hides("u", k)
        sheet.box(rail, "well" if bare else "line", radius=0.25)
        if shown:
            sheet.box(rail._replace(x=min(x, track.cx), w=abs(x - track.cx)), tone, radius=0)
        sheet.rule((track.cx, track.cy - knob), (track.cx, track.cy + knob), "axis", 0.075)
        if shown and not bare:
            sheet.disc(x, track.cy, knob, "card", tone, 0.2)
        grip = Rect.around(track.cx, track.cy, track.w, 2.4 * knob)
        self._tracks[grip] = frame
        sheet.term(figures.term("u", k), grip)
        sheet.spot(("u", k), grip, mask=figures.mask("u", k))

    def _draw_note(self, sheet: Sheet, geometry: FlowGeometry) -> None:
        figures, scene = self.figures, self.store.scene
        problem = scene.softmax.source == "network" and network_problem(scene)
        room = geometry.footer._replace(w=geometry.total.x - sheet.em)
        if problem or figures.subtracts:
            largest = figures.largest().text
            text = problem or _("The maximum, m = {largest}, is subtracted.").format(largest=largest)
            tone = "error" if problem else "accent"
            if len(sheet.wrap(text, room.w)) == 1:
                sheet.text(0, room.cy, text, tone)
            elif room.h > 2.5 * sheet.em:
                sheet.paragraph(room, text, tone)
            else:
                sheet.text(
                    0, room.cy, _("The network gives no logits.") if problem else f"m = {largest}", tone
                )

    # What the keys mean

    def is_selected(self, key: Hashable) -> bool:
        return isinstance(key, tuple) and key[1] == self.figures.selected

    def current(self) -> tuple[str, int]:
        return self._kind, self.figures.selected

    def select(self, key: Hashable) -> None:
        if isinstance(key, tuple):
            self._kind = key[0]
            self.store.amend_view("softmax", selected=key[1])
            self.redraw()

    def current_term(self) -> Term:
        return self.figures.term("u", self.figures.selected)

    def keys(self) -> list[Hashable]:
        return [(kind, k) for k in self.figures.classes for kind in ("name", "u")]

    def quantity(self, key: Hashable) -> Quantity | None:
        if not isinstance(key, tuple) or key[0] != "u":
            return None
        store, k = self.store, key[1]
        return Quantity(
            lambda: _("Logit"),
            lambda: float(self.figures.us[min(k, self.figures.classes[-1])]),
            lambda value: store.edit(edits.with_logit(store.scene, k, value=value)),
        )

    def activate(self, key: Hashable) -> None:
        if isinstance(key, tuple) and key[0] == "name" and not self.store.look.presenting:
            self._rename(key[1])

    def _rename(self, k: int) -> None:
        rect, em = next(spot.rect for spot in self.spots if spot.key == ("name", k)), self.store.look.em
        NameBox(self, k, Rect(rect.x, rect.cy - em, 10 * em, 2 * em))

    def fill_menu(self, menu: Menu, key: Hashable) -> None:
        store = self.store
        if isinstance(key, tuple):
            kind, k = key
            if kind != "name":
                menu.add(_("Hide the whole column"), partial(store.edit, edits.with_masks(store.scene, kind)))
            menu.add(_("Rename this class"), partial(self._rename, k))
            menu.add(
                _("Remove this class"),
                lambda: store.edit(edits.without_class(store.scene, k)),
                enabled=len(self.figures.classes) > MIN_CLASSES,
            )
        menu.add(
            _("Hide the results, to reveal them in turn"),
            partial(store.edit, edits.with_masks(store.scene, "exp", "total", "z")),
        )

    # A knob follows the pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, spot = event.position().x(), self.spot_under(event)
        track = self._tracks.get(spot.rect) if spot else None
        self._held = _DragStart(x, axis_limit(self.figures), track)
        super().mousePressEvent(event)
        if track:
            self._dragging = abs(track.px(self.figures.us[self.figures.selected]) - x) > self.store.look.em
            self.mouseMoveEvent(event)  # beside the knob, this brings it to the pointer

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        super().mouseReleaseEvent(event)
        self.redraw()

    def dragged(self, key: Hashable, start: float, moved: QPointF, step: float) -> float:
        if self._held is None or self._held.track is None:
            return super().dragged(key, start, moved, step)
        track, limit = self._held.track, self._held.reach
        return snap(track.data(self._held.x + moved.x(), 0)[0], step, limit)
