"""The fruit bag: its counts, each kind's share, and the tally of the draws."""

from collections.abc import Hashable

from actviz.i18n import N_, _
from actviz.state.masks import masks_of
from actviz.state.pages.softmax.edits import with_count
from actviz.state.schema.softmax import FRUIT_NAMES, MAX_FRUIT
from actviz.state.softmax_values import contents, tally
from actviz.ui.kit.quantity import Quantity
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.softmax.cells import ClassRow, bar_length, draw_bar, draw_figures, draw_heading, rows
from actviz.ui.pages.softmax.fruit import class_tone, draw_fruit, fruit_places, sack
from actviz.ui.pages.softmax.view import SoftmaxCanvas

_LAST = N_("The fruit that was drawn last. Each one goes back into the bag.")


def _places(rect: Rect, em: int) -> tuple[Rect, Rect]:
    """Of the sack and the table: side by side, or one above the other if the sack is larger so."""
    beside = int(max(em, min(rect.h, 0.36 * rect.w, rect.w - 38 * em)))
    above = int(rect.h - 14.5 * em)
    if above > beside and rect.w < 1.8 * rect.h:
        return Rect((rect.w - above) // 2, 0, above, above), Rect(0, above + 0.5 * em, rect.w, 14 * em)
    left, height = beside + 1.5 * em, min(rect.h, 24 * em)
    table = Rect(left, (rect.h - height) / 2, rect.w - left, height)
    return Rect(0, (rect.h - beside) // 2, beside, beside), table


class FruitBag(SoftmaxCanvas):
    """A key is a kind of fruit with 0 for its count, or with −1 or +1 for the buttons beside that."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, N_("Fruit bag"))

    def depends(self) -> object:
        return self.store.scene.softmax.bag, masks_of(self.store.scene)

    def draw(self, sheet: Sheet) -> None:
        bag, em = self.store.scene.softmax.bag, sheet.em
        square, table = _places(sheet.rect, em)
        self._draw_sack(sheet, square)
        table = table._replace(y=table.y + 2.1 * em, h=max(em, table.h - 2.1 * em))
        lines = rows(table, len(bag.counts), em, max(1, min(1.5, round(table.w / (38 * em), 1))))
        size = lines[0].size
        counts = table._replace(w=12.5 * size * em)
        shares = table._replace(x=counts.right + 1.5 * em, w=(table.w - counts.w - 3 * em) / 2)
        draws = shares._replace(x=shares.right + 1.5 * em)
        drawn = _("Drawn so far: {count}").format(count=f"{bag.draws:,}")
        for column, title in ((counts, _("In the bag")), (shares, _("Probability")), (draws, drawn)):
            draw_heading(sheet, column.cx, table.y - 0.7 * em, title, column.w, size)
        for kind, row in enumerate(lines):
            self._draw_count(sheet, kind, row.within(counts))
            self._draw_shares(sheet, kind, row.within(shares), row.within(draws))

    def _draw_sack(self, sheet: Sheet, square: Rect) -> None:
        bag = self.store.scene.softmax.bag
        sheet.shapes.append(sack(sheet.look, square, bag.counts))
        last = tally(bag).last
        if last is not None and not self.figures.hides("draws"):
            place = fruit_places(square, sum(bag.counts))[last]
            sheet.disc(place.cx, place.cy, 0.6 * place.w, "selected", "ink", 0.1)
            sheet.term(_LAST, place)
            draw_fruit(sheet, contents(bag.counts)[last], place.cx, place.cy, 0.92 * place.w)

    def _draw_count(self, sheet: Sheet, kind: int, row: ClassRow) -> None:
        rect, unit, count = row.rect, row.size * sheet.em, self.store.scene.softmax.bag.counts[kind]
        draw_fruit(sheet, kind, rect.x + 1.2 * unit, rect.cy, min(2.4 * unit, rect.h))
        sheet.text(rect.x + 2.8 * unit, rect.cy, str(FRUIT_NAMES[kind]), size=row.size)
        for change, icon, tip in ((-1, "minus", _("One fewer")), (0, "", ""), (1, "plus", _("One more"))):
            x, key = rect.right - (3.05 - 2.2 * change) * unit, (kind, change)
            box = Rect.around(x, rect.cy, (1.7 if change else 2.3) * unit, min(1.7 * unit, rect.h))
            fill = "selected" if key == self.current() else "card"
            if not change:
                sheet.box(box, fill, "ink", 0.06)
                sheet.text(x, rect.cy, str(count), size=row.size, bold=True, align="centre")
                sheet.spot(key, box, _("Drag, or click and type"))
            elif not sheet.look.bare:
                sheet.box(box, fill, "line")
                sheet.icon(x, rect.cy, icon, "ink" if 1 <= count + change <= MAX_FRUIT else "line", row.size)
                sheet.spot(key, box, tip)

    def _draw_shares(self, sheet: Sheet, kind: int, expected: ClassRow, observed: ClassRow) -> None:
        figures, bag, tone = self.figures, self.store.scene.softmax.bag, class_tone(FRUIT_NAMES[kind], kind)

        def draw(row: ClassRow, name: str, part: int, whole: int) -> float:
            share = figures.fixed(part / whole, figures.hides(name, kind))
            working = "" if share.text == "?" else f"{part:,} / {whole:,}"
            draw_bar(sheet, row, bar_length(share), tone)
            draw_figures(sheet, [row], [share], [(working, part / whole)])
            sheet.spot(None, row.rect, mask=figures.mask(name, kind))
            return bar_length(share)

        probability = draw(expected, "bag", bag.counts[kind], sum(bag.counts))
        bar = observed.bar
        if bag.draws:
            draw(observed, "draws", tally(bag).drawn[kind], bag.draws)
        else:
            draw_bar(sheet, observed, 0, tone)
        if probability and not observed.flat:  # what the tally should approach
            x = bar.x + probability * bar.w
            sheet.rule((x, bar.y - 0.1 * sheet.em), (x, bar.bottom + 0.25 * sheet.em), "ink", 0.15)

    def quantity(self, key: Hashable) -> Quantity | None:
        return self._count(key[0]) if isinstance(key, tuple) and not key[1] else None

    def activate(self, key: Hashable) -> None:
        if isinstance(key, tuple):
            count = self._count(key[0])
            count.put(count.get() + key[1])

    def _count(self, kind: int) -> Quantity:
        store = self.store
        return Quantity(
            lambda: str(FRUIT_NAMES[kind]),
            lambda: store.scene.softmax.bag.counts[kind],
            lambda count: store.edit(with_count(store.scene, kind, int(count))),
            step=1,
            minimum=1,
            maximum=MAX_FRUIT,
        )
