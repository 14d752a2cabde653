"""Finds what would look broken in a window: clipped, covered, spilling, cut-short or undersized text."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPolygon, QRegion
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QScrollBar, QWidget
from scipy.ndimage import morphological_gradient

from actviz.ui.kit.fonts import text_width
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.shapes import Box, Drawing, Group, Rect, Text
from actviz.ui.shell.overlays import Overlay
from tests.ui.user import text_shapes


def _ink(text):
    """The part of a line that letters really cover."""
    lead = text_width(text.text[: len(text.text) - len(text.text.lstrip())], text.face, text.size)
    width = text_width(text.text.strip(), text.face, text.size)
    tall = 0.68 if text.text.isascii() or text.face == "math" else 0.78
    return Rect(text.x + lead + 1, text.baseline - tall * text.size, width - 2, (tall + 0.04) * text.size)


def _flattened(shapes):
    for shape in shapes:
        yield from _flattened(shape.shapes) if isinstance(shape, Group) else [shape]


def box_faults(shapes):
    """Text that a later box covers, or that lies across the edge of an earlier one."""
    faults, frames, inks = [], [], []
    for shape in _flattened(shapes):
        if isinstance(shape, Text) and shape.text.strip():
            inks.append((shape.text, ink := _ink(shape)))
            for box in (box for box in reversed(frames) if box.rect.overlaps(ink)):
                if _holds(box.rect, ink):
                    break  # it hides those beneath
                if box.stroke or box.rect.contains(ink.cx, ink.cy):
                    faults.append(f"spills: {shape.text!r}")
        elif isinstance(shape, Box) and shape.fill:
            faults += [f"covered: {text!r}" for text, ink in inks if shape.rect.overlaps(ink)]
            in_track = frames and frames[-1].rect._replace(w=shape.rect.w) == shape.rect  # a bar's length
            if shape.stroke or (shape.radius and not in_track):
                frames.append(shape)
    return faults


def _holds(outer, inner):
    return outer.contains(inner.x, inner.y) and outer.contains(inner.right, inner.bottom)


def _visible_part(widget, window):
    rect = QRect(widget.mapTo(window, QPoint()), widget.size())
    return rect if widget is window else rect & _visible_part(widget.parentWidget(), window)


def _stale_values(window):
    """Indexed [y, x, colour]: whether the screen differs from a fresh painting by more than antialiasing."""
    images = [window.screen().grabWindow(window.winId()).toImage(), window.grab().toImage()]
    shape = images[1].height(), -1, 4
    shown, fresh = (
        np.frombuffer(each.constBits(), np.uint8).reshape(shape).astype(np.int16) for each in images
    )
    difference = np.abs(shown - fresh)
    if (stale := difference > 24).any():  # Qt has two ways to smooth the edges of very large letters
        stale &= difference > morphological_gradient(fresh, size=(3, 3, 1)) / 4
    return stale


def stale_pixels(window):
    """How many colour values on the screen are stale."""
    return int(_stale_values(window).sum())


def describe_stale_pixels(window):
    """For each widget that has some: the rectangle around them, and the topmost shapes there."""
    points, lines = defaultdict(QPolygon), []
    for y, x in np.argwhere(_stale_values(window).any(axis=2)).tolist():
        widget = window.childAt(x, y) or window
        widget = widget.parentWidget() if isinstance(widget.parentWidget(), Plot) else widget
        points[widget].append(widget.mapFrom(window, QPoint(x, y)))
    for widget, polygon in points.items():
        rect = polygon.boundingRect()
        shapes = widget.shapes_in(QRegion(rect)) if isinstance(widget, Drawn) else []
        lines.append(f"in {type(widget).__name__} {widget.accessibleName()!r} at {rect.getRect()}")
        lines += [f"  {shape!r:.200}" for shape in shapes[-8:]]
    return "\n".join(lines)


def layout_faults(window, allow_elision=False):
    """A list of what is wrong, empty if nothing is."""
    look, faults, placed = window.store.look, [], []
    least = window.height() / 45 if look.presenting else look.floor
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not window or isinstance(widget, Overlay):
            continue
        name, origin = f"{type(widget).__name__} {widget.accessibleName()!r}", widget.mapTo(window, QPoint())
        seen = _visible_part(widget, window)
        if isinstance(widget, QScrollBar) and look.presenting:
            faults.append(f"a scroll bar in {type(widget.parentWidget().parentWidget()).__name__}")
        if isinstance(widget, QAbstractButton | QLineEdit) and seen.size() != widget.size():
            faults.append(f"clipped: {name}")
        if not isinstance(widget, Drawn):
            continue
        faults += [f"{fault} in {name}" for fault in box_faults(widget.shapes)]
        inks = [(text.text, _ink(text)) for text in text_shapes(widget.shapes)]
        inks += [("a drawing", shape.rect.grow(-3)) for shape in widget.shapes if isinstance(shape, Drawing)]
        for text in text_shapes(widget.shapes):
            if text.size < least:
                faults.append(f"undersized: {text.text!r} in {name}")
            if text.text.endswith("…") and len(text.text) > 1 and not allow_elision:
                faults.append(f"cut short: {text.text!r} in {name}")
        for text, ink in inks:
            ink = ink._replace(x=ink.x + origin.x(), y=ink.y + origin.y())
            bounds = Rect(seen.x(), seen.y(), seen.width(), seen.height()).grow(1)
            if not _holds(bounds, ink):
                faults.append(f"clipped: {text!r} in {name}")
            placed.append((text, ink, name))
    faults += [
        f"overlap: {a!r} and {b!r} in {name}"
        for (a, r, name), (b, s, _) in combinations(placed, 2)
        if r.overlaps(s)
    ]
    return faults
