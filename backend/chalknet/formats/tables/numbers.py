"""Numbers as people write them: with a decimal point or comma, grouped thousands, % or a currency.

A whole column is one string, with a NUL around each cell, so that a pattern runs over it at once.
"""

import re
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from chalknet.arrays import Array

Mark: TypeAlias = Literal["point", "comma"]

MISSING = ("NA", "N/A", "na", "n/a", "?", "NaN", "nan", "NULL", "null", "#N/A", "<NA>")
# Among categories, these may well be names.
MISSING_NUMBER = ("none", "missing", "n.a.", "-", "–", "—", "--", ".", "#DIV/0!", "#VALUE!")
UNITS = "%$€£¥"
GROUPING = " \u00a0\u202f'’"


def _number(mark: str, other: str) -> str:
    sign, unit = "[-+−]?", f"(?:[{UNITS}]\\s?)?"
    whole = f"(?:[1-9][0-9]{{0,2}}(?:[{other}{GROUPING}][0-9]{{3}})++(?![0-9])|[0-9]++)"
    digits = f"(?:{whole}(?:[{mark}][0-9]*+)?|[{mark}][0-9]++)(?:[eE][-+−]?[0-9]++)?"
    plain = f"-?[0-9]++(?:[{mark}][0-9]++)?"  # tried first, since it is quick and most cells fit
    return f"(?:{plain}|\\s*+(?:{sign}{unit}|{unit}{sign}){digits}\\s*+{unit}\\s*+)"


_NUMBER: dict[Mark, str] = {"point": _number(".", ","), "comma": _number(",", ".")}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))
# Matches each cell that is neither empty nor a number.
STRAY = {mark: re.compile(f"\0(?!{number}\0)([^\0]+)") for mark, number in _NUMBER.items()}
_DROPPED = dict.fromkeys(UNITS + GROUPING, "") | {"−": "-"}
_TO_PYTHON: dict[Mark, dict[str, str]] = {
    "point": _DROPPED | {",": ""},
    "comma": {".": "", ",": "."} | _DROPPED,
}


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either mark."""
    return _ANY_NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Tell whether a cell holds something, and no number."""
    cell = cell.strip()
    return bool(cell) and cell not in MISSING + MISSING_NUMBER and not is_number(cell)


def gaps(words: Sequence[str], any_case: bool) -> re.Pattern[str]:
    """Return a pattern for the cells that hold only spaces, or one of these words."""
    choices = "|".join(map(re.escape, words))
    initials = "".join(re.escape(word[0]) for word in words)
    pattern = f"\0(?=[\\s{initials}])\\s*+({choices}|)\\s*+(?=\0)"
    return re.compile(pattern, re.IGNORECASE if any_case else 0)


def as_numbers(column: str, mark: Mark) -> Array:
    """Convert a column without strays. An empty cell becomes NaN."""
    for written, python in _TO_PYTHON[mark].items():
        column = column.replace(written, python)
    filled = column.replace("\0\0", "\0nan\0").replace("\0\0", "\0nan\0")
    return np.fromiter(map(float, filled[1:-1].split("\0")), np.float64)
