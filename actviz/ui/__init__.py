"""The window and its pages."""

import os

# After moving a widget by copying its pixels, Qt lets the parent paint over whatever overlaps it.
os.environ["QT_NO_FAST_MOVE"] = "1"
