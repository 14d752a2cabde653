"""Marks for tests that need something beyond Python. CI installs it all, so there they are never skipped."""

import os
import shutil

import pytest


def needs_program(name):
    return pytest.mark.skipif(not shutil.which(name) and not os.environ.get("CI"), reason=f"needs {name}")


def skip_without_japanese_font():
    from actviz.ui.kit.fonts import has_japanese

    if not has_japanese() and not os.environ.get("CI"):
        pytest.skip("needs a Japanese font")
