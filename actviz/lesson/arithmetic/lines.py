"""The arithmetic that a scene shows."""

from actviz.lesson.arithmetic.backward import backward_lines
from actviz.lesson.arithmetic.forward import forward_lines
from actviz.lesson.arithmetic.working import Line
from actviz.lesson.explore import stepper
from actviz.lesson.notation import Notation
from actviz.lesson.scene import Scene


def working_lines(scene: Scene, notation: Notation, most: int = 64, symbols: bool = True) -> list[Line]:
    lines = backward_lines if stepper.going_backward(scene) else forward_lines
    return lines(scene, notation, most, symbols)
