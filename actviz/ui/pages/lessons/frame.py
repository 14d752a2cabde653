"""A small picture in a frame."""

from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from actviz.i18n import _
from actviz.ui.kit.shapes import Picture, Rect
from actviz.ui.kit.sheet import Sheet
from actviz.ui.kit.theme import Look, ThemeName

ASPECT = 16 / 9


def picture_theme(look: Look) -> ThemeName:
    """The projector's strong lines suit a small picture, so the light theme uses them too."""
    return "dark" if look.theme == "dark" else "projector"


class Thumbnail:
    """An image, with scaled copies for the list and the preview. A null image could not be made."""

    def __init__(self, image: QImage) -> None:
        self._pixels = lru_cache(maxsize=2)(partial(_scale, image))
        self.failed = image.isNull()

    def shape(self, rect: Rect, ratio: float) -> Picture:
        width, height = max(1, round(rect.w * ratio)), max(1, round(rect.h * ratio))
        return Picture(rect, self._pixels(width, height), width)


def _scale(image: QImage, width: int, height: int) -> bytes:
    scaled = image.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
    scaled.convertTo(QImage.Format.Format_RGBX8888)
    return bytes(scaled.constBits())


def draw_framed(
    sheet: Sheet, rect: Rect, thumbnail: Thumbnail | None, ratio: float, lit: bool = False
) -> None:
    """`ratio` is the screen's pixels to a point."""
    sheet.box(rect, "card" if thumbnail else "well", "accent" if lit else "line", 0.125 if lit else 0.05)
    if thumbnail and thumbnail.failed:
        sheet.text(rect.cx, rect.cy, _("No picture"), "error", 0.85, align="centre", fit=0.9 * rect.w)
    elif thumbnail:
        inner = rect.grow(-0.25 * sheet.em)
        width = min(inner.w, inner.h * ASPECT)
        x, y, w, h = map(round, Rect.around(inner.cx, inner.cy, width, width / ASPECT))
        sheet.shapes.append(thumbnail.shape(Rect(x, y, w, h), ratio))


def draw_text_frame(sheet: Sheet, rect: Rect) -> None:
    """For a scene that is only text: a title and two lines, as bars."""
    sheet.box(rect, "card", "line", 0.05)
    for down, length, tone in ((0.27, 0.4, "accent"), (0.48, 0.7, "axis"), (0.64, 0.55, "axis")):
        bar = Rect(rect.x + 0.15 * rect.w, rect.y + down * rect.h, length * rect.w, 0.08 * rect.h)
        sheet.box(bar, tone, radius=0.1)
