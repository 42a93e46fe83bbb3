"""What a teacher would point out, read from the network's real numbers."""

from collections.abc import Iterator

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.passes import Trace, activations, backward, forward
from chalknet.lab.metrics import score_name
from chalknet.lab.network import Run
from chalknet.lab.picture import sampled
from chalknet.lab.spec import Model

ROWS_CHECKED = 512
STEEPEST = {"tanh": 1.0, "sigmoid": 0.25}


class Hint(Model):
    """Something that holds the network back, and what to try."""

    kind: str
    layer: int | None = None
    message: str


def hints(run: Run) -> list[Hint]:
    """Return the hints that apply, the most basic cause first."""
    if run.diverged:
        return []
    problem = run.problem
    rows = sampled(problem.dataset.train_rows, ROWS_CHECKED)
    trace = forward(run.parameters, problem.x[rows])
    found = list(_dead_relus(run, trace))
    # A network that has learned its rows is saturated and has tiny gradients, and rightly so.
    score = run.state.metrics.train_score
    if score is None or score < 0.95:
        delta, _ = backward(run.parameters, trace, problem.y[rows], problem.loss)
        blocked = [*_identical_neurons(run), *_hidden_steps(run)]
        found = [*blocked, *found, *_saturation(run, trace)]
        if not blocked:
            found += _vanishing_gradients(delta)
        found = found or list(_too_small(run))
    return [*found, *_overfitting(run)]


def _identical_neurons(run: Run) -> Iterator[Hint]:
    hidden = zip(run.parameters.weights[:-1], run.parameters.biases, strict=False)
    for number, (weights, biases) in enumerate(hidden, start=1):
        incoming = np.vstack([weights, biases])
        if incoming.shape[1] > 1 and np.allclose(incoming, incoming[:, :1], rtol=1e-6, atol=0):
            yield Hint(
                kind="identical_neurons",
                layer=number,
                message=f"The {incoming.shape[1]} neurons of layer {number} are identical, so "
                "they act as one. Start from random weights to let them differ.",
            )
            return


def _hidden_steps(run: Run) -> Iterator[Hint]:
    for number, layer in enumerate(run.spec.layers[:-1], start=1):
        if layer.activation == "step":
            yield Hint(
                kind="no_gradient",
                layer=number,
                message=f"A step is flat, so no gradient reaches the weights of layer {number}. "
                "Set them by hand, or use sigmoid, which is a smooth step.",
            )


def _dead_relus(run: Run, trace: Trace) -> Iterator[Hint]:
    outputs = zip(run.spec.layers, activations(trace), strict=True)
    for number, (layer, a) in enumerate(outputs, start=1):
        dead = int((~a.any(axis=0)).sum()) if layer.activation == "relu" else 0
        if dead >= layer.units / 4:
            yield Hint(
                kind="dead_relu",
                layer=number,
                message=f"Dead ReLUs in layer {number}: {dead} of {layer.units} give 0 on all "
                f"{len(a)} rows checked, so they cannot learn. Try leaky ReLU or a lower rate.",
            )


def _saturation(run: Run, trace: Trace) -> Iterator[Hint]:
    for index, layer in enumerate(run.problem.layers[:-1]):
        if steepest := STEEPEST.get(layer.activation.name):
            _, z, a, _ = trace[index]
            flat = (layer.activation.backward(z, a, np.ones_like(a)) < 0.02 * steepest).mean()
            if flat > 0.8:
                yield Hint(
                    kind="saturation",
                    layer=index + 1,
                    message=f"Layer {index + 1} is saturated: {flat:.0%} of its values lie where "
                    f"{layer.activation.label} is flat. Try smaller start weights or a lower rate.",
                )


def _vanishing_gradients(delta: list[Array]) -> Iterator[Hint]:
    first, last = (float(np.abs(each).mean()) for each in (delta[0], delta[-1]))
    if len(delta) > 2 and 0.0 < first < last / 1000:
        yield Hint(
            kind="vanishing_gradients",
            layer=1,
            message=f"The gradient vanishes: δ is {last:.1e} at the output but {first:.1e} in "
            "layer 1, which hardly learns. Try fewer layers, or tanh or ReLU.",
        )


def _past(run: Run) -> Array:
    history = run.timeline.history
    return history[history[:, 1] <= run.state.updates]


def _too_small(run: Run) -> Iterator[Hint]:
    loss, _, score, _ = run.state.metrics
    past = _past(run)
    linear = all(layer.activation == "linear" for layer in run.spec.layers[:-1])
    # A network with hidden layers often rests on a plateau before it finds the way down.
    patience = 300 if linear else 1800
    if score is None or score >= 0.85 or run.state.updates < patience or len(past) < 30:
        return
    halfway = past[len(past) // 2 :, 2]
    if np.median(halfway[: len(halfway) // 4]) > 1.05 * min(loss, np.median(halfway[-5:])):
        return
    figure = f"R² {score:.2f}" if score_name(run.problem) == "r2" else f"{score:.0%} accuracy"
    if linear:
        advice = "This network can only draw straight lines. Add a tanh layer, or a feature."
    else:
        advice = "If the rate and the noise are sensible, the network is too small: add neurons."
    yield Hint(kind="too_small", message=f"Training has stalled at {figure}. {advice}")


def _overfitting(run: Run) -> Iterator[Hint]:
    train_loss, test_loss, _, _ = run.state.metrics
    if test_loss is None:
        return
    past = _past(run)
    epoch, _, train_then, best = past[past[:, 3].argmin(), :4]
    # The median of the last rows keeps one bad epoch from counting as a trend.
    lately = min(test_loss, float(np.median(past[-9:, 3])))
    risen = lately > 1.25 * best and lately - best > 0.05 * past[0, 3]
    if risen and train_loss < train_then and lately > 1.5 * train_loss:
        yield Hint(
            kind="overfitting",
            message=f"Overfitting: the test loss was {best:.3g} at epoch {epoch:,.0f} and is now "
            f"{test_loss:.3g}, while the training loss fell. Rewind, or try L2 or more points.",
        )
