"""Gradient descent: forward, backward, update, batch after batch."""

from collections.abc import Callable

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.parameters import Parameters
from chalknet.engine.passes import backward, forward
from chalknet.engine.regularization import dropout_masks
from chalknet.lab.metrics import measure
from chalknet.lab.problem import Problem
from chalknet.lab.randomness import Purpose, Randomness
from chalknet.lab.state import State

# Rows are fetched, and interruptions noticed, a block of batches at a time. A block is about a
# millisecond's work, or one batch if that is more. An update has a fixed cost besides its rows.
WORK_PER_BLOCK = 6_000_000
WORK_PER_LAYER_UPDATE = 30_000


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
        self._shuffling = Randomness(problem.spec.seed, Purpose.SHUFFLE)
        self._dropping = None
        if any(layer.dropout for layer in problem.layers):
            self._dropping = Randomness(problem.spec.seed, Purpose.DROPOUT)

    def run(self, until_updates: float, interrupted: Callable[[], bool] = lambda: False) -> None:
        """Make one update or more: to the end of the epoch, unless told to stop before it."""
        problem, order = self.problem, self._order()
        size = min(problem.spec.training.batch_size, len(order))
        work = size * problem.work_per_row + WORK_PER_LAYER_UPDATE * len(problem.layers)

        while True:
            batches = int(max(1, min(WORK_PER_BLOCK // work, until_updates - self.updates)))
            rows = order[self.next_row : self.next_row + batches * size]
            self.learn(problem.x.take(rows, axis=0), problem.y.take(rows, axis=0), size)
            self.next_row += len(rows)
            if self.next_row == len(order):
                self.epoch, self.next_row = self.epoch + 1, 0
                return
            if self.updates >= until_updates or interrupted():
                return

    def next_batch(self) -> Array:
        """Return the rows of the next update."""
        return self._order()[self.next_row : self.next_row + self.problem.spec.training.batch_size]

    def next_masks(self, rows: int) -> list[Array | None] | None:
        """Return the dropout of the next update."""
        return self._masks(self._dropping, 0, rows) if self._dropping else None

    def learn(self, inputs: Array, targets: Array, size: int) -> None:
        """Make one update for every `size` of these rows."""
        problem, parameters, gradient = self.problem, self.parameters, self.gradient
        loss, penalty, update = problem.loss, problem.penalty, problem.optimizer.update
        w, g, rate = parameters.trained, gradient.trained, problem.spec.training.learning_rate
        memory, dropping, t = self.memory, self._dropping, self.optimizer_updates
        starts = range(0, len(inputs), size)

        for start in starts:
            x, y = inputs[start : start + size], targets[start : start + size]
            masks = self._masks(dropping, start // size, len(x)) if dropping else None
            t += 1

            trace = forward(parameters, x, masks)
            backward(parameters, trace, y, loss, penalty, gradient)
            update(w, g, memory, t, rate)

        self.updates += len(starts)
        self.optimizer_updates = t

    def _order(self) -> Array:
        order = np.arange(self.problem.dataset.train_rows)
        if self.problem.spec.training.shuffle:
            self._shuffling.at(self.epoch).shuffle(order)
        return order

    def _masks(self, dropping: Randomness, batch: int, rows: int) -> list[Array | None]:
        rng = dropping.at(self.updates + batch)
        return dropout_masks(self.problem.layers, rows, rng, self.values.dtype)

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
