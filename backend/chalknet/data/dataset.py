"""Rows of inputs and targets, split into a training part and a test part."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from chalknet.arrays import Array

# binary: each target column is a yes or a no.  classes: one column per class, one of them marked.
Task: TypeAlias = Literal["binary", "classes", "regression"]
Range: TypeAlias = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Dataset:
    """The training rows come first, then the test rows."""

    inputs: Array  # (rows, inputs), in the user's own units
    targets: Array  # (rows, outputs)
    order: Array  # where each row stood before the split
    train_rows: int
    task: Task
    axes: tuple[Range, ...]  # what to draw of the first one or two inputs

    @property
    def rows(self) -> int:
        return len(self.inputs)

    @property
    def width(self) -> int:
        return int(self.inputs.shape[1])

    @property
    def outputs(self) -> int:
        return int(self.targets.shape[1])

    @cached_property
    def centre(self) -> Array:
        """The mean training row."""
        return self.inputs[: self.train_rows].mean(axis=0)

    def unsplit(self) -> tuple[Array, Array]:
        """Return the inputs and targets in their first order."""
        back = np.argsort(self.order)
        return self.inputs[back], self.targets[back]


def split(
    inputs: Array,
    targets: Array,
    task: Task,
    axes: tuple[Range, ...],
    test_fraction: float,
    rng: np.random.Generator,
) -> Dataset:
    """Hold back a share of the rows for testing. Both parts keep their order.

    The rows are lined up by class and cut into equal stretches, and one row of each is drawn. So
    every class gives its share, and no long stretch of a spiral arm goes missing from training.
    """
    rows = len(inputs)
    test_rows = min(round(rows * test_fraction), rows - 1)
    lined_up = np.arange(rows) if task == "regression" else np.lexsort(targets.T)
    edges = np.arange(test_rows + 1) * rows // max(1, test_rows)
    held_back = np.zeros(rows, bool)
    held_back[lined_up[rng.integers(edges[:-1], edges[1:])]] = True
    order = np.argsort(held_back, kind="stable")
    return Dataset(inputs[order], targets[order], order, rows - test_rows, task, axes)


def infer_task(targets: Array) -> Task:
    """Targets that are all 0 or 1, or all −1 or 1, are classes. Anything else is a number."""
    marked = targets == 1.0
    if not ((marked | (targets == 0.0)).all() or (marked | (targets == -1.0)).all()):
        return "regression"
    one_hot = targets.shape[1] > 1 and (marked.sum(axis=1) == 1).all()
    return "classes" if one_hot else "binary"


def axes_around(inputs: Array) -> tuple[Range, ...]:
    """Return ranges that hold the first two inputs with a margin."""
    ranges = []
    for column in inputs.T[:2]:
        low, high = float(column.min()), float(column.max())
        margin = 0.15 * (high - low) or max(1.0, 0.5 * abs(low))
        ranges.append((low - margin, high + margin))
    return tuple(ranges)
