"""Runs `actviz` at 1920×1080, and prints a line as soon as its first frame is on the screen.

With --click it then times the first click on each page and on some functions.
With --drag it drags a slider at once, while the rest is being loaded.
"""

import sys
import time

from actviz.cli import main
from actviz.commands import short_imports

CLICKS = (
    "GELU",
    "Randomise",
    "Softmax",
    "Train",
    "Shape",
    "Digits",
    "Depth",
    "Lessons",
    "Explore",
    "Practice",
)


def click_around(shown):
    from PySide6.QtWidgets import QApplication

    from tests.ui.user import User

    user = User(shown)
    for name in (*CLICKS, "日本語"):
        start = time.perf_counter()
        user.click(name, wait=False)
        QApplication.processEvents()
        QApplication.sync()
        print(f"first click on {name}\t{1000 * (time.perf_counter() - start):.0f} ms")
        user.wait()
    shown.close()


def drag_at_once(shown, seconds=2.5):
    """In the event loop, at 60 Hz. A frame counts from when it is due."""
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QSlider

    slider = next(each for each in shown.findChildren(QSlider) if each.isVisible())
    middle, times = slider.mapTo(shown, slider.rect().center()), []

    def move():
        QTest.mouseMove(shown.windowHandle(), middle + QPoint(len(times) % 100 - 50, 0))
        QApplication.processEvents()
        QApplication.sync()
        now = time.perf_counter()
        times.append(1000 * (now - deadlines[-1]))
        if len(times) < 60 * seconds:
            wait = max(0, round(17 - times[-1]))
            timer.start(wait)
            deadlines.append(now + wait / 1000)
            return
        late = sum(each > 17 for each in times)
        print(f"drag from the first frame\tslowest {max(times):.0f} ms, {late} of {len(times)} frames late")
        shown.close()

    QTest.mousePress(shown.windowHandle(), Qt.MouseButton.LeftButton, pos=middle)
    timer = QTimer(shown, singleShot=True, timerType=Qt.TimerType.PreciseTimer, timeout=move)
    deadlines = [time.perf_counter()]
    timer.start(0)


def import_and_watch(import_qt=short_imports.import_qt_libraries):
    """Nothing is imported before the command does so, so that it loads everything in its own order."""
    import_qt()
    from PySide6.QtCore import QEventLoop, QSize, QTimer
    from PySide6.QtGui import QScreen
    from PySide6.QtWidgets import QApplication

    def announce():
        if not any(each.isExposed() for each in QApplication.topLevelWindows()):
            QTimer.singleShot(0, announce)
            return
        QApplication.processEvents()
        QApplication.sync()
        print("first frame", flush=True)
        shown = next(each for each in QApplication.topLevelWidgets() if each.isVisible())
        if "--drag" in sys.argv:
            drag_at_once(shown)
        if "--click" in sys.argv:
            QTimer.singleShot(2000, lambda: click_around(shown))

    def run(loop, real=QEventLoop.exec):
        QTimer.singleShot(0, announce)
        return real(loop)

    QScreen.availableSize = lambda _screen: QSize(2133, 1200)  # the window takes nine tenths of it
    QEventLoop.exec = run


if __name__ == "__main__":
    short_imports.import_qt_libraries = import_and_watch
    main([])
