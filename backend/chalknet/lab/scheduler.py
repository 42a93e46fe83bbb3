"""Where computing happens, so that no request waits behind a large network.

Small networks spend their time in the interpreter, where threads would only fight over its lock. So
their slices run on the event loop, one at a time and in turn, with requests served in between.
Large work spends its time inside NumPy, which lets go of the lock, so it runs in threads.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from time import monotonic
from typing import TypeVar

import numpy as np

T = TypeVar("T")

HEAVY_WORK = 30_000_000  # in the units of `Problem.work_per_row`; a few milliseconds
# Slices are short while anything else goes on, and long while one network has the loop to itself.
SHORT_SLICE_SECONDS = 0.002
LONG_SLICE_SECONDS = 0.02
QUIET_SECONDS = 0.5
LOOP_ROUNDS_PER_TURN = 4  # a request takes several rounds, and should not wait a slice for each
HEAVY_SLICE_SECONDS = 0.05


def _quietly(job: Callable[[], T]) -> T:
    # Overflow is found by looking at the results, and explained to the user from there.
    with np.errstate(all="ignore"):
        return job()


class Scheduler:
    """Runs jobs on the event loop or in threads, by their size."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._threads = ThreadPoolExecutor(max_workers=64, thread_name_prefix="chalknet")
        self._disturbed_at = 0.0

    async def now(self, job: Callable[[], T], work: float = inf) -> T:
        """Run a job that a request is waiting for. Without a size, it counts as large."""
        if work < HEAVY_WORK:
            return _quietly(job)
        return await asyncio.get_running_loop().run_in_executor(self._threads, _quietly, job)

    async def in_turn(self, job: Callable[[], T], work: float) -> T:
        """Run a job that keeps recurring: a slice of training, or a picture."""
        if work >= HEAVY_WORK:
            return await self.now(job)
        if self._turn.locked():
            self.hurry()
        async with self._turn:
            # Pausing with the turn in hand lets requests in, but not the next network's slice.
            for _ in range(LOOP_ROUNDS_PER_TURN):
                await asyncio.sleep(0)
            return _quietly(job)

    def slice_seconds(self, work: float, training_since: float) -> float:
        """Return how long a slice of training should take."""
        if work >= HEAVY_WORK:
            return HEAVY_SLICE_SECONDS
        alone = self._disturbed_at < max(training_since, monotonic() - QUIET_SECONDS)
        return LONG_SLICE_SECONDS if alone else SHORT_SLICE_SECONDS

    def hurry(self) -> None:
        """Keep the next slices short, because someone is waiting."""
        self._disturbed_at = monotonic()

    def close(self) -> None:
        """Wait for the jobs that are under way."""
        self._threads.shutdown()
