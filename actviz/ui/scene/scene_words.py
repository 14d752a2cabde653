"""A scene's caption and answer, in the strip above its page or as a slide of their own."""

from msgspec.structs import replace

from actviz.i18n import _
from actviz.state.answers import shows_answer
from actviz.state.schema.scene import Scene, Work
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.prose import Prose, set_prose
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import LEADING, Sheet

MAX_LINES = 4
"""Of a caption in the strip. An answer may add two."""
_CAPTION, _ANSWER = range(2)
_CHIP = 1.4  # the width of the "?", in font sizes
_SLIDE_SIZES = (1.8, 1.5, 1.25, 1)  # the first that fits is used


def strip_prose(sheet: Sheet, scene: Scene, width: float, size: float) -> Prose:
    """The answer has its room from the start, so that the page holds still when it appears.

    It starts a line of its own where that adds no line.
    """
    pixels, lines = sheet.font_size(size), MAX_LINES + 2 * bool(scene.answer)
    if not (scene.caption and scene.answer):
        return set_prose(_parts(scene, ""), pixels, width, lines * LEADING * pixels, sheet.look.floor)
    caption = f"{str(scene.caption).rstrip()}\u00a0"  # the "?" stays with the last word
    below, beside = (
        set_prose((caption, answer), pixels, width, lines * LEADING * pixels, sheet.look.floor, _CHIP)
        for answer in (f"\n{scene.answer}", f" {scene.answer}")
    )
    is_free = not below.is_cut and below.height < beside.height + pixels / 2
    return below if is_free else beside


def draw_prose(sheet: Sheet, x: float, y: float, prose: Prose, with_answer: bool) -> None:
    prose.draw(sheet, x, y, _CAPTION, "ink")
    if with_answer:
        prose.draw(sheet, x, y, _ANSWER, "accent")
    elif start := prose.start_of(_ANSWER):
        middle, pixels = y + start[1], prose.pixels
        chip = Rect(x + start[0], middle - 0.58 * pixels, _CHIP * pixels, 1.16 * pixels)
        sheet.box(chip, sheet.look.tint("accent", 0.18), radius=0.3)
        sheet.text(chip.cx, middle, "?", "accent", pixels / sheet.em, bold=True, align="centre")
        sheet.spot("answer", chip, _("Show the answer"))


def draw_slide(sheet: Sheet, rect: Rect, scene: Scene, with_answer: bool, scale: float = 1) -> Prose:
    """The title and the text as one block, a little above the middle of `rect`."""
    em, title, title_size = scale * sheet.em, str(scene.title), 2.6 * scale
    width = min(0.86 * rect.w, 58 * em)
    title_lines = min(2, len(sheet.wrap(title, width, title_size, bold=True))) if title else 0
    heading = title_lines * LEADING * sheet.font_size(title_size)
    gap = 1.2 * em * bool(title)
    for size in _SLIDE_SIZES:
        room = rect.h - heading - gap - 2 * em
        prose = set_prose(_parts(scene, "\n\n"), sheet.font_size(size * scale), width, room, sheet.look.floor)
        if not prose.is_cut:
            break
    x, y = rect.cx - width / 2, rect.y + 0.4 * (rect.h - heading - gap - prose.height)
    if title:
        sheet.paragraph(Rect(x, y, width, heading), title, "accent", title_size, bold=True)
    draw_prose(sheet, x, y + heading + gap, prose, with_answer)
    return prose


def _parts(scene: Scene, between: str) -> tuple[str, ...]:
    caption = str(scene.caption)
    return (caption + between * bool(caption), str(scene.answer)) if scene.answer else (caption,)


class SceneWords(Canvas):
    """A drawing of the current scene's words. A click on the "?" in the answer's place reveals everything."""

    def activate(self, key: object) -> None:
        self.store.view(replace(self.store.scene, masked=(), answered=True))

    def describe(self) -> str:
        """With the formulas as they were typed, since their drawings hold no text."""
        return visible_words(self.store.work)


def visible_words(work: Work) -> str:
    scene = work.scene
    return f"{scene.title} {scene.caption} {scene.answer if shows_answer(work) else ''}".strip()
