"""The preview's menus for how the file is read. Each shows only where it makes a difference."""

from collections.abc import Callable
from typing import Any

from actviz.formats.tables import ENCODINGS, ReadOptions
from actviz.formats.tables.draft import Reading, TableDraft
from actviz.i18n import N_, _
from actviz.state.tables.columns import Grid
from actviz.ui.kit.controls import MenuButton, add_choices
from actviz.ui.kit.layout import Bar
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.tables.preview_table import brief


def options_bar(store: Store, draft: Callable[[], TableDraft], load: Callable[[ReadOptions], object]) -> Bar:
    def effective() -> ReadOptions:
        """What the user chose, and else what the reader found."""
        options, now = draft().options, draft().reading
        if not now:
            return options
        return options._replace(
            sheet=options.sheet or now.grid.sheet,
            encoding=options.encoding or now.grid.encoding,
            header=now.grid.header if options.header is None else options.header,
            na_is_class=now.grid.columns[now.choice.target].na == "class",
        )

    def button(
        option: str, text: Callable[[Any], str], offers: Callable[[Reading], dict[Any, str]], tip: str = ""
    ) -> MenuButton:
        def fill(menu: Menu) -> None:
            base = ReadOptions() if option == "sheet" else draft().options  # another sheet is another table
            add_choices(
                menu,
                offered().items(),
                getattr(effective(), option),
                lambda value: load(base._replace(**{option: value})),
            )

        def offered() -> dict[Any, str]:
            return offers(now) if (now := draft().reading) else {}

        return MenuButton(store, lambda: text(getattr(effective(), option)), fill, tip=tip).when(
            lambda: len(offered()) > 1
        )

    return Bar(
        store,
        None,
        button(
            "sheet",
            lambda name: _("Sheet: {name}").format(name=name),
            lambda now: {name: name for name in now.grid.sheets},
        ),
        button(
            "encoding",
            _encoding_text,
            lambda now: _encodings(now.grid),
            N_("Change it if the names look garbled"),
        ),
        button("header", _header_text, lambda now: _headers(now.grid), N_("The line that names the columns")),
        button("na_is_class", _na_text, _nas),
    )


def _encoding_text(encoding: str) -> str:
    return _("Encoding: {name}").format(name=_(ENCODINGS[encoding]) if encoding in ENCODINGS else encoding)


def _encodings(grid: Grid) -> dict[str, str]:
    return {encoding: _(name) for encoding, name in ENCODINGS.items() if grid.encoding}


def _header_text(line: int) -> str:
    return _("Header: line {line}").format(line=line) if line else _("No header")


def _headers(grid: Grid) -> dict[int, str]:
    return {line: f"{line}: {brief(text, 60)}" for line, text in grid.top} | {0: _header_text(0)}


def _na_text(is_class: bool) -> str:
    return _("NA is a class") if is_class else _("NA is a gap")


def _nas(reading: Reading) -> dict[bool, str]:
    return {on: _na_text(on) for on in (True, False) if reading.grid.columns[reading.choice.target].na}
