"""The arithmetic that a scene shows."""

from actviz.state.network import focus, stepper
from actviz.state.network.arithmetic.backward import backward_lines, loss_line
from actviz.state.network.arithmetic.forward import forward_lines
from actviz.state.network.arithmetic.working import Figures, WorkingLine
from actviz.state.notation import Notation
from actviz.state.schema.scene import Scene


def working_lines(
    scene: Scene, notation: Notation, max_terms: int = 64, symbols: bool = True
) -> list[WorkingLine]:
    if stepper.going_backward(scene):
        return backward_lines(scene, notation, max_terms, symbols)
    if scene.explore.loss and (stepper.stage(scene) or focus.selection(scene)).kind in ("loss", "target"):
        return [loss_line(Figures(scene, notation), *focus.selected_unit(scene), max_terms)]
    return forward_lines(scene, notation, max_terms, symbols)
