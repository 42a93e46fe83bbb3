"""From a table and a choice of columns to rows that a network can learn from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from chalknet.arrays import Array
from chalknet.data.dataset import Dataset, Task, axes_around, class_targets, split
from chalknet.data.scaling import Field, fitted
from chalknet.data.table import Cell, Column, Table, as_cell, first_few, folded

CLASS_NAME = re.compile(r"(.*[ _.])?(class|label|species|category|type|digit|diagnosis)")
TARGET_NAME = re.compile(r"target|y|out|output|outcome|label|class|species|digit|diagnosis")
MOST_NUMBERED_CLASSES = 20
MOST_NAMED = 6


def proposed_target(table: Table) -> int:
    """Return the column that is named like a target, or else the last one of use."""
    everything = range(len(table.columns))
    usable = [index for index in everything if not table.columns[index].left_out] or [*everything]
    named = [index for index in usable if TARGET_NAME.fullmatch(folded(table.columns[index].name))]
    return (named or usable)[-1]


def proposed_task(table: Table, index: int) -> Literal["classes", "regression"]:
    """Numbers are classes if there are two, or if they repeat and count from 0 or 1."""
    column, values = table.columns[index], table.values[index]
    if column.type != "number":
        return "classes"
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) < 2 or (distinct % 1).any():
        return "regression"
    few = len(distinct) <= min(MOST_NUMBERED_CLASSES, len(known) / 2)
    counts = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
    named = CLASS_NAME.fullmatch(folded(column.name))
    return "classes" if len(distinct) == 2 or (few and counts) or named else "regression"


def classes_of(table: Table, target: int) -> tuple[tuple[Cell, ...], Array]:
    """Return the target's classes, and the class of each row that has one."""
    values, levels = table.values[target], table.columns[target].levels
    distinct, classes = np.unique(values[~np.isnan(values)], return_inverse=True)
    return tuple(as_cell(value, levels) for value in distinct), classes


def table_dataset(
    table: Table,
    inputs: Sequence[int],
    target: int,
    as_classes: bool,
    test_fraction: float,
    rng: np.random.Generator,
) -> Dataset:
    """Split first, and only then work out how to fill and scale."""
    labelled = ~np.isnan(table.values[target])
    rows = table.values[list(inputs)].T[labelled]
    name, columns = table.columns[target].name, [table.columns[index] for index in inputs]
    task: Task = "regression"
    targets = table.values[target, labelled, None].astype(np.float64)
    if as_classes:
        names, classes = classes_of(table, target)
        task = "classes" if len(names) > 2 else "binary"
        targets = class_targets(classes, len(names))
    axes = axes_around(rows, margin=0.06)
    for index, column in enumerate(columns):
        if column.levels:
            axes[index] = -0.499, len(column.levels) - 0.501

    dataset = split(rows, targets, task, axes, test_fraction, rng)
    training = slice(dataset.train_rows)
    if table.image_side:  # one scale for all, or the rare ink near an edge would count the most
        brightest = float(dataset.inputs[training].max()) or 1.0
        fields = [Field(column.name, scale=brightest) for column in columns]
    else:
        by_column = zip(columns, dataset.inputs[training].T, strict=True)
        fields = [fitted(column.name, column.levels, values) for column, values in by_column]
    outcome = Field(name, names) if as_classes else fitted(name, (), dataset.targets[training])
    return replace(
        dataset,
        title=table.name,
        fields=tuple(fields),
        outcomes=(outcome,),
        notes=_notes(table, [*inputs, target], rows),
        image_side=table.image_side,
    )


def picture_dataset(table: Table, test_fraction: float, rng: np.random.Generator) -> Dataset:
    """Learn three colours from the position. Positions become −1 to 1, and colours 0 to 1."""
    positions, colours = table.values[:2].T, table.values[2:].T
    axes = axes_around(positions, margin=0.0)
    half, names = float(positions.max()) / 2, [column.name for column in table.columns]
    middles = zip(names[:2], axes.mean(axis=1).tolist(), strict=True)
    return replace(
        split(positions, colours, "regression", axes, test_fraction, rng),
        title=table.name,
        fields=tuple(Field(name, (), middle, middle, half) for name, middle in middles),
        outcomes=tuple(Field(name, scale=255.0) for name in names[2:]),
        picture=table.picture,
    )


def as_table(dataset: Dataset) -> Table:
    """Return the columns that a network kept, for when their table is gone."""
    inputs, targets = dataset.unsplit()
    columns = [_column(field) for field in (*dataset.fields, *dataset.outcomes)]
    if dataset.task != "regression":
        (outcome,) = dataset.outcomes
        targets = targets.argmax(axis=1) if dataset.task == "classes" else targets[:, 0].astype(int)
        if not any(isinstance(level, str) for level in outcome.levels):
            columns[-1], targets = Column(outcome.name), np.array(outcome.levels)[targets]
    values = np.column_stack([inputs, targets]).T
    return Table(dataset.title, tuple(columns), values, (), dataset.picture, dataset.image_side)


def _column(field: Field) -> Column:
    return Column(field.name, "category" if field.levels else "number", (*map(str, field.levels),))


def _notes(table: Table, used: list[int], rows: Array) -> tuple[str, ...]:
    notes = []
    if unlabelled := table.rows - len(rows):
        notes.append(f"Rows left out for having no {table.columns[used[-1]].name}: {unlabelled:,}.")
    unused = sorted(set(range(len(table.columns))) - set(used))
    reasons = (table.columns[index] for index in unused)
    if left_out := [f"{each.name} ({each.left_out or 'not chosen'})" for each in reasons]:
        notes.append(f"Columns left out: {first_few(left_out, MOST_NAMED)}.")
    gaps = zip(used, np.isnan(rows).sum(axis=0), strict=False)
    if filled := [f"{table.columns[index].name} ({count:,})" for index, count in gaps if count]:
        notes.append(
            f"Missing cells filled from the training rows: {first_few(filled, MOST_NAMED)}."
        )
    return tuple(notes)
