"""What each update learns from: the order of the rows, and the neurons that are dropped."""

import numpy as np

from chalknet.arrays import Array
from chalknet.engine.regularization import dropout_masks
from chalknet.lab.problem import Problem
from chalknet.lab.randomness import Purpose, Randomness


class Batches:
    """For one network."""

    networks = 1

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._shuffling = Randomness(problem.spec.seed, Purpose.SHUFFLE)
        self.drops = any(layer.dropout for layer in problem.layers)
        if self.drops:
            self._dropping = Randomness(problem.spec.seed, Purpose.DROPOUT)

    def order(self, epoch: int) -> Array:
        """Return the training rows in the order of this epoch."""
        order = np.arange(self.problem.dataset.train_rows)
        if self.problem.spec.training.shuffle:
            self._shuffling.at(epoch).shuffle(order)
        return order

    def fetch(self, rows: Array) -> tuple[Array, Array]:
        """Return x and y for a part of an order."""
        return self.problem.x.take(rows, axis=0), self.problem.y.take(rows, axis=0)

    def masks(self, update: int, rows: int) -> list[Array | None]:
        """Return the dropout of one update."""
        problem = self.problem
        return dropout_masks(problem.layers, rows, self._dropping.at(update), problem.x.dtype)
