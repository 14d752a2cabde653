"""Whether the window shows what it would show if it remembered nothing."""

import sys

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QFileDialog, QLineEdit, QWidget

from actviz.ui.kit.live import Drawn, Live
from actviz.ui.kit.plot import Plot

_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly


def visible_widgets(top):
    """Not what is inside a file dialog: PySide would keep a wrapper of each widget found, for good."""
    found = [top]
    for widget in found:
        if isinstance(widget, Live) or not isinstance(widget, QFileDialog):
            found += filter(QWidget.isVisible, QObject.findChildren(widget, QWidget, options=_CHILDREN))
    return found


def appearance(widget):
    """All that a person, or a screen reader, can tell about a widget."""
    seen = {"place": widget.geometry(), "enabled": widget.isEnabled(), "name": widget.accessibleName()}
    if isinstance(widget, Drawn):
        seen |= {"shapes": list(widget.shapes), "spots": list(widget.spots), "terms": list(widget.terms)}
    if isinstance(widget, Plot):
        seen["view"] = [tuple(span) for span in widget.view_box.viewRange()]
        seen["curves"] = [item._pieces for item in widget._items if item.isVisible()]
    elif isinstance(widget, QAbstractButton):
        seen |= {"text": widget.text(), "checked": widget.isChecked(), "tip": widget.toolTip()}
    elif isinstance(widget, QAbstractSlider):
        seen["position"] = widget.minimum(), widget.value(), widget.maximum()
    elif isinstance(widget, QLineEdit):
        seen["text"] = widget.text()
    return seen


def drop_kit_caches():
    """What the kit remembers of the drawings and of what they depend on."""


def drop_function_caches():
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("actviz.") else ():
            if hasattr(type(member), "cache_clear"):
                member.cache_clear()


def describe_again(store, widgets):
    """Every widget reads the store and draws, whether or not it believes that anything has changed."""
    with store.defer_drawing():
        store.announce()
    for widget in widgets:
        if isinstance(widget, Live) and widget.isVisible():
            widget.sync()
            if isinstance(widget, Drawn):
                widget.redraw()


def stale_parts(window, widgets, forget=()):
    """What changes when `widgets` are described again, after each function in `forget` has been called."""
    before = {widget: appearance(widget) for widget in widgets}
    for drop in forget:
        drop()
    describe_again(window.store, widgets)
    after = {widget: appearance(widget) for widget in visible_widgets(window)}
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
