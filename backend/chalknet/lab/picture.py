"""What a watcher sees of a network at one moment, as small arrays.

Maps are worked out in float32 and rounded to a byte, which is plenty for a colour. Whatever is read
as a number stays in the network's own precision.
"""

from functools import lru_cache

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.parameters import Parameters
from chalknet.engine.passes import activations, forward
from chalknet.lab.network import Run
from chalknet.lab.probes import over_grid
from chalknet.lab.problem import Problem
from chalknet.lab.timeline import as_history, history_row

MOST_DRAWN = 10  # a wider layer shows only its first few neurons, and a heat map of its weights
DRAWN_WHEN_WIDE = 6
HEAT_MAP_SIDE = 32
MOST_POINTS = 1500
MOST_TABLE_ROWS = 8
CHART_POINTS = 160
MAP_STRIDE = 4  # a neuron's map takes every fourth line of the surface's grid
IMAGE_ROWS = 400
GRID_WORK = 200_000_000


def drawn(units: int) -> int:
    """Return how many neurons of a layer get a picture."""
    return units if units <= MOST_DRAWN else DRAWN_WHEN_WIDE


@lru_cache(maxsize=256)
def sampled(count: int, most: int) -> Array:
    """Return every index, or as many as allowed, spread evenly."""
    indexes = np.linspace(0, count - 1, min(count, most)).round().astype(int)
    indexes.flags.writeable = False
    return indexes


@lru_cache(maxsize=32)
def _on_the_neurons_maps(across: int, up: int) -> Array:
    index = np.arange(up * across)
    return (index // across % MAP_STRIDE == 0) & (index % across % MAP_STRIDE == 0)


def table_rows(problem: Problem) -> Array:
    """Return the rows to list one by one: those of a truth table, or of a few rows of one's own."""
    dataset = problem.dataset
    few = dataset.rows <= MOST_TABLE_ROWS and dataset.width + dataset.outputs <= 5
    few &= not dataset.outcomes
    return np.argsort(dataset.order) if few else np.arange(0)


def output_colouring(problem: Problem) -> tuple[float, float]:
    """Return the output that is drawn white, and how far from it the colour is full."""
    if problem.dataset.task == "regression":
        scaling = problem.dataset.target_scaling
        centre = float(scaling.centre[0]) if scaling else 0.0
        return centre, float(np.abs(problem.dataset.targets - centre).max()) or 1.0
    return problem.threshold, 1.0 - problem.threshold


def resolution(problem: Problem, running: bool, crowded: bool) -> int:
    """Return the grid's side: finer when still, coarser for a large network or a full room."""
    if problem.dataset.width == 1:
        return 257
    side = (49 if crowded else 65) if running else 129
    if problem.dataset.picture:
        side = 97 if running else 193
    while side > 17 and side * side * problem.work_per_row > GRID_WORK * (1 if running else 3):
        side = side // 2 + 1
    return side


def paint(run: Run, running: bool, side: int) -> dict[str, Array]:
    """Return the arrays of one picture. Row 0 of a map is the lowest y."""
    problem = run.problem
    images = problem.dataset.image_side
    arrays = _image_maps(run, images) if images else maps(run, side)
    for number, layer in enumerate(problem.layers, start=1):
        sources, units = sampled(layer.inputs, HEAT_MAP_SIDE), sampled(layer.units, HEAT_MAP_SIDE)
        weights, biases = run.parameters.weights[number - 1], run.parameters.biases[number - 1]
        arrays[f"weights{number}"] = weights.take(sources, 0).take(units, 1)
        arrays[f"biases{number}"] = biases[0]

    arrays["history"] = chart_rows(run)
    if not running:
        arrays["checkpoints"] = np.array([state.epoch for state in run.timeline.checkpoints], float)

    if len(rows := table_rows(problem)):
        outputs = arrays["table"] = activations(forward(run.parameters, problem.x[rows]))[-1]
        if problem.dataset.task != "regression":
            right = (problem.labels(outputs) == problem.true_labels[rows]).all(axis=1)
            arrays["table_right"] = right.astype(np.uint8)
    return arrays


def chart_rows(run: Run) -> Array:
    """Return enough of the history to draw, up to the furthest update."""
    history = run.timeline.history
    if len(history) > CHART_POINTS:
        history = history[np.arange(CHART_POINTS) * (len(history) - 1) // (CHART_POINTS - 1)]
    if run.last_state.updates > history[-1, 1]:
        history = np.vstack([history, as_history([history_row(run.last_state)])])
        history[-1, 0] += run.last_state.next_row / run.problem.dataset.train_rows
    return history


def maps(run: Run, side: int) -> dict[str, Array]:
    """Return the neurons' maps, and the output over a grid of this side."""
    problem = run.problem
    x, y = run.plane.grid(problem.dataset, side)
    vector = run.parameters.vector
    modest = bool(problem.dataset.fields) or np.abs(problem.dataset.axes).max() < 1e4
    if modest and np.abs(vector).max() < 1e9:
        vector = vector.astype(np.float32)  # beyond these sizes, float32 would spoil the picture
    on_map = _on_the_neurons_maps(len(x), len(y))

    neuron_pieces, output_pieces, done = [], [], 0
    for columns in over_grid(run, Parameters(problem.layers, vector), x, y):
        rows = np.flatnonzero(on_map[done : done + len(columns[0])])
        done += len(columns[0])
        neuron_pieces.append(np.hstack([a.take(rows, 0)[:, : drawn(a.shape[1])] for a in columns]))
        output_pieces.append(columns[-1])
    neurons, outputs = np.vstack(neuron_pieces).T, np.vstack(output_pieces)

    centre, scales = _colouring(problem, neurons)
    map_shape = (len(neurons), len(y[::MAP_STRIDE]), len(x[::MAP_STRIDE]))
    arrays = {
        "maps": _as_bytes((neurons - centre[:, None]) / scales[:, None]).reshape(map_shape),
        "scales": scales,
    }
    if len(y) == 1:
        arrays["curves"] = outputs[:, : drawn(outputs.shape[1])].T
    elif problem.dataset.picture:
        colours = np.nan_to_num(outputs).clip(0, 255).round().astype(np.uint8)
        arrays["painting"] = colours.reshape(len(y), -1)
    elif problem.picks_one_class:
        runner_up, best = np.sort(outputs, axis=1)[:, -2:].T
        arrays["winner"] = outputs.argmax(axis=1).astype(np.uint16).reshape(len(y), len(x))
        arrays["surface"] = _rooted_bytes((best - runner_up) / (2 * scales[-1])).reshape(
            len(y), len(x)
        )
    else:
        arrays["surface"] = _rooted_bytes((outputs[:, 0] - centre[-1]) / scales[-1]).reshape(
            len(y), -1
        )
    return arrays


def _image_maps(run: Run, side: int) -> dict[str, Array]:
    """Draw an input as its pixel, and a first-layer neuron as its weights.

    A later neuron has no weight for each pixel, so it shows which pixels rise and fall with it.
    """
    problem = run.problem
    x = problem.x[sampled(problem.dataset.train_rows, IMAGE_ROWS)]
    first, *later = (a[:, : drawn(a.shape[1])] for a in activations(forward(run.parameters, x)))
    images = np.vstack(
        [
            np.eye(drawn(x.shape[1]), x.shape[1]),
            run.parameters.weights[0].T[: first.shape[1]],
            *((a - a.mean(axis=0)).T @ x for a in later),
        ]
    )
    scales = np.nan_to_num(np.abs(images).max(axis=1))
    scales[scales == 0.0] = 1.0
    maps = _as_bytes(images / scales[:, None]).reshape(-1, side, side)[:, ::-1]
    return {"maps": maps, "scales": scales}


def _colouring(problem: Problem, neurons: Array) -> tuple[Array, Array]:
    """Return each drawn neuron's white value and full-colour distance."""
    centre = np.zeros(len(neurons))
    scales = np.nan_to_num(np.abs(neurons).max(axis=1)).astype(np.float64)
    scales[scales == 0.0] = 1.0
    end = drawn(problem.layers[0].inputs)
    if problem.dataset.fields:  # a held input is the same all over, and must not look extreme
        scales[:end] = np.maximum(scales[:end], 1.0)
    for layer in problem.layers:
        start, end = end, end + drawn(layer.units)
        if layer.activation.bounds:
            scales[start:end] = 1.0
    centre[start:], scales[start:] = output_colouring(problem)
    return centre, scales


def _rooted_bytes(values: Array) -> Array:
    """Send square roots, which spend a byte's few steps near zero, where the boundary is traced."""
    return _as_bytes(np.copysign(np.sqrt(np.abs(values)), values))


def _as_bytes(values: Array) -> Array:
    """Round −1…1 to −127…127, away from zero, so that each point keeps its side of the boundary."""
    size = np.fmax(np.minimum(np.abs(values), 1.0), 0.0)  # fmax turns NaN into 0
    return np.copysign(np.ceil(127 * size), values).astype(np.int8)
