"""The Train page."""

from actviz.ui.kit.layout import Page


class TrainPage(Page):
    pass
