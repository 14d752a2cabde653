"""The baseline: matplotlib drawing PReLU and its slope under a Slider, on a Qt canvas at 1920×1080.

Run as a script, it prints a line as soon as its first frame is on the screen.
"""

import numpy as np
from matplotlib import pyplot
from matplotlib.widgets import Slider
from PySide6.QtWidgets import QApplication

X = np.linspace(-4, 4, 400)


class Peer:
    def __init__(self, size=(1920, 1080)):
        pyplot.switch_backend("qtagg")
        figure, self.axes = pyplot.subplots(2, sharex=True, figsize=(size[0] / 100, size[1] / 100))
        self.canvas = figure.canvas
        self.canvas.figure.subplots_adjust(bottom=0.15)
        self.lines = [axes.plot(X, X, linewidth=3)[0] for axes in self.axes]
        self.axes[1].set_ylim(-1.2, 1.2)
        self.slider = Slider(self.canvas.figure.add_axes((0.2, 0.04, 0.6, 0.03)), "a", -1, 1, valinit=0.25)
        self.slider.on_changed(self.set_curves)
        self.set_curves(0.25)
        pyplot.show(block=False)
        while not (self.canvas.window().windowHandle().isExposed() and hasattr(self.canvas, "renderer")):
            QApplication.processEvents()

    def close(self):
        pyplot.close(self.canvas.figure)

    def set_curves(self, a):
        self.lines[0].set_ydata(np.where(X > 0, X, a * X))
        self.lines[1].set_ydata(np.where(X > 0, 1, a))

    def redraw(self, a):
        """As in matplotlib's Slider example."""
        self.slider.set_val(a)
        QApplication.processEvents()

    def prepare_blitting(self):
        for line in self.lines:
            line.set_animated(True)
        self.canvas.draw()
        self.grounds = [self.canvas.copy_from_bbox(axes.bbox) for axes in self.axes]

    def blit(self, a):
        """Two bare curves over saved backgrounds."""
        self.set_curves(a)
        for axes, line, ground in zip(self.axes, self.lines, self.grounds, strict=True):
            self.canvas.restore_region(ground)
            axes.draw_artist(line)
            self.canvas.blit(axes.bbox)


if __name__ == "__main__":
    application = QApplication([])
    peer = Peer()
    application.processEvents()
    application.sync()
    print("first frame", flush=True)
