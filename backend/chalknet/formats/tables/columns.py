"""What each column holds: numbers, categories or text."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from chalknet.arrays import Array
from chalknet.data.dataset import LARGEST
from chalknet.data.table import Column, folded
from chalknet.formats.tables import numbers
from chalknet.formats.tables.layout import tidy
from chalknet.formats.tables.numbers import MISSING, MISSING_NUMBER, STRAY, UNITS, Mark
from chalknet.formats.tables.options import ReadOptions, quoted
from chalknet.lab.errors import RefusedError

MOST_CATEGORIES = 100
FEW_VALUES = 12
POSTCODE = re.compile("\0 *0[0-9]{4,} *\0")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(\d{{1,4}}([-./])\d\d?\2\d{{1,4}}|\d\d?[-. ]+{_MONTH}[-., ]+\d{{2,4}}"
    rf"|{_MONTH}\.? \d\d?,? \d{{4}})([t, ]+\d\d?:\d\d.*)?"
)


@dataclass
class ColumnReader:
    """Reads the columns of one table. They share a decimal mark and the words for missing."""

    options: ReadOptions
    separator: str | None
    lines: list[int]
    notes: list[str]
    _words_for_missing: set[str] = field(default_factory=set)

    def read(self, names: list[str], texts: list[str]) -> tuple[list[Column], Array]:
        """Return the columns, and their values with a row for each."""
        forced = {folded(name) for name in self.options.categories}
        if unknown := forced - set(map(folded, names)):
            raise RefusedError(f"categories: the table has no column {quoted(min(unknown))}.")
        no_number = numbers.gaps([*self.options.missing, *MISSING, *MISSING_NUMBER], any_case=True)
        numeric: dict[int, tuple[str, list[Mark]]] = {}
        for index, text in enumerate(texts):
            if folded(names[index]) not in forced and not POSTCODE.search(text):
                blanked = no_number.sub("\0", text)
                if marks := self._marks(names[index], blanked):
                    numeric[index] = blanked, marks
                    if len(blanked) < len(text):
                        self._words_for_missing.update(no_number.findall(text))
        certain = {
            marks[0] for text, marks in numeric.values() if len(marks) == 1 and _marked(text)
        }

        columns, values = [], np.empty((len(names), len(self.lines)))
        commas = False
        for index, name in enumerate(names):
            if index in numeric:
                text, marks = numeric.pop(index)
                mark = marks[0] if len(marks) == 1 else self._either_mark(name, text, certain)
                commas |= mark == "comma" and _marked(text)
                column, values[index] = Column(name), self._numbers(name, text, mark)
            else:
                column, values[index] = self._levels(name, texts[index], folded(name) in forced)
            columns.append(column)
        if commas:
            self.notes.append("Numbers were read with a decimal comma.")
        if words := sorted(self._words_for_missing - {""}):
            self.notes.append(f"These count as missing cells: {', '.join(map(quoted, words))}.")
        return columns, values

    def _place(self, name: str, text: str, found: re.Match[str]) -> str:
        start = text.rindex("\0", 0, found.start() + 1)
        cell = text[start + 1 : text.index("\0", start + 1)]
        line = self.lines[text.count("\0", 0, start)]
        return f"Line {line:,} has {quoted(cell)} in the column {quoted(name)}"

    def _marks(self, name: str, text: str) -> list[Mark]:
        """Return the decimal marks with which every cell is a number. Refuse a near miss."""
        tried = [self.options.decimal] if self.options.decimal else [*STRAY][: 1 + _marked(text)]
        if marks := [mark for mark in tried if not STRAY[mark].search(text)]:
            return marks
        mark = min(tried, key=lambda each: len(STRAY[each].findall(text)))
        strays, found = STRAY[mark].findall(text), STRAY[mark].search(text)
        cells = Counter(filter(None, text.split("\0")))
        assert found
        place, share = self._place(name, text, found), len(strays) / cells.total()
        if all(map(numbers.is_number, strays)):
            raise RefusedError(
                f"{place}, where a decimal {mark} is expected. Use one mark for all."
            )
        # Many rows of "5+" beside 1 to 4 are categories. One "abc" among numbers is a slip.
        varied = len(cells) > FEW_VALUES
        rare = len(strays) <= max(2, cells.total() / 100)
        if (share <= 0.1 and varied) or (share <= 0.25 and rare):
            raise RefusedError(
                f"{place}, which otherwise holds numbers. Correct it, name it in the option "
                "missing, or name the column in the option categories."
            )
        if share <= 0.5:
            self.notes.append(f"{place}, so that column is not read as numbers.")
        return []

    def _either_mark(self, name: str, text: str, certain: set[Mark]) -> Mark:
        """Decide between 1.234 and 1234 by the file's other columns, or else ask."""
        has_comma = "," in text
        if not has_comma and self.separator in (",", None):
            return "point"
        if len(certain) == 1:
            return min(certain)
        all_alike = not re.search("\0[^\0.]+\0", text)
        if not has_comma and self.separator != ";" and all_alike:
            return "point"
        found = re.search("[.,]", text)
        assert found
        raise RefusedError(
            f"{self._place(name, text, found)}, where {quoted(found[0])} could mark decimals or "
            "thousands. Set the option decimal to point or comma."
        )

    def _numbers(self, name: str, text: str, mark: Mark) -> Array:
        values = numbers.as_numbers(text, mark)
        if (too_large := np.abs(values) > LARGEST).any():
            line = self.lines[too_large.argmax()]
            raise RefusedError(
                f"Line {line:,} has a number in the column {quoted(name)} that is too large to "
                f"compute with. The limit is {LARGEST:g}."
            )
        if units := [unit for unit in UNITS if unit in text]:
            other = re.search(f"\0[^\0{re.escape(units[0])}]+\0", text)
            if other and (len(units) > 1 or units == ["%"]):
                raise RefusedError(
                    f"{self._place(name, text, other)}, where other cells are in {units[0]}. "
                    "Use one unit for all."
                )
            self.notes.append(f"The column {quoted(name)} was read without its {units[0]} sign.")
        return values

    def _levels(self, name: str, text: str, forced: bool) -> tuple[Column, Array]:
        no_level = numbers.gaps([*self.options.missing, *MISSING], any_case=False)
        self._words_for_missing.update(no_level.findall(text))
        cells = no_level.sub("\0", text)[1:-1].split("\0")
        counts = Counter(filter(None, cells))
        keys = {cell: folded(tidy(cell)) for cell in counts}
        spellings: dict[str, str] = {}
        merged = []
        for cell, _ in counts.most_common():
            usual = spellings.setdefault(keys[cell], cell)
            if usual is not cell and tidy(usual) != tidy(cell):
                merged.append(f"{quoted(cell)} as {quoted(usual)}")
        places = {key: place for place, key in enumerate(sorted(spellings))}
        codes = {cell: float(places[key]) for cell, key in keys.items()} | {"": np.nan}
        values = np.fromiter(map(codes.__getitem__, cells), np.float64, len(cells))
        levels = tuple(tidy(spellings[key]) for key in places)

        if not forced and levels and all(map(DATE.fullmatch, places)):
            return Column(name, "text", levels, left_out="dates"), values
        mostly_new = len(levels) > FEW_VALUES and 2 * len(levels) > counts.total()
        all_new = len(levels) == counts.total() > 4
        if not forced and (len(levels) > MOST_CATEGORIES or mostly_new or all_new):
            return Column(name, "text", levels, left_out="free text"), values
        if merged:
            more = f", and {len(merged) - 3} more" if len(merged) > 3 else ""
            self.notes.append(f"The column {quoted(name)} reads {', '.join(merged[:3])}{more}.")
        return Column(name, "category", levels), values


def _marked(text: str) -> bool:
    return "." in text or "," in text
