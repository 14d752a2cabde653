"""The built-in lessons as a course: its units, and the order in which they are taught."""

from typing import NamedTuple

from actviz.i18n import N_


class CourseUnit(NamedTuple):
    title: str
    lessons: tuple[str, ...]
    """The names of files in resources/lessons. The gallery has room for six units of five."""


# A lesson uses only the terms that it or an earlier one defines, which tests/lessons checks.
COURSE = (
    CourseUnit(N_("A network’s arithmetic"), ("start", "forward-pass")),
    CourseUnit(N_("Activation functions"), ("squashing", "tanh", "relu-family", "detector")),
    CourseUnit(N_("The output layer"), ("softmax-shares", "soft-argmax", "output-layers", "loss")),
    CourseUnit(N_("How a network learns"), ("training", "gradient-descent", "backpropagation", "step")),
    CourseUnit(
        N_("What a network can learn"),
        ("no-activation", "bending-space", "sum-of-units", "overfitting", "digits"),
    ),
    CourseUnit(N_("When learning stalls"), ("vanishing-gradients", "off-centre", "relu-race", "dying-relu")),
)
