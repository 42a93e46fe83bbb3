"""The sweeps of one server: training them in turn with everything else, and saving them."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf
from time import monotonic, perf_counter

from chalknet.lab import keys
from chalknet.lab.archive import Archive, Record
from chalknet.lab.errors import ChalknetError, OutdatedError
from chalknet.lab.scheduler import CORES, HEAVY_WORK, Scheduler
from chalknet.lab.sweeps.stack import stacks, train_stack
from chalknet.lab.sweeps.sweep import Sweep

SAVE_EVERY_SECONDS = 2.0
TRAINING_PER_SAVING = 10.0
KEPT_IN_MEMORY = 8

log = logging.getLogger("chalknet")


class LiveSweep:
    """Anyone may read `sweep`. It is only ever seen as done once that is stored."""

    def __init__(self, record: Record[Sweep], scheduler: Scheduler) -> None:
        self.sweep = record.value
        self.is_large = self.sweep.is_large
        self.task: asyncio.Task[None] | None = None
        self.failure: ChalknetError | None = None
        self._record, self._scheduler = record, scheduler
        self._writing = asyncio.Lock()
        self._stopping = False

    async def edit(self, change: Callable[[Sweep], Sweep]) -> None:
        """Apply a change and store it. If either fails, nothing has changed."""
        async with self._writing:
            sweep = await self._scheduler.aside(partial(change, self.sweep))
            try:
                await self._scheduler.aside(partial(self._record.save, sweep))
            except OutdatedError as error:
                self.failure = error
                raise
            self.sweep = sweep

    async def train(self) -> None:
        try:
            await self._train()
        except ChalknetError as error:
            log.error("A sweep stopped: %s", error)
            self.failure = error
        finally:
            self.task = None

    async def stop(self) -> None:
        """End the training, with what it has reached stored."""
        self._stopping = True
        if self.task:
            await asyncio.wait([self.task])

    async def _train(self) -> None:
        runs, started = list(self.sweep.runs), monotonic()
        save_at = started + SAVE_EVERY_SECONDS

        async def train_one(indexes: list[int]) -> None:
            nonlocal save_at
            steps, problem = train_stack(runs, indexes, self.sweep.epochs), runs[indexes[0]].problem
            work = problem.pass_work
            while not self._stopping:
                one_slice = partial(_advance, steps, self._scheduler.slice_seconds(work, started))
                if not await self._scheduler.in_turn(one_slice, work, bulk=True):
                    break
                if (now := monotonic()) > save_at:
                    save_at = inf
                    await self.edit(partial(replace, runs=tuple(runs)))
                    saving = monotonic() - now
                    save_at = now + max(SAVE_EVERY_SECONDS, TRAINING_PER_SAVING * saving)
                elif (reached := replace(self.sweep, runs=tuple(runs))).status != "done":
                    self.sweep = reached

        async def train_the_next() -> None:
            try:
                for indexes in waiting:
                    await train_one(indexes)
            except ChalknetError:
                self._stopping = True
                raise

        # Large stacks run in threads, so each core can take one.
        waiting = iter(stacks(self.sweep))
        at_once = CORES if runs[0].problem.pass_work >= HEAVY_WORK else 1
        ends = await asyncio.gather(
            *(train_the_next() for _ in range(at_once)), return_exceptions=True
        )
        for failure in filter(None, ends):
            raise failure
        await self.edit(partial(replace, runs=tuple(runs)))


def _advance(steps: Iterator[None], seconds: float) -> bool:
    """Take steps for this long, and tell whether any may be left."""
    due = perf_counter() + seconds
    return any(perf_counter() > due for _ in steps)


class Sweeps:
    """Brings sweeps into memory on demand. One that a restart cut short then goes on."""

    def __init__(self, archive: Archive[Sweep], scheduler: Scheduler) -> None:
        self.archive, self._scheduler = archive, scheduler
        self._live: OrderedDict[str, LiveSweep] = OrderedDict()

    @property
    def large_and_unfinished(self) -> int:
        return sum(live.task is not None and live.is_large for live in self._live.values())

    async def add(self, sweep: Sweep) -> tuple[str, str]:
        """Store a sweep and start it. Return its id and its key."""
        sweep_id, key = keys.new_id_and_key()
        add = partial(self.archive.add, sweep_id, keys.hashed(key), sweep)
        self._keep(sweep_id, await self._scheduler.aside(add))
        return sweep_id, key

    async def open(self, sweep_id: str) -> LiveSweep:
        if (live := self._live.get(sweep_id)) and live.failure:
            del self._live[sweep_id]  # the next call starts again from what is stored
            raise live.failure
        if not live:
            record = await self._scheduler.aside(partial(self.archive.open, sweep_id))
            live = self._live.get(sweep_id) or self._keep(sweep_id, record)
        self._live.move_to_end(sweep_id)
        return live

    async def delete(self, sweep_id: str) -> None:
        if live := self._live.get(sweep_id):
            await live.stop()
        await self._scheduler.aside(partial(self.archive.delete, sweep_id))
        self._live.pop(sweep_id, None)

    async def stop(self) -> None:
        await asyncio.gather(*(live.stop() for live in self._live.values()))

    def _keep(self, sweep_id: str, record: Record[Sweep]) -> LiveSweep:
        resting = [each for each, live in self._live.items() if not live.task]
        for each in resting[: 1 - KEPT_IN_MEMORY]:
            del self._live[each]
        live = self._live[sweep_id] = LiveSweep(record, self._scheduler)
        if live.sweep.status == "running":
            live.task = asyncio.create_task(live.train())
        return live
