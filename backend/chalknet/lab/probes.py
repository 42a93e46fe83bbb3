"""Questions to a network that change nothing: passes, predictions and surfaces."""

from collections.abc import Iterator

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.parameters import Parameters
from chalknet.engine.passes import Trace, activations, backward, forward, loss_of
from chalknet.lab.errors import RefusedError
from chalknet.lab.matrices import check_paired, check_width
from chalknet.lab.network import Run
from chalknet.lab.problem import Problem


def finite(values: Array) -> Array:
    """Return the values, unless one has overflowed."""
    if not np.isfinite(values).all():
        raise RefusedError(
            f"The numbers overflow {values.dtype} for these inputs. Use smaller inputs, or, if "
            "training blew up, rewind or reset the network."
        )
    return values


def _forward_values(trace: Trace) -> list[dict[str, Array]]:
    return [{"z": finite(z), "a": finite(a)} for _, z, a, _ in trace]


def forward_pass(run: Run, inputs: Array) -> list[dict[str, Array]]:
    """Return each layer's z and a."""
    return _forward_values(forward(run.parameters, run.problem.encode(inputs)))


def as_batch(problem: Problem, inputs: Array, targets: Array) -> tuple[Array, Array]:
    """Return a user's rows as the engine takes them, if they suit the network."""
    x = problem.encode(inputs)
    check_width(targets, "targets", problem.widths[-1])
    check_paired(inputs, targets)
    y = targets.astype(problem.spec.precision)
    if objection := problem.loss.objection(problem.layers[-1].activation, y):
        raise RefusedError(f"The loss {problem.loss.name} {objection}.")
    return x, y


def backward_pass(run: Run, inputs: Array, targets: Array) -> tuple[float, list[dict[str, Array]]]:
    """Return the loss, and each layer's z, a, delta and gradients."""
    problem = run.problem
    x, y = as_batch(problem, inputs, targets)
    trace = forward(run.parameters, x)
    delta, gradient = backward(run.parameters, trace, y, problem.loss, problem.penalty)
    layers = _forward_values(trace)
    for index, (layer, values) in enumerate(zip(problem.layers, layers, strict=True)):
        grad_biases = finite(gradient.biases[index][0])
        values["delta"] = finite(delta[index])
        values["grad_weights"] = finite(gradient.weights[index])
        values["grad_biases"] = np.zeros_like(grad_biases) if layer.bias == "none" else grad_biases
    return float(finite(loss_of(run.parameters, trace, y, problem.loss))), layers


def predict(run: Run, inputs: Array) -> tuple[Array, Array | None]:
    """Return the outputs, and for classes the labels that they stand for."""
    problem = run.problem
    pieces = (problem.encode(inputs[rows]) for rows in problem.pieces(0, len(inputs)))
    outputs = finite(np.vstack([activations(forward(run.parameters, x))[-1] for x in pieces]))
    if problem.dataset.task == "regression":
        return outputs, None
    labels = problem.labels(outputs).astype(np.int64)
    if not problem.picks_one_class and problem.dataset.targets.min() < 0:
        labels = 2 * labels - 1  # the user's own classes are −1 and 1
    return outputs, labels[:, 0] if labels.shape[1] == 1 else labels


def grid_axes(problem: Problem, resolution: int) -> tuple[Array, Array]:
    """Return evenly spaced values of the first two inputs. With one input, y is just [0]."""
    x, *y = (np.linspace(low, high, resolution) for low, high in problem.dataset.axes)
    return x, y[0] if y else np.zeros(1)


def encode_plane(problem: Problem, points: Array) -> Array:
    """Return what the first layer sees at points in the plane of the first two inputs."""
    inputs = np.tile(problem.dataset.centre, (len(points), 1))
    inputs[:, :2] = points[:, : inputs.shape[1]]
    return problem.encode(inputs)


def over_grid(
    problem: Problem, parameters: Parameters, x: Array, y: Array, sums: bool = False
) -> Iterator[list[Array]]:
    """Run the grid through, x changing fastest, and any further inputs held at their means.

    For each piece of the grid, yield the first layer's input and then every layer's a, or its z.
    """
    points = np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))])
    for rows in problem.pieces(0, len(points)):
        seen = encode_plane(problem, points[rows]).astype(parameters.vector.dtype, copy=False)
        yield [seen, *(z if sums else a for _, z, a, _ in forward(parameters, seen))]


def surface(
    run: Run, resolution: int, layer: int, units: slice, sums: bool
) -> tuple[Array, Array, Array]:
    """Return x, y and the values of some neurons, where values[i][j] belongs to (x[j], y[i])."""
    x, y = grid_axes(run.problem, resolution)
    pieces = over_grid(run.problem, run.parameters, x, y, sums)
    values = np.vstack([columns[layer][:, units].copy() for columns in pieces])
    return x, y, finite(values).reshape(len(y), len(x), -1)
