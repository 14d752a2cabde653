"""The arithmetic that a scene shows."""

from actviz.lesson import stepper
from actviz.lesson.backward_working import backward_lines
from actviz.lesson.forward_working import forward_lines
from actviz.lesson.notation import Notation
from actviz.lesson.scene import Scene
from actviz.lesson.working import Line


def working_lines(scene: Scene, notation: Notation, most: int = 64, symbols: bool = True) -> list[Line]:
    lines = backward_lines if stepper.going_backward(scene) else forward_lines
    return lines(scene, notation, most, symbols)
