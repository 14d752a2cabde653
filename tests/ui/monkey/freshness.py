"""Whether the window shows what it would show if it remembered nothing."""

import sys

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QFileDialog, QLineEdit, QWidget

from actviz.ui.kit.live import Drawn, Live
from actviz.ui.kit.plot import Plot
from actviz.ui.kit.sheet import Sheet

_IDENTITIES = ("actviz.state.schema", "actviz.state.training")


def children(parent, kind):
    return QObject.findChildren(parent, kind, options=Qt.FindChildOption.FindDirectChildrenOnly)


def visible_widgets(top):
    """Not what is inside a file dialog: PySide would keep a wrapper of each widget found, for good."""
    found = [top]
    for widget in found:
        if not isinstance(widget, QFileDialog):
            found += filter(QWidget.isVisible, children(widget, QWidget))
    return found


def appearance(widget):
    """All that a person, or a screen reader, can tell about a widget."""
    seen = {"place": widget.geometry(), "enabled": widget.isEnabled(), "name": widget.accessibleName()}
    if isinstance(widget, Drawn):
        seen |= {"shapes": list(widget.shapes), "spots": list(widget.spots), "terms": list(widget.terms)}
    if isinstance(widget, Plot):
        seen["view"] = [tuple(span) for span in widget.view_box.viewRange()]
        seen["curves"] = [item.pieces for item in widget._items]
    elif isinstance(widget, QAbstractButton):
        seen |= {"text": widget.text(), "checked": widget.isChecked(), "tip": widget.toolTip()}
    elif isinstance(widget, QAbstractSlider):
        seen["position"] = widget.minimum(), widget.value(), widget.maximum()
    elif isinstance(widget, QLineEdit):
        seen["text"] = widget.text()
    return seen


def drop_kit_caches(widgets):
    """What each drawing remembers of its last description."""
    for widget in widgets:
        if isinstance(widget, Drawn):
            widget._sheet = Sheet(widget.store.look)


def drop_function_caches(_widgets):
    """But for those that hold one thing for good, or give a network, a task or a surface its identity."""
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("actviz.") else ():
            is_cache = hasattr(type(member), "cache_clear") and member.cache_info().maxsize
            if is_cache and not member.__module__.startswith(_IDENTITIES):
                member.cache_clear()


def describe_again(widgets):
    """Each reads the store and draws, whether or not it believes that anything has changed."""
    for widget in widgets:
        if isinstance(widget, Live) and widget.isVisible():
            widget.sync()
            if isinstance(widget, Drawn):
                widget.redraw()


def stale_parts(window, widgets, forget=()):
    """What changes when `widgets` are described again, after each function in `forget` has been called.

    In the middle of a drag, buttons and layouts may lag behind. Drawings and numbers may not.
    """
    if dragging := bool(QApplication.mouseButtons()):
        widgets = [
            w for w in widgets if isinstance(w, Drawn | QLineEdit) and not isinstance(w, QAbstractButton)
        ]
    before = {widget: appearance(widget) for widget in widgets}
    for drop in forget:
        drop(widgets)
    if not dragging:
        window.store.announce()
    describe_again(widgets)
    after = {widget: appearance(widget) for widget in (widgets if dragging else visible_widgets(window))}
    stale = [f"{_name(widget)} should be hidden" for widget in before if widget not in after]
    stale += [f"{_name(widget)} should be visible" for widget in after if widget not in before]
    for widget, old in before.items():
        new = after.get(widget, old)
        if old != new:
            stale += [
                f"{_name(widget)} {part}: {_difference(old[part], new[part])}"
                for part in old
                if old[part] != new[part] and repr(old[part]) != repr(new[part])  # nan equals nothing
            ]
    return stale


def _name(widget):
    return f"{type(widget).__name__} {widget.accessibleName()[:30]!r}"


def _difference(old, new):
    if isinstance(old, list):
        old, new = [each for each in old if each not in new], [each for each in new if each not in old]
        if not old and not new:
            return "in another order"
    return f"has {old!r:.300}, and should have {new!r:.300}"
