"""A second opinion on the backward pass, from the definition of a derivative.

Nudge one parameter up and down by h, and see how the loss changes:
(loss(w + h) − loss(w − h)) / 2h. All the nudged networks run as one stack.
"""

from collections.abc import Sequence

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.losses import Loss
from chalknet.engine.parameters import Parameters
from chalknet.engine.passes import forward, loss_of
from chalknet.engine.regularization import Penalty

NUDGE = 1e-6


def central_differences(
    parameters: Parameters,
    x: Array,
    y: Array,
    loss: Loss,
    penalty: Penalty | None = None,
    masks: Sequence[Array | None] | None = None,
) -> Array:
    """Estimate the gradient of the loss plus the penalty, in float64."""

    def cost(vectors: Array) -> Array:
        stack = Parameters(parameters.layers, vectors)
        losses = loss_of(stack, forward(stack, x, masks), y, loss)
        return losses + penalty.value(stack.all_weights) if penalty else losses

    nudges = NUDGE * np.eye(parameters.vector.size)  # row k nudges parameter k
    return (cost(parameters.vector + nudges) - cost(parameters.vector - nudges)) / (2.0 * NUDGE)


def max_relative_error(gradient: Array, estimate: Array) -> float:
    """Compare two gradients. Tiny entries are mostly rounding, so the divisor has a floor."""
    size = np.maximum(np.abs(gradient) + np.abs(estimate), 1e-3)
    return float((np.abs(gradient - estimate) / size).max())
