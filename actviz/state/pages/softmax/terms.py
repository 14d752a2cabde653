"""What the Softmax page's symbols and numbers mean."""

from actviz.i18n import N_

CLASS = N_("Class {number}: {name}")
MEANINGS = {
    "u": N_("A class’s score, or logit: any number, larger for a likelier class."),
    "x": N_("What goes into exp: the logit after any shift, and divided by the temperature."),
    "exp": N_("The exponential of the logit. It is always positive, and grows with the logit."),
    "z": N_("The probability: this class’s exponential, divided by the total S."),
    "shares": N_("A plain share: the logit divided by the sum of all the logits."),
    "sigmoid": N_("The sigmoid of this logit alone. Sigmoids need not add up to 1."),
    "identity": N_("The identity leaves the logit as it is."),
    "argmax": N_("argmax gives 1 to the class with the largest logit, and 0 to the others."),
}
"""By the kind of value."""
SHIFT = N_("The shift c is added to every logit. It changes no probability.")
LARGEST = N_("m is the largest logit. Subtracting it keeps exp from overflowing.")
TEMPERATURE = N_("The temperature T divides every logit. A higher one evens the probabilities out.")
BANDS = N_("The bands carry each exponential into the total S, and its share out as a probability.")
