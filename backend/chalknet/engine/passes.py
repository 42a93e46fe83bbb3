"""The forward pass and the backward pass.

Training, the pictures and every number on the page come from these two functions. Neither changes
the network: each returns a trace of what it worked out.

`dot(A, B)` is the matrix product A @ B, and `A.mT` is A transposed. Both work on the last two axes,
so the same lines also run a stack of networks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.losses import Loss
from chalknet.engine.parameters import Parameters
from chalknet.engine.regularization import NO_PENALTY, Penalty


@dataclass(slots=True)
class ForwardTrace:
    """What the forward pass worked out. Each list has one entry per layer."""

    x: list[Array]  # (P, N) what the layer received
    z: list[Array]  # (P, M) its weighted sums
    a: list[Array]  # (P, M) its activations
    masks: Sequence[Array | None]  # (P, M) its dropout, if any


@dataclass(slots=True)
class BackwardTrace:
    """What the backward pass worked out."""

    delta: list[Array]  # (P, M) ∂loss/∂z, one entry per layer
    gradient: Parameters


def forward(
    parameters: Parameters, x: Array, masks: Sequence[Array | None] | None = None
) -> ForwardTrace:
    """Send the rows of x through the layers. Without masks, no neuron is dropped."""
    trace = ForwardTrace([], [], [], masks or [None] * len(parameters.layers))
    dot = matrix_product(parameters)
    for index, layer in enumerate(parameters.layers):
        z = dot(x, parameters.weights[index])  # (P, N) @ (N, M) → (P, M)
        z += parameters.biases[index]  # the same (1, M) biases for every row
        a = layer.activation.apply(z)

        trace.x.append(x)
        trace.z.append(z)
        trace.a.append(a)
        mask = trace.masks[index]
        x = a if mask is None else a * mask
    return trace


def backward(
    parameters: Parameters,
    trace: ForwardTrace,
    y: Array,
    loss: Loss,
    penalty: Penalty = NO_PENALTY,
    out: Parameters | None = None,
) -> BackwardTrace:
    """Work out how the loss depends on every parameter, from the last layer to the first.

    The gradient is written into `out`, if given, so that a training loop can reuse one vector.
    """
    layers, x, z, a = parameters.layers, trace.x, trace.z, trace.a
    if y.shape[-2:] != a[-1].shape[-2:]:
        raise ValueError(f"Targets of shape {y.shape} do not match outputs of shape {a[-1].shape}.")
    gradient = out or parameters.zeros_like()
    dot = matrix_product(parameters)
    ones = row_of_ones(y.shape[-2], a[-1].dtype)

    delta = loss.delta(layers[-1].activation, z[-1], a[-1], y)
    deltas = [delta]
    for index in range(len(layers) - 1, -1, -1):
        # A weight is to blame by its input times its neuron's delta, summed over the rows.
        # A bias is a weight whose input is always 1.
        dot(x[index].mT, delta, out=gradient.weights[index])  # (N, P) @ (P, M) → (N, M)
        dot(ones, delta, out=gradient.biases[index])  # (1, P) @ (P, M) → (1, M)
        if index == 0:
            break

        # Each neuron below collects the deltas that it feeds, each through its weight.
        below = index - 1
        grad_a = dot(delta, parameters.weights[index].mT)  # (P, M) @ (M, N) → (P, N)
        mask = trace.masks[below]
        if mask is not None:
            grad_a *= mask
        delta = layers[below].activation.backward(z[below], a[below], grad_a)
        deltas.append(delta)

    penalty.add_gradient(parameters.all_weights, gradient.all_weights)
    return BackwardTrace(deltas[::-1], gradient)


def loss_of(parameters: Parameters, trace: ForwardTrace, y: Array, loss: Loss) -> Array:
    """Return the loss of a forward pass, without any penalty."""
    return loss.value(parameters.layers[-1].activation, trace.z[-1], trace.a[-1], y)


def matrix_product(parameters: Parameters) -> Callable[..., Array]:
    """Return `@` as a function. On small matrices `dot` is twice as fast, but it takes no stack."""
    return np.ndarray.dot if parameters.vector.ndim == 1 else np.matmul


@lru_cache(maxsize=16)
def row_of_ones(length: int, dtype: np.dtype) -> Array:
    """Return a (1, length) matrix of ones, made once for each batch size."""
    return np.ones((1, length), dtype)
