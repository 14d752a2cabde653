"""Reading numbers off the screen, and holding each against the random user's own arithmetic."""

import re
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from actviz.i18n import _
from actviz.state.masks import masks_of
from actviz.state.network import stepper
from actviz.state.training.data import task_of, training_problem, training_task
from actviz.ui.kit.axes import Curve
from actviz.ui.kit.drawn_text import text_shapes
from actviz.ui.kit.markers import Scatter
from actviz.ui.kit.shapes import Box
from tests.ui.monkey.arithmetic import Answer, Pass, log_softmax, scores_of, statistics_of, values_of

_NUMBER = re.compile(r"([<>]?)(−?\d+(?:\.(\d+))?)(?:×10([⁻⁰¹²³⁴-⁹]+))?(%?)$")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


class Reading(NamedTuple):
    name: str
    shown: object
    """A text, or what was measured on a drawing."""
    answer: Answer
    slack: float = 1e-9


def agrees(shown, value, slack):
    """A text is held to the decimals that it has: one that is too wide for its place has fewer."""
    if not isinstance(shown, str):
        return (abs(shown - value) <= slack).all()
    if not (match := _NUMBER.search(shown)):
        return bool(re.fullmatch("10⁻.+", shown)) and abs(value) <= slack
    bound, digits, decimals, power, percent = match.groups("")
    unit = float(f"1e{power.translate(_PLAIN) or 0}") / (100 if percent else 1)
    excess = value - float(digits.translate(_PLAIN)) * unit
    if bound:
        return (excess if bound == "<" else -excess) <= slack
    last_place = 0 if shown == "0" else unit / 10 ** len(decimals)
    return abs(excess) <= 0.501 * last_place + slack


def last_text_in(widget, rect):
    """The one furthest right, which is where a result stands."""
    inside = [
        text
        for text in text_shapes(widget.shapes)
        if rect.contains(text.x + text.width - 2, text.baseline - text.size / 3)
    ]
    return max(inside, key=lambda text: text.x).text if inside else ""


def text_after(widget, label):
    texts = [text.text for text in text_shapes(widget.shapes)]
    return texts[texts.index(_(label)) + 1] if _(label) in texts[:-1] else ""


def read_bar(name, widget, rect, share):
    """In pixels: how much of the track in `rect` is filled."""
    boxes = [box for box in widget.shapes if isinstance(box, Box) and rect.contains(box.rect.cx, box.rect.cy)]
    for track in (box for box in boxes if box.fill == widget.store.look.colour("well")):
        fills = [box.rect.w for box in boxes if box is not track and box.rect[:2] == track.rect[:2]]
        yield Reading(name, sum(fills), Answer(*(track.rect.w * each for each in share)), 1.1)


def is_prediction(model, spot):
    """Whether the spot holds a regression's named output, which is in the units of the data."""
    scaled = model.target_scaling and model.sizes[-1] == 1 and not model.network.uses_cross_entropy
    return scaled and spot.tip and spot.mask == f"z:{len(model.layers) - 1}:0"


def read_prediction(name, widget, spot, z, model):
    """It is the bold text, between its name and the actual value."""
    texts = (text for text in text_shapes(widget.shapes) if spot.rect.contains(text.x + 1, text.baseline))
    shown = next(text.text for text in texts if text.face == "bold").replace(",", "")
    (mean,), (spread,) = model.target_scaling.mean, model.target_scaling.spread
    return Reading(name, shown, Answer(z.value * spread + mean, z.doubt * spread))


def read_network(name, widget, work):
    """Each u, z, δ, gradient and loss that can be hidden, and so has a spot with its key."""
    values, read = values_of(model := work.scene.model), set()
    hidden = (stepper.hidden_keys if work.scene.page == "explore" else masks_of)(work.scene).keys
    for spot in widget.spots:
        kind, *place = spot.mask.split(":")
        key = ":".join([kind, *place[:1]])
        if is_prediction(model, spot):
            yield read_prediction(f"{name} prediction", widget, spot, values[key].at(0), model)
        elif key in values and spot.mask not in read:
            shown, index = last_text_in(widget, spot.rect), tuple(map(int, place[1:]))
            assert not (spot.mask in hidden and _NUMBER.search(shown)), f"{spot.mask} should be hidden"
            if kind != "gradient":
                read.add(spot.mask)  # a later spot may hold it in other units
                yield Reading(f"{name} {kind}", shown, values[key].at(*index * (kind != "loss")))
            elif shown.startswith("∇"):
                yield Reading(f"{name} {kind}", shown, values[key].at(*index, spot.key.source))


def read_softmax(widget, work):
    state, model = work.scene.softmax, work.scene.model
    u = Answer(np.array([logit.value for logit in state.logits]), 0)
    if state.source == "network":
        own = values_of(model)[f"u:{len(model.layers) - 1}"]
        u = own if 2 <= len(own.value) <= 10 and not (abs(own.value) > 1e6).any() else u
    elif state.source != "own":
        u = Answer((np.log if state.source == "log_counts" else np.array)(state.bag.counts), 0)
    shares = np.exp(log_softmax(u.value / state.temperature))
    for spot in widget.spots:
        if spot.key and spot.key[0] == "z":
            share = Answer(shares[spot.key[1] % len(shares)], np.max(u.doubt) / state.temperature)
            yield Reading("Softmax share", shown := last_text_in(widget, spot.rect), share)
            yield from read_bar("Softmax bar", widget, spot.rect, share) if shown != "?" else ()


def read_curve(widget, work):
    for curve in (shape for shape in widget.shapes if isinstance(shape, Curve)):
        (low, high), (x, y) = curve.frame.y, curve.xy
        heights = Pass(work.scene.model, x[:, None]).zs[-1][:, :, 0]
        yield Reading("Curve sum", y.clip(low, high), Answer.of(heights.clip(low, high)))


def read_space(widget, work):
    model, task = work.scene.model, task_of(work)
    place = next(spot.rect for spot in widget.spots if spot.mask == "space:accuracy")
    accuracy = scores_of(model, task, "train_rows")["accuracy"]
    yield Reading("Space accuracy", last_text_in(widget, place), accuracy)
    stage = widget.nearest_stage()
    if widget.position() % 1 == 0 and stage.layer >= 0:
        passed, chosen = Pass(model, task.data.x[task.drawn_rows[:50]]), work.scene.shape.space.units
        points = (passed.us if stage.is_sum else passed.zs)[stage.layer]
        if (count := points.shape[2]) > 3:
            points = points[:, :, chosen if max(chosen) < count and len({*chosen}) == 2 else (0, 1)]
        wanted = Answer.of(np.array([widget.camera(stage).pixels(each) for each in points]))
        marks = b"".join(shape.places for shape in widget.shapes if isinstance(shape, Scatter))
        drawn = np.frombuffer(marks).reshape(-1, 2)
        nearest = drawn[abs(drawn - wanted.value[:, None]).sum(axis=2).argmin(axis=1)]
        yield Reading("Space points", nearest, wanted._replace(value=wanted.value.clip(-1e4, 1e4)), 0.01)


def read_landscape(widget, work):
    model = work.scene.model
    if work.scene.shape.landscape.rows == "input" or training_problem(work):
        loss = values_of(model)[f"loss:{len(model.layers) - 1}"]
    else:
        loss = scores_of(model, training_task(work)[0], "train_rows")["loss"]
    yield Reading("Landscape loss", last_text_in(widget, widget.spots[0].rect), loss)


def read_scores(widget, work, **labels):
    """`labels` gives the score that follows each. In a race, only the scene's own network is read."""
    task = task_of(work)
    for label, score in labels.items() if not training_problem(work) else ():
        part = "test_rows" if label == "test" else "train_rows"
        if len(getattr(task, part)) and (shown := text_after(widget, label)):
            score = score or ("accuracy" if "%" in shown else "loss")
            yield Reading(f"Train {score}", shown, scores_of(work.scene.model, task, part)[score])


def read_chart(widget, work):
    if not work.scene.train.rivals:
        yield from read_scores(widget, work, training="", test="")


def read_map(widget, work):
    if task_of(work).data.classes and _("Accuracy") in (text.text for text in text_shapes(widget.shapes)):
        yield from read_scores(widget, work, training="accuracy")


def read_entrant(widget, work):
    if widget._entrant == 0:
        yield from read_scores(widget, work, loss="loss", accuracy="accuracy", test="accuracy")


def read_depth(widget, work):
    state = work.scene.depth
    if widget._worker.ready and state.layers * state.units <= 4000:  # more would take seconds
        for spot in (spot for spot in widget.spots if spot.mask):
            function = state.functions[int(spot.mask.removeprefix("depth:"))]
            answer = statistics_of(function, state.stack)[min(state.layer, state.layers - 1)][spot.key]
            slack = 1e-150 if spot.key == "gradient" else 1e-9
            yield Reading(f"Depth {spot.key}", last_text_in(widget, spot.rect), answer, slack)


def read_digits(widget, _work):
    model = widget.work.scene.model
    for spot in widget.spots:
        z = values_of(model)[f"z:{spot.key.layer}"].at(spot.key.unit)
        yield Reading("Digits output", shown := last_text_in(widget, spot.rect), z)
        yield from read_bar("Digits bar", widget, spot.rect, z) if "%" in shown else ()


READERS = {
    "Diagram": partial(read_network, "Explore"),
    "Arithmetic": partial(read_network, "Explore’s working"),
    "Flow": read_softmax,
    "SumPlot": read_curve,
    "MainPlot": read_space,
    "Equations": partial(read_network, "Space"),
    "LossFigure": read_landscape,
    "LossChart": read_chart,
    "DecisionMap": read_map,
    "RowPictures": read_map,
    "EntrantMap": read_entrant,
    "LayerFigures": read_depth,
    "OutputBars": read_digits,
}
"""By the name of a widget's class."""


@np.errstate(all="ignore")
def check_numbers(widgets, work):
    """By name, how many numbers were checked and what was wrong. An answer in doubt is passed over."""
    checked, wrong, asking = Counter(), {}, bool(stepper.hidden_keys(work.scene).keys)
    for widget in widgets:
        reader = READERS.get(type(widget).__name__)
        for name, shown, (value, doubt), slack in reader(widget, work) if reader else ():
            unread = isinstance(shown, str) and shown[-1:] in ("", "?" * asking)
            if not unread and np.all(doubt <= 1e-6 * abs(value) + slack) and np.all(abs(value) < 1e100):
                checked[name] += 1
                if not agrees(shown, value, slack + 100 * doubt + 1e-9 * abs(value)):
                    wrong[name] = f"{name} reads {shown!r:.200} and should be {value!r:.200}"
    return checked, wrong
