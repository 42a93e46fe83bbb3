"""A sweep of 8 learning rates × 8 seeds, against other ways to train the same 64 runs."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.cases import CASES, spec_of
from benchmarks.compiled import cold_and_warm
from benchmarks.report import print_table, seconds
from benchmarks.training import scikit_learn
from tests.support.server import Server

ROUNDS = 3
CASE = CASES[0]
RATES = [0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, 0.05]
SEEDS = list(range(8))
RUNS = list(product(RATES, SEEDS))
REQUEST: dict[str, Any] = {
    "base": spec_of(CASE),
    "vary": {"training.learning_rate": RATES, "seed": SEEDS},
    "epochs": CASE.epochs,
}


def _sweep(server: Server) -> None:
    assert server.sweep(**REQUEST)["done"] == len(RUNS)


def _one_by_one(server: Server) -> None:
    for rate, seed in RUNS:
        server.create(**spec_of(CASE, rate), seed=seed).train(epochs=CASE.epochs)


def _round(server: Server) -> dict[str, float]:
    cold, warm = cold_and_warm(CASE, RUNS)
    return {
        "One sweep through REST": median(seconds(partial(_sweep, server)) for _ in range(3)),
        "The same runs one by one through REST": seconds(partial(_one_by_one, server)),
        "A loop over scikit-learn": sum(scikit_learn(CASE, *run) for run in RUNS),
        "JAX with `jit` and `vmap`, with compiling": cold,
        "JAX, already compiled": warm,
    }


def _rows(server: Server) -> Iterator[list[str]]:
    rounds = [_round(server) for _ in range(ROUNDS)]
    times = {way: median(each[way] for each in rounds) for way in rounds[0]}
    ours = next(iter(times.values()))
    for way, taken in times.items():
        yield [way, f"{taken:.2f} s", f"{taken / ours:.1f}×"]


def run(server: Server) -> None:
    with threadpool_limits(1):
        print_table("A sweep of 64 runs", ["Way", "Time", "Against the sweep"], _rows(server))
