"""Equations whose terms know their symbol, their value and their place in the network.

The page writes each equation twice, with symbols and with numbers, in the notation that the user
has chosen. Formulas are the strings that the engine keeps beside its functions.
"""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from pydantic import field_validator

from chalknet.arrays import Array
from chalknet.lab.probes import finite
from chalknet.lab.spec import Model

MOST_TERMS = 6
NEURONS_DRAWN = 5


class Term(Model):
    """A named number. One that is a matrix's entry has its layer and its cell."""

    name: str
    value: float
    layer: int | None = None
    cell: tuple[int, int] | None = None
    text: str | None = None  # shown in place of a symbol, for a name that is the user's own
    places: int | None = None  # decimals that it needs, whatever the user has chosen

    @field_validator("value", mode="before")
    @classmethod
    def _refuse_overflow(cls, value: float) -> float:
        return float(finite(np.asarray(value)))


Parts: TypeAlias = list[Term | str]


class Equation(Model):
    """The result is the engine's own number, not a sum of the parts."""

    result: Term
    parts: Parts


def fill(formula: str, **terms: Term) -> Parts:
    """Put terms in place of their letters."""
    pieces = re.split(rf"\b({'|'.join(terms)})(?![A-Za-z])", formula)
    return [terms.get(piece, piece) for piece in pieces if piece]


def window(count: int, around: int, size: int) -> range:
    """Return the page of `size` indices that holds `around`."""
    start = min(around // size * size, max(0, count - size))
    return range(start, min(count, start + size))


def added(values: Array, parts_of: Callable[[int], Parts], around: int = 0) -> Parts:
    """Write out a sum. A long one shows a few of its terms, and the total of the others."""
    shown = window(len(values), around, MOST_TERMS - (len(values) > MOST_TERMS))
    parts: Parts = [part for index in shown for part in (" + ", *parts_of(index))][1:]
    if len(shown) < len(values):
        others = values[: shown.start].sum() + values[shown.stop :].sum()
        parts += [" + ", Term(name=f"{len(values) - len(shown):,} more", value=others)]
    return parts


def as_numpy(formula: str, **names: str) -> str:
    """Translate a formula into NumPy, with these names for its letters."""
    code = re.sub(r"(.+) if (.+), else (.+)", r"where(\2, \1, \3)", formula)
    for ours, theirs in {"·": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}.items():
        code = code.replace(ours, theirs)
    code = re.sub(r"([a-z]+)\(", r"np.\1(", code.replace("ln(", "log(").replace("max(", "maximum("))
    return re.sub(r"\b[A-Za-z]\b", lambda letter: names.get(letter[0], letter[0]), code)
