import pytest
from PySide6.QtCore import QPoint

import actviz
from actviz.core.formulas.formula import EXAMPLE
from actviz.formats.lesson_file import load_lesson, load_work, save_work
from actviz.state.network import edits, focus
from actviz.state.network.presets import presets, start_scene
from actviz.state.schema.base import MAX_FORMULAS, Function
from actviz.state.schema.cell import Cell
from actviz.state.schema.explore import Spread
from actviz.ui.kit import typeset
from actviz.ui.kit.menu import Menu
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.slider import Slider
from actviz.ui.network.formula_box import FormulaBox
from actviz.ui.network.function_menu import add_functions
from actviz.ui.pages.explore.arithmetic import Arithmetic
from actviz.ui.pages.explore.formula_editor import FormulaEditor
from actviz.ui.pages.explore.function_facts import Formulas
from tests.formats.networks import scene_of
from tests.formulas import GELU, HEAVY, stuffed_lesson
from tests.ui.audit import layout_faults


def typed(text, **parameters):
    return focus.pick_function(start_scene(), Function.of(actviz.formula(text, **parameters)))


def function(user):
    return focus.function(user.scene)


def enter(user, text, *keys):
    user.click(user.find(FormulaBox))
    user.press("Ctrl+A")
    user.type(text)
    user.press(*keys)


def sliders(user):
    return [slider.objectName() for slider in user.all(Slider)]


def test_from_the_picker_to_the_network(user):
    assert not user.all(FormulaBox)
    user.click("More")
    user.click("Your own formula…")
    assert user.find(FormulaBox).selectedText() == EXAMPLE and sliders(user) == ["slider:k"]
    user.type("ｍａｘ（ｘ，ａｘ／４）+b-1")
    user.wait(lambda: function(user).formula != EXAMPLE)
    assert sliders(user) == ["slider:a", "slider:b"]
    assert "−0.545" in user.text(user.find(Arithmetic))
    drawn = {shape.svg for shape in user.find(Formulas).shapes}
    assert typeset.formula(typeset.equations(function(user).activation.definition)[1]).svg in drawn


def test_a_mistake_is_marked_while_the_last_good_formula_stays(launch):
    user = launch(typed("x^2"))
    box = user.find(FormulaBox)
    enter(user, "2 + sigmod(x)", "Return")
    assert function(user).formula == "x^2"
    assert "Did you mean sigmoid?" in " ".join(user.texts(user.find(FormulaEditor)))
    marked = box.marked()
    assert [box.cursorPositionAt(QPoint(round(x), 9)) for x in (marked.x, marked.right)] == [4, 10]
    user.click("Tools")
    user.choose("Probe")
    assert box.text() == "2 + sigmod(x)"
    user.click(box)
    user.press("Esc")
    assert user.texts(user.find(FormulaEditor)) == ["Examples", "x^2"] and not box.marked()


def test_the_mark_follows_a_text_that_scrolls(launch):
    user = launch(typed("x"), size=(1024, 768))
    box = user.find(FormulaBox)
    enter(user, "x + " * 30 + "$ + 1", "Return")
    assert box.cursorPositionAt(QPoint(round(box.marked().x), 9)) == 120


def test_the_message_follows_the_language(launch):
    user = launch(typed("x"), language="ja")
    enter(user, "(x", "Return")
    assert "この括弧が閉じていません" in user.texts()
    user.store.configure(language="en")
    assert "This bracket is not closed" in user.texts()


def test_a_spell_of_typing_is_one_undo_step_and_keeps_the_sliders(launch):
    user = launch(typed("k*x", k=1.7))
    for text in ("x", "sin(k*x)"):
        enter(user, text)
        user.wait(lambda text=text: function(user).formula == text)
    assert function(user).parameters == {"k": 1.7}
    user.press("Ctrl+Z")
    assert user.scene == typed("k*x", k=1.7) and user.find(FormulaBox).text() == "k*x"
    assert not user.store.history.past


def test_a_slider_does_not_disturb_the_text(launch):
    user = launch(typed("x"))
    enter(user, "k  *  x ", "Return")
    user.click(user.find(NumberBox, "k"))
    user.type("2.5")
    user.press("Return")
    assert function(user).activation(2) == 5 and user.find(FormulaBox).text() == "k  *  x "


def test_keys_that_are_shortcuts_elsewhere_are_only_text(launch):
    user = launch(typed("x"))
    enter(user, "b + w*x - 1 + 0 ", "Left", "Backspace", "2", "Return")
    assert user.scene == typed("b + w*x - 1 + 2")


def test_a_look_at_a_built_in_does_not_lose_the_formula(launch):
    user = launch(typed("x"))
    enter(user, "x^3")
    user.click("ReLU")
    assert function(user).name == "relu" and not user.all(FormulaBox)
    user.click("More")
    user.click("Your own formula…")
    assert function(user).formula == "x^3"


def test_the_box_follows_the_selected_layer(launch):
    model = presets()["worked"]
    for layer, text in enumerate(("x^2", "x^3")):
        model = edits.with_function(model, layer, Function.of(actviz.formula(text)))
    user = launch(scene_of(model))
    enter(user, "x +", "Return")
    user.store.view(focus.select(user.scene, Cell("unit", 1)))
    assert user.texts(user.find(FormulaEditor)) == ["Examples", "x^3"]


def test_every_example_applies(launch):
    user = launch(typed("x"))
    for text in ("max(", "relu(", "x + sin", "x / (", "exp(", "x if", "x * sig"):
        user.click("Examples")
        user.choose(text)
        assert function(user).formula.startswith(text) and not layout_faults(user.window)


def test_menus_offer_the_formulas_of_the_scene(launch):
    user, chosen = launch(typed("k*x", k=2).amend("explore", pins=(Function.of(actviz.formula("x^2")),))), []
    menu = Menu(user.store.look, user.window)
    add_functions(menu, Function.named("relu"), chosen.append, user.scene)
    assert [action.text() for action in menu.actions()[-2:]] == ["kx, k = 2", "x^2"]
    menu.open_at(QPoint())
    user.choose("kx")
    assert chosen == [function(user)]


def test_an_undefined_unit_is_named(launch):
    user = launch(typed("x"))
    enter(user, "ln(x)", "Return")
    assert "Hidden unit 2: ln(x) is undefined" in " ".join(user.texts())


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
def test_layout(launch, size, language):
    user = launch(typed("x"), size=size, language=language)
    for text in ("a*x + b*sin(c*x)", "width*x", "1/(1+e^-kx)", GELU):
        enter(user, text, "Return")
        assert layout_faults(user.window, allow_elision=text == GELU) == []


def test_present_has_the_slider_but_no_editor(launch):
    user = launch(typed(EXAMPLE), size=(1280, 720), present=True)
    assert not user.all(FormulaBox) and sliders(user) == ["slider:k"] and layout_faults(user.window) == []


def test_awkward_formulas_draw_with_everything_switched_on(launch):
    scene = typed("x").amend("explore", probe=0.0, shade=True, spread=Spread(), about=True, backward=True)
    user = launch(scene.with_filling_card("explore", "function"))
    for text in ["sqrt(-1-x^2)", "0", "1/x", "exp(exp(9x))", "1e300x", "sin(1/x)", "floor(99x)", *HEAVY[:7]]:
        user.find(FormulaBox).take(text)
        user.click("Tools")
        user.choose("Pin")
        user.store.edit(
            user.scene.amend("explore", pins=user.scene.explore.pins[-2:]).with_filling_card("explore", "")
        )
        user.settle()
        assert function(user).formula == text and user.find(Formulas).shapes


def test_a_formula_is_saved_and_reopened(launch, tmp_path):
    user = launch(typed("x"))
    enter(user, "βｘ²", "Return")
    user.click("Tools")
    user.choose("Pin")
    save_work(user.store.work, tmp_path / "a.json")
    assert load_work(tmp_path / "a.json").scene == user.scene


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["x", "9^9^9^9"], "too large"),
        (["(" * 10_000 + "x" + ")" * 10_000], "2,?000"),
        (["__import__('os')"], "cannot stand here"),
        ([f"x + {k}" for k in range(MAX_FORMULAS + 1)], "up to 300 different formulas"),
    ],
)
def test_a_lesson_with_bad_formulas_is_refused(tmp_path, texts, cause):
    with pytest.raises(ValueError, match=cause):
        load_lesson(stuffed_lesson(tmp_path / "a.json", texts))


def test_the_text_follows_the_theme(user):
    user.click("More")
    user.click("Your own formula…")
    for theme in ("Dark", "Light"):
        user.click("View")
        user.choose("Theme", theme)
        assert user.find(FormulaBox).palette().text().color().name() == user.store.look.colour("ink")


@pytest.mark.parametrize("reading", ["1/(1+e^(-kx))", "1/(1+e^(-k)*x)"])
def test_two_readings_are_offered_and_a_click_takes_one(launch, reading):
    user = launch(typed("x"))
    enter(user, "1/(1+e^-kx)", "Return")
    assert function(user).formula == "x" and "This can be read in two ways" in user.texts()
    user.click(reading)
    assert function(user).formula == reading and user.find(FormulaBox).hasFocus()
    assert user.texts(user.find(FormulaEditor)) == ["Examples", reading]


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("max(0,z)", "max(0,z)"),
        ("x^2", "x^2"),
        ("tanh(x)", "tanh(x)"),
        ("|x|", "|x|"),
        ("2x", "2x"),
        ("tanh", "tanh"),
        ("relu6", "relu6"),
        ("GELU (tanh)", "gelu_tanh"),
        ("st", "step"),
        ("leaky-relu", "leaky_relu"),
    ],
)
def test_the_search_box_takes_a_formula_or_a_name(user, text, taken):
    user.click("More")
    user.type(text)
    user.press("Return")
    assert (function(user).formula or function(user).name) == taken


def test_the_search_box_offers_both_readings(user):
    before = function(user)
    user.click("More")
    user.type("e^2x")
    user.press("Return")
    assert function(user) == before
    user.click("e^(2x)")
    assert user.find(FormulaBox).text() == "e^(2x)"


def test_the_search_box_explains_a_mistake_in_a_formula(user):
    before = function(user)
    user.click("More")
    user.type("(x+")
    user.press("Return")
    assert function(user) == before and "Something is missing after this" in user.texts()
