"""One moment of a training run: all that is needed to go on from it, bit for bit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.initializers import INITIALIZERS
from chalknet.engine.parameters import Parameters, vector_size
from chalknet.lab.errors import RefusedError
from chalknet.lab.metrics import Metrics, measure
from chalknet.lab.problem import Problem
from chalknet.lab.randomness import Purpose, Randomness


class StartValues(NamedTuple):
    """A layer's start weights and biases, where the user gave them."""

    weights: Array | None = None
    biases: Array | None = None


@dataclass(frozen=True, eq=False)
class State:
    """The numbers and the place in the data."""

    values: Array  # row 0 is the flat parameter vector; the others are the optimizer's memory
    metrics: Metrics
    optimizer: str
    optimizer_updates: int = 0
    epoch: int = 0  # finished epochs
    updates: int = 0
    next_row: int = 0  # how far into the current epoch

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def finite(self) -> bool:
        return self.metrics.finite and bool(np.isfinite(self.values).all())


def start_state(problem: Problem, given: Sequence[StartValues]) -> State:
    """Draw the start weights, or take the user's."""
    values = np.zeros((1, vector_size(problem.layers)), problem.spec.precision)
    parameters = Parameters(problem.layers, values[0])
    for index, (layer, (weights, biases)) in enumerate(
        zip(problem.spec.layers, given, strict=True)
    ):
        view = parameters.weights[index]
        if weights is None:
            rng = Randomness(problem.spec.seed, Purpose.START_WEIGHTS).at(index)
            weights = INITIALIZERS[layer.init].draw(rng, view.shape) * (layer.init_scale or 1.0)
        view[...] = weights
        if biases is not None:
            parameters.biases[index][...] = biases
    unmeasured = Metrics(0.0, None, None, None)
    return adapted(State(values, unmeasured, optimizer=""), problem)


def adapted(state: State, problem: Problem) -> State:
    """Fit a state to the current settings: measure it anew, and let a new optimizer start fresh."""
    if state.optimizer != problem.optimizer.name:
        values = np.zeros_like(
            state.values, shape=(1 + len(problem.optimizer.remembers), state.values.shape[1])
        )
        values[0] = state.values[0]
        state = replace(state, values=values, optimizer=problem.optimizer.name, optimizer_updates=0)
    if state.next_row >= problem.dataset.train_rows:  # points were erased partway through the epoch
        state = replace(state, next_row=0)
    state = replace(state, metrics=measure(problem, Parameters(problem.layers, state.values[0])))
    if not state.finite:
        raise RefusedError(
            f"With these weights, data and loss, the numbers overflow {problem.spec.precision}. "
            "Use smaller weights, inputs or targets."
        )
    return state
