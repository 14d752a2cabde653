"""The Lessons page."""

from actviz.ui.kit.layout import Page


class LessonsPage(Page):
    pass
