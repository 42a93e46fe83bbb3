"""Works out a line of arithmetic as the Step screen writes it, without any help from Chalknet."""

import math

FUNCTIONS = {
    **{name: getattr(math, name) for name in ("exp", "tanh", "sin", "cos", "sqrt")},
    **{"ln": math.log, "sign": lambda value: (value > 0) - (value < 0)},
}
SIGNS = {"·": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt", ", else": " else", "\xa0": " "}


def evaluate(text: str) -> float:
    for written, python in SIGNS.items():
        text = text.replace(written, python)
    return float(eval(text, dict(FUNCTIONS)))
