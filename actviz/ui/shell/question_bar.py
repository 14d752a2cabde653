"""The bar that appears in Present when the pointer moves, for answering a question from the class."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from actviz.i18n import N_, _
from actviz.state import numbers, questions
from actviz.state.changes import is_changed
from actviz.state.schema.base import Function
from actviz.ui.kit.controls import Button, MenuButton, add_choices
from actviz.ui.kit.layout import GUTTER, Row, page_margin
from actviz.ui.kit.live import Drawn
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.store import Store
from actviz.ui.network.function_menu import add_functions
from actviz.ui.scene.caption import has_caption, scene_position
from actviz.ui.scene.change_buttons import RESTORE, restore
from actviz.ui.scene.page_table import PAGES, page_entry
from actviz.ui.scene.scene_bar import has_left_words
from actviz.ui.scene.scene_view import SceneView, go_to_page
from actviz.ui.shell.language import other_language, switch_language
from actviz.ui.shell.view_menus import add_cards, add_extras
from actviz.ui.training.rate_menu import add_rates

_LINGER_MS = 2500
_MIN_TRAVEL = 4  # pixels; a knock on the lectern moves the pointer less
_HEIGHT, _PADDING = 2.1, 0.15  # em; it ends where the caption begins


class QuestionBar(Drawn, Row):
    """It covers the scene's title, or the room kept free where there is none. On another page it stays."""

    background = "window"

    def __init__(self, store: Store, window: QWidget, scene_view: SceneView) -> None:
        back = Button(store, N_("Back to the scene"), scene_view.return_to_scene, style="primary")
        undo = Button(store, RESTORE, lambda: restore(store, store.work.index))
        controls = (
            _function_button(store),
            _rate_button(store),
            MenuButton(store, N_("Show"), partial(_fill_show_menu, store, scene_view)),
            None,
            undo.when(lambda: not scene_view.is_on_detour() and is_changed(store.work)),
            back.when(scene_view.is_on_detour),
            _page_button(store),
            _scene_button(store, scene_view),
        )
        for control in filter(None, controls):
            control.background = "window"
        super().__init__(store, *controls)
        self.setParent(window)
        self._pointer = QPointF()
        self._timer = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._timer.timeout.connect(self._leave_if_unused)
        self._place()
        store.changed.connect(self._place)

    def appear(self) -> None:
        self._timer.start()
        self._place()

    def leave(self) -> None:
        self._timer.stop()
        self._place()

    def _leave_if_unused(self) -> None:
        (self.appear if self.underMouse() or QApplication.activePopupWidget() else self.leave)()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """For the native window, which sees every move of the pointer. A drag does not count."""
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            moved = (event.position() - self._pointer).manhattanLength() >= _MIN_TRAVEL
            if moved and event.buttons() == Qt.MouseButton.NoButton and not self._pointer.isNull():
                self.appear()
            self._pointer = event.position() if moved else self._pointer
        return False

    def _place(self) -> None:
        store, window = self.store, self.window()
        height = store.look.px(_HEIGHT)
        stays = has_left_words(store) or store.scene.page == "lessons"
        room = height if stays else height - page_margin(store.look)  # it may lie over the page's margin
        window.setContentsMargins(0, room * (store.look.presenting and not has_caption(store)), 0, 0)
        self.setGeometry(0, 0, window.width(), height)
        self.setVisible(store.look.presenting and (stays or self._timer.isActive()))

    def depends(self) -> None:
        return None

    def restyle(self) -> None:
        px = self.store.look.px
        self.update()
        self.box.setSpacing(px(0.4))
        self.box.setContentsMargins(px(GUTTER), px(_PADDING), px(GUTTER), px(_PADDING))
        for button in self.findChildren(Button):
            button.setFixedHeight(px(_HEIGHT) - 2 * px(_PADDING))


def _function_button(store: Store) -> MenuButton:
    def title() -> str:
        function = questions.function(store.scene)
        return function.title if function else ""

    def choose(function: Function) -> None:
        store.edit(questions.with_function(store.scene, function))

    def fill(menu: Menu) -> None:
        add_functions(menu, questions.function(store.scene), choose, store.scene)

    return MenuButton(store, title, fill, tip=N_("Activation")).when(lambda: questions.function(store.scene))


def _rate_button(store: Store) -> MenuButton:
    """Train has its own."""

    def text() -> str:
        return f"{_('Learning rate')} {numbers.trimmed(questions.learning_rate(store.scene) or 0, 6)}"

    button = MenuButton(store, text, partial(add_rates, store))
    return button.when(
        lambda: store.scene.page != "train" and questions.learning_rate(store.scene) is not None
    )


def _fill_show_menu(store: Store, scene_view: SceneView, menu: Menu) -> None:
    add_cards(menu, scene_view.filler)
    menu.addSeparator()
    add_extras(menu, store)
    menu.addSeparator()
    menu.add(other_language(store), partial(switch_language, store))


def _page_button(store: Store) -> MenuButton:
    def fill(menu: Menu) -> None:
        pages = [(name, _(page.title)) for name, page in PAGES.items() if name != "lessons"]
        add_choices(menu, pages, store.scene.page, partial(go_to_page, store))

    return MenuButton(
        store, lambda: _(page_entry(store.scene.page).title), fill, tip=N_("Go to another page")
    )


def _scene_button(store: Store, scene_view: SceneView) -> MenuButton:
    def fill(menu: Menu) -> None:
        titles = [(k, f"{k + 1} {scene.title}") for k, scene in enumerate(store.work.lesson.scenes)]
        add_choices(menu, titles, store.work.index, scene_view.visit_scene)

    button = MenuButton(store, lambda: scene_position(store.work), fill, tip=N_("The scenes of this lesson"))
    return button.when(lambda: len(store.work.lesson.scenes) > 1)
