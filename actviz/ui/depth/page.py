"""The Depth page."""

from actviz.ui.kit.layout import Page


class DepthPage(Page):
    pass
