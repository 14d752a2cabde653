"""Rebuild the generated resources: python .scripts/generate.py [messages] [formulas]"""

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


if __name__ == "__main__":
    for job in (messages, formulas):
        if job.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            job()
