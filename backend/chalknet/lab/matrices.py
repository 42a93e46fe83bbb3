"""Lists of numbers from a request, as arrays of a known shape."""

from collections.abc import Sequence

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.parameters import Layer
from chalknet.lab.errors import RefusedError


def as_matrix(rows: Sequence[Sequence[float]], what: str, width: int | None = None) -> Array:
    """Return the rows as a float64 matrix. Without a width, the first row sets it."""
    expected = len(rows[0]) if width is None else width
    if expected == 0:
        raise RefusedError(f"{what}: the first row is empty.")
    for number, row in enumerate(rows, start=1):
        if len(row) != expected:
            raise RefusedError(
                f"{what}: expected {expected} number{'s' * (expected != 1)} in each row, "
                f"but row {number} has {len(row)}."
            )
    return np.array(rows, dtype=np.float64)


def check_paired(inputs: Array, targets: Array) -> None:
    """Refuse inputs and targets that differ in their number of rows."""
    if len(inputs) != len(targets):
        raise RefusedError(
            f"Expected one row of targets for each of the {len(inputs)} rows of inputs, "
            f"but got {len(targets)}."
        )


def as_weights(rows: Sequence[Sequence[float]], layer: Layer, number: int) -> Array:
    """Return a layer's weights, if they have its shape."""
    weights = as_matrix(rows, f"Layer {number} weights")
    if weights.shape != (layer.inputs, layer.units):
        raise RefusedError(
            f"Layer {number} weights: expected {layer.inputs} × {layer.units} (one row per input, "
            f"one column per unit), but got {weights.shape[0]} × {weights.shape[1]}."
        )
    return weights


def as_biases(values: Sequence[float], layer: Layer, number: int) -> Array:
    """Return a layer's biases, if there is one per unit."""
    if len(values) != layer.units:
        raise RefusedError(
            f"Layer {number} biases: expected {layer.units}, one per unit, but got {len(values)}."
        )
    if layer.bias == "none" and any(values):
        raise RefusedError(f'Layer {number} has bias "none", so its biases can only be 0.')
    return np.array(values, dtype=np.float64)
