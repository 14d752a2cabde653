"""Asking for a file. Every dialog starts in the folder that the last one chose."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from actviz.formats.settings import load_settings
from actviz.i18n import _

Chosen = Callable[[Path], object]

_FOLDER = "last folder"  # a property of the window


def kind(name: str, suffixes: Iterable[str]) -> str:
    """One entry of a dialog's list of file types."""
    return f"{name} ({' '.join('*' + suffix for suffix in suffixes)})"


def stem(title: object) -> str:
    """A title as a file's name, fit for any file system."""
    name = "-".join(re.findall(r"\w+", str(title).lower()))[:40]
    return name + "-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name) else name  # devices on Windows


def ask_to_open(parent: QWidget, title: str, kinds: str, chosen: Chosen) -> None:
    dialog = _dialog(parent.window(), title, [kinds, kind(_("All files"), [""])], chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(parent: QWidget, title: str, kinds: str, suggested: Path, chosen: Chosen) -> None:
    """A name that is typed without a suffix gets that of `suggested`."""
    dialog = _dialog(parent.window(), title, [kinds], chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(str(suggested))
    dialog.open()


def _dialog(window: QWidget, title: str, kinds: list[str], chosen: Chosen) -> QFileDialog:
    def finish(name: str) -> None:
        window.setProperty(_FOLDER, str(Path(name).parent))
        chosen(Path(name))

    dialog = QFileDialog(window, title, str(_first_folder(window)))
    dialog.setNameFilters(kinds)
    # Qt's Japanese lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    dialog.resize(window.size() * 0.6)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(finish)
    return dialog


def _first_folder(window: QWidget) -> Path:
    recent = (Path(name).parent for name in load_settings().recent[:1])
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = map(Path, filter(None, (window.property(_FOLDER), *recent, documents)))
    return next(filter(Path.is_dir, folders), Path.home())
