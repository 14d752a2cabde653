import runpy
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

import actviz
from actviz import i18n
from actviz.formats.script import script
from actviz.state.network import edits
from actviz.state.network.presets import presets, start_scene
from actviz.state.schema.base import Function
from tests.formats.networks import HOSTILE, hostile_model, models, scene_of
from tests.formulas import HEAVY
from tests.needs import needs_module

# Its parameter alone divides by zero, overflows and has no root, which a spreadsheet cannot follow.
EDGY = actviz.formula("x * tanh(1/(a - 1)) + tanh((a + 9)^999) + (x if a > 0 else (-a)^0.5)")
MODELS = models() | {"edgy": edits.with_function(presets()["start"], 0, Function.of(EDGY))}


def printed_numbers(output):
    numbers = defaultdict(list)
    for name, _equals, values in (line.partition(" = ") for line in output.splitlines()):
        numbers[name] += map(float, values.split())
    return numbers


def run(path, capsys):
    with np.errstate():
        runpy.run_path(str(path))
    if torch := sys.modules.get("torch"):
        torch.set_default_dtype(torch.float32)  # the script changed it for the whole process
    return capsys.readouterr().out


@pytest.mark.parametrize("library", ["numpy", pytest.param("torch", marks=needs_module("torch"))])
@pytest.mark.parametrize("name", MODELS)
def test_the_script_prints_both_passes_as_the_window_has_them(name, library, tmp_path, capsys):
    model = MODELS[name]
    (tmp_path / "a.py").write_bytes(script(scene_of(model).amend("explore", backward=True), library))
    printed, trace, gradients = printed_numbers(run(tmp_path / "a.py", capsys)), model.trace, model.gradients
    wanted = {"z1": trace.x, "loss": gradients.loss}
    for k in range(len(model.layers)):
        parts = {"u": trace.u, "z": trace.z, "dE/dW": gradients.weights, "dE/db": gradients.biases}
        wanted |= {f"{label}{k + 2}": values[k] for label, values in parts.items()}
    for label, values in wanted.items():
        assert np.isfinite(values).all(), label
        assert printed[label] == pytest.approx(np.ravel(values), rel=1e-10, abs=1e-13), label


@pytest.mark.parametrize("language", ["en", "ja"])
def test_it_runs_alone_and_is_short(tmp_path, language):
    i18n.set_language(language)
    (tmp_path / "a.py").write_bytes(script(start_scene(), "numpy"))
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "a.py"], cwd=tmp_path, capture_output=True, check=True
    )
    assert f"{presets()['start'].output_names[1]}: 0.680742" in done.stdout.decode()
    source = (tmp_path / "a.py").read_text("utf-8")
    assert len(source.splitlines()) < 70 and "import actviz" not in source and "loss" not in source


def test_names_are_printed_and_not_run(tmp_path, capsys):
    (tmp_path / "a.py").write_bytes(script(scene_of(hostile_model()), "numpy"))
    output = run(tmp_path / "a.py", capsys)
    assert all(f"\n{name}: " in output for name in HOSTILE)
    assert not {"1", "2"} & set(output.splitlines())


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_every_script_is_valid_python(tmp_path, library):
    heavy = [edits.with_function(presets()["start"], 0, Function.of(actviz.formula(text))) for text in HEAVY]
    for model in [*MODELS.values(), *heavy]:
        (tmp_path / "a.py").write_bytes(script(scene_of(model).amend("explore", backward=True), library))
        assert "show" in compile((tmp_path / "a.py").read_bytes(), "a.py", "exec").co_names
