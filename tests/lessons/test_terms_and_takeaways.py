"""The built-in lessons form a course: no term comes before its definition, and each ends with a takeaway."""

import re
from functools import cache

import pytest

from actviz.formats.lesson_file import built_in, built_in_names

# A term's pattern in English and in Japanese, the lesson that defines it, and words from the definition.
TERMS = [
    ("activation function", "活性化関数", "start", "using the activation function on the left"),
    (r"\bunits?\b", "ユニット", "start", "Each unit adds up its weighted inputs"),
    ("ReLU", "ReLU", "start", "ReLU keeps a positive sum"),
    ("softmax", "ソフトマックス", "start", "turns them into probabilities"),
    (r"\bbias", "バイアス", "forward-pass", "adds a constant, the bias"),
    ("hidden", "隠れ", "forward-pass", "between input and output are hidden layers"),
    ("forward pass", "順伝播", "forward-pass", "Computing them in turn is the forward pass"),
    ("linear", "線形", "forward-pass", "whose graph bends, like ReLU, is nonlinear"),
    ("perceptron", "パーセプトロン", "squashing", "The perceptron, an early network"),
    (r"σ|\\sigma", r"σ|\\sigma", "squashing", r"$\sigma(x) = 1/(1 + e^{-x})$"),
    ("saturat", "飽和", "squashing", "nearly flat, like the step: it is saturated"),
    ("derivative|f′", "導関数|f′", "squashing", "is itself a function, the derivative"),
    ("recurrent|LSTM|GRU", "再帰型|LSTM|GRU", "tanh", "Recurrent networks read a sentence"),
    ("inactive", "不活性", "relu-family", "the unit is inactive"),
    ("sample", "サンプル", "relu-family", "sample, or set of inputs"),
    ("Φ", "Φ", "relu-family", "is the chance that"),
    ("convolution|filter", "畳み込み|フィルター", "detector", "a filter of weights is convolution"),
    ("spars", "スパース", "detector", "mostly exactly 0 are called sparse"),
    ("logit", "ロジット", "softmax-shares", "scores, called logits"),
    ("argmax", "argmax", "soft-argmax", "argmax gives 1 to the largest"),
    ("temperature", "温度", "soft-argmax", "divide every logit by a temperature"),
    ("identity", "恒等関数", "output-layers", "passes its input on unchanged"),
    ("target", "目標", "loss", "The right answer is the target"),
    (r"\bloss", "損失", "loss", "measures how far the output"),
    ("squared error", "二乗誤差", "loss", "the squared error, ½(z − t)²"),
    ("cross-entropy", "交差エントロピー", "loss", "−ln of the probability"),
    ("one-hot", "ワンホット", "loss", "1 for the true class and 0 for the rest"),
    ("gradient", "勾配", "training", "The slope of the loss along a weight"),
    ("δ", "δ", "training", "along a unit’s sum is its error δ"),
    ("gradient descent", "勾配降下法", "training", "subtracts a small multiple"),
    ("learning rate", "学習率", "training", "The multiple is the learning rate"),
    ("batch", "バッチ", "training", "a few points, a batch"),
    ("epoch", "エポック", "training", "through all the points is an epoch"),
    ("SGD", "SGD", "training", "stochastic gradient descent, or SGD"),
    ("optimiser|Adam", "最適化手法|Adam", "training", "turns gradients into steps is the optimiser"),
    ("momentum", "モーメンタム", "gradient-descent", "Momentum keeps 90% of its last step"),
    ("backpropagation", "誤差逆伝播", "backpropagation", "back through the weights is backpropagation"),
    ("chain rule", "連鎖律", "backpropagation", "The chain rule: add up"),
    ("XOR", "XOR", "no-activation", "whose classes lie in opposite corners"),
    ("(training|test) loss", "(訓練|テスト)損失", "overfitting", "on the hollow ones the test loss"),
    ("overfit", "過学習", "overfitting", "This is overfitting"),
    ("L2", "L2", "overfitting", "pulls every weight towards 0"),
    ("vanish", "勾配消失", "vanishing-gradients", "This is the vanishing gradient"),
    (r"\bHe\b", "He ", "vanishing-gradients", "scales the first weights to suit ReLU"),
    (r"\bgain\b", "ゲイン", "vanishing-gradients", "makes every weight 4 times as large"),
    (r"\bdead\b", "死", "dying-relu", "below 0 for every point: it is dead"),
]


@cache
def scene_texts(language):
    """Each scene's lesson, number and words, in the order of the course."""
    return [
        (name, number, " ".join(getattr(words, language) for words in (s.title, s.caption, s.answer)))
        for name in built_in_names()
        for number, s in enumerate(built_in(name).scenes, 1)
    ]


def first_use(pattern, language):
    return next((name, n) for name, n, text in scene_texts(language) if re.search(pattern, text, re.I))


@pytest.mark.parametrize(("english", "japanese", "lesson", "definition"), TERMS, ids=[t[0] for t in TERMS])
def test_a_term_first_appears_in_the_scene_that_defines_it(english, japanese, lesson, definition):
    defined = first_use(re.escape(definition), "en")
    assert defined[0] == lesson
    assert first_use(english, "en") == first_use(japanese, "ja") == defined


@pytest.mark.parametrize("name", built_in_names())
def test_a_lesson_ends_with_its_takeaway(name):
    last = built_in(name).scenes[-1]
    assert (last.page, last.title.en, last.title.ja) == ("text", "Takeaway", "まとめ")
    assert last.caption.en and last.caption.en.count("\n") == last.caption.ja.count("\n")


@pytest.mark.parametrize("name", built_in_names())
def test_a_question_about_hidden_values_or_a_run_has_its_answer(name):
    for scene in built_in(name).scenes:
        if "?" in scene.caption.en and (scene.masked or (scene.shows_training and scene.train.planned)):
            assert scene.answer.en and scene.answer.ja, scene.title.en


def test_the_japanese_uses_the_subject_s_own_words():
    misfits = "課題|品種|指数を|指数関数に通|死[にんぬ]"
    assert [text for _name, _number, text in scene_texts("ja") if re.search(misfits, text)] == []
