"""The Softmax page."""

from actviz.ui.kit.layout import Page


class SoftmaxPage(Page):
    pass
