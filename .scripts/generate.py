"""Rebuild the generated resources: python .scripts/generate.py [messages] [formulas] [lessons] [pictures]"""

import io
import json
import sys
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


def formulas() -> None:
    """Typeset the built-in functions ahead of time, which spares each start the import of ziamath."""
    from actviz.ui.kit import typeset

    drawn = {latex: typeset.render(latex) for latex in typeset.built_in()}
    typeset.SHIPPED.write_text(json.dumps(drawn, indent=0) + "\n", "utf-8")


def lessons() -> None:
    """Write the built-in lessons again, with any field that scenes have gained."""
    from actviz.formats.lesson_file import built_in, built_in_names, lesson_path, save_lesson

    for name in built_in_names():
        save_lesson(built_in(name), lesson_path(name))


# What each lesson's picture shows: a scene, and a panel of it or the whole page. Both count from 1.
COVERS = {
    "start": (1, ""),
}


def pictures() -> None:
    """Draw the gallery's pictures ahead of time, so that the Lessons page opens at once."""
    from msgspec.structs import replace
    from PIL import Image
    from PySide6.QtCore import QSize

    from actviz.formats.lesson_file import built_in, built_in_names
    from actviz.formats.settings import Settings
    from actviz.lesson.authoring import wordless
    from actviz.lesson.scene import Work
    from actviz.ui.app import windowless_application
    from actviz.ui.export.render import plate
    from actviz.ui.lessons.gallery import cover_path

    windowless_application()
    for name in built_in_names():
        number, panel = COVERS.get(name, (1, ""))
        work = Work.at(built_in(name), number - 1)
        work = replace(work, scene=replace(wordless(work.scene), masked=()))
        for language in ("en", "ja"):
            # Drawn large and then reduced, which keeps thin lines even.
            image = plate(work, Settings(language=language), QSize(1120, 630), panel).image()
            pixels = Image.frombytes("RGB", (1120, 630), image.constBits(), "raw", "BGRX")
            cover_path(name, language).parent.mkdir(exist_ok=True)
            pixels.reduce(2).quantize(128).save(cover_path(name, language), optimize=True)


if __name__ == "__main__":
    for job in (messages, formulas, lessons, pictures):
        if job.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            job()
