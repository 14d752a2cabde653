"""From the window to a file or the clipboard."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from actviz.i18n import _
from actviz.lesson.scene import Work
from actviz.ui.export import drawn
from actviz.ui.export.order import Order, key_path
from actviz.ui.export.progress import ProgressBar
from actviz.ui.export.table import FORMATS, latex
from actviz.ui.kit.store import Store

_FOLDER = "export folder"  # a property of the window


def save(store: Store, window: QWidget, name: str, order: Order, suffix: str = "") -> None:
    """Ask where, then write the format `name` while the window stays in use."""
    if any(bar.isVisible() for bar in window.findChildren(ProgressBar)):
        store.notify(_("One export is still running. Wait for it, or cancel it."))
        return
    title, suffix = _(FORMATS[name].title), suffix or FORMATS[name].suffixes[0]
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = window.property(_FOLDER) or (documents if Path(documents).is_dir() else str(Path.home()))
    dialog = QFileDialog(window, title, folder, f"{title} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(f"{_stem(order.work)}-{name}{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda chosen: _write(store, window, name, order, Path(chosen), suffix))
    dialog.open()


def _stem(work: Work) -> str:
    """Fit for any file system. The hyphen keeps a script from being imported as numpy or torch."""
    return "-".join(re.findall(r"\w+", str(work.lesson.title).lower()))[:40] or "actviz"


def _write(store: Store, window: QWidget, name: str, order: Order, chosen: Path, suffix: str) -> None:
    window.setProperty(_FOLDER, str(chosen.parent))
    path = (
        chosen if chosen.suffix.lower() in FORMATS[name].suffixes else chosen.with_name(chosen.name + suffix)
    )
    paths = [path, key_path(path)] if name == "worksheets" else [path]
    taken = [each for each in paths if each.exists()]
    if taken and taken[0] != chosen:  # the dialog asked about no other file
        store.notify(_("{name} already exists. Choose another name.").format(name=taken[0].name))
        return
    done = _("Exported {names} to {folder}").format(
        names=", ".join(p.name for p in paths), folder=path.parent
    )
    ProgressBar(store, window, path.name, FORMATS[name].write(order, path), done)


def copy_picture(store: Store, order: Order) -> None:
    QGuiApplication.clipboard().setImage(drawn.figure(order).image())
    store.notify(_("The picture is on the clipboard"))


def copy_latex(store: Store, order: Order) -> None:
    try:
        QGuiApplication.clipboard().setText(latex(order))
    except ValueError as error:
        store.notify(str(error))
    else:
        store.notify(_("The LaTeX is on the clipboard"))
