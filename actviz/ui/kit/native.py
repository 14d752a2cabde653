"""Making Qt's own widgets, dialogs and tooltips follow the look."""

from PySide6.QtCore import QLibraryInfo, QObject, QTranslator
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from actviz.ui.kit.fonts import font
from actviz.ui.kit.theme import Look

_Role = QPalette.ColorRole
_TONES = {
    "window": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "well": (_Role.AlternateBase,),
    "ink": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent, _Role.Link),
    "on_accent": (_Role.HighlightedText,),
}


def palette(look: Look) -> QPalette:
    result = QPalette(QColor(look.colour("card")), QColor(look.colour("window")))
    for tone, roles in _TONES.items():
        for role in roles:
            result.setColor(role, QColor(look.colour(tone)))
    for role in _TONES["ink"]:
        result.setColor(QPalette.ColorGroup.Disabled, role, QColor(look.colour("disabled")))
    return result


def scroll_bar_style(look: Look) -> str:
    colour, px = look.colour, look.px
    return (
        f"QScrollBar {{ background: {colour('card')} }}"
        f"QScrollBar:vertical {{ width: {px(0.6)}px }} QScrollBar:horizontal {{ height: {px(0.6)}px }}"
        f"QScrollBar::handle {{ background: {colour('axis')}; border-radius: {px(0.25)}px;"
        f" min-height: {px(1.5)}px }}"
        "QScrollBar:disabled, QScrollBar::handle:disabled { background: transparent }"
        f"QScrollBar::handle:horizontal {{ min-height: 0; min-width: {px(1.5)}px }}"
        "QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0 }"
        "QScrollBar::add-page, QScrollBar::sub-page { background: none }"
    )


class NativeStyle(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._japanese = QTranslator(self)
        self._japanese.load("qtbase_ja", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        self._language = "en"

    def apply(self, look: Look) -> None:
        for target in (QApplication, QToolTip):
            target.setPalette(palette(look))
            if target.font() != font("regular", look.em):
                target.setFont(font("regular", look.em))
        if look.language != self._language:
            self._language = look.language
            change = (
                QApplication.installTranslator if look.language == "ja" else QApplication.removeTranslator
            )
            change(self._japanese)
