"""Resting the pointer on something, and reading what is said and lit."""

from PySide6.QtCore import QPoint

from actviz.ui.kit.shapes import Rect


def point(user, widget, place):
    x, y = (place.cx, place.cy) if isinstance(place, Rect) else place
    user.window.explainer.pointer_timer.setInterval(0)
    user.move(user.window, QPoint(1, 1))  # Qt drops a move to where the last test left the pointer
    user.move(widget, QPoint(round(x), round(y)))
    user.settle()
    return user.text(user.window.explainer) if user.window.explainer.isVisible() else ""


def lit_widgets(user):
    rects = [place for place in user.window.explainer.places if isinstance(place, Rect)]
    under = (user.window.childAt(round(rect.cx), round(rect.cy)) for rect in rects)
    return {each if hasattr(each, "terms") else each.parentWidget() for each in under}
