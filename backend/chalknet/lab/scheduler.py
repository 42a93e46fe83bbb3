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
# Slices are short while anything else goes on, and grow while one network has the loop to itself.
SHORTEST_SLICE_SECONDS = 0.002
LONGEST_SLICE_SECONDS = 0.02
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
        self._last_trainer: object = None
        self._disturbed_at = 0.0  # when anything but that trainer last wanted the loop

    async def now(self, job: Callable[[], T], work: float = inf) -> T:
        """Run a job that a request is waiting for. Without a size, it counts as large."""
        if work < HEAVY_WORK:
            return _quietly(job)
        return await asyncio.get_running_loop().run_in_executor(self._threads, _quietly, job)

    async def in_turn(self, job: Callable[[], T], work: float, trainer: object = None) -> T:
        """Run a job that keeps recurring: a picture, or a trainer's slice."""
        if trainer is None or trainer is not self._last_trainer:
            self._last_trainer = trainer
            self.hurry()
        if work >= HEAVY_WORK:
            return await self.now(job)
        async with self._turn:
            # Pausing with the turn in hand lets requests in, but not the next network's slice.
            await asyncio.sleep(0)
            return _quietly(job)

    def slice_seconds(self, work: float) -> float:
        """Return how long a slice of training should take."""
        if work >= HEAVY_WORK:
            return HEAVY_SLICE_SECONDS
        undisturbed = monotonic() - self._disturbed_at
        return min(max(SHORTEST_SLICE_SECONDS, undisturbed), LONGEST_SLICE_SECONDS)

    def hurry(self) -> None:
        """Keep the next slices short, because someone is waiting."""
        self._disturbed_at = monotonic()

    def close(self) -> None:
        """Wait for the jobs that are under way."""
        self._threads.shutdown()
