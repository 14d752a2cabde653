"""The selected scene as the class will see it, following every keystroke."""

from msgspec.structs import replace

from actviz.i18n import N_, _
from actviz.state import authoring
from actviz.state.inline_math import split_math
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Scene
from actviz.ui.kit.canvas import Canvas
from actviz.ui.kit.prose import Prose, unreadable_math
from actviz.ui.kit.shapes import Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.store import Store
from actviz.ui.pages.lessons.frame import ASPECT, draw_framed
from actviz.ui.pages.lessons.thumbnails import Thumbnails
from actviz.ui.scene.scene_words import draw_prose, draw_slide, strip_prose

_NARROWEST_STRIP = 55  # em, in Present at 1024 × 768
_SLIDE_HEIGHT = 38  # em, in Present


class ScenePreview(Canvas):
    def __init__(self, store: Store, thumbnails: Thumbnails) -> None:
        super().__init__(store, N_("Preview"), interactive=False)
        self._thumbnails = thumbnails
        thumbnails.arrived.connect(self.invalidate)

    def depends(self) -> tuple[Scene, bool]:
        return authoring.selected_scene(self.store.work), self.store.window.translating

    def draw(self, sheet: Sheet) -> None:
        (scene, translating), em = self.depends(), sheet.em
        scene = _in_other_language(scene) if translating else scene
        frame = sheet.rect._replace(h=sheet.rect.h - 1.6 * em)
        sheet.box(frame, "card", "line", 0.05)
        if scene.page == "text":
            prose = draw_slide(
                sheet, frame, scene, with_answer=True, scale=min(0.8, frame.h / _SLIDE_HEIGHT / em)
            )
        else:
            self._draw_page(sheet, frame.grow(-0.7 * em), scene)
            prose = strip_prose(sheet, scene, _NARROWEST_STRIP * em, 1)
        problem = _problem(scene, prose)
        tone = "error" if problem else "muted"
        sheet.text(0, frame.bottom + 0.85 * em, problem or _hint(scene), tone, 0.9, fit=frame.w)

    def _draw_page(self, sheet: Sheet, rect: Rect, scene: Scene) -> None:
        em, prose = sheet.em, strip_prose(sheet, scene, rect.w, 1)
        sheet.text(rect.x, rect.y + 0.7 * em, str(scene.title), "accent", 1.25, bold=True, fit=rect.w)
        draw_prose(sheet, rect.x, rect.y + 1.6 * em, prose, with_answer=True)
        top = rect.y + 2 * em + max(prose.height, 2.7 * em)
        width = min(rect.w, (rect.bottom - top) * ASPECT)
        if width > 4 * em:
            [picture] = self._thumbnails.of((scene,))
            place = Rect(rect.cx - width / 2, top, width, width / ASPECT)
            draw_framed(sheet, place, picture, self.devicePixelRatioF())


def _in_other_language(scene: Scene) -> Scene:
    def swap(words: Words) -> Words:
        return Words(words.ja, words.en)

    return replace(scene, title=swap(scene.title), caption=swap(scene.caption), answer=swap(scene.answer))


def _hint(scene: Scene) -> str:
    """What a clicker will do in the scene, or how to give it something to do."""
    if scene.shows_training and scene.train.planned:
        message = _("The clicker trains to epoch {count:,}. Change that in Train → Settings.")
        return message.format(count=scene.train.planned)
    if scene.page == "train":
        return _("For the clicker to train, set Train → Settings → Pause at epoch.")
    if scene.page == "explore" and not scene.masked:
        return _("To hide a value as “?”, go to the scene and right-click it.")
    return ""


def _problem(scene: Scene, prose: Prose) -> str:
    if any(each.latex for each in split_math(str(scene.title))):
        return _("A title is plain text. Put the mathematics in the caption.")
    if unreadable := unreadable_math(str(scene.caption)) + unreadable_math(str(scene.answer)):
        return _("This cannot be typeset, so it stays text: {latex}").format(latex=unreadable[0])
    return _("This is too long for a small screen. Split it between scenes.") if prose.is_cut else ""
