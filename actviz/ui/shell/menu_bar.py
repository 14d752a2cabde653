"""The menu bar: in the header, or on macOS at the top of the screen."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenuBar, QSizePolicy

from actviz.i18n import N_, _
from actviz.state.notation import MAX_DIGITS
from actviz.ui.kit.controls import add_choices
from actviz.ui.kit.fonts import font
from actviz.ui.kit.live import Live
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.shell.actions import Actions
from actviz.ui.shell.documents import Documents
from actviz.ui.shell.view_menus import add_cards, add_extras, add_omissions, add_planned_step


class MenuBar(Live, QMenuBar):
    def __init__(self, store: Store, actions: Actions, documents: Documents) -> None:
        super().__init__(store)
        self._actions, self._documents = actions, documents
        fills = {
            N_("File"): self._fill_file,
            N_("Edit"): self._fill_edit,
            N_("View"): self._fill_view,
            N_("Export"): self._fill_export,
        }
        self._menus = {title: self._add_menu(fill) for title, fill in fills.items()}
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if self.isNativeMenuBar():  # as a widget it stays hidden, so Live does not follow the store for it
            store.restyled.connect(self.restyle)
            self.restyle()

    def _add_menu(self, fill: Callable[[Menu], None]) -> Menu:
        menu = Menu(self.store.look, self)

        def refill() -> None:
            menu.refill(self.store.look, fill)

        menu.aboutToShow.connect(refill)
        menu.aboutToShow.connect(menu.prepare_to_show)
        if self.isNativeMenuBar():  # macOS leaves out an empty menu, and looks for Quit in a full one
            QTimer.singleShot(0, menu, refill)
        self.addMenu(menu)
        return menu

    def restyle(self) -> None:
        look = self.store.look
        colour, px = look.colour, look.px
        for title, menu in self._menus.items():
            menu.setTitle(_(title))
        self.setFont(font("regular", look.em))
        self.setStyleSheet(
            f"QMenuBar {{ background: {colour('card')}; color: {colour('ink')}; border: 0; spacing: 0;"
            f" border-right: 1px solid {colour('line')} }}"
            f"QMenuBar::item {{ padding: {px(0.35)}px {px(0.5)}px; border-radius: {px(0.35)}px }}"
            f"QMenuBar::item:selected {{ background: {colour('well')} }}"
            f"QMenuBar::item:pressed {{ background: {colour('accent')}; color: {colour('on_accent')} }}"
        )

    def _fill_file(self, menu: Menu) -> None:
        actions = self._actions
        menu.add_group(actions.new, actions.open)
        self._documents.add_submenus(menu)
        menu.add_group(actions.save, actions.save_as)
        menu.add_group(actions.quit)

    def _fill_edit(self, menu: Menu) -> None:
        menu.add_group(self._actions.undo, self._actions.redo)
        menu.add_group(self._actions.add_scene, *self._actions.changes)
        menu.addSeparator()
        add_planned_step(menu, self.store)

    def _fill_export(self, menu: Menu) -> None:
        from actviz.ui.export.menu import fill_export_menu

        fill_export_menu(menu, self.store, self.window())

    def _fill_view(self, menu: Menu) -> None:
        store, actions, settings = self.store, self._actions, self.store.settings
        notation = settings.notation

        def configure(name: str, value: object) -> None:
            store.configure(**{name: value})

        def set_notation(name: str, value: object) -> None:
            store.configure(notation=replace(notation, **{name: value}))

        themes = [(None, _("As the system")), ("light", _("Light")), ("dark", _("Dark"))]
        letters = [
            ("uz", _("u and z; the input is layer 1")),
            ("za", _("z and a; the input is layer [0]")),
            ("az", _("a and z; the input is layer (0)")),
        ]
        digits = [(count, f"{2 / 3:.{count}f}") for count in range(1, MAX_DIGITS + 1)]
        displays = [("", _("This display"))] + [
            (screen.name(), f"{screen.name()} {screen.size().width()}×{screen.size().height()}")
            for screen in QGuiApplication.screens()
        ]
        menu.add_group(*actions.pages)
        add_cards(cards := menu.submenu(_("Fill the window")), actions.scene_view.filler)
        add_omissions(omissions := menu.submenu(_("Leave out")), store)
        menu.add_group(actions.present)
        add_extras(extras := menu.submenu(_("Show in Present")), store)
        for submenu in (cards, omissions, extras):
            submenu.menuAction().setEnabled(not submenu.isEmpty())
        add_choices(menu.submenu(_("Present on")), displays, settings.display, partial(configure, "display"))
        menu.addSeparator()
        add_choices(menu.submenu(_("Theme")), themes, settings.theme, partial(configure, "theme"))
        add_choices(menu.submenu(_("Notation")), letters, notation.letters, partial(set_notation, "letters"))
        add_choices(
            menu.submenu(_("Decimal places")), digits, notation.digits, partial(set_notation, "digits")
        )
        menu.add_group(*actions.zoom)
        menu.add_group(actions.keys)
