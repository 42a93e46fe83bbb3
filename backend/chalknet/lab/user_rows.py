"""Rows that a user gives in a table's own units and names, as the numbers that its data holds."""

import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chalknet.arrays import Array
from chalknet.data.dataset import Dataset, class_targets
from chalknet.data.scaling import Field
from chalknet.data.table import folded, plain_number
from chalknet.lab.errors import RefusedError
from chalknet.lab.resolve_table import listed

BLANK = (None, "", "NA", "?")


def read_rows(fields: Sequence[Field], rows: list[Any] | Array, what: str) -> Array:
    """Take each row as a list in the fields' order, or as an object. null is a missing cell."""
    if isinstance(rows, np.ndarray):
        if rows.shape[1] == len(fields) and not any(field.levels for field in fields):
            return rows
        rows = rows.tolist()
    if len(fields) > 1 and not isinstance(rows[0], list | dict):
        raise RefusedError(f"{what}: expected a list of rows, even for one row.")
    lists = [_as_list(fields, row, f"{what}[{index}]") for index, row in enumerate(rows)]
    by_column = zip(fields, zip(*lists, strict=True), strict=True)
    return np.column_stack([read_cells(field, cells, what) for field, cells in by_column])


def read_targets(dataset: Dataset, rows: list[Any]) -> Array:
    """Take numbers in their own units, or classes by name or as one-hot rows."""
    fields, outputs = dataset.outcomes, dataset.outputs
    one_hot = dataset.task == "classes" and isinstance(rows[0], list | np.ndarray)
    if one_hot and len(rows[0]) == outputs:
        fields = tuple(Field(str(name)) for name in fields[0].levels)
    values = read_rows(fields, rows, "targets")
    if np.isnan(values).any():
        raise RefusedError("targets: a target cannot be missing.")
    return class_targets(values[:, 0], len(fields[0].levels)) if fields[0].levels else values


def _as_list(fields: Sequence[Field], row: Any, what: str) -> list[Any]:
    if isinstance(row, Mapping):
        with suppress(KeyError):
            return [row[field.name] for field in fields]
        cells = {folded(name): cell for name, cell in row.items()}
        if absent := [field.name for field in fields if folded(field.name) not in cells]:
            raise RefusedError(f"{what} has no {listed(absent)}. For a missing cell, give null.")
        return [cells[folded(field.name)] for field in fields]
    row = row if isinstance(row, list) else [row]
    if len(row) != len(fields):
        names = listed([field.name for field in fields])
        raise RefusedError(f"{what}: expected {len(fields)} values, {names}, but got {len(row)}.")
    return row


def read_cells(field: Field, cells: Sequence[Any], what: str) -> Array:
    """Return one column: numbers, or places among the levels, with NaN where a cell is missing."""
    if not field.levels:
        with suppress(TypeError, ValueError, OverflowError):
            values = np.fromiter(cells, np.float64, len(cells))
            if np.isfinite(values).all():
                return values
    levels = {folded(str(level)): place for place, level in enumerate(field.levels)}

    def read(cell: Any) -> float:
        text = str(plain_number(cell) if isinstance(cell, float) else cell)
        if cell is not None and folded(text) in levels:
            return levels[folded(text)]
        if cell in BLANK:
            return np.nan
        with suppress(TypeError, ValueError, OverflowError):
            if not levels and np.isfinite(number := float(cell)):
                return number
        expected = f"one of {listed(field.levels)}" if levels else "a finite number"
        raise RefusedError(
            f"{what}: for “{field.name}”, expected {expected}, but got {reprlib.repr(cell)}."
        )

    return np.array([read(cell) for cell in cells], np.float64)
