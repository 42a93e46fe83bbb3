"""Gradient descent: forward, backward, update, batch after batch."""

from collections.abc import Callable, Iterator

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.parameters import Parameters
from chalknet.engine.passes import backward, forward
from chalknet.engine.regularization import dropout_masks
from chalknet.lab.metrics import measure
from chalknet.lab.problem import Problem
from chalknet.lab.state import Purpose, State, randomness

CELLS_AT_ONCE = 16_384


class Descent:
    """A working copy of a state, which updates change in place."""

    def __init__(self, problem: Problem, state: State) -> None:
        self.problem = problem
        self.values = state.values.copy()
        self.parameters = Parameters(problem.layers, self.values[0])
        self.gradient = self.parameters.zeros_like()
        self.memory = list(self.values[1:, : self.parameters.trained.size])
        self.epoch, self.next_row = state.epoch, state.next_row
        self.updates, self.optimizer_updates = state.updates, state.optimizer_updates

    def run(self, until_updates: float, interrupted: Callable[[], bool] = lambda: False) -> None:
        """Make one update or more: to the end of the epoch, unless told to stop before it."""
        problem, parameters, gradient = self.problem, self.parameters, self.gradient
        loss, penalty, optimizer = problem.loss, problem.penalty, problem.optimizer
        rate = problem.spec.training.learning_rate
        drops = any(layer.dropout for layer in problem.layers)

        for x, y in self._rest_of_epoch():
            masks = self._masks(len(x)) if drops else None
            self.next_row += len(x)
            self.updates += 1
            self.optimizer_updates += 1

            trace = forward(parameters, x, masks)
            backward(parameters, trace, y, loss, penalty, out=gradient)
            optimizer.update(
                parameters.trained, gradient.trained, self.memory, self.optimizer_updates, rate
            )

            if self.updates >= until_updates or interrupted():
                break

        if self.next_row == problem.dataset.train_rows:
            self.epoch, self.next_row = self.epoch + 1, 0

    def snapshot(self) -> State:
        """Return the present moment, measured."""
        return State(
            values=self.values.copy(),
            metrics=measure(self.problem, self.parameters),
            optimizer=self.problem.optimizer.name,
            optimizer_updates=self.optimizer_updates,
            epoch=self.epoch,
            updates=self.updates,
            next_row=self.next_row,
        )

    def _rest_of_epoch(self) -> Iterator[tuple[Array, Array]]:
        problem, size = self.problem, self.problem.spec.training.batch_size
        order = np.arange(problem.dataset.train_rows)
        if problem.spec.training.shuffle:
            randomness(problem, Purpose.SHUFFLE, self.epoch).shuffle(order)
        # Rows are copied many batches at a time: few calls for narrow rows, little memory for wide.
        block = size * max(1, CELLS_AT_ONCE // (size * problem.x.shape[1]))
        for start in range(self.next_row, len(order), block):
            rows = order[start : start + block]
            inputs, targets = problem.x.take(rows, axis=0), problem.y.take(rows, axis=0)
            for first in range(0, len(rows), size):
                yield inputs[first : first + size], targets[first : first + size]

    def _masks(self, rows: int) -> list[Array | None]:
        rng = randomness(self.problem, Purpose.DROPOUT, self.updates)
        return dropout_masks(self.problem.layers, rows, rng, self.values.dtype)
