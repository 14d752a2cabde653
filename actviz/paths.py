"""Where the shipped resources and the user's own files are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries the resources inside the package; a checkout has them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


def user_folder() -> Path:
    """The folder for settings, unsaved work and the log. It may not exist yet."""
    import platformdirs

    return Path(os.environ.get("ACTVIZ_HOME") or platformdirs.user_data_dir("actviz", appauthor=False))
