"""The Softmax page, used with real clicks and keys."""

from contextlib import closing

import pytest
from hypothesis import given
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from actviz.formats.lesson_file import built_in
from actviz.state.network import edits
from actviz.state.notation import Notation
from actviz.state.schema.base import Words
from actviz.state.schema.scene import Lesson, Work
from actviz.state.schema.softmax import ANIMALS, Bag
from actviz.ui.kit.controls import Button, Label
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.shapes import Box
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.softmax.bag import FruitBag
from actviz.ui.pages.softmax.flow import Flow
from actviz.ui.pages.softmax.jacobian import Jacobian
from actviz.ui.pages.softmax.plots import Curves, LossCurve
from actviz.ui.pages.softmax.working import Working
from actviz.ui.scene.render import SceneRenderer
from tests.scenes import reopened
from tests.softmax_scenes import COMPARISONS, DETAILS, any_scene, scene_of
from tests.ui.audit import layout_faults
from tests.ui.user import text_shapes

AT_FIRST = {"0.693", "0.255", "0.052"}


@pytest.fixture
def user(launch):
    return launch(scene_of())


def shown(user, kind=Flow):
    return set(user.texts(user.find(kind)))


def click_on(user, key, kind=Flow):
    user.click(user.find(kind), user.spot(user.find(kind), key))


def enter(user, text):
    user.type(text)
    user.press("Return")


def track_point(flow, k, value):
    grip = [spot.rect for spot in flow.spots if spot.key == ("u", k)][-1]
    return QPoint(round(grip.cx + value / 5 * (grip.w - grip.h / 1.2) / 2), round(grip.cy))


def test_the_flow_shows_every_step(user):
    assert shown(user) >= {"cat", "2.0", "7.389", "10.656", "7.389 / 10.656 ≈ ", "sum = 1", *AT_FIRST}
    assert "exp(2.0) + exp(1.0) + exp(−0.6)" in user.text(user.find(Working))


def test_a_knob_follows_the_pointer_and_one_undo_takes_it_back(user):
    flow = user.find(Flow)
    user.drag(flow, track_point(flow, 1, 1), track_point(flow, 1, 3))
    assert shown(user) >= {"3.0", "20.086", "0.717"} and "Probability of “dog”" in shown(user, Working)
    user.press("Ctrl+Z")
    assert shown(user) >= AT_FIRST


def test_a_click_on_a_track_moves_the_knob_there(user):
    flow = user.find(Flow)
    user.click(flow, track_point(flow, 0, 2.1))
    assert shown(user) >= AT_FIRST
    user.click(flow, track_point(flow, 0, -3))
    assert "−3.0" in shown(user) and not flow.editor


def test_the_scale_holds_still_in_a_drag(launch):
    user = launch(scene_of(10, 0))
    flow = user.find(Flow)
    user.drag(flow, track_point(flow, 0, 5), track_point(flow, 0, 1), steps=20)
    assert user.scene.softmax.logits[0].value == 2


def test_a_huge_logit_can_be_typed_and_a_bad_one_is_refused(user):
    click_on(user, ("u", 1))
    enter(user, "1000")
    assert shown(user) >= {"The maximum, m = 1000.0, is subtracted.", "1.000", "3.8×10⁻⁴³⁴"}
    enter(user, "lots")
    assert "not a number" in user.notice and user.scene.softmax.logits[1].value == 1000


def test_the_keyboard_reaches_names_and_logits(user):
    user.find(Flow).setFocus()
    user.press("Right", "Return")
    enter(user, "<b>wolf")
    user.press("Right", "Up", "Up")
    assert shown(user) >= {"<b>wolf", "1.2"}


def test_renaming_can_be_cancelled_and_keeps_the_other_language(user):
    click_on(user, ("name", 0))
    user.type("lion")
    user.press("Esc")
    assert "cat" in shown(user)
    click_on(user, ("name", 0))
    user.type("tiger")
    click_on(user, ("z", 1))
    assert user.scene.softmax.logits[0].name == Words("tiger", "ねこ")


def test_there_are_two_to_ten_classes(user):
    for _click in range(8):
        user.click("Add a class")
    assert "rabbit" in shown(user) and not user.find(Button, "Add a class").isEnabled()
    user.right_click(user.find(Flow), user.spot(user.find(Flow), ("name", 0)))
    user.choose("Remove this class")
    for _click in range(8):
        user.click("Remove the last class")
    assert [str(logit.name) for logit in user.scene.softmax.logits] == ["dog", "bird"]
    assert "σ(1.6) ≈ 0.832" in user.text(user.find(Working))
    user.click("Reset")
    assert shown(user) >= AT_FIRST


def test_temperature_sharpens_and_a_shift_changes_nothing(user):
    user.click(user.find(Slider, "slider:shift"))
    user.press("End")
    assert shown(user) >= {"1096.633", *AT_FIRST}
    user.click("Subtract the maximum")
    assert shown(user) >= {"The maximum, m = 7.0, is subtracted.", "1.000", *AT_FIRST}
    user.click(user.find(NumberBox, "Temperature T"))
    enter(user, "0")
    assert "from 0.001" in user.notice
    enter(user, "0.5")
    assert "0.877" in shown(user)


def test_the_sweep_runs_until_it_is_paused(user):
    user.click("Sweep the temperature")
    user.wait(lambda: user.scene.softmax.temperature < 0.9)
    user.click("Sweep the temperature")
    assert not shown(user) & AT_FIRST
    user.press("Ctrl+Z")
    assert shown(user) >= AT_FIRST


def test_the_network_gives_its_logits_or_says_why_not(user):
    user.click("Your own logits")
    user.choose("From the network")
    assert shown(user) >= {"versicolor", "−0.469", "0.681"}
    user.store.edit(replace(user.scene, model=edits.resize(user.scene.model, 2, 1)))
    assert shown(user) >= {"To give logits, the network needs 2 to 10 outputs.", "cat"}


def test_other_outputs_stand_beside_softmax(user):
    for name in ("Sigmoids", "Plain shares", "argmax", "Identity"):
        user.click("Compare")
        user.choose(name)
    reason = "Plain shares fail: a probability cannot be negative."
    assert shown(user) >= {"0.881", "sum = 1.966", "−0.250", "sum = 2.4", reason, *AT_FIRST}


def test_the_bag_feeds_the_flow_and_tallies_its_draws(user):
    user.click("Fruit bag")
    assert shown(user) & shown(user, FruitBag) >= {"peach", "0.300", "0.500", "0.200"}
    user.click("Draw 1,000")
    user.click("Draw one")
    tallies = [int(text.split()[0]) for text in user.texts(user.find(FruitBag)) if "/ 1,001" in text]
    assert sum(tallies) == 1001 and tallies == pytest.approx([300, 500, 200], abs=50)
    click_on(user, (2, 1), FruitBag)
    click_on(user, (0, 0), FruitBag)
    enter(user, "12")
    assert shown(user, FruitBag) >= {"12 / 20 = ", "Drawn so far: 0"} and "0.600" in shown(user)
    user.click("Keep drawing, ever faster")
    user.click("Keep drawing, ever faster")
    assert "Drawn so far: 0" not in shown(user, FruitBag)
    user.click("Clear the tally")
    user.click("View")
    user.choose("Fill the window", "Fruit bag")
    assert "Drawn so far: 0" in shown(user, FruitBag) and not user.all(Flow)


def test_dragging_on_the_curves_moves_the_logit(user):
    user.click("Curves")
    plot = user.find(Curves)
    start, end = (QPoint(*map(round, plot.frame.point(x, 0.5))) for x in (2, -1))
    user.drag(plot, start, end)
    assert shown(user) >= {"−1.0", "0.101"}


def test_a_cell_of_the_jacobian_shows_its_arithmetic(user):
    user.click("Jacobian")
    click_on(user, (1, 2), Jacobian)
    assert shown(user, Jacobian) >= {"0.213", "−0.177"}
    assert "−0.255 × 0.052 ≈ −0.013" in user.text(user.find(Working))


def test_the_cross_entropy_follows_the_true_class(user):
    user.click("Cross-entropy")
    user.click("True class: cat")
    user.choose("bird")
    assert "ln 10.656 − (−0.6) ≈ 2.966" in user.text(user.find(Working)) and "2.966" in shown(user, LossCurve)


def test_a_masked_value_shows_nowhere_until_it_is_clicked(user):
    user.right_click(user.find(Flow), user.spot(user.find(Flow), ("z", 0)))
    user.choose("Hide as")
    assert "0.693" not in user.text() and "0.255" in user.text()
    click_on(user, ("z", 0))
    assert shown(user) >= AT_FIRST


def test_a_clicker_reveals_the_results_in_turn(user):
    user.right_click(user.find(Flow), QPoint(2, 2))
    user.choose("Hide the results")
    user.press("F5")
    for value in ("7.389", "10.656", "0.693"):
        assert value not in user.text()
        user.press("PgDown")
        assert value in user.text()


def test_it_follows_the_notation_and_the_digits(launch):
    user = launch(scene_of(), notation=Notation("za", 5))
    assert "a = exp(z) / S" in user.text(user.find(Flow)) and "0.69341" in shown(user)


VIEWS = [((1920, 1080), False), ((1024, 768), False), ((1024, 768), True), ((1280, 720), True)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("size", "present"), VIEWS)
def test_nothing_is_clipped_or_overlaps(launch, size, present, language):
    user = launch(scene_of(), size=size, present=present, language=language)
    crowded = {"logits": ANIMALS, "compare": COMPARISONS, "selected": 9, "bag": Bag((20, 20, 20), 100_000)}
    scenes = [scene_of(detail=detail, **more) for detail in (None, *DETAILS) for more in ({}, crowded)]
    scenes += [scene_of(detail=each, **crowded).with_filling_card("softmax", "detail") for each in DETAILS]
    scenes += [
        scene_of(1000, -1000, temperature=0.001, shift=-3.0, compare=COMPARISONS),
        scene_of(source="network"),
    ]
    for scene in scenes:
        user.store.edit(replace(scene, title=Words("Title"), caption=Words("A caption of two lines. " * 7)))
        user.settle()
        assert layout_faults(user.window) == [], scene.softmax
        assert all("=" in user.text(working) or "≈" in user.text(working) for working in user.all(Working))


def test_any_scene_that_a_file_can_hold_is_drawn(launch):
    user = launch(scene_of(), size=(1024, 768))

    @given(any_scene())
    def check(scene):
        user.store.edit(reopened(scene))
        user.settle()
        assert user.scene == scene and user.texts(user.window.scene_view.page)

    check()


@pytest.mark.parametrize("detail", DETAILS)
def test_a_figure_has_its_detail_at_once_and_no_controls(user, detail):
    work = Work.at(Lesson(scenes=(scene_of(detail=detail),)))
    with closing(SceneRenderer(work, user.store.settings)) as renderer:
        texts = {text.text for part in renderer.rendering(work).parts for text in text_shapes(part.shapes)}
    title = {"bag": "In the bag", "curves": "0.8", "jacobian": "−0.177", "loss": "Cross-entropy"}[detail]
    assert texts >= {title, *AT_FIRST} and not texts & {"Draw one", "Add a class", "True class: cat"}


def test_a_figure_draws_the_logits_without_knobs(user):
    def knobs(shapes):
        boxes = (shape for shape in shapes if isinstance(shape, Box))
        return sum(bool(box.stroke) and box.rect.w == box.rect.h for box in boxes)

    user.click("Softmax")
    assert knobs(user.find(Flow).shapes) == 3
    with closing(SceneRenderer(user.store.work, user.store.settings)) as renderer:
        assert (
            knobs(shape for part in renderer.rendering(user.store.work).parts for shape in part.shapes) == 0
        )


@pytest.mark.parametrize("present", [False, True])
def test_the_titles_of_the_lower_cards_are_level(launch, present):
    user = launch(scene_of(detail="jacobian"), present=present)
    titles = user.find(Working), user.find(Label, "Jacobian")
    left, right = (
        each.mapTo(user.window, QPoint(0, next(text_shapes(each.shapes)).baseline)).y() for each in titles
    )
    assert abs(left - right) <= 1


@pytest.mark.parametrize("masked", [("softmax:z",), ("softmax:sigmoid:0",), ()])
def test_the_sigmoid_s_line_waits_until_nothing_about_it_is_asked(launch, masked):
    user = launch(replace(built_in("output-layers").scenes[3], masked=masked))
    assert ("σ(1.5)" in user.text(user.find(Working))) == (not masked)


def test_hidden_exponentials_leave_the_step_that_says_something(launch):
    user = launch(built_in("soft-argmax").scenes[1], (1024, 768), present=True)
    assert "exp(10.0) + exp(5.0) + exp(−3.0) = ?" in user.text(user.find(Working))
    assert user.text(user.find(Working)).count("?") == 1 and "? / ?" not in user.text()


def test_a_result_is_not_alone_on_its_line(launch):
    texts = list(text_shapes(launch(built_in("output-layers").scenes[4]).find(Working).shapes))
    total, result = (next(each for each in texts if each.text == text) for text in ("5.482", "0.818"))
    assert total.x < result.x and total.baseline > result.baseline


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
def test_a_question_is_as_large_as_anything_in_the_bag(launch, size):
    user = launch(built_in("softmax-shares").scenes[4], size)
    question = next(each for each in text_shapes(user.find(Flow).shapes) if "exp(1.0986)" in each.text)
    assert question.size >= max(each.size for each in text_shapes(user.find(FruitBag).shapes))


def test_a_long_logit_has_room_in_its_box(launch):
    flow = launch(built_in("soft-argmax").scenes[4]).find(Flow)
    text = next(each for each in text_shapes(flow.shapes) if each.text == "1002.0")
    assert flow.spot_at(text.x, text.baseline).rect.w - text.width > 0.8 * text.size


def test_arithmetic_that_shrank_for_a_long_number_is_large_again_in_the_next_scene(launch):
    user = launch(Lesson(scenes=(scene_of(),) * 2), (1024, 768))
    at_first = set(user.find(Working).shapes)
    for text in ("-12345.678", "2"):
        click_on(user, ("u", 0))
        enter(user, text)
    assert set(user.find(Working).shapes) != at_first
    user.press("PgDown")
    assert user.store.work.index == 1 and set(user.find(Working).shapes) == at_first


def test_the_takeaway_waits_while_the_loss_is_hidden(launch):
    user = launch(built_in("loss"))
    user.store.view(user.store.work.at_scene(3))
    user.settle()
    assert "costs the most" not in user.text(user.find(Working))
    user.press("PgDown")
    assert "costs the most" in user.text(user.find(Working))
