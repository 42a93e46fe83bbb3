"""Where computing happens, so that no request waits behind a large network.

Small networks spend their time in the interpreter, where threads would only fight over its lock. So
their slices run on the event loop, one at a time and in turn, with requests served in between.
Large work spends its time inside NumPy, which lets go of the lock, so it runs in threads.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import TypeVar

import numpy as np

T = TypeVar("T")

HEAVY_WORK = 30_000_000  # in the units of `Problem.work_per_row`; a few milliseconds
SLICE_SECONDS = 0.004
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

    async def now(self, job: Callable[[], T], work: float = inf) -> T:
        """Run a job that a request is waiting for. Without a size, it counts as large."""
        if work < HEAVY_WORK:
            return _quietly(job)
        return await asyncio.get_running_loop().run_in_executor(self._threads, _quietly, job)

    async def in_turn(self, job: Callable[[], T], work: float) -> T:
        """Run a job that keeps recurring: a slice of training, or a picture."""
        if work >= HEAVY_WORK:
            return await self.now(job)
        async with self._turn:
            # Pausing with the turn in hand lets requests in, but not the next network's slice.
            await asyncio.sleep(0)
            return _quietly(job)

    def close(self) -> None:
        """Wait for the jobs that are under way."""
        self._threads.shutdown()
