"""From a table's own units to what a network sees, and back.

A number is filled with its mean where it is missing, and becomes (value − mean) / spread. A
category is filled with its most common level, and becomes one input per level: 1 for its own, and
0 for the others. Means, spreads and levels' counts come from the training rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalknet.arrays import Array
from chalknet.data.table import Cell


@dataclass(frozen=True)
class Field:
    """One input or target. The field names are part of the stored format."""

    name: str
    levels: tuple[Cell, ...] = ()
    fill: float = 0.0
    centre: float = 0.0
    scale: float = 1.0


def fitted(name: str, levels: tuple[Cell, ...], training: Array) -> Field:
    """Work out a column's filling and scaling from its values in the training rows."""
    known = training[~np.isnan(training)].astype(np.float64)
    if known.size == 0:
        return Field(name, levels)
    if levels:
        return Field(name, levels, fill=float(np.bincount(known.astype(int)).argmax()))
    mean = float(known.mean())
    spread = float(known.std()) if known.max() > known.min() else 0.0
    return Field(name, fill=mean, centre=mean, scale=spread or 1.0)


class Scaling:
    """Applies fields to rows. Each array has an entry for each value that the network sees."""

    def __init__(self, fields: Sequence[Field]) -> None:
        seen = [
            (column, level if field.levels else -1, field.fill, field.centre, field.scale)
            for column, field in enumerate(fields)
            for level in range(len(field.levels) or 1)
        ]
        self.column, self.level, self.fill, self.centre, self.scale = map(
            np.array, zip(*seen, strict=True)
        )
        self._one_hot = self.level >= 0

    def apply(self, rows: Array) -> Array:
        values = rows.take(self.column, axis=1).astype(np.float64, copy=False)
        np.copyto(values, self.fill, where=np.isnan(values))
        # A map's grid passes between two levels, and takes the nearer.
        values[:, self._one_hot] = np.rint(values[:, self._one_hot]) == self.level[self._one_hot]
        values -= self.centre
        values /= self.scale
        return values

    def undo(self, numbers: Array) -> Array:
        """Return numbers to their own units."""
        return numbers * self.scale + self.centre
