"""Runs `actviz` at 1920×1080, and prints a line as soon as its first frame is on the screen."""

if __name__ == "__main__":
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

    def run(loop, real=QEventLoop.exec):
        QTimer.singleShot(0, announce)
        return real(loop)

    QScreen.availableSize = lambda _screen: QSize(2133, 1200)  # the window takes nine tenths of it
    QEventLoop.exec = run
    main([])
