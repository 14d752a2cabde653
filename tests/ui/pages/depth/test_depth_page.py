"""The Depth page, through real clicks and keys."""

from itertools import takewhile

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from actviz.formats.lesson_file import built_in, load_lesson, save_lesson
from actviz.formats.picture import read_photo
from actviz.state.network.presets import start_scene
from actviz.state.pages.depth.layer_stats import MEASURES, measure_layers
from actviz.state.schema.base import Function
from actviz.state.schema.depth import DepthState, Photo
from actviz.state.schema.scene import Lesson
from actviz.ui.kit.controls import MenuButton
from actviz.ui.kit.quantity import NumberBox
from actviz.ui.kit.shapes import Picture
from actviz.ui.kit.slider import Slider
from actviz.ui.pages.depth.chart import Chart
from actviz.ui.pages.depth.detector import DetectorView
from actviz.ui.pages.depth.distributions import Distributions
from actviz.ui.pages.depth.layer_figures import LayerFigures
from actviz.ui.pages.depth.layers import LayersView
from actviz.ui.pages.depth.pictures import DetectorPictures
from actviz.ui.pages.depth.pixel import Filter, PixelSum
from actviz.ui.scene.render import render_scene
from tests.ui.audit import layout_faults
from tests.ui.user import LEFT, NONE, text_shapes

LOGARITHM = Function("formula", formula="ln(x)")


def depth_scene(**settings):
    return replace(start_scene(), page="depth").amend("depth", **settings)


def named(*names):
    return tuple(map(Function.named, names))


def assert_figures_are_fresh(user):
    user.wait()
    state, notation = user.scene.depth, user.store.look.notation
    stats, layer = measure_layers(state), min(state.layer, state.layers - 1)
    for measure in MEASURES:
        column = " ".join(stats.text(k, measure, layer, notation) for k in range(len(state.functions)))
        assert f"{MEASURES[measure]} {column}" in user.text(user.find(LayerFigures))


def enter(user, name, text):
    user.click(user.find(NumberBox, name))
    user.press("Ctrl+A")
    user.type(text)
    user.press("Return")


def test_every_control_changes_the_figures(launch):
    user, seen = launch(depth_scene()), set()
    for act in (
        lambda: None,
        lambda: enter(user, "Layers", "7"),
        lambda: user.click(user.find(Slider, "slider:units"), QPoint(60, 20)),
        lambda: enter(user, "Gain", "2"),
        lambda: (user.click("Weights: He"), user.choose("Xavier")),
        lambda: user.click("Randomise"),
        lambda: user.click("Normalise"),
        lambda: (user.click("Compare another activation"), user.choose("GELU")),
        lambda: (user.click("tanh"), user.choose("Stop comparing")),
        lambda: (user.click("Sigmoid"), user.choose("Step")),
    ):
        act()
        assert_figures_are_fresh(user)
        seen.add(user.text(user.find(LayerFigures)))
    assert len(seen) == 10
    assert "Step: exactly 0" in user.texts(user.find(Chart))
    assert "Weights: Xavier × 2 · normalised" not in user.texts()


def test_present_names_the_settings_whose_controls_it_hides(launch):
    user = launch(depth_scene(initialisation="xavier", gain=2, normalised=True), (1366, 768), True)
    user.wait()
    assert "Weights: Xavier × 2 · normalised" in user.texts()


def test_the_shapes_are_drawn_at_the_screens_resolution(launch):
    user = launch(depth_scene(), (1366, 768))
    user.wait()
    pictures = [shape for shape in user.find(Distributions).shapes if isinstance(shape, Picture)]
    assert pictures and all(len(each.rgba) == 4 * each.rect.w * each.rect.h for each in pictures)


def test_a_layer_is_picked_in_either_plot_or_by_key(launch):
    user = launch(depth_scene())
    user.wait()
    chart, rows = user.find(Chart), user.find(Distributions)
    user.click(rows, QPoint(rows.width() - 30, 100))
    assert "Hidden layer 10" in user.texts()
    user.click(chart, QPoint(round(chart.frame.px(4)), 100))
    user.press("Right")
    assert "Hidden layer 5" in user.texts()
    assert_figures_are_fresh(user)
    user.click("Gradient size (root mean square of δ)")
    user.choose("Saturated")
    assert {"Saturated outputs (%)", "100"} <= {*user.texts()}


def test_picking_a_layer_redraws_only_its_strip(launch):
    user = launch(depth_scene())
    user.wait()
    chart, rows = user.find(Chart), user.find(Distributions)
    before = set(rows.shapes)
    user.click(chart, QPoint(round(chart.frame.px(4)), 100))
    new = [shape.area() for shape in set(rows.shapes) - before]
    assert len(new) == 3 and all(0.3 < each.center().x() / rows.width() < 0.45 for each in new)
    assert all(each.width() < rows.width() / 10 for each in new)


def test_pinned_and_typed_functions_can_be_compared(launch):
    pins = (Function.named("prelu", a=0.6), LOGARITHM)
    user = launch(depth_scene(functions=named("relu")).amend("explore", pins=pins))
    for entry in ("From Explore: PReLU, a = 0.6", "ln(x)"):
        user.click("Compare another activation")
        user.choose(entry)
    user.wait()
    assert {"PReLU, a = 0.6", "Not finite from layer 1"} <= {*user.texts(user.find(Distributions))}


def test_long_work_leaves_the_window_free_and_gives_way_to_newer(launch):
    user = launch(depth_scene(units=256, functions=named("gelu", "mish", "swish", "tanh")))
    user.wait()
    enter(user, "Layers", "100")
    assert not user.window.scene_view.page.ready()
    enter(user, "Layers", "2")
    drawn = set()
    user.wait(lambda: drawn.add(user.find(Chart).frame.x[1]) or user.window.scene_view.page.ready())
    assert_figures_are_fresh(user)
    assert max(drawn) < 100
    assert "Computing…" not in user.texts()


def test_the_axis_holds_still_in_a_drag(launch):
    user = launch(depth_scene())
    user.wait()
    chart, slider = user.find(Chart), user.find(Slider, "slider:gain")
    before = chart.frame.y
    user.hold(slider, QPoint(30, 20))
    user.wait()
    assert chart.frame.y == before
    user.release(slider, QPoint(30, 20))
    user.wait(lambda: chart.frame.y[0] < before[0])


def test_the_axis_gives_no_hidden_line_away(launch):
    user = launch(replace(depth_scene(functions=named("sigmoid")), masked=("depth:0",)))
    user.wait()
    other = launch(replace(depth_scene(functions=named("relu")), masked=("depth:0",)))
    other.wait()
    assert user.texts(user.find(Chart)) == other.texts(other.find(Chart))
    user.click(user.find(Distributions))
    assert "10⁻⁶" in user.texts(user.find(Chart))


def test_a_figure_is_complete_at_once(user):
    parts = render_scene(replace(user.store.work, scene=depth_scene()), user.store.settings).parts
    size = measure_layers(DepthState()).text(0, "gradient", 0, user.store.look.notation)
    assert size in [text.text for part in parts for text in text_shapes(part.shapes)]


def test_the_detector_s_arithmetic_follows_the_filter_the_bias_and_the_pixel(launch):
    step = Photo("step", 4, bytes([10, 10, 90, 90] * 4))
    user = launch(depth_scene(photo=step, motif=None, pixel=(1, 1)))
    user.click("Detector")
    assert "= 2.400 + (−0.2) = 2.200 z = f(2.200) = 2.200" in user.text(user.find(PixelSum))
    assert "zeros 50.0%" in user.texts()
    user.click(user.find(Filter), user.spot(user.find(Filter), 4))
    user.type("2")
    user.press("Return")
    enter(user, "Bias", "-3")
    assert "= 2.600 + (−3.0) = −0.400 z = f(−0.400) = 0" in user.text(user.find(PixelSum))
    user.click("Your filter")
    user.choose("Edge: brighter on the left")
    user.click("ReLU")
    user.choose("Sigmoid")
    pictures = user.find(DetectorPictures)
    corner = pictures.spots[2].rect
    user.click(pictures, QPoint(round(corner.right) - 5, round(corner.y) + 5))
    assert "= 0 + (−3.0) = −3.000 z = f(−3.000) ≈ 0.047" in user.text(user.find(PixelSum))
    user.press("Left", "Down")
    assert (user.scene.depth.pixel, "= −2.400" in user.text(user.find(PixelSum))) == ((1, 2), True)


def test_negative_is_told_from_positive_without_colour(launch):
    def shades(bias):
        flat = Photo("flat", 4, bytes(16))
        user = launch(depth_scene(view="detector", photo=flat, motif=None, bias=bias))
        response = [shape for shape in user.find(DetectorPictures).shapes if isinstance(shape, Picture)][2]
        return len(np.unique(np.frombuffer(response.rgba, np.uint32)))

    assert (shades(1), shades(-1)) == (1, 2)


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(9, 9), Qt.DropAction.CopyAction, data, LEFT, NONE)
        QApplication.sendEvent(user.find(DetectorView), event)
    user.wait()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # PySide6 6.10 has no newer constructor
def test_a_dropped_picture_is_downsized_and_saved_with_the_lesson(launch, tmp_path):
    user = launch(depth_scene(view="detector"))
    (tmp_path / "bad.png").write_text("no picture")
    drop(user, tmp_path / "bad.png")
    assert user.notice.startswith("Could not read bad.png")
    Image.new("RGB", (1000, 500), "#808080").save(tmp_path / "grey.jpg")
    drop(user, tmp_path / "grey.jpg")
    assert user.texts(user.find(Filter)).count("0.50") == 9
    save_lesson(Lesson(scenes=(user.scene,)), tmp_path / "l.json")
    assert load_lesson(tmp_path / "l.json").scenes[0].depth.photo == Photo(
        "grey", 128, bytes([50]) * 128 * 64
    )


def test_pictures_that_are_turned_transparent_deep_or_huge(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("L", (40, 20)).save(tmp_path / "a.jpg", exif=turned)
    Image.new("RGBA", (2, 1)).save(tmp_path / "b.png")
    Image.fromarray(np.array([[0, 32768, 65535]], np.uint16)).save(tmp_path / "c.png")
    Image.new("1", (9000, 8000)).save(tmp_path / "d.png")
    assert read_photo(tmp_path / "a.jpg").columns == 20
    assert [list(read_photo(tmp_path / name).levels) for name in ("b.png", "c.png")] == [
        [100, 100],
        [0, 50, 100],
    ]
    with pytest.raises(ValueError, match="64 million pixels"):
        read_photo(tmp_path / "d.png")


@pytest.mark.parametrize(
    "text",
    [
        '{"layers":101}',
        '{"functions":[]}',
        '{"function":{"name":"softmax"}}',
        '{"photo":{"name":"","columns":2,"levels":"AA=="}}',
    ],
)
def test_an_impossible_state_is_refused(text):
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(text, type=DepthState)


EXTREMES = [
    {},
    {
        "layers": 100,
        "units": 9,
        "gain": 10,
        "layer": 99,
        "functions": (*named("step", "leaky_relu", "relu_squared"), LOGARITHM),
    },
    {"layers": 1, "units": 1, "layer": 50, "initialisation": "zeros", "measure": "spread"},
    {"layers": 60, "units": 9, "gain": 1e-9, "measure": "mean"},
    {"view": "detector"},
    {"view": "detector", "function": LOGARITHM, "filter": (-99.9,) * 9, "bias": -100, "motif": "rings"},
    {
        "view": "detector",
        "motif": None,
        "photo": Photo("thin", 1, bytes(128)),
        "function": named("relu_squared")[0],
    },
]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("size", "present"),
    [((1920, 1080), False), ((1024, 768), False), ((1024, 768), True), ((1280, 720), True)],
)
def test_nothing_is_clipped_or_overlaps(launch, language, size, present):
    user = launch(depth_scene(), size=size, present=present, language=language, theme="dark")
    for settings in EXTREMES:
        user.store.view(depth_scene(**settings))
        user.wait()
        assert layout_faults(user.window) == [], settings


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("name", ["vanishing-gradients", "off-centre", "detector"])
def test_a_clicker_carries_the_lesson(launch, name, language):
    lesson = built_in(name)
    user = launch(lesson, size=(1024, 768), present=True, language=language)
    for index, scene in enumerate(takewhile(lambda scene: scene.page != "shape", lesson.scenes)):
        for left in range(len(scene.masked), -1, -1):
            user.wait()
            assert (user.store.work.index, layout_faults(user.window)) == (index, [])
            assert ("?" in user.text(user.window.scene_view.page)) == bool(left)
            user.press("PgDown")


@pytest.mark.parametrize(
    ("other", "measure", "rows_below_zero"),
    [("relu", "gradient", 0), ("tanh", "gradient", 2), ("relu", "mean", 2)],
)
def test_the_rows_go_below_zero_only_where_that_tells_something(launch, other, measure, rows_below_zero):
    user = launch(depth_scene(functions=named("sigmoid", other), measure=measure))
    user.wait()
    assert user.texts(user.find(Distributions)).count("−1") == rows_below_zero


def test_fifty_layers_are_shades_and_no_name_lies_on_the_band(launch):
    user = launch(built_in("vanishing-gradients").scenes[4])
    user.wait()
    row = next(shape for shape in user.find(Distributions).shapes if isinstance(shape, Picture))
    pixels = np.frombuffer(row.rgba, np.uint32).reshape(-1, row.columns)
    assert 0xFFFFFFFF not in pixels[len(pixels) // 2]
    chart = user.find(Chart)
    assert all(text.x > chart.frame.px(2) for text in text_shapes(chart.shapes) if text.text == "ReLU")


@pytest.mark.parametrize(
    ("name", "ends"),
    [("relu", ["0", "≥1"]), ("sigmoid", ["0", "1"]), ("tanh", ["−1", "1"]), ("identity", ["≤−1", "≥1"])],
)
def test_the_output_s_scale_runs_over_what_the_activation_gives(launch, name, ends):
    user = launch(depth_scene(view="detector", function=Function.named(name)))
    texts = user.texts(user.find(DetectorPictures))
    note = next(k for k, text in enumerate(texts) if text.startswith("zeros"))
    assert texts[note + 1 : note + 3] == ends


@pytest.mark.parametrize(
    ("view", "card", "kinds"),
    [("detector", "One pixel", (Filter, PixelSum)), ("layers", "One layer’s figures", (LayerFigures,))],
)
def test_the_figures_grow_when_their_card_fills_the_window(launch, view, card, kinds):
    def heights():
        user.wait()
        return [min(shape.size for shape in text_shapes(user.find(kind).shapes)) for kind in kinds]

    user = launch(depth_scene(view=view))
    before = heights()
    user.click("View")
    user.choose("Fill the window", card)
    assert all(new > 1.4 * old for old, new in zip(before, heights(), strict=True))
    assert layout_faults(user.window) == []


def test_present_names_the_charted_measure_without_its_menu(launch):
    user = launch(depth_scene(measure="mean"))
    user.press("F5")
    assert "Mean output" in user.texts() and not user.all(MenuButton, user.find(LayersView))
