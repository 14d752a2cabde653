"""Pictures of every page and lesson scene, to look at: `python -m tests.ui.screenshots FOLDER [PATTERN]`.

PATTERN is a regular expression for names such as `tanh-1024-ja-present`. Layout faults are printed.
"""

import os
import re
import sys
import tempfile
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from actviz.formats.lesson_file import built_in, built_in_names
from actviz.state.network.presets import start_scene
from actviz.state.schema.scene import PAGES, Lesson
from tests.ui.audit import layout_faults
from tests.ui.user import User

VIEWS = list(product([(1024, 768), (1366, 768), (1920, 1080)], ["en", "ja"], ["light", "dark", "present"]))


def save_scenes(lesson, stem, size, language, theme):
    present = theme == "present"
    user = User.launch(lesson, size, present, language=language, theme="light" if present else theme)
    for index in range(len(lesson.scenes)):
        user.store.view(user.store.work.at_scene(index))
        user.wait()
        for fault in layout_faults(user.window):
            print(f"{stem.name} scene {index + 1}: {fault}", flush=True)
        user.window.grab().save(f"{stem}-{index + 1}.png", quality=80)
    user.quit()
    user.settle()


def main(folder, pattern=""):
    folder.mkdir(parents=True, exist_ok=True)
    lessons = {"pages": Lesson(scenes=tuple(replace(start_scene(), page=page) for page in PAGES))}
    lessons |= {name: built_in(name) for name in built_in_names()}
    for (name, lesson), (size, language, theme) in product(lessons.items(), VIEWS):
        if re.search(pattern, title := f"{name}-{size[0]}-{language}-{theme}"):
            save_scenes(lesson, folder / title, size, language, theme)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ACTVIZ_HOME=home, QT_QPA_PLATFORM="offscreen")
        main(Path(sys.argv[1]), *sys.argv[2:])
