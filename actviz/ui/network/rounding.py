"""The last resort for a number that is too wide for its place: fewer decimals."""

from actviz.state import numbers
from actviz.state.figure import Figure
from actviz.ui.kit.fonts import text_width
from actviz.ui.kit.sheet import Sheet


def fit_number(sheet: Sheet, figure: Figure, room: float, lead: str = "") -> str:
    """`lead` and the figure, with as many of its decimals as fit at the smallest size of text."""
    whole = lead + figure.text
    if figure.text == "?" or text_width(whole, "regular", sheet.look.floor) <= room:
        return whole
    fewer = range(sheet.look.notation.digits - 1, -1, -1)
    texts = [whole, *(lead + numbers.fixed(figure.exact, decimals) for decimals in fewer)]
    if "×" in texts[-1]:
        mantissa, exponent = f"{figure.exact:.0e}".split("e")
        texts.append(f"{lead}{mantissa.replace('-', numbers.MINUS)}×{numbers.power_of_ten(int(exponent))}")
        texts += [f"{lead}0.00"] * (abs(figure.exact) < 0.005)
    return min(texts, key=lambda text: max(room, sheet.measure(text, 0)))
