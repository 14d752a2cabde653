"""Rebuild the generated resources.

python .scripts/generate.py [messages] [formulas] [digits] [lessons] [pictures]
"""

import io
import json
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))


def messages() -> None:
    """Compile each translation."""
    from babel.messages import mofile, pofile

    for source in (ROOT / "resources" / "locale").glob("*/*.po"):
        compiled = io.BytesIO()
        mofile.write_mo(compiled, pofile.read_po(io.BytesIO(source.read_bytes())))
        source.with_suffix(".mo").write_bytes(compiled.getvalue())


def shipped_latex() -> list[str]:
    """Of the catalogue, the editor's first formula, and the built-in lessons' typed formulas and captions."""
    from actviz.core.catalogue import CATALOGUE
    from actviz.core.formulas import formula as typed
    from actviz.formats import lesson_file
    from actviz.state.inline_math import split_math
    from actviz.state.network import focus
    from actviz.ui.kit.typeset import equations, inline_source

    scenes = [scene for name in lesson_file.built_in_names() for scene in lesson_file.built_in(name).scenes]
    shown = [typed.formula(typed.EXAMPLE), *(focus.function(scene).activation for scene in scenes)]
    definitions = dict.fromkeys([*CATALOGUE.values(), *(f.definition for f in shown)])
    texts = [text for s in scenes for words in (s.caption, s.answer) for text in (words.en, words.ja)]
    inline = dict.fromkeys(
        inline_source(each.latex) for text in texts for each in split_math(text) if each.latex
    )
    return [*(source for definition in definitions for source in equations(definition)), *inline]


def formulas() -> None:
    """Typeset the built-in functions ahead of time, which spares each start the import of ziamath."""
    from actviz.ui.kit import typeset

    drawn = {latex: typeset.render(latex) for latex in shipped_latex()}
    typeset.SHIPPED.write_text(json.dumps(drawn, indent=0) + "\n", "utf-8")


def digits() -> None:
    """Train the Digits page's network as its own button does, and round the weights for use by hand."""
    import numpy as np
    from msgspec.structs import replace

    from actviz.state.network.presets import start_scene
    from actviz.state.pages.digits.network import EPOCHS, NETWORK_PATH
    from actviz.state.schema.base import Function
    from actviz.state.schema.scene import Lesson, Work
    from actviz.state.training.data import task_of
    from actviz.state.training.digits import PICTURE_UNITS, with_picture_settings
    from actviz.state.training.edits import with_data
    from actviz.state.training.run import advance

    scene = start_scene()
    work = Work.at(Lesson(scenes=(replace(scene, train=with_picture_settings(scene.train)),)))
    work = replace(work, scene=with_data(work, "digits", (PICTURE_UNITS,), Function.named("relu")))
    work = replace(work, scene=advance(work, EPOCHS))
    task, network = task_of(work), work.scene.model.network
    # The page opens on the test digit that is read surely, with both the units that may be selected active.
    x, y = task.data.x[task.test_rows], task.data.y[task.test_rows]
    hidden, outputs = network.forward(x).z
    shown = (
        (hidden[:, :2].min(axis=1) > 1) * (outputs[np.arange(len(y)), y.astype(int)] > 0.9) * (y > 1)
    ).argmax()
    np.savez_compressed(
        NETWORK_PATH,
        values=network.parameters().round(3),
        rows=np.sort(task.train_rows),
        example=x[shown],
        label=y[shown],
    )


def lessons() -> None:
    """Write the built-in lessons in the current version, without the pages' settings that are defaults."""
    import msgspec

    from actviz.formats.json_writer import lay_out
    from actviz.formats.lesson_file import built_in, built_in_names, lesson_path, save_lesson
    from actviz.state.schema.scene import Scene

    fields = [field for field in msgspec.structs.fields(Scene) if not field.required]
    defaults = json.loads(msgspec.json.encode({field.name: field.default for field in fields}))
    for name in built_in_names():
        path = lesson_path(name)
        save_lesson(built_in(name), path)
        lesson = json.loads(path.read_bytes())
        lesson["scenes"] = [_without_defaults(scene, defaults) for scene in lesson["scenes"]]
        path.write_bytes(b"".join([*lay_out(lesson), b"\n"]))


def _without_defaults(scene: dict, defaults: dict) -> dict:
    def changed(fields: dict, usual: dict) -> dict:
        return {name: value for name, value in fields.items() if name not in usual or value != usual[name]}

    return {
        name: changed(value, defaults.get(name, {})) if isinstance(value, dict) else value
        for name, value in changed(scene, defaults).items()
    }


# Each lesson's picture: a scene (from 1), the class of one of its drawings, and that drawing's width in em.
THUMBNAILS = {
    "start": (1, "Diagram", 46),
    "forward-pass": (1, "Diagram", 30),
    "softmax-shares": (2, "FruitBag", 36),
    "soft-argmax": (1, "Flow", 44),
    "output-layers": (5, "Curves", 22),
    "loss": (4, "LossCurve", 22),
    "training": (3, "Diagram", 30),
    "squashing": (4, "FunctionPlot", 22),
    "tanh": (1, "FunctionPlot", 22),
    "relu-family": (3, "FunctionPlot", 26),
    "step": (1, "FunctionPlot", 22),
    "no-activation": (3, "DecisionMap", 30),
    "vanishing-gradients": (3, "Chart", 26),
    "off-centre": (4, "Distributions", 30),
    "relu-race": (4, "LossChart", 24),
    "dying-relu": (1, "UnitMaps", 34),
    "detector": (2, "DetectorPictures", 40),
    "digits": (1, "UnitPictures", 36),
    "gradient-descent": (5, "ContourPlot", 28),
    "backpropagation": (2, "Diagram", 50),
    "bending-space": (4, "MainPlot", 36),
    "sum-of-units": (2, "SumPlot", 28),
    "overfitting": (3, "DecisionMap", 30),
}


def pictures() -> None:
    """Draw the gallery's pictures ahead of time, so that the Lessons page opens at once."""
    from actviz.formats.lesson_file import built_in, built_in_names
    from actviz.ui.pages.lessons.gallery import thumbnail_path
    from actviz.ui.shell.app import windowless_application

    windowless_application()
    for name, language, theme in product(built_in_names(), ("en", "ja"), ("projector", "dark")):
        thumbnail = _thumbnail(built_in(name), language, theme, *THUMBNAILS[name])
        thumbnail.quantize(128).save(thumbnail_path(name, language, theme), optimize=True)


def _thumbnail(lesson, language, theme, number, kind, ems):
    """One drawing on its own and small, so that it is bold enough for a thumbnail."""
    from msgspec.structs import replace
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtWidgets import QApplication, QWidget

    from actviz.formats.settings import Settings
    from actviz.state.authoring import without_words
    from actviz.state.network.space_stages import at_last_stage
    from actviz.state.schema.scene import Work
    from actviz.state.training.descent import go_to_step
    from actviz.ui.kit.store import Store
    from actviz.ui.scene.scene_view import SceneView

    scene = replace(at_last_stage(without_words(lesson.scenes[number - 1])), masked=())
    if scene.shows_landscape:
        scene = go_to_step(Work(lesson, number - 1, scene), scene.shape.landscape.planned)
    store = Store(Work(lesson, number - 1, scene), Settings(language), bare=True)
    store.fit(QSize(1920, 1080), presenting=True)
    store.look = replace(store.look, theme=theme)
    scene_view = SceneView(store)
    scene_view.resize(store.size)
    scene_view.show()
    shown = [each for each in scene_view.findChildren(QWidget) if each.isVisible()]
    drawing = next(each for each in shown if type(each).__name__ == kind)
    drawing.setFixedSize(store.look.px(ems), store.look.px(ems * 9 / 16))
    QApplication.processEvents()
    image = drawing.grab().toImage()
    scene_view.close()
    pixels = Image.frombytes("RGB", image.size().toTuple(), image.constBits(), "raw", "BGRX")
    return pixels.resize((528, 297), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    for job in (messages, formulas, digits, lessons, pictures):
        if job.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            job()
