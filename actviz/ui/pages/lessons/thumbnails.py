"""The pictures of the open lesson's scenes, rendered one by one in the background."""

from functools import lru_cache, partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage

from actviz.formats.settings import Settings
from actviz.state.authoring import without_words
from actviz.state.schema.scene import Lesson, Scene, Work
from actviz.ui.kit.background import JobRunner
from actviz.ui.kit.store import Store
from actviz.ui.kit.theme import ThemeName
from actviz.ui.pages.lessons.frame import Thumbnail, picture_theme
from actviz.ui.scene.render import render_picture

_SIZE = QSize(960, 540)
_MAX_CACHED = 30
_DELAY = 30  # ms before each picture, in which the window shows the last one and answers the user

_Key = tuple[Scene, Settings, ThemeName]
_without_words = lru_cache(maxsize=_MAX_CACHED)(without_words)  # a new scene must be hashed and compared


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._cache: dict[_Key, Thumbnail] = {}
        self.runner = JobRunner(self)

    def of(self, scenes: tuple[Scene, ...]) -> list[Thumbnail | None]:
        """None for a text scene, and for each that is not ready. `arrived` then says to ask again."""
        look = self._store.look
        settings = Settings(language=look.language, notation=look.notation)
        keys = [(_without_words(scene), settings, picture_theme(look)) for scene in scenes]
        missing = [key for key in keys if key not in self._cache and key[0].page != "text"]
        if missing and not self.runner.busy:
            scene, _settings, theme = missing[0]
            work = Work.at(Lesson(scenes=(scene,), tables=self._store.work.lesson.tables))
            add = partial(self._add, missing[0])
            job = render_picture(work, settings, _SIZE, theme)
            self.runner.start(job, add, lambda _error: add(QImage()), _DELAY)
        return [self._cache.get(key) for key in keys]

    def _add(self, key: _Key, image: QImage) -> None:
        self._cache[key] = Thumbnail(image)
        for old in list(self._cache)[:-_MAX_CACHED]:
            del self._cache[old]
        self.arrived.emit()
