"""Runs `actviz` at 1920×1080, and prints a line as soon as its first frame is on the screen.

With --click it then times the first click on each page and on some functions.
"""

if __name__ == "__main__":
    import sys
    import time

    from PySide6.QtCore import QEventLoop, QSize, QTimer
    from PySide6.QtGui import QScreen
    from PySide6.QtWidgets import QApplication

    from actviz.cli import main

    def announce():
        if not any(window.isExposed() for window in QApplication.topLevelWindows()):
            QTimer.singleShot(0, announce)
            return
        QApplication.processEvents()
        QApplication.sync()
        print("first frame", flush=True)
        if "--click" in sys.argv:
            QTimer.singleShot(2000, click_around)

    def click_around():
        from tests.ui.user import User

        user = User(next(each for each in QApplication.topLevelWidgets() if each.isVisible()))
        for name in (
            "GELU",
            "Shade",
            "Randomise",
            "Reset",
            "Softmax",
            "Train",
            "Depth",
            "Lessons",
            "Explore",
            "Practice",
            "日本語",
        ):
            start = time.perf_counter()
            user.click(name, wait=False)
            QApplication.processEvents()
            QApplication.sync()
            print(f"first click on {name}\t{1000 * (time.perf_counter() - start):.0f} ms")
            user.wait()
        user.window.close()

    def run(loop, real=QEventLoop.exec):
        QTimer.singleShot(0, announce)
        return real(loop)

    QScreen.availableSize = lambda _screen: QSize(2133, 1200)  # the window takes nine tenths of it
    QEventLoop.exec = run
    main([])
