from actviz.formats.lesson_file import built_in
from actviz.i18n import _
from actviz.ui.pages.lessons.fields import WordsBox
from tests.ui.audit import describe_stale_pixels


def test_wrapped_words_never_bring_a_sideways_scroll_bar(launch):
    """A line may be a pixel too wide. The bar took the room of a line, and left its corner behind."""
    user = launch(built_in("start"), (860, 590), language="ja")
    user.press("Ctrl+7")
    user.click(_("Write this lesson"))
    for width in range(860, 890, 2):
        user.window.resize(width, 590)
        user.settle()
        assert not any(box.horizontalScrollBar().isVisible() for box in user.all(WordsBox))
    user.click(_("Add text"))
    assert not describe_stale_pixels(user.window)
