"""The random user's own folder. It names no file outside it, so Save can overwrite only a copy."""

import shutil
from itertools import count
from pathlib import Path

from PySide6.QtGui import QImage

from actviz.formats.lesson_file import LESSON_SUFFIXES, lesson_path

DATA = Path(__file__).parents[2] / "data"


class Folder:
    def __init__(self, path, random):
        self._path, self._random, self._numbers = path, random, count()
        self.exports = path / "exports"
        self.exports.mkdir(parents=True)
        for name in ("tables", "awkward-tables", "models"):
            shutil.copytree(DATA / name, path / name)
        picture = QImage(random.randbytes(200 * 120), 200, 120, QImage.Format.Format_Grayscale8)
        picture.save(str(path / "noise.png"))
        lessons = [DATA / "version-1" / "lesson.json", lesson_path("start")]
        self.files = {
            "table": sorted(path.glob("*tables/*")),
            "model": sorted(path.glob("models/*.onnx")),
            "lesson": [Path(shutil.copyfile(each, path / each.name)) for each in lessons],
            "picture": [path / "noise.png"],
        }

    def choose(self, kind):
        return self._random.choice(self.files[kind])

    def damage(self, original):
        """A file that is empty, cut short, garbled, or of another kind than its name says."""
        random, data = self._random, original.read_bytes()
        cut, other = random.randrange(len(data)), self.choose(random.choice(list(self.files)))
        versions = b"", data[:cut], data[:cut] + random.randbytes(8) + data[cut + 8 :], other.read_bytes()
        (path := self._path / f"damaged{original.suffix}").write_bytes(random.choice(versions))
        return path

    def new_name(self, suggested):
        """One that is free, so that no dialog asks whether to replace it. Lessons reuse twenty names."""
        number = next(self._numbers)
        if not suggested.endswith(LESSON_SUFFIXES):
            return self.exports / f"{number}-{suggested}"
        (path := self._path / f"保存 {number % 20}{LESSON_SUFFIXES[0]}").unlink(missing_ok=True)
        return path

    def take_exports(self):
        """The names of the files that were exported since the last call."""
        for path in sorted(self.exports.iterdir()):
            assert path.stat().st_size, f"{path.name} is empty"
            path.unlink()
            yield path.name
